/* What the readers of a recipe's modifiers share. */
#ifndef SKEL_RECIPE_MODIFIERS_H
#define SKEL_RECIPE_MODIFIERS_H

#include "recipe/recipe.h"

/* The text of a field, which must be a node's name; or NULL if it is absent. */
const char *recipe_node_name(field of, const document *model);

/* Writes nothing if it is absent. */
void recipe_vector(field of, float out[3]);

/* Whether it is there, and not `false`. */
bool recipe_is_wanted(field of);

/* "springs" and "colliders" (springs.c). */
void recipe_change_springs(field root, const document *model, skel_modifier_plan *plan);

#endif
