/* skel view: plays a model in a window. */
#include "options.h"
#include "stage/window.h"
#include "viewer/viewer.h"

static bool play(const settings *chosen, scene *subject, SDL_Window *handle) {
    stage set;
    bool played = stage_open(&set, subject, chosen) && viewer_run(handle, &set);
    stage_close(&set);
    return played;
}

static bool run(const settings *chosen, scene *subject) {
    window shown;
    bool viewed = window_open(&shown, chosen->width, chosen->height) && play(chosen, subject, shown.handle);
    window_close(&shown);
    return viewed;
}

const command view_command = {
    .name = "view",
    .summary = "play in a window",
    .arguments = "FILE...",
    .help = "In the window:\n"
            "  drag                   orbit; with Shift or another button, pan\n"
            "  wheel, + and -         zoom\n"
            "  F                      frame the model again\n"
            "  Space                  pause or play\n"
            "  Left, Right            step by 1/30 s\n"
            "  Home, End              go to the clip's start or end\n"
            "  N, P or Down, Up       next or previous clip\n"
            "  S, G                   show or hide the skeleton, the grid\n"
            "  Q, Esc                 quit\n\n"
            "Examples:\n"
            "  skel view hero.dae\n"
            "  skel view hero.dae walk.dae run.dae --clip run --skeleton\n",
    .option_groups = OPTIONS_TIME | OPTIONS_STAGE,
    .run = run,
};
