#include "revision.h"

#include "base/allocate.h"
#include "base/paths.h"
#include "lists.h"
#include "markers.h"
#include "output/json.h"
#include "recipe_paths.h"

#include <stdlib.h>

/* Only one entry for a file may have these. */
static const char *const file_settings[] = {"retarget", "pair", "reference", "align_bones", "body"};

static const char *name_of(const revision *self, int clip) {
    return skel_clip_name(skel_asset_clip(self->asset, clip));
}

static void drop_file_settings(json_t *entry) {
    for (size_t i = 0; i < COUNT_OF(file_settings); i++) json_object_del(entry, file_settings[i]);
}

static void take_file_settings(json_t *entry, const json_t *from) {
    for (size_t i = 0; i < COUNT_OF(file_settings); i++)
        json_object_set(entry, file_settings[i], json_object_get(from, file_settings[i]));
}

/* ---- Making entries ---- */

/* Says the same of the clip as its group does. */
static json_t *new_entry(const revision *self, int clip) {
    const skel_clip_origin *origin = &self->from->clips[clip];
    json_t *entry = json_pack("{so}", "name", json_text(name_of(self, clip)));
    if (!is_same_file(origin->file, self->from->model))
        json_object_set_new(entry, "file", recipe_path_to(self->path, origin->file));
    if (strcmp(origin->take, name_of(self, clip)) != 0) json_object_set_new(entry, "take", json_text(origin->take));
    json_t *shared = json_deep_copy(self->groups[clip]);
    json_object_del(shared, "file");
    drop_file_settings(shared);
    json_object_update_missing(entry, shared);
    json_decref(shared);
    return entry;
}

json_t *revision_clips(revision *self) {
    json_t *clips = list_to_change(self->recipe, "clips");
    for (int clip = 0; clip < self->from->count; clip++)
        if (!self->entries[clip] && !self->groups[clip])
            json_array_append_new(clips, self->entries[clip] = new_entry(self, clip));
    return clips;
}

json_t *revision_entry(revision *self, int clip) {
    json_t *clips = revision_clips(self);
    if (!self->entries[clip])
        json_array_insert_new(clips, list_index(clips, self->groups[clip]) + 1,
                              self->entries[clip] = new_entry(self, clip));
    return self->entries[clip];
}

static bool share_a_file(const revision *self, int clip, int other) {
    return strcmp(self->from->clips[clip].file, self->from->clips[other].file) == 0;
}

static bool is_first_of_its_file(const revision *self, int clip, const json_t *group) {
    for (int other = 0; other < clip; other++)
        if (self->groups[other] == group && share_a_file(self, clip, other)) return false;
    return true;
}

/* A clip with an entry of its own is where the earlier of the two has it. */
static void spell_out(revision *self, json_t *group) {
    json_t *clips = revision_clips(self);
    for (int clip = 0; clip < self->from->count; clip++) {
        if (self->groups[clip] != group) continue;
        json_t *entry = self->entries[clip] ? json_incref(self->entries[clip]) : new_entry(self, clip);
        self->entries[clip] = entry;
        if (json_object_get(entry, "file") && is_first_of_its_file(self, clip, group)) take_file_settings(entry, group);
        const size_t own = list_index(clips, entry), place = list_index(clips, group);
        if (own > place) {
            json_array_remove(clips, own);
            json_array_insert(clips, place, entry);
        }
        json_decref(entry);
    }
    for (int clip = 0; clip < self->from->count; clip++)
        if (self->groups[clip] == group) self->groups[clip] = NULL;
    json_array_remove(clips, list_index(clips, group));
}

json_t *revision_only_entry(revision *self, int clip) {
    if (self->groups[clip]) spell_out(self, self->groups[clip]);
    return revision_entry(self, clip);
}

/* ---- Changing them ---- */

/* Its mirror images take its entry in, and so do without it. */
static void hand_to_images(revision *self, int clip) {
    FOR_LIST (other, revision_clips(self)) {
        json_t *image = innermost(other);
        if (!is_text(json_object_get(image, "mirror"), name_of(self, clip))) continue;
        json_t *copy = json_deep_copy(self->entries[clip]);
        drop_file_settings(innermost(copy));
        if (json_object_get(copy, "take") || json_object_get(copy, "mirror")) json_object_del(copy, "name");
        json_object_set_new(image, "mirror", copy);
    }
}

void revision_remove(revision *self, int clip) {
    json_t *entry = revision_only_entry(self, clip), *clips = revision_clips(self);
    hand_to_images(self, clip);
    for (int other = 0; other < self->from->count; other++) {
        json_t *heir = self->entries[other] ? innermost(self->entries[other]) : self->groups[other];
        if (other == clip || !json_object_get(heir, "file") || !share_a_file(self, clip, other)) continue;
        take_file_settings(heir, innermost(entry));
        break;
    }
    json_array_remove(clips, list_index(clips, entry));
    self->entries[clip] = json_null(); /* so that it is not listed again */
}

/* A name by itself also says which take is meant. The keys that are there keep their order. */
static void set_name(json_t *entry, const skel_clip_origin *origin, const char *name) {
    json_t *rest = json_copy(entry);
    if (!json_object_get(entry, "name")) json_object_clear(entry);
    json_object_set_new(entry, "name", json_text(name));
    json_object_update_missing(entry, rest);
    if (!json_object_get(entry, "mirror") && !json_object_get(entry, "take"))
        json_object_set_new(entry, "take", json_text(origin->take));
    json_decref(rest);
}

void revision_name(revision *self, int clip, const char *name) {
    set_name(revision_only_entry(self, clip), &self->from->clips[clip], name);
}

json_t *revision_copy(revision *self, int clip, const char *name) {
    json_t *copy = self->entries[clip] ? json_deep_copy(self->entries[clip]) : new_entry(self, clip);
    drop_file_settings(innermost(copy));
    set_name(copy, &self->from->clips[clip], name);
    return copy;
}

static void set_end(json_t *entry, const char *key, double seconds, double of_take) {
    if (fabs(seconds - number_in(entry, key, of_take)) < 1e-4) return;
    if (fabs(seconds - of_take) < 1e-4)
        json_object_del(entry, key);
    else
        json_object_set_new(entry, key, json_seconds(seconds));
}

void revision_trim(revision *self, int clip, double from, double to) {
    const skel_clip_origin *origin = &self->from->clips[clip];
    json_t *entry = revision_entry(self, clip);
    markers_trim(entry, from - fmax(number_in(entry, "from", origin->take_from), origin->take_from), to - from);
    set_end(entry, "from", from, origin->take_from);
    set_end(entry, "to", to, origin->take_to);
}

/* ---- Beginning and end ---- */

/* "cut" makes clips of what the entries list. Each gets an entry instead. */
static void spell_out_cuts(revision *self) {
    json_t *clips = revision_clips(self);
    for (int clip = 0; clip < self->from->count; clip++) revision_only_entry(self, clip);
    for (int clip = self->from->count - 1; clip >= 0; clip--) {
        const skel_clip *made = skel_asset_clip(self->asset, clip);
        if (clip && self->entries[clip] == self->entries[clip - 1]) {
            const size_t place = list_index(clips, self->entries[clip]) + 1;
            json_array_insert_new(clips, place, self->entries[clip] = revision_copy(self, clip, skel_clip_name(made)));
        }
        if (!is_text(json_object_get(self->entries[clip], "name"), skel_clip_name(made)))
            revision_name(self, clip, skel_clip_name(made));
        revision_trim(self, clip, skel_clip_start(made), (double)skel_clip_start(made) + skel_clip_duration(made));
    }
    json_object_del(self->recipe, "cut");
}

revision revision_begin(const skel_asset *asset, const origins *from, const char *loaded_path, json_t *options,
                        const char *path) {
    revision self = {json_deep_copy(from->recipe), path, asset, from, NEW(json_t *, from->count),
                     NEW(json_t *, from->count)};
    if (self.recipe)
        recipe_move(self.recipe, loaded_path, path);
    else
        self.recipe = json_pack("{so}", "model", recipe_path_to(path, from->model));
    recipe_join_options(self.recipe, path, options);

    json_t *clips = json_object_get(self.recipe, "clips");
    bool has_further_files = false;
    for (int clip = 0; clip < from->count; clip++) {
        self.entries[clip] = list_item(clips, (size_t)from->clips[clip].entry);
        self.groups[clip] = list_item(clips, (size_t)from->clips[clip].group);
        has_further_files |=
            !self.entries[clip] && !self.groups[clip] && (clips || strcmp(from->clips[clip].file, from->model) != 0);
    }
    if (has_further_files) revision_clips(&self);
    if (json_object_get(self.recipe, "cut")) spell_out_cuts(&self);
    return self;
}

json_t *revision_end(revision *self) {
    free((void *)self->entries);
    free((void *)self->groups);
    return self->recipe;
}
