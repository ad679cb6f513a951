/* simdjson, for C. Nothing here throws, or calls what could jump out of a load. */
#ifndef SKEL_JSON_PARSER_H
#define SKEL_JSON_PARSER_H

#include <skel/base.h>

SKEL_BEGIN_C

typedef enum parsed_kind {
    PARSED_NULL,
    PARSED_FALSE,
    PARSED_TRUE,
    PARSED_INTEGER,
    PARSED_REAL,
    PARSED_STRING,
    PARSED_ARRAY,
    PARSED_OBJECT
} parsed_kind;

enum {
    PARSER_PADDING = 64, /* the parser looks this many bytes past its text */
    PARSER_MOST_VALUES = 1 << 29,
    FEW_MEMBERS = 16
};

/* A JSON value that never changes. */
typedef struct parsed {
    const char *key; /* NULL unless it is a member of an object */
    union {
        int64_t integer;
        double real;
        const char *text;
        const struct parsed *inner; /* elements or members, in the order of the file */
    };
    uint32_t count; /* of those, or of a string's bytes */
    unsigned kind : 3;
    /* In an object of more than FEW_MEMBERS, the nth member says here which would be the nth by a stable sort of keys.
     */
    unsigned sorted : 29;
} parsed;

typedef enum parser_outcome { PARSER_DONE, PARSER_REFUSED, PARSER_TOO_DEEP, PARSER_NO_MEMORY } parser_outcome;

/* Writes each value of the text, from the outermost at `values[0]`. Their strings need at most `size` bytes. */
parser_outcome parser_run(const unsigned char *text, size_t size, size_t deepest, parsed *values, char *strings);

SKEL_END_C

#endif
