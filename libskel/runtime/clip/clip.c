#include "derived.h"
#include "kernels/kernels.h"

#include <assert.h>

const char *skel_clip_name(const skel_clip *clip) {
    return ITEMS(char, clip->name);
}

float skel_clip_duration(const skel_clip *clip) {
    return clip->duration;
}

float skel_clip_start(const skel_clip *clip) {
    return clip->start;
}

float skel_clip_error(const skel_clip *clip) {
    return clip->error;
}

size_t skel_clip_size(const skel_clip *clip) {
    return clip->size;
}

bool skel_clip_fits(const skel_clip *clip, const skel_skeleton *skeleton) {
    if (!clip) return false;
    bool same_joints =
        clip->joint_count == skeleton->joint_count && clip->signature.joints == skeleton->signature.joints;
    bool same_tracks =
        clip->track_count == skeleton->tracks.count && clip->signature.tracks == skeleton->signature.tracks;
    return same_joints && (same_tracks || clip->track_count == 0);
}

void skel_clip_sample(const skel_clip *clip, float seconds, skel_pose *out) {
    assert(clip->joint_count == out->joint_count && clip->track_count <= out->track_count);
    const derived_clip *derived = as_derived(clip);
    if (derived)
        skel_derived_sample(derived, seconds, out);
    else
        kernels()->sample(clip, seconds, out);
}
