/* The steps from a block to an asset that can be played.
 *
 * Each takes over the asset that it is given, and returns the one to go on with, or NULL. `path` is for messages. */
#ifndef SKEL_OPEN_H
#define SKEL_OPEN_H

#include "asset/layout.h"

/* An asset with room for a block, which is not zeroed. */
skel_asset *skel_asset_allocate(size_t block_size, const skel_allocator *allocator, skel_error *error);

/* Makes what a sound block does not hold ready for use: its public structs, its graph and its modifiers (unpack.c). */
skel_asset *skel_asset_unpack(skel_asset *asset, const char *path, skel_error *error);

/* Converts a block of version 1 whose checksum is right, but which may be unsound (version1/). */
skel_asset *skel_asset_from_version_1(skel_asset *asset, const char *path, skel_error *error);

#endif
