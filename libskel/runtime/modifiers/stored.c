#include "modifiers/stored.h"

#include "graph/stored_plan.h"
#include "modifiers/prepare.h"

static void pass_numbers(stored_plan *self, float *values, int count) {
    for (int i = 0; i < count; i++) values[i] = pass_finite(&self->bytes, values[i]);
}

static void pass_leg(stored_plan *self, void *item) {
    skel_leg_plan *each = item;
    pass_name(self, &each->foot);
    pass_name(self, &each->knee);
    pass_name(self, &each->hip);
}

static void pass_feet(stored_plan *self, void *item) {
    skel_feet_plan *each = item;
    PASS_ARRAY(self, each->legs, each->leg_count, pass_leg);
    pass_name(self, &each->hips);
    pass_numbers(self, &each->reach, 1);
    each->lets_feet_slide = pass_bool(&self->bytes, each->lets_feet_slide);
}

static void pass_share(stored_plan *self, void *item) {
    skel_branch *each = item;
    pass_name(self, &each->name);
    pass_numbers(self, &each->weight, 1);
}

static void pass_look(stored_plan *self, void *item) {
    skel_look_plan *each = item;
    PASS_ARRAY(self, each->joints, each->joint_count, pass_share);
    pass_numbers(self, &each->yaw, 1);
    pass_numbers(self, &each->pitch, 1);
    pass_numbers(self, &each->smooth_seconds, 1);
}

static void pass_limit(stored_plan *self, void *item) {
    skel_limit_plan *each = item;
    pass_name(self, &each->joint);
    pass_numbers(self, each->hinge, 3);
    pass_numbers(self, &each->least, 1);
    pass_numbers(self, &each->most, 1);
}

static void pass_chain(stored_plan *self, void *item) {
    skel_chain_plan *each = item;
    pass_name(self, &each->name);
    pass_name(self, &each->top);
    pass_name(self, &each->end);
    pass_numbers(self, &each->most, 1);
    PASS_ARRAY(self, each->limits, each->limit_count, pass_limit);
}

static void pass_spring_joint(stored_plan *self, void *item) {
    skel_spring_joint *each = item;
    pass_name(self, &each->joint);
    pass_numbers(self, &each->stiffness, 1);
    pass_numbers(self, &each->drag, 1);
    pass_numbers(self, each->gravity, 3);
    pass_numbers(self, &each->radius, 1);
}

static void pass_index(stored_plan *self, void *item) {
    int *index = item;
    *index = pass_count(&self->bytes, *index, INT32_MAX);
}

static void pass_spring(stored_plan *self, void *item) {
    skel_spring_plan *each = item;
    PASS_ARRAY(self, each->joints, each->joint_count, pass_spring_joint);
    each->swings_last = pass_bool(&self->bytes, each->swings_last);
    pass_numbers(self, &each->tail_length, 1);
    pass_name(self, &each->center);
    PASS_ARRAY(self, each->colliders, each->collider_count, pass_index);
}

static void pass_collider(stored_plan *self, void *item) {
    skel_collider_plan *each = item;
    pass_name(self, &each->node);
    pass_numbers(self, each->offset, 3);
    pass_numbers(self, each->tail, 3);
    pass_numbers(self, &each->radius, 1);
    each->is_capsule = pass_bool(&self->bytes, each->is_capsule);
    each->has_node_axes = pass_bool(&self->bytes, each->has_node_axes);
}

static bool pass_plan(stored_plan *self, skel_modifier_plan *plan) {
    PASS_ARRAY(self, plan->feet, (int){plan->feet != NULL}, pass_feet);
    PASS_ARRAY(self, plan->look, (int){plan->look != NULL}, pass_look);
    PASS_ARRAY(self, plan->chains, plan->chain_count, pass_chain);
    PASS_ARRAY(self, plan->springs, plan->spring_count, pass_spring);
    PASS_ARRAY(self, plan->colliders, plan->collider_count, pass_collider);
    return !self->bytes.failed;
}

size_t skel_modifier_plan_write(const skel_modifier_plan *plan, void *bytes) {
    stored_plan writing = {.bytes.to = bytes};
    skel_modifier_plan copy = *plan;
    pass_plan(&writing, &copy);
    return writing.bytes.position;
}

bool skel_modifier_plan_read(const void *bytes, size_t size, const char *path, plan_memory memory,
                             skel_modifier_plan *out, skel_error *error) {
    stored_plan reading = {
        {.from = bytes, .size = size, .path = path, .subject = "the section of modifiers", .error = error},
        .memory = memory};
    *out = (skel_modifier_plan){0};
    return pass_plan(&reading, out);
}

skel_modifiers *skel_modifiers_read(const skel_asset *asset, const void *bytes, size_t size, const char *path,
                                    skel_error *error) {
    const skel_graph_options options = {.allocator = asset->allocator};
    preparer self;
    skel_modifier_plan plan;
    const bool is_read = skel_prepare_begin(&self, asset, &options, path, error) &&
                         skel_modifier_plan_read(bytes, size, path, skel_plan_memory_of(&self.with), &plan, error);
    if (skel_asset_is_left_handed(asset)) self.z_sign = -1;
    return skel_prepare_end(&self, is_read ? &plan : NULL);
}
