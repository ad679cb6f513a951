/* Reads a .skel file as a source, so that clips can be added to it, cut from it, or converted. */
#ifndef SKEL_BAKED_H
#define SKEL_BAKED_H

#include "asset/layout.h"
#include "document/document.h"
#include "load/input.h"

bool is_baked(const input *file);

/* Reads and validates the file. The asset is freed when the load ends, unless `*holder` has been set to NULL. */
skel_asset *baked_open(input *file, void ***holder);

/* A right-handed document that says what the asset does. */
document *baked_document(load *ld, const skel_asset *asset, const char *path);

/* Adds the asset's clips to a document of its nodes and tracks (clips.c). */
void add_baked_clips(load *ld, const skel_asset *asset, document *doc);

/* NULL for a clip that has none (notes.c). */
const struct doc_notes *baked_notes(load *ld, const skel_asset *asset, const skel_clip *clip);

/* Adds the asset's credit and sections (notes.c). */
void add_baked_sections(load *ld, const skel_asset *asset, document *doc);

/* Calls skel_import_options.keyed, if there is one, with the frames of each joint that moves (clips.c). */
void report_baked_keys(load *ld, const skel_asset *asset);

/* The stack of a baked node has these values, in this order. */
enum { BAKED_TRANSLATION, BAKED_ROTATION, BAKED_SHEAR, BAKED_SCALE, BAKED_VALUE_COUNT, MOST_BAKED_NUMBERS = 12 };

static const int baked_parts[BAKED_VALUE_COUNT] = {STREAM_TRANSLATION, STREAM_ROTATION, STREAM_SHEAR, STREAM_SCALE};

/* Where the three numbers of shear lie in that value's matrix. */
static const uint32_t shear_in_matrix[3] = {1, 2, 6};

#endif
