#include "load.h"

#include "base/text.h"

#include <SDL.h>
#include <unistd.h>

/* A load that ends sooner than this shows no bar, which would only flicker. */
enum { QUIET_MILLISECONDS = 250 };

typedef struct loading {
    scene *into;
    const skel_import_options *asked;
    Uint64 start;
    int shown_percent; /* -1 while there is no bar */
    bool clip_lacks_joint, image_is_barred;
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

static void show_warning(void *user, const skel_warning *warning) {
    static const char *const kinds[] = {
        [SKEL_WARNING_REFERENCE] = "reference", [SKEL_WARNING_VALUE] = "value",
        [SKEL_WARNING_SKIPPED] = "skipped",     [SKEL_WARNING_IMAGE] = "image",
        [SKEL_WARNING_JOINT] = "joint",         [SKEL_WARNING_WEIGHTS] = "weights",
        [SKEL_WARNING_CHANNEL] = "channel",     [SKEL_WARNING_PRECISION] = "precision",
        [SKEL_WARNING_LOST] = "lost",           [SKEL_WARNING_RETARGETED] = "retargeted"};
    loading *state = user;
    erase_progress(state);
    scene_add_warning(state->into, kinds[warning->code], warning);
    state->image_is_barred |=
        warning->code == SKEL_WARNING_IMAGE && strstr(warning->message, "folders that a model may read");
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

static void pass_on_origins(void *user, const skel_origins *origins) {
    const skel_import_options *asked = ((loading *)user)->asked;
    asked->traced(asked->user, origins);
}

static skel_import_options begin(loading *state, const settings *chosen, scene *into) {
    *into = (scene){.path = chosen->model, .warnings = json_array(), .is_quiet = chosen->is_quiet};
    *state = (loading){.into = into, .asked = &chosen->import, .start = SDL_GetTicks64(), .shown_percent = -1};
    skel_import_options options = chosen->import;
    options.warn = show_warning;
    options.progress = isatty(STDERR_FILENO) && !chosen->is_folder ? show_progress : NULL;
    if (chosen->import.progress) options.progress = pass_on_progress;
    if (chosen->import.traced) options.traced = pass_on_origins;
    options.opened = note_file;
    options.keyed = chosen->keeps_keys ? note_keys : NULL;
    options.user = state;
    return options;
}

/* The library's messages name its own options, and cannot name the command's. */
static void name_memory_option(skel_error *error) {
    char *limit = error->code == SKEL_ERROR_LIMIT ? strstr(error->message, "the memory limit of ") : NULL;
    if (!limit) return;
    char *advice = limit + strcspn(limit, ";,:(");
    snprintf(advice, sizeof error->message - (size_t)(advice - error->message), "; --memory-limit raises it");
}

static void end(loading *state) {
    skel_error *error = &state->into->error;
    erase_progress(state);
    name_memory_option(error);
    if (error->code != SKEL_ERROR_NONE && error->code != SKEL_ERROR_CANCELLED) print_line(stderr, "%s", error->message);
    if (state->into->is_quiet) return;
    if (state->image_is_barred) print_line(stderr, "skel: note: --images FOLDER lets a model read the images there");
    if (state->clip_lacks_joint) print_line(stderr, "skel: note: --pair FROM=TO matches joints whose names differ");
}

static skel_asset *import(const settings *chosen, const skel_import_options *options, skel_error *error) {
    const char *text = chosen->recipe_text;
    return text ? skel_import_memory(chosen->model, text, strlen(text), options, error)
                : skel_import(chosen->model, options, error);
}

bool load_asset(const settings *chosen, scene *into) {
    loading state;
    const skel_import_options options = begin(&state, chosen, into);
    into->asset = import(chosen, &options, &into->error);
    end(&state);
    return into->asset != NULL;
}

bool load_model_alone(const settings *chosen, scene *into) {
    loading state;
    skel_import_options options = begin(&state, chosen, into);
    options.clip_file_count = options.cut_count = options.edit_count = 0;
    options.warn = NULL;
    options.keyed = NULL;
    options.traced = NULL;
    if (options.progress == show_progress) options.progress = NULL;
    into->asset = import(chosen, &options, &into->error);
    return into->asset != NULL;
}

skel_gltf *load_as_gltf(const settings *chosen, const skel_convert_options *conversion, scene *into) {
    loading state;
    const skel_import_options options = begin(&state, chosen, into);
    const char *text = chosen->recipe_text;
    skel_gltf *file = text ? skel_convert_memory(chosen->model, text, strlen(text), &options, conversion, &into->error)
                           : skel_convert(chosen->model, &options, conversion, &into->error);
    end(&state);
    return file;
}
