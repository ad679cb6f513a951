#include "clip/derived.h"

#include "allocate.h"

#include <assert.h>
#include <skel/blend.h>
#include <string.h>

static bool is_given(const skel_clip *clip, const char *name, skel_error *error) {
    return clip || skel_fail(error, SKEL_ERROR_DATA, NULL, "there is no clip to make \"%s\" from", name);
}

bool skel_clip_can_convert(const skel_clip *clip, const char *name, const skel_skeleton *skeleton, skel_error *error) {
    if (!is_given(clip, name, error)) return false;
    if (!skel_clip_fits(clip, skeleton))
        return skel_fail(error, SKEL_ERROR_DATA, NULL, "clip \"%s\" is for another skeleton", skel_clip_name(clip));
    return !skel_clip_is_additive(clip) ||
           skel_fail(error, SKEL_ERROR_DATA, NULL, "clip \"%s\" is additive; use the clip that it was made from",
                     skel_clip_name(clip));
}

derived_clip *skel_clip_derive(const skel_clip *source, const char *name, const skel_skeleton *skeleton,
                               const skel_allocator *allocator, skel_error *error) {
    const size_t name_size = strlen(name) + 1, size = sizeof(derived_clip) + name_size;
    derived_clip *made = allocate(allocator, size, error);
    if (!made) return NULL;
    made->clip = (skel_clip){.signature = skeleton ? skeleton->signature : source->signature,
                             .start = source->start,
                             .duration = source->duration,
                             .error = source->error,
                             .size = (uint32_t)size,
                             .joint_count = skeleton ? skeleton->joint_count : source->joint_count,
                             .track_count = skeleton ? skeleton->tracks.count : source->track_count,
                             .name = {(int32_t)(made->name - (char *)&made->clip.name), (uint32_t)name_size}};
    made->source = source;
    made->image = image_of(source);
    made->is_additive = skel_clip_is_additive(source);
    made->allocator = allocator_or_default(allocator);
    memcpy(made->name, name, name_size);
    return made;
}

/* A clip with no tracks also fits a skeleton that has some, and must change none of them. */
void skel_derived_sample(const derived_clip *self, float seconds, skel_pose *out) {
    skel_pose own = *out;
    own.joint_count = self->clip.joint_count;
    own.track_count = self->clip.track_count;
    self->sample(self, seconds, &own);
    out->plane_count = own.plane_count;
    if (self->is_additive && !own.track_count) memset(out->tracks, 0, out->track_count * sizeof(float));
}

bool skel_clip_is_additive(const skel_clip *clip) {
    return as_derived(clip) && as_derived(clip)->is_additive;
}

void skel_clip_free(skel_clip *clip) {
    if (!clip) return;
    const derived_clip *derived = as_derived(clip);
    assert(derived);
    skel_pose_free(derived->reference);
    skel_pose_free(derived->scratch);
    release(derived->allocator, clip, clip->size);
}

static void sample_range(const derived_clip *self, float seconds, skel_pose *out) {
    skel_clip_sample(self->source, self->from_seconds + held_up_to(seconds, self->clip.duration), out);
}

skel_clip *skel_clip_create_range(const skel_clip *clip, const char *name, float from_seconds, float to_seconds,
                                  const skel_allocator *allocator, skel_error *error) {
    derived_clip *made = is_given(clip, name, error) ? skel_clip_derive(clip, name, NULL, allocator, error) : NULL;
    if (!made) return NULL;
    made->sample = sample_range;
    made->from_seconds = held_up_to(from_seconds, clip->duration);
    made->clip.start += made->from_seconds;
    made->clip.duration = held_up_to(to_seconds - made->from_seconds, clip->duration - made->from_seconds);
    return &made->clip;
}

static void sample_additive(const derived_clip *self, float seconds, skel_pose *out) {
    if (self->source->track_count < out->track_count) pose_copy_tracks(self->reference, out);
    skel_clip_sample(self->source, seconds, out);
    skel_pose_subtract(out, self->reference, out);
}

skel_clip *skel_clip_create_additive(const skel_clip *clip, const char *name, const skel_skeleton *skeleton,
                                     const skel_pose *reference, const skel_allocator *allocator, skel_error *error) {
    if (!skel_clip_can_convert(clip, name, skeleton, error)) return NULL;
    derived_clip *made = skel_clip_derive(clip, name, skeleton, allocator, error);
    if (!made) return NULL;
    made->sample = sample_additive;
    made->is_additive = true;
    made->reference = skel_pose_create(skeleton, allocator);
    if (!made->reference) {
        skel_fail(error, SKEL_ERROR_MEMORY, NULL, "out of memory");
        skel_clip_free(&made->clip);
        return NULL;
    }
    if (reference)
        skel_pose_copy(reference, made->reference);
    else
        skel_clip_sample(clip, 0, made->reference);
    return &made->clip;
}
