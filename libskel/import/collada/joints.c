/* Finds the nodes that a skin's joint names mean. One skin can be bound to several skeletons, so this is per instance.
 */
#include "collada/shape.h"

/* The attributes by which a node can be named. Their addresses are the scopes of nodes_by_name. */
static const char by_sid[] = "sid", by_id[] = "id", by_name[] = "name", joint_by_id[] = "id", joint_by_name[] = "name";

static void index_nodes(reader *r) {
    const char *const kinds[] = {by_sid, by_id, by_name, joint_by_id, joint_by_name};
    for (size_t i = 0; i < r->nodes.count; i++) {
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            const char *name = attribute_of(r->nodes.items[i].source->element, kinds[k]);
            const bool is_for_joints = kinds[k] == joint_by_id || kinds[k] == joint_by_name;
            if (!name || (is_for_joints && !r->nodes.items[i].source->is_joint)) continue;
            void **slot = map_slot(r->ld, &r->nodes_by_name, kinds[k], name);
            if (!*slot) *slot = NEW(r->ld, index_list, 1);
            LIST_ADD(r->ld, *(index_list *)*slot, (int32_t)i);
        }
        load_tick(r->ld, 100);
    }
    map_add(r->ld, &r->nodes_by_name, NULL, NULL, r);
}

/* In ascending order, or NULL. */
static const index_list *nodes_called(reader *r, const char *kind, const char *name) {
    if (!r->nodes_by_name.entries.count) index_nodes(r);
    return map_get(&r->nodes_by_name, kind, name);
}

bool is_node_name(reader *r, const char *name) {
    return nodes_called(r, by_sid, name) || nodes_called(r, by_id, name) || nodes_called(r, by_name, name);
}

/* The first of the nodes that is `root` or lies under it, or SKEL_NONE. */
static int32_t first_under(const reader *r, const index_list *nodes, int32_t root) {
    size_t low = 0, high = nodes->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (nodes->items[middle] < root)
            low = middle + 1;
        else
            high = middle;
    }
    return low < nodes->count && nodes->items[low] < r->nodes.items[root].end ? nodes->items[low] : SKEL_NONE;
}

/* The one that shares the lowest ancestor with `node`. Among the copies of a rig, that is the one in its own. */
static int32_t nearest(const reader *r, const index_list *nodes, int32_t node) {
    for (; nodes->count > 1 && node != SKEL_NONE; node = r->nodes.items[node].parent) {
        const int32_t found = first_under(r, nodes, node);
        if (found != SKEL_NONE) return found;
        load_tick(r->ld, 10);
    }
    return nodes->items[0];
}

static const index_list *copies_of(const reader *r, const element *of) {
    const scene_node *node = of ? map_get(&r->scene_nodes, of, NULL) : NULL;
    return node && node->copies.count ? &node->copies : NULL;
}

static const index_list *candidates_for(reader *r, const shape_skin *skin, const char *name) {
    const index_list *found = NULL;
    if (same_text(skin->array_tag, "SIDREF_array")) found = copies_of(r, find_sid_path(r, skin->element, name));
    if (same_text(skin->array_tag, "IDREF_array"))
        found = copies_of(r, find_id(skin->element->file, name, NULL, "node"));
    if (!found) found = nodes_called(r, by_sid, name);
    /* Ids and names are only guessed at, and a mesh is often named after a joint. */
    if (!found) found = nodes_called(r, joint_by_id, name);
    if (!found) found = nodes_called(r, joint_by_name, name);
    if (!found) found = nodes_called(r, by_id, name);
    return found ? found : nodes_called(r, by_name, name);
}

const int32_t *find_joints(reader *r, const shape_skin *skin, int32_t node, const element *instance) {
    index_list roots = {0};
    FOR_CHILDREN (skeleton, instance, "skeleton") {
        const index_list *copies = copies_of(r, find_url(r, skeleton, text_of(skeleton), "node"));
        const int32_t root = copies ? nearest(r, copies, node) : SKEL_NONE;
        /* OpenCOLLADA for 3ds Max lists every joint as a root. */
        const int32_t last = roots.count ? roots.items[roots.count - 1] : SKEL_NONE;
        if (root != SKEL_NONE && (last == SKEL_NONE || root < last || root >= r->nodes.items[last].end))
            LIST_ADD(r->ld, roots, root);
    }

    int32_t *joints = NEW_RAW(r->ld, int32_t, skin->joint_count);
    for (size_t i = 0; i < skin->joint_count; i++) {
        const index_list *candidates = candidates_for(r, skin, skin->joint_names[i]);
        joints[i] = SKEL_NONE;
        if (!candidates) {
            load_warn(r->ld, SKEL_WARNING_JOINT, place_of(skin->element),
                      "<skin> has the joint \"%s\", but the scene has no such node; its vertices stay put",
                      skin->joint_names[i]);
            continue;
        }
        for (size_t k = 0; candidates->count > 1 && k < roots.count && joints[i] == SKEL_NONE; k++)
            joints[i] = first_under(r, candidates, roots.items[k]);
        if (joints[i] == SKEL_NONE) joints[i] = nearest(r, candidates, node);
        load_tick(r->ld, 50 + roots.count);
    }
    return joints;
}
