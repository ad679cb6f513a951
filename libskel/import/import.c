/* The public entry points: read the model and its further files, then bake or convert. */
#include "bake/bake.h"
#include "baked/baked.h"
#include "gltf/gltf.h"
#include "load/path.h"
#include "load/table.h"
#include "source.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <sys/stat.h>

/* Of the whole load's progress. */
static const float reading_share = 0.8f;

typedef struct request {
    load ld;
    const void *bytes;
    size_t size;
    bool is_in_memory;
    const skel_convert_options *conversion; /* NULL to bake */
    skel_asset *asset;
    skel_gltf *converted;
} request;

static input *open_or_fail(load *ld, const char *path) {
    input *opened = input_open(ld, path);
    if (opened) return opened;
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    load_fail(ld, SKEL_ERROR_FILE, (place){path, 0}, "cannot open the file: %s", cause);
}

/* Whether the options ask for anything that a .skel file does not already have. */
static bool would_change(const skel_import_options *options, const skel_asset *baked) {
    const skel_hand hand = skel_asset_is_left_handed(baked) ? SKEL_HAND_LEFT : SKEL_HAND_RIGHT;
    return options->clip_file_count || options->attached_file_count || options->cut_count || options->max_influences ||
           options->drop_unused_nodes || options->clips_only || options->compact || options->tolerance > 0 ||
           (options->hand != SKEL_HAND_DEFAULT && options->hand != hand);
}

static void warn_of_corrections(load *ld) {
    const skel_import_options *options = &ld->options;
    if (options->unit > 0 || options->up || options->facing || options->angles_as_written || options->compensate_scale)
        load_warn(ld, SKEL_WARNING_SKIPPED, (place){ld->path, 0},
                  "the file is baked, so options that correct a source file do not apply to it");
}

/* Two baked files have one skeleton or they do not: as in a game, nothing is matched loosely. */
static document *read_baked_clips(load *ld, input *from, const skel_asset *baked_model) {
    const skel_asset *asset = baked_open(from, &(void **){NULL});
    for (int i = 0; baked_model && i < skel_asset_clip_count(asset); i++) {
        skel_error error;
        if (!skel_asset_find_clip_for(asset, skel_clip_name(skel_asset_clip(asset, i)),
                                      skel_asset_skeleton(baked_model), &error))
            load_fail_with(ld, from->path, &error);
    }
    return baked_document(ld, asset, from->path);
}

/* With its meshes, for a piece or for the bind pose of a skin. */
static document *read_whole(load *ld, const char *path) {
    input *from = open_or_fail(ld, path);
    return is_baked(from) ? baked_document(ld, baked_open(from, &(void **){NULL}), path) : source_read(from, false);
}

static document *read_clips(load *ld, const char *path, const skel_asset *baked_model) {
    if (ld->options.retarget.enabled) return read_whole(ld, path);
    input *from = open_or_fail(ld, path);
    return is_baked(from) ? read_baked_clips(ld, from, baked_model) : source_read(from, true);
}

/* Games find clips by name, and exporters often give every file's clip the same one. */
static void name_apart(load *ld, document *model, size_t first, const char *path, map *taken) {
    const char *stem = path_stem(ld, path);
    /* Names that are free go to their owners first. */
    for (size_t i = first; i < model->clips.count; i++)
        map_add_index(ld, taken, NULL, model->clips.items[i].name, (int32_t)i);
    for (size_t i = first; i < model->clips.count; i++) {
        doc_clip *clip = &model->clips.items[i];
        if (map_index(taken, NULL, clip->name) == (int32_t)i) continue;
        const char *name = stem;
        for (size_t number = i; map_get(taken, NULL, name); number++) name = load_format(ld, "%s-%zu", stem, number);
        load_warn(ld, SKEL_WARNING_VALUE, (place){path, 0},
                  "there is a clip \"%s\" already, so this one is named \"%s\"", clip->name, name);
        clip->name = name;
        map_add_index(ld, taken, NULL, name, (int32_t)i);
    }
}

static void add_further_files(load *ld, document *model, const skel_asset *baked_model, const float *stage_ends) {
    for (int i = 0; i < ld->options.attached_file_count; i++)
        document_attach(ld, model, read_whole(ld, ld->options.attached_files[i]));
    const char *reference_file = ld->options.retarget.enabled ? ld->options.retarget.reference_file : NULL;
    const document *reference = reference_file ? read_whole(ld, reference_file) : NULL;
    /* The model's own clips ship with the model. */
    if (ld->options.clips_only && ld->options.clip_file_count) document_drop_clips(model);
    map clip_names = {0};
    FOR_LIST (const doc_clip, clip, model->clips)
        map_add_index(ld, &clip_names, NULL, clip->name, (int32_t)(clip - model->clips.items));
    for (int i = 0; i < ld->options.clip_file_count; i++) {
        load_stage(ld, stage_ends[1 + i]);
        const size_t first = model->clips.count;
        document_add_clips(ld, model,
                           &(further_file){read_clips(ld, ld->options.clip_files[i], baked_model), reference});
        name_apart(ld, model, first, ld->options.clip_files[i], &clip_names);
        if (ld->options.clips_only && first < model->clips.count)
            document_keep_skeleton(ld, model, model->clips.items[first].stand_ins);
    }
}

/* The progress at the end of each file, by their sizes. A caller's file system tells a size only on opening, so its
 * files count alike. */
static const float *plan_reading(request *job) {
    const skel_import_options *options = &job->ld.options;
    float *ends = NEW(&job->ld, float, 1 + (size_t)options->clip_file_count), total = 0;
    for (int i = 0; i <= options->clip_file_count; i++) {
        struct stat file;
        if (!options->files.open && i == 0 && job->is_in_memory)
            total += (float)job->size;
        else if (!options->files.open && stat(i ? options->clip_files[i - 1] : job->ld.path, &file) == 0)
            total += (float)file.st_size;
        ends[i] = ++total;
    }
    for (int i = 0; i <= options->clip_file_count; i++) ends[i] *= reading_share / total;
    return ends;
}

static void import(void *argument) {
    request *job = argument;
    load *ld = &job->ld;
    const float *stage_ends = plan_reading(job);
    load_stage(ld, stage_ends[0]);
    input *from =
        job->is_in_memory ? input_from_memory(ld, ld->path, job->bytes, job->size) : open_or_fail(ld, ld->path);

    void **holder = NULL;
    skel_asset *baked = is_baked(from) ? baked_open(from, &holder) : NULL;
    if (baked) warn_of_corrections(ld);
    if (baked && !job->conversion && !would_change(&ld->options, baked)) {
        load_stage(ld, 1);
        report_baked_keys(ld, baked);
        load_stage(ld, 1);
        job->asset = baked;
        *holder = NULL;
        return;
    }
    if (baked && skel_asset_is_left_handed(baked) && ld->options.hand == SKEL_HAND_DEFAULT)
        ld->options.hand = SKEL_HAND_LEFT;

    document *model = baked ? baked_document(ld, baked, ld->path) : source_read(from, false);
    add_further_files(ld, model, baked, stage_ends);
    document_edit(ld, model);
    load_stage(ld, 1);
    if (job->conversion)
        job->converted = gltf_write(ld, model, job->conversion);
    else
        job->asset = bake(ld, model);
}

static skel_asset *run(request *job, const char *path, const skel_import_options *options, skel_error *error) {
    load_begin(&job->ld, path, options);
    options = &job->ld.options;
    assert(path && options->clip_file_count >= 0 && isfinite(options->unit) && options->unit >= 0);
    assert((unsigned)options->up <= SKEL_AXIS_MINUS_Z && (unsigned)options->facing <= SKEL_AXIS_MINUS_Z);
    load_try(&job->ld, import, job);
    if (error) *error = job->ld.error;
    load_end(&job->ld);
    return job->asset;
}

skel_asset *skel_import(const char *path, const skel_import_options *options, skel_error *error) {
    return run(&(request){.is_in_memory = false}, path, options, error);
}

skel_asset *skel_import_memory(const char *path, const void *bytes, size_t size, const skel_import_options *options,
                               skel_error *error) {
    return run(&(request){.bytes = bytes, .size = size, .is_in_memory = true}, path, options, error);
}

skel_gltf *skel_convert(const char *path, const skel_import_options *import_options,
                        const skel_convert_options *options, skel_error *error) {
    skel_import_options reading = import_options ? *import_options : (skel_import_options){0};
    reading.hand = SKEL_HAND_RIGHT;
    reading.measure = reading.compact = reading.embed_images = reading.clips_only = reading.drop_unused_nodes = false;
    request job = {.conversion = options ? options : &(skel_convert_options){0}};
    run(&job, path, &reading, error);
    return job.converted;
}
