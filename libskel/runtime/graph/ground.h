/* Arithmetic on ground frames, which are a translation times a turn about Y. */
#ifndef SKEL_GROUND_H
#define SKEL_GROUND_H

#include <skel/transform.h>

#include <math.h>
#include <stdint.h>

#define FULL_TURN 6.283185307179586

/* A place and heading on the ground, or the move from one to another. Doubles keep many laps exact. */
typedef struct ground_frame {
    double x, y, z, yaw;
} ground_frame;

/* Where a character is in the world, and how large it is there. */
typedef struct world_place {
    ground_frame frame;
    double scale;
} world_place;

static inline ground_frame ground_of(const float frame[4]) {
    return (ground_frame){frame[0], frame[1], frame[2], frame[3]};
}

static inline void ground_store(ground_frame of, float frame[4]) {
    frame[0] = (float)of.x, frame[1] = (float)of.y, frame[2] = (float)of.z, frame[3] = (float)of.yaw;
}

static inline ground_frame ground_turned(ground_frame of, double yaw) {
    if (yaw == 0) return of;
    const double cosine = cos(yaw), sine = sin(yaw), sum = of.yaw + yaw;
    return (ground_frame){cosine * of.x + sine * of.z, of.y, cosine * of.z - sine * of.x,
                          fabs(sum) > FULL_TURN / 2 ? remainder(sum, FULL_TURN) : sum};
}

/* The move `a`, and then from there the move `b`. */
static inline ground_frame ground_then(ground_frame a, ground_frame b) {
    b = ground_turned(b, a.yaw);
    return (ground_frame){a.x + b.x, a.y + b.y, a.z + b.z, b.yaw};
}

/* The model is taken to stand upright, and to be scaled evenly. One that has no size counts as of its own. */
static inline world_place place_of_model(const skel_matrix *world_from_model) {
    const float(*rows)[4] = world_from_model->rows;
    const double x = rows[0][2], y = rows[1][2], z = rows[2][2], scale = sqrt(x * x + y * y + z * z);
    return (world_place){{rows[0][3], rows[1][3], rows[2][3], atan2(x, z)}, scale > 0 ? scale : 1};
}

static inline world_place place_after(world_place from, ground_frame move) {
    from.frame = ground_then(from.frame,
                             (ground_frame){from.scale * move.x, from.scale * move.y, from.scale * move.z, move.yaw});
    return from;
}

/* A vector of the world, as the model sees it. */
static inline ground_frame place_sees(const world_place *from, double x, double y, double z) {
    const ground_frame seen =
        ground_turned((ground_frame){x / from->scale, y / from->scale, z / from->scale, 0}, -from->frame.yaw);
    return (ground_frame){seen.x, seen.y, seen.z, 0};
}

/* The move that leads from one frame to another. */
static inline ground_frame ground_between(ground_frame from, ground_frame to) {
    return ground_turned((ground_frame){to.x - from.x, to.y - from.y, to.z - from.z, to.yaw}, -from.yaw);
}

static inline ground_frame ground_inverse(ground_frame of) {
    return ground_between(of, (ground_frame){0});
}

static inline ground_frame ground_repeated(ground_frame move, int64_t times) {
    ground_frame result = {0};
    if (times < 0) move = ground_inverse(move);
    for (times = times < 0 ? -times : times; times; times /= 2, move = ground_then(move, move))
        if (times % 2) result = ground_then(result, move);
    return result;
}

/* A short move that turns is taken for an arc. This gives the straight move of the same length and first direction, or
 * with a `sense` of -1 bends that again. */
static inline ground_frame ground_straightened(ground_frame of, double sense) {
    if (of.yaw == 0) return of;
    const double sine = sense * of.yaw / 2, cosine = 1 - sine * sine / 3;
    const double size = sense > 0 ? 1 : 1 / (sine * sine + cosine * cosine);
    return (ground_frame){size * (cosine * of.x - sine * of.z), of.y, size * (cosine * of.z + sine * of.x), of.yaw};
}

/* Straightened moves are blended as speeds are, so that the result does not depend on how short they are. */
static inline void ground_add(ground_frame *sum, ground_frame move, double weight) {
    *sum = (ground_frame){sum->x + weight * move.x, sum->y + weight * move.y, sum->z + weight * move.z,
                          sum->yaw + weight * move.yaw};
}

#endif
