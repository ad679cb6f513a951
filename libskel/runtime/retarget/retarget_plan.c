#include "retarget/retarget_plan.h"

#include "retarget/names.h"

#include <stdio.h>

#define FOR_MATCHED(joint, plan)                                                                                       \
    for (plan_joint *joint = (plan)->target.joints; joint < (plan)->target.joints + (plan)->target.count; joint++)     \
        if (joint->match != SKEL_NONE)

/* What stands above every root. */
static const plan_joint the_model = {.model = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                     .rotation = {{0, 0, 0, 1}},
                                     .alignment = {{0, 0, 0, 1}},
                                     .is_stem = true};

static const plan_joint *joint_or_model(const plan_rig *rig, int32_t joint) {
    return joint != SKEL_NONE ? &rig->joints[joint] : rig->is_turned ? &rig->turned_model : &the_model;
}

/* From one joint to another, in model space. */
static vec3s offset_between(const plan_joint *from, const plan_joint *to) {
    return way(origin_of(&from->model), origin_of(&to->model));
}

/* ---- Bodies ---- */

static void take_pair(retarget_plan *plan, int32_t joint) {
    const int32_t match = plan->target.joints[joint].match;
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++)
        if (plan->target.body[part] == joint) {
            plan->source.body[part] = match;
            return;
        }
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++)
        if (plan->source.body[part] == match &&
            !plan->target.joints[plan->target.body[part] == SKEL_NONE ? joint : plan->target.body[part]].is_paired)
            plan->target.body[part] = joint;
}

void skel_plan_compare_bodies(retarget_plan *plan) {
    if (!is_whole_body(plan->target.body)) return;
    if (!is_whole_body(plan->source.body)) {
        for (int part = 0; part < SKEL_BODY_PART_COUNT; part++) {
            const int32_t joint = plan->target.body[part];
            plan->source.body[part] = joint == SKEL_NONE ? SKEL_NONE : plan->target.joints[joint].match;
        }
        if (!is_whole_body(plan->source.body)) clear_matches(plan->source.body, SKEL_BODY_PART_COUNT);
        return;
    }
    FOR_MATCHED (joint, plan)
        if (joint->is_paired) take_pair(plan, (int32_t)(joint - plan->target.joints));
}

/* Of the target's four limbs, those whose first joint has no match, as bits. */
static const int limbs[] = {UPPER_ARM, UPPER_ARM + SIDE_PARTS, UPPER_LEG, UPPER_LEG + SIDE_PARTS};
static unsigned unmatched_limbs(const retarget_plan *plan) {
    unsigned bits = 0;
    for (int i = 0; i < 4 && is_whole_body(plan->target.body); i++)
        bits |= (unsigned)(plan->target.joints[plan->target.body[limbs[i]]].match == SKEL_NONE) << i;
    return bits;
}

bool skel_plan_lacks_limbs(const retarget_plan *plan, char message[PLAN_MESSAGE_SIZE]) {
    int left_over = 0;
    for (int32_t i = 0; i < plan->source.count; i++) left_over += plan->source.joints[i].is_in_rig;
    FOR_MATCHED (joint, plan) left_over--;
    /* A source with next to no joints of its own is a part of the body, such as a face. */
    const unsigned bits = plan->is_same_rig || left_over < 3 ? 0 : unmatched_limbs(plan);
    int length = sprintf(message, "the clip's rig is no humanoid, and nothing in it matches");
    for (int i = 0, count = 0; i < 4; i++)
        if (bits >> i & 1)
            length += sprintf(message + length, "%s %s \"%.40s\"", count++ ? "," : "",
                              skel_body_part_name((skel_body_part)limbs[i]),
                              plan->target.joints[plan->target.body[limbs[i]]].name);
    return bits != 0;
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
        joint->weight = joint->branches = 0;
    }
    for (int32_t i = plan->target.count - 1; i >= 0; i--) {
        if (joints[i].match == SKEL_NONE || joints[i].above == SKEL_NONE) continue;
        plan_joint *above = &joints[joints[i].above];
        if (!above->branches++ || joints[i].weight > joints[above->heaviest].weight) above->heaviest = i;
        above->weight += joints[i].weight + 1;
        reach_down_to(above, &joints[i]);
        reach_down_to(&plan->source.joints[above->match], &plan->source.joints[joints[i].match]);
    }
    FOR_MATCHED (joint, plan) {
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
    FOR_MATCHED (joint, plan) {
        if (joint->above == SKEL_NONE) continue;
        ours += glms_vec3_norm(offset_between(&plan->target.joints[joint->above], joint));
        theirs += glms_vec3_norm(offset_between(&plan->source.joints[joint->base], &plan->source.joints[joint->match]));
    }
    FOR_MATCHED (joint, plan) {
        const float our_leg = leg_height(joint), their_leg = leg_height(&plan->source.joints[joint->match]);
        if (joint->branches > 1 && our_leg > 0.05f * ours && their_leg > 0.05f * theirs)
            return (build){our_leg / their_leg, joint};
    }
    return (build){isnormal(ours / theirs) ? ours / theirs : 1, NULL};
}

/* Where a joint is from its parent does not depend on the pose, so equal offsets tell a rig even by a first key. That
 * key may move a few joints, such as controls, so there it is enough that nearly all bones agree closely. Bones can
 * also differ by a roll alone, which shows where both references put all joints in the same places. */
bool skel_plan_is_same_rig(retarget_plan *plan) {
    link_matches(plan);
    if (is_whole_body(plan->source.body) && unmatched_limbs(plan)) return false;
    float length = 0, offsets_apart = 0, places_apart = 0;
    int bones = 0, equal_bones = 0;
    bool axes_differ = false;
    FOR_MATCHED (joint, plan) {
        const plan_joint *match = &plan->source.joints[joint->match];
        if (joint->above == SKEL_NONE) continue;
        const plan_joint *above = &plan->target.joints[joint->above], *base = &plan->source.joints[joint->base];
        axes_differ |= !are_within(above->rotation, base->rotation, 0.9999f) ||
                       !are_within(joint->rotation, match->rotation, 0.9999f);
        /* Clips move the hips. */
        if (joint->is_stem && joint->branches > 1) continue;
        const vec3s bone = offset_between(above, joint), their_bone = offset_between(base, match);
        const float apart =
            glms_vec3_distance(bone, turned(after(above->rotation, inverse_of(base->rotation)), their_bone));
        places_apart += glms_vec3_distance(bone, their_bone);
        offsets_apart += apart;
        length += glms_vec3_norm(bone);
        bones += glms_vec3_norm2(bone) > 0;
        equal_bones += apart < 1e-3f * glms_vec3_norm(bone);
    }
    const bool is_rolled =
        plan->source.is_trusted && plan->target.is_trusted && places_apart <= 0.01f * length && axes_differ;
    const bool is_keyed = !plan->source.is_trusted && 10 * equal_bones > 7 * bones && bones >= 10;
    /* With no bone to compare and no skin, these are props, whose animation is to stay as it is. */
    plan->shares_bones = length > 0;
    const bool can_tell = plan->shares_bones || (!plan->source.is_trusted && !plan->target.is_trusted);
    return can_tell && (offsets_apart <= 0.01f * length || is_keyed) && !is_rolled;
}

/* One rig may have its centimetres under an armature that scales them, as from Blender, and the other have metres. This
 * is the scale that the target's joints have over the source's, by the bones that both have. */
static float unit_ratio(const retarget_plan *plan) {
    float ours = 0, theirs = 0;
    FOR_MATCHED (joint, plan) {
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
    float along = 0, aside = 0, spread = 0;
    FOR_MATCHED (joint, plan) {
        const plan_joint *top = joint_or_model(&plan->target, joint->top);
        if (joint->top == SKEL_NONE) continue;
        const vec3s ours = offset_between(top, joint),
                    theirs = offset_between(&plan->source.joints[top->match], &plan->source.joints[joint->match]);
        along += ours.x * theirs.x + ours.z * theirs.z;
        aside += ours.x * theirs.z - ours.z * theirs.x;
        spread += glms_vec3_norm(ours) * glms_vec3_norm(theirs);
    }
    if (!(glm_max(fabsf(aside), -along) > glm_max(2 * along, 0.01f * spread))) return;
    const float sine = fabsf(aside) > -along ? copysignf(1, aside) : 0, cosine = sine != 0 ? 0 : -1;
    plan_joint *turn = &plan->source.turned_model;
    plan->source.is_turned = true;
    turn->model = (skel_matrix){{{cosine, 0, sine, 0}, {0, 1, 0, 0}, {-sine, 0, cosine, 0}}};
    turn->rotation = roll(GLMS_YUP, GLMS_ZUP, ALONG(sine, 0, cosine));
    turn->alignment = NO_TURN;
    for (plan_joint *joint = plan->source.joints; joint < plan->source.joints + plan->source.count; joint++) {
        joint->model = skel_matrix_multiply(&turn->model, &joint->model);
        joint->rotation = after(turn->rotation, joint->rotation);
    }
}

/* ---- Each joint ---- */

/* A finger's joint, or on request a limb's, points at the child that carries most of it. Any other turns with the one
 * above it. */
static void align(const retarget_plan *plan, plan_joint *joint) {
    joint->alignment = joint_or_model(&plan->target, joint->above)->alignment;
    const plan_joint *child = &plan->target.joints[joint->heaviest], *match = &plan->source.joints[joint->match];
    if (!(plan->align_bones || joint->is_finger) || joint->is_stem || !joint->branches ||
        3 * (child->weight + 1) < 2 * joint->weight)
        return;
    const vec3s ours = turned(joint->alignment, offset_between(joint, child));
    const vec3s theirs = turned(match->alignment, offset_between(match, &plan->source.joints[child->match]));
    joint->alignment = after(swing(ours, theirs), joint->alignment);
}

static void plan_rotation(const retarget_plan *plan, plan_joint *joint) {
    const plan_joint *above = joint_or_model(&plan->target, joint->above);
    align(plan, joint);
    const versors parent = after(above->alignment, joint_or_model(&plan->target, joint->parent)->rotation);
    joint->before = after(inverse_of(parent), aligned_rotation(joint_or_model(&plan->source, joint->base)));
    joint->after = after(inverse_of(aligned_rotation(&plan->source.joints[joint->match])), aligned_rotation(joint));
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
    const bool is_direct = match->parent == joint->base && !joint->is_finger;
    const float ratio = is_direct || joint->is_stem || joint == sizes.hips ? sizes.ratio : 0;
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
    FOR_MATCHED (joint, plan) {
        for (int32_t from = joint->base, to = joint->match;
             plan_next_between(&plan->source, &from, &to, &side) != SKEL_NONE;)
            if (--steps_left < 0) return false;
    }
    return true;
}

bool skel_plan_complete(retarget_plan *plan) {
    plan->is_same_rig = skel_plan_is_same_rig(plan);
    plan->unit = plan->is_same_rig ? unit_ratio(plan) : 1;
    plan->has_bodies = !plan->is_same_rig && is_whole_body(plan->source.body) && is_whole_body(plan->target.body);
    if (plan->has_bodies) {
        if (!skel_body_plan(&plan->source, &plan->target, &plan->body)) return false;
        link_matches(plan);
    } else if (!plan->is_same_rig) {
        face_alike(plan);
    }
    const build sizes = plan->has_bodies ? (build){plan->body.ratio, NULL} : compare_builds(plan);
    FOR_MATCHED (joint, plan) {
        if (plan->is_same_rig) {
            /* It only undoes the unit, and the joints between, which the source lacks. */
            joint->carry = relative(&joint_or_model(&plan->target, joint->parent)->model,
                                    &joint_or_model(&plan->target, joint->above)->model);
            for (int i = 0; i < 9 && joint->above != SKEL_NONE; i++) joint->carry.rows[i / 3][i % 3] /= plan->unit;
        } else if (joint->slot == SKEL_NONE) {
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
    versors rotations[2] = {NO_TURN, NO_TURN};
    bool side;
    for (int32_t from = joint->base, to = joint->match, next;
         (next = plan_next_between(&plan->source, &from, &to, &side)) != SKEL_NONE;) {
        const skel_transform local = input.local(input.context, next);
        const skel_matrix matrix = skel_matrix_from_transform(&local);
        matrices[side] = skel_matrix_multiply(&matrix, &matrices[side]);
        rotations[side] = after(rotation_of(local.rotation), rotations[side]);
    }
    glm_quat_copy(after(inverse_of(rotations[0]), rotations[1]).raw, rotation);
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
    glm_quat_copy(after(after(own->before, rotation_of(theirs.rotation)), own->after).raw, result.rotation);
    skel_matrix_apply(&own->carry, theirs.translation, result.translation);
    return result;
}
