#include "kernels/kernels.h"

#include <assert.h>

int skel_skin_entry_count(const skel_skin *skin) {
    return (int)skin->joints.count;
}

int skel_skin_joint(const skel_skin *skin, int entry) {
    assert(entry >= 0 && entry < skel_skin_entry_count(skin));
    return ITEMS(int32_t, skin->joints)[entry];
}

skel_matrix skel_skin_joint_from_mesh(const skel_skin *skin, int entry) {
    assert(entry >= 0 && entry < skel_skin_entry_count(skin));
    return ITEMS(skel_matrix, skin->joint_from_mesh)[entry];
}

skel_matrix skel_skin_model_from_mesh(const skel_skin *skin) {
    return skin->model_from_mesh;
}

bool skel_skin_moves(const skel_skin *skin) {
    return skin->moves;
}

void skel_skin_palette(const skel_skin *skin, const skel_matrix *model_from_joint, skel_matrix *palette) {
    kernels()->palette(skin, model_from_joint, palette);
}

bool skel_palette_keeps_angles(const skel_matrix *palette, int count) {
    return kernels()->measure_distortion(palette, (uint32_t)count) != DISTORTS;
}

void skel_palette_to_dual(const skel_matrix *palette, int count, skel_dual_quat *out) {
    assert(count >= 0);
    kernels()->to_dual(palette, (uint32_t)count, out);
}
