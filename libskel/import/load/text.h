/* A text file as a whole, in UTF-8. */
#ifndef SKEL_LOAD_TEXT_H
#define SKEL_LOAD_TEXT_H

#include "load/input.h"

typedef struct text_file {
    char *start, *end; /* without a byte order mark; at `end` are a NUL and the padding that numbers.h asks for */
    char *memory;
    size_t capacity;
} text_file;

/* Whether the file starts with UTF-16's byte order mark. */
bool is_utf16(const input *from);

/* Reads the file and closes it. Refuses one with a NUL in it, so the text ends at its first. */
text_file text_file_read(input *from);
void text_file_release(load *ld, const text_file *text);

/* Whether a line ends with this character. That may be an LF, the LF of a CRLF, or a CR alone. */
static inline bool ends_line(const char *c) {
    return *c == '\n' || (*c == '\r' && c[1] != '\n');
}

/* How many lines end from `start` up to `end`. */
int count_line_ends(const char *start, const char *end);

/* How much of a word a message should quote, for "%.*s". */
int quoted_length(const char *word);

#endif
