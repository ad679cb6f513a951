/* What the parts of skel-bench share. */
#ifndef BENCH_H
#define BENCH_H

#include "generated/generated.h"
#include "peer.h"

#include <skel/ik.h>

#include <jansson.h>

#define MAX_SIDES 8

typedef enum case_id {
    CASE_SAMPLE_FORWARD,
    CASE_SAMPLE_SEEK,
    CASE_BLEND2,
    CASE_PALETTE,
    CASE_FRAME,
    CASE_FRAME_MIXED,
    CASE_FRAME_CROWD,
    CASE_SKIN,
    CASE_LOAD,
    CASE_COUNT
} case_id;

extern const char *const case_names[CASE_COUNT];

typedef struct settings {
    bool cases[CASE_COUNT];
    unsigned studies; /* a bit for each */
    double seconds;   /* to spend on each case of each model */
    int crowd;        /* how many characters, or 0 for each case's own number */
    int side_count;
    peer sides[MAX_SIDES];                    /* libskel comes first */
    const peer_features *features[MAX_SIDES]; /* of each side, or NULL */
} settings;

typedef enum figure_id {
    FIGURE_NS,
    FIGURE_CLIP_BYTES,
    FIGURE_ERROR,
    FIGURE_PEAK_BYTES,
    FIGURE_THREADS,
    FIGURE_COUNT
} figure_id;

/* A side that took no part has a time of 0. */
typedef struct result {
    double figures[FIGURE_COUNT][MAX_SIDES];
} result;

typedef struct model {
    const char *name;
    const char *const *paths; /* the model, then further clip files */
    int path_count;           /* 0 for a generated one */
    dimensions generated;
    bool is_compact; /* how its clips are baked for playing; or else as `skel bake` does by default */
    result results[CASE_COUNT];
} model;

/* One update of one character. A case uses as much of it as it needs. */
typedef struct step {
    int character;
    int clips[2];
    float seconds[2];
    float weight;
} step;

extern const peer libskel_peer, cglm_peer;
extern const peer_features libskel_features;

/* libskel's batch call, on steps whose characters follow one another. */
void libskel_update_crowd(void *state, const step *steps, int count);

/* Its goals for PEER_TWO_BONE and PEER_AIM. */
skel_two_bone_ik libskel_limb(const peer_job *job, const float target[3]);
skel_aim_ik libskel_aim(const peer_job *job, const float target[3]);

/* Prints "skel-bench: " and the message on standard error. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FAIL(...) (note(__VA_ARGS__), exit(EXIT_FAILURE))

/* Returns what a call has made, and exits if that is NULL. */
void *checked(void *made) __attribute__((returns_nonnull));

/* Zeroed and aligned to a cache line; to be freed with free. Exits if there is no memory. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
#define NEW(type, count) ((type *)allocate((size_t)(count), sizeof(type)))

/* Each of these fills in the model's results, or exits if a side's answers differ from libskel's. */
void bench_playback(const settings *options, model *subject);
void bench_loading(const settings *options, model *subject);

/* To be called while the heap is still fresh: a load that reuses freed pages would seem to need none. */
void bench_load_memory(const settings *options, model *subject);

/* Studies are the cases that are no race, and run only when they are asked for. Each finding is a flat JSON object. */
unsigned study_named(const char *name); /* its bit, or 0 */
void run_studies(const settings *options, const model *subject, json_t *findings);

/* Adds a finding of this case, with the members of `figures`, which it takes. */
void add_finding(json_t *findings, const char *study, const model *subject, json_t *figures);

/* Layers and IK against the peers (layers.c), and the player and all else that peers lack (features/). */
void study_layers(const settings *options, const model *subject, json_t *findings);
void study_features(const settings *options, const model *subject, json_t *findings);

/* A graph against the same character by hand (character/). */
void study_character(const settings *options, const model *subject, json_t *findings);

/* 100 joints against 8 spheres (character/springs.c). */
void study_springs(const settings *options, const model *subject, json_t *findings);

/* The search of motion matching, over all of a model's clips (matching.c). */
void study_matching(const settings *options, const model *subject, json_t *findings);

/* Frames of skel::gl, in a context with no display (draw.c). */
void study_draw(const settings *options, const model *subject, json_t *findings);

void print_tables(const settings *options, const model *models, int model_count, json_t *findings);
void print_json(const settings *options, const model *models, int model_count, json_t *findings);

#endif
