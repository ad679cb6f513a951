/* Words a failure, for the runtime and the importer alike. */
#ifndef SKEL_FAILURE_H
#define SKEL_FAILURE_H

#include <skel/base.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* To MinGW, "printf" means the formats of Microsoft's old library, which lack %zu. */
#if defined(__MINGW_PRINTF_FORMAT)
#define PRINTF_FORMAT __MINGW_PRINTF_FORMAT
#else
#define PRINTF_FORMAT printf
#endif

#if defined(__GNUC__) || defined(__clang__)
#define PRINTF_LIKE(format_index) __attribute__((format(PRINTF_FORMAT, format_index, format_index + 1)))
#define VA_PRINTF_LIKE(format_index) __attribute__((format(PRINTF_FORMAT, format_index, 0)))
#else
#define PRINTF_LIKE(format_index)
#define VA_PRINTF_LIKE(format_index)
#endif

/* Makes text from a file safe to print: C0 and C1 controls, which a terminal would obey, become '?'. */
static inline char *without_controls(char *message) {
    for (unsigned char *c = (unsigned char *)message; *c; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) c[0] = c[1] = '?';
        if (*c < ' ' || *c == 0x7f) *c = '?';
    }
    return message;
}

/* Formats at `message`, and leaves no half of a UTF-8 character where it has to cut. */
VA_PRINTF_LIKE(3) static inline void format_into(char *message, size_t size, const char *format, va_list arguments) {
    if ((size_t)vsnprintf(message, size, format, arguments) < size) return;
    size_t end = size - sizeof "...";
    while (end > 0 && (message[end] & 0xc0) == 0x80) end--;
    memcpy(message + end, "...", sizeof "...");
}

/* Writes "file:line: error: ...". `file` may be NULL, and `line` 0. */
VA_PRINTF_LIKE(5)
static inline void write_error(skel_error *error, skel_error_code code, const char *file, int line, const char *format,
                               va_list arguments) {
    char *start = error->message, number[16] = "";
    const size_t size = sizeof error->message;
    if (line) snprintf(number, sizeof number, ":%d", line);
    const size_t used = (size_t)snprintf(start, size, "%.500s%s%serror: ", file ? file : "", number, file ? ": " : "");
    format_into(start + used, size - used, format, arguments);
    without_controls(start);
    error->code = code;
    error->line = line;
}

/* Returns false. `error` may be NULL. */
PRINTF_LIKE(4)
static inline bool skel_fail(skel_error *error, skel_error_code code, const char *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error) write_error(error, code, file, 0, format, arguments);
    va_end(arguments);
    return false;
}

#endif
