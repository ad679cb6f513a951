/* The pose in which a model's skins were bound. */
#ifndef SKEL_TOOL_BIND_POSE_H
#define SKEL_TOOL_BIND_POSE_H

#include "scene/scene.h"

/* A borrowed scene in that pose. Joints that no skin uses are at rest under their parents. */
scene scene_in_bind_pose(const scene *subject);

#endif
