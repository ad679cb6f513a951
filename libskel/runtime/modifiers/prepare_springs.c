/* Lays springs out for the kernel: tier by tier, and each tier with the colliders that any of its joints meets. */
#include "modifiers/prepare.h"

/* What the plan says of one joint of the skeleton. */
typedef struct swinger {
    const skel_spring_plan *spring; /* NULL unless it swings */
    const skel_spring_joint *plan;
    vec3s bone;   /* to its tail, in its own space */
    bool is_used; /* it swings, or lies between two that do */
    bool is_below_one;
    int tier, lane;
    int anchor; /* 0 if it is none */
    int center; /* the same */
} swinger;

typedef struct spring_maker {
    preparer *base;
    const skel_modifier_plan *plan;
    spring_set *set;
    swinger *joints;
    int32_t *anchors, *centers;
} spring_maker;

/* ---- Reading the plan ---- */

static bool check_joint(preparer *self, const skel_spring_joint *plan) {
    return skel_prepare_numbers(self, "stiffness", &plan->stiffness, 1, 0, LONGEST_LENGTH) &&
           skel_prepare_numbers(self, "drag", &plan->drag, 1, 0, 1) &&
           skel_prepare_numbers(self, "gravity", plan->gravity, 3, -LONGEST_LENGTH, LONGEST_LENGTH) &&
           skel_prepare_numbers(self, "radius", &plan->radius, 1, 0, LONGEST_LENGTH);
}

/* A joint that is in two springs is the first one's. */
static void swing_towards(spring_maker *self, int joint, const skel_spring_plan *spring, int index, vec3s in_model) {
    swinger *own = &self->joints[joint];
    if (own->spring) return;
    *own = (swinger){spring, &spring->joints[index], direction_into(&self->base->model_from_rest[joint], in_model),
                     .is_used = true};
}

static vec3s origin_at_rest(const preparer *self, int named) {
    if (named == SKEL_NONE) return GLMS_VEC3_ZERO;
    const skel_matrix own = skel_skeleton_model_from_node(self->skeleton, named, self->model_from_rest);
    return origin_of(&own);
}

static bool read_spring(spring_maker *self, const skel_spring_plan *plan) {
    preparer *base = self->base;
    if (!skel_prepare_numbers(base, "tail's length", &plan->tail_length, 1, 0, LONGEST_LENGTH)) return false;
    for (int i = 0; i < plan->collider_count; i++)
        if (plan->colliders[i] < 0 || plan->colliders[i] >= self->plan->collider_count)
            return skel_build_fail(&base->with, "there is no collider %d", plan->colliders[i]);
    for (int i = 0, above = SKEL_NONE, named; i < plan->joint_count; above = named, i++) {
        const bool is_last = i + 1 == plan->joint_count, swings = !is_last || plan->swings_last;
        if (!(swings ? skel_prepare_joint : skel_prepare_node)(base, plan->joints[i].joint, &named) ||
            !check_joint(base, &plan->joints[i]) || (i && !skel_prepare_below(base, above, named)))
            return false;
        if (i) swing_towards(self, above, plan, i - 1, way(origin_at_rest(base, above), origin_at_rest(base, named)));
        if (!is_last || !swings) continue;
        const vec3s own = way(origin_at_rest(base, parent_of(base->skeleton, named)), origin_at_rest(base, named));
        swing_towards(self, named, plan, i,
                      plan->tail_length > 0 ? glms_vec3_scale(direction(own), plan->tail_length) : own);
    }
    return true;
}

/* A joint between two that swing is carried along as one with no bone. */
static void number_joints(spring_maker *self, int *tier_sizes) {
    const skel_skeleton *skeleton = self->base->skeleton;
    const int count = (int)skeleton->joint_count;
    for (int joint = 0; joint < count; joint++) {
        const int parent = parent_of(skeleton, joint);
        self->joints[joint].is_below_one =
            parent != SKEL_NONE && (self->joints[parent].spring || self->joints[parent].is_below_one);
    }
    for (int joint = count; joint-- > 0;)
        if (self->joints[joint].is_used && self->joints[joint].is_below_one)
            self->joints[parent_of(skeleton, joint)].is_used = true;
    for (int joint = 0; joint < count; joint++) {
        swinger *own = &self->joints[joint];
        if (!own->is_used) continue;
        own->tier = own->is_below_one ? self->joints[parent_of(skeleton, joint)].tier + 1 : 0;
        own->lane = tier_sizes[own->tier]++;
        if (own->tier == self->set->tier_count) self->set->tier_count++;
        self->set->joint_count++;
        include_joint(&self->set->posed_joints, joint);
    }
}

/* ---- Anchors and colliders ---- */

static int32_t anchor_at(spring_maker *self, int joint) {
    if (joint == SKEL_NONE) return 0;
    if (!self->joints[joint].anchor) self->anchors[self->joints[joint].anchor = self->set->anchor_count++] = joint;
    include_joint(&self->set->read_joints, joint);
    include_joint(&self->set->posed_joints, joint);
    return self->joints[joint].anchor;
}

/* All nodes that follow one joint move alike, so they are one center. Those of the model itself are the second. */
static bool find_center(spring_maker *self, const skel_spring_plan *plan, int32_t *out) {
    int named;
    if (!plan->center) return true;
    prepare_at(self->base, "springs", (int)(plan - self->plan->springs));
    if (!skel_prepare_node(self->base, plan->center, &named)) return false;
    const int joint = skel_skeleton_node(self->base->skeleton, named).joint;
    if (self->set->center_count == 1) self->set->center_count++;
    if (joint != SKEL_NONE && !self->joints[joint].center)
        self->centers[self->joints[joint].center = self->set->center_count++] = anchor_at(self, joint);
    *out = joint == SKEL_NONE ? 1 : self->joints[joint].center;
    return true;
}

static bool make_collider(spring_maker *self, const skel_collider_plan *plan, collider *out) {
    preparer *base = self->base;
    int named;
    if (!skel_prepare_node(base, plan->node, &named) ||
        !skel_prepare_numbers(base, "offset", plan->offset, 3, -LONGEST_LENGTH, LONGEST_LENGTH) ||
        !skel_prepare_numbers(base, "tail", plan->tail, 3, -LONGEST_LENGTH, LONGEST_LENGTH) ||
        !skel_prepare_numbers(base, "radius", &plan->radius, 1, 0, LONGEST_LENGTH))
        return false;
    const int joint = skel_skeleton_node(base->skeleton, named).joint;
    const skel_matrix own = skel_skeleton_model_from_node(base->skeleton, named, base->model_from_rest);
    const skel_matrix model_from_joint = joint == SKEL_NONE ? skel_matrix_identity() : base->model_from_rest[joint];
    vec3s ends[2] = {planned_vector(base, plan->offset),
                     planned_vector(base, plan->is_capsule ? plan->tail : plan->offset)};
    for (int i = 0; i < 2; i++) {
        const vec3s in_model = plan->has_node_axes ? point_by(&own, ends[i]) : glms_vec3_add(origin_of(&own), ends[i]);
        ends[i] = direction_into(&model_from_joint, way(origin_of(&model_from_joint), in_model));
    }
    out->anchor = anchor_at(self, joint);
    store_vector(ends[0], out->start);
    store_vector(way(ends[0], ends[1]), out->axis);
    return true;
}

static bool make_colliders(spring_maker *self) {
    collider *all = BUILD_NEW(&self->base->with, collider, self->plan->collider_count);
    if (!(self->set->colliders = all)) return false;
    for (int i = 0; i < self->plan->collider_count; i++) {
        prepare_at(self->base, "colliders", i);
        if (!make_collider(self, &self->plan->colliders[i], &all[i])) return false;
    }
    self->set->collider_count = self->plan->collider_count;
    return true;
}

/* `lanes` has the joints in their new order, and `rows` is room for a number for each collider. */
static bool list_colliders(spring_maker *self, const swinger *const *lanes, int32_t *rows, spring_tier *tier) {
    builder *with = &self->base->with;
    const int count = self->plan->collider_count, size = tier->end - tier->first;
    memset(rows, 0, (size_t)count * sizeof *rows);
    for (int lane = tier->first; lane < tier->end; lane++) {
        const skel_spring_plan *spring = lanes[lane]->spring;
        if (!skel_build_spend(with, count + (spring ? (int64_t)spring->collider_count : 0))) return false;
        for (int i = 0; spring && i < spring->collider_count; i++) rows[spring->colliders[i]] = 1;
    }
    for (int i = 0; i < count; i++) rows[i] = rows[i] ? tier->collider_count++ : SKEL_NONE;
    int32_t *colliders = BUILD_NEW(with, int32_t, tier->collider_count);
    float *reaches = colliders ? BUILD_NEW(with, float, (int64_t)tier->collider_count *size + LANES) : NULL;
    if (!reaches) return false;
    for (int lane = 0; lane < size; lane++) {
        const swinger *own = lanes[tier->first + lane];
        for (int i = 0; own->spring && i < own->spring->collider_count; i++) {
            const int index = colliders[rows[own->spring->colliders[i]]] = own->spring->colliders[i];
            reaches[(size_t)rows[index] * (size_t)size + (size_t)lane] =
                own->plan->radius + self->plan->colliders[index].radius;
        }
    }
    tier->colliders = colliders;
    tier->reaches = reaches;
    return true;
}

/* ---- The columns ---- */

static void write_settings(const spring_maker *self, const swinger *own) {
    const vec3s bone = own->bone, gravity = planned_vector(self->base, own->plan->gravity);
    const float values[SPRING_SETTINGS] = {
        bone.x, bone.y, bone.z, gravity.x, gravity.y, gravity.z, own->plan->stiffness, own->plan->drag};
    for (int i = 0; i < SPRING_SETTINGS; i++) spring_column(self->set, self->set->settings, i)[own->lane] = values[i];
}

static bool write_columns(spring_maker *self, const swinger **lanes) {
    builder *with = &self->base->with;
    spring_set *set = self->set;
    const int64_t padded = set->joint_count + LANES;
    int32_t *parents = BUILD_NEW(with, int32_t, 3 * padded), *centers_of = parents ? parents + padded : NULL;
    if (!parents || !(set->settings = BUILD_NEW(with, float, SPRING_SETTINGS *padded))) return false;
    uint32_t *places = (uint32_t *)(centers_of + padded);
    for (int joint = 0; joint < (int)set->posed_joints; joint++) {
        swinger *own = &self->joints[joint];
        if (!own->is_used) continue;
        lanes[own->lane += set->tiers[own->tier].first] = own;
        places[own->lane] = (uint32_t)joint / LANES * LANES * PLANES_SHEARED + (uint32_t)joint % LANES;
        if (own->tier == 0) parents[own->lane] = anchor_at(self, parent_of(self->base->skeleton, joint));
        if (own->spring) write_settings(self, own);
        if (own->spring && !find_center(self, own->spring, &centers_of[own->lane])) return false;
    }
    /* The joints' frames come after the anchors', which are all known only now. */
    for (int lane = set->tiers[0].end; lane < set->joint_count; lane++)
        parents[lane] =
            set->anchor_count + self->joints[parent_of(self->base->skeleton, (int)(lanes[lane] - self->joints))].lane;
    set->parents = parents;
    set->centers_of = centers_of;
    set->places = places;
    return true;
}

static bool lay_out(spring_maker *self, const int *tier_sizes) {
    builder *with = &self->base->with;
    spring_set *set = self->set;
    spring_tier *tiers;
    const swinger **lanes;
    int32_t *rows;
    if (!(set->tiers = tiers = BUILD_NEW(with, spring_tier, set->tier_count)) ||
        !(lanes = BUILD_NEW(with, const swinger *, set->joint_count)) ||
        !(rows = BUILD_NEW(with, int32_t, self->plan->collider_count)))
        return false;
    for (int i = 0, first = 0; i < set->tier_count; first += tier_sizes[i++])
        tiers[i] = (spring_tier){first, first + tier_sizes[i], .is_last = i + 1 == set->tier_count};
    if (!write_columns(self, lanes)) return false;
    for (int i = 0; i < set->tier_count; i++)
        if (!list_colliders(self, lanes, rows, &tiers[i])) return false;
    return true;
}

bool skel_prepare_springs(preparer *base, const skel_modifier_plan *plan) {
    if (!plan->spring_count && !plan->collider_count) return true;
    const int64_t count = base->skeleton->joint_count;
    spring_maker self = {base, plan, &base->made->springs, .joints = BUILD_NEW(&base->with, swinger, count)};
    int *tier_sizes;
    if (!self.joints || !(self.anchors = BUILD_NEW(&base->with, int32_t, count + 1)) ||
        !(self.centers = BUILD_NEW(&base->with, int32_t, count + 2)) ||
        !(tier_sizes = BUILD_NEW(&base->with, int, count)))
        return false;
    *self.set = (spring_set){.anchor_count = 1, .center_count = 1, .anchors = self.anchors, .centers = self.centers};
    for (int i = 0; i < plan->spring_count; i++) {
        prepare_at(base, "springs", i);
        if (!read_spring(&self, &plan->springs[i])) return false;
    }
    number_joints(&self, tier_sizes);
    return make_colliders(&self) && (!self.set->joint_count || lay_out(&self, tier_sizes));
}
