/* Passes on what JavaScript asks of a player, where that takes a struct or waits in the queue. */
#include "crowd.h"

#include "failure.h"

#include <math.h>

static bool explained(const web_player *self, bool succeeded) {
    return succeeded || skel_fail(&web_error, SKEL_ERROR_DATA, NULL, "%s", skel_player_error(self->player));
}

/* In the order of src/shared.ts. */
enum { SET_PARAMETER, SET_BLEND_POSITION, SET_SPEED, SET_WEIGHT, SEEK, PLANT_FEET, LOOK_AT, REACH };

static bool obey(const web_command *command) {
    skel_player *player = command->player->player;
    const int index = command->of.index;
    const float value = command->value, *target = isnan(command->target[0]) ? NULL : command->target;
    switch (command->kind) {
    case SET_PARAMETER: return skel_player_set_parameter(player, index, value);
    case SET_BLEND_POSITION: skel_player_set_blend_position(player, index, value); break;
    case SET_SPEED: skel_player_set_speed(player, index, value); break;
    case SET_WEIGHT: skel_player_set_weight(player, index, value); break;
    case SEEK: skel_player_seek(player, index, value); break;
    case PLANT_FEET: return skel_player_plant_feet(player, value);
    case LOOK_AT: return skel_player_look_at(player, target, value);
    case REACH: return skel_player_reach(player, command->of.name, target, value);
    default: break;
    }
    return true;
}

EXPORT_AS(web_obey) bool web_obey(const web_command *commands, int count) {
    bool obeyed = true;
    for (int i = 0; i < count; i++) obeyed = explained(commands[i].player, obey(&commands[i]));
    return obeyed;
}

/* ---- Clips ---- */

typedef struct web_point {
    const skel_clip *clip;
    float position, phase;
} web_point;

/* With no points, it stops the layer. */
EXPORT(bool, web_player_play, web_player *self, const web_point *given, int count, float position, int layer,
       skel_repeat repeat, float speed, float start, bool keeps_phase, float fade, bool is_inertial) {
    const skel_play_options options = {.layer = layer,
                                       .repeat = repeat,
                                       .speed = speed,
                                       .start_seconds = start,
                                       .keep_phase = keeps_phase,
                                       .fade_seconds = fade,
                                       .inertial = is_inertial};
    if (count > SKEL_MAX_BLEND_POINTS)
        return skel_fail(&web_error, SKEL_ERROR_LIMIT, NULL, "a blend has at most %d clips", SKEL_MAX_BLEND_POINTS);
    skel_blend_point points[SKEL_MAX_BLEND_POINTS];
    for (int i = 0; i < count; i++)
        points[i] = (skel_blend_point){.clip = given[i].clip, .position = given[i].position, .phase = given[i].phase};
    if (!count)
        skel_player_stop(self->player, &options);
    else if (!explained(self, skel_player_play_blend(self->player, points, count, position, &options)))
        return false;
    if (speed == 0) skel_player_set_speed(self->player, layer, 0); /* which the options take for 1 */

    const uint32_t bit = 1u << (layer - self->crowd->graph_layers);
    self->plays_once = count && repeat == SKEL_REPEAT_ONCE ? self->plays_once | bit : self->plays_once & ~bit;
    self->has_finished &= ~bit;
    return true;
}

EXPORT(void, web_tell_status, const web_player *self, int layer) {
    const skel_play_status status = skel_player_status(self->player, layer);
    tell_text("clip", status.clip ? skel_clip_name(status.clip) : NULL);
    tell_number("time", status.seconds);
    tell_number("duration", status.duration);
    tell_number("fade", status.fade);
    tell_flag("finished", status.finished);
}

typedef struct web_branch {
    int joint;
    float weight;
} web_branch;

/* NULL takes the mask away. */
EXPORT(bool, web_player_set_mask, const web_player *self, int layer, const web_branch *branches, int count) {
    const skel_skeleton *skeleton = self->crowd->of->skeleton;
    skel_mask *mask = branches ? skel_mask_create(skeleton, 0, NULL) : NULL;
    if (branches && !mask) return web_out_of_memory();
    for (int i = 0; mask && i < count; i++) skel_mask_set_branch(mask, skeleton, branches[i].joint, branches[i].weight);
    skel_player_set_mask(self->player, layer, mask);
    skel_mask_free(mask);
    return true;
}

EXPORT(bool, web_player_set_detail, const web_player *self, float pose_seconds, int joint_count) {
    const skel_detail detail = {.pose_seconds = pose_seconds, .joint_count = joint_count};
    return explained(self, skel_player_set_detail(self->player, &detail));
}

/* ---- Saving ---- */

EXPORT(size_t, web_player_save, web_player *self, void *bytes, size_t capacity) {
    web_player_take_place(self);
    return skel_player_save(self->player, bytes, capacity);
}

EXPORT(bool, web_player_restore, web_player *self, const void *bytes, size_t size, const skel_clip *const *clips,
       int clip_count) {
    if (!skel_player_restore(self->player, bytes, size, clips, clip_count, &web_error)) return false;
    self->placed = PLACE_KEPT;
    self->plays_once = self->has_finished = 0;
    for (int i = 0; i < self->crowd->options.layer_count; i++) {
        self->plays_once |= 1u << i;
        if (skel_player_status(self->player, self->crowd->graph_layers + i).finished) self->has_finished |= 1u << i;
    }
    web_player_give_place(self);
    web_player_refresh(self);
    return true;
}
