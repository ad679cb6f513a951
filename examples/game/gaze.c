#include "gaze.h"

#include <skel/ik.h>

#include <cglm/cglm.h>

/* A joint's axes are whatever the artist's program made them, so the direction is taken from the pose at rest. */
gaze gaze_make(const skel_skeleton *skeleton, skel_player *player) {
    gaze made = {skeleton, .head = skel_skeleton_find_node(skeleton, "head")};
    skel_matrix head_from_model;
    skel_matrix_invert(&skel_player_matrices(player)[made.head], &head_from_model);
    for (int i = 0; i < 3; i++) made.forward[i] = head_from_model.rows[i][2];
    return made;
}

/* The head gives up on a point as that goes behind it. */
void gaze_at(const gaze *self, skel_player *player, const skel_matrix *world_from_model, const float in_world[3]) {
    skel_aim_ik aim = {self->head, .forward = {self->forward[0], self->forward[1], self->forward[2]}};
    skel_matrix model_from_world;
    skel_matrix_invert(world_from_model, &model_from_world);
    skel_matrix_apply(&model_from_world, in_world, aim.target);
    const float ahead = aim.target[2] / fmaxf(hypotf(aim.target[0], aim.target[2]), 0.01f);
    const skel_matrix *matrices = skel_player_matrices(player);
    skel_ik_aim(skel_player_pose(player), self->skeleton, matrices, &aim, glm_smoothstep(-0.2f, 0.6f, ahead));
}
