/* A file that is being read from start to end, wherever it lives. */
#ifndef SKEL_INPUT_H
#define SKEL_INPUT_H

#include "load/load.h"

/* Of one file, and of all that is unpacked from one archive. */
#define FILE_SIZE_LIMIT ((uint64_t)1 << 31)

/* Models shrink to a fifth or a tenth. One that is large and has shrunk far more is only there to waste time. */
enum { HARMLESS_SIZE = 64 << 20, MOST_SHRINKING = 100 };

/* Of XML elements, JSON arrays and objects, and FBX records. */
enum { DEEPEST_NESTING = 1024 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct byte_range {
    const unsigned char *bytes;
    size_t size;
} byte_range;

static inline bool starts_with(byte_range range, const char *start) {
    return range.size >= strlen(start) && memcmp(range.bytes, start, strlen(start)) == 0;
}

/* What follows UTF-8's byte order mark, if the text has one. */
static inline byte_range without_mark(byte_range range) {
    const size_t skipped = starts_with(range, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return (byte_range){range.bytes + skipped, range.size - skipped};
}

/* A little-endian number of 1, 2 or 4 bytes. Compilers make it one load. */
static inline uint32_t unsigned_at(const unsigned char *bytes, size_t width) {
    if (width == 1) return bytes[0];
    if (width == 2) return bytes[0] | (uint32_t)bytes[1] << 8;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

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
