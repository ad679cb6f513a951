/* Paths and URIs as text. Results are in the load's memory. */
#ifndef SKEL_PATH_H
#define SKEL_PATH_H

#include "load/load.h"

/* What follows the last '/' or '\'. */
const char *path_base(const char *path);

/* What precedes path_base: "" or something that ends in a separator. */
const char *path_folder(load *ld, const char *path);

/* The base name without its extension. */
const char *path_stem(load *ld, const char *path);

/* Drops each "." and "name/..", so that any ".." left are at the start. */
char *path_normalize(load *ld, const char *path);

/* The rest of a path that lies under `folder`, or NULL. Both are normalised. */
const char *path_within(const char *path, const char *folder);

/* Undoes %XX, and keeps a '%' that starts no such escape. */
char *uri_decode(load *ld, const char *uri, size_t length);

/* The path that a URI names, however badly it is written, with '/' between its parts. Says if it was absolute. */
char *uri_to_path(load *ld, const char *uri, bool decode, bool *absolute);

/* The value of a hexadecimal digit, or -1. */
int hex_digit(char digit);

/* A copy with ASCII letters in lower case, under any locale. */
char *lower_case(load *ld, const char *text);

#endif
