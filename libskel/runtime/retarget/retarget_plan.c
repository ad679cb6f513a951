#include "retarget_plan.h"

#include "turns.h"

#define FOR_MATCHED(joint, plan)                                                                                       \
    for (plan_joint *joint = (plan)->target.joints; joint < (plan)->target.joints + (plan)->target.count; joint++)     \
        if (joint->match != SKEL_NONE)

/* What stands above every root. */
static const plan_joint the_model = {.model = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                     .rotation = {0, 0, 0, 1},
                                     .alignment = {0, 0, 0, 1},
                                     .is_stem = true};

static const plan_joint *joint_or_model(const plan_rig *rig, int32_t joint) {
    return joint != SKEL_NONE ? &rig->joints[joint] : rig->is_turned ? &rig->turned_model : &the_model;
}

/* a * b, with either inverted. `out` may be one of them. */
static void product(const float *a, float a_power, const float *b, float b_power, versor out) {
    glm_quat_mul((versor){a_power * a[0], a_power * a[1], a_power * a[2], a[3]},
                 (versor){b_power * b[0], b_power * b[1], b_power * b[2], b[3]}, out);
}

/* inverse(a) * b. If `a` flattens space, this is `b`. */
static skel_matrix relative(const skel_matrix *a, const skel_matrix *b) {
    skel_matrix inverse;
    skel_matrix_invert(a, &inverse);
    return skel_matrix_multiply(&inverse, b);
}

/* From one joint to another, in model space. */
static void offset_between(const plan_joint *from, const plan_joint *to, vec3 out) {
    for (int i = 0; i < 3; i++) out[i] = to->model.rows[i][3] - from->model.rows[i][3];
}

/* ---- Reference poses ---- */

void skel_plan_bind(plan_rig *rig, int32_t joint, const skel_matrix *model_from_mesh,
                    const skel_matrix *joint_from_mesh) {
    skel_matrix matrix;
    if (joint == SKEL_NONE || rig->joints[joint].is_bound || !skel_matrix_invert(joint_from_mesh, &matrix)) return;
    matrix = skel_matrix_multiply(model_from_mesh, &matrix);
    const float farthest = fabsf(matrix.rows[0][3]) + fabsf(matrix.rows[1][3]) + fabsf(matrix.rows[2][3]);
    if (!isnormal(skel_matrix_determinant(&matrix)) || !(farthest < 1e18f)) return;
    rig->joints[joint].model = matrix;
    rig->joints[joint].is_bound = rig->is_trusted = true;
}

void skel_plan_play(plan_rig *rig, plan_input input) {
    for (int32_t i = 0; i < rig->count; i++) {
        plan_joint *joint = &rig->joints[i];
        const skel_transform local = input.local(input.context, i);
        joint->played = skel_matrix_from_transform(&local);
        if (joint->parent != SKEL_NONE)
            joint->played = skel_matrix_multiply(&rig->joints[joint->parent].played, &joint->played);
        const float height = joint->played.rows[1][3];
        if (!rig->has_played || height < joint->lowest_played) joint->lowest_played = height;
    }
    rig->has_played = true;
}

/* A rig may have been scaled as a whole after it was bound, and is to keep that size. */
static void scale_binds_to_rest(plan_rig *rig) {
    int32_t first = 0;
    while (first < rig->count && !rig->joints[first].is_bound) first++;
    if (first == rig->count) return;
    float volumes = 1 / skel_matrix_determinant(&rig->joints[first].model);
    for (int32_t joint = first; joint != SKEL_NONE; joint = rig->joints[joint].parent)
        for (int i = 0; i < 3; i++) volumes *= rig->joints[joint].local.scale[i];
    if (!isnormal(volumes) || fabsf(fabsf(volumes) - 1) < 1e-3f) return;
    const float factor = (float)cbrt(fabs((double)volumes));
    for (plan_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++)
        for (int row = 0; row < 3; row++) glm_vec4_scale(joint->model.rows[row], factor, joint->model.rows[row]);
}

static void complete_reference(plan_rig *rig) {
    scale_binds_to_rest(rig);
    for (plan_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        const plan_joint *parent = joint_or_model(rig, joint->parent);
        if (joint->is_bound) {
            const skel_matrix local = relative(&parent->model, &joint->model);
            const skel_transform rest = joint->local;
            joint->local = skel_transform_from_matrix(&local, &rest);
            /* The rounding of a file's matrices must not give every pose scale and shear. */
            if (glm_vec3_distance(joint->local.scale, in(rest.scale)) < 1e-3f * glm_vec3_norm(in(rest.scale)))
                glm_vec3_copy(in(rest.scale), joint->local.scale);
            if (glm_vec3_distance(joint->local.shear, in(rest.shear)) < 1e-3f)
                glm_vec3_copy(in(rest.shear), joint->local.shear);
        }
        const skel_matrix local = skel_matrix_from_transform(&joint->local);
        joint->model = skel_matrix_multiply(&parent->model, &local);
        joint->lowest = joint->model.rows[1][3];
        product(parent->rotation, 1, joint->local.rotation, 1, joint->rotation);
    }
}

/* ---- The tree of matched joints ---- */

static void reach_down_to(plan_joint *joint, const plan_joint *below) {
    joint->lowest = glm_min(joint->lowest, below->lowest);
    joint->lowest_played = glm_min(joint->lowest_played, below->lowest_played);
}

static void link_matches(retarget_plan *plan) {
    plan_joint *joints = plan->target.joints;
    for (plan_joint *joint = joints; joint < joints + plan->target.count; joint++) {
        const int32_t parent = joint->parent;
        joint->above = parent == SKEL_NONE || joints[parent].match != SKEL_NONE ? parent : joints[parent].above;
        joint->base = joint->above == SKEL_NONE ? SKEL_NONE : joints[joint->above].match;
    }
    for (int32_t i = plan->target.count - 1; i >= 0; i--) {
        if (joints[i].match == SKEL_NONE || joints[i].above == SKEL_NONE) continue;
        plan_joint *above = &joints[joints[i].above];
        if (!above->branches++ || joints[i].weight > joints[above->heaviest].weight) above->heaviest = i;
        above->weight += joints[i].weight + 1;
        reach_down_to(above, &joints[i]);
        reach_down_to(&plan->source.joints[above->match], &plan->source.joints[joints[i].match]);
    }
    FOR_MATCHED(joint, plan) {
        const plan_joint *above = joint_or_model(&plan->target, joint->above);
        joint->is_stem = above->is_stem && above->branches <= 1;
        joint->top = joint->is_stem ? SKEL_NONE : above->is_stem ? joint->above : above->top;
    }
}

static float leg_height(const plan_joint *hips) {
    return hips->model.rows[1][3] - hips->lowest;
}

typedef struct build {
    float ratio;            /* of the target's size to the source's */
    const plan_joint *hips; /* of the target, or NULL */
} build;

/* Strides must grow with the legs, which hang from the first joint that branches and has much below it. A rig with no
 * such joint goes by the lengths of all its bones. */
static build compare_builds(const retarget_plan *plan) {
    float ours = 0, theirs = 0;
    FOR_MATCHED(joint, plan) {
        if (joint->above == SKEL_NONE) continue;
        vec3 offset;
        offset_between(&plan->target.joints[joint->above], joint, offset);
        ours += glm_vec3_norm(offset);
        offset_between(&plan->source.joints[joint->base], &plan->source.joints[joint->match], offset);
        theirs += glm_vec3_norm(offset);
    }
    FOR_MATCHED(joint, plan) {
        const float our_leg = leg_height(joint), their_leg = leg_height(&plan->source.joints[joint->match]);
        if (joint->branches > 1 && our_leg > 0.05f * ours && their_leg > 0.05f * theirs)
            return (build){our_leg / their_leg, joint};
    }
    return (build){isnormal(ours / theirs) ? ours / theirs : 1, NULL};
}

/* Where a joint is from its parent does not depend on the pose, so equal offsets tell a rig even by a first key. Bones
 * can also differ by a roll alone, which shows where both references put all joints in the same places. */
static bool is_same_rig(const retarget_plan *plan) {
    float length = 0, offsets_apart = 0, places_apart = 0;
    bool axes_differ = false;
    FOR_MATCHED(joint, plan) {
        const plan_joint *match = &plan->source.joints[joint->match];
        if (joint->above == SKEL_NONE) continue;
        const plan_joint *above = &plan->target.joints[joint->above], *base = &plan->source.joints[joint->base];
        axes_differ |= fabsf(glm_vec4_dot(in(above->rotation), in(base->rotation))) < 0.9999f;
        axes_differ |= fabsf(glm_vec4_dot(joint->rotation, in(match->rotation))) < 0.9999f;
        /* Clips move the hips. */
        if (joint->is_stem && joint->branches > 1) continue;
        vec3 bone, their_bone;
        versor to_our_pose;
        offset_between(above, joint, bone);
        offset_between(base, match, their_bone);
        places_apart += glm_vec3_distance(bone, their_bone);
        product(above->rotation, 1, base->rotation, -1, to_our_pose);
        glm_quat_rotatev(to_our_pose, their_bone, their_bone);
        offsets_apart += glm_vec3_distance(bone, their_bone);
        length += glm_vec3_norm(bone);
    }
    const bool is_rolled =
        plan->source.is_trusted && plan->target.is_trusted && places_apart <= 0.01f * length && axes_differ;
    /* With no bone to compare and no skin, these are props, whose animation is to stay as it is. */
    const bool can_tell = length > 0 || (!plan->source.is_trusted && !plan->target.is_trusted);
    return can_tell && offsets_apart <= 0.01f * length && !is_rolled;
}

/* One rig may have its centimetres under an armature that scales them, as from Blender, and the other have metres. This
 * is the scale that the target's joints have over the source's, by the bones that both have. */
static float unit_ratio(const retarget_plan *plan) {
    float ours = 0, theirs = 0;
    FOR_MATCHED(joint, plan) {
        plan_joint *match = &plan->source.joints[joint->match];
        if (joint->above == SKEL_NONE || joint->above != joint->parent || match->parent != joint->base) continue;
        ours += glm_vec3_norm(joint->local.translation);
        theirs += glm_vec3_norm(match->local.translation);
    }
    return isnormal(theirs / ours) && (theirs > 2 * ours || ours > 2 * theirs) ? theirs / ours : 1;
}

/* Files disagree on which way a character faces. This takes the quarter turn that best lays the source's joints on the
 * target's, as seen from above, if it is clearly better than none. */
static void face_alike(retarget_plan *plan) {
    float along = 0, across = 0, spread = 0;
    FOR_MATCHED(joint, plan) {
        const plan_joint *top = joint_or_model(&plan->target, joint->top);
        if (joint->top == SKEL_NONE) continue;
        vec3 ours, theirs;
        offset_between(top, joint, ours);
        offset_between(&plan->source.joints[top->match], &plan->source.joints[joint->match], theirs);
        along += ours[0] * theirs[0] + ours[2] * theirs[2];
        across += ours[0] * theirs[2] - ours[2] * theirs[0];
        spread += glm_vec3_norm(ours) * glm_vec3_norm(theirs);
    }
    if (!(glm_max(fabsf(across), -along) > glm_max(2 * along, 0.01f * spread))) return;
    const float sine = fabsf(across) > -along ? copysignf(1, across) : 0, cosine = sine != 0 ? 0 : -1;
    plan_joint *turn = &plan->source.turned_model;
    plan->source.is_turned = true;
    turn->model = (skel_matrix){{{cosine, 0, sine, 0}, {0, 1, 0, 0}, {-sine, 0, cosine, 0}}};
    turn_about(GLM_YUP, cosine, sine, turn->rotation);
    glm_quat_normalize(turn->rotation);
    for (plan_joint *joint = plan->source.joints; joint < plan->source.joints + plan->source.count; joint++) {
        joint->model = skel_matrix_multiply(&turn->model, &joint->model);
        product(turn->rotation, 1, joint->rotation, 1, joint->rotation);
    }
}

/* ---- Each joint ---- */

/* A limb's joint points at the child that carries most of it. Any other turns with the one above it. */
static void align(const retarget_plan *plan, plan_joint *joint) {
    glm_quat_copy(in(joint_or_model(&plan->target, joint->above)->alignment), joint->alignment);
    const plan_joint *child = &plan->target.joints[joint->heaviest];
    if (!plan->align_bones || joint->is_stem || !joint->branches || 3 * (child->weight + 1) < 2 * joint->weight) return;
    vec3 ours, theirs, axis;
    versor turn;
    offset_between(joint, child, ours);
    offset_between(&plan->source.joints[joint->match], &plan->source.joints[child->match], theirs);
    if (!isnormal(glm_vec3_norm2(ours)) || !isnormal(glm_vec3_norm2(theirs))) return;
    glm_quat_rotatev(joint->alignment, ours, ours);
    unit_length(ours);
    unit_length(theirs);
    any_perpendicular(ours, axis);
    turn_between(ours, theirs, axis, turn);
    glm_quat_normalize(turn);
    product(turn, 1, joint->alignment, 1, joint->alignment);
}

static void plan_rotation(const retarget_plan *plan, plan_joint *joint) {
    const plan_joint *above = joint_or_model(&plan->target, joint->above);
    align(plan, joint);
    product(above->alignment, 1, joint_or_model(&plan->target, joint->parent)->rotation, 1, joint->before);
    product(joint->before, -1, joint_or_model(&plan->source, joint->base)->rotation, 1, joint->before);
    product(plan->source.joints[joint->match].rotation, -1, joint->alignment, 1, joint->after);
    product(joint->after, 1, joint->rotation, 1, joint->after);
}

/* Rigs from motion capture are bound with their hips at the origin, and only their clips stand on the ground. This is
 * how far such a reference must rise for its feet to be where the clip puts them down. */
static float rise_to_ground(const plan_joint *hips) {
    const float off_ground = fabsf(hips->lowest);
    const bool is_misplaced = off_ground > leg_height(hips) / 2 && fabsf(hips->lowest_played) < off_ground / 2;
    return is_misplaced ? hips->lowest_played - hips->lowest : 0;
}

static void plan_rise(const retarget_plan *plan, plan_joint *hips, float ratio) {
    const float rise = rise_to_ground(hips) - ratio * rise_to_ground(&plan->source.joints[hips->match]);
    const skel_matrix parent_from_model =
        relative(&joint_or_model(&plan->target, hips->parent)->model, &the_model.model);
    for (int i = 0; i < 3; i++) hips->carry.rows[i][3] += rise * parent_from_model.rows[i][1];
}

/* A bone that spans several of the source's must not stretch as those bend, unless it leads to the hips. */
static void plan_translation(const retarget_plan *plan, plan_joint *joint, build sizes) {
    const plan_joint *match = &plan->source.joints[joint->match], *base = joint_or_model(&plan->source, joint->base);
    const skel_matrix at_reference = relative(&base->model, &match->model);
    const float ratio = match->parent == joint->base || joint->is_stem || joint == sizes.hips ? sizes.ratio : 0;
    joint->carry = relative(&joint_or_model(&plan->target, joint->parent)->model, &base->model);
    for (int i = 0; i < 3; i++) {
        float *row = joint->carry.rows[i];
        glm_vec3_scale(row, ratio, row);
        row[3] = joint->local.translation[i];
        for (int k = 0; k < 3; k++) row[3] -= row[k] * at_reference.rows[k][3];
    }
    if (joint == sizes.hips) plan_rise(plan, joint, ratio);
}

/* Each joint of the target walks the source from its base to its match. One may go far, but not all of them. */
static bool has_short_spans(const retarget_plan *plan) {
    int64_t steps_left = PLAN_MOST_SPANNED *
                         (int64_t)(plan->source.count > plan->target.count ? plan->source.count : plan->target.count);
    bool side;
    FOR_MATCHED(joint, plan) {
        for (int32_t from = joint->base, to = joint->match;
             plan_next_between(&plan->source, &from, &to, &side) != SKEL_NONE;)
            if (--steps_left < 0) return false;
    }
    return true;
}

bool skel_plan_complete(retarget_plan *plan) {
    complete_reference(&plan->source);
    complete_reference(&plan->target);
    link_matches(plan);
    plan->is_same_rig = is_same_rig(plan);
    plan->unit = plan->is_same_rig ? unit_ratio(plan) : 1;
    if (!plan->is_same_rig) face_alike(plan);
    const build sizes = compare_builds(plan);
    FOR_MATCHED(joint, plan) {
        if (plan->is_same_rig) {
            /* It only undoes the unit, and the joints between, which the source lacks. */
            joint->carry = relative(&joint_or_model(&plan->target, joint->parent)->model,
                                    &joint_or_model(&plan->target, joint->above)->model);
            for (int i = 0; i < 9 && joint->above != SKEL_NONE; i++) joint->carry.rows[i / 3][i % 3] /= plan->unit;
        } else {
            plan_rotation(plan, joint);
            plan_translation(plan, joint, sizes);
        }
    }
    return has_short_spans(plan);
}

/* ---- At one moment ---- */

/* The matrix of a joint's match relative to its base, and the product of the rotations on the way. */
static skel_matrix span_source(const retarget_plan *plan, const plan_joint *joint, plan_input input, versor rotation) {
    skel_matrix matrices[2] = {the_model.model, the_model.model};
    versor rotations[2] = {{0, 0, 0, 1}, {0, 0, 0, 1}};
    bool side;
    for (int32_t from = joint->base, to = joint->match, next;
         (next = plan_next_between(&plan->source, &from, &to, &side)) != SKEL_NONE;) {
        const skel_transform local = input.local(input.context, next);
        const skel_matrix matrix = skel_matrix_from_transform(&local);
        matrices[side] = skel_matrix_multiply(&matrix, &matrices[side]);
        product(local.rotation, 1, rotations[side], 1, rotations[side]);
    }
    product(rotations[0], -1, rotations[1], 1, rotation);
    return relative(&matrices[0], &matrices[1]);
}

skel_transform skel_plan_apply(const retarget_plan *plan, int32_t joint, plan_input input) {
    const plan_joint *own = &plan->target.joints[joint];
    if (own->match == SKEL_NONE) return own->local;
    const bool is_direct = plan->source.joints[own->match].parent == own->base;
    skel_transform theirs = input.local(input.context, own->match), result = own->local;
    if (plan->is_same_rig && is_direct && own->parent == own->above && plan->unit == 1) return theirs;
    if (plan->is_same_rig || !is_direct) {
        skel_matrix spanned = span_source(plan, own, input, theirs.rotation);
        for (int i = 0; i < 3; i++) theirs.translation[i] = spanned.rows[i][3];
        spanned = skel_matrix_multiply(&own->carry, &spanned);
        for (int i = 0; i < 3; i++) glm_vec3_scale(spanned.rows[i], plan->unit, spanned.rows[i]);
        if (plan->is_same_rig) return skel_transform_from_matrix(&spanned, &result);
    }
    product(own->before, 1, theirs.rotation, 1, result.rotation);
    product(result.rotation, 1, own->after, 1, result.rotation);
    skel_matrix_apply(&own->carry, theirs.translation, result.translation);
    return result;
}
