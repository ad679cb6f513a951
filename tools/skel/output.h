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

/* Flushes a stream, and reports under `name` if any write to it has failed. */
bool output_flush(FILE *stream, const char *name);

#endif
