/* What is wrong with a model that loads: the findings of `skel check`, which the viewer shows too. */
#ifndef SKEL_TOOL_FAULTS_H
#define SKEL_TOOL_FAULTS_H

#include "scene/scene.h"

/* Prints each fault and adds it to the scene's warnings. The scene needs its keys, to find Euler flips and to tell a
 * jump that is meant from a pop. */
void find_faults(scene *subject, const settings *chosen);

#endif
