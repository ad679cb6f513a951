/* A recipe's "clips": which takes of which files the asset has, and under what names. */
#include "recipe/recipe.h"

#include "edit/edit.h"
#include "edit/rework.h"
#include "edit/symmetry.h"
#include "load/path.h"

/* A file by its number: 0 is the model, and the recipe's files count from 1. */
typedef struct clip_entry {
    field json;
    LIST(size_t) files;
    bool has_wildcards;
    struct clip_entry *inner; /* the entry that its "mirror" is, or NULL */
} clip_entry;

/* A clip that an entry has asked for. */
typedef struct listed_clip {
    const clip_entry *entry;
    const doc_clip *take; /* NULL for a mirror image */
    const char *name, *stem;
    const clip_entry *group; /* the entry for many in which it replaces a take, or NULL */
    size_t inner;            /* the index of the clip that its entry's inner one lists */
    bool is_one_of_many;     /* the entry does not single it out */
    bool is_inner;           /* it is only there to be mirrored, and is dropped */
    bool is_dropped, is_begun, is_made;
    doc_clip made;
} listed_clip;

typedef struct choosing {
    load *ld;
    const recipe *recipe;
    document *model;
    const size_t *ends;
    LIST(listed_clip) clips;
    map names;
    const symmetry *mirror; /* NULL until it is needed */
} choosing;

enum { DEEPEST_MIRROR = 8 };

static const char *const edit_keys[] = {"from", "to", "in_place", "loop", NULL};

/* ---- Files ---- */

static void list_entry(recipe *self, clip_entry *entry, map *numbers, int depth) {
    load *ld = self->root.ld;
    if (!json_is_object(entry->json.json)) field_fail(entry->json, "expected an object, such as {\"take\": \"walk\"}");
    const field mirror = field_member(entry->json, "mirror");
    if (mirror.json) {
        CHECK_KEYS(entry->json, KEYS("name", "mirror"), edit_keys, recipe_note_keys);
        if (!json_is_object(mirror.json)) return;
        if (depth > DEEPEST_MIRROR) field_fail(mirror, "there are too many mirror images of mirror images");
        entry->inner = NEW(ld, clip_entry, 1);
        entry->inner->json = mirror;
        list_entry(self, entry->inner, numbers, depth + 1);
        return;
    }
    const field file = field_member(entry->json, "file");
    CHECK_KEYS(entry->json, KEYS("name", "file", "take", "mirror"), edit_keys, recipe_note_keys,
               file.json ? recipe_retarget_keys : NULL);
    if (!file.json) LIST_ADD(ld, entry->files, 0);
    const path_list paths = file.json ? recipe_paths(file, &entry->has_wildcards) : (path_list){0};
    FOR_LIST (const file_path, path, paths) {
        const size_t next = self->files.count + 1;
        const size_t number = (size_t)map_add_index(ld, numbers, NULL, path_normalize(ld, *path), (int32_t)next);
        if (number == next) {
            LIST_ADD(ld, self->files, *path);
            LIST_ADD(ld, self->settings, (field){0});
        }
        if (number) recipe_note_settings(entry->json, &self->settings.items[number - 1]);
        LIST_ADD(ld, entry->files, number);
    }
}

void recipe_list_files(recipe *self) {
    load *ld = self->root.ld;
    const field clips = field_member(self->root, "clips");
    if (!clips.json) return;
    map numbers = {0};
    map_add_index(ld, &numbers, NULL, path_normalize(ld, self->model), 0);
    self->entries = NEW(ld, clip_entry, field_count(clips));
    for (size_t i = 0; i < field_count(clips); i++) {
        self->entries[i].json = field_item(clips, i);
        list_entry(self, &self->entries[i], &numbers, 0);
    }
}

/* ---- Takes ---- */

/* Whether a name is only what an exporter calls every take, as in "Take 001" and "Armature|mixamo.com|Layer0". */
static bool says_nothing(load *ld, const char *name) {
    static const char *const stock[] = {
        "",          "take",           "mixamocom",    "layer",  "baselayer", "armature",
        "action",    "armatureaction", "animation",    "anim",   "animstack", "clip",
        "default",   "defaulttake",    "unrealtake",   "motion", "scene",     "untitled",
        "animlayer", "cinemadmain",    "allanimations"};
    char *letters = lower_case(ld, name);
    size_t length = 0;
    for (const char *c = name;; c++) {
        const char letter = without_case(*c);
        if ((letter >= 'a' && letter <= 'z') || letter & 0x80) letters[length++] = letter;
        if (*c && *c != '|') continue;
        letters[length] = '\0';
        size_t known = 0;
        while (known < COUNT_OF(stock) && strcmp(letters, stock[known]) != 0) known++;
        if (known == COUNT_OF(stock) || !*c) return known < COUNT_OF(stock);
        length = 0;
    }
}

typedef struct takes {
    const doc_clip *first, *end, *only;
    const char *path;
} takes;

static const doc_clip *take_named(load *ld, takes among, const char *name) {
    load_tick(ld, (size_t)(among.end - among.first));
    for (const doc_clip *take = among.first; take != among.end; take++)
        if (strcmp(take->name, name) == 0) return take;
    return NULL;
}

/* Exporters add a take that only holds a pose beside the real one. NULL if there is more of a choice. */
static const doc_clip *only_take(takes among) {
    const doc_clip *only = NULL;
    for (const doc_clip *take = among.first; take != among.end; take++) {
        if (!clip_moves(take)) continue;
        if (only) return NULL;
        only = take;
    }
    return among.end - among.first == 1 ? among.first : only;
}

static takes takes_of(const choosing *work, size_t file) {
    const doc_clip *all = work->model->clips.items;
    takes found = {.path = file ? work->recipe->files.items[file - 1] : work->recipe->model};
    if (!all) return found;
    found.first = all + (file ? work->ends[file - 1] : 0);
    found.end = all + work->ends[file];
    found.only = only_take(found);
    load_tick(work->ld, 100 * (size_t)(found.end - found.first));
    return found;
}

static _Noreturn void fail_take(field at, takes among, const char *wanted) {
    nearest_name search = {.wanted = wanted};
    for (const doc_clip *take = among.first; take != among.end; take++) nearest_offer(&search, take->name);
    if (!search.found) field_fail(at, "%s has no animation", among.path);
    field_fail(at, "%s has no take \"%s\"; the nearest is \"%s\"", among.path, wanted, search.found);
}

static void list_take(choosing *work, const clip_entry *entry, takes among, const doc_clip *take, bool is_one_of_many) {
    const char *name = field_text(field_member(entry->json, "name")), *stem = path_stem(work->ld, among.path);
    const bool is_alone = take == among.only;
    if (!name) name = is_alone && says_nothing(work->ld, take->name) ? stem : take->name;
    LIST_ADD(work->ld, work->clips,
             (listed_clip){entry, take, name, is_alone ? stem : NULL, .is_one_of_many = is_one_of_many});
}

static void list_takes(choosing *work, const clip_entry *entry, takes among) {
    const field named = field_member(entry->json, "take"), renamed = field_member(entry->json, "name");
    const char *wanted = field_text(named.json ? named : renamed);
    const doc_clip *take = wanted ? take_named(work->ld, among, wanted) : NULL, *only = among.only;
    if (!take && !named.json) take = only;
    if (!take && (wanted || (among.first == among.end && !entry->has_wildcards)))
        fail_take(named.json ? named : entry->json, among, wanted ? wanted : "");
    if (wanted) {
        list_take(work, entry, among, take, entry->has_wildcards);
        return;
    }
    for (take = among.first; take != among.end; take++) {
        const bool is_stub = only && take != only && says_nothing(work->ld, take->name);
        if (!is_stub) list_take(work, entry, among, take, entry->has_wildcards || !only);
    }
}

static void list_clips(choosing *work, const clip_entry *entry, const char *outer_name) {
    const field name = field_member(entry->json, "name");
    if (entry->files.count > 1 && name.json)
        field_fail(entry->json, "%zu files match, which cannot all have one name", entry->files.count);
    FOR_LIST (const size_t, file, entry->files) list_takes(work, entry, takes_of(work, *file));
    if (entry->files.count) return;
    const listed_clip image = {.entry = entry,
                               .name = outer_name ? outer_name : field_text(field_required(entry->json, "name")),
                               .inner = work->clips.count + 1};
    LIST_ADD(work->ld, work->clips, image);
    if (!entry->inner) return;
    list_clips(work, entry->inner, image.name);
    const size_t count = work->clips.count - image.inner;
    if (entry->inner->files.count && count != 1)
        field_fail(entry->inner->json, "expected one clip to mirror, but found %zu", count);
    listed_clip *inner = &work->clips.items[image.inner];
    *inner = (listed_clip){inner->entry,          inner->take,      image.name,
                           .inner = inner->inner, .is_inner = true, .is_dropped = true};
}

/* ---- Names ---- */

/* A name that the only takes of several files share tells none of them apart, and so says nothing either. */
static void rename_namesakes(choosing *work) {
    map first = {0};
    FOR_LIST (listed_clip, clip, work->clips) {
        if (!clip->stem || clip->name != clip->take->name) continue;
        listed_clip *earlier = map_add(work->ld, &first, NULL, clip->name, clip);
        if (earlier->take != clip->take) map_add(work->ld, &first, work, clip->name, clip);
    }
    FOR_LIST (listed_clip, clip, work->clips)
        if (clip->stem && clip->name == clip->take->name && map_get(&first, work, clip->name)) clip->name = clip->stem;
}

/* An entry that singles out a take replaces the same take of one that lists many, in the place of the earlier. */
static void claim_name(choosing *work, listed_clip *clip) {
    void **slot = map_slot(work->ld, &work->names, NULL, clip->name);
    listed_clip *earlier = *slot;
    if (earlier && (earlier->take != clip->take || earlier->is_one_of_many == clip->is_one_of_many))
        field_fail(clip->entry->json, "there is a clip \"%s\" already, from %s", clip->name, earlier->entry->json.path);
    if (!earlier) {
        *slot = clip;
        return;
    }
    const clip_entry *group = (clip->is_one_of_many ? clip : earlier)->entry;
    if (earlier->is_one_of_many) *earlier = *clip;
    earlier->group = group;
    clip->is_dropped = true;
}

/* ---- Clips ---- */

static void make_clip(choosing *work, listed_clip *clip, int depth);

static listed_clip *mirror_source(choosing *work, field mirror, int depth) {
    nearest_name search = {.wanted = field_text(mirror)};
    listed_clip *source = map_get(&work->names, NULL, search.wanted);
    if (!source) {
        FOR_LIST (const listed_clip, each, work->clips)
            if (!each->is_inner && (!each->is_begun || each->is_made)) nearest_offer(&search, each->name);
        field_fail_unknown(mirror, "clip", search);
    }
    if ((source->is_begun && !source->is_made) || depth > DEEPEST_MIRROR)
        field_fail(mirror, "the mirror images go round in a circle");
    return source;
}

static void make_mirror_image(choosing *work, listed_clip *clip, int depth) {
    const field mirror = field_member(clip->entry->json, "mirror");
    listed_clip *source = clip->entry->inner ? &work->clips.items[clip->inner] : mirror_source(work, mirror, depth);
    make_clip(work, source, depth + 1);
    if (!work->mirror) work->mirror = symmetry_of(work->ld, work->model, field_file(mirror), mirror.path);
    clip->made = clip_mirrored(work->ld, work->model, work->mirror, &source->made);
}

static void note_origin(const choosing *work, listed_clip *clip) {
    const clip_entry *first = work->recipe->entries, *group = clip->is_one_of_many ? clip->entry : clip->group;
    doc_clip *made = &clip->made;
    made->source.entry = clip->is_one_of_many ? SKEL_NONE : (int)(clip->entry - first);
    made->source.group = group ? (int)(group - first) : SKEL_NONE;
    made->source.take_from = made->origin + made->start;
    made->source.take_to = made->origin + made->end;
}

static void make_clip(choosing *work, listed_clip *clip, int depth) {
    if (clip->is_made) return;
    clip->is_begun = true;
    doc_clip *made = &clip->made;
    if (clip->take)
        *made = *clip->take;
    else
        make_mirror_image(work, clip, depth);
    if (!clip->is_inner) note_origin(work, clip);
    const field entry = clip->entry->json, from = field_member(entry, "from"), to = field_member(entry, "to");
    if (from.json || to.json)
        *made = clip_cut(work->ld, made, field_number(from, made->origin + made->start),
                         field_number(to, made->origin + made->end), field_file(entry),
                         load_format(work->ld, "%s: the cut", entry.path));
    made->name = clip->name;
    recipe_add_notes(entry, work->model, made);
    if (field_switch(field_member(entry, "in_place"), false))
        *made = clip_reworked(work->ld, work->model, made, rework_in_place);
    if (field_switch(field_member(entry, "loop"), false))
        *made = clip_reworked(work->ld, work->model, made, rework_close_loop);
    clip->is_made = true;
}

void recipe_choose_clips(const recipe *self, document *model, const size_t *ends) {
    load *ld = self->root.ld;
    choosing work = {.ld = ld, .recipe = self, .model = model, .ends = ends};
    const size_t count = field_count(field_member(self->root, "clips"));
    for (size_t i = 0; i < count; i++) list_clips(&work, &self->entries[i], NULL);
    rename_namesakes(&work);
    FOR_LIST (listed_clip, clip, work.clips)
        if (!clip->is_inner) claim_name(&work, clip);
    FOR_LIST (listed_clip, clip, work.clips)
        if (!clip->is_dropped) make_clip(&work, clip, 0);
    memset(&model->clips, 0, sizeof model->clips);
    FOR_LIST (const listed_clip, clip, work.clips)
        if (!clip->is_dropped) LIST_ADD(ld, model->clips, clip->made);
}
