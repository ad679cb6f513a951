#include "gltf/vrm/springs.h"

#include "document/extras.h"
#include "maths.h"

static const float largest_number = 1e4f;

typedef struct avatar_springs {
    load *ld;
    const document *doc;
    const json_t *all;
    map nodes;
    int *numbers; /* for each of the avatar's colliders: the plan's, or SKEL_NONE */
} avatar_springs;

static float number_in(const json_t *value, float fallback, float least, float most) {
    return json_is_number(value) ? (float)fmin(fmax(json_number_value(value), least), most) : fallback;
}

static float amount_of(const json_t *object, const char *key, float fallback) {
    return number_in(json_object_get(object, key), fallback, 0, largest_number);
}

/* `out` has the default. */
static void read_vector(const json_t *object, const char *key, float out[3]) {
    for (size_t i = 0; i < 3; i++)
        out[i] = number_in(json_array_get(json_object_get(object, key), i), out[i], -largest_number, largest_number);
}

/* NULL if there is none. */
static const doc_node *node_of(const avatar_springs *self, const json_t *object, const char *key) {
    const char *name = json_string_value(json_object_get(object, key));
    return name ? map_get(&self->nodes, NULL, name) : NULL;
}

static const json_t *listed_at(const avatar_springs *self, const char *list, const json_t *index, size_t *position) {
    *position = json_is_number(index) && json_number_value(index) >= 0
                    ? (size_t)fmin(json_number_value(index), INT32_MAX)
                    : SIZE_MAX;
    return json_array_get(json_object_get(self->all, list), *position);
}

static void read_colliders(avatar_springs *self, skel_modifier_plan *plan) {
    const json_t *listed = json_object_get(self->all, "colliders");
    skel_collider_plan *colliders = NEW(self->ld, skel_collider_plan, json_array_size(listed));
    self->numbers = NEW(self->ld, int, json_array_size(listed));
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *shapes = json_object_get(json_array_get(listed, i), "shape");
        const json_t *capsule = json_object_get(shapes, "capsule"),
                     *shape = capsule ? capsule : json_object_get(shapes, "sphere");
        const doc_node *node = node_of(self, json_array_get(listed, i), "node");
        if ((self->numbers[i] = node && shape ? plan->collider_count : SKEL_NONE) == SKEL_NONE) continue;
        skel_collider_plan *made = &colliders[plan->collider_count++];
        *made = (skel_collider_plan){node->name, .radius = amount_of(shape, "radius", 0), capsule != NULL, true};
        read_vector(shape, "offset", made->offset);
        read_vector(shape, "tail", made->tail);
    }
    plan->colliders = colliders;
}

static void choose_colliders(const avatar_springs *self, const json_t *groups, skel_spring_plan *out) {
    LIST(int) chosen = {0};
    for (size_t i = 0, position; i < json_array_size(groups); i++) {
        const json_t *members =
            json_object_get(listed_at(self, "colliderGroups", json_array_get(groups, i), &position), "colliders");
        load_tick(self->ld, 50 * json_array_size(members));
        for (size_t k = 0; k < json_array_size(members); k++)
            if (listed_at(self, "colliders", json_array_get(members, k), &position) &&
                self->numbers[position] != SKEL_NONE)
                LIST_ADD(self->ld, chosen, self->numbers[position]);
    }
    out->colliders = chosen.items;
    out->collider_count = (int)chosen.count;
}

static bool is_below(const avatar_springs *self, const doc_node *upper, const doc_node *node) {
    const doc_node *nodes = self->doc->nodes.items;
    int32_t above = node->parent;
    for (; above > upper - nodes; above = nodes[above].parent) load_tick(self->ld, 1);
    return above == upper - nodes;
}

static skel_spring_joint joint_of(const json_t *listed, const doc_node *node) {
    skel_spring_joint joint = {node->name,
                               amount_of(listed, "stiffness", 1),
                               fminf(amount_of(listed, "dragForce", 0.5f), 1),
                               {0, -1, 0},
                               .radius = amount_of(listed, "hitRadius", 0)};
    read_vector(listed, "gravityDir", joint.gravity);
    glm_vec3_scale(joint.gravity,
                   number_in(json_object_get(listed, "gravityPower"), 0, -largest_number, largest_number),
                   joint.gravity);
    return joint;
}

static skel_spring_plan spring_of(const avatar_springs *self, const json_t *spring) {
    const json_t *listed = json_object_get(spring, "joints");
    const doc_node *center = node_of(self, spring, "center"), *above = NULL;
    skel_spring_joint *joints = NEW(self->ld, skel_spring_joint, json_array_size(listed));
    skel_spring_plan made = {joints, .tail_length = amount_of(spring, "tailLength", 0), center ? center->name : NULL};
    made.swings_last = made.tail_length > 0;
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const doc_node *node = node_of(self, json_array_get(listed, i), "node");
        if (node && above && !is_below(self, above, node))
            load_warn(self->ld, SKEL_WARNING_REFERENCE, node->place,
                      "\"%s\" is not below \"%s\", so it is left out of their spring", node->name, above->name);
        else if (node)
            joints[made.joint_count++] = joint_of(json_array_get(listed, i), above = node);
    }
    choose_colliders(self, json_object_get(spring, "colliderGroups"), &made);
    return made;
}

void plan_avatar_springs(load *ld, const document *doc, const doc_section *avatar, skel_modifier_plan *plan) {
    void **held = load_defer(ld, release_json);
    *held = json_loadb(avatar->bytes, avatar->size, JSON_DISABLE_EOF_CHECK, NULL);
    avatar_springs self = {ld, doc, .all = json_object_get(*held, "springBone")};
    const json_t *listed = json_object_get(self.all, "springs");
    if (!json_array_size(listed)) return;
    FOR_LIST (const doc_node, node, doc->nodes) map_add(ld, &self.nodes, NULL, node->name, node);
    read_colliders(&self, plan);
    skel_spring_plan *springs = NEW(ld, skel_spring_plan, json_array_size(listed));
    for (size_t i = 0; i < json_array_size(listed); i++)
        springs[plan->spring_count++] = spring_of(&self, json_array_get(listed, i));
    plan->springs = springs;
}
