#include "asset/records.h"

#include <assert.h>
#include <string.h>

static const char *name_at(const skel_skeleton *skeleton, uint32_t offset) {
    return ITEMS(char, skeleton->names) + offset;
}

static const fixed_node *fixed_node_of(const skel_skeleton *skeleton, int node) {
    assert(node >= 0 && node < skel_skeleton_node_count(skeleton));
    int index = node - skel_skeleton_joint_count(skeleton);
    return index < 0 ? NULL : &ITEMS(fixed_node, skeleton->fixed)[index];
}

int skel_skeleton_node_count(const skel_skeleton *skeleton) {
    return (int)skeleton->nodes.count;
}

int skel_skeleton_joint_count(const skel_skeleton *skeleton) {
    return (int)skeleton->joint_count;
}

int skel_skeleton_track_count(const skel_skeleton *skeleton) {
    return (int)skeleton->tracks.count;
}

skel_node skel_skeleton_node(const skel_skeleton *skeleton, int node) {
    const fixed_node *fixed = fixed_node_of(skeleton, node);
    const stored_node *stored = &ITEMS(stored_node, skeleton->nodes)[node];
    return (skel_node){.name = name_at(skeleton, stored->name),
                       .parent = ITEMS(int32_t, skeleton->parents)[node],
                       .joint = fixed ? fixed->joint : node,
                       .is_bone = stored->flags & NODE_IS_BONE,
                       .visible = !(stored->flags & NODE_IS_HIDDEN)};
}

skel_track skel_skeleton_track(const skel_skeleton *skeleton, int track) {
    assert(track >= 0 && track < skel_skeleton_track_count(skeleton));
    const stored_track *stored = &ITEMS(stored_track, skeleton->tracks)[track];
    return (skel_track){name_at(skeleton, stored->name), (skel_track_kind)stored->kind, (int)stored->owner,
                        track_offset(stored), stored->rest};
}

int skel_skeleton_find_node(const skel_skeleton *skeleton, const char *name) {
    for (int i = 0; i < skel_skeleton_node_count(skeleton); i++)
        if (strcmp(name_at(skeleton, ITEMS(stored_node, skeleton->nodes)[i].name), name) == 0) return i;
    return SKEL_NONE;
}

int skel_skeleton_find_track(const skel_skeleton *skeleton, const char *name) {
    for (int i = 0; i < skel_skeleton_track_count(skeleton); i++)
        if (strcmp(skel_skeleton_track(skeleton, i).name, name) == 0) return i;
    return SKEL_NONE;
}

skel_matrix skel_skeleton_model_from_node(const skel_skeleton *skeleton, int node,
                                          const skel_matrix *model_from_joint) {
    const fixed_node *fixed = fixed_node_of(skeleton, node);
    if (!fixed) return model_from_joint[node];
    if (fixed->joint == SKEL_NONE) return fixed->joint_from_node;
    return skel_matrix_multiply(&model_from_joint[fixed->joint], &fixed->joint_from_node);
}
