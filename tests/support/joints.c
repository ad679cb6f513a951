#include "support/joints.h"

#include "support/recording.h"

skel_transform turned_about(int axis, double radians) {
    skel_transform result = skel_transform_identity();
    result.rotation[axis] = (float)sin(radians / 2);
    result.rotation[3] = (float)cos(radians / 2);
    return result;
}

void scramble(posed *of, uint64_t *random, bool scales) {
    skel_pose_reset(of->pose, of->skeleton);
    for (int joint = 0; joint < skel_skeleton_joint_count(of->skeleton); joint++) {
        skel_transform local = skel_transform_identity();
        float squares = 0;
        for (int i = 0; i < 4; i++) squares += powf(local.rotation[i] = (float)random_between(random, -1, 1), 2);
        for (int i = 0; i < 4; i++) local.rotation[i] /= sqrtf(squares);
        for (int i = 0; i < 3; i++) local.translation[i] = (float)random_between(random, -0.4, 0.4);
        for (int i = 0; i < 3 && scales; i++) local.scale[i] = (float)random_between(random, 0.8, 1.25);
        skel_pose_set_joint(of->pose, joint, &local);
    }
    posed_update(of);
}

void posed_update(posed *of) {
    skel_pose_to_model(of->pose, of->skeleton, of->model_from_joint);
}

point position_of(const skel_matrix *matrix) {
    return (point){{matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]}};
}

double distance_between(point a, point b) {
    return hypotf(hypotf(a.xyz[0] - b.xyz[0], a.xyz[1] - b.xyz[1]), a.xyz[2] - b.xyz[2]);
}

double matrix_difference(const skel_matrix *a, const skel_matrix *b) {
    double largest = 0;
    for (int i = 0; i < 12; i++) {
        const float difference = fabsf(a->rows[i / 4][i % 4] - b->rows[i / 4][i % 4]);
        largest = isnan(difference) ? INFINITY : fmax(largest, difference);
    }
    return largest;
}

double transform_difference(skel_transform a, skel_transform b) {
    const skel_matrix first = skel_matrix_from_transform(&a), second = skel_matrix_from_transform(&b);
    return matrix_difference(&first, &second);
}

double pose_difference(const skel_pose *a, const skel_pose *b, const skel_skeleton *skeleton) {
    double largest = 0;
    for (int joint = 0; joint < skel_skeleton_joint_count(skeleton); joint++)
        largest = fmax(largest, transform_difference(skel_pose_joint(a, joint), skel_pose_joint(b, joint)));
    return largest;
}

skel_asset *import_character(void) {
    const char *const clips[] = {FIXTURES "/character/idle.dae", FIXTURES "/character/walk.dae",
                                 FIXTURES "/character/run.dae", FIXTURES "/character/wave.dae"};
    skel_asset *asset = import_model(FIXTURES "/character/character.dae", NULL,
                                     &(skel_import_options){.clip_files = clips, .clip_file_count = 4}, NULL, NULL);
    assert_non_null(asset);
    return asset;
}
