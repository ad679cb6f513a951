#include "retarget/body_plan.h"

#include "retarget/hints.h"

typedef struct planning {
    plan_rig *source, *target;
    body_plan *plan;
    bool is_full;
} planning;

static float scale_above(const plan_rig *rig, int32_t joint) {
    const int32_t parent = rig->joints[joint].parent;
    const float scale =
        parent == SKEL_NONE ? 1 : (float)cbrt((double)skel_matrix_determinant(&rig->joints[parent].model));
    return isnormal(scale) ? scale : 1;
}

/* ---- Slots ---- */

/* The highest joint from `joint` up that has no slot yet. */
static int32_t first_without_slot(const plan_rig *rig, int32_t joint) {
    for (int32_t parent; (parent = rig->joints[joint].parent) != SKEL_NONE && rig->joints[parent].slot == SKEL_NONE;)
        joint = parent;
    return joint;
}

static uint8_t slot_above(const plan_rig *rig, int32_t joint) {
    const int32_t parent = rig->joints[joint].parent;
    return parent == SKEL_NONE ? 0 : (uint8_t)rig->joints[parent].slot;
}

static uint8_t source_slot_of(planning *work, int32_t joint) {
    plan_rig *rig = work->source;
    body_plan *plan = work->plan;
    while (rig->joints[joint].slot == SKEL_NONE) {
        if ((work->is_full |= plan->source_count == MOST_BODY_SLOTS)) return 0;
        const int32_t next = first_without_slot(rig, joint);
        rig->joints[next].slot = plan->source_count;
        plan->sources[plan->source_count++] = (source_slot){next, slot_above(rig, next), false, scale_above(rig, next),
                                                            inverse_of(aligned_rotation(&rig->joints[next]))};
    }
    return (uint8_t)rig->joints[joint].slot;
}

static uint8_t placed_source_slot(planning *work, int32_t joint) {
    const uint8_t slot = source_slot_of(work, joint);
    for (uint8_t each = slot; each; each = work->plan->sources[each].parent) work->plan->sources[each].is_placed = true;
    return slot;
}

static target_slot *target_slot_of(planning *work, int32_t joint) {
    plan_rig *rig = work->target;
    body_plan *plan = work->plan;
    while (rig->joints[joint].slot == SKEL_NONE) {
        if ((work->is_full |= plan->target_count == MOST_BODY_SLOTS)) return plan->targets;
        const int32_t next = first_without_slot(rig, joint);
        const skel_transform *local = &rig->joints[next].local;
        rig->joints[next].slot = plan->target_count;
        plan->targets[plan->target_count++] = (target_slot){.joint = next,
                                                            .parent = slot_above(rig, next),
                                                            .parent_scale = scale_above(rig, next),
                                                            .rotation = rotation_of(local->rotation),
                                                            .translation = vector_of(local->translation)};
    }
    return &plan->targets[rig->joints[joint].slot];
}

static target_slot *drive(planning *work, int32_t joint, slot_rule rule, uint8_t a, uint8_t b, float share) {
    target_slot *slot = target_slot_of(work, joint);
    slot->rule = (uint8_t)(rule == RULE_BLEND && (a == b || share == 0) ? RULE_FOLLOW : rule);
    slot->a = a;
    slot->b = b;
    slot->share = share;
    slot->rotation = aligned_rotation(&work->target->joints[joint]);
    return slot;
}

static void place(planning *work, target_slot *slot, slot_place how) {
    for (; slot != work->plan->targets; slot = &work->plan->targets[slot->parent], how = PLACE_IN_PARENT)
        if (how > slot->place) slot->place = (uint8_t)how;
}

/* Keeps a joint where its carrier would have it, if the nearest joint above it that turns is another. */
static void carry(planning *work, int32_t joint, int32_t carrier) {
    target_slot *slot = target_slot_of(work, joint), *holder = target_slot_of(work, carrier);
    const target_slot *above = &work->plan->targets[slot->parent];
    while (above != work->plan->targets && above != holder && above->rule == RULE_FIXED)
        above = &work->plan->targets[above->parent];
    if (above == holder || holder >= slot) return;
    slot->carrier = (uint8_t)(holder - work->plan->targets);
    slot->offset =
        turned(inverse_of(work->target->joints[carrier].rotation), bone_between(work->target, carrier, joint));
    place(work, slot, PLACE_CARRIED);
    place(work, holder, PLACE_IN_PARENT);
}

/* ---- Parts ---- */

static int32_t joint_for(const plan_rig *rig, int part) {
    return rig->body[skel_rig_part_or_carrier(rig, part)];
}

/* The turn that the target's part takes. */
static uint8_t turn_for(planning *work, int part) {
    const int side = part >= SHOULDER + SIDE_PARTS, own = part - side * SIDE_PARTS;
    if (own == UPPER_LEG || own == LOWER_LEG) return (uint8_t)(LEG_TURNS + 2 * side + own - UPPER_LEG);
    return source_slot_of(work, joint_for(work->source, part));
}

/* Joint i of n takes the turn that is i / n of the way along the source's chain, however many joints that has. */
static void share_bend(planning *work, int from, int to) {
    int32_t ours[MOST_IN_CHAIN], theirs[MOST_IN_CHAIN + 1] = {joint_for(work->source, from)};
    const int our_count =
        skel_rig_chain(work->target, joint_for(work->target, from), joint_for(work->target, to), ours);
    const int their_count = skel_rig_chain(work->source, theirs[0], joint_for(work->source, to), theirs + 1);
    for (int i = 0; i < our_count; i++) {
        const int before = (i + 1) * their_count / our_count, rest = (i + 1) * their_count % our_count;
        const int32_t a = theirs[before], b = theirs[before + (rest > 0)];
        const uint8_t first = source_slot_of(work, a);
        drive(work, ours[i], RULE_BLEND, first, source_slot_of(work, b), (float)rest / (float)our_count);
    }
    if (our_count) carry(work, ours[0], joint_for(work->target, from));
}

static void follow_part(planning *work, int part) {
    const int32_t joint = work->target->body[part];
    if (joint == SKEL_NONE) return;
    /* An arm with no elbow points between the source's two bones. */
    const bool is_stiff =
        (part == UPPER_ARM || part == UPPER_ARM + SIDE_PARTS) && work->target->body[part + 1] == SKEL_NONE;
    const uint8_t turn = turn_for(work, part);
    drive(work, joint, RULE_BLEND, turn, is_stiff ? turn_for(work, part + 1) : turn, 0.5f);
    carry(work, joint, joint_for(work->target, carrier_of(part)));
}

/* A twist bone lies along a limb's bone, in its chain or beside it. On a forearm or a shin it takes as much of the next
 * joint's twist as it is near to it. On an upper arm or a thigh, it gives back the more twist the nearer it is to the
 * trunk. */
static void follow_twists(planning *work, int part, bool is_upper, slot_rule rule) {
    const plan_rig *rig = work->target;
    const int32_t top = rig->body[part], next = rig->body[part + 1];
    if (top == SKEL_NONE || next == SKEL_NONE) return;
    const vec3s bone = bone_between(rig, top, next);
    for (int32_t i = top + 1; i < rig->count; i++) {
        const plan_joint *joint = &rig->joints[i];
        const int32_t slot_of_parent = joint->parent == SKEL_NONE ? SKEL_NONE : rig->joints[joint->parent].slot;
        if (!joint->is_in_rig || slot_of_parent == SKEL_NONE || !is_in_branch(rig, top, i) ||
            is_in_branch(rig, next, i))
            continue;
        if (joint->slot != SKEL_NONE && work->plan->targets[joint->slot].rule != RULE_FIXED) continue;
        const vec3s offset = bone_between(rig, top, i);
        const float along = glms_vec3_dot(offset, bone) / glms_vec3_norm2(bone);
        const float aside = glms_vec3_distance(offset, glms_vec3_scale(bone, along)) / glms_vec3_norm(bone);
        const bool is_named = skel_name_hints(joint->name) & HINT_TWIST;
        const float widest = joint->slot == SKEL_NONE && is_named ? 0.2f : 0.02f;
        if (!(aside < widest &&
              (is_named ? along > -0.1f && along < 1.1f : joint->flesh && along > 0.1f && along < 0.9f)))
            continue;
        const float share = glm_clamp_zo(is_upper ? 0.6f * (1 - along) : 0.9f * along);
        const uint8_t own = turn_for(work, part);
        drive(work, i, rule, own, turn_for(work, is_upper ? carrier_of(part) : part + 1), share);
    }
}

/* A finger that does not hang from its hand must still turn with it. */
static void follow_palms(planning *work, int side) {
    const plan_rig *rig = work->target;
    const int32_t *parts = side_of(rig, side);
    for (int finger = 0; finger < FINGERS && parts[HAND] != SKEL_NONE; finger++) {
        int32_t joint = parts[THUMB + FINGER_PARTS * finger];
        if (joint == SKEL_NONE || is_in_branch(rig, parts[HAND], joint)) continue;
        joint = first_without_slot(rig, joint);
        work->target->joints[joint].alignment = rig->joints[parts[HAND]].alignment;
        drive(work, joint, RULE_FOLLOW, turn_for(work, side * SIDE_PARTS + HAND), 0, 0);
        carry(work, joint, parts[HAND]);
    }
}

static void plan_travel(planning *work) {
    const plan_rig *source = work->source, *target = work->target;
    body_plan *plan = work->plan;
    const versors turn = after(plan->ours.facing, inverse_of(plan->theirs.facing));
    plan->sources[0].from_stance = turn;
    plan->ratio = isnormal(plan->ours.leg / plan->theirs.leg) ? plan->ours.leg / plan->theirs.leg : 1;
    plan->shift = moved(plan->ours.spot, turned(turn, plan->theirs.spot), -plan->ratio);
    plan->shift.y =
        plan->ours.ground + plan->ours.ankle_height - plan->ratio * (plan->theirs.ground + plan->theirs.ankle_height);
    plan->hips = source_slot_of(work, source->body[SKEL_BODY_HIPS]);
    for (int side = 0; side < 2; side++) {
        source_leg *leg = &plan->legs[side];
        leg->thigh = placed_source_slot(work, joint_for(source, side * SIDE_PARTS + UPPER_LEG));
        leg->shin = source_slot_of(work, joint_for(source, side * SIDE_PARTS + LOWER_LEG));
        leg->foot = placed_source_slot(work, joint_for(source, side * SIDE_PARTS + FOOT));
        leg->has_foot = side_of(source, side)[FOOT] != SKEL_NONE;
    }
    const int32_t hips = target->body[SKEL_BODY_HIPS], root = target->body[SKEL_BODY_ROOT],
                  their_root = source->body[SKEL_BODY_ROOT];
    place(work, drive(work, hips, RULE_FOLLOW, plan->hips, 0, 0), PLACE_HIPS);
    if (root == SKEL_NONE || root == hips || !is_in_branch(target, root, hips)) return;
    place(work, target_slot_of(work, root), PLACE_ROOT);
    plan->root_shift = way(plan->ours.spot, place_of(target, root));
    if (their_root == SKEL_NONE || source->leaves_root) return;
    plan->root = placed_source_slot(work, their_root);
    drive(work, root, RULE_FOLLOW, plan->root, 0, 0);
    const vec3s their_place =
        source->is_trusted ? place_of(source, their_root) : ALONG(0, place_of(source, their_root).y, 0);
    plan->root_shift = moved(place_of(target, root), turned(turn, their_place), -plan->ratio);
}

/* ---- Matches ---- */

static int count_fingers(const int32_t *parts) {
    int count = 0;
    for (int finger = 0; finger < FINGERS; finger++) count += parts[THUMB + FINGER_PARTS * finger] != SKEL_NONE;
    return count;
}

/* A finger that the source lacks moves as its neighbour does. The two stubs that motion capture has for a hand say
 * nothing of fingers. */
static void match_fingers(planning *work, int side) {
    const int32_t *ours = side_of(work->target, side), *theirs = side_of(work->source, side);
    if (count_fingers(theirs) < 3 && count_fingers(theirs) < count_fingers(ours)) return;
    for (int part = THUMB; part < THUMB + FINGERS * FINGER_PARTS; part++) {
        int like = part;
        while (theirs[like] == SKEL_NONE && like >= THUMB + 2 * FINGER_PARTS) like -= FINGER_PARTS;
        if (ours[part] == SKEL_NONE) continue;
        plan_joint *joint = &work->target->joints[ours[part]];
        joint->is_finger = true;
        if (joint->slot == SKEL_NONE && !joint->is_paired) joint->match = theirs[like];
    }
}

/* Beyond the body, a namesake counts only if it hangs from the joint that the parent follows, as an eye or a cape does.
 */
static void match_by_parts(planning *work) {
    const body_plan *plan = work->plan;
    plan_joint *joints = work->target->joints;
    for (const target_slot *slot = plan->targets + 1; slot < plan->targets + plan->target_count; slot++) {
        const bool has_match = slot->rule == RULE_FOLLOW || slot->rule == RULE_BLEND;
        const int turn = slot->share > 0.5f ? slot->b : slot->a;
        joints[slot->joint].match = has_match && turn < LEG_TURNS ? plan->sources[turn].joint : SKEL_NONE;
    }
    for (int side = 0; side < 2; side++) {
        for (int part = side * SIDE_PARTS + UPPER_LEG; part < side * SIDE_PARTS + FOOT; part++)
            if (work->target->body[part] != SKEL_NONE)
                joints[work->target->body[part]].match = joint_for(work->source, part);
        match_fingers(work, side);
    }
    for (plan_joint *joint = joints; joint < joints + work->target->count; joint++) {
        if (joint->match == SKEL_NONE || joint->slot != SKEL_NONE || joint->is_finger || joint->is_paired) continue;
        const plan_joint *match = &work->source->joints[joint->match];
        if (joint->parent == SKEL_NONE || match->parent == SKEL_NONE || match->slot != SKEL_NONE ||
            match->parent != joints[joint->parent].match)
            joint->match = SKEL_NONE;
    }
}

bool skel_body_plan(plan_rig *source, plan_rig *target, body_plan *out) {
    planning work = {source, target, out, false};
    out->theirs = skel_rig_stand(source);
    out->ours = skel_rig_stand(target);
    out->source_count = out->target_count = 1;
    plan_travel(&work);
    share_bend(&work, SKEL_BODY_HIPS, SKEL_BODY_CHEST);
    share_bend(&work, SKEL_BODY_CHEST, SKEL_BODY_HEAD);
    for (int side = 0; side < 2; side++) {
        const int first = side * SIDE_PARTS;
        for (int part = SHOULDER; part <= TOES; part++) follow_part(&work, first + part);
        follow_palms(&work, side);
        for (int bone = 0; bone < 2; bone++) {
            follow_twists(&work, first + UPPER_ARM + bone, !bone, RULE_TWIST_X);
            follow_twists(&work, first + UPPER_LEG + bone, !bone, RULE_TWIST_Y);
        }
    }
    if (!work.is_full) match_by_parts(&work);
    return !work.is_full;
}
