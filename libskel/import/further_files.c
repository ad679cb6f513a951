/* A clip file is read in scratch memory, and only its keys are kept. Those are several times the size of a baked clip,
 * so past a few dozen megabytes not even they are: the file is shelved, and read again when its turn comes to be baked.
 * The first reading is still needed, since every file has a say in which nodes are joints. */
#include "further_files.h"

#include "baked/baked.h"
#include "document/sections.h"
#include "edit/edit.h"
#include "load/path.h"
#include "source.h"

#include <errno.h>
#include <skel/body.h>

/* The keys that are kept take at most about this many bytes, and this share of the memory limit. */
enum { MOST_KEPT_BYTES = 32 << 20, LIMIT_PER_KEPT = 8 };

/* What clip files are added to. */
typedef struct destination {
    document model; /* as it was before any edit */
    const skel_asset *baked_model;
    const document *reference;
    const float *stage_ends;
    size_t full; /* the load's memory from which on files are shelved */
} destination;

/* A clip file, and how it is to be retargeted. */
typedef struct clip_file {
    const char *path;
    skel_import_retargeting settings;
    const document *reference;
    field entry; /* of a recipe, with settings of the file's own; or absent */
} clip_file;

typedef struct shelved_file {
    doc_shelved base;
    const destination *to;
    clip_file file;
    uint64_t size;
    size_t clip_count;
} shelved_file;

input *open_or_fail(load *ld, const char *path) {
    input *opened = input_open(ld, path);
    if (opened) return opened;
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    load_fail(ld, SKEL_ERROR_FILE, (place){path, 0}, "cannot open the file: %s", cause);
}

static bool is_humanoid(const skel_asset *asset) {
    return skel_asset_body_joint(asset, SKEL_BODY_HIPS) != SKEL_NONE;
}

/* Two baked files have one skeleton or they do not: as in a game, nothing is matched loosely but two humanoids. */
static document *read_baked_clips(load *ld, input *from, const skel_asset *baked_model) {
    const skel_asset *asset = baked_open(from, &(void **){NULL});
    const bool must_fit =
        baked_model && (ld->options.retarget.disabled || !is_humanoid(asset) || !is_humanoid(baked_model));
    for (int i = 0; must_fit && i < skel_asset_clip_count(asset); i++) {
        skel_error error;
        if (!skel_asset_find_clip_for(asset, skel_clip_name(skel_asset_clip(asset, i)),
                                      skel_asset_skeleton(baked_model), &error))
            load_fail_with(ld, from->path, &error);
    }
    return baked_document(ld, asset, from->path);
}

static document *read_source(input *from, bool clips_only) {
    document *doc = source_read(from, clips_only);
    while (doc->clips.count && doc->clips.items[doc->clips.count - 1].is_leftover) doc->clips.count--;
    return doc;
}

/* With its meshes, for a piece or for the bind pose of a skin. */
static document *read_whole(input *from) {
    load *ld = from->ld;
    return is_baked(from) ? baked_document(ld, baked_open(from, &(void **){NULL}), from->path)
                          : read_source(from, false);
}

/* Most clip files have the model's rig, and their meshes are of no use. One that turns out to have another is read
 * again for the bind pose of its skin, and has given its warnings already. */
static further_file read_clips(input *from, const clip_file *file, const document *model, const destination *to) {
    load *ld = from->ld;
    const skel_import_retargeting *settings = &file->settings;
    if ((settings->enabled || file->entry.json) && !settings->disabled) {
        document *whole = read_whole(from);
        if (file->entry.json) recipe_correct_body(file->entry, whole);
        return (further_file){whole, file->reference, false};
    }
    const bool is_read_once = is_baked(from) || (from->size == UINT64_MAX && !settings->disabled);
    const document *doc =
        is_baked(from) ? read_baked_clips(ld, from, to->baked_model) : read_source(from, !is_read_once);
    if (settings->disabled || document_has_rig_of(ld, model, doc)) return (further_file){doc, NULL, true};
    if (is_read_once || !model->instances.count) return (further_file){doc, NULL, false};
    const skel_import_options asked = ld->options;
    const bool was_rereading = ld->is_rereading;
    ld->options.opened = NULL;
    ld->is_rereading = true;
    doc = read_whole(open_or_fail(ld, from->path));
    ld->options = asked;
    ld->is_rereading = was_rereading;
    return (further_file){doc, NULL, false};
}

static void add_clips(load *ld, document *model, const further_file *file) {
    const size_t first = model->clips.count;
    document_add_clips(ld, model, file);
    if (ld->options.clips_only && first < model->clips.count)
        document_keep_skeleton(ld, model, model->clips.items[first].stand_ins);
}

static const doc_clip *read_again(load *ld, const doc_shelved *base) {
    const shelved_file *self = (const shelved_file *)base;
    const skel_import_options asked = ld->options;
    ld->options.opened = NULL;
    ld->is_rereading = true;
    ld->options.retarget = self->file.settings;
    input *from = open_or_fail(ld, self->file.path);
    const further_file file = read_clips(from, &self->file, &self->to->model, self->to);
    if (from->size != self->size || file.doc->clips.count != self->clip_count)
        load_fail(ld, SKEL_ERROR_FILE, (place){self->file.path, 0}, "the file changed while it was being loaded");

    /* Retargeting looks at the model's first clip. */
    document model = self->to->model;
    model.clips.items = load_copy(ld, model.clips.items, 1, sizeof(doc_clip));
    model.clips.count = model.clips.capacity = 1;
    add_clips(ld, &model, &file);
    ld->options = asked;
    ld->is_rereading = false;
    return model.clips.items + 1;
}

static void add_clip_file(load *ld, document *model, const clip_file *listed, const destination *to, bool is_shelved) {
    const size_t first = model->clips.count;
    const scratch_mark begun = load_begin_scratch(ld);
    const skel_import_retargeting for_all = ld->options.retarget;
    ld->options.retarget = listed->settings;
    input *from = open_or_fail(ld, listed->path);
    const further_file file = read_clips(from, listed, model, to);
    load_suspend_scratch(ld, begun);
    LIST_RESERVE(ld, model->clips, file.doc->clips.count);
    load_resume_scratch(ld, begun);
    add_clips(ld, model, &file);
    ld->options.retarget = for_all;

    load_suspend_scratch(ld, begun);
    const shelved_file shelved = {{read_again}, to, *listed, from->size, file.doc->clips.count};
    const bool is_pipe = from->size == UINT64_MAX;
    document_keep_clips(ld, model, first, is_shelved && !is_pipe ? load_copy(ld, &shelved, 1, sizeof shelved) : NULL);
    document_add_credits(ld, model, file.doc);
    load_end_scratch(ld, begun, NULL, 0);
}

/* A copy that later edits leave alone, of all that adding clips looks at. */
static document unedited(load *ld, const document *model) {
    document copy = *model;
    copy.nodes.items = load_copy(ld, model->nodes.items, model->nodes.count, sizeof(doc_node));
    copy.instances.items = load_copy(ld, model->instances.items, model->instances.count, sizeof(doc_instance));
    copy.clips.items = load_copy(ld, model->clips.items, 1, sizeof(doc_clip));
    return copy;
}

static void note_origins(document *model, size_t first, const char *path) {
    for (size_t i = first; i < model->clips.count; i++) {
        doc_clip *clip = &model->clips.items[i];
        clip->source = (skel_clip_origin){path,      clip->name, clip->origin + clip->start, clip->origin + clip->end,
                                          SKEL_NONE, SKEL_NONE};
    }
}

/* Returns where the file's clips start. */
static size_t add_next_file(load *ld, document *model, int index, field entry, destination *to) {
    load_stage(ld, to->stage_ends[index]);
    const size_t first = model->clips.count;
    /* A conversion's output is as large as the keys. */
    const bool is_shelved = first && ld->memory_used > to->full && !ld->is_conversion;
    if (is_shelved && !to->model.path) to->model = unedited(ld, model);
    clip_file file = {ld->options.clip_files[index], ld->options.retarget, to->reference, entry};
    if (entry.json) file.settings = recipe_settings(entry, file.settings);
    if (file.settings.reference_file != ld->options.retarget.reference_file)
        file.reference = read_whole(open_or_fail(ld, file.settings.reference_file));
    add_clip_file(ld, model, &file, to, is_shelved);
    note_origins(model, first, file.path);
    return first;
}

static void add_listed_clips(load *ld, document *model, const recipe *listing, destination *to) {
    size_t *ends = NEW(ld, size_t, listing->files.count + 1);
    for (size_t i = 0; i < listing->files.count; i++)
        ends[i] = add_next_file(ld, model, (int)i, listing->settings.items[i], to);
    ends[listing->files.count] = model->clips.count;
    recipe_choose_clips(listing, model, ends);
}

void add_further_files(load *ld, document *model, const skel_asset *baked_model, const recipe *listing,
                       const float *stage_ends) {
    const skel_import_options *options = &ld->options;
    for (int i = 0; i < options->attached_file_count; i++)
        document_attach(ld, model, read_whole(open_or_fail(ld, options->attached_files[i])));
    if (listing) recipe_correct_body(listing->root, model);
    destination *to = NEW(ld, destination, 1);
    to->baked_model = baked_model;
    to->stage_ends = stage_ends;
    if (options->retarget.enabled && options->retarget.reference_file)
        to->reference = read_whole(open_or_fail(ld, options->retarget.reference_file));
    const size_t share = options->memory_limit / LIMIT_PER_KEPT;
    to->full = ld->memory_used + (share < MOST_KEPT_BYTES ? share : MOST_KEPT_BYTES);

    /* The model's own clips ship with the model, unless a recipe lists them. */
    const bool lists_clips = listing && listing->entries;
    if (options->clips_only && (options->clip_file_count || lists_clips)) {
        document_fix_skeleton(model);
        document_drop_section(model, SECTION_GRAPH);
        if (!lists_clips) model->clips.count = 0;
    }
    document_name_clips_apart(ld, model, 0, NULL, &(map){0});
    note_origins(model, 0, listing ? listing->model : ld->path);
    if (lists_clips) add_listed_clips(ld, model, listing, to);
    map clip_names = {0};
    document_name_clips_apart(ld, model, 0, NULL, &clip_names);
    for (int i = listing ? (int)listing->files.count : 0; i < options->clip_file_count; i++) {
        const size_t first = add_next_file(ld, model, i, (field){0}, to);
        document_name_clips_apart(ld, model, first, path_stem(ld, options->clip_files[i]), &clip_names);
    }
}
