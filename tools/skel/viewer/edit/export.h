/* Runs `skel bake` or `skel convert` on a recipe that need not be saved, on a thread of its own. */
#ifndef SKEL_TOOL_EXPORT_H
#define SKEL_TOOL_EXPORT_H

#include <jansson.h>
#include <stdbool.h>

typedef struct export_job export_job;

/* Whether its extension is one that either command writes. */
bool export_can_write(const char *path);

/* `clips` has the names of those to keep as its keys, or is NULL for all. An SDL_USEREVENT follows its end. */
export_job *export_start(json_t *recipe, const char *recipe_path, json_t *clips, const char *output);

bool export_is_over(export_job *self);
float export_progress(export_job *self);

/* Cancels one that is not over, and frees it. Returns whether the file was written. `messages` gets the command's
 * warnings and errors, for the caller to free. */
bool export_end(export_job *self, char **messages);

#endif
