#include "clip/derived.h"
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
    clip_sample(kernels(), clip, seconds, out);
}

/* ---- Notes ---- */

float skel_clip_frame_rate(const skel_clip *clip) {
    return clip->notes.frame_rate;
}

void skel_clip_treadmill(const skel_clip *clip, float velocity[2]) {
    memcpy(velocity, clip->notes.treadmill, sizeof clip->notes.treadmill);
}

int skel_clip_mark_count(const skel_clip *clip, skel_mark_kind kind) {
    assert((unsigned)kind < SKEL_MARK_KIND_COUNT);
    return (int)clip->notes.marks[kind].count;
}

skel_mark skel_clip_mark(const skel_clip *clip, skel_mark_kind kind, int index) {
    assert(index >= 0 && index < skel_clip_mark_count(clip, kind));
    const stored_mark *stored = &ITEMS(stored_mark, clip->notes.marks[kind])[index];
    return (skel_mark){ITEMS(char, clip->notes.names) + stored->name, stored->from, stored->to};
}

int skel_clip_curve_count(const skel_clip *clip) {
    return (int)clip->notes.curves.count;
}

skel_curve skel_clip_curve(const skel_clip *clip, int index) {
    assert(index >= 0 && index < skel_clip_curve_count(clip));
    const stored_curve *stored = &ITEMS(stored_curve, clip->notes.curves)[index];
    return (skel_curve){ITEMS(char, clip->notes.names) + stored->name,
                        ITEMS(skel_curve_key, clip->notes.curve_keys) + stored->first, (int)stored->count};
}
