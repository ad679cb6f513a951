/* The properties that KHR_animation_pointer names and that tracks hold, for both reading and writing. */
#ifndef SKEL_GLTF_POINTERS_H
#define SKEL_GLTF_POINTERS_H

#include "gltf/format.h"

/* How a property's numbers become the floats of its owner's struct. */
typedef enum pointer_rule {
    RULE_PLAIN,
    RULE_FRACTION,  /* the same, from 0 to 1 */
    RULE_LENGTH,    /* in the file's unit */
    RULE_INTENSITY, /* over pi */
    RULE_EMISSION,  /* times the strength */
    RULE_UV_OFFSET, /* the last column of a uv_transform */
    /* These share their floats with another property. */
    RULE_STRENGTH,   /* times each part of the emissive colour */
    RULE_UV_SCALE,   /* of the first two columns of a uv_transform */
    RULE_UV_ROTATION /* likewise */
} pointer_rule;

typedef struct pointer_row {
    skel_track_kind kind;
    const char *path; /* from the owner */
    const char *name; /* of its tracks, after the owner's */
    size_t offset;    /* in the owner's struct */
    uint32_t count;   /* of the property's numbers */
    pointer_rule rule;
} pointer_row;

/* They end with one that has no path. */
extern const pointer_row pointer_rows[];

/* The pointer to the list that has the owners of a kind of track, such as "/materials". */
const char *pointer_list(skel_track_kind kind);

/* How many floats a property sets, and where each is in its owner's struct. */
uint32_t pointer_float_count(const pointer_row *row);
size_t pointer_float_offset(const pointer_row *row, uint32_t index);

/* The value at the first `length` characters of a path such as "spot/innerConeAngle", or NULL. */
json_t *value_at_path(load *ld, const json_t *from, const char *path, size_t length);

/* The length of a path without its last part. */
static inline size_t parent_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) : 0;
}

#endif
