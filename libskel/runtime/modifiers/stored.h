/* A plan of modifiers as bytes, which is how an asset holds it. All is by name and right-handed, so the bytes outlast
 * any rebake. The importer reads and writes them too. */
#ifndef SKEL_MODIFIERS_STORED_H
#define SKEL_MODIFIERS_STORED_H

#include "graph/stored.h"

#include <skel/modifiers.h>

#define SECTION_MODIFIERS "MODS"

/* Returns the size of the bytes, and writes them unless `bytes` is NULL. */
size_t skel_modifier_plan_write(const skel_modifier_plan *plan, void *bytes);

/* From bytes that may be unsound. The plan's texts point into them. `path` is for messages. */
bool skel_modifier_plan_read(const void *bytes, size_t size, const char *path, plan_memory memory,
                             skel_modifier_plan *out, skel_error *error);

/* As skel_modifiers_create, from such bytes. */
skel_modifiers *skel_modifiers_read(const skel_asset *asset, const void *bytes, size_t size, const char *path,
                                    skel_error *error);

#endif
