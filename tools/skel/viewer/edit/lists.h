/* A recipe's lists, for each of which a single item will do, and its numbers. */
#ifndef SKEL_TOOL_LISTS_H
#define SKEL_TOOL_LISTS_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* NULL past the end. */
static inline json_t *list_item(json_t *list, size_t index) {
    return json_is_array(list) ? json_array_get(list, index) : index == 0 ? list : NULL;
}

#define FOR_LIST(item, list)                                                                                           \
    for (json_t *item = NULL, *item##_items = (list); item##_items; item##_items = NULL)                               \
        for (size_t item##_index = 0; (item = list_item(item##_items, item##_index)); item##_index++)

/* Makes a member an array, to add to or take from. */
static inline json_t *list_to_change(json_t *owner, const char *key) {
    json_t *member = json_object_get(owner, key);
    if (!json_is_array(member)) json_object_set_new(owner, key, member ? json_pack("[O]", member) : json_array());
    return json_object_get(owner, key);
}

/* The place of that very item, or the array's size. */
static inline size_t list_index(const json_t *array, const json_t *item) {
    size_t index = 0;
    while (index < json_array_size(array) && json_array_get(array, index) != item) index++;
    return index;
}

/* The entry of "clips" that says where the motion comes from: this one, or the one inside its "mirror". */
static inline json_t *innermost(json_t *entry) {
    while (json_is_object(json_object_get(entry, "mirror"))) entry = json_object_get(entry, "mirror");
    return entry;
}

static inline const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static inline bool is_text(const json_t *value, const char *text) {
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static inline double number_in(const json_t *object, const char *key, double fallback) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

/* To 10 microseconds, which is short to read and still on its frame. */
static inline json_t *json_seconds(double seconds) {
    return json_real(round(seconds * 1e5) / 1e5 + 0.0);
}

#endif
