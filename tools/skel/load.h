/* Imports the files of the command line, keeping the user informed. */
#ifndef SKEL_TOOL_LOAD_H
#define SKEL_TOOL_LOAD_H

#include "scene.h"

#include <skel/convert.h>

/* Starts a scene with its asset, warnings, files and keys, or its error. Prints the warnings and the error. Close the
 * scene in either case. */
bool load_asset(const settings *chosen, scene *into);

/* The same, but the scene gets no asset. Returns NULL on failure. */
skel_gltf *load_as_gltf(const settings *chosen, const skel_convert_options *conversion, scene *into);

#endif
