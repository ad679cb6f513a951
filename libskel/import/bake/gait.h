/* Reads a gait off the paths of the feet: when each is planted, and how fast the ground passes under them. */
#ifndef SKEL_GAIT_H
#define SKEL_GAIT_H

#include "bake/footpath.h"

typedef struct contact {
    size_t foot;
    float from, to; /* as a skel_mark's */
} contact;

typedef LIST(contact) contact_list;

typedef struct gait {
    load *ld;
    const legs *body;
    footpaths paths;
    float *heights; /* for each foot, step and point: above where that point is when it is planted */
    float *lifts;   /* for each foot: the most that all of it is above that */
    bool is_loop;   /* it ends in the pose in which it starts */
    bool travels;
    bool strides; /* it travels, or some foot rises high */
} gait;

gait gait_of(load *ld, const legs *body, footpaths paths);

contact_list gait_contacts(const gait *self);

/* Writes the velocity along X and Z at which the feet stand still in these contacts, or zeros unless the gait is played
 * in place. */
void gait_treadmill(const gait *self, contact_list contacts, float velocity[2]);

#endif
