/* Imports the files of the command line, keeping the user informed. */
#ifndef SKEL_TOOL_LOAD_H
#define SKEL_TOOL_LOAD_H

#include "settings.h"

#include <jansson.h>

/* Prints each warning and appends it to the array `warnings`, and the path of each file that is opened to `files`. On
 * failure, prints why and returns NULL. */
skel_asset *load_asset(const settings *chosen, json_t *warnings, json_t *files);

#endif
