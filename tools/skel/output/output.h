/* A file that replaces its target only once all of it is on the disk. */
#ifndef SKEL_TOOL_OUTPUT_H
#define SKEL_TOOL_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Writes the contents. It reports its own failures, except those of the stream, which are found afterwards. */
typedef bool output_writer(FILE *stream, const void *contents);

/* On failure, reports why and leaves whatever was at `path` as it was. */
bool output_write(const char *path, output_writer *writer, const void *contents);
bool output_write_bytes(const char *path, const void *bytes, size_t size);

/* For an output that the user did not name, such as hero.glb beside hero.dae, which may be an artist's own export.
 * Fails, and reports it, if a file is there that does not have `mark` near its start. */
bool output_is_ours(const char *path, const char *mark);

/* Flushes a stream, and reports under `name` if any write to it has failed. */
bool output_flush(FILE *stream, const char *name);

#endif
