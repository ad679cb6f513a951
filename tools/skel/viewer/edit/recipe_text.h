/* Lays a recipe out as a person would write it. */
#ifndef SKEL_TOOL_RECIPE_TEXT_H
#define SKEL_TOOL_RECIPE_TEXT_H

#include <jansson.h>

/* Keys stay in their order, and what fits on a line gets one. The caller frees the text. */
char *recipe_text(json_t *recipe);

#endif
