#include "controls.h"

#include "actions.h"
#include "base/text.h"
#include "editing.h"
#include "stage/pick.h"
#include "timeline.h"

const help_line controls_help[] = {
    {NULL, "Playing"},
    {"Space", "play or pause"},
    {"Left, Right", "step a frame; with Shift, a key"},
    {"Home, End", "go to the start or the end"},
    {"Up, Down", "previous or next clip"},
    {"[  ]", "slower, faster"},
    {"R", "reverse"},
    {"L", "loop, once or ping-pong"},
    {"M", "as keyed, in place or travel"},
    {"P", "drive the graph, and back"},
    {"W A S D, 1-9", "driving: the stick and buttons"},
    {NULL, "Editing"},
    {"Shift+I, O", "start or end the clip here"},
    {"K, Shift+K", "mark an event, or a window"},
    {"F2, Delete", "rename, delete a marker or clip"},
    {"Ctrl+D, M", "duplicate, mirror the clip"},
    {"Ctrl+Up", "move the clip up; likewise down"},
    {"X", "hide or show the selection"},
    {"Ctrl+Z, Y", "undo, redo"},
    {"Ctrl+S, E", "save the recipe, export"},
    {NULL, "Camera"},
    {"drag", "orbit"},
    {"right drag", "pan; also Shift and drag"},
    {"wheel, + -", "zoom"},
    {"F", "frame the model"},
    {"1, 3, 7", "front, side, top; Ctrl: opposite"},
    {"5", "orthographic, or perspective"},
    {"T", "follow the character"},
    {"C", "next of the file's cameras"},
    {"Y", "fly as a spectator, and back"},
    {"W A S D", "spectator: move; drag to look"},
    {"E Q, Z X", "spectator: up and down, roll"},
    {NULL, "Showing"},
    {"click", "select a joint or a mesh"},
    {"/, Ctrl+F", "search the nodes, the clips"},
    {"S, A, N", "skeleton, axes, names"},
    {"B, O", "bind pose, bounds"},
    {"W, V", "wireframe, normals"},
    {"G, J", "ground, foot contacts"},
    {"U", "large plot of the curves"},
    {"F8", "next fault; with Shift, previous"},
    {"D", "dual quaternion skinning"},
    {"E", "Euler angles as written"},
    {NULL, "Files and window"},
    {"drop", "open a file, or add its clips"},
    {"Ctrl+O, I", "the same, from a list of files"},
    {"PgUp, PgDn", "previous or next in a folder"},
    {"F5", "reload"},
    {"F12", "save a screenshot"},
    {"Tab", "hide or show the panels"},
    {"H", "this help"},
    {"Esc", "close, deselect, or quit"},
    {"Q", "quit"},
    {NULL, NULL},
};

/* ---- The cameras ---- */

/* By their place on the keyboard, whatever its layout: pairs for -x and x, -y and y, -z and z, and roll. */
static const SDL_Scancode flying_keys[] = {SDL_SCANCODE_A, SDL_SCANCODE_D, SDL_SCANCODE_Q, SDL_SCANCODE_E,
                                           SDL_SCANCODE_W, SDL_SCANCODE_S, SDL_SCANCODE_X, SDL_SCANCODE_Z};

static bool is_spectating(const viewer *self) {
    return viewer_stage(self) && viewer_stage(self)->camera_kind == CAMERA_SPECTATOR;
}

static vec4s flying_way(const viewer *self) {
    const Uint8 *is_held = SDL_GetKeyboardState(NULL);
    vec4s way = glms_vec4_zero();
    for (int i = 0; i < 4 && is_spectating(self) && !ui_has_keyboard() && !ui_is_held(KMOD_CTRL); i++)
        way.raw[i] = (float)(is_held[flying_keys[2 * i + 1]] - is_held[flying_keys[2 * i]]);
    return way;
}

static bool is_flying_key(const viewer *self, SDL_Scancode key) {
    for (size_t i = 0; i < COUNT_OF(flying_keys); i++)
        if (flying_keys[i] == key) return is_spectating(self);
    return false;
}

bool controls_are_flying(const viewer *self) {
    return !glms_vec4_eq(flying_way(self), 0);
}

void controls_fly(viewer *self, float elapsed) {
    stage *set = viewer_stage(self);
    const vec4s way = glms_vec4_scale(flying_way(self), elapsed * (SDL_GetModState() & KMOD_SHIFT ? 4.0f : 1.0f));
    spectator_move(&set->flyer, glms_vec3_scale(glms_vec3(way), box_radius(set->extent)));
    spectator_turn(&set->flyer, 0, 0, way.w);
}

/* Touching the camera takes over from the file's. */
static orbit *take_orbit(stage *set) {
    set->camera_kind = CAMERA_ORBIT;
    return &set->camera;
}

static void zoom(stage *set, float steps) {
    if (set->camera_kind == CAMERA_SPECTATOR)
        spectator_move(&set->flyer, (vec3s){{0, 0, -0.25f * steps * box_radius(set->extent)}});
    else
        orbit_zoom(take_orbit(set), steps);
}

static void drag(const viewer *self, stage *set, vec2s by) {
    const bool turns = self->held_buttons == SDL_BUTTON_LMASK && !(SDL_GetModState() & KMOD_SHIFT);
    if (set->camera_kind == CAMERA_SPECTATOR && turns)
        spectator_turn(&set->flyer, -by.x, -by.y, 0);
    else if (set->camera_kind == CAMERA_SPECTATOR)
        spectator_move(&set->flyer, glms_vec3_scale((vec3s){{-by.x, by.y, 0}}, 2 * box_radius(set->extent)));
    else if (turns)
        orbit_turn(take_orbit(set), by);
    else
        orbit_pan(take_orbit(set), by, self->picture.w / self->picture.h);
}

static void use_camera(viewer *self, int number) {
    action_use_camera(self, number);
    viewer_notice(self, text_format("%s%s", camera_title(viewer_stage(self), number),
                                    number == CAMERA_SPECTATOR ? ": W A S D move, E Q rise and sink, Z X roll" : ""));
}

static void next_camera(viewer *self, const stage *set) {
    const int next = set->camera_kind == CAMERA_FILE ? camera_number(set) + 1 : CAMERA_FILE;
    use_camera(self, next - CAMERA_FILE < skel_asset_camera_count(set->subject->asset) ? next : CAMERA_ORBIT);
}

/* ---- Keys ---- */

static void step(viewer *self, stage *set, int direction, bool by_key) {
    const skel_keys keys = selected_keys(set);
    if (by_key && keys.count)
        action_stop_at(self, next_key(&keys, set->subject->seconds, direction));
    else
        playback_step(&set->play, direction);
}

static void change_clip(viewer *self, const scene *subject, int offset) {
    /* A graph comes before the clips, as SKEL_NONE. */
    const int graphs = subject->run != NULL, count = graphs + skel_asset_clip_count(subject->asset);
    for (int i = 1; i <= count; i++) {
        const int clip = (graphs + subject->clip + i * offset + count) % count - graphs;
        if (clip == SKEL_NONE ? *self->clip_filter : !passes_clip_filter(self, clip)) continue;
        json_object_clear(self->chosen_clips);
        action_play_clip(self, clip);
        return;
    }
}

static void change_speed(viewer *self, playback *play, float octaves) {
    play->controls.speed = exp2f(glm_clamp(roundf(log2f(play->controls.speed)) + octaves, -4, 2));
    playback_apply(play);
    viewer_notice(self, text_format("Speed %g×", (double)play->controls.speed));
}

static bool toggle_overlay(settings *chosen, SDL_Keycode key) {
    static const char keys[] = "sanbwvoj"; /* in the order of the overlays' bits */
    const char *found = key > 0 && key < 128 ? strchr(keys, key) : NULL;
    if (found) chosen->overlays ^= 1U << (found - keys);
    return found;
}

static void toggle(viewer *self, bool *setting, const char *off, const char *on) {
    *setting = !*setting;
    viewer_notice(self, text_format("%s", *setting ? on : off));
}

/* The choice is baked into the clips, and so is an edit. */
static void toggle_angles(viewer *self) {
    bool are_as_written = editing_angles_are_as_written(self);
    toggle(self, &are_as_written, "Slerp", "Angles as written");
    editing_ask(self, EDIT_ANGLES, json_boolean(are_as_written));
}

/* The keys that go on acting while they are held. */
static void hold_key(viewer *self, stage *set, SDL_Keysym key) {
    switch (key.sym) {
    case SDLK_LEFT: step(self, set, -1, key.mod & KMOD_SHIFT); break;
    case SDLK_RIGHT: step(self, set, 1, key.mod & KMOD_SHIFT); break;
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS: zoom(set, 1); break;
    case SDLK_MINUS:
    case SDLK_KP_MINUS: zoom(set, -1); break;
    default: break;
    }
}

static void next_finding(viewer *self, const scene *subject, int direction) {
    finding next = self->found;
    if (findings_step(subject->warnings, &next, direction)) action_go_to_finding(self, next);
}

/* By their place, since some layouts have the digits on Shift. Returns whether it is one of them. */
static bool press_view_key(viewer *self, stage *set, SDL_Keysym key) {
    const bool is_opposite = key.mod & KMOD_CTRL;
    if (key.mod & (KMOD_SHIFT | KMOD_RALT | KMOD_MODE)) return false; /* where a layout has '/' or a bracket on one */
    switch (key.scancode) {
    case SDL_SCANCODE_1:
    case SDL_SCANCODE_KP_1: action_look_from(self, is_opposite ? SIDE_BACK : SIDE_FRONT); return true;
    case SDL_SCANCODE_3:
    case SDL_SCANCODE_KP_3: action_look_from(self, is_opposite ? SIDE_RIGHT : SIDE_LEFT); return true;
    case SDL_SCANCODE_7:
    case SDL_SCANCODE_KP_7: action_look_from(self, is_opposite ? SIDE_BOTTOM : SIDE_TOP); return true;
    case SDL_SCANCODE_5:
    case SDL_SCANCODE_KP_5: take_orbit(set)->is_orthographic ^= true; return true;
    default: return false;
    }
}

static void search(viewer *self, const char *field) {
    self->hides_panels = false;
    ui_focus(field);
}

static void press_with_control(viewer *self, SDL_Keysym key) {
    const bool shifts = key.mod & KMOD_SHIFT;
    switch (key.sym) {
    case SDLK_z: editing_ask(self, shifts ? EDIT_REDO : EDIT_UNDO, NULL); break;
    case SDLK_y: editing_ask(self, EDIT_REDO, NULL); break;
    case SDLK_s: editing_save(self, shifts); break;
    case SDLK_e: dialog_open(self, DIALOG_EXPORT); break;
    case SDLK_i: dialog_open(self, DIALOG_ADD); break;
    case SDLK_d: editing_ask_of_chosen(self, EDIT_DUPLICATE, NULL); break;
    case SDLK_m: editing_ask_of_chosen(self, EDIT_MIRROR, NULL); break;
    case SDLK_UP: editing_ask_of_clip(self, EDIT_MOVE, json_real(-1)); break;
    case SDLK_DOWN: editing_ask_of_clip(self, EDIT_MOVE, json_real(1)); break;
    case SDLK_f: search(self, "##clips"); break;
    default: break;
    }
}

/* Returns whether it is one of them. */
static bool press_editing_key(viewer *self, const scene *subject, SDL_Keysym key) {
    const bool shifts = key.mod & KMOD_SHIFT;
    if (key.mod & KMOD_CTRL)
        press_with_control(self, key);
    else if (shifts && (key.sym == SDLK_i || key.sym == SDLK_o))
        editing_trim(self, key.sym == SDLK_i ? GRIP_START : GRIP_END, scene_start(subject) + subject->seconds);
    else if (key.sym == SDLK_k)
        dialog_open(self, shifts ? DIALOG_WINDOW : DIALOG_EVENT);
    else if (key.sym == SDLK_F2)
        dialog_open(self, self->marked.marker ? DIALOG_RENAME_MARKER : DIALOG_RENAME_CLIP);
    else if (key.sym == SDLK_DELETE && self->marked.marker)
        editing_replace_marker(self, NULL);
    else if (key.sym == SDLK_DELETE)
        editing_ask_of_chosen(self, EDIT_DELETE, NULL);
    else if (key.sym == SDLK_x)
        editing_toggle_hidden(self, subject->selected);
    else
        return false;
    return true;
}

static void press_key(viewer *self, stage *set, SDL_Keysym key) {
    settings *chosen = self->chosen;
    playback_controls *controls = &set->play.controls;
    if (press_view_key(self, set, key) || press_editing_key(self, set->subject, key)) return;
    switch (key.sym) {
    case SDLK_SPACE: playback_toggle(&set->play); break;
    case SDLK_HOME: action_stop_at(self, 0); break;
    case SDLK_END: action_stop_at(self, scene_duration(set->subject)); break;
    case SDLK_DOWN: change_clip(self, set->subject, 1); break;
    case SDLK_UP: change_clip(self, set->subject, -1); break;
    case SDLK_LEFTBRACKET: change_speed(self, &set->play, -1); break;
    case SDLK_RIGHTBRACKET: change_speed(self, &set->play, 1); break;
    case SDLK_r:
        controls->is_reversed = !controls->is_reversed;
        playback_apply(&set->play);
        break;
    case SDLK_l:
        controls->repeat = (controls->repeat + 1) % COUNT_OF(repeat_names);
        playback_apply(&set->play);
        viewer_notice(self, text_format("%s", repeat_names[controls->repeat]));
        break;
    case SDLK_m:
        action_set_motion(self, (controls->motion + 1) % COUNT_OF(motion_names));
        viewer_notice(self, text_format("Root motion: %s", motion_names[controls->motion]));
        break;
    case SDLK_u: self->plot.is_large ^= true; break;
    case SDLK_F8: next_finding(self, set->subject, key.mod & KMOD_SHIFT ? -1 : 1); break;
    case SDLK_p: action_toggle_driving(self); break;
    case SDLK_f: stage_frame(set); break;
    case SDLK_t: action_follow(self, !chosen->follow); break;
    case SDLK_c: next_camera(self, set); break;
    case SDLK_y: use_camera(self, is_spectating(self) ? CAMERA_ORBIT : CAMERA_SPECTATOR); break;
    case SDLK_g: chosen->shows_ground = !chosen->shows_ground; break;
    case SDLK_e: toggle_angles(self); break;
    case SDLK_d: toggle(self, &chosen->dual_quaternions, "Linear skinning", "Dual quaternions"); break;
    case SDLK_SLASH: search(self, "##nodes"); break;
    default:
        if (!toggle_overlay(chosen, key.sym)) hold_key(self, set, key);
    }
}

static void quit(viewer *self) {
    dialog_close(self);
    shelf_leave(self->models, (departure){.kind = QUIT});
}

static void back_out(viewer *self) {
    const stage *set = viewer_stage(self);
    if (self->shows_help)
        self->shows_help = false;
    else if (set && self->models->error)
        shelf_dismiss_error(self->models);
    else if (is_spectating(self))
        use_camera(self, CAMERA_ORBIT);
    else if (self->steering.takes_keys)
        action_toggle_driving(self);
    else if (self->marked.marker)
        action_choose_marker(self, NULL, NULL);
    else if (set && set->subject->selected != SKEL_NONE)
        action_select(self, SKEL_NONE);
    else
        quit(self);
}

/* The keys that need no model. Returns whether it is one of them. */
static bool press_window_key(viewer *self, SDL_Keysym key) {
    switch (key.sym) {
    case SDLK_o:
        if (key.mod & KMOD_CTRL) dialog_open(self, DIALOG_OPEN);
        return key.mod & KMOD_CTRL;
    case SDLK_h:
    case SDLK_F1: self->shows_help = !self->shows_help; return true;
    case SDLK_TAB: self->hides_panels = !self->hides_panels; return true;
    case SDLK_F5: shelf_reload(self->models); return true;
    case SDLK_F12: self->frames_until_screenshot = SETTLING_FRAMES; return true;
    case SDLK_PAGEUP: shelf_step(self->models, -1); return true;
    case SDLK_PAGEDOWN: shelf_step(self->models, 1); return true;
    case SDLK_ESCAPE: back_out(self); return true;
    case SDLK_q: quit(self); return true;
    default: return false;
    }
}

static void handle_key(viewer *self, const SDL_KeyboardEvent *key) {
    stage *set = viewer_stage(self);
    if (dialog_title(self)) {
        if (!key->repeat) dialog_press(self, key->keysym);
        return;
    }
    /* With Alt or the system's key held, it is meant for the desktop. */
    if (ui_has_keyboard() || key->keysym.mod & (KMOD_LALT | KMOD_GUI) ||
        (is_flying_key(self, key->keysym.scancode) && !(key->keysym.mod & KMOD_CTRL)))
        return;
    if (!key->repeat && press_window_key(self, key->keysym)) return;
    if (set) (key->repeat ? hold_key : press_key)(self, set, key->keysym);
}

/* ---- The mouse ---- */

/* A hand that clicks also moves a little. */
static bool has_dragged(const viewer *self) {
    return self->dragged > 0.3f * ui_em();
}

static void handle_motion(viewer *self, stage *set, const SDL_MouseMotionEvent *motion) {
    if (!self->held_buttons) return;
    const vec2s by = {{(float)motion->xrel, (float)motion->yrel}};
    self->dragged += glms_vec2_norm(by);
    if (has_dragged(self)) drag(self, set, glms_vec2_divs(by, self->picture.h));
}

static void handle_button(viewer *self, stage *set, const SDL_MouseButtonEvent *button) {
    const Uint32 mask = (Uint32)SDL_BUTTON(button->button);
    if (button->state == SDL_PRESSED) {
        if (!self->held_buttons) self->dragged = 0;
        if (!ui_has_pointer()) self->held_buttons |= mask;
        return;
    }
    if (self->held_buttons == SDL_BUTTON_LMASK && mask == SDL_BUTTON_LMASK && !has_dragged(self))
        action_select(self, pick_node(set, self->picture, (ui_point){(float)button->x, (float)button->y}));
    self->held_buttons &= ~mask;
}

void controls_handle(viewer *self, const SDL_Event *event) {
    stage *set = viewer_stage(self);
    if (driving_handle(self, event)) return;
    if (event->type == SDL_QUIT) quit(self);
    if (event->type == SDL_KEYDOWN) handle_key(self, &event->key);
    if (event->type == SDL_DROPFILE) shelf_drop(self->models, event->drop.file);
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT) SDL_free(event->drop.file);
    if (!set) {
        self->held_buttons = 0;
        return;
    }
    if (event->type == SDL_MOUSEMOTION) handle_motion(self, set, &event->motion);
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP)
        handle_button(self, set, &event->button);
    if (event->type == SDL_MOUSEWHEEL && !ui_has_pointer()) zoom(set, event->wheel.preciseY);
}
