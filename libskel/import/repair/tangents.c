/* Makes the tangents that a mesh lacks from its UVs. Where the UVs are mirrored, vertices are split by handedness. */
#include "document/mesh.h"
#include "repair/faces.h"

/* For each corner: the direction in which u grows, weighted by the corner's angle, and the handedness. */
static vec4 *corner_tangents(load *ld, const doc_mesh *mesh, uint32_t uv_offset) {
    size_t count;
    const uint32_t *triangles = mesh_triangles(ld, mesh, &count);
    vec4 *tangents = NEW(ld, vec4, mesh->indices.count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *vertices = &mesh->indices.items[triangles[i]];
        float *origin = mesh_position(mesh, vertices[0]);
        vec3 edges[2], along_u, up_image, side;
        vec2 steps[2];
        for (int e = 0; e < 2; e++) {
            glm_vec3_sub(mesh_position(mesh, vertices[e + 1]), origin, edges[e]);
            glm_vec2_sub(mesh_attributes(mesh, vertices[e + 1]) + uv_offset,
                         mesh_attributes(mesh, vertices[0]) + uv_offset, steps[e]);
        }
        const float area = glm_vec2_cross(steps[0], steps[1]), sign = area < 0 ? -1.0f : 1.0f;
        if (area == 0) continue;
        for (int k = 0; k < 3; k++) {
            along_u[k] = sign * (edges[0][k] * steps[1][1] - edges[1][k] * steps[0][1]);
            up_image[k] = sign * (edges[0][k] * steps[1][0] - edges[1][k] * steps[0][0]); /* v grows downwards */
        }
        make_unit(along_u);
        face shape = face_of(origin, mesh_position(mesh, vertices[1]), mesh_position(mesh, vertices[2]));
        for (uint32_t c = 0; c < 3; c++) {
            float *tangent = tangents[triangles[i] + c];
            glm_vec3_scale(along_u, shape.angles[c], tangent);
            glm_vec3_cross(mesh_attributes(mesh, vertices[c]), along_u, side);
            tangent[3] = glm_vec3_dot(side, up_image) < 0 ? -1.0f : 1.0f;
        }
        load_tick(ld, 100);
    }
    return tangents;
}

static void set_handedness(const float *handedness, float *tangent) {
    if (glm_vec3_eq(tangent, 0)) tangent[3] = *handedness < 0 ? -1.0f : 1.0f;
}

static void make_perpendicular(float *normal, float *tangent) {
    make_unit(tangent);
    glm_vec3_muladds(normal, -glm_vec3_dot(normal, tangent), tangent);
    if (glm_vec3_norm2(tangent) < 1e-8f) glm_vec3_cross(fabsf(normal[1]) < 0.7f ? GLM_YUP : GLM_ZUP, normal, tangent);
    make_unit(tangent);
}

static void make_tangents(load *ld, doc_mesh *mesh, uint32_t uv_set) {
    const vertex_layout layout = vertex_layout_of(mesh->layout.uv_set_count, mesh->layout.color != 0, true);
    vec4 *corners =
        layout.uv_set_count ? corner_tangents(ld, mesh, layout.uvs + 2 * uv_set) : NEW(ld, vec4, mesh->indices.count);
    mesh_reindex(ld, mesh, layout, (corner_edit){set_handedness, layout.tangent, (const float *)corners + 3, 1, 4});

    vec3 *sums = NEW(ld, vec3, mesh->vertex_points.count);
    for (size_t i = 0; i < mesh->indices.count; i++)
        glm_vec3_add(sums[mesh->indices.items[i]], corners[i], sums[mesh->indices.items[i]]);
    for (uint32_t i = 0; i < mesh->vertex_points.count; i++) {
        float *tangent = mesh_attributes(mesh, i) + layout.tangent;
        if (glm_vec3_eq(tangent, 0)) glm_vec3_copy(sums[i], tangent);
    }
    RELEASE(ld, sums, mesh->vertex_points.count);
    RELEASE(ld, corners, mesh->indices.count);
}

void mesh_complete_tangents(load *ld, doc_mesh *mesh, int uv_set) {
    bool has_all = mesh->layout.tangent != 0;
    for (uint32_t i = 0; has_all && i < mesh->vertex_points.count; i++)
        has_all = !glm_vec3_eq(mesh_attributes(mesh, i) + mesh->layout.tangent, 0);
    if (!has_all) make_tangents(ld, mesh, uv_set == SKEL_NONE ? 0 : (uint32_t)uv_set);
    for (uint32_t i = 0; i < mesh->vertex_points.count; i++)
        make_perpendicular(mesh_attributes(mesh, i), mesh_attributes(mesh, i) + mesh->layout.tangent);
}
