/* Tells a jump from the motion that it interrupts, by least squares. */
#ifndef SKEL_TOOL_JUMP_FIT_H
#define SKEL_TOOL_JUMP_FIT_H

#include <cglm/struct.h>

/* On each side of the jump. */
enum { SIDE_SAMPLES = 4 };

/* Values at even steps of time. The jump is between `before` of them and the rest. */
typedef struct series {
    vec3s values[2 * SIDE_SAMPLES];
    int count, before;
} series;

typedef struct jump_fit {
    float size;  /* of the jump */
    float error; /* the most by which a sample misses the fit */
    int held;    /* for how many samples the jump lasts */
} jump_fit;

/* The best fit of a smooth curve plus a jump, which either lasts or is undone after a few samples. */
jump_fit fit_jump(const series *of);

#endif
