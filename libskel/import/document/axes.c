#include "document/axes.h"

#include "maths.h"

/* From axes with each one up, to those with Y up. */
static const skel_matrix to_y_up[] = {[SKEL_AXIS_X] = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_Y] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_Z] = {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
                                      [SKEL_AXIS_MINUS_X] = {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_MINUS_Y] = {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_MINUS_Z] = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}};

skel_matrix axes_between(skel_axis from, skel_axis to) {
    skel_matrix back;
    skel_matrix_invert(&to_y_up[to], &back);
    return skel_matrix_multiply(&back, &to_y_up[from]);
}

skel_matrix axes_for_load(load *ld, const char *path, skel_axis file_up, skel_axis up) {
    const skel_axis facing = ld->options.facing;
    if (facing == SKEL_AXIS_DEFAULT) return to_y_up[up];
    /* The row that takes an axis to Y is that axis. */
    vec3 front;
    skel_matrix_apply(&to_y_up[file_up], to_y_up[facing].rows[1], front);
    if (front[1] != 0) load_fail(ld, SKEL_ERROR_DATA, (place){path, 0}, "the model cannot face along its up axis");
    const skel_matrix turn = {{{front[2], 0, -front[0]}, {0, 1, 0}, {front[0], 0, front[2]}}};
    return skel_matrix_multiply(&turn, &to_y_up[up]);
}
