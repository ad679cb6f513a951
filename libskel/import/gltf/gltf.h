/* Reads glTF 2.0, as JSON or GLB, into a document, and writes a document as either. */
#ifndef SKEL_GLTF_H
#define SKEL_GLTF_H

#include "document/document.h"
#include "load/input.h"

#include <skel/convert.h>

/* With `clips_only`, the document gets nodes, tracks and clips, but no meshes or images. Unless `node_numbers` is NULL,
 * it gets the document's node, or SKEL_NONE, for each of the file's. */
document *gltf_read(input *from, bool clips_only, const int32_t **node_numbers);

/* Uses the document's meshes up. The result comes from the caller's allocator, and nothing fails once it exists. */
skel_gltf *gltf_write(load *ld, const document *doc, const skel_convert_options *options);

#endif
