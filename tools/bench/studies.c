/* The cases that are no race between sides: clip size at equal error, opening a baked file, and threads. */
#include "probes.h"
#include "race.h"

#include <skel/crowd.h>

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIZE_TRIALS = 7, LARGE_CROWD = 10000, MOST_THREADS = 2 };

void add_finding(json_t *findings, const char *study, const model *subject, json_t *figures) {
    json_t *finding = json_pack("{ss ss ss}", "case", study, "model", subject->name, "isa", skel_isa_name());
    if (json_object_update(finding, figures) != 0) FAIL("%s: %s has no result", subject->name, study);
    json_decref(figures);
    json_array_append_new(findings, finding);
}

/* ---- size ---- */

typedef struct clip_cost {
    double bytes, error, ms;
} clip_cost;

static clip_cost cost_for(const peer *side, const peer_rig *data) {
    const double start = now_ns();
    const contender who = {side, side->create(data)};
    clip_cost cost = {.ms = (now_ns() - start) / 1e6};
    if (!who.player) return cost;
    cost.error = sampling_error(data, who);
    for (int clip = 0; clip < data->clip_count; clip++) cost.bytes += (double)side->clip_bytes(who.player, clip);
    side->destroy(who.player);
    return cost;
}

/* Its time is that of the whole load, with reading the file. */
static clip_cost cost_when_baked(const model *subject, const peer_rig *data, float tolerance) {
    const double start = now_ns();
    skel_asset *asset = import_model(
        subject, (skel_import_options){.tolerance = tolerance, .optimize = true, .compact = subject->is_compact});
    const double ms = (now_ns() - start) / 1e6;
    peer_clip *clips = NEW(peer_clip, data->clip_count);
    for (int i = 0, k = 0; i < data->clip_count; i++) {
        while (skel_asset_clip(data->asset, k) != data->clips[i].baked) k++;
        clips[i] = data->clips[i];
        clips[i].baked = skel_asset_clip(asset, k);
    }
    peer_rig baked = *data;
    baked.clips = clips;
    clip_cost cost = cost_for(&libskel_peer, &baked);
    cost.ms = ms;
    free(clips);
    skel_asset_free(asset);
    return cost;
}

/* The tolerance also covers vertices and times between frames, so it is bisected until the errors are alike. */
static void study_size(const settings *options, const model *subject, json_t *findings) {
    rig source = rig_create(subject, 1);
    for (const peer *side = options->sides + 1; side < options->sides + options->side_count; side++) {
        const clip_cost theirs = side->create && source.data.clip_count ? cost_for(side, &source.data) : (clip_cost){0};
        if (!(theirs.error > 0)) continue;
        clip_cost ours = {INFINITY, 0, 0};
        float low = (float)theirs.error / 2, high = (float)theirs.error * 8;
        for (int i = 0; i < SIZE_TRIALS; i++) {
            const float tolerance = sqrtf(low * high);
            const clip_cost tried = cost_when_baked(subject, &source.data, tolerance);
            *(tried.error <= theirs.error ? &low : &high) = tolerance;
            if (tried.error <= theirs.error && tried.bytes < ours.bytes) ours = tried;
        }
        if (isinf(ours.bytes)) continue;
        add_finding(findings, "size", subject,
                    json_pack("{ss sf sf sf sf sf sf sf}", "peer", side->name, "peer_bytes", theirs.bytes, "peer_mm",
                              1e3 * theirs.error, "peer_ms", theirs.ms, "bytes", ours.bytes, "mm", 1e3 * ours.error,
                              "ms", ours.ms, "share", ours.bytes / theirs.bytes));
    }
    rig_destroy(&source);
}

/* ---- open ---- */

typedef struct opening {
    const model *subject;
    const char *baked_path;
} opening;

static double time_opening(void *context, int side, int pass) {
    (void)pass;
    const opening *job = context;
    skel_error error;
    const double start = now_ns();
    skel_asset *asset =
        side ? import_model(job->subject, (skel_import_options){0}) : skel_asset_open(job->baked_path, NULL, &error);
    const double ns = now_ns() - start;
    if (!asset) FAIL("%s", error.message);
    skel_asset_free(asset);
    return ns;
}

static void study_open(const settings *options, const model *subject, json_t *findings) {
    skel_asset *asset = import_model(subject, (skel_import_options){0});
    const size_t size = skel_asset_size(asset);
    char path[] = "/tmp/skel-bench-XXXXXX";
    const int file = mkstemp(path);
    if (file < 0 || write(file, skel_asset_bytes(asset), size) != (ssize_t)size || close(file) != 0)
        FAIL("cannot write %s: %s", path, strerror(errno));
    skel_asset_free(asset);

    double ns[MAX_SIDES];
    race_run(&(race){{true, true}, 2, time_opening, &(opening){subject, path}}, options->seconds, ns);
    unlink(path);
    add_finding(findings, "open", subject,
                json_pack("{sf sf sf sf}", "bytes", (double)size, "open_ms", ns[0] / 1e6, "import_ms", ns[1] / 1e6,
                          "ratio", ns[1] / ns[0]));
}

/* ---- threads ---- */

typedef struct worker {
    skel_crowd *crowd;
    const skel_character *characters;
    skel_crowd_output palettes;
    int first, count;
} worker;

static void *work(void *argument) {
    const worker *self = argument;
    skel_crowd_update(self->crowd, self->characters, self->first, self->count, &self->palettes, 1);
    return NULL;
}

/* Side 0 is one thread and side 1 is two, with the time it takes to start the second. */
static double time_threads(void *context, int side, int pass) {
    (void)pass;
    worker *workers = context;
    const int count = workers[1].first + workers[1].count;
    workers[0].count = workers[1].first = count / (1 + side);
    workers[1].count = count - workers[1].first;
    pthread_t second;
    const double start = now_ns();
    if (side && pthread_create(&second, NULL, work, &workers[1]) != 0) FAIL("cannot start a thread");
    work(&workers[0]);
    if (side) pthread_join(second, NULL);
    return now_ns() - start;
}

static void study_threads(const settings *options, const model *subject, json_t *findings) {
    rig source = rig_create(subject, 1);
    const peer_rig *data = &source.data;
    const int count = options->crowd ? options->crowd : LARGE_CROWD;
    skel_character *characters = NEW(skel_character, count);
    unsigned short seed[3] = {0};
    for (int i = 0; data->clip_count && i < 2 * count; i++) {
        const peer_clip *clip = &data->clips[(i + i / 2) % data->clip_count];
        characters[i / 2].clips[i % 2] = clip->baked;
        characters[i / 2].seconds[i % 2] = (float)erand48(seed) * clip->duration;
        characters[i / 2].weight = (float)erand48(seed);
    }
    const size_t stride = (size_t)peer_palette_size(data);
    const skel_crowd_output palettes = {data->instance.skin, NEW(skel_matrix, stride * (size_t)count), stride};
    worker workers[MOST_THREADS];
    for (int i = 0; i < MOST_THREADS; i++) {
        skel_crowd *crowd = checked(skel_crowd_create(skel_asset_skeleton(data->asset), NULL));
        workers[i] = (worker){crowd, characters, palettes, 0, count};
    }
    if (data->clip_count) {
        double ns[MAX_SIDES];
        race_run(&(race){{true, true}, 2, time_threads, workers}, options->seconds, ns);
        add_finding(findings, "threads", subject,
                    json_pack("{si si sf sf sf}", "characters", count, "joints", data->joint_count, "one_thread_ms",
                              ns[0] / 1e6, "two_threads_ms", ns[1] / 1e6, "ratio", ns[0] / ns[1]));
    }
    for (int i = 0; i < MOST_THREADS; i++) skel_crowd_free(workers[i].crowd);
    free(palettes.matrices);
    free(characters);
    rig_destroy(&source);
}

static const struct study {
    const char *name;
    void (*run)(const settings *options, const model *subject, json_t *findings);
} studies[] = {{"size", study_size},           {"open", study_open},         {"threads", study_threads},
               {"layers", study_layers},       {"features", study_features}, {"draw", study_draw},
               {"character", study_character}, {"springs", study_springs},   {"matching", study_matching}};

unsigned study_named(const char *name) {
    for (size_t i = 0; i < sizeof studies / sizeof *studies; i++)
        if (strcmp(name, studies[i].name) == 0) return 1u << i;
    return 0;
}

void run_studies(const settings *options, const model *subject, json_t *findings) {
    for (size_t i = 0; i < sizeof studies / sizeof *studies; i++)
        if (options->studies >> i & 1) studies[i].run(options, subject, findings);
}
