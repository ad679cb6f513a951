/* What a recipe says of springs and their colliders. */
#include "recipe/modifiers.h"

typedef struct spring_reader {
    load *ld;
    const document *model;
    field colliders;
    int32_t *first_child, *next_sibling; /* of the nodes that may swing, each plus one */
    bool *is_taken;
    LIST(skel_spring_plan) springs;
} spring_reader;

static skel_collider_plan collider_of(field of, const document *model) {
    CHECK_KEYS(of, KEYS("name", "node", "offset", "tail", "radius"));
    field_text(field_member(of, "name"));
    skel_collider_plan collider = {.node = recipe_node_name(field_required(of, "node"), model)};
    recipe_vector(field_member(of, "offset"), collider.offset);
    recipe_vector(field_member(of, "tail"), collider.tail);
    collider.radius = field_amount(field_required(of, "radius"), 0);
    collider.is_capsule = field_member(of, "tail").json != NULL;
    return collider;
}

/* One with no name goes by its node's. */
static const char *collider_name(field of) {
    const char *name = field_text(field_member(of, "name"));
    return name ? name : field_text(field_member(of, "node"));
}

static void choose_colliders(const spring_reader *self, field names, skel_spring_plan *out) {
    LIST(int) chosen = {0};
    for (size_t i = 0; i < (names.json ? field_count(names) : 1); i++) {
        nearest_name search = {.wanted = names.json ? field_text(field_item(names, i)) : NULL};
        const size_t before = chosen.count;
        for (size_t k = 0; k < field_count(self->colliders); k++) {
            const char *name = collider_name(field_item(self->colliders, k));
            if (!search.wanted || strcmp(name, search.wanted) == 0) LIST_ADD(self->ld, chosen, (int)k);
            if (search.wanted) nearest_offer(&search, name);
        }
        if (search.wanted && chosen.count == before) field_fail_unknown(field_item(names, i), "collider", search);
    }
    out->colliders = chosen.items;
    out->collider_count = (int)chosen.count;
}

/* VRM's defaults. A number for the gravity pulls down. */
static skel_spring_joint settings_of(field of) {
    const field drag = field_member(of, "drag"), gravity = field_member(of, "gravity");
    skel_spring_joint joint = {.stiffness = field_amount(field_member(of, "stiffness"), 1)};
    joint.radius = field_amount(field_member(of, "radius"), 0);
    if ((joint.drag = field_amount(drag, 0.5f)) > 1) field_fail(drag, "the number is above 1");
    if (json_is_array(gravity.json))
        recipe_vector(gravity, joint.gravity);
    else
        joint.gravity[1] -= (float)field_number(gravity, 0);
    return joint;
}

static int32_t node_of(const spring_reader *self, field name) {
    return document_node_named(self->ld, self->model, field_text(name), field_file(name), name.path);
}

/* From `top` down to `end`. */
static void add_spring(spring_reader *self, int32_t top, int32_t end, skel_spring_joint settings,
                       skel_spring_plan made) {
    const doc_node *nodes = self->model->nodes.items;
    made.joint_count = 1;
    for (int32_t node = end; node != top; node = nodes[node].parent) made.joint_count++;
    skel_spring_joint *joints = NEW(self->ld, skel_spring_joint, (size_t)made.joint_count);
    for (int32_t node = end, i = made.joint_count; i-- > 0; node = nodes[node].parent) {
        joints[i] = settings;
        joints[i].joint = nodes[node].name;
    }
    made.joints = joints;
    LIST_ADD(self->ld, self->springs, made);
}

/* Each joint points at its first child, and its others start springs of their own. */
static void add_branch(spring_reader *self, int32_t top, skel_spring_joint settings, skel_spring_plan made) {
    LIST(int32_t) tops = {0};
    for (LIST_ADD(self->ld, tops, top); tops.count;) {
        int32_t end = top = tops.items[--tops.count];
        if (self->is_taken[top]) continue;
        for (; self->is_taken[end] = true, self->first_child[end]; end = self->first_child[end] - 1)
            for (int32_t other = self->first_child[end]; (other = self->next_sibling[other - 1]);)
                LIST_ADD(self->ld, tops, other - 1);
        add_spring(self, top, end, settings, made);
    }
}

static void read_spring(spring_reader *self, field of) {
    CHECK_KEYS(of, KEYS("from", "to", "tail", "stiffness", "drag", "gravity", "radius", "center", "colliders"));
    const field tops = field_required(of, "from"), to = field_member(of, "to");
    const skel_spring_joint settings = settings_of(of);
    skel_spring_plan made = {.swings_last = !to.json, .tail_length = field_amount(field_member(of, "tail"), 0)};
    made.center = recipe_node_name(field_member(of, "center"), self->model);
    choose_colliders(self, field_member(of, "colliders"), &made);
    for (size_t i = 0; i < field_count(tops); i++) {
        const int32_t top = node_of(self, field_item(tops, i));
        if (!to.json) {
            add_branch(self, top, settings, made);
            continue;
        }
        const int32_t end = node_of(self, to);
        int32_t above = self->model->nodes.items[end].parent;
        while (above > top) above = self->model->nodes.items[above].parent;
        if (above != top) field_fail(to, "\"%s\" is not below \"%s\"", field_text(to), field_text(field_item(tops, i)));
        add_spring(self, top, end, settings, made);
    }
}

/* A mesh that hangs from a bone is carried by it, and is not the next of its chain. */
static void list_children(spring_reader *self) {
    const size_t count = self->model->nodes.count;
    self->first_child = NEW(self->ld, int32_t, count);
    self->next_sibling = NEW(self->ld, int32_t, count);
    self->is_taken = NEW(self->ld, bool, count);
    for (size_t i = count; i-- > 0;) {
        const doc_node *node = &self->model->nodes.items[i];
        if (node->parent == SKEL_NONE || (!node->is_bone && self->model->nodes.items[node->parent].is_bone)) continue;
        self->next_sibling[i] = self->first_child[node->parent];
        self->first_child[node->parent] = (int32_t)i + 1;
    }
}

void recipe_change_springs(field root, const document *model, skel_modifier_plan *plan) {
    const field listed = field_member(root, "springs");
    spring_reader self = {root.ld, model, .colliders = field_member(root, "colliders")};
    if (self.colliders.json && !listed.json)
        field_fail(self.colliders, "there are no \"springs\" to collide with them");
    if (!listed.json) return;
    skel_collider_plan *colliders = NEW(self.ld, skel_collider_plan, field_count(self.colliders));
    plan->colliders = colliders;
    plan->collider_count = (int)field_count(self.colliders);
    for (int i = 0; i < plan->collider_count; i++)
        colliders[i] = collider_of(field_item(self.colliders, (size_t)i), model);

    list_children(&self);
    for (size_t i = 0; recipe_is_wanted(listed) && i < field_count(listed); i++)
        read_spring(&self, field_item(listed, i));
    plan->springs = self.springs.items;
    plan->spring_count = (int)self.springs.count;
}
