/* JSON that is only read. A character with many clips has megabytes of it, which jansson would take longer to parse
 * than all the rest of the load. What is to be edited or written again is copied into jansson's values. */
#ifndef SKEL_JSON_PARSED_H
#define SKEL_JSON_PARSED_H

#include "gltf/format.h"
#include "gltf/json/parser.h"

typedef struct parsed_text {
    parsed *root;
    size_t room; /* for values, from the root on */
} parsed_text;

/* PARSER_PADDING bytes must follow the text. Fails if it is broken, or nested deeper than DEEPEST_NESTING. */
parsed_text parse_json(load *ld, place where, byte_range text);
parsed_text parse_jansson_value(load *ld, place where, const json_t *value);

/* Gives back the values. Their strings live on. */
static inline void parsed_release(load *ld, parsed_text text) {
    RELEASE(ld, text.root, text.room);
}

/* ---- These accept NULL, and a value of any kind. ---- */

/* A copy that the load holds until it ends. */
json_t *jansson_copy(load *ld, const parsed *value);

static inline bool parsed_is(const parsed *value, parsed_kind kind) {
    return value && value->kind == kind;
}

/* Of members with one key, the last counts. */
const parsed *parsed_member(const parsed *object, const char *key);

/* The member that counts after `previous`, or the first if that is NULL. */
const parsed *parsed_next_member(const parsed *object, const parsed *previous);

/* Whether they are the same, with their members in any order. */
bool parsed_equal(const parsed *a, const parsed *b);

#endif
