#include "retarget/anatomy.h"

/* With more loose pieces than this, it is a crowd or a machine. */
enum { MOST_ISLANDS = 64 };

/* How far from the end of a bone a loose piece may start, as a share of the rig's size. */
static const float widest_gap = 0.08f;

int32_t skel_body_tree_fork(const body_tree *tree, int32_t a, int32_t b) {
    /* Each walks up its own ancestors and then the other's, so that they come to the fork at the same step. */
    int32_t first = a, second = b;
    while (first != second) {
        first = first == SKEL_NONE ? b : tree->joints[first].above;
        second = second == SKEL_NONE ? a : tree->joints[second].above;
    }
    return first;
}

/* A branch with no flesh in it or above it is a control. One below flesh marks where a bone ends. */
static void keep_joints(body_tree *tree) {
    const plan_rig *rig = tree->rig;
    for (int32_t i = 0; i < rig->count; i++) {
        const int32_t parent = rig->joints[i].parent;
        const int32_t island = parent == SKEL_NONE ? SKEL_NONE : tree->joints[parent].island;
        const uint32_t flesh = tree->has_skin && rig->joints[i].is_in_rig ? rig->joints[i].flesh : 0;
        tree->joints[i] =
            (limb_joint){parent, SKEL_NONE, SKEL_NONE, island == SKEL_NONE && flesh ? i : island, .mass = flesh};
        tree->mass += flesh;
    }
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (int32_t i = rig->count; i-- > 0;) {
        limb_joint *own = &tree->joints[i];
        own->is_kept = rig->joints[i].is_in_rig && (!tree->has_skin || own->mass || own->island != SKEL_NONE);
        if (!own->is_kept) continue;
        own->hints = skel_name_hints(rig->joints[i].name);
        if (own->above == SKEL_NONE) continue;
        tree->joints[own->above].mass += own->mass;
        glm_vec3_minv(box[0], place_of(rig, i).raw, box[0]);
        glm_vec3_maxv(box[1], place_of(rig, i).raw, box[1]);
    }
    tree->size = glm_aabb_isvalid(box) ? glm_aabb_size(box) : 0;
}

static void link_children(body_tree *tree) {
    for (int32_t i = 0; i < tree->rig->count; i++) tree->joints[i].first_child = SKEL_NONE;
    for (int32_t i = tree->rig->count; i-- > 0;) {
        limb_joint *own = &tree->joints[i];
        if (!own->is_kept || own->above == SKEL_NONE) continue;
        own->next_sibling = tree->joints[own->above].first_child;
        tree->joints[own->above].first_child = i;
    }
}

/* A foot that is its leg's IK target hangs from the root, and so does each limb of a rig that was flattened. */
static void attach_island(body_tree *tree, int32_t top) {
    const vec3s start = place_of(tree->rig, top);
    float least = fminf(widest_gap * tree->size, length_of_bone(tree, top) / 2);
    int32_t nearest = SKEL_NONE;
    for (int32_t i = 0; i < tree->rig->count; i++) {
        const limb_joint *each = &tree->joints[i];
        const bool is_leaf = each->first_child == SKEL_NONE;
        if (!each->is_kept || each->island == SKEL_NONE || each->island == top || (each->island == i && !is_leaf))
            continue;
        const float gap = glms_vec3_distance(start, is_leaf ? tip_of(tree->rig, i) : place_of(tree->rig, i));
        if (!(gap < least)) continue;
        least = gap;
        nearest = i;
    }
    if (nearest != SKEL_NONE && skel_body_tree_fork(tree, top, nearest) != top) tree->joints[top].above = nearest;
}

static void attach_islands(body_tree *tree) {
    int32_t tops[MOST_ISLANDS], count = 0, largest = 0;
    for (int32_t i = 0; i < tree->rig->count; i++) {
        if (tree->joints[i].island != i || tree->joints[i].above == SKEL_NONE) continue;
        if (count == MOST_ISLANDS) return;
        tops[count++] = i;
        if (tree->joints[i].mass > tree->joints[tops[largest]].mass) largest = count - 1;
    }
    for (int32_t i = 0; i < count; i++)
        if (i != largest) attach_island(tree, tops[i]);
    link_children(tree);
}

static void measure_reaches(body_tree *tree) {
    for (int32_t i = tree->rig->count; i-- > 0;) {
        limb_joint *own = &tree->joints[i];
        if (!own->is_kept) continue;
        if (own->first_child == SKEL_NONE)
            own->reach = glms_vec3_distance(place_of(tree->rig, i), tip_of(tree->rig, i));
        /* A piece that was attached may come before its new parent, which has then had its turn. */
        for (int32_t joint = i, above; joint >= i && (above = tree->joints[joint].above) != SKEL_NONE; joint = above)
            tree->joints[above].reach = fmaxf(tree->joints[above].reach, reach_through(tree, joint));
    }
}

body_tree skel_body_tree(plan_rig *rig, limb_joint *scratch, bool has_skin) {
    body_tree tree = {.rig = rig, .joints = scratch, .has_skin = has_skin};
    keep_joints(&tree);
    link_children(&tree);
    attach_islands(&tree);
    measure_reaches(&tree);
    return tree;
}
