#include "viewer.h"

#include "../text.h"
#include "controls.h"
#include "timeline.h"

#include <stdlib.h>

/* Where swapping buffers does not wait for the screen, this keeps playback from taking a whole core. */
static const float SHORTEST_FRAME_SECONDS = 0.006f;

static float seconds_since(Uint64 counter) {
    return (float)(SDL_GetPerformanceCounter() - counter) / (float)SDL_GetPerformanceFrequency();
}

static bool is_moving(const viewer *self) {
    bool unseen = SDL_GetWindowFlags(self->handle) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
    return !self->paused && !unseen && scene_duration(self->set->subject) > 0;
}

static char *describe_playback(const viewer *self) {
    const scene *subject = self->set->subject;
    if (!scene_clip(subject)) return text_format("no clips");
    /* While playing, more digits would only be a blur that keeps the window manager busy. */
    int digits = self->paused ? 3 : 1;
    float start = scene_start(subject);
    return text_format("%s (%d/%d) - %.*f / %.*f s - %s", skel_clip_name(scene_clip(subject)), subject->clip + 1,
                       skel_asset_clip_count(subject->asset), digits, start + subject->seconds, digits,
                       start + scene_duration(subject), self->paused ? "paused" : "playing");
}

static void update_title(const viewer *self) {
    const char *path = self->set->subject->path, *slash = strrchr(path, '/');
    char *playback = describe_playback(self);
    char *title =
        text_format("%s - %s%s - skel", slash ? slash + 1 : path, playback, self->set->show_bones ? " - skeleton" : "");
    text_make_printable(title);
    if (strcmp(title, SDL_GetWindowTitle(self->handle)) != 0) SDL_SetWindowTitle(self->handle, title);
    free(title);
    free(playback);
}

static bool draw(const viewer *self) {
    int width, height;
    SDL_GL_GetDrawableSize(self->handle, &width, &height);
    if (!stage_draw(self->set, SDL_max(width, 1), SDL_max(height, 1))) return false;
    canvas_present(&self->set->target);
    SDL_GL_SwapWindow(self->handle);
    update_title(self);
    return true;
}

/* Handles the events that are waiting. While nothing moves, it sleeps until one of them changes the picture. */
static void handle_events(viewer *self) {
    bool changed = is_moving(self);
    SDL_Event event;
    while (!self->quitting && (changed ? SDL_PollEvent(&event) : SDL_WaitEvent(&event)))
        changed |= controls_handle(self, &event);
}

bool viewer_run(SDL_Window *handle, stage *set) {
    viewer self = {.handle = handle, .set = set};
    scene *subject = set->subject;
    SDL_GL_SetSwapInterval(1);
    for (Uint64 frame_start = SDL_GetPerformanceCounter(); !self.quitting;) {
        if (!draw(&self)) return false;
        bool was_moving = is_moving(&self);
        float spare = SHORTEST_FRAME_SECONDS - seconds_since(frame_start);
        if (spare > 0) SDL_Delay((Uint32)(1000 * spare));
        handle_events(&self);

        float elapsed = seconds_since(frame_start);
        frame_start = SDL_GetPerformanceCounter();
        if (was_moving && is_moving(&self))
            scene_seek(subject, timeline_advance(subject->seconds, scene_duration(subject), elapsed));
    }
    return true;
}
