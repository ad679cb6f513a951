/* Bends legs, to keep planted feet still in a blend and in a longer stride.
 *
 * Root motion is blended linearly, but blended rotations do not put a foot at the mean of its places, and the
 * difference is a slide: of centimetres between a walk and a strafe. So each leg is then bent to put its foot at that
 * mean, and a foot that stands still in every clip stands still in their blend. */
#ifndef SKEL_LEGS_H
#define SKEL_LEGS_H

#include "kernels/kernels.h"

#include <skel/ik.h>

#include <math.h>

enum { MOST_LEGS = 16, MOST_BLENDED = 3 };

typedef struct leg_list {
    int count;
    uint32_t joint_count; /* they lie among the first so many */
    int hips;             /* the lowest joint that carries them all, or SKEL_NONE */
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

typedef struct stride_scale {
    float scale;
    float direction[2]; /* of length 1, in the model's X and Z */
} stride_scale;

/* Stride warping. A planted foot goes back through the model's space as fast as the character goes on, so with its
 * place along that way scaled, it stays planted under root motion that is scaled alike. */
void skel_legs_scale_stride(const leg_list *legs, const skel_skeleton *skeleton, stride_scale by,
                            skel_matrix *scratch_matrices, skel_pose *pose);

/* Of a speed that is `rate` times a clip's, stride and pace each give the root, as they about do in a person. */
static inline float stride_for(float rate, float most) {
    return fminf(fmaxf(sqrtf(rate), 1 / most), most);
}

#endif
