/* What is wrong with a model that loads: the findings of `skel check`, which the viewer shows too. */
#ifndef SKEL_TOOL_FAULTS_H
#define SKEL_TOOL_FAULTS_H

#include "../scene.h"

/* Prints each fault and adds it to the scene's warnings. Euler flips are found only if the scene has its keys. */
void find_faults(scene *subject, const settings *chosen);

#endif
