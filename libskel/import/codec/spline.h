/* The first step of encoding: a lane's motion during one page, as a cubic of its numbers from each frame to the next.
 */
#ifndef SKEL_SPLINE_H
#define SKEL_SPLINE_H

#include "bake/lane.h"
#include "clip/curves.h"
#include "codec/turn.h"

typedef struct spline_frame {
    float time; /* from the clip's origin */
    float keys[NUMBERS];
    float bends[BEND_COUNT][NUMBERS]; /* on the way to the next */
} spline_frame;

typedef struct spline {
    lane *lane;
    uint32_t index; /* of the lane */
    skel_transform rest;
    float unstored[NUMBERS]; /* what each number is if a page says nothing of it */
    LIST(spline_frame) frames;

    /* For each number: the range of its keys, and the height of its highest bends. */
    float least[NUMBERS], most[NUMBERS], bent[BEND_COUNT][NUMBERS];

    /* How far each may be off, and how far it can be as it was last stored. */
    float allowed[NUMBERS], errors[NUMBERS];
} spline;

/* Fits the frames, in the memory that they have had, and leaves their error in the lane's `spent`. A turn has three
 * numbers where it can, if it `projects`; four are quicker to fit. */
void spline_fit(load *ld, spline *self, float start, float end, bool projects);

/* The same curves, with frames at all of `times`, which take in its own. */
void spline_divide(load *ld, spline *self, const break_list *times);

/* The farthest that a number gets from `value`. */
static inline float spline_straying(const spline *of, uint32_t number, float value) {
    return glm_max(of->most[number] - value, value - of->least[number]) + of->bent[0][number] + of->bent[1][number];
}

static inline float spline_middle(const spline *of, uint32_t number) {
    return of->least[number] + (of->most[number] - of->least[number]) / 2;
}

#endif
