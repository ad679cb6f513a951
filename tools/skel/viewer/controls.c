#include "controls.h"

#include "timeline.h"

static void stop_at(viewer *self, float seconds) {
    self->paused = true;
    scene_seek(self->set->subject, seconds);
}

static void step(viewer *self, int frames) {
    const scene *subject = self->set->subject;
    stop_at(self, timeline_step(subject->seconds, scene_duration(subject), frames));
}

static void change_clip(stage *set, int offset) {
    scene *subject = set->subject;
    int count = skel_asset_clip_count(subject->asset);
    if (count == 0) return;
    subject->clip = (subject->clip + offset + count) % count;
    scene_seek(subject, 0);
    stage_follow_clip(set);
}

/* Touching the camera takes over from the file's. */
static orbit *take_camera(stage *set) {
    set->use_file_camera = false;
    return &set->camera;
}

/* The keys that go on acting while they are held. */
static bool hold_key(viewer *self, SDL_Keycode key) {
    switch (key) {
    case SDLK_LEFT: step(self, -1); return true;
    case SDLK_RIGHT: step(self, 1); return true;
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS: orbit_zoom(take_camera(self->set), 1); return true;
    case SDLK_MINUS:
    case SDLK_KP_MINUS: orbit_zoom(take_camera(self->set), -1); return true;
    default: return false;
    }
}

static bool press_key(viewer *self, SDL_Keycode key) {
    stage *set = self->set;
    switch (key) {
    case SDLK_SPACE: self->paused = !self->paused; return true;
    case SDLK_HOME: stop_at(self, 0); return true;
    case SDLK_END: stop_at(self, scene_duration(set->subject)); return true;
    case SDLK_n:
    case SDLK_DOWN: change_clip(set, 1); return true;
    case SDLK_p:
    case SDLK_UP: change_clip(set, -1); return true;
    case SDLK_s: set->show_bones = !set->show_bones; return true;
    case SDLK_g: set->show_grid = !set->show_grid; return true;
    case SDLK_f: stage_frame(set); return true;
    case SDLK_q:
    case SDLK_ESCAPE: self->quitting = true; return false;
    default: return hold_key(self, key);
    }
}

static bool move_pointer(viewer *self, const SDL_MouseMotionEvent *motion) {
    if (!motion->state) return false;
    int width, height; /* in the pointer's units, which on a high-DPI screen are not pixels */
    SDL_GetWindowSize(self->handle, &width, &height);
    vec2s drag = {{(float)motion->xrel / (float)height, (float)motion->yrel / (float)height}};
    if (motion->state == SDL_BUTTON_LMASK && !(SDL_GetModState() & KMOD_SHIFT))
        orbit_turn(take_camera(self->set), drag);
    else
        orbit_pan(take_camera(self->set), drag, (float)width / (float)height);
    return true;
}

bool controls_handle(viewer *self, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN: return (event->key.repeat ? hold_key : press_key)(self, event->key.keysym.sym);
    case SDL_MOUSEMOTION: return move_pointer(self, &event->motion);
    case SDL_MOUSEWHEEL: orbit_zoom(take_camera(self->set), event->wheel.preciseY); return true;
    case SDL_WINDOWEVENT: return true;
    case SDL_QUIT: self->quitting = true; return false;
    default: return false;
    }
}
