/* The files that a run reads: no output may replace one, and the user hears of those that come from elsewhere. */
#ifndef SKEL_TOOL_INPUTS_H
#define SKEL_TOOL_INPUTS_H

#include "scene.h"

/* Fails, and reports it, if `output` is a file that the scene or another model of the run is made from, since no output
 * holds all that its inputs do. `output` may be NULL. */
bool inputs_are_spared(const scene *subject, const settings *chosen, const char *output);

/* Loads each model, and returns the `run_inputs` of the settings, for the caller to release. */
json_t *inputs_of_models(const path_list *models, const settings *chosen);

/* Names each file that went into the scene from outside the model's folder, unless the user has named it. */
void inputs_name_outsiders(const scene *subject, const settings *chosen);

#endif
