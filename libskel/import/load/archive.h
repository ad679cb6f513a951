/* A zip archive, read through libzip. */
#ifndef SKEL_ARCHIVE_H
#define SKEL_ARCHIVE_H

#include "load/input.h"

typedef struct archive archive;

bool is_archive(const input *file);

/* Takes over `file`. Refuses an archive that would unpack to more than the limit. */
archive *archive_open(input *file);

/* The entry at `path`, ignoring case. Returns the entry's own path, or NULL. */
const char *archive_find_at(archive *zip, const char *path);

/* The same, or else the first entry with its base name. */
const char *archive_find(archive *zip, const char *path);

/* The path of the first entry that ends in `extension`, which is in lower case, or NULL. */
const char *archive_find_extension(archive *zip, const char *extension);

/* Opens an entry that one of the above has found. */
input *archive_read(archive *zip, const char *path);

#endif
