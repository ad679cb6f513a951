/* The slopes of a cubic key, which the file states only where the artist set them by hand. */
#ifndef SKEL_FBX_SLOPES_H
#define SKEL_FBX_SLOPES_H

#include <stdbool.h>
#include <stdint.h>

enum key_flags {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_TAKES_NEXT = 0x100, /* if it is constant */
    KEY_TCB = 0x200,
    KEY_USER = 0x400,
    KEY_CLAMPED = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_NO_OVERSHOOT = 0x4000,
    KEY_WEIGHTED_RIGHT = 0x1000000,
    KEY_WEIGHTED_NEXT_LEFT = 0x2000000
};

/* One side of a key. */
typedef struct key_side {
    double seconds; /* to the neighbour; 0 if there is none */
    double chord;   /* the slope of the line to the neighbour */
    double weight;  /* the handle's share of `seconds` */
    double slope;   /* at first, the number that the file has in its place */
} key_side;

/* Works out both slopes. `numbers` are the first three of the key's attributes. */
void solve_slopes(uint32_t flags, const float numbers[3], key_side *left, key_side *right);

#endif
