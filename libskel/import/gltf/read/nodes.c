/* Reads the hierarchy: the trees of the scene, and any others in which its skins have joints. */
#include "gltf/read/reader.h"

#include "evaluate/stack.h"
#include "gltf/vrm/vrm.h"
#include "maths.h"

typedef enum presence { ABSENT, JOINTS_ONLY, SHOWN } presence;

typedef struct tree_node {
    int32_t parent, root;
    uint32_t first_child, next_sibling; /* plus one */
    presence presence;                  /* of a root's whole tree */
    bool is_bone;
} tree_node;

typedef struct forest {
    tree_node *nodes;
    size_t count;
    LIST(uint32_t) order; /* depth first */
} forest;

static void link_children(gltf_reader *r, forest *all, item node) {
    const item children = member(node, "children");
    uint32_t *link = &all->nodes[node.index].first_child;
    for (size_t i = 0; i < length_of(children); i++) {
        const item child = referent(r, element_at(children, i), "nodes");
        if (!child.json) continue;
        tree_node *below = &all->nodes[child.index];
        if (below->parent != SKEL_NONE) {
            WARN(r, SKEL_WARNING_REFERENCE, child,
                 "is a child of both nodes[%d] and nodes[%zu]; it stays with the first", below->parent, node.index);
            continue;
        }
        below->parent = (int32_t)node.index;
        *link = (uint32_t)child.index + 1;
        link = &below->next_sibling;
    }
    load_tick(r->ld, 20 * (1 + length_of(children)));
}

static void list_tree(load *ld, forest *all, int32_t root) {
    for (int32_t at = root;;) {
        all->nodes[at].root = root;
        LIST_ADD(ld, all->order, (uint32_t)at);
        uint32_t next = all->nodes[at].first_child;
        for (; !next && at != root; at = all->nodes[at].parent) next = all->nodes[at].next_sibling;
        if (!next) return;
        at = (int32_t)next - 1;
    }
}

static forest read_forest(gltf_reader *r) {
    forest all = {.count = listed_count(r, "nodes")};
    if (all.count > MOST_NODES)
        load_fail(r->ld, SKEL_ERROR_LIMIT, r->file, "the file has %zu nodes, past the limit of a million", all.count);
    all.nodes = NEW_RAW(r->ld, tree_node, all.count);
    for (size_t i = 0; i < all.count; i++) all.nodes[i] = (tree_node){.parent = SKEL_NONE, .root = SKEL_NONE};
    for (size_t i = 0; i < all.count; i++) link_children(r, &all, listed_item(r, "nodes", i));
    for (size_t i = 0; i < all.count; i++)
        if (all.nodes[i].parent == SKEL_NONE) list_tree(r->ld, &all, (int32_t)i);
    for (size_t i = 0; i < all.count; i++)
        if (all.nodes[i].root == SKEL_NONE)
            FAIL(r, listed_item(r, "nodes", i), "has no root: the \"%s\" above it form a circle", "children");
    return all;
}

static presence *presence_of(const forest *all, size_t node) {
    return &all->nodes[all->nodes[node].root].presence;
}

/* Without a scene, as in a library of parts, everything shows. */
static void choose_scene(gltf_reader *r, forest *all) {
    item scene = referent(r, member(r->root, "scene"), "scenes");
    if (!scene.json) scene = listed_item(r, "scenes", 0);
    for (size_t i = 0; !scene.json && i < all->count; i++) all->nodes[i].presence = SHOWN;
    /* A VRM's own data may name any node. */
    for (size_t i = 0; scene.json && is_vrm(r) && i < all->count; i++) all->nodes[i].presence = JOINTS_ONLY;
    const item roots = member(scene, "nodes");
    for (size_t i = 0; i < length_of(roots); i++) {
        const item node = referent(r, element_at(roots, i), "nodes");
        if (node.json) *presence_of(all, node.index) = SHOWN;
    }
    keep_label(r, scene, LABEL_SCENE, 0);
    if (listed_count(r, "scenes") > 1 && !r->ld->is_conversion)
        WARN(r, SKEL_WARNING_SKIPPED, scene, "is read, and the other %zu are skipped", listed_count(r, "scenes") - 1);
}

static void mark_joints(gltf_reader *r, forest *all) {
    bool *is_used = NEW(r->ld, bool, listed_count(r, "skins"));
    for (size_t i = 0; i < all->count; i++) {
        const item skin = referent(r, member(listed_item(r, "nodes", i), "skin"), "skins");
        if (skin.json && *presence_of(all, i) == SHOWN) is_used[skin.index] = true;
    }
    for (size_t skin = 0; skin < listed_count(r, "skins"); skin++) {
        const item joints = member(listed_item(r, "skins", skin), "joints");
        for (size_t i = 0; i < length_of(joints); i++) {
            const item joint = referent(r, element_at(joints, i), "nodes");
            if (!joint.json) continue;
            all->nodes[joint.index].is_bone = true;
            if (is_used[skin] && *presence_of(all, joint.index) == ABSENT) *presence_of(all, joint.index) = JOINTS_ONLY;
        }
    }
}

/* A matrix is split, since exporters do animate nodes that have one, though glTF forbids it. */
static skel_transform read_transform(gltf_reader *r, item node) {
    skel_transform local = skel_transform_identity();
    float columns[16];
    if (read_numbers(r, node, "matrix", columns, 16)) {
        double rows[12];
        for (int i = 0; i < 12; i++) rows[i] = columns[i % 4 * 4 + i / 4];
        local = value_transform(VALUE_MATRIX, rows, NULL);
    }
    read_numbers(r, node, "translation", local.translation, 3);
    read_numbers(r, node, "rotation", local.rotation, 4);
    read_numbers(r, node, "scale", local.scale, 3);
    glm_vec3_scale(local.translation, r->meter, local.translation);
    return local;
}

static doc_stack *read_stack(gltf_reader *r, item node, bool is_root) {
    load *ld = r->ld;
    skel_transform *local = NEW_RAW(ld, skel_transform, 1), shear = skel_transform_identity();
    *local = read_transform(r, node);
    glm_vec3_copy(local->shear, shear.shear);
    doc_value **targets = r->targets[node.index];
    targets[PROPERTY_TRANSLATION] = document_new_value(ld, VALUE_TRANSLATE, local->translation, 3);
    targets[PROPERTY_ROTATION] = document_new_value(ld, VALUE_QUATERNION, local->rotation, 4);
    targets[PROPERTY_SCALE] = document_new_value(ld, VALUE_SCALE, local->scale, 3);

    const doc_value **values = NEW_RAW(ld, const doc_value *, 5);
    doc_stack stack = {values, 0, NULL};
    if (is_root && (ld->options.up != SKEL_AXIS_DEFAULT || ld->options.facing != SKEL_AXIS_DEFAULT))
        values[stack.count++] = document_matrix_value(ld, r->axes);
    values[stack.count++] = targets[PROPERTY_TRANSLATION];
    values[stack.count++] = targets[PROPERTY_ROTATION];
    if (!glm_vec3_eq(shear.shear, 0))
        values[stack.count++] = document_matrix_value(ld, skel_matrix_from_transform(&shear));
    values[stack.count++] = targets[PROPERTY_SCALE];
    return load_copy(ld, &stack, 1, sizeof stack);
}

static int32_t add_node(gltf_reader *r, item node, const tree_node *own) {
    const int32_t parent = own->parent == SKEL_NONE ? SKEL_NONE : r->node_numbers[own->parent];
    doc_stack *stack = read_stack(r, node, parent == SKEL_NONE);
    if (r->ld->options.compensate_scale && own->is_bone && parent != SKEL_NONE && r->doc->nodes.items[parent].is_bone) {
        const doc_stack *above = r->doc->nodes.items[parent].stack;
        stack->cancel_scale_of = load_copy(r->ld, &(doc_stack){above->values, above->count, NULL}, 1, sizeof *above);
    }
    const doc_node added = {.name = item_name(r, node),
                            .parent = parent,
                            .is_bone = own->is_bone,
                            .is_hidden =
                                parsed_is(member(extension(node, VISIBILITY_EXTENSION), "visible").json, PARSED_FALSE),
                            .stack = stack,
                            .place = r->file};
    keep_label(r, node, LABEL_NODE, r->doc->nodes.count);
    return document_add_node(r->ld, r->doc, added);
}

void read_nodes(gltf_reader *r) {
    forest all = read_forest(r);
    choose_scene(r, &all);
    mark_joints(r, &all);
    r->node_numbers = NEW_RAW(r->ld, int32_t, all.count);
    r->targets = load_alloc(r->ld, all.count, sizeof *r->targets);
    FOR_LIST (const uint32_t, i, all.order)
        r->node_numbers[*i] =
            *presence_of(&all, *i) == ABSENT ? SKEL_NONE : add_node(r, listed_item(r, "nodes", *i), &all.nodes[*i]);
    FOR_LIST (const uint32_t, i, all.order) {
        if (*presence_of(&all, *i) != SHOWN) continue;
        const item node = listed_item(r, "nodes", *i);
        attach_mesh(r, node, r->node_numbers[*i]);
        attach_light(r, node, r->node_numbers[*i]);
        attach_camera(r, node, r->node_numbers[*i]);
    }
}
