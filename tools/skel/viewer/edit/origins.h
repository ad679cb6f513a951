/* What a load has told of its recipe and of where each clip comes from. */
#ifndef SKEL_TOOL_ORIGINS_H
#define SKEL_TOOL_ORIGINS_H

#include <jansson.h>
#include <skel/import.h>

/* A zeroed one can be freed. */
typedef struct origins {
    json_t *recipe; /* NULL if the file is none */
    char *model;
    skel_clip_origin *clips;
    int count;
} origins;

origins origins_copy(const skel_origins *told);

/* Of a .skel file that was opened as it is, of which a load tells nothing. */
origins origins_of_baked(const skel_asset *asset, const char *path);

void origins_free(origins *self);

/* The value that the recipe gives a key for a clip, or NULL. */
const json_t *origins_key(const origins *self, int clip, const char *key);

#endif
