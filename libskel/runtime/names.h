/* Matches the names of two skeletons. */
#ifndef SKEL_NAMES_H
#define SKEL_NAMES_H

#include <skel/skeleton.h>

#include <string.h>

/* Exporters swap these for one another. */
#define NAME_SEPARATORS "_-. :|"

static inline const char *without_namespace(const char *name) {
    for (const char *c = name; *c; c++)
        if ((*c == ':' || *c == '|') && c[1]) name = c + 1;
    /* Some programs drop the colon of Mixamo's "mixamorig:" or "mixamorig1:". */
    if (strncmp(name, "mixamorig", 9) == 0) name += 9 + strspn(name + 9, "0123456789");
    return name;
}

/* The first `count` nodes, or tracks, of a skeleton. */
typedef struct name_list {
    const skel_skeleton *skeleton;
    int count;
    bool of_tracks;
} name_list;

/* For each of `wanted` whose match is SKEL_NONE, finds one of `offered` that is not yet taken. Namesakes pair up in
 * order. Returns false if there is no memory. */
bool skel_match_names(name_list wanted, name_list offered, int32_t *matches, const skel_allocator *allocator,
                      skel_error *error);

static inline void clear_matches(int32_t *matches, int count) {
    for (int i = 0; i < count; i++) matches[i] = SKEL_NONE;
}

static inline bool any_match(const int32_t *matches, int count) {
    while (count > 0 && matches[count - 1] == SKEL_NONE) count--;
    return count > 0;
}

/* Matches tracks, for a retarget and an attachment alike. */
bool skel_match_tracks(const skel_skeleton *wanted, const skel_skeleton *offered, int32_t *matches,
                       const skel_allocator *allocator, skel_error *error);
void skel_copy_matched_tracks(const skel_skeleton *wanted, const int32_t *matches, const float *offered, float *out);

#endif
