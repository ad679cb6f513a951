#include "fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool skel_fail(skel_error *error, skel_error_code code, const char *format, ...) {
    if (!error) return false;
    *error = (skel_error){.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f) *c = '?';
    return false;
}

void *skel_allocate(const skel_allocator *allocator, size_t size, skel_error *error) {
    void *memory = skel_allocator_resize(allocator, NULL, 0, size);
    if (memory) return memset(memory, 0, size);
    skel_fail(error, SKEL_ERROR_MEMORY, "there is no memory for %zu bytes", size);
    return NULL;
}
