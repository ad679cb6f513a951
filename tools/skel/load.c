#include "load.h"

#include "json.h"
#include "text.h"

#include <SDL.h>
#include <unistd.h>

/* A load that ends sooner than this shows no bar, which would only flicker. */
enum { QUIET_MILLISECONDS = 250 };

typedef struct loading {
    scene *into;
    const skel_import_options *asked;
    Uint64 start;
    int shown_percent; /* -1 while there is no bar */
    bool clip_lacks_joint;
} loading;

static bool show_progress(void *user, float fraction) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    loading *state = user;
    int percent = (int)(100 * fraction);
    if (percent != state->shown_percent && SDL_GetTicks64() - state->start >= QUIET_MILLISECONDS) {
        fprintf(stderr, "\rLoading [%-*.*s] %3d%%", width, width * percent / 100, full, percent);
        state->shown_percent = percent;
    }
    return true;
}

static void erase_progress(loading *state) {
    if (state->shown_percent >= 0) fputs("\r\033[K", stderr);
    state->shown_percent = -1;
}

json_t *add_warning(json_t *warnings, const char *kind, const skel_warning *warning) {
    char line[16] = "", further[48] = "";
    if (warning->line) snprintf(line, sizeof line, ":%d", warning->line);
    if (warning->count > 1) snprintf(further, sizeof further, " (and %d more like it)", warning->count - 1);
    print_line(stderr, "%s%s: warning: %s%s", warning->file, line, warning->message, further);
    json_t *added = json_pack("{so si ss si so}", "file", json_text(warning->file), "line", warning->line, "kind", kind,
                              "count", warning->count, "message", json_text(warning->message));
    json_array_append_new(warnings, added);
    return added;
}

static void show_warning(void *user, const skel_warning *warning) {
    static const char *const kinds[] = {[SKEL_WARNING_REFERENCE] = "reference",
                                        [SKEL_WARNING_VALUE] = "value",
                                        [SKEL_WARNING_SKIPPED] = "skipped",
                                        [SKEL_WARNING_IMAGE] = "image",
                                        [SKEL_WARNING_JOINT] = "joint",
                                        [SKEL_WARNING_WEIGHTS] = "weights",
                                        [SKEL_WARNING_CHANNEL] = "channel",
                                        [SKEL_WARNING_PRECISION] = "precision",
                                        [SKEL_WARNING_LOST] = "lost"};
    loading *state = user;
    erase_progress(state);
    add_warning(state->into->warnings, kinds[warning->code], warning);
    for (int i = 0; warning->code == SKEL_WARNING_JOINT && i < state->asked->clip_file_count; i++)
        state->clip_lacks_joint |= strcmp(warning->file, state->asked->clip_files[i]) == 0;
}

static void note_file(void *user, const char *path) {
    path_list_add(&((loading *)user)->into->files, path);
}

static void note_keys(void *user, const skel_keys *keys) {
    key_list_add(&((loading *)user)->into->keys, keys);
}

static bool pass_on_progress(void *user, float fraction) {
    const skel_import_options *asked = ((loading *)user)->asked;
    return asked->progress(asked->user, fraction);
}

static skel_import_options begin(loading *state, const settings *chosen, scene *into) {
    *into = (scene){.path = chosen->model, .warnings = json_array()};
    *state = (loading){.into = into, .asked = &chosen->import, .start = SDL_GetTicks64(), .shown_percent = -1};
    skel_import_options options = chosen->import;
    options.warn = show_warning;
    options.progress = isatty(STDERR_FILENO) && !chosen->is_folder ? show_progress : NULL;
    if (chosen->import.progress) options.progress = pass_on_progress;
    options.opened = note_file;
    options.keyed = chosen->keeps_keys ? note_keys : NULL;
    options.user = state;
    return options;
}

static void end(loading *state) {
    const skel_error *error = &state->into->error;
    erase_progress(state);
    if (error->code != SKEL_ERROR_NONE && error->code != SKEL_ERROR_CANCELLED) print_line(stderr, "%s", error->message);
    /* The library's messages cannot name the command's options. */
    if (state->clip_lacks_joint)
        print_line(stderr, "skel: note: for a clip of another rig, %s--pair FROM=TO matches joints whose names differ",
                   state->asked->retarget.enabled ? "" : "give --retarget; ");
}

bool load_asset(const settings *chosen, scene *into) {
    loading state;
    const skel_import_options options = begin(&state, chosen, into);
    into->asset = skel_import(chosen->model, &options, &into->error);
    end(&state);
    return into->asset != NULL;
}

skel_gltf *load_as_gltf(const settings *chosen, const skel_convert_options *conversion, scene *into) {
    loading state;
    const skel_import_options options = begin(&state, chosen, into);
    skel_gltf *file = skel_convert(chosen->model, &options, conversion, &into->error);
    end(&state);
    return file;
}

bool spares_inputs(const settings *chosen, const scene *loaded, const char *output) {
    bool is_input = is_same_file(output, chosen->height_map);
    for (size_t i = 0; i < loaded->files.count; i++) is_input |= is_same_file(output, loaded->files.paths[i]);
    /* A picture of hero.dae is easily given the name of its texture, hero.png. */
    for (int i = 0; loaded->asset && i < skel_asset_image_count(loaded->asset); i++)
        is_input |= is_same_file(output, skel_asset_image(loaded->asset, i).path);
    return !is_input || report_error(output, "this is one of the inputs, so it is not written over");
}
