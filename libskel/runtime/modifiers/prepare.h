/* Makes modifiers from their plan, with the graph's builder for memory and messages. A function that fails has reported
 * why. */
#ifndef SKEL_MODIFIERS_PREPARE_H
#define SKEL_MODIFIERS_PREPARE_H

#include "graph/build.h"
#include "modifiers/modify.h"

#include <skel/body.h>

typedef struct preparer {
    builder with;
    skel_modifiers *made;
    const skel_skeleton *skeleton;
    skel_matrix *model_from_rest; /* for each joint */
    vec3s facing;                 /* the way that the model faces */
    float z_sign;                 /* -1 where the plan is right-handed and the asset is not */
} preparer;

/* Sets one up, and finishes it: with a plan, or with NULL after a failure. */
bool skel_prepare_begin(preparer *self, const skel_asset *asset, const skel_graph_options *options, const char *path,
                        skel_error *error);
skel_modifiers *skel_prepare_end(preparer *self, const skel_modifier_plan *plan);

bool skel_prepare_node(preparer *self, const char *name, int *out);
bool skel_prepare_joint(preparer *self, const char *name, int *out);

/* Fails unless `lower` is a descendant of `upper`. */
bool skel_prepare_below(preparer *self, int upper, int lower);

/* Fails unless all are finite and within the bounds. */
bool skel_prepare_numbers(preparer *self, const char *what, const float *values, int count, float least, float most);

/* The body map's three joints from the top of an arm or a leg. Returns false, with no error, unless each is below the
 * one before. */
bool skel_prepare_limb(const preparer *self, skel_body_part top, int joints[3]);

/* The axis, in its middle joint's space, about which a limb bends at rest and in a few gaits. If that is never by 6
 * degrees, it is `usual`, which is in model space. It takes HINGE_WORK for each joint of the skeleton. */
vec3s skel_prepare_hinge(preparer *self, skel_two_bone_ik limb, vec3s usual);
enum { MOST_PROBED_CLIPS = 4, HINGE_WORK = 32 * MOST_PROBED_CLIPS };

bool skel_prepare_feet(preparer *self, const skel_feet_plan *plan);
/* Gives legs the soles of their skin, if that comes near the floor. The matrices of each foot, and of the joints below
 * it, are as it stands. */
bool skel_prepare_soles(preparer *self, leg *legs, const skel_matrix *model_from_standing);
bool skel_prepare_springs(preparer *self, const skel_modifier_plan *plan);

#define LONGEST_LENGTH 1e9f

/* Names the place for messages: a key of the recipe, and an index in its list unless that is SKEL_NONE. */
static inline void prepare_at(preparer *self, const char *key, int index) {
    snprintf(self->with.place, sizeof self->with.place, index == SKEL_NONE ? "%s" : "%s[%d]", key, index);
}

static inline const char *name_of(const preparer *self, int index) {
    return skel_skeleton_node(self->skeleton, index).name;
}

static inline vec3s planned_vector(const preparer *self, const float *v) {
    return ALONG(v[0], v[1], self->z_sign * v[2]);
}

static inline vec3s direction_into(const skel_matrix *model_from_joint, vec3s in_model) {
    skel_matrix joint_from_model;
    skel_matrix_invert(model_from_joint, &joint_from_model);
    return direction_by(&joint_from_model, in_model);
}

/* The same for an axis of turning, which a mirror reverses. It is a unit, or zero. */
static inline vec3s axis_into(const skel_matrix *model_from_joint, vec3s in_model) {
    return glms_vec3_scale(direction(direction_into(model_from_joint, in_model)),
                           copysignf(1, skel_matrix_determinant(model_from_joint)));
}

static inline void include_joint(uint32_t *count, int joint) {
    *count = (uint32_t)larger(*count, (uint32_t)(joint + 1));
}

#endif
