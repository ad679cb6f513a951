/* Writes the tracks of materials, lights, cameras and visibility as channels of KHR_animation_pointer. */
#ifndef SKEL_GLTF_WRITE_POINTER_H
#define SKEL_GLTF_WRITE_POINTER_H

#include "gltf/write/writer.h"

typedef struct pointer_channel {
    const written_owner *owner;
    const char *path; /* from the owner */
    curve keys;
} pointer_channel;

typedef LIST(pointer_channel) pointer_channels;

/* For each material, the greatest key of its emission, by which its strength must be chosen. */
const float *brightest_emissions(load *ld, const document *doc);

/* Finds the keys, and warns of the tracks that glTF has no property for. It adds nothing to the file. */
pointer_channels find_pointer_channels(gltf_writer *w, const doc_clip *clip, lane_set *set);

/* Adds a channel and its sampler to an animation, given the accessor of its times. */
void write_pointer_channel(gltf_writer *w, json_t *animation, const pointer_channel *from, int32_t times);

#endif
