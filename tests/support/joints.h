/* Random poses, and comparisons of joints. */
#ifndef TEST_JOINTS_H
#define TEST_JOINTS_H

#include "support/posed.h"
#include "support/rigs.h"

#define PI 3.14159265358979323846

/* The identity, but for a turn about axis 0, 1 or 2. */
skel_transform turned_about(int axis, double radians);

/* Gives every joint a random rotation and translation, and a random scale if `scales`. */
void scramble(posed *of, uint64_t *random, bool scales);

/* Brings `model_from_joint` up to date. */
void posed_update(posed *of);

point position_of(const skel_matrix *matrix);
double distance_between(point a, point b);

/* The largest difference between the elements of two matrices; infinite if one is NaN. */
double matrix_difference(const skel_matrix *a, const skel_matrix *b);
double transform_difference(skel_transform a, skel_transform b);
double pose_difference(const skel_pose *a, const skel_pose *b, const skel_skeleton *skeleton);

/* The bundled character, with the clips idle, walk, run and wave. */
skel_asset *import_character(void);

#endif
