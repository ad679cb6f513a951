/* What a recipe says of feet, the look-at and chains. The runtime checks what that means for the skeleton. */
#include "recipe/modifiers.h"

#include "maths.h"

const char *recipe_node_name(field of, const document *model) {
    const char *name = field_text(of);
    if (name) document_node_named(of.ld, model, name, field_file(of), of.path);
    return name;
}

void recipe_vector(field of, float out[3]) {
    if (of.json && field_count(of) != 3) field_fail(of, "expected three numbers, such as [0, 1, 0]");
    for (size_t i = 0; of.json && i < 3; i++) out[i] = (float)field_number(field_item(of, i), 0);
}

bool recipe_is_wanted(field of) {
    return of.json && !json_is_false(of.json);
}

/* `true` stands for an object with nothing in it. */
static field settings_of(field of) {
    if (json_is_true(of.json)) of.json = NULL;
    return of;
}

/* In a plan, 0 means the default, so a limit of nothing becomes one of next to nothing. */
static float limit_of(field degrees) {
    return degrees.json ? fmaxf(glm_rad(field_amount(degrees, 0)), 1e-6f) : 0;
}

/* ---- Feet ---- */

static skel_leg_plan leg_of(field of, const document *model) {
    if (json_is_string(of.json)) return (skel_leg_plan){.foot = recipe_node_name(of, model)};
    CHECK_KEYS(of, KEYS("foot", "knee", "hip"));
    skel_leg_plan leg = {.foot = recipe_node_name(field_required(of, "foot"), model)};
    leg.knee = recipe_node_name(field_member(of, "knee"), model);
    leg.hip = recipe_node_name(field_member(of, "hip"), model);
    return leg;
}

static const skel_feet_plan *feet_of(field of, const document *model) {
    CHECK_KEYS(of, KEYS("legs", "hips", "reach", "lock"));
    const field listed = field_member(of, "legs"), reach = field_member(of, "reach");
    skel_leg_plan *legs = NEW(of.ld, skel_leg_plan, field_count(listed));
    skel_feet_plan *feet = NEW(of.ld, skel_feet_plan, 1);
    for (feet->legs = legs; (size_t)feet->leg_count < field_count(listed); feet->leg_count++)
        legs[feet->leg_count] = leg_of(field_item(listed, (size_t)feet->leg_count), model);
    feet->hips = recipe_node_name(field_member(of, "hips"), model);
    if ((feet->reach = field_amount(reach, 0)) == 0 && reach.json) field_fail(reach, "it must be above 0");
    feet->lets_feet_slide = !field_switch(field_member(of, "lock"), true);
    return feet;
}

/* ---- The look-at ---- */

static const skel_look_plan *look_of(field of, const document *model) {
    CHECK_KEYS(of, KEYS("joints", "yaw", "pitch", "smooth"));
    const field listed = field_member(of, "joints");
    LIST(skel_branch) joints = {0};
    if (json_is_object(listed.json)) {
        FOR_MEMBERS (each, listed) {
            document_node_named(of.ld, model, each.key, field_file(each), each.path);
            LIST_ADD(of.ld, joints, (skel_branch){each.key, field_amount(each, 0)});
        }
    } else {
        for (size_t i = 0; i < field_count(listed); i++)
            LIST_ADD(of.ld, joints, (skel_branch){recipe_node_name(field_item(listed, i), model), 1});
    }
    skel_look_plan *look = NEW(of.ld, skel_look_plan, 1);
    *look = (skel_look_plan){joints.items, (int)joints.count, .yaw = limit_of(field_member(of, "yaw"))};
    look->pitch = limit_of(field_member(of, "pitch"));
    look->smooth_seconds = field_amount(field_member(of, "smooth"), 0.15f);
    return look;
}

/* ---- Chains ---- */

static skel_limit_plan joint_limit_of(field of, const document *model) {
    skel_limit_plan limit = {.joint = of.key};
    document_node_named(of.ld, model, of.key, field_file(of), of.path);
    if (!json_is_object(of.json)) {
        limit.most = limit_of(of);
        return limit;
    }
    CHECK_KEYS(of, KEYS("hinge", "from", "to"));
    recipe_vector(field_required(of, "hinge"), limit.hinge);
    if (glm_vec3_norm2(limit.hinge) == 0) field_fail(field_member(of, "hinge"), "the axis has no length");
    limit.least = glm_rad((float)field_number(field_member(of, "from"), -180));
    limit.most = glm_rad((float)field_number(field_member(of, "to"), 180));
    return limit;
}

static skel_chain_plan chain_of(field of, const document *model) {
    CHECK_KEYS(of, KEYS("name", "from", "to", "limit", "limits"));
    skel_chain_plan chain = {.name = field_text(field_member(of, "name"))};
    chain.top = recipe_node_name(field_required(of, "from"), model);
    chain.end = recipe_node_name(field_required(of, "to"), model);
    chain.most = limit_of(field_member(of, "limit"));
    const field listed = field_member(of, "limits");
    skel_limit_plan *limits = NEW(of.ld, skel_limit_plan, json_object_size(listed.json));
    FOR_MEMBERS (each, listed) limits[chain.limit_count++] = joint_limit_of(each, model);
    chain.limits = limits;
    return chain;
}

void recipe_change_modifiers(const recipe *self, const document *model, skel_modifier_plan *plan) {
    const field feet = field_member(self->root, "feet"), look = field_member(self->root, "look");
    const field listed = field_member(self->root, "chains");
    if (feet.json) plan->feet = recipe_is_wanted(feet) ? feet_of(settings_of(feet), model) : NULL;
    if (look.json) plan->look = recipe_is_wanted(look) ? look_of(settings_of(look), model) : NULL;
    if (listed.json) {
        skel_chain_plan *chains = NEW(listed.ld, skel_chain_plan, field_count(listed));
        plan->chains = chains;
        plan->chain_count = recipe_is_wanted(listed) ? (int)field_count(listed) : 0;
        for (int i = 0; i < plan->chain_count; i++) chains[i] = chain_of(field_item(listed, (size_t)i), model);
    }
    recipe_change_springs(self->root, model, plan);
}
