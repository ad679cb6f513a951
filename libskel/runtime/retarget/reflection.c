/* Let S be the mirror, b the twin of joint a, and B their orientations in the bind pose. C(a) = inverse(B(b)) S B(a)
 * takes a's axes to the mirror images of b's, whichever way the rig's axes point. The joint is then to have the
 * orientation S M(b) C(a) where its twin has M(b). Taking its parent p's out of that leaves the local transform
 *
 *     L'(a) = inverse(C(p)) L(b) C(a),        with C = S above the roots.
 *
 * The first of those two constants also takes b's place in the bind pose to
 * a's, so that each side keeps its own lengths. Since C(b) = inverse(C(a)), mirroring twice changes nothing. */
#include "retarget/twins.h"

static skel_transform axes_change(const twins *pairs, const plan_joint *bound, int32_t node) {
    skel_matrix change = skel_matrix_identity(), from_twin;
    change.rows[pairs->axis][pairs->axis] = -1;
    if (node != SKEL_NONE) {
        skel_matrix_invert(&bound[pairs->nodes[node]].model, &from_twin);
        change = skel_matrix_multiply(&change, &bound[node].model);
        change = skel_matrix_multiply(&from_twin, &change);
    }
    const float sign = skel_matrix_determinant(&change) < 0 ? -1 : 1;
    for (int row = 0; row < 3; row++) glm_vec4_scale(change.rows[row], sign, change.rows[row]);
    skel_transform turn = skel_transform_identity();
    glm_quat_copy(skel_transform_from_matrix(&change, NULL).rotation, turn.rotation);
    glm_vec3_fill(turn.scale, sign);
    return turn;
}

reflection skel_twin_reflection(const twins *pairs, const plan_joint *bound, int32_t joint) {
    reflection made = {axes_change(pairs, bound, bound[joint].parent), axes_change(pairs, bound, joint)};
    glm_quat_conjugate(made.before.rotation, made.before.rotation);
    const vec3s twins_place =
        turned(rotation_of(made.before.rotation), vector_of(bound[pairs->nodes[joint]].local.translation));
    glm_vec3_copy(moved(vector_of(bound[joint].local.translation), twins_place, -made.before.scale[0]).raw,
                  made.before.translation);
    return made;
}
