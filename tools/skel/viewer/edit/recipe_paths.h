/* A recipe's paths, which start at its folder. */
#ifndef SKEL_TOOL_RECIPE_PATHS_H
#define SKEL_TOOL_RECIPE_PATHS_H

#include <jansson.h>

/* How the recipe at `recipe_path` names a file, whose path may have wildcards. */
json_t *recipe_path_to(const char *recipe_path, const char *file);

/* Makes the paths of a recipe that was at `from` right for `to`. */
void recipe_move(json_t *recipe, const char *from, const char *to);

/* A name beside a model that no file has, for the caller to free. */
char *recipe_path_beside(const char *model);

/* Adds load options, given as a recipe's keys with paths from the working folder, as a load would join them. */
void recipe_join_options(json_t *recipe, const char *recipe_path, json_t *options);

#endif
