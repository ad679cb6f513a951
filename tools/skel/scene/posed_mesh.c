#include "posed_mesh.h"

#include "base/allocate.h"

#include <stdlib.h>

posed_mesh posed_mesh_create(const scene *subject, int instance) {
    posed_mesh made = {.instance = skel_asset_instance(subject->asset, instance)};
    const skel_mesh *mesh = skel_asset_mesh(subject->asset, made.instance.mesh);
    made.data = skel_mesh_view(mesh);
    made.palette = NEW(skel_matrix, skel_skin_entry_count(made.instance.skin));
    made.positions = NEW(vec3s, made.data.vertex_count);

    int first_track = made.instance.first_morph_track;
    const float *morph_weights = first_track == SKEL_NONE ? NULL : skel_pose_tracks(subject->pose) + first_track;
    skel_skin_palette(made.instance.skin, subject->model_from_joint, made.palette);
    skel_mesh_skin(mesh, made.palette, morph_weights, (float *)made.positions, NULL);
    return made;
}

void posed_mesh_free(posed_mesh *self) {
    free(self->palette);
    free(self->positions);
}

void posed_mesh_bound(const posed_mesh *self, skel_primitive primitive, box *bounds) {
    for (int p = 0; p < self->data.part_count; p++) {
        skel_part part = self->data.parts[p];
        if (part.primitive != primitive) continue;
        for (uint32_t i = 0; i < part.index_count; i++)
            box_add(bounds, self->positions[self->data.indices[part.first_index + i]]);
    }
}

void posed_mesh_bound_all(const scene *subject, int instance, box *bounds) {
    posed_mesh mesh = posed_mesh_create(subject, instance);
    posed_mesh_bound(&mesh, SKEL_PRIMITIVE_TRIANGLES, bounds);
    posed_mesh_bound(&mesh, SKEL_PRIMITIVE_LINES, bounds);
    posed_mesh_free(&mesh);
}

static float determinant_at(const posed_mesh *self, uint32_t vertex) {
    const skel_mesh_data *data = &self->data;
    if (!data->influences) return skel_matrix_determinant(self->palette);
    skel_matrix blend = {0};
    for (uint32_t i = data->first_influence[vertex]; i < data->first_influence[vertex + 1]; i++)
        for (int row = 0; row < 3; row++)
            glm_vec3_muladds(self->palette[data->influences[i].entry].rows[row], data->influences[i].weight,
                             blend.rows[row]);
    return skel_matrix_determinant(&blend);
}

bool posed_mesh_mirrors(const posed_mesh *self, const uint32_t corners[3]) {
    return determinant_at(self, corners[0]) + determinant_at(self, corners[1]) + determinant_at(self, corners[2]) < 0;
}
