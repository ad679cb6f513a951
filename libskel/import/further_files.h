/* Reads the files that a load's options name besides the model. */
#ifndef SKEL_FURTHER_FILES_H
#define SKEL_FURTHER_FILES_H

#include "recipe/recipe.h"

input *open_or_fail(load *ld, const char *path);

/* Adds their meshes and clips, and gives every clip a name of its own. `baked_model` is what the model was read from,
 * or NULL, as may `listing` be. `stage_ends` has the load's progress after each clip file. */
void add_further_files(load *ld, document *model, const skel_asset *baked_model, const recipe *listing,
                       const float *stage_ends);

#endif
