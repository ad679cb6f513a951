/* Finds the files that a model points to, in its archive or within its reach. */
#ifndef SKEL_LINKS_H
#define SKEL_LINKS_H

#include "load/archive.h"
#include "load/reach.h"
#include "load/table.h"

/* The surroundings of one file that the user named. */
typedef struct links {
    load *ld;
    const char *path;
    const char *folder;           /* "" or ending in a separator */
    const char *own_image_folder; /* where the format keeps a model's images, as "name/", or NULL */
    archive *archive;             /* NULL unless the file is one */
    reach *limits;                /* NULL until a file is looked for */
    map listings;                 /* of folders, to find names whose case differs */
} links;

links links_around(load *ld, const char *path);

/* Finds a document or a buffer at the very path that `uri` names, whatever its case. `from` and the result are paths
 * within the archive, or else relative to the model's folder. Returns NULL if there is none. */
const char *links_find_document(links *around, const char *from, const char *uri);

/* Opens what links_find_document found. May return NULL. */
input *links_open_document(links *around, const char *document);

/* Finds an image that the document at `from` names, or else a namesake, of which it warns. One in an archive is read
 * at once. The caller warns if there is neither. */
skel_image links_find_image(links *around, const char *from, const char *uri);

#endif
