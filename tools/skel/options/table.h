/* The command's own options. Those of the load have a table in the library, which a recipe shares. */
#ifndef SKEL_TOOL_OPTIONS_TABLE_H
#define SKEL_TOOL_OPTIONS_TABLE_H

#include "settings.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields come as a row of the table reads */
typedef struct option_row {
    unsigned group;
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *help;
    const char *expected; /* what a wrong value is told it should be */

    /* Stores the value in `field`, or returns false. It may cut the text into pieces and keep them. */
    bool (*read)(char *text, const struct option_row *row, void *field);
    size_t offset; /* of that field in the settings; 0 for a reader that takes them all */

    const char *const *choices; /* for read_choice and read_flags: in the order of an enum or of bits, and then NULL */
    double least, most;         /* for numbers */
    char letter;                /* of its short form, or 0 */
} option_row;

/* They end with one that has no name. */
extern const option_row option_rows[];

#endif
