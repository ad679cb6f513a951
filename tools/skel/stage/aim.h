/* Points the orbit as `skel render` is asked to. */
#ifndef SKEL_TOOL_AIM_H
#define SKEL_TOOL_AIM_H

#include "camera.h"
#include "options/settings.h"

/* Turns it to --angle, and moves it to where its extent fills the picture from there, or all round a turntable. */
void aim_camera(orbit *camera, const settings *chosen, float aspect);

#endif
