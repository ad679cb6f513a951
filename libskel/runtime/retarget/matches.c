#include "retarget/matches.h"

#include "allocate.h"

static named node_at(const void *skeleton, int index) {
    const skel_node node = skel_skeleton_node(skeleton, index);
    return (named){node.name, node.is_bone ? ROLE_BONE : node.joint == index ? ROLE_MOVING : ROLE_FIXED};
}

static named track_at(const void *skeleton, int index) {
    return (named){skel_skeleton_track(skeleton, index).name, ROLE_FIXED};
}

bool skel_match_skeletons(const skel_skeleton *wanted, const skel_skeleton *offered, int node_count,
                          const skel_allocator *allocator, int32_t *matches, skel_error *error) {
    const name_list joints = {node_at, wanted, skel_skeleton_joint_count(wanted)},
                    nodes = {node_at, offered, node_count};
    const name_list ours = {track_at, wanted, skel_skeleton_track_count(wanted)},
                    theirs = {track_at, offered, skel_skeleton_track_count(offered)};
    const size_t size = (1 + (size_t)(joints.count + nodes.count + ours.count + theirs.count)) * sizeof(name_key);
    name_key *scratch = allocate(allocator, size, error);
    if (!scratch) return false;
    skel_match_names(joints, nodes, scratch, matches);
    clear_matches(matches + joints.count, ours.count);
    skel_match_names(ours, theirs, scratch, matches + joints.count);
    release(allocator_or_default(allocator), scratch, size);

    for (int i = 0; i < joints.count; i++)
        if (matches[i] != SKEL_NONE) return true;
    return skel_fail(error, SKEL_ERROR_DATA, NULL, "none of the %d joints has a namesake in the other skeleton",
                     joints.count);
}

bool skel_find_joint_loosely(const skel_skeleton *skeleton, const char *name, const skel_allocator *allocator,
                             int32_t *out, skel_error *error) {
    const name_list joints = {node_at, skeleton, skel_skeleton_joint_count(skeleton)};
    const size_t size = (1 + (size_t)joints.count) * sizeof(name_key);
    name_key *scratch = allocate(allocator, size, error);
    if (!scratch) return false;
    *out = skel_find_name(name, joints, scratch);
    release(allocator_or_default(allocator), scratch, size);
    return true;
}

void skel_copy_matched_tracks(const skel_skeleton *wanted, const int32_t *matches, const float *offered, float *out) {
    matches += skel_skeleton_joint_count(wanted);
    for (int i = 0; i < skel_skeleton_track_count(wanted); i++)
        out[i] = matches[i] == SKEL_NONE ? skel_skeleton_track(wanted, i).rest : offered[matches[i]];
}
