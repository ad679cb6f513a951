/* What the parts of the builder share. It is a reader whose file is the caller's arrays, all of which it checks. */
#ifndef SKEL_BUILDING_H
#define SKEL_BUILDING_H

#include "document/document.h"

#include <skel/builder.h>

typedef struct building {
    load *ld;
    const skel_builder_model *model;
    document *doc;
    place whole;
    doc_value *(*parts)[SKEL_CHANNEL_TRACK]; /* of each node */
    doc_value **track_values;
    bool *is_added; /* for each track */
} building;

#define REFUSE(b, ...) load_fail((b)->ld, SKEL_ERROR_DATA, (b)->whole, __VA_ARGS__)

/* ---- check.c. `owner` and `member` say where a fault is, as in "clips[2]" and "channels". ---- */

/* Returns the count, unless it is negative or `items` is missing. */
size_t checked_count(building *b, const void *items, int count, const char *owner, const char *member);

/* Refuses an index that is not below `count`. */
size_t checked_index(building *b, int64_t index, int count, const char *owner, const char *member);

/* A copy, unless they are missing, huge or not finite. */
float *checked_floats(building *b, const float *numbers, size_t count, const char *owner, const char *member);

const char *name_or_index(building *b, const char *name, size_t index);

/* ---- rig.c and mesh.c ---- */

void build_nodes(building *b);
void build_track_values(building *b);
void build_meshes(building *b);

/* Adds a track as a morph weight of an instance, or of none. The second adds those that are left. */
void build_track(building *b, size_t index, int instance);
void build_free_tracks(building *b);
void build_clips(building *b);

#endif
