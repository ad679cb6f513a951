#include "references.h"

#include "common/wildcards.h"
#include "lists.h"

typedef struct renaming {
    const skel_asset *asset;
    const char *old, *name;
} renaming;

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(key, *keys) != 0) keys++;
    return *keys != NULL;
}

/* It keeps its place. */
static void rename_key(json_t *object, renaming change) {
    json_t *before = json_copy(object), *value;
    const char *key;
    json_object_clear(object);
    json_object_foreach(before, key, value) json_object_set(object, strcmp(key, change.old) ? key : change.name, value);
    json_decref(before);
}

static const char *pattern_of(const json_t *member) {
    return json_is_string(member) ? json_string_value(member) : text_in(member, "clip");
}

static bool lists(const json_t *member, const char *clip) {
    const char *pattern = pattern_of(member);
    return pattern && fits_wildcards(pattern, clip, strpbrk(pattern, "*?") != NULL);
}

/* The member of a node's "match" that decides for a clip, or NULL. */
static json_t *matching_member(json_t *node, const char *clip) {
    json_t *last = NULL;
    FOR_LIST (member, json_object_get(node, "match"))
        if (lists(member, clip)) last = member;
    return last;
}

/* A clip that a wildcard listed stays in the search, as it was there, under a name that the wildcard does not fit. */
static void keep_matched(json_t *node, renaming change) {
    json_t *before = matching_member(node, change.old);
    if (!before || before == matching_member(node, change.name)) return;
    int listed = 0;
    for (int i = 0; i < skel_asset_clip_count(change.asset); i++)
        listed += lists(before, skel_clip_name(skel_asset_clip(change.asset, i)));
    json_t *own = listed > 1 ? json_deep_copy(before) : before;
    json_string_set(json_is_string(own) ? own : json_object_get(own, "clip"), change.name);
    if (own != before) json_array_append_new(list_to_change(node, "match"), own);
}

/* Text in a node is a clip's name, except under the keys that name something else. */
static void rename_in_node(json_t *node, renaming change) {
    static const char *const of_other_things[] = {
        "name",   "start", "then",  "transitions", "velocity", "by",   "speed",  "weight", "mask", "pose",
        "repeat", "root",  "space", "warp",        "facing",   "tags", "joints", "stride", NULL};
    if (is_text(node, change.old)) json_string_set(node, change.name);
    for (size_t i = 0; i < json_array_size(node); i++) rename_in_node(json_array_get(node, i), change);
    keep_matched(node, change);
    const char *key;
    json_t *value;
    json_object_foreach(node, key, value) {
        if (strcmp(key, "states") == 0) {
            for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
                rename_in_node(json_object_iter_value(at), change);
        } else if (json_is_object(value) && is_among(key, (const char *const[]){"blend", "mix", NULL})) {
            rename_key(value, change);
        } else if (!is_among(key, of_other_things)) {
            rename_in_node(value, change);
        }
    }
}

void references_rename(json_t *recipe, const skel_asset *asset, const char *old, const char *name) {
    FOR_LIST (entry, json_object_get(recipe, "clips")) {
        json_t *mirrored = json_object_get(innermost(entry), "mirror");
        if (is_text(mirrored, old)) json_string_set(mirrored, name);
    }
    rename_in_node(json_object_get(json_object_get(recipe, "graph"), "layers"), (renaming){asset, old, name});
}
