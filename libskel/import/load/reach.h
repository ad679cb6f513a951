/* Which files a model may make a load read. A model comes from a stranger, and what it reads can end up in an output
 * that is passed on, so it reaches only what was probably shipped with it. docs/files.md has the rules. */
#ifndef SKEL_REACH_H
#define SKEL_REACH_H

#include "load/load.h"

typedef enum link_kind { LINK_DATA, LINK_IMAGE } link_kind;

/* All its paths are as resolved_path gives them. */
typedef struct reach {
    const char *own, *parent; /* the model's folder, and the one above it */
    bool own_is_personal, parent_is_personal;
    LIST(const char *) image_folders;
} reach;

/* The reach of a model in `folder`, which is "" or ends in a separator. */
reach reach_from(load *ld, const char *folder);

/* `path` is as resolved_path gives it. */
bool reach_allows(const reach *self, const char *path, link_kind kind);

/* Whether `path` leads to a regular file within reach, once symbolic links are followed. */
bool reach_has_file(load *ld, const reach *self, const char *path, link_kind kind);

/* A path with no ".", ".." or symbolic link, or NULL if it leads nowhere. The caller's file system cannot be asked, so
 * its paths are only normalised. */
const char *resolved_path(load *ld, const char *path);

#endif
