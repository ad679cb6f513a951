/* Cuts a lane's motion into pieces, until a simple curve along each follows it closely enough. */
#ifndef SKEL_REFINE_H
#define SKEL_REFINE_H

#include "bake/lane.h"

typedef struct knot {
    float time; /* from the clip's origin */
    skel_transform value;
} knot;

/* A kind of curve puts this first in a struct of its own. */
typedef struct refiner refiner;
struct refiner {
    load *ld;
    lane *lane;
    float allowed; /* error; the most that it comes to is kept in the lane's `spent` */
    bool may_hold; /* a piece may keep its first value, in place of the exact ones, and then jump */

    /* The error of a piece from `a` to `b`, whose rotations have the same sign. */
    float (*try_piece)(refiner *self, const knot *a, const knot *b);

    /* How many pieces to make of one whose error is `excess` times too large. */
    int (*pieces_for)(const refiner *self, float excess);

    /* Adds a knot: the end of the piece that was just tried, or else of a straight one. */
    void (*add)(refiner *self, const knot *next, bool as_tried);
};

/* Adds knots at `start`, at every break up to `end`, and between them wherever the error needs it. */
void refine(refiner *self, float start, float end);

/* The exact motion at a fraction of the way from one knot to another. */
static inline skel_transform exact_between(const lane *of, const knot *a, const knot *b, double fraction) {
    return motion_at(of->motion, (moment){a->time + ((double)b->time - a->time) * fraction, false});
}

/* The first of some breaks that is after `time`. */
const break_point *first_break_after(const break_list *breaks, float time);

#endif
