#include "recipe/field.h"

#include "document/curve.h"

#include <skel/graph.h>

#include <math.h>

void field_fail(field at, const char *format, ...) {
    char message[sizeof at.ld->error.message];
    va_list arguments;
    va_start(arguments, format);
    format_into(message, sizeof message, format, arguments);
    va_end(arguments);
    load_fail(at.ld, SKEL_ERROR_DATA, field_file(at), "%s%s%s", at.path, *at.path ? ": " : "", message);
}

void field_fail_unknown(field at, const char *noun, nearest_name search) {
    if (!search.found) field_fail(at, "there is no %s \"%s\", nor any other", noun, search.wanted);
    field_fail(at, "there is no %s \"%s\"; the nearest is \"%s\"", noun, search.wanted, search.found);
}

static _Noreturn void fail_type(field at, const char *expected) {
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list", [JSON_STRING] = "text", [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a number",    [JSON_TRUE] = "true",    [JSON_FALSE] = "false", [JSON_NULL] = "null"};
    field_fail(at, "expected %s, but found %s", expected, names[json_typeof(at.json)]);
}

/* ---- Objects and lists ---- */

field field_member(field object, const char *key) {
    json_t *json = json_object_get(object.json, key);
    load_tick(object.ld, 50);
    return (field){object.ld, json, json && *object.path ? load_format(object.ld, "%.300s.%s", object.path, key) : key,
                   key};
}

field field_required(field object, const char *key) {
    const field member = field_member(object, key);
    if (!member.json) field_fail(object, "\"%s\" is missing", key);
    return member;
}

size_t field_count(field list) {
    return json_is_array(list.json) ? json_array_size(list.json) : list.json != NULL;
}

field field_item(field list, size_t index) {
    if (!json_is_array(list.json)) return list;
    load_tick(list.ld, 50);
    return (field){list.ld, json_array_get(list.json, index), load_format(list.ld, "%.300s[%zu]", list.path, index),
                   NULL};
}

bool field_next_member(field object, field *member) {
    if (object.json && !json_is_object(object.json)) fail_type(object, "an object");
    void *next = member->key ? json_object_iter_next(object.json, json_object_key_to_iter(member->key))
                             : json_object_iter(object.json);
    if (next) *member = field_member(object, json_object_iter_key(next));
    return next != NULL;
}

int index_among(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0) return i;
    return SKEL_NONE;
}

void field_check_keys(field object, const char *const *const *lists) {
    FOR_MEMBERS (member, object) {
        const char *const *const *list = lists;
        while (*list && index_among(member.key, *list) == SKEL_NONE) list++;
        if (*list) continue;
        nearest_name search = {.wanted = member.key};
        for (list = lists; *list; list++)
            for (const char *const *key = *list; *key; key++) nearest_offer(&search, *key);
        field_fail(member, "there is no key \"%s\" here; the nearest is \"%s\"", member.key, search.found);
    }
}

/* ---- Values ---- */

const char *field_text(field of) {
    if (of.json && !json_is_string(of.json)) fail_type(of, "text");
    if (of.json && !json_string_length(of.json)) field_fail(of, "the text is empty");
    return json_string_value(of.json);
}

double field_number(field of, double fallback) {
    if (!of.json) return fallback;
    if (!json_is_number(of.json)) fail_type(of, "a number");
    if (!(fabs(json_number_value(of.json)) <= LATEST_TIME)) field_fail(of, "the number is beyond the limit of 10^9");
    return json_number_value(of.json);
}

float field_amount(field of, float fallback) {
    const float amount = (float)field_number(of, fallback);
    if (amount < 0) field_fail(of, "the number is below 0");
    return amount + 0.0f; /* never -0 */
}

bool field_switch(field of, bool fallback) {
    if (of.json && !json_is_boolean(of.json)) fail_type(of, "true or false");
    return of.json ? json_is_true(of.json) : fallback;
}

int field_choice(field of, const char *noun, const char *const *words, int fallback) {
    if (!of.json) return fallback;
    nearest_name search = {.wanted = field_text(of)};
    const int index = index_among(search.wanted, words);
    if (index != SKEL_NONE) return index;
    while (*words) nearest_offer(&search, *words++);
    field_fail_unknown(of, noun, search);
}

unsigned field_root_parts(field of) {
    static const unsigned flags[] = {SKEL_ROOT_GROUND, SKEL_ROOT_YAW, SKEL_ROOT_HEIGHT};
    unsigned parts = 0;
    for (size_t i = 0; i < field_count(of); i++)
        parts |= flags[field_choice(field_item(of, i), "part of root motion", KEYS("ground", "yaw", "height"), 0)];
    return of.json && !parts ? SKEL_ROOT_NOTHING : parts;
}
