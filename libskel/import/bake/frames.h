/* The frames of one block of a clip: the times at which its moving lanes are stored, and their exact values there. */
#ifndef SKEL_FRAMES_H
#define SKEL_FRAMES_H

#include "bake/lane.h"

/* The moving lanes of a block are its columns. */
typedef struct column {
    lane *lane;
    skel_transform *constant;
    uint32_t position;        /* in the block */
    bool moves[STREAM_COUNT]; /* true if it may, until frames_thin finds otherwise */
} column;

static inline column column_of(lane *moving, skel_transform *constant, uint32_t position) {
    const unsigned parts = motion_parts(moving->motion);
    return (column){moving,
                    constant,
                    position,
                    {[STREAM_ROTATION] = parts & PART_ROTATION,
                     [STREAM_TRANSLATION] = parts & PART_TRANSLATION,
                     [STREAM_SCALE] = parts & PART_SCALE,
                     [STREAM_SHEAR] = parts & PART_SHEAR}};
}

typedef struct frames {
    load *ld;
    column columns[LANES];
    uint32_t column_count;
    bool may_hold;     /* a frame may keep the value of the one before, in place of the exact one, and then jump */
    LIST(float) times; /* from the clip's origin */
    LIST(skel_transform) values; /* a row of columns for each time; neighbouring rotations have the same sign */
} frames;

static inline skel_transform *frames_row(const frames *of, size_t frame) {
    return of->values.items + frame * of->column_count;
}

/* Fills in frames at every break, and between them wherever the error needs it. Returns the number of breaks
 * (refine.c). */
size_t frames_refine(frames *block, float start, float end);

/* Makes a constant of each part that hardly moves, and then may drop the frames that the error does not need (thin.c).
 */
void frames_thin(frames *block, bool drops_frames);

typedef struct stream_ranges {
    stream *of;
    const float *items;
    size_t count;
} stream_ranges;

typedef LIST(stream_ranges) range_list;

/* Writes one part of the columns in which it moves, as narrow as their budgets allow. Parts go from the last to the
 * first. The ranges are left for the caller to link (stream.c). */
void bake_stream(blob *out, frames *block, int part, uint32_t size, stream *baked, range_list *unlinked);

/* What the runtime plays `fraction` of the way from `a` to `b` (error.c). */
skel_transform played_between(const skel_transform *a, const skel_transform *b, float fraction);

/* How far things move if that is played in place of `exact`. */
float playing_error(const column *of, const skel_transform *a, const skel_transform *b, float fraction,
                    const skel_transform *exact);

/* The same for any two transforms, judged by their matrices and not part by part. */
float whole_error(const lane *of, const skel_transform *played, const skel_transform *exact);

/* A bound on what the runtime's stand-in for slerp adds between two frames. */
float slerp_error(const lane *of, const skel_transform *a, const skel_transform *b);

/* The distance between one part of two transforms. */
static inline float part_distance(const skel_transform *a, const skel_transform *b, int part) {
    return part == STREAM_ROTATION ? glm_vec4_distance(part_of(a, part), part_of(b, part))
                                   : glm_vec3_distance(part_of(a, part), part_of(b, part));
}

static inline float squared_shear(const skel_transform *transform) {
    return glm_vec3_norm2(in(transform->shear));
}

/* Negates a rotation if that brings it nearer to `close_to`'s. */
static inline void align_rotation(skel_transform *transform, const skel_transform *close_to) {
    if (glm_vec4_dot(transform->rotation, in(close_to->rotation)) < 0) glm_vec4_negate(transform->rotation);
}

#endif
