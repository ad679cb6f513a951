/* skel render: one picture, with no display. */
#include "options.h"
#include "stage/images.h"
#include "stage/stage.h"
#include "stage/window.h"

#include <stdlib.h>

static bool take_picture(const settings *chosen, scene *subject) {
    stage set;
    bool taken = stage_open(&set, subject, chosen) && stage_draw(&set, chosen->width, chosen->height);
    if (taken) {
        uint8_t *pixels = canvas_read(&set.target);
        taken = image_save_png(chosen->output, chosen->width, chosen->height, pixels);
        free(pixels);
    }
    stage_close(&set);
    return taken;
}

static bool run(const settings *chosen, scene *subject) {
    window hidden;
    bool rendered = window_open_offscreen(&hidden) && take_picture(chosen, subject);
    window_close(&hidden);
    return rendered;
}

const command render_command = {
    .name = "render",
    .summary = "draw a picture, with no display",
    .arguments = "FILE... -o OUT.png",
    .help = "Examples:\n"
            "  skel render hero.dae -o hero.png\n"
            "  skel render hero.dae walk.dae --time 0.25 --size 512x512 --skeleton -o stride.png\n",
    .option_groups = OPTIONS_TIME | OPTIONS_STAGE | OPTIONS_OUTPUT,
    .output_extension = ".png",
    .needs_output = true,
    .run = run,
};
