/* Tells the caller of a load where a source file has its keys, which baking does not keep. */
#ifndef SKEL_KEYS_H
#define SKEL_KEYS_H

#include "bake/touched.h"

/* Calls skel_import_options.keyed, if there is one, for each joint that each clip has channels for. */
void report_keys(load *ld, joint_finder *finder);

#endif
