/* Measures the offset and the drift with which an inertial transition starts. */
#include "player/player.h"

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

static void pose_layer_alone(skel_player *player, workspace *work, int index, float ahead, skel_pose *out) {
    walk look = {skel_layers_copy_state(player, work, index + 1), ahead, index + 1, .is_posed = true,
                 .shows_last_alone = true};
    skel_layers_walk(player, work, &look);
    skel_player_execute(player, work, look.tasks, ONLY_A_LOOK, out);
}

/* Writes a layer's pose, and where its velocity takes it in a moment. The jump at a step key or at the end of a loop is
 * no velocity, so this looks two moments ahead and believes the slower. */
static void measure_motion(skel_player *player, workspace *work, int index, skel_pose *now, skel_pose *ahead) {
    skel_pose *further = &work->poses[WORK_FRESH];
    pose_layer_alone(player, work, index, 0, now);
    pose_layer_alone(player, work, index, DRIFT_SECONDS, ahead);
    pose_layer_alone(player, work, index, 2 * DRIFT_SECONDS, further);
    skel_pose_subtract(further, ahead, further);
    skel_pose_subtract(ahead, now, ahead);
    keep_smaller_changes(ahead, further);
    skel_pose_add(now, &(skel_layer){ahead, 1, NULL}, ahead);
}

void skel_inertia_keep_old(skel_player *player, workspace *work, int index, const skel_play_options *options) {
    skel_pose *old = &work->poses[WORK_OLD], *ahead = &work->poses[WORK_OLD_AHEAD];
    if (!options || !options->from) {
        measure_motion(player, work, index, old, ahead);
        return;
    }
    const bool moves = options->earlier && options->earlier_seconds > 0;
    skel_pose_copy(options->from, old);
    skel_pose_subtract(old, moves ? options->earlier : old, ahead);
    skel_pose_add(old, &(skel_layer){ahead, moves ? DRIFT_SECONDS / options->earlier_seconds : 0, NULL}, ahead);
}

/* With + and - as additive poses have them, and ' for a pose DRIFT_SECONDS later:
 *
 *     offset = old - new                what the new pose lacks now
 *     drift  = old' - (new' + offset)   and what it will lack on top of that, which is their difference in velocity */
void skel_inertia_start(skel_player *player, workspace *work, int index, float seconds) {
    timer *inertia = &state_of(&player->layers[index], player->state)->inertia;
    skel_pose *offset = &player->layers[index].inertia[0], *drift = offset + 1;
    *inertia = (timer){0};
    skel_pose *new_now = offset, *new_ahead = drift; /* each result takes the place of its input */
    measure_motion(player, work, index, new_now, new_ahead);
    skel_pose_subtract(&work->poses[WORK_OLD], new_now, offset);
    skel_pose_add(new_ahead, &(skel_layer){offset, 1, NULL}, new_ahead);
    skel_pose_subtract(&work->poses[WORK_OLD_AHEAD], new_ahead, drift);
    inertia->seconds = seconds;
}
