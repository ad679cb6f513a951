/* Bounds a posed mesh. A skinned vertex is a mean of points that each lie in the moved box of one palette entry. */
#include "asset/layout.h"
#include "maths.h"

#include <float.h>

/* How far, along each axis of the mesh, weights outside 0 to 1 can take a vertex out of the boxes. */
static void morph_excess(const skel_mesh *mesh, const float *weights, vec3 excess) {
    const skel_mesh_data data = skel_mesh_view(mesh);
    for (int target = 0; target < data.morph_count; target++) {
        const float beyond = glm_max(-weights[target], weights[target] - 1);
        if (!(beyond > 0)) continue;
        vec3 largest = {0}, size;
        for (uint32_t i = data.first_delta[target]; i < data.first_delta[target + 1]; i++) {
            glm_vec3_abs(in(data.deltas[i].position), size);
            glm_vec3_maxv(largest, size, largest);
        }
        glm_vec3_muladds(largest, beyond, excess);
    }
}

skel_bounds skel_mesh_bounds(const skel_mesh *mesh, const skel_matrix *palette, const float *morph_weights) {
    skel_bounds bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    vec3 excess = {0};
    if (morph_weights) morph_excess(mesh, morph_weights, excess);
    for (uint32_t entry = 0; entry < mesh->entry_count; entry++) {
        const float(*corners)[3] = ITEMS(stored_box, mesh->entry_boxes)[entry].corners;
        if (corners[0][0] > corners[1][0]) continue;
        vec3 centre, half;
        for (int i = 0; i < 3; i++) {
            centre[i] = (corners[0][i] + corners[1][i]) / 2;
            half[i] = corners[1][i] - centre[i] + excess[i];
        }
        for (int i = 0; i < 3; i++) {
            const float *row = palette[entry].rows[i], middle = glm_vec3_dot(in(row), centre) + row[3];
            float reach = fabsf(row[0]) * half[0] + fabsf(row[1]) * half[1] + fabsf(row[2]) * half[2];
            reach += 4e-6f * (reach + fabsf(middle) + fabsf(row[3])); /* for the rounding of skinning */
            bounds.min[i] = glm_min(bounds.min[i], middle - reach);
            bounds.max[i] = glm_max(bounds.max[i], middle + reach);
        }
    }
    return bounds;
}
