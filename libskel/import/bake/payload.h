/* Finds what each joint and morph weight moves, from which bake and the glTF writer both take their error budgets. */
#ifndef SKEL_PAYLOAD_H
#define SKEL_PAYLOAD_H

#include "bake/rig.h"

/* A mesh's palette: in the order of its first instance's joints, less the entries that have neither joint nor vertex.
 */
typedef struct mesh_palette {
    uint32_t entry_count;
    uint32_t *entry_sources; /* for each entry, its index in the document */
    box *entry_boxes;        /* of the vertices that each entry influences, however they morph */
    float morph_reach;       /* the sum of each target's longest shift */
} mesh_palette;

/* Adds the vertices of every instance to the rig's payloads and tracks. Returns a palette for each mesh. */
const mesh_palette *rig_add_meshes(load *ld, rig *joints);

#endif
