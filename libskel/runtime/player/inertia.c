/* Measures the offset and the drift with which an inertial transition starts. */
#include "player/player_layout.h"

#include <math.h>

static void keep_smaller(float *restrict kept, const float *restrict other, uint32_t count, float identity) {
    for (uint32_t i = 0; i < count; i++)
        kept[i] = fabsf(other[i] - identity) < fabsf(kept[i] - identity) ? other[i] : kept[i];
}

static void keep_smaller_turns(plane *restrict kept, plane *restrict other) {
    plane excess = {0};
    for (int i = 0; i < 3; i++)
        for (int lane = 0; lane < LANES; lane++)
            excess[lane] += kept[i][lane] * kept[i][lane] - other[i][lane] * other[i][lane];
    for (int i = 0; i < 4; i++) {
        for (int lane = 0; lane < LANES; lane++) {
            const float ours = kept[i][lane], theirs = other[i][lane];
            kept[i][lane] = excess[lane] > 0 ? theirs : ours;
        }
    }
}

/* Of two additive poses, keeps in each rotation and each other number the one that changes less. */
static void keep_smaller_changes(skel_pose *kept, const skel_pose *other) {
    if (other->plane_count < kept->plane_count) kept->plane_count = other->plane_count;
    for (uint32_t block = 0; block < blocks_for(kept->joint_count); block++) {
        keep_smaller_turns(kept->blocks[block], other->blocks[block]);
        for (uint32_t i = PLANE_TRANSLATION; i < kept->plane_count; i++)
            keep_smaller(kept->blocks[block][i], other->blocks[block][i], LANES, plane_default(i));
    }
    keep_smaller((float *)kept->tracks, (const float *)other->tracks, kept->track_count, 0);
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
