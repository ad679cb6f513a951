/* Rotations between sets of axes, each known by the axis that points up. */
#ifndef SKEL_AXES_H
#define SKEL_AXES_H

#include "load/load.h"

skel_matrix axes_between(skel_axis from, skel_axis to);

/* From axes with `up` up to the result's, turned as the load's `facing` asks. That option names one of the axes of the
 * file as a whole, in which `file_up` is up. */
skel_matrix axes_for_load(load *ld, const char *path, skel_axis file_up, skel_axis up);

#endif
