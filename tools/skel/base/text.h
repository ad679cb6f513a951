/* Printing. Names and paths come from strangers' files, so every line that holds one goes through here. */
#ifndef SKEL_TOOL_TEXT_H
#define SKEL_TOOL_TEXT_H

#include "allocate.h"

#include <skel/base.h>

#include <stdio.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The result is the caller's to free. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);

/* Lengthens a result of text_format. */
void text_append(char **text, const char *format, ...) PRINTF_LIKE(2);

static inline const char *plural(int count) {
    return count == 1 ? "" : "s";
}

/* Replaces each byte that is not part of valid UTF-8 with '?'. */
void text_make_valid(char *text);

/* The same, and for control characters too, which could command a terminal or start a new line in a file. */
void text_make_printable(char *text);

/* The number of characters in valid UTF-8. */
int text_length(const char *text);

/* Prints the text, made printable, and a newline. */
void print_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* From now on, each line that this thread prints to standard error is also added to `*log`, a result of text_format.
 * NULL ends that. */
void text_keep_messages(char **log);

/* Prints "place: error: ..." to standard error, and returns false. `place` is a path, or NULL for the command. */
bool report_error(const char *place, const char *format, ...) PRINTF_LIKE(2);

/* The same for an error of the library's that names no place. */
bool report_failure(const char *place, const skel_error *error);

#endif
