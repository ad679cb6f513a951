/* Imports the files of the command line, keeping the user informed. */
#ifndef SKEL_TOOL_LOAD_H
#define SKEL_TOOL_LOAD_H

#include "scene.h"

#include <skel/convert.h>

/* Starts a scene with its asset, warnings, files and keys, or its error. Prints the warnings and the error. Close the
 * scene in either case. */
bool load_asset(const settings *chosen, scene *into);

/* The same for the model without its further files and cuts, to learn what it holds. It prints nothing. */
bool load_model_alone(const settings *chosen, scene *into);

/* Like load_asset, but the scene gets no asset. Returns NULL on failure. */
skel_gltf *load_as_gltf(const settings *chosen, const skel_convert_options *conversion, scene *into);

#endif
