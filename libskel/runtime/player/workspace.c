#include "player/workspace.h"

#include "allocate.h"

void *skel_carver_allocate(carver *self, size_t head, const skel_allocator *allocator, size_t *allocated,
                           skel_error *error) {
    const uint64_t size = head + ALIGNMENT + self->used;
    if (size > SIZE_MAX / 2) {
        skel_fail(error, SKEL_ERROR_MEMORY, NULL, "out of memory: the skeleton is too large");
        return NULL;
    }
    char *memory = allocate(allocator, *allocated = (size_t)size, error);
    if (memory) *self = (carver){align_up(memory + head), 0};
    return memory;
}

static void lay_out(workspace *self, bool has_lanes, carver *parts) {
    const skel_skeleton *skeleton = self->executor.skeleton;
    const uint64_t pose_count = WORK_POSES + FIRST_SPARE_SLOT + self->capacity.spare_slots;
    self->poses = CARVE(parts, skel_pose, pose_count);
    for (uint64_t i = 0; i < pose_count; i++) {
        const skel_pose pose = carve_pose(parts, skeleton);
        if (!self->poses) continue;
        self->poses[i] = pose;
        if (i >= WORK_POSES) self->executor.slots[i - WORK_POSES] = &self->poses[i];
    }
    self->tasks = CARVE(parts, task, self->capacity.tasks);
    self->passages = CARVE(parts, passage, self->capacity.passages);
    self->state = CARVE(parts, char, self->capacity.state_size);
    self->executor.arcs.capacity = most_arcs(skeleton);
    self->executor.arcs.after.items = CARVE(parts, arc, most_arcs(skeleton));
    self->executor.arcs.far = CARVE(parts, far_joint, 2 * (uint64_t)skeleton->joint_count);
    self->executor.feet.model_from_joint = CARVE(parts, skel_matrix, skeleton->joint_count);
    if (!has_lanes) return;
    self->lanes = CARVE(parts, pose_block, (uint64_t)LANES * blocks_for(skeleton->joint_count));
    self->lane_scratch = CARVE(parts, plane, 12 * ((uint64_t)skeleton->joint_count + 1));
}

workspace *skel_workspace_create(const skel_skeleton *skeleton, needs capacity, bool has_lanes,
                                 const skel_allocator *allocator, skel_error *error) {
    workspace plan = {capacity, {.skeleton = skeleton}, .allocator = allocator_or_default(allocator)};
    carver parts = {0};
    lay_out(&plan, has_lanes, &parts);
    workspace *self = skel_carver_allocate(&parts, sizeof *self, allocator, &plan.allocated, error);
    if (!self) return NULL;
    *self = plan;
    lay_out(self, has_lanes, &parts);
    return self;
}

/* Enough for machines three deep, or for 30 layers of skel_player_play. */
skel_crowd *skel_crowd_create(const skel_skeleton *skeleton, const skel_allocator *allocator) {
    const needs capacity = {.state_size = 1 << 17, .tasks = 2048, .passages = 1024, .spare_slots = 8};
    return skel_workspace_create(skeleton, capacity, true, allocator, NULL);
}

void skel_crowd_free(skel_crowd *crowd) {
    if (crowd) release(crowd->allocator, crowd, crowd->allocated);
}
