/* A retargeted clip is shared by threads, so it samples its source on the stack. A source too large for that has one
 * pose in the clip, at which threads take turns. */
#include "allocate.h"
#include "clip/derived.h"
#include "retarget/retarget.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define EXCHANGE(flag, value) _InterlockedExchange(flag, value)
#else
#define EXCHANGE(flag, value) __atomic_exchange_n(flag, value, __ATOMIC_ACQ_REL)
#endif

enum { STACK_PLANES = 32 * 1024 / sizeof(plane) };

static size_t planes_for_joints(const skel_skeleton *skeleton) {
    return (size_t)blocks_for(skeleton->joint_count) * PLANES_SHEARED;
}

static void sample_through(const derived_clip *self, float seconds, skel_pose *theirs, skel_pose *out) {
    if (self->source->track_count < theirs->track_count) skel_pose_reset(theirs, self->retarget->source);
    skel_clip_sample(self->source, seconds, theirs);
    skel_retarget_pose(self->retarget, theirs, out);
}

static void sample_on_stack(const derived_clip *self, float seconds, skel_pose *out) {
    const skel_skeleton *skeleton = self->retarget->source;
    _Alignas(ALIGNMENT) plane planes[STACK_PLANES];
    skel_pose theirs = {.blocks = (pose_block *)planes,
                        .tracks = planes + planes_for_joints(skeleton),
                        .joint_count = skeleton->joint_count,
                        .track_count = skeleton->tracks.count};
    sample_through(self, seconds, &theirs, out);
}

static void sample_in_turn(const derived_clip *self, float seconds, skel_pose *out) {
    long *is_busy = (long *)&self->is_busy;
    while (EXCHANGE(is_busy, 1)) continue;
    sample_through(self, seconds, self->scratch, out);
    EXCHANGE(is_busy, 0);
}

skel_clip *skel_clip_create_retargeted(const skel_clip *clip, const char *name, const skel_retarget *retarget,
                                       skel_error *error) {
    if (!skel_clip_can_convert(clip, name, retarget->source, error)) return NULL;
    derived_clip *made = skel_clip_derive(clip, name, retarget->target, &retarget->allocator, error);
    if (!made) return NULL;
    made->retarget = retarget;
    made->sample = sample_on_stack;
    if (planes_for_joints(retarget->source) + blocks_for(retarget->source->tracks.count) <= STACK_PLANES)
        return &made->clip;
    made->sample = sample_in_turn;
    made->scratch = skel_pose_create(retarget->source, &retarget->allocator);
    if (made->scratch) return &made->clip;
    skel_fail(error, SKEL_ERROR_MEMORY, NULL, "there is no memory for a pose");
    skel_clip_free(&made->clip);
    return NULL;
}
