#include "viewer.h"

#include "base/text.h"
#include "controls.h"
#include "editing.h"
#include "output/picture.h"
#include "panels/panels.h"
#include "stage/marks.h"

#include <stdlib.h>
#include <unistd.h>

/* In milliseconds. Where swapping buffers does not wait for the screen, the shortest frame keeps playback from taking a
 * whole core. */
enum { SHORTEST_FRAME = 8, LOADING_FRAME = 30, BETWEEN_LOOKS = 250, NOTICE_LASTS = 2000 };

typedef struct loop {
    viewer view;
    int frames_due;
    bool is_picture_stale; /* or only the panels have changed */
    bool has_waiting_event;
    SDL_Event waiting_event;
    Uint64 last_advance, next_look;
} loop;

void viewer_notice(viewer *self, char *text) {
    if (!text) return;
    free(self->notice);
    self->notice = text;
    self->notice_ends = SDL_GetTicks64() + NOTICE_LASTS;
}

/* ---- Drawing ---- */

static void describe_playback(const stage *set, char **title) {
    const scene *subject = set->subject;
    const bool is_paused = set->play.controls.is_paused;
    /* While playing, more digits would only be a blur that keeps the window manager busy. */
    const int digits = is_paused ? 3 : 1;
    const float start = scene_start(subject);
    if (scene_clip(subject))
        text_append(title, "%s (%d/%d) - %.*f / %.*f s - %s - ", skel_clip_name(scene_clip(subject)), subject->clip + 1,
                    skel_asset_clip_count(subject->asset), digits, start + subject->seconds, digits,
                    start + scene_duration(subject), is_paused ? "paused" : "playing");
    else if (scene_plays_graph(subject))
        text_append(title, "graph%s - %.*f / %.*f s - %s - ", set->play.tape ? ", live" : "", digits, subject->seconds,
                    digits, scene_duration(subject), is_paused ? "paused" : "playing");
    else
        text_append(title, "no clips - ");
    if (subject->selected != SKEL_NONE)
        text_append(title, "%s selected - ", scene_node_name(subject, subject->selected));
}

static void update_title(const viewer *self) {
    const shelf *models = self->models;
    char *title = text_format("%s - ", models->files.count ? basename(models->files.paths[0]) : "no model");
    if (models->shown) describe_playback(&models->shown->set, &title);
    if (editor_has_unsaved_work(&models->edits)) text_append(&title, "unsaved - ");
    if (dialog_title(self)) text_append(&title, "%s - ", dialog_title(self));
    text_append(&title, "%sskel", shelf_is_busy(models) ? "loading - " : models->error ? "error - " : "");
    text_make_printable(title);
    if (strcmp(title, SDL_GetWindowTitle(self->handle)) != 0) SDL_SetWindowTitle(self->handle, title);
    free(title);
}

static void save_screenshot(viewer *self, int width, int height) {
    const char *name = self->models->files.count ? basename(self->models->files.paths[0]) : "skel";
    const int stem = (int)(strrchr(name, '.') ? strrchr(name, '.') - name : (ptrdiff_t)strlen(name));
    char *path = NULL;
    for (int number = 1; !path || access(path, F_OK) == 0; number++) {
        free(path);
        path = text_format("%.*s-%d.png", stem, name, number);
    }
    SDL_Surface *picture = canvas_read(width, height, false);
    viewer_notice(self, text_format("%s %s", picture_save_png(path, picture) ? "Saved" : "Could not save", path));
    SDL_FreeSurface(picture);
    free(path);
}

static bool draw_stage(loop *self, stage *set, int window_height, float density) {
    const ui_rect place = self->view.picture;
    const int width = SDL_max((int)(density * place.w), 1), height = SDL_max((int)(density * place.h), 1);
    if (self->is_picture_stale || width != set->target.width || height != set->target.height) {
        if (!stage_draw(set, width, height)) return false;
        canvas_finish(&set->target);
    }
    canvas_present(&set->target, (int)(density * place.x), window_height - height - (int)(density * place.y));
    marks_draw(set, place);
    return true;
}

static bool draw(loop *self) {
    viewer *view = &self->view;
    int width, height, pixel_width, pixel_height;
    SDL_GetWindowSize(view->handle, &width, &height);
    SDL_GL_GetDrawableSize(view->handle, &pixel_width, &pixel_height);
    const float density = (float)SDL_max(pixel_height, 1) / (float)SDL_max(height, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_FRAMEBUFFER_SRGB);
    const uint8_t *background = view->chosen->background;
    glClearColor((float)background[0] / 255, (float)background[1] / 255, (float)background[2] / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);

    ui_begin((float)width, (float)height, density);
    panels_draw(view, (float)width, (float)height);
    stage *set = viewer_stage(view);
    if (set) self->is_picture_stale |= comparison_update(&view->compared, view->models->shown, view->chosen);
    if (set) editing_show_hidden(view);
    if (set && set->play.controls.is_paused) stage_ease(set, 1);
    const bool is_drawn = !set || draw_stage(self, set, pixel_height, density);
    ui_end();
    /* One output is written at a time. */
    if (view->frames_until_screenshot && !view->models->edits.exporting && !--view->frames_until_screenshot)
        save_screenshot(view, pixel_width, pixel_height);
    SDL_GL_SwapWindow(view->handle);
    update_title(view);
    return is_drawn;
}

/* ---- Time and events ---- */

static bool is_moving(const viewer *self) {
    const stage *set = viewer_stage(self);
    return set && !(SDL_GetWindowFlags(self->handle) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) &&
           (playback_is_moving(&set->play) || controls_are_flying(self));
}

static void wake(loop *self, bool changes_picture) {
    self->frames_due = SETTLING_FRAMES;
    self->is_picture_stale |= changes_picture;
}

static void advance(loop *self, bool was_moving) {
    const Uint64 now = SDL_GetPerformanceCounter();
    const float elapsed = was_moving ? (float)(now - self->last_advance) / (float)SDL_GetPerformanceFrequency() : 0;
    self->last_advance = now;
    stage *set = viewer_stage(&self->view);
    if (set && set->target.width) driving_update(&self->view);
    if (!is_moving(&self->view)) return;
    playback_advance(&set->play, elapsed);
    stage_ease(set, playback_is_moving(&set->play) ? 1 - expf(-8 * elapsed) : 1);
    controls_fly(&self->view, elapsed);
    wake(self, true);
}

static bool next_event(loop *self, int patience) {
    return self->has_waiting_event || SDL_WaitEventTimeout(&self->waiting_event, patience);
}

/* Hovering and typing must stay quick where the picture is slow to draw. */
static bool leaves_picture(const SDL_Event *event) {
    if (event->type == SDL_KEYDOWN) return ui_has_keyboard() && event->key.keysym.sym != SDLK_RETURN;
    return event->type == SDL_KEYUP || event->type == SDL_TEXTINPUT ||
           (event->type == SDL_MOUSEMOTION && !event->motion.state);
}

/* Handles the events of one frame, after waiting for the first for up to `patience` milliseconds. */
static void handle_events(loop *self, int patience) {
    for (const SDL_Event *event = &self->waiting_event; next_event(self, patience); patience = 0) {
        self->has_waiting_event = !ui_event(event);
        if (self->has_waiting_event) {
            wake(self, false);
            return;
        }
        const bool is_idle = leaves_picture(event);
        controls_handle(&self->view, event);
        wake(self, !is_idle);
    }
}

/* Returns whether a load has ended. */
static bool tend_files(loop *self) {
    viewer *view = &self->view;
    const Uint64 now = SDL_GetTicks64();
    if (now >= self->next_look) {
        shelf_look(view->models);
        self->next_look = now + BETWEEN_LOOKS;
    }
    const bool was_loading = shelf_is_busy(view->models) || view->models->leaving.kind != STAY;
    viewer_notice(view, shelf_update(view->models));
    if (was_loading) wake(self, false); /* a new stage has no picture yet, and so draws one */
    if (view->notice && now >= view->notice_ends) {
        free(view->notice);
        view->notice = NULL;
        wake(self, false);
    }
    model *shown = view->models->shown;
    if (shown && shown->set.target.width && !shelf_is_busy(view->models) && model_check(shown)) {
        view->found.occurrence = SKEL_NONE; /* if an edit has mended that warning, the next one has its place */
        wake(self, false);
    }
    if (shown && !shown->was_listed && scene_plays_graph(&shown->subject) && view->tab == TAB_CLIP)
        view->tab = TAB_GRAPH;
    return was_loading && !view->models->loading;
}

static int patience_after(const loop *self, Uint64 frame_start) {
    if (!self->frames_due) return BETWEEN_LOOKS;
    const int spent = (int)(SDL_GetTicks64() - frame_start);
    return SDL_max((shelf_is_busy(self->view.models) ? LOADING_FRAME : SHORTEST_FRAME) - spent, 0);
}

exit_status viewer_run(const window *shown, shelf *models) {
    loop self = {.view = {shown->handle, models->chosen, models, .plot = {PART_ROTATION, .large_ems = 14},
                          .found = {0, SKEL_NONE}, .left_ems = 16.5f, .clip_share = 0.5f,
                          .chosen_clips = json_object()}};
    if (models->chosen->select) self.view.tab = TAB_SELECTION;
    wake(&self, true);
    SDL_GL_SetSwapInterval(1);
    ui_open(shown->handle, shown->scale);
    while (!models->has_quit) {
        const Uint64 frame_start = SDL_GetTicks64();
        const bool has_new_model = tend_files(&self);
        if (models->status != EXIT_DONE || models->has_quit) break;
        if (self.frames_due) {
            if (!draw(&self)) models->status = EXIT_BAD_INPUT;
            self.frames_due--;
            /* A text field or a list may act on input a frame after it came. */
            self.is_picture_stale &= ui_has_pointer() && self.frames_due == SETTLING_FRAMES - 1;
        }
        /* The time that it took to set a model up is not played. */
        const bool was_moving = is_moving(&self.view) && !has_new_model;
        handle_events(&self, patience_after(&self, frame_start));
        advance(&self, was_moving);
    }
    ui_close();
    dialog_close(&self.view);
    comparison_close(&self.view.compared, models->shown);
    json_decref(self.view.chosen_clips);
    json_decref(self.view.marked.marker);
    free(self.view.notice);
    return models->status;
}
