/* Finds the legs, and learns from the clips how each knee bends and each foot stands. */
#include "modifiers/prepare.h"

#include "graph/marks.h"

/* ---- Which joints ---- */

static bool name_leg(preparer *self, const skel_leg_plan *plan, leg *out) {
    const char *const names[] = {plan->foot, plan->knee, plan->hip};
    int *const joints[] = {&out->foot, &out->knee, &out->hip};
    for (int i = 0; i < 3; i++) {
        if (i && !names[i] && (*joints[i] = parent_of(self->skeleton, *joints[i - 1])) == SKEL_NONE)
            return skel_build_fail(&self->with, "\"%s\" has no knee and hip above it", plan->foot);
        if ((!i || names[i]) && !skel_prepare_joint(self, names[i], joints[i])) return false;
        if (i && !skel_prepare_below(self, *joints[i], *joints[i - 1])) return false;
    }
    return true;
}

/* A foot that hangs from elsewhere, as an IK target does, cannot be moved by its leg. */
static int list_body_legs(const preparer *self, leg *out) {
    for (int side = 0; side < 2; side++) {
        int joints[3];
        if (!skel_prepare_limb(self, side ? SKEL_BODY_RIGHT_UPPER_LEG : SKEL_BODY_LEFT_UPPER_LEG, joints)) return 0;
        out[side] = (leg){joints[0], joints[1], .foot = joints[2]};
    }
    return 2;
}

/* The legs that a blend of all the asset's gaits would bend. */
static bool list_walking_legs(preparer *self, leg *out, int *count) {
    const int clip_count = skel_asset_clip_count(self->with.asset);
    graph_clip *gaits = BUILD_NEW(&self->with, graph_clip, clip_count);
    const leg_list *found = NULL;
    for (int i = 0; gaits && i < clip_count; i++) {
        gaits[i].clip = skel_asset_clip(self->with.asset, i);
        gaits[i].is_free = skel_clip_mark_count(gaits[i].clip, SKEL_MARK_SYNC) < 2;
    }
    if (!gaits || !skel_build_legs(&self->with, gaits, clip_count, &found)) return false;
    for (*count = 0; found && *count < found->count; ++*count) {
        const skel_two_bone_ik *limb = &found->limbs[*count];
        out[*count] = (leg){limb->upper, limb->middle, .foot = limb->end};
    }
    return *count ||
           skel_build_fail(&self->with, "no legs that bend are found in the body map or the clips; name them");
}

static bool list_legs(preparer *self, const skel_feet_plan *plan, leg *legs, int *count) {
    for (*count = 0; *count < plan->leg_count; ++*count) {
        prepare_at(self, "feet.legs", *count);
        if (!name_leg(self, &plan->legs[*count], &legs[*count])) return false;
        for (const leg *other = legs, *own = &legs[*count]; other < own; other++)
            if (is_above(self->skeleton, other->hip, own->foot) || is_above(self->skeleton, own->hip, other->foot))
                return skel_build_fail(&self->with, "it shares a joint with the leg of \"%s\"",
                                       name_of(self, other->foot));
    }
    prepare_at(self, "feet", SKEL_NONE);
    return *count || (*count = list_body_legs(self, legs)) || list_walking_legs(self, legs, count);
}

static bool find_hips(preparer *self, const skel_feet_plan *plan, feet *out) {
    if (plan->hips && !skel_prepare_joint(self, plan->hips, &out->hips)) return false;
    if (!plan->hips) out->hips = parent_of(self->skeleton, out->legs[0].hip);
    for (const leg *each = out->legs; each < out->legs + out->leg_count; each++) {
        while (!plan->hips && !is_above(self->skeleton, out->hips, each->hip))
            out->hips = parent_of(self->skeleton, out->hips);
        if (out->hips == SKEL_NONE) return skel_build_fail(&self->with, "the legs do not hang from one joint");
        if (!skel_prepare_below(self, out->hips, each->hip)) return false;
    }
    return true;
}

/* ---- What the clips tell ---- */

static skel_matrix joint_in_probe(const preparer *self, int joint) {
    return skel_pose_world_from_node(self->with.poses[0], self->skeleton, joint, NULL);
}

static vec3s origin_in_probe(const preparer *self, int joint) {
    const skel_matrix own = joint_in_probe(self, joint);
    return origin_of(&own);
}

/* A leg that is never seen to bend has its knee in front. */
static void find_hinge(preparer *self, leg *of) {
    const skel_two_bone_ik limb = {.upper = of->hip, .middle = of->knee, .end = of->foot};
    store_vector(skel_prepare_hinge(self, limb, glms_vec3_cross(GLMS_YUP, self->facing)), of->hinge);
}

/* Finds the name of the leg's contacts, which is that of its foot or of a joint near it, and poses it standing: in the
 * middle of the contact that takes most of its clip, or else at rest. */
static bool stand_on(preparer *self, leg *of) {
    const skel_clip *best = NULL;
    float most = 0, seconds = 0;
    of->contact = name_of(self, of->foot);
    for (int i = 0; i < skel_asset_clip_count(self->with.asset); i++) {
        const skel_clip *clip = skel_asset_clip(self->with.asset, i);
        const mark_list contacts = marks_of(clip, SKEL_MARK_CONTACT);
        for (const stored_mark *each = contacts.items; each < contacts.items + contacts.count; each++) {
            const float part = (each->to - each->from) / clip->duration;
            if (!skel_build_spend(&self->with, part > most ? self->skeleton->nodes.count : 1)) return false;
            const int joint =
                part > most ? skel_skeleton_find_node(self->skeleton, contacts.names + each->name) : SKEL_NONE;
            if (joint == SKEL_NONE || !is_above(self->skeleton, of->knee, joint)) continue;
            of->contact = name_of(self, joint);
            best = clip, most = part, seconds = (each->from + each->to) / 2;
        }
    }
    skel_pose_reset(self->with.poses[0], self->skeleton);
    if (best) skel_clip_sample(best, seconds, self->with.poses[0]);
    return true;
}

/* It is at 0, as for nearly all models, unless the lowest joint of a standing foot is far from there. */
static float find_floor(const preparer *self, const leg *of) {
    float lowest = FLT_MAX;
    for (int joint = of->foot; joint < (int)self->skeleton->joint_count; joint++)
        if (joint == of->foot || parent_of(self->skeleton, joint) == of->foot)
            lowest = glm_min(lowest, origin_in_probe(self, joint).y);
    return lowest > -0.1f * of->length && lowest < 0.5f * of->length ? 0 : lowest;
}

/* A sole that will do without a skin. Its heel is on the floor under the ankle. Its toe is the foot's farthest child,
 * if that is to one side of the heel. */
static bool find_sole(preparer *self, leg *of) {
    const skel_matrix foot = joint_in_probe(self, of->foot);
    const vec3s ankle = origin_of(&foot), knee = origin_in_probe(self, of->knee);
    of->length = glms_vec3_distance(origin_in_probe(self, of->hip), knee) + glms_vec3_distance(knee, ankle);
    if (!isnormal(of->length))
        return skel_build_fail(&self->with, "the leg of \"%s\" has no length", name_of(self, of->foot));

    feet *all = &self->made->feet;
    if (of == all->legs) all->floor = find_floor(self, of);
    const vec3s heel = ALONG(ankle.x, glm_clamp(all->floor, ankle.y - 0.5f * of->length, ankle.y), ankle.z);
    const vec3s ahead = direction_by(&foot, direction_into(&self->model_from_rest[of->foot], self->facing));
    vec3s toe =
        moved(heel, direction(moved(direction(across(ahead, GLMS_YUP)), self->facing, 0.01f)), 0.12f * of->length);
    float farthest = 0.08f * of->length;
    for (int joint = of->foot + 1; joint < (int)self->skeleton->joint_count; joint++) {
        if (parent_of(self->skeleton, joint) != of->foot) continue;
        const vec3s child = origin_in_probe(self, joint);
        const float distance = hypotf(child.x - heel.x, child.z - heel.z);
        if (distance > farthest) farthest = distance, toe = child;
    }
    store_vector(direction_into(&foot, way(ankle, glms_vec3_center(heel, toe))), of->middle);
    store_vector(direction_into(&foot, direction(glms_vec3_cross(GLMS_YUP, way(heel, toe)))), of->side);
    const float ball = hypotf(toe.x - heel.x, toe.z - heel.z);
    of->shoe_length = 1.5f * ball;
    for (of->sole_count = 0; of->sole_count < 2; of->sole_count++) {
        const vec3s at = of->sole_count ? toe : heel;
        sole_mark *mark = &of->sole[of->sole_count];
        *mark = (sole_mark){of->foot, .height = at.y, .ahead = ((float)of->sole_count - 0.65f) * ball};
        store_vector(direction_into(&foot, way(ankle, at)), mark->at);
    }
    return true;
}

static void note_standing(const preparer *self, const leg *of, skel_matrix *model_from_standing) {
    for (int joint = of->foot; joint < (int)self->skeleton->joint_count; joint++)
        if (is_above(self->skeleton, of->foot, joint)) model_from_standing[joint] = joint_in_probe(self, joint);
}

bool skel_prepare_feet(preparer *self, const skel_feet_plan *plan) {
    feet *made = &self->made->feet;
    prepare_at(self, "feet", SKEL_NONE);
    if (plan->leg_count < 0 || plan->leg_count > SKEL_MAX_LEGS)
        return skel_build_fail(&self->with, "there are %d legs, and the limit is %d", plan->leg_count, SKEL_MAX_LEGS);
    leg *legs = BUILD_NEW(&self->with, leg, plan->leg_count ? plan->leg_count : MOST_LEGS);
    skel_matrix *model_from_standing = BUILD_NEW(&self->with, skel_matrix, self->skeleton->joint_count);
    *made = (feet){legs, .reach = plan->reach, .locks = !plan->lets_feet_slide, .knows_contacts = true};
    if (!legs || !model_from_standing || !skel_prepare_numbers(self, "reach", &plan->reach, 1, 0, LONGEST_LENGTH) ||
        !list_legs(self, plan, legs, &made->leg_count) || !find_hips(self, plan, made))
        return false;
    for (leg *each = legs; each < legs + made->leg_count; each++) {
        if (!skel_build_spend(&self->with, HINGE_WORK * (int64_t)self->skeleton->joint_count)) return false;
        find_hinge(self, each);
        if (!stand_on(self, each) || !find_sole(self, each)) return false;
        if (plan->reach == 0)
            made->reach = glm_max(
                made->reach,
                0.6f * glm_max(each->length,
                               glms_vec3_norm(across(origin_of(&self->model_from_rest[each->foot]), GLMS_YUP))));
        include_joint(&self->made->posture_joints, each->foot);
        note_standing(self, each, model_from_standing);
    }
    return skel_prepare_soles(self, legs, model_from_standing);
}
