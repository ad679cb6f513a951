/* Measures the offset and the drift with which an inertial transition starts. */
#include "maths.h"
#include "player/player_layout.h"

static void keep_smaller(float *kept, float other, float identity) {
    if (fabsf(other - identity) < fabsf(*kept - identity)) *kept = other;
}

/* Of two additive poses, keeps in each rotation and each other number the one that changes less. */
static void keep_smaller_changes(skel_pose *kept, skel_pose *other) {
    for (int joint = 0; joint < (int)kept->joint_count; joint++) {
        skel_transform ours = skel_pose_joint(kept, joint), theirs = skel_pose_joint(other, joint);
        if (glm_vec3_norm2(theirs.rotation) < glm_vec3_norm2(ours.rotation))
            glm_quat_copy(theirs.rotation, ours.rotation);
        for (uint32_t i = PLANE_TRANSLATION; i < PLANES_SHEARED; i++)
            keep_smaller((float *)&ours + i, ((float *)&theirs)[i], plane_default(i));
        skel_pose_set_joint(kept, joint, &ours);
    }
    for (uint32_t i = 0; i < kept->track_count; i++)
        keep_smaller(&skel_pose_tracks(kept)[i], skel_pose_tracks(other)[i], 0);
}

/* Writes a layer's pose, and where its velocity takes it in a moment. The jump at a step key or at the end of a loop is
 * no velocity, so this looks two moments ahead and believes the slower. */
static void measure_motion(skel_player *player, int index, skel_pose *now, skel_pose *ahead) {
    skel_pose *further = player->poses[POSE_FURTHER_AHEAD];
    skel_layer_pose_alone(player, index, 0, now);
    skel_layer_pose_alone(player, index, DRIFT_SECONDS, ahead);
    skel_layer_pose_alone(player, index, 2 * DRIFT_SECONDS, further);
    skel_pose_subtract(further, ahead, further);
    skel_pose_subtract(ahead, now, ahead);
    keep_smaller_changes(ahead, further);
    skel_pose_add(now, &(skel_layer){ahead, 1, NULL}, ahead);
}

void skel_inertia_keep_old(skel_player *player, const skel_play_options *options) {
    skel_pose *old = player->poses[POSE_OLD], *ahead = player->poses[POSE_OLD_AHEAD];
    if (!options->from) {
        measure_motion(player, options->layer, old, ahead);
        return;
    }
    const bool moves = options->earlier && options->earlier_seconds > 0;
    skel_pose_copy(options->from, old);
    skel_pose_subtract(old, moves ? options->earlier : old, ahead);
    skel_pose_add(old, &(skel_layer){ahead, moves ? DRIFT_SECONDS / options->earlier_seconds : 0, NULL}, ahead);
}

void skel_inertia_start(skel_player *player, int index, float seconds) {
    layer_state *self = &player->layers[index];
    self->inertia = (timer){0};
    measure_motion(player, index, self->offset, self->drift);
    skel_pose_subtract(player->poses[POSE_OLD], self->offset, self->offset);
    skel_pose_add(self->drift, &(skel_layer){self->offset, 1, NULL}, self->drift);
    skel_pose_subtract(player->poses[POSE_OLD_AHEAD], self->drift, self->drift);
    self->inertia.seconds = seconds;
}
