/* Matches the names of two hierarchies, for the runtime and the importer alike. */
#ifndef SKEL_NAMES_H
#define SKEL_NAMES_H

#include <skel/skeleton.h>

/* How surely a node is part of a rig. A file with no skin does not mark its bones, but it moves them. */
typedef enum node_role { ROLE_FIXED, ROLE_MOVING, ROLE_BONE } node_role;

typedef struct named {
    const char *name;
    node_role role;
} named;

typedef struct name_list {
    named (*at)(const void *context, int index);
    const void *context;
    int count;
} name_list;

typedef struct name_key {
    uint64_t key;
    int32_t index; /* SKEL_NONE once it is taken */
} name_key;

/* For each of `wanted` whose match is SKEL_NONE, finds one of `offered` that is not yet taken: by its exact name, else
 * without case and separators, else also without a namespace and the prefix that most bones share. All three are tried
 * among bones first, then among all that moves, and last among all, since a mesh is often named after a bone. Namesakes
 * pair up in order. `scratch` has room for both lists. */
void skel_match_names(name_list wanted, name_list offered, name_key *scratch, int32_t *matches);

/* The one of `offered` that a name given by a user means, by the same rules, or SKEL_NONE. `scratch` has room for one
 * more than the list. */
int32_t skel_find_name(const char *name, name_list offered, name_key *scratch);

static inline void clear_matches(int32_t *matches, int count) {
    for (int i = 0; i < count; i++) matches[i] = SKEL_NONE;
}

#endif
