/* What the name of a joint suggests. Names mislead, so these only tip the balance. */
#ifndef SKEL_HINTS_H
#define SKEL_HINTS_H

#include <stdint.h>

enum {
    HINT_UPPER = 1 << 0, /* the three joints of a limb */
    HINT_LOWER = 1 << 1,
    HINT_END = 1 << 2,
    HINT_NO_KEY = 1 << 3, /* in a limb, but none of those */
    HINT_ARM = 1 << 4,
    HINT_LEG = 1 << 5,
    HINT_TWIST = 1 << 6,
    HINT_EXTRA = 1 << 7, /* a control, a socket, hair or cloth */
    HINT_HEAD = 1 << 8,
    HINT_NECK = 1 << 9,
    HINT_LEFT = 1 << 10,
    HINT_RIGHT = 1 << 11,
    HINT_SHOULDER = 1 << 12, /* a collar bone in some rigs, and an upper arm in others */
    HINT_THUMB = 1 << 13     /* and the next four, for the other fingers */
};

uint32_t skel_name_hints(const char *name);

#endif
