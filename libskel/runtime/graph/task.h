/* Tasks: the work on poses that a step has found to be needed, as a flat list. Poses are named by their slots. */
#ifndef SKEL_TASK_H
#define SKEL_TASK_H

#include "graph/arcs.h"
#include "graph/legs.h"
#include "graph/root.h"

typedef enum task_kind {
    TASK_REST,         /* out = the rest pose */
    TASK_SAMPLE,       /* out = `clip` at `seconds`; tracks that the clip lacks come from a */
    TASK_COPY,         /* out = `pose` */
    TASK_BLEND,        /* out = a, overridden by b at `weight` under `mask` */
    TASK_BLEND_MODEL,  /* the same, under `model_mask` */
    TASK_NOTE_FEET,    /* notes where out has the feet of `legs`, to count by `weight` */
    TASK_PLANT_FEET,   /* puts the feet of out at the mean of those notes */
    TASK_SCALE_STRIDE, /* moves the feet of `legs` in out by `stride` */
    TASK_TAKE_ROOT,    /* takes `root` out of out, in which joints above that have moved too */
    TASK_ADD,          /* out = a + b */
    TASK_ADD_POSE      /* out = a + `pose` at `weight` */
} task_kind;

/* A mask whose joints are to face as the layer has them in model space. Only where its weight rises from a parent to a
 * child does that differ from blending them locally. */
typedef struct model_mask {
    const skel_mask *weights;
    const int32_t *rises; /* those children, parents first */
    int rise_count;
} model_mask;

typedef struct task {
    uint8_t kind, out, a, b;
    union {
        float weight, seconds;
    };
    uint32_t joint_count; /* those after these are hidden by a layer above, or left as `out` has them */
    union {
        const skel_clip *clip;
        const skel_pose *pose;
        const skel_mask *mask;
        const model_mask *model_mask;
        const leg_list *legs;
    };
    union {
        uint32_t key;    /* of a blend: the same from one step to the next */
        root_taken root; /* of the rest pose or a sample */
        stride_scale stride;
    };
} task;

typedef struct task_list {
    const task *first, *end;
    int result; /* a slot */
} task_list;

enum { MOST_SLOTS = 32 };

/* What executing needs besides the tasks. */
typedef struct executor {
    const skel_skeleton *skeleton;
    skel_pose *slots[MOST_SLOTS]; /* slot 2 is free whenever a layer is blended */
    arc_work arcs;
    foot_notes feet;
} executor;

/* `result` stands in for the slot of the tasks' result, and only as many joints as it has are posed. */
void skel_tasks_execute(executor *with, task_list tasks, skel_pose *result);

#endif
