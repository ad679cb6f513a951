/* Finds the system's fonts. */
#ifndef SKEL_TOOL_FONTS_H
#define SKEL_TOOL_FONTS_H

#include <skel/base.h>

SKEL_BEGIN_C

/* `scale` times the first font's line height gives this one letters of the same size. */
typedef void font_user(const char *path, int face, float scale, void *user);

/* Calls `use` for the desktop's sans-serif font, and then for each further one that it takes to have all `count`
 * characters. */
void fonts_covering(const uint32_t *characters, size_t count, font_user *use, void *user);

SKEL_END_C

#endif
