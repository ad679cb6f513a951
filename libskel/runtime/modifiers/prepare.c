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

static bool prepare_limit(preparer *self, const skel_limit_plan *plan, const chain *of, skel_joint_limit *limits) {
    int joint, index = 0;
    const float degrees[] = {glm_deg(plan->least), glm_deg(plan->most)};
    if (!skel_prepare_joint(self, plan->joint, &joint) || !skel_prepare_below(self, joint, of->ik.end) ||
        (joint != of->ik.top && !skel_prepare_below(self, of->ik.top, joint)) ||
        !skel_prepare_numbers(self, "hinge", plan->hinge, 3, -LONGEST_LENGTH, LONGEST_LENGTH) ||
        !skel_prepare_numbers(self, "least angle, in degrees,", degrees, 1, -180.001f, 180.001f) ||
        !skel_prepare_numbers(self, "greatest angle, in degrees,", degrees + 1, 1, degrees[0], 180.001f))
        return false;
    for (int above = joint; above != of->ik.top; above = parent_of(self->skeleton, above)) index++;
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
    if (plan->most == 0 && plan->limit_count == 0) return true;
    int count = 0;
    for (int joint = out->ik.end; joint != out->ik.top; joint = parent_of(self->skeleton, joint)) count++;
    skel_joint_limit *limits = BUILD_NEW(&self->with, skel_joint_limit, count);
    if (!(out->ik.limits = limits)) return false;
    for (int i = 0; i < count; i++) limits[i].most = plan->most;
    for (int i = 0; i < plan->limit_count; i++)
        if (!prepare_limit(self, &plan->limits[i], out, limits)) return false;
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

int skel_modifiers_leg_count(const skel_modifiers *modifiers) {
    return modifiers ? modifiers->feet.leg_count : 0;
}
