/* A zip archive, read through libzip. */
#ifndef SKEL_ARCHIVE_H
#define SKEL_ARCHIVE_H

#include "load/input.h"

typedef struct archive archive;

bool is_archive(const input *file);

/* Takes over `file`, and gives the same archive if it is called again. Refuses one that would unpack to more than the
 * limit. */
archive *archive_open(input *file);

/* Makes the archives among the entries into folders, within the same limit. Returns whether there were any. */
bool archive_open_inner(archive *zip);

/* From now on, paths start in the folder of this entry. Returns its new path. */
const char *archive_enter_folder_of(archive *zip, const char *path);

/* The entry at `path`, ignoring case. Returns the entry's own path, or NULL. */
const char *archive_find_at(archive *zip, const char *path);

/* The same, or else the first entry with its base name. */
const char *archive_find(archive *zip, const char *path);

/* The path of the first entry that ends in `extension`, which is in lower case, or NULL. */
const char *archive_find_extension(archive *zip, const char *extension);

/* The largest file of the best format, or NULL. That is the character, where the others are its clips or props. */
const char *archive_best_model(archive *zip);

/* Says that `model` was chosen, if the archive has more model files than were read, which counts those it links to. */
void archive_warn_of_unread(archive *zip, const char *model, size_t read_count);

/* Opens an entry that one of the above has found. */
input *archive_read(archive *zip, const char *path);

/* The archive that a file was opened from, or NULL. */
archive *archive_of(const input *file);

#endif
