/* Root motion: where a clip's root joint is over the ground, and taking that out of a sample.
 *
 * Whatever ground frame is taken out of the pose is handed to the game as a move, so that between them the character is
 * exactly where the clip has it, however coarsely the frames are known. */
#ifndef SKEL_ROOT_H
#define SKEL_ROOT_H

#include "graph/clock.h"
#include "graph/ground.h"

/* Where a step left a clip's root, which spares the next step a sample. */
typedef struct root_note {
    const skel_clip *clip;
    ticks at;
    ground_frame frame;
} root_note;

/* Which motion of which joint is meant, and what that is measured from. */
typedef struct root_choice {
    int joint; /* SKEL_NONE if there is no root motion */
    unsigned parts;
    float home[3];                /* where the joint is left, in model space */
    skel_matrix joint_from_ahead; /* the inverse of its matrix where its yaw is 0 */
    root_note notes[2];           /* of the two clips that can play with it at once */
} root_choice;

typedef struct root_parent {
    skel_matrix model_from_parent, parent_from_model;
} root_parent;

/* A root's ground frames at even times of one clip, so that a graph finds them without a pose. */
typedef struct root_path {
    int joint;
    uint32_t interval_count;
    bool turns, has_fixed_parent;
    float
        lap[3]; /* the way that a lap goes; in a steady path, also that which a clip played in place only pretends to */
    root_parent parent;
    const float (*frames)[4]; /* x, y, z and yaw; the last is there twice */
} root_path;

/* It is a straight line, at an even pace. */
static inline bool is_steady(const root_path *path) {
    return path->interval_count == 1 && !path->turns;
}

/* What to take out of one pose. */
typedef struct root_taken {
    int32_t joint; /* SKEL_NONE for nothing */
    float frame[4];
    const root_parent *parent; /* NULL: as the pose has it */
} root_taken;

/* Measures from the rest pose, and leaves the joint above the model's origin. `scratch` is a pose of the skeleton. */
root_choice skel_root_choose(const skel_skeleton *skeleton, int joint, unsigned parts, skel_pose *scratch);

/* The ground frame of a pose. */
ground_frame skel_root_frame(const root_choice *choice, const skel_skeleton *skeleton, const skel_pose *pose);

/* Samples only as many joints as that needs. */
ground_frame skel_root_sample(const root_choice *choice, const skel_skeleton *skeleton, const skel_clip *clip, ticks at,
                              skel_pose *scratch);

/* Returns false if the parent is scaled to nothing. */
bool skel_root_parent(const skel_skeleton *skeleton, const skel_pose *pose, int joint, root_parent *out);

/* Whether a joint's translation differs between two poses of a clip by more than a sway. */
bool skel_root_travels(const skel_skeleton *skeleton, const skel_clip *clip, const skel_pose *a, const skel_pose *b,
                       int joint);

void skel_root_take_out_any(const root_taken *taken, const skel_skeleton *skeleton, skel_pose *pose);

/* For hips below joints that carry any share of their motion, such as a root bone. Those are put at rest, and the hips
 * and their siblings take it all over, less the frame. So the pose blends well with any other. */
void skel_root_take_out_below(const root_taken *hips, const skel_skeleton *skeleton, skel_pose *pose);

static inline void root_take_out(const root_taken *taken, const skel_skeleton *skeleton, skel_pose *pose) {
    if (!taken->parent || taken->frame[3] != 0) {
        skel_root_take_out_any(taken, skeleton, pose);
        return;
    }
    for (uint32_t i = 0; i < 3; i++) {
        const float *row = taken->parent->parent_from_model.rows[i], *by = taken->frame;
        *pose_float(pose, taken->joint, PLANE_TRANSLATION + i) -= row[0] * by[0] + row[1] * by[1] + row[2] * by[2];
    }
}

static inline void path_frame(const root_path *path, ticks at, float out[4]) {
    const ticks along = at * path->interval_count;
    const float *from = path->frames[along >> LAP_BITS], *to = path->frames[(along >> LAP_BITS) + 1];
    const float fraction = (float)(along & (LAP - 1)) * (1.0f / (float)LAP);
    for (int i = 0; i < 4; i++) out[i] = from[i] + fraction * (to[i] - from[i]);
}

#endif
