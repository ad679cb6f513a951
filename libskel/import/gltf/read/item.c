/* Typed access to the file's JSON. */
#include "gltf/read/reader.h"

#include "evaluate/stack.h"

#include <math.h>

static item whole_list(const gltf_reader *r, const char *list) {
    return member(strcmp(list, "lights") == 0 ? extension(r->root, LIGHTS_EXTENSION) : r->root, list);
}

item listed_item(const gltf_reader *r, const char *list, size_t index) {
    return (item){element_at(whole_list(r, list), index).json, list, index};
}

size_t listed_count(const gltf_reader *r, const char *list) {
    return length_of(whole_list(r, list));
}

static bool is_size(const json_t *json) {
    const double number = json_number_value(json);
    return json_is_number(json) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

item referent(gltf_reader *r, item reference, const char *list) {
    const double index = json_number_value(reference.json);
    const item found = is_size(reference.json) ? listed_item(r, list, (size_t)index) : (item){NULL, list, 0};
    if (json_is_object(found.json)) return found;
    if (reference.json)
        WARN(r, SKEL_WARNING_REFERENCE, reference, "refers to %s[%.0f], but that is none of the file's %zu %s", list,
             json_is_number(reference.json) ? index : NAN, listed_count(r, list), list);
    return (item){NULL, list, 0};
}

size_t size_or(gltf_reader *r, item of, const char *key, size_t fallback) {
    const json_t *json = member(of, key).json;
    if (json && !is_size(json)) FAIL(r, of, "has a \"%s\" that is not a whole number from 0 to 2^32", key);
    return json ? (size_t)json_number_value(json) : fallback;
}

static bool is_sound(const json_t *json) {
    return json_is_number(json) && fabs(json_number_value(json)) < LARGEST_LENGTH;
}

float number_or(gltf_reader *r, item of, const char *key, float fallback) {
    const json_t *json = member(of, key).json;
    if (is_sound(json)) return (float)json_number_value(json);
    if (json) WARN(r, SKEL_WARNING_VALUE, of, "has a \"%s\" that is huge or no number; it is ignored", key);
    return fallback;
}

bool read_numbers(gltf_reader *r, item of, const char *key, float *out, size_t count) {
    const item array = member(of, key);
    if (!array.json) return false;
    bool is_usable = length_of(array) == count;
    for (size_t i = 0; is_usable && i < count; i++) is_usable = is_sound(element_at(array, i).json);
    for (size_t i = 0; is_usable && i < count; i++) out[i] = (float)json_number_value(element_at(array, i).json);
    if (!is_usable)
        WARN(r, SKEL_WARNING_VALUE, of, "has a \"%s\" that is not %zu usable numbers; it is ignored", key, count);
    return is_usable;
}

const char *string_or(item of, const char *key, const char *fallback) {
    const char *text = json_string_value(member(of, key).json);
    return text && *text ? text : fallback;
}

const char *item_name(gltf_reader *r, item of) {
    const char *name = string_or(of, "name", NULL);
    return name ? name : load_format(r->ld, "%zu", of.index);
}

int choice_of(item of, const char *key, const char *const *words, size_t count, int fallback) {
    const char *word = string_or(of, key, NULL);
    if (!word) return fallback;
    for (size_t i = 0; i < count; i++)
        if (words[i] && strcmp(words[i], word) == 0) return (int)i;
    return SKEL_NONE;
}
