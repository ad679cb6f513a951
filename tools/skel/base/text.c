#include "text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format, va_list arguments) {
    char *text = NULL;
    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void text_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *head = *text, *tail = format_list(format, arguments);
    va_end(arguments);
    *text = text_format("%s%s", head, tail);
    free(head);
    free(tail);
}

static bool is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Returns the length in bytes of the first character, or 0 if it is not UTF-8. */
static size_t decode(const char *text, uint32_t *character) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char lead = (unsigned char)*text;
    *character = lead;
    if (lead < 0x80) return 1;
    if (lead < 0xC0 || lead >= 0xF8) return 0;

    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    *character &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text[i])) return 0;
        *character = *character << 6 | (text[i] & 0x3F);
    }
    bool surrogate = *character >= 0xD800 && *character <= 0xDFFF;
    return *character >= smallest[length] && *character <= 0x10FFFF && !surrogate ? length : 0;
}

static void repair(char *text, bool keep_controls) {
    while (*text) {
        uint32_t character;
        size_t length = decode(text, &character);
        bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
        if (length && (keep_controls || !control))
            text += length;
        else
            *text++ = '?';
    }
}

void text_make_valid(char *text) {
    repair(text, true);
}

void text_make_printable(char *text) {
    repair(text, false);
}

int text_length(const char *text) {
    int length = 0;
    for (; *text; text++) length += !is_continuation(*text);
    return length;
}

static _Thread_local char **message_log;

void text_keep_messages(char **log) {
    message_log = log;
}

void print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = format_list(format, arguments);
    va_end(arguments);
    text_make_printable(line);
    fprintf(stream, "%s\n", line);
    if (message_log && stream == stderr) text_append(message_log, "%s\n", line);
    free(line);
}

bool report_error(const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = format_list(format, arguments);
    va_end(arguments);
    print_line(stderr, "%s: error: %s", place ? place : "skel", cause);
    free(cause);
    return false;
}

bool report_failure(const char *place, const skel_error *error) {
    print_line(stderr, "%s: %s", place ? place : "skel", error->message);
    return false;
}
