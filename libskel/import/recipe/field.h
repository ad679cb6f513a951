/* A value of a recipe that knows its place, such as `clips[3].events[0]`. Whatever is not as asked for fails there. */
#ifndef SKEL_RECIPE_FIELD_H
#define SKEL_RECIPE_FIELD_H

#include "load/table.h"
#include "nearest.h"

#include <jansson.h>

typedef struct field {
    load *ld;
    json_t *json;     /* NULL if it is absent */
    const char *path; /* "" for the whole recipe */
    const char *key;  /* of a member */
} field;

_Noreturn void field_fail(field at, const char *format, ...) PRINTF_LIKE(2);

/* Fails for a name that is not one of those that were offered to `search`. `noun` is such as "clip". */
_Noreturn void field_fail_unknown(field at, const char *noun, nearest_name search);

/* The recipe, for the messages of other modules. */
static inline place field_file(field of) {
    return (place){of.ld->path, 0};
}

field field_member(field object, const char *key);

/* A value that is no list counts as a list of itself, and one that is absent as an empty one. */
size_t field_count(field list);
field field_item(field list, size_t index);

/* The members of an object, in order; none if it is absent. Each walk starts with a zeroed `member`. */
bool field_next_member(field object, field *member);
#define FOR_MEMBERS(member, object) for (field member = {0}; field_next_member(object, &member);)

/* SKEL_NONE if it is not one of the words, which end in NULL. */
int index_among(const char *word, const char *const *words);

/* Fails unless it is an object whose keys are all among some lists. Each ends in NULL, and so do they. */
void field_check_keys(field object, const char *const *const *lists);
#define CHECK_KEYS(object, ...) field_check_keys(object, (const char *const *const[]){__VA_ARGS__, NULL})
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Returns the member, which must be there. */
field field_required(field object, const char *key);

/* Each of these gives NULL or `fallback` for an absent field. Text lives as long as the load, and is not empty. */
const char *field_text(field of);
double field_number(field of, double fallback);
float field_amount(field of, float fallback); /* not below 0 */
bool field_switch(field of, bool fallback);
int field_choice(field of, const char *noun, const char *const *words, int fallback);

/* SKEL_ROOT_ flags; 0 if it is absent. */
unsigned field_root_parts(field of);

#endif
