/* Lays arrays out in one block, depth first, and points spans at them.
 *
 * The arrays stay where they are, and may still be written, until blob_finish copies them. */
#ifndef SKEL_BLOB_H
#define SKEL_BLOB_H

#include "asset/layout.h"
#include "load/load.h"

typedef struct blob_piece {
    const char *bytes;
    size_t size, offset;
} blob_piece;

typedef struct blob {
    load *ld;
    size_t size;
    LIST(blob_piece) pieces;
    LIST(blob_piece) open; /* the pieces whose spans can still be set, outermost first */
} blob;

/* Starts a block with a zeroed struct of this size, and opens that. */
void *blob_begin(load *ld, blob *out, size_t root_size);

/* Appends an array and points `field` at it. `field` lies in an open piece; those opened since are thereby closed. */
void blob_link(blob *out, span *field, const void *items, size_t count, size_t size);
#define BLOB_LINK(out, field, items, count) blob_link(out, &(field), items, count, sizeof *(items))
#define BLOB_LINK_LIST(out, field, list) BLOB_LINK(out, field, (list).items, (list).count)

/* Appends a finished block, as bytes. */
void blob_link_block(blob *out, span *field, const void *block, size_t size);

/* `text` may be NULL. */
void blob_link_string(blob *out, span *field, const char *text);

/* Appends a zeroed array whose items hold spans, and opens it. */
void *blob_open(blob *out, span *field, size_t count, size_t size);
#define BLOB_OPEN(out, field, type, count) ((type *)blob_open(out, &(field), count, sizeof(type)))

/* Copies the block to `memory`, and fills that with zeros up to `size`. */
void *blob_finish(blob *out, void *memory, size_t size);

#endif
