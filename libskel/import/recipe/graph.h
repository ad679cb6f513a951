/* What the readers of a graph's nodes share. */
#ifndef SKEL_RECIPE_GRAPH_H
#define SKEL_RECIPE_GRAPH_H

#include "recipe/recipe.h"

#include <skel/graph.h>

#include <float.h>

/* In a plan, 0 asks for the default. */
static inline float not_default(float value) {
    return value != 0 ? value : FLT_MIN;
}

static inline float amount_in_plan(field of) {
    return of.json ? not_default(field_amount(of, 0)) : 0;
}

/* ---- steered.c ---- */

/* Makes a clip's node a warped one, if it has "warp". */
void recipe_read_warps(field of, skel_graph_node *node);

/* Also gives the document the empty section that bake is to fill. */
void recipe_read_match(field of, document *model, skel_graph_node *node);

#endif
