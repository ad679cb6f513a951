/* Prepares the whole, its look-at and its chains. */
#include "modifiers/prepare.h"

#include "asset/checksum.h"

#include <skel/body.h>

bool skel_prepare_node(preparer *self, const char *name, int *out) {
    const int count = skel_skeleton_node_count(self->skeleton);
    nearest_name nearest = {.wanted = name ? name : ""};
    if (!skel_build_spend(&self->with, count)) return false;
    if ((*out = skel_skeleton_find_node(self->skeleton, nearest.wanted)) != SKEL_NONE) return true;
    for (int i = 0; i < count; i++) nearest_offer(&nearest, name_of(self, i));
    return skel_build_fail_to_find(&self->with, "node", &nearest);
}

bool skel_prepare_joint(preparer *self, const char *name, int *out) {
    return skel_prepare_node(self, name, out) &&
           ((uint32_t)*out < self->skeleton->joint_count ||
            skel_build_fail(&self->with, "\"%s\" is no joint, so it cannot move", name));
}

bool skel_prepare_below(preparer *self, int upper, int lower) {
    return (upper != lower && is_above(self->skeleton, upper, lower)) ||
           skel_build_fail(&self->with, "\"%s\" is not below \"%s\"", name_of(self, lower), name_of(self, upper));
}

bool skel_prepare_numbers(preparer *self, const char *what, const float *values, int count, float least, float most) {
    for (int i = 0; i < count; i++)
        if (!(values[i] >= least && values[i] <= most))
            return skel_build_fail(&self->with, "the %s is %g, and not from %g to %g", what, values[i], least, most);
    return true;
}

/* ---- The look-at ---- */

static int list_body_joints(const preparer *self, look_joint *out) {
    static const look_joint usual[] = {
        {SKEL_BODY_SPINE, 0.1f}, {SKEL_BODY_CHEST, 0.2f}, {SKEL_BODY_NECK, 0.3f}, {SKEL_BODY_HEAD, 0.4f}};
    const int head = skel_asset_body_joint(self->with.asset, SKEL_BODY_HEAD);
    int count = 0;
    for (int i = 0; i < 4 && head != SKEL_NONE; i++) {
        const int joint = skel_asset_body_joint(self->with.asset, (skel_body_part)usual[i].joint);
        if (joint > (count ? out[count - 1].joint : SKEL_NONE) && is_above(self->skeleton, joint, head))
            out[count++] = (look_joint){joint, usual[i].share};
    }
    return count;
}

static bool list_look_joints(preparer *self, const skel_look_plan *plan, look_at *look) {
    look_joint *joints = BUILD_NEW(&self->with, look_joint, plan->joint_count ? plan->joint_count : 4);
    if (!(look->joints = joints)) return false;
    look->joint_count = plan->joint_count ? plan->joint_count : list_body_joints(self, joints);
    if (!look->joint_count)
        return skel_build_fail(&self->with, "the model is no humanoid with a head; name the joints");
    for (int i = 0; i < plan->joint_count; i++) {
        joints[i].share = plan->joints[i].weight;
        if (!skel_prepare_joint(self, plan->joints[i].name, &joints[i].joint) ||
            !skel_prepare_numbers(self, "share", &joints[i].share, 1, 0, LONGEST_LENGTH) ||
            (i && !skel_prepare_below(self, joints[i - 1].joint, joints[i].joint)))
            return false;
    }
    float sum = 0;
    for (int i = 0; i < look->joint_count; i++) joints[i].share = sum += joints[i].share;
    for (int i = 0; i < look->joint_count && sum > 0; i++) joints[i].share /= sum;
    return sum > 0 || skel_build_fail(&self->with, "all the shares are 0");
}

static bool prepare_look(preparer *self, const skel_look_plan *plan) {
    skel_modifiers *made = self->made;
    const float yaw = plan->yaw != 0 ? plan->yaw : glm_rad(75), pitch = plan->pitch != 0 ? plan->pitch : glm_rad(45);
    look_at *look = &made->look;
    prepare_at(self, "look", SKEL_NONE);
    *look = (look_at){.yaw = {cosf(yaw), sinf(yaw)}, .pitch = {cosf(pitch), sinf(pitch)}, plan->smooth_seconds};
    if (!skel_prepare_numbers(self, "yaw, in degrees,", &(float){glm_deg(yaw)}, 1, 0, 170.001f) ||
        !skel_prepare_numbers(self, "pitch, in degrees,", &(float){glm_deg(pitch)}, 1, 0, 89.001f) ||
        !skel_prepare_numbers(self, "smoothing", &plan->smooth_seconds, 1, 0, LONGEST_FADE) ||
        !list_look_joints(self, plan, look))
        return false;
    const int head = look->joints[look->joint_count - 1].joint;
    store_vector(direction(direction_into(&self->model_from_rest[head], self->facing)), look->forward);
    store_vector(direction(direction_into(&self->model_from_rest[head], GLMS_YUP)), look->up);
    look->is_on_hips = made->feet.leg_count && is_above(self->skeleton, made->feet.hips, head);
    include_joint(&made->posture_joints, head);
    return true;
}

/* ---- Chains ---- */

static int depth_below(const preparer *self, int upper, int joint) {
    int depth = 0;
    for (; joint != upper; joint = parent_of(self->skeleton, joint)) depth++;
    return depth;
}

bool skel_prepare_limb(const preparer *self, skel_body_part top, int joints[3]) {
    for (int i = 0; i < 3; i++) {
        joints[i] = skel_asset_body_joint(self->with.asset, (skel_body_part)((int)top + i));
        if (joints[i] == SKEL_NONE ||
            (i && (joints[i] == joints[i - 1] || !is_above(self->skeleton, joints[i - 1], joints[i]))))
            return false;
    }
    return true;
}

vec3s skel_prepare_hinge(preparer *self, skel_two_bone_ik limb, vec3s usual) {
    const skel_asset *asset = self->with.asset;
    bool bends = skel_build_hinge(&self->with, NULL, &limb);
    for (int i = 0, probed = 0; i < skel_asset_clip_count(asset) && probed < MOST_PROBED_CLIPS; i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        if (skel_clip_mark_count(clip, SKEL_MARK_SYNC) < 2) continue;
        probed++;
        bends = skel_build_hinge(&self->with, clip, &limb);
    }
    return bends ? direction(vector_of(limb.hinge)) : axis_into(&self->model_from_rest[limb.middle], usual);
}

/* An elbow or a knee that could turn any way would bend backwards from straight. So it is a hinge, which stops a little
 * short of straight, where the solver could no longer tell which way to go. `way_on` is where it folds to, if its clips
 * do not show that. */
static void limit_as_hinge(preparer *self, skel_two_bone_ik limb, vec3s way_on, skel_joint_limit *limit) {
    const skel_matrix *rest = self->model_from_rest, *own = &rest[limb.middle];
    const vec3s upper = way(origin_of(&rest[limb.upper]), origin_of(own));
    const vec3s lower = way(origin_of(own), origin_of(&rest[limb.end]));
    const vec3s hinge = skel_prepare_hinge(self, limb, glms_vec3_cross(lower, way_on));
    const vec3s a = across(direction_into(own, upper), hinge), b = across(direction_into(own, lower), hinge);
    const float bent = atan2f(glms_vec3_dot(glms_vec3_cross(a, b), hinge), glms_vec3_dot(a, b));
    const float most = limit->most > 0 ? limit->most : GLM_PIf;
    if (!(glms_vec3_norm2(hinge) > 0) || !isfinite(bent)) return;
    *limit = (skel_joint_limit){{hinge.x, hinge.y, hinge.z},
                                glm_clamp(glm_rad(2) - bent, -most, most),
                                glm_clamp(glm_rad(170) - bent, -most, most)};
}

/* Joints part of the way along a bone, such as twist joints, would bend in the hinge's place. They may only twist. */
static void keep_bone_straight(const preparer *self, const skel_chain_ik *of, int top, int end,
                               skel_joint_limit *limits) {
    const skel_matrix *rest = self->model_from_rest;
    for (int joint = parent_of(self->skeleton, end); joint != top; joint = parent_of(self->skeleton, joint)) {
        if (joint == of->end || !is_above(self->skeleton, joint, of->end)) continue;
        const vec3s along = axis_into(&rest[joint], way(origin_of(&rest[top]), origin_of(&rest[end])));
        skel_joint_limit *limit = &limits[depth_below(self, of->top, joint)];
        const float most = limit->most > 0 ? limit->most : GLM_PIf;
        *limit = (skel_joint_limit){{along.x, along.y, along.z}, -most, most};
    }
}

/* Of the body map's elbows and knees that turn in a chain, with the limb's top above them. */
static bool limit_limbs(preparer *self, const skel_chain_ik *of, skel_joint_limit *limits) {
    static const int tops[] = {SKEL_BODY_LEFT_UPPER_ARM, SKEL_BODY_RIGHT_UPPER_ARM, SKEL_BODY_LEFT_UPPER_LEG,
                               SKEL_BODY_RIGHT_UPPER_LEG};
    for (int i = 0; i < 4; i++) {
        int joints[3];
        if (!skel_prepare_limb(self, (skel_body_part)tops[i], joints) ||
            !is_above(self->skeleton, of->top, joints[0]) || joints[1] == of->end ||
            !is_above(self->skeleton, joints[1], of->end))
            continue;
        if (!skel_build_spend(&self->with, HINGE_WORK * (int64_t)self->skeleton->joint_count)) return false;
        limit_as_hinge(self, (skel_two_bone_ik){joints[0], joints[1], .end = joints[2]},
                       glms_vec3_scale(self->facing, i < 2 ? 1 : -1), &limits[depth_below(self, of->top, joints[1])]);
        for (int bone = 0; bone < 2; bone++) keep_bone_straight(self, of, joints[bone], joints[bone + 1], limits);
    }
    return true;
}

static bool prepare_limit(preparer *self, const skel_limit_plan *plan, const chain *of, skel_joint_limit *limits) {
    int joint;
    const float degrees[] = {glm_deg(plan->least), glm_deg(plan->most)};
    if (!skel_prepare_joint(self, plan->joint, &joint) || !skel_prepare_below(self, joint, of->ik.end) ||
        (joint != of->ik.top && !skel_prepare_below(self, of->ik.top, joint)) ||
        !skel_prepare_numbers(self, "hinge", plan->hinge, 3, -LONGEST_LENGTH, LONGEST_LENGTH) ||
        !skel_prepare_numbers(self, "least angle, in degrees,", degrees, 1, -180.001f, 180.001f) ||
        !skel_prepare_numbers(self, "greatest angle, in degrees,", degrees + 1, 1, degrees[0], 180.001f))
        return false;
    const int index = depth_below(self, of->ik.top, joint);
    const vec3s hinge = glms_vec3_scale(planned_vector(self, plan->hinge), self->z_sign);
    limits[index] = (skel_joint_limit){.least = plan->least, .most = plan->most};
    store_vector(axis_into(&self->model_from_rest[joint], hinge), limits[index].hinge);
    return true;
}

static bool prepare_chain(preparer *self, const skel_chain_plan *plan, chain *out) {
    if (!skel_prepare_joint(self, plan->top, &out->ik.top) || !skel_prepare_joint(self, plan->end, &out->ik.end) ||
        !skel_prepare_below(self, out->ik.top, out->ik.end) ||
        !skel_prepare_numbers(self, "limit, in degrees,", &(float){glm_deg(plan->most)}, 1, 0, 180.001f) ||
        !(out->name = skel_build_text(&self->with, plan->name ? plan->name : plan->end)))
        return false;
    include_joint(&self->made->needed_joints, out->ik.end);
    const int count = depth_below(self, out->ik.top, out->ik.end);
    skel_joint_limit *limits = BUILD_NEW(&self->with, skel_joint_limit, count);
    if (!(out->ik.limits = limits)) return false;
    for (int i = 0; i < count; i++) limits[i].most = plan->most;
    if (!limit_limbs(self, &out->ik, limits)) return false;
    for (int i = 0; i < plan->limit_count; i++)
        if (!prepare_limit(self, &plan->limits[i], out, limits)) return false;
    bool is_limited = plan->limit_count > 0;
    for (int i = 0; i < count; i++) is_limited |= limits[i].most != 0;
    if (!is_limited) out->ik.limits = NULL;
    return true;
}

static bool prepare_chains(preparer *self, const skel_modifier_plan *plan) {
    chain *chains = BUILD_NEW(&self->with, chain, plan->chain_count);
    if (!(self->made->chains = chains)) return false;
    for (int i = 0; i < plan->chain_count; i++) {
        prepare_at(self, "chains", i);
        if (!prepare_chain(self, &plan->chains[i], &chains[i]) || !skel_build_spend(&self->with, i)) return false;
        for (int k = 0; k < i; k++)
            if (strcmp(chains[k].name, chains[i].name) == 0)
                return skel_build_fail(&self->with, "chains[%d] is called \"%s\" too", k, chains[i].name);
    }
    self->made->chain_count = plan->chain_count;
    return true;
}

/* ---- The whole ---- */

bool skel_prepare_begin(preparer *self, const skel_asset *asset, const skel_graph_options *options, const char *path,
                        skel_error *error) {
    *self = (preparer){.skeleton = skel_asset_skeleton(asset), .z_sign = 1};
    builder *with = &self->with;
    if (!skel_build_begin(with, asset, options, path, error) || !(self->made = BUILD_NEW(with, skel_modifiers, 1)) ||
        !(self->model_from_rest = BUILD_NEW(with, skel_matrix, self->skeleton->joint_count)))
        return false;
    skel_pose_to_model(with->poses[0], self->skeleton, self->model_from_rest);
    const float yaw = (float)skel_build_forward(with);
    self->facing = ALONG(roundf(sinf(yaw)), 0, roundf(cosf(yaw)));
    prepare_at(self, "modifiers", SKEL_NONE);
    return true;
}

static void measure(skel_modifiers *made) {
    const spring_set *springs = &made->springs;
    made->needed_joints = (uint32_t)larger(made->needed_joints, made->posture_joints);
    made->memory_size = made->state_size =
        foot_offset(made->feet.leg_count) + (size_t)made->chain_count * sizeof(chain_state);
    skel_springs_measure(made);

    const int counts[] = {made->feet.leg_count, made->chain_count, springs->anchor_count, springs->center_count};
    uint64_t hash = hash_memory(made->skeleton->signature.joints, counts, sizeof counts);
    for (int i = 0; i < made->feet.leg_count; i++) hash = hash_memory(hash, &made->feet.legs[i].foot, sizeof(int));
    for (int i = 0; i < made->chain_count; i++) hash = hash_memory(hash, &made->chains[i].ik.end, sizeof(int));
    made->signature = hash_memory(hash, springs->places, (size_t)springs->joint_count * sizeof *springs->places);
}

skel_modifiers *skel_prepare_end(preparer *self, const skel_modifier_plan *plan) {
    const bool is_prepared = plan && (!plan->feet || skel_prepare_feet(self, plan->feet)) &&
                             (!plan->look || prepare_look(self, plan->look)) && prepare_chains(self, plan) &&
                             skel_prepare_springs(self, plan);
    skel_graph *memory = skel_build_end(&self->with, is_prepared ? &(skel_graph_plan){0} : NULL);
    if (!memory) return NULL;
    self->made->skeleton = self->skeleton;
    self->made->memory = memory;
    measure(self->made);
    return self->made;
}

skel_modifiers *skel_modifiers_create(const skel_asset *asset, const skel_modifier_plan *plan,
                                      const skel_allocator *allocator, skel_error *error) {
    const skel_graph_options options = {.allocator = allocator ? *allocator : (skel_allocator){0}};
    preparer self;
    return skel_prepare_end(&self, skel_prepare_begin(&self, asset, &options, NULL, error) ? plan : NULL);
}

void skel_modifiers_free(skel_modifiers *modifiers) {
    if (modifiers) skel_graph_free(modifiers->memory);
}

const skel_modifiers *skel_asset_modifiers(const skel_asset *asset) {
    return asset->modifiers;
}
