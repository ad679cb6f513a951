#include "actions.h"

#include "edit/lists.h"

const char *const repeat_names[3] = {
    [SKEL_REPEAT_LOOP] = "Loop", [SKEL_REPEAT_ONCE] = "Once", [SKEL_REPEAT_PING_PONG] = "Ping-pong"};
const char *const motion_names[3] = {
    [MOTION_KEYED] = "As keyed", [MOTION_IN_PLACE] = "In place", [MOTION_TRAVEL] = "Travel"};

void action_play_clip(viewer *self, int clip) {
    stage *set = viewer_stage(self);
    action_choose_marker(self, NULL, NULL);
    if (clip == SKEL_NONE && self->tab == TAB_CLIP) self->tab = TAB_GRAPH;
    if (clip != SKEL_NONE && self->tab == TAB_GRAPH) self->tab = TAB_CLIP;
    playback_play(&set->play, clip);
    stage_follow_clip(set);
}

void action_choose_marker(viewer *self, const char *key, const json_t *marker) {
    json_t *copy = json_deep_copy(marker);
    json_decref(self->marked.marker);
    self->marked = (chosen_marker){copy, key};
    if (marker) self->tab = TAB_CLIP;
}

void action_stop_at(viewer *self, float seconds) {
    playback *play = &viewer_stage(self)->play;
    play->controls.is_paused = true;
    playback_seek(play, seconds);
}

void action_follow(viewer *self, bool follows) {
    self->chosen->follow = follows;
    stage_follow_clip(viewer_stage(self));
    stage_ease(viewer_stage(self), 1);
}

void action_set_motion(viewer *self, motion_choice motion) {
    playback *play = &viewer_stage(self)->play;
    play->controls.motion = motion;
    self->chosen->motion = (int)motion;
    playback_apply(play);
    action_follow(self, self->chosen->follow || motion == MOTION_TRAVEL); /* or it would soon be out of sight */
}

void action_look_from(viewer *self, side where) {
    viewer_stage(self)->camera_kind = CAMERA_ORBIT;
    orbit_look_from(&viewer_stage(self)->camera, where);
}

void action_go_to_finding(viewer *self, finding chosen) {
    stage *set = viewer_stage(self);
    const json_t *place =
        occurrence_at(json_array_get(set->subject->warnings, (size_t)chosen.warning), chosen.occurrence);
    self->found = chosen;
    if (place) {
        const int clip = (int)number_in(place, "clip", 0);
        set->play.controls.is_paused = true;
        if (clip != set->subject->clip) action_play_clip(self, clip);
        action_stop_at(self, (float)number_in(place, "time", 0) - scene_start(set->subject));
        action_select(self, (int)number_in(place, "node", SKEL_NONE));
        if (json_object_get(place, "until")) self->chosen->overlays |= OVERLAY_CONTACTS;
    }
    self->tab = TAB_WARNINGS;
}

void action_toggle_driving(viewer *self) {
    if (self->steering.takes_keys)
        self->steering = (driver){.pad = self->steering.pad,
                                  .is_pushed = self->steering.is_pushed,
                                  .looks_at_camera = self->steering.looks_at_camera};
    else
        driving_start(self, true);
}

void action_select(viewer *self, int node) {
    viewer_stage(self)->subject->selected = node;
    if (node != SKEL_NONE && self->tab != TAB_MODEL) self->tab = TAB_SELECTION; /* that one uses the selection too */
}

int camera_number(const stage *set) {
    return (int)set->camera_kind + (set->camera_kind == CAMERA_FILE ? scene_camera_index(set->subject) : 0);
}

const char *camera_title(const stage *set, int number) {
    if (number >= CAMERA_FILE) return scene_camera_name(set->subject, number - CAMERA_FILE);
    return number == CAMERA_ORBIT ? "Orbit" : "Spectator";
}

void action_use_camera(viewer *self, int number) {
    stage *set = viewer_stage(self);
    const viewpoint eye = stage_viewpoint(set, self->picture.w / self->picture.h);
    set->flyer = spectator_at(&eye);
    set->camera_kind = number < CAMERA_FILE ? (camera_kind)number : CAMERA_FILE;
    if (number >= CAMERA_FILE) set->subject->camera = skel_asset_camera(set->subject->asset, number - CAMERA_FILE);
}

bool passes_clip_filter(const viewer *self, int clip) {
    return strcasestr(scene_clip_name(viewer_stage(self)->subject, clip), self->clip_filter) != NULL;
}

skel_keys selected_keys(const stage *set) {
    return key_list_find(&set->subject->keys, set->subject->clip, set->subject->selected);
}
