#include "asset/checksum.h"
#include "asset/records.h"
#include "bake/dust.h"
#include "bake/rig.h"

typedef LIST(char) name_pool;

/* Lays transforms out in planes, leaving out scale and shear where those are all at their defaults. */
static plane *planes_of(load *ld, const skel_transform *transforms, uint32_t count, uint32_t *plane_count) {
    uint32_t used = PLANES_RIGID;
    for (uint32_t joint = 0; joint < count; joint++)
        for (uint32_t i = used; i < PLANES_SHEARED; i++)
            if (((const float *)&transforms[joint])[i] != plane_default(i)) used = planes_through(i);

    plane *planes = NEW(ld, plane, (size_t)blocks_for(count) * used);
    for (uint32_t joint = 0; joint < blocks_for(count) * LANES; joint++)
        for (uint32_t i = 0; i < used; i++)
            planes[joint / LANES * used + i][joint % LANES] =
                joint < count ? ((const float *)&transforms[joint])[i] : plane_default(i);
    *plane_count = used;
    return planes;
}

static uint32_t add_name(load *ld, name_pool *names, const char *name) {
    const size_t size = strlen(name) + 1;
    LIST_RESERVE(ld, *names, size);
    memcpy(names->items + names->count, name, size);
    names->count += size;
    return (uint32_t)(names->count - size);
}

static uint64_t sign(uint64_t hash, const char *name, uint32_t number) {
    do hash = hash_byte(hash, (uint8_t)*name);
    while (*name++);
    return (hash ^ number) * HASH_PRIME;
}

static void bake_nodes(blob *out, rig *from, name_pool *names, skel_skeleton *skeleton) {
    stored_node *nodes = NEW_RAW(out->ld, stored_node, from->node_count);
    skel_transform *rest = NEW_RAW(out->ld, skel_transform, from->joint_count);
    for (uint32_t i = 0; i < from->node_count; i++) {
        const doc_node *node = &from->doc->nodes.items[from->sources[i]];
        nodes[i] = (stored_node){add_name(out->ld, names, node->name),
                                 (node->is_bone ? NODE_IS_BONE : 0u) | (node->is_hidden ? NODE_IS_HIDDEN : 0u)};
        if (i >= from->joint_count) continue;
        rest[i] = transform_without_dust(node->rest);
        from->signature.joints = sign(from->signature.joints, node->name, (uint32_t)from->parents[i]);
    }
    plane *planes = planes_of(out->ld, rest, from->joint_count, &skeleton->plane_count);
    from->rest = (rest_pose){
        .planes = (const plane *)planes, .plane_count = skeleton->plane_count, .joint_count = from->joint_count};
    BLOB_LINK(out, skeleton->parents, from->parents, from->node_count);
    BLOB_LINK(out, skeleton->rest, planes, (size_t)blocks_for(from->joint_count) * skeleton->plane_count);
    BLOB_LINK(out, skeleton->nodes, nodes, from->node_count);
    BLOB_LINK(out, skeleton->fixed, from->fixed, from->node_count - from->joint_count);
}

static void bake_tracks(blob *out, rig *from, name_pool *names, skel_skeleton *skeleton) {
    stored_track *tracks = NEW_RAW(out->ld, stored_track, from->tracks.count);
    for (size_t i = 0; i < from->tracks.count; i++) {
        const skel_track *track = &from->doc->tracks.items[from->tracks.items[i].source].track;
        int32_t owner = out->ld->options.clips_only ? SKEL_NONE : track->owner;
        if (track->kind == SKEL_TRACK_VISIBILITY) owner = from->numbers[track->owner];
        tracks[i] = (stored_track){add_name(out->ld, names, track->name), track->kind, (uint32_t)owner,
                                   track_property(track), track->rest};
        from->signature.tracks = sign(from->signature.tracks, track->name, 0);
    }
    from->rest.tracks = tracks;
    from->rest.track_count = (uint32_t)from->tracks.count;
    BLOB_LINK(out, skeleton->tracks, tracks, from->tracks.count);
}

void bake_skeleton(blob *out, rig *from, skel_skeleton *skeleton) {
    name_pool names = {0};
    from->signature.joints = from->doc->is_left_handed;
    bake_nodes(out, from, &names, skeleton);
    bake_tracks(out, from, &names, skeleton);
    BLOB_LINK_LIST(out, skeleton->names, names);
    skeleton->joint_count = from->joint_count;
    skeleton->signature = from->signature;
}

uint64_t rest_pose_hash(const rest_pose *of) {
    uint64_t hash = hash_memory(HASH_START, of->planes, sizeof(plane) * of->plane_count * blocks_for(of->joint_count));
    for (uint32_t i = 0; i < of->track_count; i++) hash = hash_memory(hash, &of->tracks[i].rest, sizeof(float));
    return hash;
}
