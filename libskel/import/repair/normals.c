/* Makes the normals that a mesh lacks by averaging the faces around each point, with hard edges past a crease angle. */
#include "document/mesh.h"
#include "repair/faces.h"

/* A corner looks at no more than this many faces on each side of it in its point's list, which keeps time linear. */
enum { FACES_IN_VIEW = 32 };

typedef struct corner {
    uint32_t index; /* among the mesh's indices */
    float angle;
    vec3 normal;
} corner;

/* The triangles' corners, sorted by point. Those of point p end at ends[p]. */
static corner *corners_by_point(load *ld, const doc_mesh *mesh, uint32_t *ends) {
    size_t count;
    const uint32_t *triangles = mesh_triangles(ld, mesh, &count), *indices = mesh->indices.items;
    const uint32_t *points = mesh->vertex_points.items;
    for (size_t i = 0; i < 3 * count; i++) ends[points[indices[triangles[i / 3] + i % 3]] + 1]++;
    for (size_t i = 0; i < mesh->point_count; i++) ends[i + 1] += ends[i];

    corner *corners = NEW_RAW(ld, corner, mesh->indices.count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *vertices = &indices[triangles[i]];
        face shape = face_of(mesh_position(mesh, vertices[0]), mesh_position(mesh, vertices[1]),
                             mesh_position(mesh, vertices[2]));
        for (uint32_t c = 0; c < 3; c++)
            corners[ends[points[vertices[c]]]++] =
                (corner){triangles[i] + c, shape.angles[c], {shape.normal[0], shape.normal[1], shape.normal[2]}};
        load_tick(ld, 100);
    }
    return corners;
}

/* Averages the faces whose normals are within `least_cosine` of `direction`. Returns whether all of them were. */
static bool average(corner *corners, size_t count, vec3 direction, float least_cosine, vec3 out) {
    bool all = true;
    vec3 sum = {0};
    for (corner *each = corners; each < corners + count; each++) {
        if (glm_vec3_dot(each->normal, direction) >= least_cosine)
            glm_vec3_muladds(each->normal, each->angle, sum);
        else
            all &= glm_vec3_eq(each->normal, 0);
    }
    make_unit(sum);
    glm_vec3_copy(sum, out);
    return all;
}

static void smooth_point(corner *corners, size_t count, float crease_cosine, vec3 *normals) {
    vec3 mean;
    average(corners, count, GLM_VEC3_ZERO, -1, mean);
    /* Faces within half the crease angle of their mean are all within the crease angle of each other. */
    const bool is_smooth = average(corners, count, mean, sqrtf((1 + crease_cosine) / 2), (vec3){0});
    for (size_t i = 0; i < count; i++) {
        float *normal = normals[corners[i].index];
        const size_t first = i > FACES_IN_VIEW ? i - FACES_IN_VIEW : 0;
        const size_t end = i + FACES_IN_VIEW < count ? i + FACES_IN_VIEW : count;
        if (!is_smooth) average(corners + first, end - first, corners[i].normal, crease_cosine, normal);
        if (glm_vec3_eq(normal, 0)) glm_vec3_copy(mean, normal);
    }
}

static void fill_normal(const float *made, float *attributes) {
    if (!glm_vec3_eq(attributes, 0)) return;
    glm_vec3_copy(in(made), attributes);
    if (glm_vec3_eq(attributes, 0)) attributes[1] = 1; /* a line, or a triangle without area */
}

void mesh_complete_normals(load *ld, doc_mesh *mesh, float crease_degrees) {
    bool has_all = true;
    for (uint32_t i = 0; i < mesh->vertex_points.count; i++) has_all &= make_unit(mesh_attributes(mesh, i));
    if (has_all) return;

    uint32_t *ends = NEW(ld, uint32_t, mesh->point_count + 1);
    corner *corners = corners_by_point(ld, mesh, ends);
    vec3 *normals = NEW(ld, vec3, mesh->indices.count);
    /* The slack keeps edges of exactly the crease angle, as on a hexagonal prism, from falling either way. */
    const float crease_cosine = fmaxf(cosf(glm_rad(fminf(crease_degrees, 180))) - 1e-5f, -1);
    for (uint32_t point = 0, first = 0; point < mesh->point_count; first = ends[point++]) {
        smooth_point(corners + first, ends[point] - first, crease_cosine, normals);
        load_tick(ld, 50 * (size_t)(ends[point] - first));
    }
    RELEASE(ld, corners, mesh->indices.count);
    mesh_reindex(ld, mesh, mesh->layout, (corner_edit){fill_normal, 0, (const float *)normals, 3, 3});
    RELEASE(ld, normals, mesh->indices.count);
}
