/* Turns morph targets, which move points, into deltas of vertices. A target without normals of its own turns each
 * normal as far as the faces around it turn, so hard and soft edges stay as the base mesh has them. */
#include "document/faces.h"
#include "document/mesh.h"

/* Vertices that differ only in UVs or colour share a patch of faces, or a seam would show. */
typedef struct patches {
    const doc_mesh *mesh;
    uint32_t *of_vertex;
    uint32_t vertex; /* the one being looked up */
    const uint32_t *triangles;
    size_t triangle_count;
} patches;

static bool is_same_patch(const void *context, uint32_t other) {
    const patches *all = context;
    const doc_mesh *mesh = all->mesh;
    return mesh->vertex_points.items[other] == mesh->vertex_points.items[all->vertex] &&
           glm_vec3_eqv(mesh_attributes(mesh, other), mesh_attributes(mesh, all->vertex));
}

static patches find_patches(load *ld, const doc_mesh *mesh) {
    patches all = {.mesh = mesh, .of_vertex = NEW_RAW(ld, uint32_t, mesh->vertex_points.count)};
    all.triangles = mesh_triangles(ld, mesh, &all.triangle_count);
    table seen = {0};
    for (; all.vertex < mesh->vertex_points.count; all.vertex++) {
        uint64_t hash =
            hash_bytes(mesh->vertex_points.items[all.vertex], mesh_attributes(mesh, all.vertex), sizeof(vec3));
        all.of_vertex[all.vertex] = table_intern(ld, &seen, hash, all.vertex, is_same_patch, &all);
    }
    table_release(ld, &seen);
    return all;
}

/* Adds each face's normal to its patches. With a `morph`, adds how it changes, and so skips the faces that stay. */
static void add_faces(const patches *all, const doc_morph *morph, vec3 *sums) {
    const doc_mesh *mesh = all->mesh;
    for (size_t i = 0; i < all->triangle_count; i++) {
        const uint32_t *vertices = &mesh->indices.items[all->triangles[i]];
        vec3 moved[3];
        bool moves = false;
        for (int c = 0; morph && c < 3; c++) {
            float *delta = morph->positions[mesh->vertex_points.items[vertices[c]]];
            glm_vec3_add(mesh_position(mesh, vertices[c]), delta, moved[c]);
            moves |= !glm_vec3_eq(delta, 0);
        }
        if (morph && !moves) continue;
        face base = face_of(mesh_position(mesh, vertices[0]), mesh_position(mesh, vertices[1]),
                            mesh_position(mesh, vertices[2]));
        face target = morph ? face_of(moved[0], moved[1], moved[2]) : (face){0};
        for (int c = 0; c < 3; c++) {
            glm_vec3_muladds(target.normal, target.angles[c], sums[all->of_vertex[vertices[c]]]);
            glm_vec3_muladds(base.normal, morph ? -base.angles[c] : base.angles[c], sums[all->of_vertex[vertices[c]]]);
        }
    }
}

static void normal_change(vec3 sum, vec3 change, vec3 out) {
    vec3 before, after;
    glm_vec3_copy(sum, before);
    glm_vec3_add(sum, change, after);
    if (glm_vec3_norm2(change) > 1e-10f && make_unit(before) && make_unit(after)) glm_vec3_sub(after, before, out);
}

uint32_t *mesh_morph_deltas(load *ld, const doc_mesh *mesh, delta_list *deltas) {
    const size_t vertex_count = mesh->vertex_points.count;
    const patches all = find_patches(ld, mesh);
    vec3 *sums = NEW(ld, vec3, vertex_count), *changes = NEW_RAW(ld, vec3, vertex_count);
    add_faces(&all, NULL, sums);

    uint32_t *firsts = NEW(ld, uint32_t, mesh->morphs.count + 1);
    for (size_t target = 0; target < mesh->morphs.count; target++) {
        const doc_morph *morph = &mesh->morphs.items[target];
        memset(changes, 0, vertex_count * sizeof *changes);
        if (!morph->normals) add_faces(&all, morph, changes);
        for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
            const uint32_t point = mesh->vertex_points.items[vertex], patch = all.of_vertex[vertex];
            skel_morph_delta delta = {.vertex = vertex};
            glm_vec3_copy(morph->positions[point], delta.position);
            if (morph->normals)
                glm_vec3_copy(morph->normals[point], delta.normal);
            else
                normal_change(sums[patch], changes[patch], delta.normal);
            if (!glm_vec3_eq(delta.position, 0) || !glm_vec3_eq(delta.normal, 0)) LIST_ADD(ld, *deltas, delta);
        }
        firsts[target + 1] = (uint32_t)deltas->count;
        load_tick(ld, 20 * mesh->indices.count);
    }
    RELEASE(ld, sums, vertex_count);
    RELEASE(ld, changes, vertex_count);
    return firsts;
}
