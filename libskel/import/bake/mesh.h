/* Bakes meshes and their instances. */
#ifndef SKEL_BAKE_MESH_H
#define SKEL_BAKE_MESH_H

#include "bake/payload.h"

/* Uses up the mesh's vertices. */
void bake_mesh(blob *out, doc_mesh *mesh, const mesh_palette *palette, skel_mesh *baked);

/* Writes meshes and instances (instance.c). */
void bake_instances(blob *out, const rig *joints, const mesh_palette *palettes, asset_block *block);

/* ---- batches.c ---- */

/* An order of a skinned mesh's vertices in which neighbours mostly follow the same palette entries. */
uint32_t *order_for_batches(load *ld, const doc_mesh *mesh, const uint32_t *entry_numbers);

void bake_batches(blob *out, const uint32_t *first_influence, const skel_influence *influences, skel_mesh *baked);

#endif
