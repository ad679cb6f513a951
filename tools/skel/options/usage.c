#include "usage.h"

#include "base/text.h"
#include "options.h"
#include "output/depfile.h"
#include "output/film.h"

#include <stdlib.h>

static bool check_output(const command *subcommand, const char *output) {
    const char *extension = subcommand->output_extension;
    if (!output)
        return !subcommand->needs_output || report_error(NULL, "%s needs -o OUT%s", subcommand->name, extension);
    bool fits = has_extension(output, extension);
    for (const char *const *other = subcommand->other_extensions; *other; other++)
        fits |= has_extension(output, *other);
    if (fits) return true;
    char *all = text_format("%s", extension);
    for (const char *const *other = subcommand->other_extensions; *other; other++)
        text_append(&all, "%s%s", other[1] ? ", " : " or ", *other);
    report_error(NULL, "%s writes %s files, and \"%s\" is not one", subcommand->name, all, output);
    free(all);
    return false;
}

static bool check_film(const settings *chosen) {
    if (chosen->turntable && chosen->camera)
        return report_error(NULL, "--turntable cannot turn the camera of --camera");
    if (chosen->has_angle && chosen->camera) return report_error(NULL, "--angle cannot turn the camera of --camera");
    const char *format = chosen->format ? chosen->subcommand->other_extensions[chosen->format - 1] : NULL;
    if (format && !chosen->is_folder && !has_extension(chosen->output, format))
        return report_error(NULL, "--format %s needs -o OUT%s, or a folder", format + 1, format);
    if (chosen->transparent && has_extension(chosen->is_folder && format ? format : chosen->output, ".mp4"))
        return report_error(NULL, "an MP4 cannot be --transparent; write a WebP");
    if (!chosen->sheet_columns) return true;
    if (chosen->frames || format || is_animation(chosen->output))
        return report_error(NULL, "--sheet makes one PNG, so it goes with neither --frames nor an animation");
    return (chosen->sheet_columns <= chosen->width && chosen->sheet_rows <= chosen->height) ||
           report_error(NULL, "--sheet has more cells than --size has pixels");
}

static bool check_axes(const skel_import_options *import) {
    bool parallel = import->up && import->facing && import->up % 3 == import->facing % 3;
    return !parallel || report_error(NULL, "--facing must not lie along --up");
}

static bool check_folder(const command *subcommand, const settings *chosen) {
    if (chosen->depfile) return report_error(NULL, "--depfile is for one model, not a folder");
    if (!chosen->output) return !subcommand->needs_output || report_error(NULL, "%s needs -o FOLDER", subcommand->name);
    /* Even the textures of a model that cannot be loaded are safe this way. */
    const bool writes_png = subcommand->option_groups & OPTIONS_FILM && !chosen->format;
    return !writes_png || !is_same_file(chosen->model, chosen->output) ||
           report_error(chosen->output,
                        "pictures named after the models could replace textures; give -o another folder");
}

bool usage_is_right(const command *subcommand, const settings *chosen) {
    return (chosen->is_folder ? check_folder(subcommand, chosen) : check_output(subcommand, chosen->output)) &&
           check_axes(&chosen->import) && check_film(chosen) &&
           (!chosen->depfile || depfile_may_be_written(chosen->depfile, chosen->output));
}
