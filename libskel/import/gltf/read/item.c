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

item referent(gltf_reader *r, item reference, const char *list) {
    const double index = as_number(reference);
    const item found = is_size(reference) ? listed_item(r, list, (size_t)index) : (item){NULL, list, 0};
    if (is_object(found)) return found;
    if (reference.json)
        WARN(r, SKEL_WARNING_REFERENCE, reference, "refers to %s[%.0f], but that is none of the file's %zu %s", list,
             is_number(reference) ? index : NAN, listed_count(r, list), list);
    return (item){NULL, list, 0};
}

size_t size_or(gltf_reader *r, item of, const char *key, size_t fallback) {
    const item found = member(of, key);
    if (found.json && !is_size(found)) FAIL(r, of, "has a \"%s\" that is not a whole number from 0 to 2^32", key);
    return found.json ? (size_t)as_number(found) : fallback;
}

static bool is_sound(item of) {
    return is_number(of) && fabs(as_number(of)) < LARGEST_LENGTH;
}

float number_or(gltf_reader *r, item of, const char *key, float fallback) {
    const item found = member(of, key);
    if (is_sound(found)) return (float)as_number(found);
    if (found.json) WARN(r, SKEL_WARNING_VALUE, of, "has a \"%s\" that is huge or no number; it is ignored", key);
    return fallback;
}

bool read_numbers(gltf_reader *r, item of, const char *key, float *out, size_t count) {
    const item array = member(of, key);
    if (!array.json) return false;
    bool is_usable = length_of(array) == count;
    for (size_t i = 0; is_usable && i < count; i++) is_usable = is_sound(element_at(array, i));
    for (size_t i = 0; is_usable && i < count; i++) out[i] = (float)as_number(element_at(array, i));
    if (!is_usable)
        WARN(r, SKEL_WARNING_VALUE, of, "has a \"%s\" that is not %zu usable numbers; it is ignored", key, count);
    return is_usable;
}

const char *string_or(item of, const char *key, const char *fallback) {
    const char *text = as_string(member(of, key));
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
