#include "retarget/reference.h"

#include "retarget/names.h"

#define FOR_BOUND(joint, rig)                                                                                          \
    for (plan_joint *joint = (rig)->joints; joint < (rig)->joints + (rig)->count; joint++)                             \
        if (joint->is_bound)

bool skel_rig_share_joint(const plan_rig *rig, int32_t joint, const skel_matrix *joint_from_mesh,
                          skel_matrix *model_from_mesh) {
    if (joint == SKEL_NONE || !rig->joints[joint].is_bound || !isnormal(skel_matrix_determinant(joint_from_mesh)))
        return false;
    *model_from_mesh = skel_matrix_multiply(&rig->joints[joint].model, joint_from_mesh);
    return true;
}

void skel_rig_bind(plan_rig *rig, int32_t joint, const skel_matrix *model_from_mesh,
                   const skel_matrix *joint_from_mesh) {
    skel_matrix matrix;
    if (joint == SKEL_NONE || rig->joints[joint].is_bound || !skel_matrix_invert(joint_from_mesh, &matrix)) return;
    matrix = skel_matrix_multiply(model_from_mesh, &matrix);
    const float farthest = fabsf(matrix.rows[0][3]) + fabsf(matrix.rows[1][3]) + fabsf(matrix.rows[2][3]);
    if (!isnormal(skel_matrix_determinant(&matrix)) || !(farthest < 1e18f)) return;
    rig->joints[joint].model = matrix;
    rig->joints[joint].is_bound = rig->is_trusted = true;
}

static void play_joint(plan_rig *rig, plan_joint *joint, const skel_transform *local) {
    joint->played = skel_matrix_from_transform(local);
    if (joint->parent != SKEL_NONE)
        joint->played = skel_matrix_multiply(&rig->joints[joint->parent].played, &joint->played);
}

/* ---- What is folded into inverse bind matrices ----
 *
 * They take a mesh's own numbers to its joints, so they also undo whatever was done to those numbers: quantisation, a
 * turn from Z up, a change of unit. Inverted, they give the bind pose times that one unknown transform. Only the nodes,
 * which are in `played` here, can tell what it is. */

static void transform_binds(plan_rig *rig, const skel_matrix *by) {
    FOR_BOUND (joint, rig) joint->model = skel_matrix_multiply(by, &joint->model);
}

static void bound_box(const plan_rig *rig, vec3 box[2]) {
    glm_aabb_invalidate(box);
    FOR_BOUND (joint, rig) {
        glm_vec3_minv(box[0], origin_of(&joint->model).raw, box[0]);
        glm_vec3_maxv(box[1], origin_of(&joint->model).raw, box[1]);
    }
}

static bool is_on_the_ground(const plan_rig *rig) {
    vec3 box[2];
    bound_box(rig, box);
    const float height = box[1][1] - box[0][1];
    return box[0][1] > -0.05f * height && box[0][1] < 0.3f * height && height > 0.3f * glm_aabb_size(box);
}

static bool is_over_the_origin(const plan_rig *rig) {
    vec3 box[2], middle;
    bound_box(rig, box);
    glm_aabb_center(box, middle);
    return fabsf(middle[0]) + fabsf(middle[2]) < 0.15f * glm_aabb_size(box);
}

/* Whether the nodes are in the bind pose, once that is transformed. Two joints could be so by chance. */
static bool explains_nodes(const plan_rig *rig, const skel_matrix *nodes_from_binds) {
    vec3 box[2];
    bound_box(rig, box);
    const float size = glm_aabb_size(box) * glm_vec3_norm(in(nodes_from_binds->rows[0]));
    int count = 0;
    FOR_BOUND (joint, rig) {
        const skel_matrix placed = skel_matrix_multiply(nodes_from_binds, &joint->model);
        if (!(glms_vec3_distance(origin_of(&placed), origin_of(&joint->played)) < 1e-3f * size)) return false;
        count++;
    }
    return count > 2;
}

/* With the nodes in some other pose, the highest joint still shows the scale, and the turn to within a quarter. A bind
 * pose that stands on the ground as it is needs no turn: it is the nodes that lie down. */
static void unfold_binds(plan_rig *rig, const plan_joint *top) {
    skel_matrix folded;
    skel_matrix_invert(&top->model, &folded);
    folded = skel_matrix_multiply(&top->played, &folded);
    const float volume = fabsf(skel_matrix_determinant(&folded));
    if (!isnormal(volume)) return;
    const versors turn = rotation_of(skel_transform_from_matrix(&folded, NULL).rotation), square = squared_up(turn);
    if (are_within(turn, square, 0.9999f) && explains_nodes(rig, &folded)) {
        transform_binds(rig, &folded);
        return;
    }
    const bool is_scaled = fabsf(volume - 1) > 1e-3f;
    const bool is_tilted =
        turned(square, GLMS_YUP).y < 0.5f && are_within(turn, square, 0.95f) && !is_on_the_ground(rig);
    if (!is_scaled && !is_tilted) return;
    skel_transform undone = skel_transform_identity();
    if (is_scaled) glm_vec3_fill(undone.scale, (float)cbrt((double)volume));
    if (is_tilted) glm_quat_copy(in(square.raw), undone.rotation);
    folded = skel_matrix_from_transform(&undone);
    transform_binds(rig, &folded);
    if (is_on_the_ground(rig) && is_over_the_origin(rig)) return;
    folded = skel_matrix_identity();
    for (int i = 0; i < 3; i++) folded.rows[i][3] = top->played.rows[i][3] - top->model.rows[i][3];
    transform_binds(rig, &folded);
}

/* ---- The reference pose ---- */

static void take_bound_local(plan_joint *joint, const skel_matrix *parent) {
    const skel_matrix local = relative(parent, &joint->model);
    const skel_transform rest = joint->local;
    joint->local = skel_transform_from_matrix(&local, &rest);
    /* The rounding of a file's matrices must not give every pose scale and shear. */
    if (glm_vec3_distance(joint->local.scale, in(rest.scale)) < 1e-3f * glm_vec3_norm(in(rest.scale)))
        glm_vec3_copy(in(rest.scale), joint->local.scale);
    if (glm_vec3_distance(joint->local.shear, in(rest.shear)) < 1e-3f)
        glm_vec3_copy(in(rest.shear), joint->local.shear);
}

void skel_rig_complete(plan_rig *rig) {
    plan_joint *const end = rig->joints + rig->count, *top = NULL;
    for (plan_joint *joint = rig->joints; joint < end; joint++) {
        play_joint(rig, joint, &joint->local);
        if (!top && joint->is_bound) top = joint;
    }
    if (top) unfold_binds(rig, top);

    const plan_joint model = {.model = skel_matrix_identity(), .rotation = NO_TURN};
    for (plan_joint *joint = rig->joints; joint < end; joint++) {
        const plan_joint *parent = joint->parent == SKEL_NONE ? &model : &rig->joints[joint->parent];
        if (joint->is_bound) take_bound_local(joint, &parent->model);
        const skel_matrix local = skel_matrix_from_transform(&joint->local);
        joint->model = skel_matrix_multiply(&parent->model, &local);
        joint->lowest = joint->model.rows[1][3];
        joint->rotation = after(parent->rotation, rotation_of(joint->local.rotation));
        joint->alignment = NO_TURN;
        joint->match = joint->slot = SKEL_NONE;
    }
    clear_matches(rig->body, SKEL_BODY_PART_COUNT);
}

void skel_rig_add_flesh(plan_rig *rig, int32_t joint, const skel_matrix *joint_from_mesh, const float *point) {
    if (joint == SKEL_NONE) return;
    vec3 at;
    skel_matrix_apply(joint_from_mesh, point, at);
    plan_joint *own = &rig->joints[joint];
    skel_matrix_apply(&own->model, at, at);
    /* A stiff piece is the flesh of the joint that its node hangs from. */
    while (!own->is_in_rig && own->parent != SKEL_NONE) own = &rig->joints[own->parent];
    if (!own->flesh++) glm_aabb_invalidate(own->flesh_box);
    glm_vec3_minv(own->flesh_box[0], at, own->flesh_box[0]);
    glm_vec3_maxv(own->flesh_box[1], at, own->flesh_box[1]);
}

/* ---- The first clip ---- */

static void note_footfall(plan_rig *rig, int side) {
    const int32_t foot = side_of(rig, side)[FOOT], toes = side_of(rig, side)[TOES];
    if (foot == SKEL_NONE) return;
    const plan_joint *ankle = &rig->joints[foot];
    const float depth = ankle->played.rows[1][3] + rig->joints[toes == SKEL_NONE ? foot : toes].played.rows[1][3];
    if (rig->moments_played && !(depth < rig->footfalls[side].depth)) return;
    skel_matrix change;
    skel_matrix_invert(&ankle->model, &change);
    change = skel_matrix_multiply(&ankle->played, &change);
    rig->footfalls[side] =
        (footfall){depth, after(rotation_of(skel_transform_from_matrix(&change, NULL).rotation), ankle->rotation)};
}

static bool is_off_its_root(const plan_rig *rig) {
    const int32_t root = rig->body[SKEL_BODY_ROOT], hips = rig->body[SKEL_BODY_HIPS];
    if (root == SKEL_NONE) return false;
    const vec3s apart = way(origin_of(&rig->joints[root].played), origin_of(&rig->joints[hips].played));
    return glms_vec3_norm(across(apart, GLMS_YUP)) > glms_vec3_norm(bone_between(rig, root, hips));
}

void skel_rig_play(plan_rig *rig, plan_input input) {
    for (int32_t i = 0; i < rig->count; i++) {
        plan_joint *joint = &rig->joints[i];
        const skel_transform local = input.local(input.context, i);
        play_joint(rig, joint, &local);
        const float height = joint->played.rows[1][3];
        if (!rig->moments_played || height < joint->lowest_played) joint->lowest_played = height;
    }
    for (int side = 0; side < 2; side++) note_footfall(rig, side);
    rig->leaves_root |= is_off_its_root(rig);
    rig->moments_played++;
}
