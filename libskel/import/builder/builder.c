/* The builder's public entry points. */
#include "builder/building.h"

#include "bake/bake.h"
#include "edit/edit.h"
#include "further_files.h"

#include <assert.h>

/* Of the whole load's progress: the model has this share, and with the clip files twice as much. */
static const float reading_share = 0.2f;

typedef struct build_request {
    load ld;
    const skel_builder_model *model;
    skel_asset *asset;
} build_request;

static document *document_of(load *ld, const skel_builder_model *model) {
    building b = {.ld = ld, .model = model, .doc = NEW(ld, document, 1), .whole = {ld->path, 0}};
    b.doc->path = ld->path;
    build_nodes(&b);
    build_track_values(&b);
    build_meshes(&b);
    build_free_tracks(&b);
    build_clips(&b);
    document_complete_meshes(ld, b.doc);
    return b.doc;
}

static void build(void *argument) {
    build_request *job = argument;
    load *ld = &job->ld;
    load_stage(ld, reading_share);
    document *doc = document_of(ld, job->model);
    const int file_count = ld->options.clip_file_count;
    float *stage_ends = NEW(ld, float, (size_t)file_count);
    for (int i = 0; i < file_count; i++) stage_ends[i] = reading_share * (1 + (float)(i + 1) / (float)file_count);
    add_further_files(ld, doc, NULL, NULL, stage_ends);
    document_edit(ld, doc);
    load_stage(ld, 1);
    job->asset = bake(ld, doc);
}

skel_asset *skel_build(const skel_builder_model *model, const skel_import_options *options, skel_error *error) {
    assert(model && (!options || options->clip_file_count >= 0));
    build_request job = {.model = model};
    load_begin(&job.ld, model->name ? model->name : "skel_build", options);
    load_try(&job.ld, build, &job);
    if (error) *error = job.ld.error;
    load_end(&job.ld);
    return job.asset;
}

skel_material skel_material_default(void) {
    skel_material material;
    material_set_defaults(&material);
    return material;
}
