/* Finds the model in a zip archive, as download sites pack them. */
#ifndef SKEL_ZIPPED_H
#define SKEL_ZIPPED_H

#include "load/archive.h"

/* Opens the model in an archive, whose other entries archive_of then gives. For COLLADA, whose reader follows a
 * manifest, the result is the archive itself. */
input *zipped_model(input *file);

#endif
