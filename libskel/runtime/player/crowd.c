/* Updates many characters in a call: each is posed into a lane, and the lanes go to their palettes together. */
#include "modifiers/layout.h"
#include "player/player.h"

/* Poses character number `index`, and returns whether that is a player whose pose has yet to be modified. */
typedef struct poser {
    bool (*pose)(const struct poser *self, workspace *work, size_t index, skel_pose *out);
    const skel_character *characters;
    skel_player *const *players;
    size_t end; /* of those */
    float seconds;
} poser;

/* Players with the same modifiers go through those together. */
static void pose_lanes(workspace *work, const poser *from, size_t first, int count, skel_pose *poses) {
    bool is_due[LANES], are_alike = true;
    for (int lane = 0; lane < count; lane++) {
        poses[lane] = work->poses[WORK_OLD];
        poses[lane].blocks = work->lanes + (size_t)lane * blocks_for(poses[lane].joint_count);
        is_due[lane] = from->pose(from, work, first + (size_t)lane, &poses[lane]);
        are_alike &= is_due[lane] && from->players[first + (size_t)lane]->modifiers == from->players[first]->modifiers;
    }
    if (are_alike) skel_players_modify(from->players + first, count, work, from->seconds, poses);
    for (int lane = 0; !are_alike && lane < count; lane++)
        if (is_due[lane]) skel_player_modify(from->players[first + (size_t)lane], work, from->seconds, &poses[lane]);
}

static void update_group(workspace *work, const kernel_table *table, const poser *from, crowd_group group) {
    skel_pose poses[LANES];
    pose_lanes(work, from, group.first, table->width, poses);
    for (int lane = 0; lane < table->width; lane++)
        if (poses[lane].plane_count > group.plane_count) group.plane_count = poses[lane].plane_count;
    for (int lane = 0; lane < table->width; lane++) extend_planes(&poses[lane], group.plane_count);
    table->pose_group(&group);
}

static void update_one(workspace *work, const poser *from, crowd_group group) {
    skel_pose pose;
    pose_lanes(work, from, group.first, 1, &pose);
    for (const skel_crowd_output *each = group.outputs; each < group.outputs + group.output_count; each++) {
        skel_matrix *out = each->matrices + group.first * each->stride;
        if (each->skin)
            skel_pose_to_palette(&pose, group.skeleton, each->skin, (skel_matrix *)group.scratch, out);
        else
            skel_pose_to_model(&pose, group.skeleton, out);
    }
}

static void update_all(workspace *work, const poser *from, int first, int count, const skel_crowd_output *outputs,
                       int output_count) {
    assert(first >= 0 && count >= 0);
    const kernel_table *table = kernels();
    crowd_group group = {
        work->executor.skeleton, work->lanes, PLANES_RIGID, work->lane_scratch, outputs, output_count, (size_t)first};
    for (; count >= table->width; count -= table->width, group.first += (size_t)table->width)
        update_group(work, table, from, group);
    for (; count > 0; count--, group.first++) update_one(work, from, group);
}

/* ---- Characters that blend two clips, and remember nothing ---- */

static bool pose_character(const poser *self, workspace *work, size_t index, skel_pose *out) {
    const skel_character *each = &self->characters[index];
    step now = {.tasks = work->tasks};
    for (int i = 0; i < 2 && each->clips[i]; i++) {
        assert(each->clips[i]->joint_count == out->joint_count && each->clips[i]->track_count <= out->track_count);
        task *sample = step_task(&now, TASK_SAMPLE, i, !i, 0, each->seconds[i]);
        sample->clip = each->clips[i];
        sample->root.joint = SKEL_NONE;
    }
    if (each->clips[1] && skel_clip_is_additive(each->clips[1])) {
        step_task(&now, TASK_ADD_POSE, 0, 0, 0, each->weight)->pose = work->executor.slots[1];
    } else if (each->clips[1]) {
        step_blend(&now, &(share){.out = 0}, 0, 1, held_up_to(each->weight, 1), 0);
    }
    work->executor.arcs.before.count = work->executor.arcs.after.count = 0;
    skel_tasks_execute(&work->executor, (task_list){work->tasks, now.tasks, 0}, out);
    return false;
}

void skel_crowd_update(skel_crowd *crowd, const skel_character *characters, int first, int count,
                       const skel_crowd_output *outputs, int output_count) {
    update_all(crowd, &(poser){pose_character, .characters = characters}, first, count, outputs, output_count);
}

/* ---- Players ---- */

/* A player that needs more than a crowd holds has working memory of its own. */
static workspace *workspace_for(const skel_player *player, workspace *work) {
    assert(player->skeleton == work->executor.skeleton);
    return workspace_holds(work, player->needs) ? work : player->work;
}

/* A large crowd does not fit the cache, and a step is long enough to hide the wait for what comes after it. */
static void prefetch(const void *start, size_t size) {
#if defined(__GNUC__) || defined(__clang__)
    for (size_t i = 0; i < size; i += ALIGNMENT) __builtin_prefetch((const char *)start + i);
#else
    (void)start, (void)size;
#endif
}

static bool pose_player(const poser *self, workspace *work, size_t index, skel_pose *out) {
    skel_player *player = self->players[index];
    if (player->modifiers) prefetch(player->modified, foot_offset(player->modifiers->feet.leg_count));
    if (index + 1 < self->end) prefetch(self->players[index + 1], sizeof *player);
    return skel_player_update_into(player, workspace_for(player, work), self->seconds, out);
}

bool skel_crowd_update_players(skel_crowd *crowd, skel_player *const *players, int first, int count, float seconds,
                               const skel_crowd_output *outputs, int output_count) {
    const bool is_sound = accept_step(&seconds);
    const poser from = {pose_player, .players = players, .end = (size_t)first + (size_t)count, .seconds = seconds};
    if (output_count) update_all(crowd, &from, first, count, outputs, output_count);
    for (int i = first; !output_count && i < first + count; i++)
        skel_player_advance_with(players[i], workspace_for(players[i], crowd), seconds);
    return is_sound;
}
