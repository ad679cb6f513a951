/* Searches, compares and copies values. */
#include "gltf/json/parsed.h"

static const parsed *search_sorted(const parsed *members, uint32_t count, const char *key) {
    const parsed *found = NULL;
    for (uint32_t low = 0, high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const parsed *probe = &members[members[middle].sorted];
        const int order = strcmp(probe->key, key);
        if (order == 0) found = probe;
        if (order <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return found;
}

const parsed *parsed_member(const parsed *object, const char *key) {
    if (!parsed_is(object, PARSED_OBJECT)) return NULL;
    if (object->count > FEW_MEMBERS) return search_sorted(object->inner, object->count, key);
    for (const parsed *each = object->inner + object->count; each-- != object->inner;)
        if (each->key[0] == key[0] && strcmp(each->key, key) == 0) return each;
    return NULL;
}

const parsed *parsed_next_member(const parsed *object, const parsed *previous) {
    if (!parsed_is(object, PARSED_OBJECT)) return NULL;
    for (const parsed *each = previous ? previous + 1 : object->inner; each < object->inner + object->count; each++)
        if (parsed_member(object, each->key) == each) return each;
    return NULL;
}

static bool has_members_of(const parsed *object, const parsed *other) {
    for (const parsed *each = NULL; (each = parsed_next_member(other, each));)
        if (!parsed_equal(each, parsed_member(object, each->key))) return false;
    return true;
}

static bool has_keys_of(const parsed *object, const parsed *other) {
    for (uint32_t i = 0; i < other->count; i++)
        if (!parsed_member(object, other->inner[i].key)) return false;
    return true;
}

bool parsed_equal(const parsed *a, const parsed *b) {
    if (a == b) return true;
    if (!a || !b || a->kind != b->kind || a->count != b->count) return false;
    switch (a->kind) {
    case PARSED_INTEGER: return a->integer == b->integer;
    case PARSED_REAL: return a->real == b->real;
    case PARSED_STRING: return memcmp(a->text, b->text, a->count) == 0;
    case PARSED_ARRAY:
        for (uint32_t i = 0; i < a->count; i++)
            if (!parsed_equal(&a->inner[i], &b->inner[i])) return false;
        return true;
    case PARSED_OBJECT: return has_members_of(a, b) && has_keys_of(b, a);
    default: return true;
    }
}

/* ---- Copying ---- */

/* Without what it contains. */
static json_t *bare_copy(load *ld, const parsed *value) {
    load_charge(ld, value->kind == PARSED_OBJECT   ? JSON_OBJECT_BYTES
                    : value->kind == PARSED_STRING ? JSON_VALUE_BYTES + (uint64_t)value->count
                                                   : JSON_VALUE_BYTES);
    load_tick(ld, 50);
    switch (value->kind) {
    case PARSED_FALSE: return json_false();
    case PARSED_TRUE: return json_true();
    case PARSED_INTEGER: return json_integer(value->integer);
    case PARSED_REAL: return json_real(value->real);
    case PARSED_STRING: return json_stringn_nocheck(value->text, value->count);
    case PARSED_ARRAY: return json_array();
    case PARSED_OBJECT: return json_object();
    default: return json_null();
    }
}

/* Each value joins its container before it is filled, so that a failure leaks nothing. */
static void copy_inner(load *ld, const parsed *from, json_t *to) {
    if (from->kind != PARSED_ARRAY && from->kind != PARSED_OBJECT) return;
    for (const parsed *each = from->inner; each < from->inner + from->count; each++) {
        json_t *added = bare_copy(ld, each);
        if (each->key ? json_object_set_new_nocheck(to, each->key, added) : json_array_append_new(to, added))
            load_fail(ld, SKEL_ERROR_MEMORY, (place){ld->path, 0}, "out of memory");
        copy_inner(ld, each, added);
    }
}

json_t *jansson_copy(load *ld, const parsed *value) {
    if (!value) return NULL;
    void **held = load_defer(ld, release_json);
    if (!(*held = bare_copy(ld, value))) load_fail(ld, SKEL_ERROR_MEMORY, (place){ld->path, 0}, "out of memory");
    copy_inner(ld, value, *held);
    return *held;
}
