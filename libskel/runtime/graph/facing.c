/* Which way a model faces. */
#include "graph/build.h"

#include <skel/body.h>

/* Left x up, reversed in a left-handed asset. */
bool skel_pose_facing(const skel_asset *asset, const skel_pose *pose, bool of_shoulders, float out[2]) {
    const int left = skel_asset_body_joint(asset, of_shoulders ? SKEL_BODY_LEFT_UPPER_ARM : SKEL_BODY_LEFT_UPPER_LEG),
              right =
                  skel_asset_body_joint(asset, of_shoulders ? SKEL_BODY_RIGHT_UPPER_ARM : SKEL_BODY_RIGHT_UPPER_LEG);
    const float hand = skel_asset_is_left_handed(asset) ? -1.0f : 1.0f;
    out[0] = 0;
    out[1] = hand;
    if (left == SKEL_NONE || right == SKEL_NONE) return false;
    const skel_matrix a = skel_pose_world_from_node(pose, skel_asset_skeleton(asset), left, NULL),
                      b = skel_pose_world_from_node(pose, skel_asset_skeleton(asset), right, NULL);
    out[0] = hand * (b.rows[2][3] - a.rows[2][3]);
    out[1] = hand * (a.rows[0][3] - b.rows[0][3]);
    return true;
}

/* Without a body, left is +X. */
void skel_build_facing(builder *with, float out[2]) {
    skel_pose_reset(with->poses[0], with->graph->skeleton);
    skel_pose_facing(with->asset, with->poses[0], false, out);
}

double skel_build_forward(builder *with) {
    float facing[2];
    skel_build_facing(with, facing);
    if (fabsf(facing[0]) > 10 * fabsf(facing[1])) return copysign(FULL_TURN / 4, facing[0]);
    const bool is_side_on = !(fabsf(facing[0]) < fabsf(facing[1]));
    return (is_side_on ? skel_asset_is_left_handed(with->asset) : facing[1] < 0) ? FULL_TURN / 2 : 0;
}
