#include "edits.h"

#include "base/text.h"
#include "lists.h"
#include "markers.h"
#include "output/json.h"
#include "recipe_paths.h"
#include "references.h"

#include <stdlib.h>

static const skel_clip *clip_of(const revision *work, int clip) {
    return skel_asset_clip(work->asset, clip);
}

static bool is_taken(const revision *work, const char *name) {
    FOR_LIST (entry, json_object_get(work->recipe, "clips"))
        if (is_text(json_object_get(entry, "name"), name)) return true;
    return skel_asset_find_clip(work->asset, name) != NULL;
}

/* Takes `wish`. */
static char *free_name(const revision *work, char *wish) {
    char *name = text_format("%s", wish);
    for (int number = 2; is_taken(work, name); number++) {
        free(name);
        name = text_format("%s_%d", wish, number);
    }
    free(wish);
    return name;
}

/* ---- Of the whole character ---- */

const char *angles_key(const json_t *recipe) {
    return json_object_get(recipe, "angles-as-written") ? "angles-as-written" : "angles_as_written";
}

/* An entry for the whole file is enough, unless that would give a name twice. An only take may get its file's. */
static char *add_file(revision *work, int none, const json_t *value) {
    (void)none;
    const char *file = text_in(value, "file"), *name = basename(file), *dot = strrchr(name, '.');
    json_t *takes = json_object_get(value, "takes"), *clips = revision_clips(work);
    char *stem = text_format("%.*s", (int)(dot ? dot - name : (ptrdiff_t)strlen(name)), name);
    const bool has_one = json_array_size(takes) == 1;
    bool clashes = has_one && is_taken(work, stem);
    FOR_LIST (take, takes) clashes |= is_taken(work, json_string_value(take));
    if (!clashes) json_array_append_new(clips, json_pack("{so}", "file", recipe_path_to(work->path, file)));
    FOR_LIST (take, clashes ? takes : NULL) {
        char *own = free_name(work, text_format("%s", has_one ? stem : json_string_value(take)));
        json_array_append_new(clips, json_pack("{so so sO}", "name", json_text(own), "file",
                                               recipe_path_to(work->path, file), "take", take));
        free(own);
    }
    free(stem);
    return NULL;
}

static char *change_model(revision *work, int none, const json_t *value) {
    (void)none;
    FOR_LIST (outer, revision_clips(work)) {
        json_t *entry = innermost(outer);
        if (!json_object_get(entry, "file") && !json_object_get(entry, "mirror"))
            json_object_set_new(entry, "file", recipe_path_to(work->path, work->from->model));
    }
    json_object_set_new(work->recipe, "model", recipe_path_to(work->path, json_string_value(value)));
    return NULL;
}

static char *hide(revision *work, int none, const json_t *value) {
    (void)none;
    void *member = json_object_iter((json_t *)value);
    const char *node = json_object_iter_key(member);
    json_t *hidden = list_to_change(work->recipe, "hide");
    const size_t before = json_array_size(hidden);
    const bool hides = json_is_true(json_object_iter_value(member));
    for (size_t i = before; i-- > 0;)
        if (is_text(json_array_get(hidden, i), node)) {
            if (hides) return NULL;
            json_array_remove(hidden, i);
        }
    if (hides) json_array_append_new(hidden, json_string(node));
    const bool has_changed = json_array_size(hidden) != before;
    if (!json_array_size(hidden)) json_object_del(work->recipe, "hide");
    return has_changed ? NULL : text_format("\"%s\" is hidden by the model's own file", node);
}

/* Takes out the members whose value in `members` is `absent`. */
static void merge(json_t *object, const json_t *members, const json_t *absent) {
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)members, key, value) {
        if (value == absent)
            json_object_del(object, key);
        else
            json_object_set_new(object, key, json_deep_copy(value));
    }
}

static char *correct_body(revision *work, int none, const json_t *value) {
    (void)none;
    if (!json_object_get(work->recipe, "body")) json_object_set_new(work->recipe, "body", json_object());
    json_t *body = json_object_get(work->recipe, "body");
    merge(body, value, json_false());
    if (!json_object_size(body)) json_object_del(work->recipe, "body");
    return NULL;
}

static char *choose_angles(revision *work, int none, const json_t *are_as_written) {
    (void)none;
    const char *key = angles_key(work->recipe);
    if (json_is_true(are_as_written))
        json_object_set_new(work->recipe, key, json_true());
    else
        json_object_del(work->recipe, key);
    return NULL;
}

/* ---- Of a clip ---- */

static char *delete_clip(revision *work, int clip, const json_t *none) {
    (void)none;
    revision_remove(work, clip);
    return NULL;
}

static void add_after(revision *work, int clip, json_t *entry) {
    json_t *clips = revision_clips(work);
    json_array_insert_new(clips, list_index(clips, work->groups[clip] ? work->groups[clip] : work->entries[clip]) + 1,
                          entry);
}

/* "walk_left" gives "walk_right", and "kick" gives "kick_mirrored". */
static char *mirrored_name(const char *name) {
    static const char *const sides[] = {"left", "right", "Left", "Right", "LEFT", "RIGHT"};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const char *at = strstr(name, sides[i]);
        if (at && (at == name || at[-1] < 'a' || at[-1] > 'z' || *at < 'a'))
            return text_format("%.*s%s%s", (int)(at - name), name, sides[i ^ 1], at + strlen(sides[i]));
    }
    return text_format("%s_mirrored", name);
}

static char *mirror(revision *work, int clip, const json_t *none) {
    (void)none;
    const char *source = skel_clip_name(clip_of(work, clip));
    char *name = free_name(work, mirrored_name(source));
    add_after(work, clip, json_pack("{so so}", "name", json_text(name), "mirror", json_text(source)));
    free(name);
    return NULL;
}

static char *duplicate(revision *work, int clip, const json_t *none) {
    (void)none;
    char *name = free_name(work, text_format("%s", skel_clip_name(clip_of(work, clip))));
    add_after(work, clip, revision_copy(work, clip, name));
    free(name);
    return NULL;
}

static char *rename_clip(revision *work, int clip, const json_t *value) {
    const char *old = skel_clip_name(clip_of(work, clip)), *name = json_string_value(value);
    if (strcmp(old, name) == 0) return NULL;
    if (is_taken(work, name)) return text_format("there is a clip \"%s\" already", name);
    revision_name(work, clip, name);
    references_rename(work->recipe, work->asset, old, name);
    return NULL;
}

static char *move(revision *work, int clip, const json_t *value) {
    const int other = (int)fmin(fmax(clip + json_number_value(value), 0), work->from->count - 1);
    if (other == clip) return NULL;
    json_t *entry = revision_only_entry(work, clip), *neighbour = revision_only_entry(work, other);
    json_t *clips = revision_clips(work);
    json_incref(entry);
    json_array_remove(clips, list_index(clips, entry));
    json_array_insert_new(clips, list_index(clips, neighbour) + (other > clip), entry);
    return NULL;
}

static char *trim(revision *work, int clip, const json_t *value) {
    const skel_clip_origin *origin = &work->from->clips[clip];
    const double start = skel_clip_start(clip_of(work, clip));
    const double from = fmax(number_in(value, "from", start), origin->take_from);
    const double to = fmin(number_in(value, "to", start + skel_clip_duration(clip_of(work, clip))), origin->take_to);
    if (to < from) return text_format("the clip would end before it starts");
    revision_trim(work, clip, from, to);
    return NULL;
}

static char *set_keys(revision *work, int clip, const json_t *value) {
    merge(revision_entry(work, clip), value, json_null());
    return NULL;
}

/* An entry's list replaces the clip's own, so it starts as a copy of that. */
static char *change_marker(revision *work, int clip, const json_t *change) {
    json_t *entry = revision_entry(work, clip);
    const char *key = text_in(change, "key");
    if (!json_object_get(entry, key)) json_object_set_new(entry, key, markers_of(clip_of(work, clip), key));
    markers_change(list_to_change(entry, key), clip_of(work, clip), change);
    return NULL;
}

/* ---- The table ---- */

static const struct {
    const char *title;
    char *(*apply)(revision *work, int clip, const json_t *value);
} kinds[] = {[EDIT_ADD] = {"add clips", add_file},
             [EDIT_MODEL] = {"change the model", change_model},
             [EDIT_HIDE] = {"hide or show", hide},
             [EDIT_BODY] = {"correct the body map", correct_body},
             [EDIT_ANGLES] = {"change how angles are played", choose_angles},
             [EDIT_DELETE] = {"delete", delete_clip},
             [EDIT_MIRROR] = {"mirror", mirror},
             [EDIT_DUPLICATE] = {"duplicate", duplicate},
             [EDIT_RENAME] = {"rename", rename_clip},
             [EDIT_MOVE] = {"reorder", move},
             [EDIT_TRIM] = {"trim", trim},
             [EDIT_KEYS] = {"change the clip", set_keys},
             [EDIT_MARKER] = {"change a marker", change_marker},
             [EDIT_UNDO] = {"undo", NULL},
             [EDIT_REDO] = {"redo", NULL},
             [EDIT_REVERT] = {"take the file's version", NULL},
             [EDIT_SAVE] = {"save", NULL},
             [EDIT_EXPORT] = {"export", NULL}};

const char *edit_title(edit_kind kind) {
    return kinds[kind].title;
}

void edit_free(edit *self) {
    json_decref(self->clips);
    json_decref(self->value);
    *self = (edit){0};
}

char *edit_apply(const edit *self, revision *work) {
    if (!self->clips) return kinds[self->kind].apply(work, SKEL_NONE, self->value);
    char *refusal = NULL;
    for (int clip = 0; !refusal && clip < work->from->count; clip++)
        if (json_object_get(self->clips, skel_clip_name(clip_of(work, clip))))
            refusal = kinds[self->kind].apply(work, clip, self->value);
    return refusal;
}
