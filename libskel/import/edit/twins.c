/* Pairs the sides of a document's rig. */
#include "edit/symmetry.h"

#include "evaluate/stack.h"

/* Where there are bones, a camera that moves is no part of the rig. Where there are none, nor any mesh, the clips of
 * further files may move any node. */
static bool is_in_rig(const document *doc, const doc_node *node, bool has_bones) {
    if (!has_bones) return !doc->instances.count || node->is_joint || stack_is_driven(node->stack);
    const bool hangs_from_bone = node->parent != SKEL_NONE && doc->nodes.items[node->parent].is_bone;
    return node->is_bone || (hangs_from_bone && stack_is_driven(node->stack));
}

twins twins_of(load *ld, const document *doc, plan_joint *bound, place where, const char *what) {
    const int32_t count = (int32_t)doc->nodes.count;
    bool has_bones = false;
    FOR_LIST (const doc_node, node, doc->nodes) has_bones |= node->is_bone;
    for (int32_t i = 0; i < count; i++) bound[i].is_in_rig = is_in_rig(doc, &doc->nodes.items[i], has_bones);
    twins found = {.nodes = NEW_RAW(ld, int32_t, doc->nodes.count)};
    char message[TWINS_MESSAGE_SIZE];
    const skel_error_code failure = skel_rig_find_twins(&(plan_rig){.joints = bound, .count = count},
                                                        NEW(ld, twin_branch, doc->nodes.count + 1), &found, message);
    if (failure) load_fail(ld, failure, where, "%s: %s", what, message);
    load_tick(ld, 1000 * doc->nodes.count);
    for (int32_t i = 0; i < count; i++) {
        const bool is_top = bound[i].parent == SKEL_NONE || found.nodes[bound[i].parent] != SKEL_NONE;
        if (is_top && found.nodes[i] == SKEL_NONE && bound[i].is_bone)
            load_warn(ld, SKEL_WARNING_JOINT, where,
                      "%s: joint \"%s\" has no mirror image, so it moves in its parent as it did", what, bound[i].name);
    }
    return found;
}
