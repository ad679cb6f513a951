/* The posed triangles of a scene as a Wavefront OBJ file. */
#ifndef SKEL_TOOL_OBJ_H
#define SKEL_TOOL_OBJ_H

#include "scene/scene.h"

bool obj_save(const char *path, const scene *subject);

#endif
