/* Working memory, which the players of one thread can share. Nothing in it lasts from one call to the next. */
#ifndef SKEL_WORKSPACE_H
#define SKEL_WORKSPACE_H

#include "graph/graph.h"

enum {
    WORK_ROOT, /* for finding a root that has no path */
    WORK_OLD,  /* these three are for starting an inertial transition */
    WORK_OLD_AHEAD,
    WORK_FRESH,
    WORK_POSES
};

/* Every workspace is a skel_crowd, though a player's own has no lanes. */
typedef struct skel_crowd {
    needs capacity;
    executor executor;
    task *tasks;
    passage *passages;
    void *state;      /* for a copy of a player's */
    skel_pose *poses; /* WORK_POSES, and then the executor's slots */

    pose_block *lanes; /* the blocks of one pose for each lane */
    plane *lane_scratch;
    skel_allocator allocator;
    size_t allocated;
} workspace;

/* The first two slots take turns for the layers, and the others are spare. */
enum { FIRST_SPARE_SLOT = 2 };

workspace *skel_workspace_create(const skel_skeleton *skeleton, needs capacity, bool has_lanes,
                                 const skel_allocator *allocator, skel_error *error);

static inline bool workspace_holds(const workspace *self, needs wanted) {
    const needs *has = &self->capacity;
    return wanted.state_size <= has->state_size && wanted.tasks <= has->tasks && wanted.passages <= has->passages &&
           wanted.spare_slots <= has->spare_slots;
}

/* Hands out the parts of one allocation. Without `memory` it only adds up their sizes. */
typedef struct carver {
    char *memory;
    uint64_t used;
} carver;

static inline void *carve(carver *self, uint64_t count, size_t size) {
    const uint64_t alignment = size % ALIGNMENT ? 8 : ALIGNMENT,
                   start = (self->used + alignment - 1) / alignment * alignment;
    self->used = start + count * size;
    return self->memory ? self->memory + start : NULL;
}

#define CARVE(self, type, count) ((type *)carve(self, count, sizeof(type)))

static inline skel_pose carve_pose(carver *self, const skel_skeleton *skeleton) {
    pose_block *blocks = CARVE(self, pose_block, blocks_for(skeleton->joint_count));
    return (skel_pose){.blocks = blocks,
                       .tracks = CARVE(self, plane, blocks_for(skeleton->tracks.count)),
                       .joint_count = skeleton->joint_count,
                       .track_count = skeleton->tracks.count,
                       .plane_count = PLANES_RIGID};
}

/* Allocates a struct of `head` bytes and the parts that have been measured, and starts the carver on those. */
void *skel_carver_allocate(carver *self, size_t head, const skel_allocator *allocator, size_t *allocated,
                           skel_error *error);

#endif
