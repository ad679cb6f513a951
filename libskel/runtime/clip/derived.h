/* Clips that play through another clip. */
#ifndef SKEL_DERIVED_H
#define SKEL_DERIVED_H

#include "kernels/kernels.h"

/* What a mirror image has in place of the notes of the baked clip that it plays through. */
typedef struct clip_image {
    const struct graph_mirror *mirror;
    const char *names;
    const stored_mark *marks[SKEL_MARK_KIND_COUNT];
    float treadmill[2];
} clip_image;

typedef struct derived_clip {
    skel_clip clip; /* with no keys, and no planes, which is what tells it from a baked one */
    const skel_clip *source;
    void (*sample)(const struct derived_clip *self, float seconds, skel_pose *out);
    bool is_additive;
    float from_seconds;   /* of a range */
    skel_pose *reference; /* of an additive clip */
    const struct skel_retarget *retarget;
    const clip_image *image; /* of a mirror image, and of a clip that is made from one */
    skel_pose *scratch;      /* of a retargeted clip whose source is too large for the stack */
    long is_busy;            /* a thread is using that */
    skel_allocator allocator;
    char name[];
} derived_clip;

static inline const derived_clip *as_derived(const skel_clip *clip) {
    return clip->plane_count ? NULL : (const derived_clip *)clip;
}

void skel_derived_sample(const derived_clip *self, float seconds, skel_pose *out);

/* `out` may stand for the first joints of a whole pose, and a derived clip then writes the others too. */
static inline void clip_sample(const kernel_table *table, const skel_clip *clip, float seconds, skel_pose *out) {
    if (as_derived(clip))
        skel_derived_sample(as_derived(clip), seconds, out);
    else
        table->sample(clip, seconds, out);
}

/* The baked clip that one plays through in the end, and where in that it starts. */
typedef struct clip_origin_of {
    const skel_clip *clip;
    float offset;
} clip_origin_of;

static inline clip_origin_of clip_origin(const skel_clip *clip) {
    float offset = 0;
    for (; as_derived(clip); clip = as_derived(clip)->source) offset += as_derived(clip)->from_seconds;
    return (clip_origin_of){clip, offset};
}

/* NULL unless the clip is mirrored. */
static inline const clip_image *image_of(const skel_clip *clip) {
    return as_derived(clip) ? as_derived(clip)->image : NULL;
}

/* Whether there is a `clip`, which fits `skeleton` and is not additive, to make the clip `name` from. */
bool skel_clip_can_convert(const skel_clip *clip, const char *name, const skel_skeleton *skeleton, skel_error *error);

/* A clip with the times of `source`, for `skeleton` or else for the source's own. The caller sets `sample`. */
derived_clip *skel_clip_derive(const skel_clip *source, const char *name, const skel_skeleton *skeleton,
                               const skel_allocator *allocator, skel_error *error);

#endif
