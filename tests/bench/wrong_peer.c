/* A plug-in that is fast because it does nothing: it never leaves the rest pose, and finds no triangles. */
#include "peer.h"

#include <string.h>

static void *create(const peer_rig *rig) {
    return (void *)rig;
}

static void *load(const char *const *paths, int count) {
    (void)count;
    return (void *)paths;
}

static void release(void *state) {
    (void)state;
}

static size_t clip_bytes(void *state, int clip) {
    (void)state, (void)clip;
    return 0;
}

static size_t count_triangles(void *loaded) {
    (void)loaded;
    return 0;
}

static void sample(void *state, int character, int clip, float seconds, peer_pose out) {
    (void)state, (void)character, (void)clip, (void)seconds, (void)out;
}

static void read_pose(void *state, peer_pose pose, skel_transform *joints) {
    (void)pose;
    const peer_rig *rig = state;
    memcpy(joints, rig->rest, (size_t)rig->joint_count * sizeof *joints);
}

const peer skel_bench_peer = {
    .name = "wrong",
    .create = create,
    .destroy = release,
    .clip_bytes = clip_bytes,
    .sample = sample,
    .read_pose = read_pose,
    .load = load,
    .count_triangles = count_triangles,
    .unload = release,
};
