#include "driving.h"

#include "stick.h"
#include "viewer/actions.h"

/* Shares of a full push: below which a gamepad's stick is at rest, and that keys give without Shift. */
static const float DEAD_ZONE = 0.2f, WALKING_PUSH = 0.4f;

enum { PAD_BUTTONS = 4, HURRYING = 4 };

void driving_start(viewer *self, bool takes_keys) {
    stage *set = viewer_stage(self);
    if (!set->subject->run) return;
    if (!scene_plays_graph(set->subject)) action_play_clip(self, SKEL_NONE);
    if (!set->play.tape) action_follow(self, true);
    playback_go_live(&set->play);
    if (!takes_keys) return;
    self->steering.takes_keys = true;
    self->tab = TAB_GRAPH;
    set->play.controls.is_paused = false;
    if (set->camera_kind == CAMERA_SPECTATOR) action_use_camera(self, CAMERA_ORBIT); /* which has the same keys */
}

static void press(viewer *self, int button) {
    driving_start(self, false);
    stick_press(&self->models->shown->graph, &viewer_stage(self)->play, button);
}

static bool handle_key(viewer *self, const SDL_KeyboardEvent *key) {
    static const SDL_Scancode keys[] = {SDL_SCANCODE_A, SDL_SCANCODE_D, SDL_SCANCODE_S, SDL_SCANCODE_W};
    driver *own = &self->steering;
    const SDL_Scancode code = key->keysym.scancode;
    const bool counts = key->state == SDL_PRESSED && own->takes_keys && !ui_has_keyboard() && !dialog_title(self) &&
                        !(key->keysym.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI));
    own->holds[HURRYING] = key->keysym.mod & KMOD_SHIFT;
    for (size_t i = 0; i < SDL_arraysize(keys); i++)
        if (keys[i] == code) return own->holds[i] = counts;
    if (!counts || code < SDL_SCANCODE_1 || code > SDL_SCANCODE_9) return false;
    if (!key->repeat) press(self, (int)(code - SDL_SCANCODE_1));
    return true;
}

bool driving_handle(viewer *self, const SDL_Event *event) {
    const stage *set = viewer_stage(self);
    const SDL_ControllerAxisEvent *axis = &event->caxis;
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: return set && scene_plays_graph(set->subject) && handle_key(self, &event->key);
    case SDL_CONTROLLERDEVICEADDED: SDL_GameControllerOpen(event->cdevice.which); return true;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        self->steering.pad = GLMS_VEC2_ZERO;
        return true;
    case SDL_CONTROLLERAXISMOTION:
        if (axis->axis == SDL_CONTROLLER_AXIS_LEFTX) self->steering.pad.x = (float)axis->value / SDL_JOYSTICK_AXIS_MAX;
        if (axis->axis == SDL_CONTROLLER_AXIS_LEFTY) self->steering.pad.y = -(float)axis->value / SDL_JOYSTICK_AXIS_MAX;
        return true;
    case SDL_CONTROLLERBUTTONDOWN:
        if (set && scene_plays_graph(set->subject) && event->cbutton.button < PAD_BUTTONS)
            press(self, event->cbutton.button);
        return true;
    default: return false;
    }
}

static vec2s push_of(const driver *self) {
    const vec2s keys = {{(float)(self->holds[1] - self->holds[0]), (float)(self->holds[3] - self->holds[2])}};
    if (keys.x != 0 || keys.y != 0) return glms_vec2_scale_as(keys, self->holds[HURRYING] ? 1 : WALKING_PUSH);
    return glms_vec2_scale_as(self->pad, glm_clamp_zo((glms_vec2_norm(self->pad) - DEAD_ZONE) / (1 - DEAD_ZONE)));
}

static void look_at_camera(const driver *self, const stage *set) {
    const graph_run *run = set->subject->run;
    vec3s eye = glms_vec3(glms_mat4_inv(stage_viewpoint(set, 1).view_from_model).col[3]);
    if (set->subject->stays) skel_matrix_apply(&run->world_from_model, eye.raw, eye.raw);
    skel_player_look_at(run->player, eye.raw, self->looks_at_camera);
}

void driving_update(viewer *self) {
    stage *set = viewer_stage(self);
    driver *own = &self->steering;
    if (!scene_plays_graph(set->subject)) {
        *own = (driver){.pad = own->pad};
        return;
    }
    if (!self->has_sought_gamepads) SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    self->has_sought_gamepads = true;
    if (set->play.tape) look_at_camera(own, set);

    /* A stick at rest leaves the sliders alone. */
    const vec2s push = push_of(own);
    const bool is_pushed = push.x != 0 || push.y != 0;
    if (!is_pushed && !own->is_pushed) return;
    if (!own->is_pushed) set->play.controls.is_paused = set->play.controls.is_reversed = false;
    own->is_pushed = is_pushed;
    driving_start(self, false);
    const mat4s view = stage_viewpoint(set, 1).view_from_model;
    graph_outline *graph = &self->models->shown->graph;
    graph_outline_update(graph, set->subject);
    stick_push(graph, &set->play, push, (vec3s){{view.m00, view.m10, view.m20}});
}
