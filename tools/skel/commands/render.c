/* skel render: a picture, numbered frames, a contact sheet or an animation, with no display. */
#include "base/text.h"
#include "options/options.h"
#include "output/animation.h"
#include "output/film.h"
#include "output/output.h"
#include "output/picture.h"
#include "scene/inputs.h"
#include "stage/marks.h"
#include "stage/offscreen.h"

#include <stdlib.h>

typedef struct shoot {
    const settings *chosen;
    stage set;
    film plan;
    int width, height; /* of a frame */
    bool has_ui;
    float start_seconds, start_yaw;
} shoot;

static void go_to_frame(shoot *self, int frame) {
    const film *plan = &self->plan;
    if (self->chosen->turntable)
        self->set.camera.yaw = self->start_yaw - 2 * GLM_PIf * (float)frame / (float)plan->frame_count;
    if (plan->holds_pose) return;
    if (plan->kind == FILM_SHEET) {
        const float share = (float)(frame * plan->frame_gap / plan->seconds);
        playback_seek(&self->set.play, glm_lerp(self->start_seconds, scene_duration(self->set.subject), share));
    } else if (frame) {
        playback_advance(&self->set.play, (float)plan->frame_gap);
    }
}

static void draw_caption(const shoot *self) {
    const scene *subject = self->set.subject;
    char caption[32];
    snprintf(caption, sizeof caption, "%.2f s", (double)(scene_start(subject) + subject->seconds));
    const ui_point corner = {0.4f * ui_em(), 0.3f * ui_em()};
    if ((float)self->height > 4 * ui_em()) ui_label(corner, UI_DIM, caption);
}

/* Frames must be taken in order. Reports its own failure and returns NULL. */
static SDL_Surface *take(shoot *self, int frame) {
    go_to_frame(self, frame);
    if (!stage_draw(&self->set, self->width, self->height)) return NULL;
    canvas_finish(&self->set.target);
    if (self->has_ui) {
        ui_begin((float)self->width, (float)self->height, 1);
        marks_draw(&self->set, (ui_rect){0, 0, (float)self->width, (float)self->height});
        if (self->plan.kind == FILM_SHEET && !self->plan.holds_pose) draw_caption(self);
        ui_end();
    }
    return canvas_read(self->width, self->height, self->chosen->transparent);
}

static bool save_frames(shoot *self) {
    bool saved = true;
    for (int frame = 0; saved && frame < self->plan.frame_count; frame++) {
        const char *output = self->chosen->output;
        char *numbered = self->plan.kind == FILM_FRAMES ? film_frame_path(output, frame) : NULL;
        SDL_Surface *picture = take(self, frame);
        saved = picture && picture_save_png(numbered ? numbered : output, picture);
        SDL_FreeSurface(picture);
        free(numbered);
    }
    return saved;
}

static bool save_sheet(shoot *self) {
    const settings *chosen = self->chosen;
    SDL_Surface *sheet = picture_create(chosen->width, chosen->height, chosen->transparent);
    const uint8_t *color = chosen->background;
    SDL_FillRect(sheet, NULL, SDL_MapRGBA(sheet->format, color[0], color[1], color[2], 0));
    bool taken = true;
    for (int frame = 0; taken && frame < self->plan.frame_count; frame++) {
        SDL_Surface *picture = take(self, frame);
        SDL_Rect cell = {.x = frame % chosen->sheet_columns * self->width,
                         .y = frame / chosen->sheet_columns * self->height};
        taken = picture && SDL_SetSurfaceBlendMode(picture, SDL_BLENDMODE_NONE) == 0 &&
                SDL_BlitSurface(picture, NULL, sheet, &cell) == 0;
        SDL_FreeSurface(picture);
    }
    const bool saved = taken && picture_save_png(chosen->output, sheet);
    SDL_FreeSurface(sheet);
    return saved;
}

static SDL_Surface *take_for_animation(void *self, int frame) {
    return take(self, frame);
}

static bool save_animation(shoot *self) {
    const char *path = self->chosen->output;
    const animation frames = {self->width,          self->height,       self->plan.frame_count,
                              self->plan.frame_gap, take_for_animation, self};
    return output_write(path,
                        has_extension(path, ".gif")   ? write_gif
                        : has_extension(path, ".mp4") ? write_mp4
                                                      : write_webp,
                        &frames);
}

/* ---- The command ---- */

static bool save(shoot *self) {
    stage *set = &self->set;
    const settings *chosen = self->chosen;
    if (chosen->has_angle) {
        set->camera.yaw = glm_rad(fmodf(chosen->yaw, 360));
        set->camera.pitch = glm_rad(chosen->pitch);
    }
    if (chosen->has_angle || chosen->turntable)
        orbit_fit(&set->camera, (float)self->width / (float)self->height, chosen->turntable);
    self->start_seconds = set->subject->seconds;
    self->start_yaw = set->camera.yaw;
    self->has_ui = marks_are_wanted(set) || self->plan.kind == FILM_SHEET;
    if (self->has_ui) {
        ui_open(NULL, fmaxf(1, (float)SDL_min(self->width, self->height) / 1000));
        for (int node = 0; node < skel_skeleton_node_count(set->subject->skeleton); node++)
            ui_learn(scene_node_name(set->subject, node));
    }
    const film_kind kind = self->plan.kind;
    const bool saved = (kind == FILM_ANIMATION ? save_animation : kind == FILM_SHEET ? save_sheet : save_frames)(self);
    if (self->has_ui) ui_close();
    return saved;
}

static bool frames_spare_inputs(const shoot *self, const scene *subject) {
    bool spared = true;
    for (int frame = 0; spared && self->plan.kind == FILM_FRAMES && frame < self->plan.frame_count; frame++) {
        char *path = film_frame_path(self->chosen->output, frame);
        spared = inputs_are_spared(subject, self->chosen, path);
        free(path);
    }
    return spared;
}

static bool run(const settings *chosen, scene *subject) {
    shoot self = {chosen, .plan = film_plan(chosen, scene_duration(subject)),
                  .width = chosen->width / SDL_max(chosen->sheet_columns, 1),
                  .height = chosen->height / SDL_max(chosen->sheet_rows, 1)};
    if (self.plan.frame_count > MOST_FRAMES)
        return report_error(subject->path, "that would be more than %d frames; give --frames, or a lower --fps",
                            MOST_FRAMES);
    if (!frames_spare_inputs(&self, subject)) return false;
    offscreen context;
    bool rendered = offscreen_open(&context);
    if (rendered) {
        rendered = stage_open(&self.set, subject, chosen, NULL) && save(&self);
        stage_close(&self.set);
    }
    offscreen_close(&context);
    return rendered;
}

const command render_command = {
    .name = "render",
    .summary = "draw pictures or an animation, with no display",
    .arguments = "FILE... -o OUT",
    .help = "OUT.png is one picture, OUT###.png or OUT%03d.png numbered frames. OUT.webp and OUT.gif are animations\n"
            "that loop, and OUT.mp4 is a video, for which ffmpeg must be installed.\n"
            "With a folder in place of the model, OUT is a folder too.\n\n"
            "Examples:\n"
            "  skel render hero.dae -o hero.png\n"
            "  skel render hero.dae walk.dae --time 0.25 --size 512x512 --overlay skeleton,names -o stride.png\n"
            "  skel render hero.dae run.dae --sheet 4x2 --angle left -o run.png\n"
            "  skel render hero.dae run.dae --fps 12 --transparent --ground none -o run##.png\n"
            "  skel render hero.dae walk.dae --turntable --motion in-place -o walk.webp\n"
            "  skel render hero.json --set z=3 --set jump=1@0.5 --sheet 4x3 --follow -o jump.png\n"
            "  skel render art/ --size 256x256 -o thumbnails/\n",
    .option_groups = OPTIONS_TIME | OPTIONS_STAGE | OPTIONS_FILM | OPTIONS_OUTPUT,
    .output_extension = ".png",
    .other_extensions = {".webp", ".gif", ".mp4"},
    .needs_output = true,
    .takes_folder = true,
    .run = run,
};
