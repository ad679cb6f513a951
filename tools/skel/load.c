#include "load.h"

#include "json.h"
#include "text.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A load that ends sooner than this shows no bar, which would only flicker. */
static const double QUIET_SECONDS = 0.25;

typedef struct loading {
    json_t *warnings, *files;
    double start_seconds;
    int shown_percent; /* -1 while there is no bar */
} loading;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool show_progress(void *user, float fraction) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    loading *state = user;
    int percent = (int)(100 * fraction);
    if (percent != state->shown_percent && now() - state->start_seconds >= QUIET_SECONDS) {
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
    static const char *const kinds[] = {[SKEL_WARNING_REFERENCE] = "reference", [SKEL_WARNING_VALUE] = "value",
                                        [SKEL_WARNING_SKIPPED] = "skipped",     [SKEL_WARNING_IMAGE] = "image",
                                        [SKEL_WARNING_JOINT] = "joint",         [SKEL_WARNING_WEIGHTS] = "weights",
                                        [SKEL_WARNING_CHANNEL] = "channel",     [SKEL_WARNING_PRECISION] = "precision"};
    loading *state = user;
    erase_progress(state);

    char line[16] = "", further[48] = "";
    if (warning->line) snprintf(line, sizeof line, ":%d", warning->line);
    if (warning->count > 1) snprintf(further, sizeof further, " (and %d more like it)", warning->count - 1);
    print_line(stderr, "%s%s: warning: %s%s", warning->file, line, warning->message, further);
    json_array_append_new(state->warnings, json_pack("{so si ss si so}", "file", json_text(warning->file), "line",
                                                     warning->line, "kind", kinds[warning->code], "count",
                                                     warning->count, "message", json_text(warning->message)));
}

/* A path need not be UTF-8, and is never printed as JSON. */
static void note_file(void *user, const char *path) {
    json_array_append_new(((loading *)user)->files, json_string_nocheck(path));
}

skel_asset *load_asset(const settings *chosen, json_t *warnings, json_t *files) {
    loading state = {.warnings = warnings, .files = files, .start_seconds = now(), .shown_percent = -1};
    skel_import_options options = chosen->import;
    options.warn = show_warning;
    options.progress = isatty(STDERR_FILENO) && !chosen->is_folder ? show_progress : NULL;
    options.opened = note_file;
    options.user = &state;

    skel_error error;
    skel_asset *asset = skel_import(chosen->model, &options, &error);
    erase_progress(&state);
    if (!asset) print_line(stderr, "%s", error.message);
    return asset;
}
