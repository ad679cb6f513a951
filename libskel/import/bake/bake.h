/* Bake turns a document into an asset, and keeps every clip within the tolerance of its exact evaluation. */
#ifndef SKEL_BAKE_H
#define SKEL_BAKE_H

#include "bake/blob.h"
#include "bake/rig.h"
#include "document/document.h"

/* The asset comes from the caller's allocator, and nothing fails once it exists. */
skel_asset *bake(load *ld, const document *doc);

/* An asset with room for its block, from the caller's allocator. Nothing may fail before it is handed over. */
skel_asset *asset_allocate(load *ld, size_t block_size);

/* Takes over such an asset once its block is written, and has the runtime open that as it would any file. */
skel_asset *asset_open(load *ld, skel_asset *holder, size_t block_size, const char *path);

/* Writes the sections of a block (sections.c). */
void bake_sections(blob *out, const document *doc, const doc_section *body, asset_block *block);

/* It is empty unless the rig is a humanoid. This looks at the meshes, so it must come before they are baked. */
doc_section body_section(load *ld, const rig *joints);

/* Writes all of an asset's block but its checksum. */
asset_block *write_block(blob *from, void *memory, size_t size);

#endif
