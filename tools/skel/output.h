/* A file that replaces its target only once all of it is on the disk. */
#ifndef SKEL_TOOL_OUTPUT_H
#define SKEL_TOOL_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Writes the contents. It reports its own failures, except those of the stream, which are found afterwards. */
typedef bool output_writer(FILE *stream, const void *contents);

/* On failure, reports why and leaves whatever was at `path` as it was. */
bool output_write(const char *path, output_writer *writer, const void *contents);

/* Whether both lead to one file or folder that exists. Either may be NULL. */
bool is_same_file(const char *path, const char *other);

/* Flushes a stream, and reports under `name` if any write to it has failed. */
bool output_flush(FILE *stream, const char *name);

#endif
