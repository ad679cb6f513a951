/* Outlines any shape through the stencil buffer. */
#ifndef SKEL_TOOL_OUTLINE_H
#define SKEL_TOOL_OUTLINE_H

#include <cglm/struct.h>

/* Draws the shape in the outline's colour, moved by `shift` in clip space. */
typedef bool shape_drawer(const void *user, vec2s shift);

/* The outline shows through whatever is in front. `size` is its width and height in clip space. */
bool outline_draw(shape_drawer *draw, const void *user, vec2s size);

#endif
