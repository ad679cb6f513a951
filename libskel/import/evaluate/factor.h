/* A factor of a node's motion: one value of its stack, or neighbouring rotations, with the channels that drive them.
 *
 * This is where the playback rules choose between playing numbers as written and slerping. */
#ifndef SKEL_FACTOR_H
#define SKEL_FACTOR_H

#include "document/document.h"
#include "evaluate/breaks.h"

typedef struct live_channel {
    curve curve; /* unrolled */
    uint32_t first;
    int32_t key; /* the last one found */
    place place;
    curve_piece piece; /* the last one played, of a curve of one number */
} live_channel;

typedef struct live_value {
    const doc_value *value;
    live_channel *channels;
    size_t channel_count;
    bool is_fixed_rotation; /* it then stands for a run of rotations, whose product is `rotation` */
    bool is_hinge;          /* a rotation of which only the angle is driven; `rotation` is then its unit axis */
    float rotation[4];
} live_value;

typedef struct factor {
    live_value *values;
    size_t value_count; /* 0 if nothing changes */
    skel_transform fixed;
    bool is_straight;

    /* For rotations and matrices: the transform at each key of any channel. A jump is two keys at one time. */
    uint32_t key_count;
    float *times;
    skel_transform *keys;      /* of matrices */
    float (*rotations)[4];     /* or else these, which take a third of the room */
    bool *as_written;          /* for the stretch from each key to the next */
    const float *last_numbers; /* while keys are made: the last one's matrix, if its channel has just that */
    bool has_curved_translation;
    int32_t key;
} factor;

/* The factor of these values from `start` to `end`. Adds its breaks to `breaks`. */
factor factor_create(load *ld, live_value *values, size_t count, float start, float end, break_list *breaks);

skel_transform factor_at(factor *of, moment when);

/* The parts that can differ from the identity's, as PART_ bits. */
unsigned factor_parts(const factor *of);

/* For a factor that changes and has just one part: writes that part, and leaves the rest. */
void factor_write_part(factor *of, moment when, skel_transform *out);

/* One number of a channel's curve. */
double channel_value(live_channel *channel, moment when, uint32_t index);

#endif
