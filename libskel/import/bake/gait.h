/* Reads a gait off the paths of the feet: when each is planted, and how fast the ground passes under them. */
#ifndef SKEL_GAIT_H
#define SKEL_GAIT_H

#include "bake/footpath.h"

/* Lengths are in legs, and speeds in legs a second. */

/* A foot that rises less never lifts, and one that rises more has lifted, however high it goes on. */
static const float least_lift = 0.02f, clear_lift = 0.12f;

/* A foot that is slower stands still. */
static const float still_speed = 0.3f;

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
} gait;

gait gait_of(load *ld, const legs *body, footpaths paths);

/* Writes about what velocity the ground has under a gait in place, and else zeros. */
void gait_guess_ground(const gait *self, vec3 out);

/* In the order of the feet (contacts.c). */
contact_list gait_contacts(const gait *self);

/* Writes the velocity along X and Z at which the feet stand still in these contacts, or zeros unless the gait is played
 * in place. */
void gait_treadmill(const gait *self, contact_list contacts, float velocity[2]);

static inline float *heights_at(const gait *self, size_t foot_index, size_t step) {
    return &self->heights[(foot_index * self->paths.step_count + step) * SOLE_POINTS];
}

static inline int lower_point(const gait *self, size_t foot_index, size_t step) {
    const float *heights = heights_at(self, foot_index, step);
    return heights[TOE] < heights[HEEL] ? TOE : HEEL;
}

static inline float foot_height(const gait *self, size_t foot_index, size_t step) {
    return heights_at(self, foot_index, step)[lower_point(self, foot_index, step)];
}

static inline const float *foot_velocity(const gait *self, size_t foot_index, size_t step) {
    return footpath_at(&self->paths, foot_index, step)[lower_point(self, foot_index, step)].velocity;
}

static inline sole_step mean_step(const footpaths *paths, size_t step) {
    sole_step mean = {0};
    for (size_t i = 0; i < paths->foot_count; i++) {
        const sole_step *heel = footpath_at(paths, i, step);
        glm_vec3_muladds(in(heel->middle), 1 / (float)paths->foot_count, mean.middle);
        glm_vec3_muladds(in(heel->velocity), 1 / (float)paths->foot_count, mean.velocity);
    }
    return mean;
}

#endif
