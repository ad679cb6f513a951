/* Keeps morph targets, which move points, and turns them into deltas of vertices. A target without normals of its own
 * turns each normal as far as the faces around it turn, so hard and soft edges stay as the base mesh has them. */
#include "document/mesh.h"
#include "repair/faces.h"

void mesh_add_morph(load *ld, doc_mesh *mesh, bool has_normals) {
    if (!mesh->last_shift) mesh->last_shift = NEW(ld, uint32_t, mesh->point_count);
    LIST_ADD(ld, mesh->morphs, (doc_morph){has_normals});
}

static bool is_nothing(const float *vectors, size_t index) {
    return !vectors || glm_vec3_eq(in(vectors + 3 * index), 0);
}

void mesh_add_shifts(load *ld, doc_mesh *mesh, size_t first, size_t count, const float *positions,
                     const float *normals) {
    for (size_t i = 0; i < count; i++) {
        if (is_nothing(positions, i) && is_nothing(normals, i)) continue;
        doc_shift shift = {
            (uint32_t)mesh->morphs.count - 1, (uint32_t)(first + i), mesh->last_shift[first + i], {0}, {0}};
        if (positions) glm_vec3_copy(in(positions + 3 * i), shift.position);
        if (normals) glm_vec3_copy(in(normals + 3 * i), shift.normal);
        /* Two unit normals are at most 2 apart. Far beyond that only the direction counts, and squares overflow. */
        const float longest = 1000, largest = fmaxf(glm_vec3_max(shift.normal), -glm_vec3_min(shift.normal));
        if (largest > longest) glm_vec3_scale(shift.normal, longest / largest, shift.normal);
        LIST_ADD(ld, mesh->shifts, shift);
        mesh->last_shift[first + i] = (uint32_t)mesh->shifts.count;
    }
    load_tick(ld, count);
}

/* ---- Folds ---- */

static uint32_t copy_vertex(load *ld, doc_mesh *mesh, uint32_t vertex) {
    const uint32_t point = mesh->vertex_points.items[vertex], copy = (uint32_t)mesh->vertex_points.count;
    LIST_ADD(ld, mesh->vertex_points, point);
    LIST_RESERVE(ld, mesh->attributes, mesh->layout.size);
    mesh->attributes.count += mesh->layout.size;
    memcpy(mesh_attributes(mesh, copy), mesh_attributes(mesh, vertex), mesh->layout.size * sizeof(float));
    return copy;
}

static bool is_morphed(const doc_mesh *mesh, const uint32_t corners[3]) {
    for (int c = 0; c < 3; c++)
        if (mesh_last_shift(mesh, mesh->vertex_points.items[corners[c]])) return true;
    return false;
}

/* Faces that lie in one plane at rest share their vertices, but a target may fold them apart. The faces that stay get
 * first claim to a vertex, and each that moves takes a copy of any that is claimed. */
void mesh_allow_folds(load *ld, doc_mesh *mesh) {
    if (!mesh->morphs.count || mesh->morphs.items[0].has_normals) return;
    const size_t vertex_count = mesh->vertex_points.count;
    bool *is_claimed = NEW(ld, bool, vertex_count);
    size_t count;
    const uint32_t *triangles = mesh_triangles(ld, mesh, &count);
    for (int moves = 0; moves < 2; moves++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t *corners = &mesh->indices.items[triangles[i]];
            if (is_morphed(mesh, corners) != moves) continue;
            for (int c = 0; c < 3; c++) {
                if (moves && is_claimed[corners[c]])
                    corners[c] = copy_vertex(ld, mesh, corners[c]);
                else
                    is_claimed[corners[c]] = true;
            }
        }
    }
    load_tick(ld, 50 * count);
    RELEASE(ld, is_claimed, vertex_count);
    mesh->folds = true;
}

/* ---- Deltas ---- */

/* The vertices, or the corners of triangles, at each point. Indices are plus one. */
typedef struct chains {
    uint32_t *last, *earlier;
} chains;

static void chain_add(chains *to, uint32_t point, size_t index) {
    to->earlier[index] = to->last[point];
    to->last[point] = (uint32_t)index + 1;
}

/* Working space, in which a target touches only what is near its shifts. */
typedef struct morphing {
    const doc_mesh *mesh;
    const uint32_t *triangles;
    size_t triangle_count;
    face *faces; /* of the triangles, unshifted */
    chains vertices, corners;

    /* Vertices that differ only in UVs or colour share a patch of faces, or a seam would show. */
    uint32_t *patches; /* for each vertex, the first of its patch */
    uint32_t vertex;   /* the one being looked up */
    vec3 *sums;        /* for each patch, of its faces' normals */

    /* Of the current target, and clear again after it. */
    const doc_shift **shifts; /* for each point, or NULL */
    vec3 *changes;            /* of the sums */
    bool *is_face_moved, *is_vertex_touched;
} morphing;

static bool is_same_patch(const void *context, uint32_t other) {
    const morphing *work = context;
    const doc_mesh *mesh = work->mesh;
    return mesh->vertex_points.items[other] == mesh->vertex_points.items[work->vertex] &&
           glm_vec3_eqv(mesh_attributes(mesh, other), mesh_attributes(mesh, work->vertex));
}

static void find_patches(load *ld, morphing *work) {
    const doc_mesh *mesh = work->mesh;
    table seen = {0};
    for (; work->vertex < mesh->vertex_points.count; work->vertex++) {
        const uint64_t hash =
            hash_bytes(mesh->vertex_points.items[work->vertex], mesh_attributes(mesh, work->vertex), sizeof(vec3));
        work->patches[work->vertex] =
            mesh->folds ? work->vertex : table_intern(ld, &seen, hash, work->vertex, is_same_patch, work);
    }
    table_release(ld, &seen);
}

/* A triangle with its points where the current target puts them. */
static face shifted_face(const morphing *work, size_t triangle) {
    const uint32_t *vertices = &work->mesh->indices.items[work->triangles[triangle]];
    vec3 corners[3];
    for (int c = 0; c < 3; c++) {
        const doc_shift *shift = work->shifts[work->mesh->vertex_points.items[vertices[c]]];
        glm_vec3_copy(mesh_position(work->mesh, vertices[c]), corners[c]);
        if (shift) glm_vec3_add(corners[c], in(shift->position), corners[c]);
    }
    return face_of(corners[0], corners[1], corners[2]);
}

/* Adds `sign` times the normal of a triangle to the sums of its patches. */
static void add_face(const morphing *work, size_t triangle, face shape, float sign, vec3 *sums) {
    const uint32_t *vertices = &work->mesh->indices.items[work->triangles[triangle]];
    for (int c = 0; c < 3; c++)
        glm_vec3_muladds(shape.normal, sign * shape.angles[c], sums[work->patches[vertices[c]]]);
}

static uint32_t point_of_corner(const morphing *work, size_t corner) {
    return work->mesh->vertex_points.items[work->mesh->indices.items[work->triangles[corner / 3] + corner % 3]];
}

static morphing morphing_of(load *ld, const doc_mesh *mesh) {
    const size_t count = mesh->vertex_points.count;
    morphing work = {.mesh = mesh,
                     .vertices = {NEW(ld, uint32_t, mesh->point_count), NEW_RAW(ld, uint32_t, count)},
                     .patches = NEW_RAW(ld, uint32_t, count),
                     .sums = NEW(ld, vec3, count),
                     .shifts = NEW(ld, const doc_shift *, mesh->point_count),
                     .changes = NEW(ld, vec3, count),
                     .is_vertex_touched = NEW(ld, bool, count)};
    bool needs_faces = false;
    FOR_LIST (const doc_morph, morph, mesh->morphs) needs_faces |= !morph->has_normals;
    if (needs_faces) work.triangles = mesh_triangles(ld, mesh, &work.triangle_count);
    work.is_face_moved = NEW(ld, bool, work.triangle_count);
    work.corners = (chains){NEW(ld, uint32_t, mesh->point_count), NEW_RAW(ld, uint32_t, 3 * work.triangle_count)};
    find_patches(ld, &work);
    for (size_t i = 0; i < count; i++) chain_add(&work.vertices, mesh->vertex_points.items[i], i);
    for (size_t i = 0; i < 3 * work.triangle_count; i++) chain_add(&work.corners, point_of_corner(&work, i), i);
    work.faces = NEW_RAW(ld, face, work.triangle_count);
    for (size_t i = 0; i < work.triangle_count; i++)
        add_face(&work, i, work.faces[i] = shifted_face(&work, i), 1, work.sums);
    load_tick(ld, 20 * mesh->indices.count);
    return work;
}

/* The first set flag from `from` on, or `count`. Flags are far faster to search than a list is to sort. */
static size_t next_flag(const bool *flags, size_t from, size_t count) {
    const bool *found = memchr(flags + from, true, count - from);
    return found ? (size_t)(found - flags) : count;
}

#define FOR_FLAGS(i, flags, count) for (size_t i = 0; (i = next_flag(flags, i, count)) < (count); i++)

static void touch_point(morphing *work, uint32_t point) {
    if (!work->vertices.last[point] || work->is_vertex_touched[work->vertices.last[point] - 1]) return;
    for (uint32_t i = work->vertices.last[point]; i; i = work->vertices.earlier[i - 1])
        work->is_vertex_touched[i - 1] = true;
}

static void move_faces(morphing *work, size_t first_shift, size_t end) {
    for (size_t shift = first_shift; shift < end; shift++)
        for (uint32_t i = work->corners.last[work->mesh->shifts.items[shift].point]; i;
             i = work->corners.earlier[i - 1])
            work->is_face_moved[(i - 1) / 3] = true;
    FOR_FLAGS (triangle, work->is_face_moved, work->triangle_count) {
        work->is_face_moved[triangle] = false;
        add_face(work, triangle, shifted_face(work, triangle), 1, work->changes);
        add_face(work, triangle, work->faces[triangle], -1, work->changes);
        for (size_t c = 3 * triangle; c < 3 * triangle + 3; c++) touch_point(work, point_of_corner(work, c));
    }
}

static void normal_change(vec3 sum, vec3 change, vec3 out) {
    vec3 before, after;
    glm_vec3_copy(sum, before);
    glm_vec3_add(sum, change, after);
    if (glm_vec3_norm2(change) > 1e-10f && make_unit(before) && make_unit(after)) glm_vec3_sub(after, before, out);
}

static void add_deltas(load *ld, morphing *work, delta_list *deltas) {
    const size_t count = work->mesh->vertex_points.count;
    FOR_FLAGS (vertex, work->is_vertex_touched, count) {
        const doc_shift *shift = work->shifts[work->mesh->vertex_points.items[vertex]];
        skel_morph_delta delta = {.vertex = (uint32_t)vertex};
        if (shift) glm_vec3_copy(in(shift->position), delta.position);
        if (shift) glm_vec3_copy(in(shift->normal), delta.normal);
        normal_change(work->sums[work->patches[vertex]], work->changes[work->patches[vertex]], delta.normal);
        if (!glm_vec3_eq(delta.position, 0) || !glm_vec3_eq(delta.normal, 0)) LIST_ADD(ld, *deltas, delta);
    }
    FOR_FLAGS (vertex, work->is_vertex_touched, count) {
        work->is_vertex_touched[vertex] = false;
        glm_vec3_zero(work->changes[vertex]);
    }
}

uint32_t *mesh_morph_deltas(load *ld, const doc_mesh *mesh, delta_list *deltas) {
    uint32_t *firsts = NEW(ld, uint32_t, mesh->morphs.count + 1);
    const scratch_mark begun = load_begin_scratch(ld);
    morphing work = morphing_of(ld, mesh);
    delta_list found = {0};
    for (size_t target = 0, end = 0; target < mesh->morphs.count; target++) {
        const size_t first = end;
        for (; end < mesh->shifts.count && mesh->shifts.items[end].target == target; end++) {
            work.shifts[mesh->shifts.items[end].point] = &mesh->shifts.items[end];
            touch_point(&work, mesh->shifts.items[end].point);
        }
        if (!mesh->morphs.items[target].has_normals) move_faces(&work, first, end);
        add_deltas(ld, &work, &found);
        for (size_t i = first; i < end; i++) work.shifts[mesh->shifts.items[i].point] = NULL;
        firsts[target + 1] = (uint32_t)found.count;
        load_tick(ld, 100 * (end - first) + mesh->indices.count / 32);
    }
    *deltas = (delta_list){load_end_scratch(ld, begun, found.items, found.count * sizeof *found.items), found.count,
                           found.count};
    return firsts;
}
