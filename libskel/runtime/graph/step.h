/* A step: one walk over a character's nodes, which moves their clocks on.
 *
 * Each clip that plays is recorded in one place, as a task for its pose, a move over the ground and a passage for its
 * events, so the three cannot disagree. A step that is to give no pose leaves the tasks out. */
#ifndef SKEL_STEP_H
#define SKEL_STEP_H

#include "graph/task.h"

#include <skel/player.h>

/* A clip as a node plays it. */
typedef struct graph_clip {
    const skel_clip *clip;
    const root_path *path; /* NULL without root motion of its own */
    double ticks_per_second;
    uint64_t marked_slices; /* a bit for each 64th of the clip that has a stored event; all, if it has a window */
    bool is_additive;

    /* In a blend: see sync.h. */
    bool is_free; /* it keeps its own time, as an idle does among gaits */
    int32_t segment_count;
    const ticks *markers; /* where each segment starts, and the last ends; NULL if they are even, from `phase` on */
    ticks phase;
} graph_clip;

/* What a passage does to windows, besides passing their edges. */
typedef enum window_action { WINDOWS_GO_ON, WINDOWS_OPEN, WINDOWS_CLOSE } window_action;

/* The stretch of a clip in which events are to be looked for. */
typedef struct passage {
    const skel_clip *clip;
    stretch played;
    float weight;
    uint32_t key;
    int32_t layer;
    bool is_leaving;
    uint8_t windows;
} passage;

typedef struct step {
    const skel_skeleton *skeleton;
    const float *parameters;
    const skel_pose *const *given; /* for each parameter */
    const skel_event *events;      /* the game's */
    int event_count;
    skel_pose *scratch;
    const skel_matrix *world_from_model; /* before the update */
    const ground_frame *moved;           /* since then, if this is a later piece of a long step */

    task *tasks;           /* the next to be written */
    passage *passages;     /* the same; NULL if none are wanted */
    bool lists_every_clip; /* and not only those whose events are reported */
    bool blends_moves;     /* so a long step must be summed in pieces */

    /* Of the layer that is being played. */
    int layer, below; /* the slot with the pose of the layers below */
    bool reads_below;
    root_choice *root;     /* for clips with no path; may be NULL */
    float cover;           /* how much of what is below it hides, after the step */
    float covered_seconds; /* the same, summed over the step */
    ground_frame move;     /* the weighted sum of straightened moves */
} step;

/* A node's part in a step. */
typedef struct share {
    float seconds;
    float weight;      /* in the character's pose after the step, masks and higher layers aside */
    float mean_weight; /* in its layer, over its seconds */
    uint32_t key;      /* tells this instance of the node from all others, and stays the same while it lasts */
    uint8_t out;       /* the slot for its pose */
    uint8_t spare;     /* it may use the slots from this one on */
    bool is_posed, is_leaving;
} share;

static inline uint32_t key_within(uint32_t key, uint32_t number) {
    key = (key ^ number) * 0x9e3779b1u;
    return key ^ key >> 15;
}

static inline int step_below(step *now) {
    now->reads_below = true;
    return now->below;
}

static inline task *step_task(step *now, task_kind kind, int out, int a, int b, float weight) {
    task *next = now->tasks++;
    next->kind = (uint8_t)kind;
    next->out = (uint8_t)out;
    next->a = (uint8_t)a;
    next->b = (uint8_t)b;
    next->weight = weight;
    next->joint_count = UINT32_MAX;
    return next;
}

static inline world_place step_place(const step *now) {
    return place_after(place_of_model(now->world_from_model), *now->moved);
}

/* Lengthens the strides of the pose in a slot, along a way of any length. */
static inline void step_stride(step *now, const leg_list *legs, int slot, float scale, float x, float z) {
    const float length = hypotf(x, z);
    if (fabsf(scale - 1) < 1e-3f || !(length > 1e-6f)) return;
    task *added = step_task(now, TASK_SCALE_STRIDE, slot, 0, 0, 1);
    added->legs = legs;
    added->stride = (stride_scale){scale, {x / length, z / length}};
}

/* Notes that a node has a pose of its own, and so hides its share of what is below. */
static inline void step_cover(step *now, const share *part) {
    now->cover += part->weight;
    now->covered_seconds += part->mean_weight * part->seconds;
}

/* ---- Blending the poses of a node's children, one after another ---- */

enum { NO_POSE = -1 };

/* The share of the next child, given the slot with the blend of those before it. */
static inline share share_of_child(const share *parent, int so_far, float weight, float mean_weight) {
    share child = *parent;
    child.weight *= weight;
    child.mean_weight *= mean_weight;
    if (so_far == parent->out) child.out = child.spare++;
    return child;
}

/* Returns the slot with the blend that includes `next`. */
static inline int step_blend(step *now, const share *parent, int so_far, int next, float weight, uint32_t key) {
    if (so_far == NO_POSE || so_far == next) return next;
    task *blend = step_task(now, TASK_BLEND, parent->out, so_far, next, weight);
    blend->mask = NULL;
    blend->key = key;
    return parent->out;
}

/* ---- Clips (step.c) ---- */

graph_clip skel_graph_clip(const skel_clip *clip);

/* The way that a clip's root goes along its path, which may be NULL for none. It is not straightened. */
ground_frame skel_step_path_move(const graph_clip *of, const stretch *played);

/* Adds the way that a clip's root goes to the layer's move, and writes where it ends. `taken` may be NULL. */
void skel_step_follow_root(step *now, const graph_clip *of, const stretch *played, float weight, root_taken *taken);

/* For an additive clip, which goes nowhere: has the way over the ground since its start taken out. */
void skel_step_drop_travel(const root_path *path, const stretch *played, root_taken *taken);

/* As skel_step_follow_root, for a steady path, on which that is in proportion to the time. */
static inline void follow_steady_root(step *now, const root_path *path, const stretch *played, float weight,
                                      root_taken *taken) {
    const ticks end = place_in_clip(played->repeat, played->to);
    const ticks way = played->repeat == SKEL_REPEAT_PING_PONG ? end - place_in_clip(played->repeat, played->from)
                                                              : played->to - played->from;
    const double laps = weight * laps_in(way);
    now->move.x += laps * path->lap[0];
    now->move.y += laps * path->lap[1];
    now->move.z += laps * path->lap[2];
    if (!taken) return;
    taken->joint = path->joint;
    taken->parent = path->has_fixed_parent ? &path->parent : NULL;
    path_frame(path, end, taken->frame);
}

/* Returns what is to be taken out of the sample. */
static inline root_taken *step_sample(step *now, const graph_clip *of, const stretch *played, const share *part) {
    const bool lacks_tracks = of->clip->track_count < now->skeleton->tracks.count;
    task *sample =
        step_task(now, TASK_SAMPLE, of->is_additive ? part->spare : part->out, lacks_tracks ? step_below(now) : 0, 0,
                  seconds_into(place_in_clip(played->repeat, played->to), of->clip->duration));
    sample->clip = of->clip;
    sample->root.joint = SKEL_NONE;
    if (of->is_additive) step_task(now, TASK_ADD, part->out, step_below(now), part->spare, 1);
    return &sample->root;
}

/* Records a clip's pose and move. Returns the slot of the pose. */
static inline int step_clip(step *now, const graph_clip *of, const stretch *played, const share *part) {
    root_taken *taken = part->is_posed ? step_sample(now, of, played, part) : NULL;
    if (of->is_additive) {
        if (taken && of->path && of->path->has_fixed_parent) skel_step_drop_travel(of->path, played, taken);
        return part->out;
    }
    step_cover(now, part);
    if (of->path && is_steady(of->path))
        follow_steady_root(now, of->path, played, part->mean_weight, taken);
    else if (of->path || now->root)
        skel_step_follow_root(now, of, &(stretch){played->from, played->to, played->repeat, false, false},
                              part->mean_weight, taken);
    return part->out;
}

enum { SLICE_BITS = LAP_BITS - 6 };

/* Most steps go a short way, between two events. */
static inline bool may_pass_marks(const graph_clip *of, const stretch *played) {
    const uint64_t low = (uint64_t)(played->is_backward ? played->to : played->from) >> SLICE_BITS;
    const uint64_t more = ((uint64_t)(played->is_backward ? played->from : played->to) >> SLICE_BITS) - low;
    if (more > 62 || played->repeat == SKEL_REPEAT_PING_PONG) return of->marked_slices;
    const uint64_t from_low = of->marked_slices >> low % 64 | of->marked_slices << -low % 64;
    return from_low & (((uint64_t)2 << more) - 1);
}

/* Has the events in a stretch of a clip reported. */
static inline void step_report(step *now, const graph_clip *of, const stretch *played, const share *part) {
    if (now->passages && (now->lists_every_clip || now->event_count || may_pass_marks(of, played)))
        *now->passages++ =
            (passage){of->clip, *played, part->weight, part->key, now->layer, part->is_leaving, WINDOWS_GO_ON};
}

#endif
