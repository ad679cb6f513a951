/* The public entry points: read the model and its further files, then bake or convert. */
#include "bake/annotate.h"
#include "bake/bake.h"
#include "baked/baked.h"
#include "edit/edit.h"
#include "further_files.h"
#include "gltf/gltf.h"
#include "load/table.h"
#include "modifiers.h"
#include "source.h"

#include <assert.h>
#include <math.h>
#include <sys/stat.h>

/* Of the whole load's progress. */
static const float reading_share = 0.8f;

typedef struct request {
    load ld;
    skel_import_options asked;
    const void *bytes;
    size_t size;
    bool is_in_memory;
    const skel_convert_options *conversion; /* NULL to bake */
    skel_asset *asset;
    skel_gltf *converted;
} request;

/* Whether the options ask for anything that a .skel file does not already have. */
static bool would_change(const skel_import_options *options, const skel_asset *baked) {
    const skel_hand hand = skel_asset_is_left_handed(baked) ? SKEL_HAND_LEFT : SKEL_HAND_RIGHT;
    return options->clip_file_count || options->attached_file_count || options->cut_count || options->max_influences ||
           options->drop_unused_nodes || options->clips_only || options->compact || options->tolerance > 0 ||
           options->hidden_node_count || options->edit_count ||
           (options->hand != SKEL_HAND_DEFAULT && options->hand != hand);
}

/* Earlier releases baked no notes, and could bake two clips of one name. */
static bool has_old_clips(load *ld, const skel_asset *baked) {
    map names = {0};
    for (int i = 0; i < skel_asset_clip_count(baked); i++) {
        const skel_clip *clip = skel_asset_clip(baked, i);
        if (!clip_has_notes(clip) || map_add_index(ld, &names, NULL, skel_clip_name(clip), i) != i) return true;
    }
    return false;
}

static void warn_of_corrections(load *ld) {
    const skel_import_options *options = &ld->options;
    if (options->unit > 0 || options->up || options->facing || options->angles_as_written || options->compensate_scale)
        load_warn(ld, SKEL_WARNING_SKIPPED, (place){ld->path, 0},
                  "the file is baked, so options that correct a source file do not apply to it");
}

/* The progress at the end of each file, by their sizes. A caller's file system tells a size only on opening, so its
 * files count alike. */
static const float *plan_reading(load *ld, const input *model) {
    const skel_import_options *options = &ld->options;
    float *ends = NEW(ld, float, 1 + (size_t)options->clip_file_count), total = 0;
    for (int i = 0; i <= options->clip_file_count; i++) {
        struct stat file;
        if (!options->files.open && i == 0)
            total += model->size == UINT64_MAX ? 0 : (float)model->size;
        else if (!options->files.open && stat(options->clip_files[i - 1], &file) == 0)
            total += (float)file.st_size;
        ends[i] = ++total;
    }
    for (int i = 0; i <= options->clip_file_count; i++) ends[i] *= reading_share / total;
    return ends;
}

static void report_origins(load *ld, const document *model, const recipe *listing) {
    if (!ld->options.traced) return;
    skel_clip_origin *clips = NEW(ld, skel_clip_origin, model->clips.count);
    for (size_t i = 0; i < model->clips.count; i++) clips[i] = model->clips.items[i].source;
    ld->options.traced(ld->options.user,
                       &(skel_origins){listing ? listing->text : NULL, listing ? listing->model : ld->path, clips,
                                       (int)model->clips.count});
}

static void import(void *argument) {
    request *job = argument;
    load *ld = &job->ld;
    input *from =
        job->is_in_memory ? input_from_memory(ld, ld->path, job->bytes, job->size) : open_or_fail(ld, ld->path);
    const recipe *listing = recipe_open(&from, &job->asked);
    if (listing) from = open_or_fail(ld, listing->model);
    const float *stage_ends = plan_reading(ld, from);
    load_stage(ld, stage_ends[0]);

    void **holder = NULL;
    skel_asset *baked = is_baked(from) ? baked_open(from, &holder) : NULL;
    if (baked) warn_of_corrections(ld);
    if (baked && !listing && !job->conversion && !would_change(&ld->options, baked) && !has_old_clips(ld, baked)) {
        load_stage(ld, 1);
        report_baked_keys(ld, baked);
        load_stage(ld, 1);
        job->asset = baked;
        *holder = NULL;
        return;
    }
    if (baked && skel_asset_is_left_handed(baked) && ld->options.hand == SKEL_HAND_DEFAULT)
        ld->options.hand = SKEL_HAND_LEFT;

    document *model = baked ? baked_document(ld, baked, from->path) : source_read(from, false);
    add_further_files(ld, model, baked, listing, stage_ends + 1);
    if (listing) recipe_add_graph(listing, model);
    add_modifiers(ld, listing, model);
    document_edit(ld, model);
    report_origins(ld, model, listing);
    load_stage(ld, 1);
    if (job->conversion)
        job->converted = gltf_write(ld, model, job->conversion);
    else
        job->asset = bake(ld, model);
}

static skel_asset *run(request *job, const char *path, const skel_import_options *options, skel_error *error) {
    if (options) job->asked = *options;
    load_begin(&job->ld, path, options);
    job->ld.is_conversion = job->conversion != NULL;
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

static skel_gltf *convert(request job, const char *path, const skel_import_options *import_options,
                          const skel_convert_options *options, skel_error *error) {
    skel_import_options reading = import_options ? *import_options : (skel_import_options){0};
    reading.hand = SKEL_HAND_RIGHT;
    reading.measure = reading.optimize = reading.compact = false;
    reading.embed_images = reading.clips_only = reading.drop_unused_nodes = false;
    job.conversion = options ? options : &(skel_convert_options){0};
    run(&job, path, &reading, error);
    return job.converted;
}

skel_gltf *skel_convert(const char *path, const skel_import_options *import_options,
                        const skel_convert_options *options, skel_error *error) {
    return convert((request){.is_in_memory = false}, path, import_options, options, error);
}

skel_gltf *skel_convert_memory(const char *path, const void *bytes, size_t size,
                               const skel_import_options *import_options, const skel_convert_options *options,
                               skel_error *error) {
    return convert((request){.bytes = bytes, .size = size, .is_in_memory = true}, path, import_options, options, error);
}
