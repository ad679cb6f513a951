/* The public entry points: read the model and its further files, then bake. */
#include "bake/bake.h"
#include "collada/collada.h"

#include <assert.h>
#include <errno.h>
#include <math.h>

/* Of the whole load's progress. */
static const float reading_share = 0.8f;

typedef struct request {
    load ld;
    const void *bytes;
    size_t size;
    bool is_in_memory;
    skel_asset *asset;
} request;

static input *open_or_fail(load *ld, const char *path) {
    input *opened = input_open(ld, path);
    if (opened) return opened;
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    load_fail(ld, SKEL_ERROR_FILE, (place){path, 0}, "cannot open the file: %s", cause);
}

static void import(void *argument) {
    request *job = argument;
    load *ld = &job->ld;
    const int clip_files = ld->options.clip_file_count;
    const float file_share = reading_share / (float)(1 + clip_files);

    load_stage(ld, file_share);
    input *from =
        job->is_in_memory ? input_from_memory(ld, ld->path, job->bytes, job->size) : open_or_fail(ld, ld->path);
    document *model = collada_read(from, false);
    for (int i = 0; i < clip_files; i++) {
        load_stage(ld, file_share * (float)(2 + i));
        document_add_clips(ld, model, collada_read(open_or_fail(ld, ld->options.clip_files[i]), true));
    }
    load_stage(ld, 1);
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
