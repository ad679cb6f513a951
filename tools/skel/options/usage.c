#include "usage.h"

#include "base/text.h"
#include "options.h"
#include "output/depfile.h"

#include <stdlib.h>

static bool check_output(const command *subcommand, const char *output) {
    const char *extension = subcommand->output_extension;
    if (!output)
        return !subcommand->needs_output || report_error(NULL, "%s needs -o OUT%s", subcommand->name, extension);
    const char *const *others = subcommand->other_extensions;
    if (has_extension(output, extension) || has_extension(output, others[0]) || has_extension(output, others[1]))
        return true;
    char *all = others[1]   ? text_format("%s, %s or %s", extension, others[0], others[1])
                : others[0] ? text_format("%s or %s", extension, others[0])
                            : text_format("%s", extension);
    report_error(NULL, "%s writes %s files, and \"%s\" is not one", subcommand->name, all, output);
    free(all);
    return false;
}

static bool check_film(const settings *chosen) {
    if (chosen->turntable && chosen->camera)
        return report_error(NULL, "--turntable cannot turn the camera of --camera");
    if (chosen->webp && !chosen->is_folder && !has_extension(chosen->output, ".webp"))
        return report_error(NULL, "--format webp needs -o OUT.webp, or a folder");
    if (!chosen->sheet_columns) return true;
    if (chosen->frames || chosen->webp || has_extension(chosen->output, ".webp"))
        return report_error(NULL, "--sheet makes one PNG, so it goes with neither --frames nor WebP");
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
    const bool writes_png = subcommand->option_groups & OPTIONS_FILM && !chosen->webp;
    return !writes_png || !is_same_file(chosen->model, chosen->output) ||
           report_error(chosen->output,
                        "pictures named after the models could replace textures; give -o another folder");
}

bool usage_is_right(const command *subcommand, const settings *chosen) {
    return (chosen->is_folder ? check_folder(subcommand, chosen) : check_output(subcommand, chosen->output)) &&
           check_axes(&chosen->import) && check_film(chosen) &&
           (!chosen->depfile || depfile_may_be_written(chosen->depfile, chosen->output));
}
