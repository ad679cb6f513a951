#include "hill.h"

#include <cglm/cglm.h>

/* A game with more than a few triangles would ask its physics. */
skel_ground hill_ground(const skel_mesh_data *hill, float x, float z) {
    const float sky = 10;
    skel_ground highest = {0, {0, 1, 0}};
    for (const uint32_t *index = hill->indices; index < hill->indices + hill->index_count; index += 3) {
        vec3 *points = (vec3 *)hill->positions;
        float depth;
        if (!glm_ray_triangle((vec3){x, sky, z}, (vec3){0, -1, 0}, points[index[0]], points[index[1]], points[index[2]],
                              &depth) ||
            sky - depth <= highest.height)
            continue;
        highest.height = sky - depth;
        glm_vec3_copy(((vec3 *)hill->normals)[*index], highest.normal);
    }
    return highest;
}
