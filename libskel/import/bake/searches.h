/* Makes the search data of a graph's motion matching, from the baked clips. */
#ifndef SKEL_SEARCHES_H
#define SKEL_SEARCHES_H

#include "bake/blob.h"

/* Fills the empty section that a document with such a graph has. All else of the block must have been written, and its
 * `sections` must still be open. */
void bake_searches(blob *out, section *sections, size_t count);

#endif
