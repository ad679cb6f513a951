/* Bakes meshes and their instances. */
#ifndef SKEL_BAKE_MESH_H
#define SKEL_BAKE_MESH_H

#include "bake/rig.h"

/* What a baked mesh tells its instances. */
typedef struct baked_mesh {
    uint32_t entry_count;
    uint32_t *entry_sources; /* for each entry of the palette, its index in the document */
    box *entry_boxes;        /* of the vertices that each entry influences, however they morph */
    float morph_reach;       /* the sum of each target's longest delta */
} baked_mesh;

/* Orders the palette to suit `first_instance`. Uses up the mesh's vertices. */
baked_mesh bake_mesh(blob *out, const rig *joints, doc_mesh *mesh, const doc_instance *first_instance,
                     skel_mesh *baked);

/* Writes meshes and instances, and adds their vertices to the rig's burdens (instance.c). */
void bake_instances(blob *out, rig *joints, asset_block *block);

/* ---- batches.c ---- */

/* An order of a skinned mesh's vertices in which neighbours mostly follow the same palette entries. */
uint32_t *order_for_batches(load *ld, const doc_mesh *mesh, const uint32_t *entry_numbers);

void bake_batches(blob *out, const uint32_t *first_influence, const skel_influence *influences, skel_mesh *baked);

#endif
