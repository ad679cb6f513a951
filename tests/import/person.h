/* Writes a humanoid with a skin and no clip, in many builds. */
#ifndef TEST_PERSON_H
#define TEST_PERSON_H

#include "support/dae.h"

#include <skel/body.h>

typedef struct person {
    float size;        /* 0: 1, at which its legs are 0.9 m long */
    float knee;        /* the thigh's share of a leg; 0: a half */
    float arm_droop;   /* in radians */
    int spine_count;   /* of joints above the hips, up to the chest; 0: 2 */
    int quarter_turns; /* about Y */
    int extra_count;   /* of bones that hang from its head */
    int strand_count;  /* of hair, each longer than an arm */
    uint64_t axes;     /* a seed for each joint's own axes; 0: those of the model */
    bool has_root, has_twists;
    bool has_loose_feet; /* they hang from the root */
    bool is_nameless;    /* its joints are numbered */
    bool is_on_all_fours;
    bool holds_spear; /* of 4 m, in the right of two hands that have no fingers */
    bool is_hunched;  /* its upper arms are short, and called "left_arm" and "right_arm" */
} person;

/* The joint that each part is, which the file calls "j" and that number unless it has names; or SKEL_NONE. */
typedef struct person_parts {
    int joints[SKEL_BODY_PART_COUNT];
} person_parts;

/* With names, a joint is called as its part is. The twist bones of the forearms are "twist". */
person_parts save_person(const char *path, person build);

#endif
