/* Keeps a blend's planted feet still.
 *
 * Root motion is blended linearly, but blended rotations do not put a foot at the mean of its places, and the
 * difference is a slide: of centimetres between a walk and a strafe. So each leg is then bent to put its foot at that
 * mean, and a foot that stands still in every clip stands still in their blend. */
#ifndef SKEL_LEGS_H
#define SKEL_LEGS_H

#include "kernels/kernels.h"

#include <skel/ik.h>

enum { MOST_LEGS = 16, MOST_BLENDED = 3 };

typedef struct leg_list {
    int count;
    uint32_t joint_count; /* they lie among the first so many */
    skel_two_bone_ik limbs[MOST_LEGS];
    float toes[MOST_LEGS][3]; /* in the foot's space: the point that is held, since a foot rolls furthest over that */
} leg_list;

/* Where the clips that have been noted have the feet. */
typedef struct foot_notes {
    int count;
    float weights[MOST_BLENDED];
    float places[MOST_LEGS][3]; /* their weighted sum */
    float rotations[MOST_LEGS][MOST_BLENDED][4];
    skel_matrix *model_from_joint; /* scratch */
} foot_notes;

void skel_legs_note(const leg_list *legs, const skel_skeleton *skeleton, const skel_pose *pose, float weight,
                    foot_notes *notes);

/* Also empties the notes. */
void skel_legs_plant(const leg_list *legs, const skel_skeleton *skeleton, foot_notes *notes, skel_pose *pose);

#endif
