/* What is wrong with a graph that plays: states that cannot be reached or left, and clips that do not sync. */
#ifndef SKEL_TOOL_GRAPH_FAULTS_H
#define SKEL_TOOL_GRAPH_FAULTS_H

#include "intent.h"

/* Warns of them. Returns the PLAYED_ bits of each clip; the caller frees that. */
unsigned *find_graph_faults(scene *subject);

#endif
