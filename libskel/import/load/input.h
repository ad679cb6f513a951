/* A file that is being read from start to end, wherever it lives. */
#ifndef SKEL_INPUT_H
#define SKEL_INPUT_H

#include "load/load.h"

/* Of one file, and of all that is unpacked from one archive. */
#define FILE_SIZE_LIMIT ((uint64_t)1 << 31)

typedef struct input {
    load *ld;
    const char *path;
    skel_files files;
    void *handle;  /* NULL once closed */
    uint64_t size; /* UINT64_MAX for a pipe */
    uint64_t position;
    unsigned char head[256]; /* its first bytes, padded with zeros, by which to tell its format */
    size_t head_size;
} input;

/* Opens a file of the load's file system, or returns NULL. It is closed when the load ends, if not before. */
input *input_open(load *ld, const char *path);

/* Opens a file of another file system. */
input *input_open_with(load *ld, const skel_files *files, const char *path);

input *input_from_memory(load *ld, const char *path, const void *bytes, size_t size);

/* Fills `buffer`, unless the file ends first. Returns the number of bytes. */
size_t input_read(input *from, void *buffer, size_t size);

/* Reads the whole file into the load's memory, and closes it. */
void *input_read_all(input *from, size_t *size);

void input_close(input *from);

#endif
