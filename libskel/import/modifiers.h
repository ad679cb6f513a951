/* Settles which modifiers a model has. */
#ifndef SKEL_IMPORT_MODIFIERS_H
#define SKEL_IMPORT_MODIFIERS_H

#include "recipe/recipe.h"

/* They are those that it was baked with, or else its avatar's springs, with the recipe's in their place where that has
 * any. `listing` may be NULL. The nodes that they name are kept, and those that they move become joints. */
void add_modifiers(load *ld, const recipe *listing, document *model);

#endif
