/* The faults of one clip's motion. Each kind has the file of its name. */
#ifndef SKEL_TOOL_MOTION_H
#define SKEL_TOOL_MOTION_H

#include "base/allocate.h"
#include "flesh.h"
#include "intent.h"

/* A fault that moves less than this share of the model's size is not seen. */
#define LEAST_SEEN 0.01f

/* A clip has no more steps than this, which are then longer. */
#define MOST_STEPS 1e5f

typedef struct occurrence {
    int joint;
    float seconds, until; /* from the clip's start */
    float degrees;        /* by which the joint turns, or 0 if it moves */
    float metres;         /* by which it moves then */
    float seen;           /* in metres: how far that moves what the joint carries */
} occurrence;

/* A zeroed one is empty. */
typedef struct occurrences {
    occurrence *items;
    size_t count;
} occurrences;

static inline void occurrences_add(occurrences *self, occurrence added) {
    self->items = with_room(self->items, self->count, sizeof added);
    self->items[self->count++] = added;
}

typedef struct survey {
    const scene *subject;
    const flesh *body;
    int clip_index;
    const skel_clip *clip;
    intent meant;
} survey;

occurrences find_pops(const survey *of);
occurrences find_slides(const survey *of);

/* The joints that jump from the clip's end to its start. Also writes whether it moves as a loop does. */
occurrences find_seams(const survey *of, bool *seems_to_loop);

/* For qsort, of floats. */
static inline int in_order(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static inline versors rotation_of(const skel_transform *of) {
    return glms_quat_init(of->rotation[0], of->rotation[1], of->rotation[2], of->rotation[3]);
}

static inline vec3s translation_of(const skel_transform *of) {
    return (vec3s){{of->translation[0], of->translation[1], of->translation[2]}};
}

/* The shorter turn from one rotation to another: its axis, times its angle in degrees. */
static inline vec3s turn_from(versors from, versors to) {
    const versors turn = glms_quat_mul(to, glms_quat_conjugate(from));
    const vec3s axis = {{turn.x, turn.y, turn.z}};
    const float sine = glms_vec3_norm(axis);
    return glms_vec3_scale(axis, sine > 0 ? copysignf(glm_deg(2 * atan2f(sine, fabsf(turn.w))), turn.w) / sine : 0);
}

/* The length in metres of one unit of a joint's translation. */
static inline float unit_of(const flesh *body, const skel_matrix *model_from_joint, int joint) {
    const int parent = parent_of(body, joint);
    return parent == SKEL_NONE ? 1 : cbrtf(fabsf(skel_matrix_determinant(&model_from_joint[parent])));
}

#endif
