/* skel view: plays a model in a window. */
#include "options/options.h"
#include "viewer/controls.h"

#include <signal.h>

/* SDL takes SIGTERM for a wish to quit, at which unsaved edits are asked about. A closed terminal is no more than that.
 */
static void ask_to_quit(int number) {
    (void)number;
    raise(SIGTERM);
}

static exit_status start(const settings *asked) {
    settings chosen = *asked;
    shelf models;
    window shown = {0};
    exit_status status = EXIT_BAD_INPUT;
    /* The model loads while the window opens. Events are started first, since the load ends with one. */
    SDL_Init(SDL_INIT_EVENTS);
    if (signal(SIGHUP, ask_to_quit) == SIG_IGN) signal(SIGHUP, SIG_IGN);
    if (shelf_open(&models, &chosen)) {
        if (window_open(&shown, chosen.width, chosen.height, chosen.ui_scale))
            status = viewer_run(&shown, &models);
        else if (models.loading && model_wait(models.loading) == EXIT_USAGE)
            status = EXIT_USAGE;
    }
    shelf_close(&models);
    window_close(&shown);
    return status;
}

static void print_keys(void) {
    for (const help_line *line = controls_help; line->text; line++)
        if (line->keys)
            printf("  %-23s%s\n", line->keys, line->text);
        else
            printf("\n%s:\n", line->text);
}

const command view_command = {
    .name = "view",
    .summary = "play and edit in a window",
    .arguments = "[FILE...|FOLDER]",
    .print_more_help = print_keys,
    .help = "Files and textures reload when they change. With no FILE, drop one on the window.\n\n"
            "Examples:\n"
            "  skel view hero.dae\n"
            "  skel view hero.dae walk.dae run.dae --clip run --skeleton\n"
            "  skel view take.dae --cut walk=0:1.2 --cut jump=1.2:2 --clip jump\n"
            "  skel view hero.json --set z=1.5 --set attack=1@2 --follow\n"
            "  skel view art/characters\n",
    .option_groups = OPTIONS_TIME | OPTIONS_STAGE | OPTIONS_WINDOW,
    .start = start,
};
