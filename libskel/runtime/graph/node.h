/* Nodes. A node never changes; what each instance of it remembers is plain bytes, in its character.
 *
 * A kind of node is one file, which fills a node_kind, and one row of the table in build.c. */
#ifndef SKEL_NODE_H
#define SKEL_NODE_H

#include "graph/step.h"
#include "graph/transfer.h"

/* The most that one step of a node can need. */
typedef struct needs {
    uint64_t state_size; /* a multiple of 8 */
    uint64_t tasks, passages;
    uint64_t active_passages; /* those that are not leaving */
    uint64_t spare_slots;
} needs;

/* Each kind's own struct starts with this. */
typedef struct node {
    const struct node_kind *kind;
    needs needs;
    bool decides; /* it or a node below it changes what it plays, as a machine does */
} node;

/* A weight up to this counts as none. */
#define NO_WEIGHT 1e-6f

/* A constant times a parameter. */
typedef struct factor {
    float value;
    int32_t parameter; /* or SKEL_NONE */
} factor;

static inline float held_within(float value, float limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

/* Both are finite, and the result is held so. */
static inline float factor_value(factor of, const float *parameters) {
    return of.parameter == SKEL_NONE ? of.value : held_within(of.value * parameters[of.parameter], FLT_MAX);
}

/* 0 for SKEL_NONE. */
static inline float parameter_or_zero(const float *parameters, int32_t parameter) {
    return parameter == SKEL_NONE ? 0 : parameters[parameter];
}

/* How far a node has come. */
typedef struct progress {
    double laps, laps_per_second;
    double last_window; /* where in a lap the last window of its clips ends */

    /* Of its heaviest clip, if any. */
    const skel_clip *clip;
    ticks place;
    float duration; /* of a lap at speed 1 */
    bool loops, is_backward, is_finished;
    bool knows_velocity;
    float velocity[2]; /* in X and Z, of a node that does not simply go as its clip does */
    bool goes_on;      /* it is a machine that has not reached its last state */
} progress;

static inline uint64_t parameter_bit(int parameter) {
    return (uint64_t)1 << (unsigned)parameter % 64;
}

/* What a machine needs to change its state. */
typedef struct decision {
    const float *parameters;
    uint64_t changes; /* parameter_bit of each that differs from the last step */
    float seconds;    /* of the step that is to come */
    /* Called before and after an inertial transition. */
    void (*keep_pose)(struct decision *self);
    void (*start_inertia)(struct decision *self, float seconds);
    const skel_matrix *world_from_model;
} decision;

typedef struct builder builder;
typedef struct saved_state saved_state;

typedef struct node_kind {
    uint8_t number; /* in saved states */
    /* Returns NULL if it has failed. */
    node *(*build)(builder *with, const skel_graph_node *plan);
    /* `state` is zeroed. `before` may be NULL; if it loops, a loop starts in step with it. */
    void (*start)(const node *self, void *state, const float *parameters, const progress *before);
    void (*decide)(const node *self, void *state, decision *choice);
    /* Returns the slot of its pose, which is the share's or that below. Nothing reads it unless the share is posed. */
    int (*play)(const node *self, void *state, step *now, const share *part);
    progress (*progress)(const node *self, const void *state, const float *parameters);
    /* When it reads, the state has been started. */
    void (*pass)(const node *self, void *state, saved_state *saved);
} node_kind;

extern const node_kind skel_clip_node, skel_blend_node, skel_mix_node, skel_machine_node, skel_pose_node,
    skel_warp_node, skel_match_node;

static inline void node_start(const node *self, void *state, const float *parameters, const progress *before) {
    memset(state, 0, (size_t)self->needs.state_size);
    if (self->kind->start) self->kind->start(self, state, parameters, before);
}

static inline int node_play(const node *self, void *state, step *now, const share *part) {
    return self->kind->play(self, state, now, part);
}

/* A node with no clock has always finished. */
static inline progress node_progress(const node *self, const void *state, const float *parameters) {
    return self->kind->progress ? self->kind->progress(self, state, parameters) : (progress){.laps = 1};
}

/* A state that is being saved or restored. */
struct saved_state {
    transfer bytes;
    const float *parameters;
};

/* The graph may have changed since the state was saved. `self` is NULL for a node that is gone, and one that has become
 * another kind stays as it was started. */
static inline void pass_node(const node *self, void *state, saved_state *saved) {
    const record own = begin_record(&saved->bytes);
    const int number = pass_count(&saved->bytes, self ? self->kind->number : 0, UINT8_MAX);
    if (self && saved->bytes.from) node_start(self, state, saved->parameters, NULL);
    if (self && self->kind->pass && number == self->kind->number && !saved->bytes.failed)
        self->kind->pass(self, state, saved);
    end_record(&saved->bytes, own);
}

#endif
