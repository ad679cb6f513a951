#include "document/mesh.h"

#include "maths.h"

vertex_layout vertex_layout_of(uint32_t uv_set_count, bool has_color, bool has_tangent) {
    vertex_layout layout = {.uvs = 3, .uv_set_count = uv_set_count, .size = 3 + 2 * uv_set_count};
    if (has_color) layout.color = (layout.size += 4) - 4;
    if (has_tangent) layout.tangent = (layout.size += 4) - 4;
    return layout;
}

/* By value, so that 0 and -0 are alike. */
static uint64_t hash_floats(uint64_t hash, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &(float){values[i] + 0.0f}, sizeof bits);
        hash = (hash << 23 | hash >> 41) * 5 + bits;
    }
    return hash_word(0, hash_word(0, hash));
}

/* ---- Points ---- */

typedef struct point_key {
    const doc_mesh *mesh;
    uint32_t point;
} point_key;

static size_t influence_bytes(const doc_mesh *mesh, uint32_t point) {
    return (mesh->first_influence[point + 1] - mesh->first_influence[point]) * sizeof(skel_influence);
}

static uint64_t hash_point(const doc_mesh *mesh, uint32_t point) {
    uint64_t hash = hash_floats(0, mesh->points[point], 3);
    FOR_SHIFTS (shift, mesh, point) hash = hash_floats(hash + shift->target, shift->position, 3);
    if (!mesh->first_influence) return hash;
    return hash_bytes(hash, &mesh->influences[mesh->first_influence[point]], influence_bytes(mesh, point));
}

static bool same_shifts(const doc_mesh *mesh, uint32_t point, uint32_t other) {
    const doc_shift *theirs = mesh_last_shift(mesh, other);
    FOR_SHIFTS (ours, mesh, point) {
        if (!theirs || ours->target != theirs->target || !same_floats(ours->position, theirs->position, 3) ||
            !same_floats(ours->normal, theirs->normal, 3))
            return false;
        theirs = mesh_shift(mesh, theirs->earlier);
    }
    return !theirs;
}

static bool is_same_point(const void *context, uint32_t other) {
    const doc_mesh *mesh = ((const point_key *)context)->mesh;
    const uint32_t point = ((const point_key *)context)->point, *first = mesh->first_influence;
    if (!same_floats(mesh->points[point], mesh->points[other], 3) || !same_shifts(mesh, point, other)) return false;
    return !first ||
           (influence_bytes(mesh, point) == influence_bytes(mesh, other) &&
            !memcmp(&mesh->influences[first[point]], &mesh->influences[first[other]], influence_bytes(mesh, point)));
}

indexer indexer_begin(load *ld, doc_mesh *mesh) {
    indexer work = {ld, mesh, NEW_RAW(ld, uint32_t, mesh->point_count), NEW(ld, uint32_t, mesh->point_count), {0}};
    table points = {0};
    table_reserve(ld, &points, mesh->point_count);
    for (uint32_t i = 0; i < mesh->point_count; i++)
        work.same_point[i] = mesh->keeps_points ? i
                                                : table_intern(ld, &points, hash_point(mesh, i), i, is_same_point,
                                                               &(point_key){mesh, i});
    table_release(ld, &points);
    load_tick(ld, 10 * mesh->point_count);

    memset(&mesh->vertex_points, 0, sizeof mesh->vertex_points);
    memset(&mesh->attributes, 0, sizeof mesh->attributes);
    LIST_RESERVE(ld, mesh->vertex_points, mesh->point_count);
    LIST_RESERVE(ld, mesh->attributes, mesh->point_count * mesh->layout.size);
    return work;
}

/* ---- Vertices ---- */

typedef struct vertex_key {
    const doc_mesh *mesh;
    uint32_t point;
    const float *attributes;
} vertex_key;

static bool is_same_vertex(const void *context, uint32_t vertex) {
    const vertex_key *key = context;
    return key->mesh->vertex_points.items[vertex] == key->point &&
           same_floats(mesh_attributes(key->mesh, vertex), key->attributes, key->mesh->layout.size);
}

/* Most points have one vertex, which is found without hashing. */
uint32_t indexer_vertex(indexer *work, uint32_t point, const float *attributes) {
    doc_mesh *mesh = work->mesh;
    const vertex_key key = {mesh, work->same_point[point], attributes};
    const uint32_t size = mesh->layout.size, added = (uint32_t)mesh->vertex_points.count;
    uint32_t *first = &work->first_vertex[key.point];
    if (!*first) {
        *first = added + 1;
    } else if (same_floats(mesh_attributes(mesh, *first - 1), attributes, size)) {
        return *first - 1;
    } else {
        uint64_t hash = hash_floats(key.point, attributes, size);
        uint32_t found = table_intern(work->ld, &work->further_vertices, hash, added, is_same_vertex, &key);
        if (found != added) return found;
    }
    LIST_ADD(work->ld, mesh->vertex_points, key.point);
    LIST_RESERVE(work->ld, mesh->attributes, size);
    for (uint32_t i = 0; i < size; i++) mesh->attributes.items[mesh->attributes.count++] = attributes[i];
    return added;
}

void indexer_end(indexer *work) {
    RELEASE(work->ld, work->same_point, work->mesh->point_count);
    RELEASE(work->ld, work->first_vertex, work->mesh->point_count);
    table_release(work->ld, &work->further_vertices);
}

void mesh_reindex(load *ld, doc_mesh *mesh, vertex_layout layout, corner_edit edit) {
    doc_mesh old = *mesh;
    mesh->layout = layout;
    indexer work = indexer_begin(ld, mesh);
    /* Most corners of a vertex get the same edit, and then the same new vertex as the last. Each is plus one. */
    uint32_t *last_corners = NEW(ld, uint32_t, old.vertex_points.count), *indices = mesh->indices.items;
    float attributes[MOST_VERTEX_FLOATS];
    for (uint32_t corner = 0; corner < mesh->indices.count; corner++) {
        const uint32_t vertex = indices[corner], last = last_corners[vertex];
        const float *numbers = edit.numbers + corner * edit.stride;
        if (last && same_floats(numbers, edit.numbers + (last - 1) * edit.stride, edit.count)) {
            indices[corner] = indices[last - 1];
            continue;
        }
        for (uint32_t i = 0; i < layout.size; i++)
            attributes[i] = i < old.layout.size ? mesh_attributes(&old, vertex)[i] : 0;
        edit.apply(numbers, attributes + edit.offset);
        indices[corner] = indexer_vertex(&work, old.vertex_points.items[vertex], attributes);
        last_corners[vertex] = corner + 1;
        load_tick(ld, 50);
    }
    RELEASE(ld, last_corners, old.vertex_points.count);
    indexer_end(&work);
    LIST_RELEASE(ld, old.vertex_points);
    LIST_RELEASE(ld, old.attributes);
}

const uint32_t *mesh_triangles(load *ld, const doc_mesh *mesh, size_t *count) {
    uint32_t *starts = NEW_RAW(ld, uint32_t, mesh->indices.count / 3);
    *count = 0;
    FOR_LIST (const skel_part, part, mesh->parts) {
        if (part->primitive != SKEL_PRIMITIVE_TRIANGLES) continue;
        for (uint32_t i = 0; i < part->index_count; i += 3) starts[(*count)++] = part->first_index + i;
    }
    return starts;
}

/* Wherever its corners are put in a plane, a closed surface has a signed area of 0. With their hashes as the places,
 * any other has not, and no table of edges is needed. */
bool mesh_is_closed(load *ld, const doc_mesh *mesh) {
    uint64_t *hashes = NEW_RAW(ld, uint64_t, mesh->vertex_points.count), area = 0;
    for (uint32_t i = 0; i < mesh->vertex_points.count; i++) hashes[i] = hash_floats(0, mesh_position(mesh, i), 3);
    FOR_LIST (const skel_part, part, mesh->parts) {
        const uint32_t *indices = mesh->indices.items + part->first_index;
        for (uint32_t i = 0; part->primitive == SKEL_PRIMITIVE_TRIANGLES && i < part->index_count; i += 3) {
            uint64_t x[3], y[3];
            for (uint32_t c = 0; c < 3; c++) {
                x[c] = hashes[indices[i + c]];
                y[c] = x[c] >> 32;
            }
            area += (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
        }
        load_tick(ld, part->index_count);
    }
    RELEASE(ld, hashes, mesh->vertex_points.count);
    return area == 0;
}
