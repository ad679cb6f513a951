/* Finds the models in a folder. */
#ifndef SKEL_TOOL_MODELS_H
#define SKEL_TOOL_MODELS_H

#include "base/paths.h"

/* The models at any depth under a folder, in order, except hidden ones. It warns of each model of another format, and
 * of each link to a folder, that it passes over. Reports it and returns none if there are none or a folder cannot be
 * read. */
path_list folder_models(const char *folder);

/* Whether its extension is that of a format which skel reads. */
bool is_model_name(const char *path);

#endif
