#include "bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const case_names[CASE_COUNT] = {"sample_forward", "sample_seek", "blend2", "palette", "frame",
                                            "frame_mixed",    "frame_crowd", "skin",   "load"};

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("skel-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void *checked(void *made) {
    if (!made) FAIL("out of memory");
    return made;
}

void *allocate(size_t count, size_t size) {
    enum { CACHE_LINE = 64 };
    size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *memory = checked(aligned_alloc(CACHE_LINE, bytes));
    return memset(memory, 0, bytes);
}
