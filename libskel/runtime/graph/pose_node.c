/* A node that shows a pose of the game's or, without one, what is below its layer. */
#include "graph/build.h"

typedef struct pose_node {
    node base;
    int32_t parameter; /* SKEL_NONE for a node that is always empty */
} pose_node;

static node *build(builder *with, const skel_graph_node *plan) {
    pose_node *self = BUILD_NEW(with, pose_node, 1);
    if (!self) return NULL;
    *self = (pose_node){{&skel_pose_node, {.tasks = 1}, false}, SKEL_NONE};
    const bool is_empty = plan->kind != SKEL_GRAPH_POSE;
    return is_empty || skel_build_parameter(with, plan->pose, true, &self->parameter) ? &self->base : NULL;
}

static int play(const node *base, void *state, step *now, const share *part) {
    (void)state;
    const pose_node *self = (const pose_node *)base;
    const skel_pose *pose = self->parameter == SKEL_NONE ? NULL : now->given[self->parameter];
    if (!pose) return part->is_posed ? step_below(now) : now->below;
    step_cover(now, part);
    if (part->is_posed) step_task(now, TASK_COPY, part->out, 0, 0, 1)->pose = pose;
    return part->out;
}

const node_kind skel_pose_node = {2, build, NULL, NULL, play, NULL, NULL};
