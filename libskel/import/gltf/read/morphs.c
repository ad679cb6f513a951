/* Reads morph targets. One that lists the few vertices that it moves costs only those. */
#include "gltf/read/vertices.h"

#include "maths.h"

enum { POSITIONS, NORMALS, SHIFTED_ATTRIBUTES };
static const char *const attribute_names[SHIFTED_ATTRIBUTES] = {"POSITION", "NORMAL"};

/* A pool finds its vertices by their elements only if it uses at least one element in this many. */
enum { MOST_ELEMENTS_PER_PICK = 8 };

typedef struct morph_reading {
    gltf_reader *r;
    doc_mesh *mesh;
    int attribute_count;
    vec3 *shifts[SHIFTED_ATTRIBUTES]; /* of a pool's vertices; all zeros between targets */
    LIST(uint32_t) listed;            /* the vertices that have been written there, unless all have */
    bool has_all;
} morph_reading;

/* Whether only the elements that an accessor lists need be read, since the others are zeros. */
static bool is_listed(const vertex_pool *of, item source) {
    return !member(source, "bufferView").json && member(source, "sparse").json &&
           of->positions->count <= MOST_ELEMENTS_PER_PICK * of->picks.count;
}

/* Targets can share their accessors, so the size of the file does not bound the work. */
static void count_visits(gltf_reader *r, const vertex_pool *of, size_t target_count) {
    enum { FREE_MILLIONS = 250, MOST_PER_BYTE = 100 };
    for (size_t target = 0; target < target_count; target++) {
        size_t most = 1;
        for (int i = 0; i < SHIFTED_ATTRIBUTES; i++) {
            const item reference = member(element_at(of->targets, target), attribute_names[i]);
            if (!is_size(reference)) continue;
            const item source = listed_item(r, "accessors", (size_t)as_number(reference));
            const item sparse = member(source, "sparse");
            const size_t visits =
                sparse.json ? size_or(r, is_listed(of, source) ? sparse : source, "count", 0) : of->picks.count;
            if (visits > most) most = visits;
        }
        r->morphed_vertices += most;
    }
    if (r->morphed_vertices > FREE_MILLIONS * UINT64_C(1000000) + MOST_PER_BYTE * (uint64_t)r->bytes_seen)
        load_fail(
            r->ld, SKEL_ERROR_LIMIT, r->file,
            "morph targets times their vertices are past the limit of %d million and %d for each byte of the file",
            FREE_MILLIONS, MOST_PER_BYTE);
}

/* For each element of the pool's accessors, the number of its vertex plus one, or 0. */
static uint32_t *vertex_numbers(load *ld, const vertex_pool *of) {
    uint32_t *numbers = NEW(ld, uint32_t, of->positions->count);
    for (uint32_t i = 0; i < of->picks.count; i++) numbers[of->picks.items[i]] = i + 1;
    return numbers;
}

static void read_listed(morph_reading *work, const vertex_pool *of, const uint32_t *numbers,
                        const sparse_elements *given, float factor, vec3 *out) {
    for (uint32_t i = 0; i < given->values.count; i++) {
        const uint32_t number = given->places[i] < of->positions->count ? numbers[given->places[i]] : 0;
        if (!number) continue;
        accessor_read(work->r, &given->values, (selection){&i, 1}, factor, out[number - 1], 3);
        LIST_ADD(work->r->ld, work->listed, number - 1);
    }
    RELEASE(work->r->ld, given->places, given->values.count);
}

/* Writes what a target adds to one attribute of the pool's vertices. `numbers` are made when they are first needed. */
static void read_shifts(morph_reading *work, const vertex_pool *of, uint32_t **numbers, item target, int attribute) {
    gltf_reader *r = work->r;
    const char *name = attribute_names[attribute];
    const float factor = attribute == POSITIONS ? r->meter : 1;
    accessor opened;
    if (!if_whole(r, of, target, name, accessor_open(r, target, name, 3, &opened))) return;
    if (is_listed(of, opened.source)) {
        const sparse_elements given = accessor_sparse_elements(r, &opened);
        if (!*numbers) *numbers = vertex_numbers(r->ld, of);
        read_listed(work, of, *numbers, &given, factor, work->shifts[attribute]);
        return;
    }
    accessor_complete(r, &opened);
    accessor_read(r, &opened, picks_of(of), factor, work->shifts[attribute][0], 3);
    accessor_close(r, &opened);
    work->has_all = true;
}

/* Hands the shifts of some of a pool's vertices to the mesh, and clears them, so that none is added twice. */
static void move_to_mesh(morph_reading *work, const vertex_pool *of, size_t first, size_t count) {
    mesh_add_shifts(work->r->ld, work->mesh, of->first_vertex + first, count, work->shifts[POSITIONS][first],
                    work->attribute_count > NORMALS ? work->shifts[NORMALS][first] : NULL);
    for (int i = 0; i < work->attribute_count; i++) memset(work->shifts[i][first], 0, count * sizeof(vec3));
}

static void read_target(morph_reading *work, const vertex_pool *of, uint32_t **numbers, item target) {
    work->listed.count = 0;
    work->has_all = false;
    for (int i = 0; i < work->attribute_count; i++) read_shifts(work, of, numbers, target, i);
    if (work->has_all) move_to_mesh(work, of, 0, of->picks.count);
    for (size_t i = 0; !work->has_all && i < work->listed.count; i++) move_to_mesh(work, of, work->listed.items[i], 1);
    load_tick(work->r->ld, 20);
}

void read_morphs(gltf_reader *r, const pool_list *pools, size_t count, doc_mesh *mesh) {
    /* Normals that a target leaves out stay as they are, but flat ones follow their faces. */
    bool has_normals = false;
    FOR_LIST (const vertex_pool, each, *pools) {
        has_normals |= member(each->attributes, "NORMAL").json != NULL;
        if (length_of(each->targets) != count)
            WARN(r, SKEL_WARNING_VALUE, each->targets,
                 "has primitives with %zu and %zu morph targets; the first number counts", count,
                 length_of(each->targets));
        count_visits(r, each, count);
    }
    if (!count) return;
    morph_reading work = {.r = r, .mesh = mesh, .attribute_count = has_normals ? SHIFTED_ATTRIBUTES : 1};
    for (int i = 0; i < work.attribute_count; i++) work.shifts[i] = NEW(r->ld, vec3, mesh->point_count);
    uint32_t **numbers = NEW(r->ld, uint32_t *, pools->count);
    for (size_t target = 0; target < count; target++) {
        mesh_add_morph(r->ld, mesh, has_normals);
        for (size_t i = 0; i < pools->count; i++)
            read_target(&work, &pools->items[i], &numbers[i], element_at(pools->items[i].targets, target));
    }
    for (size_t i = 0; i < pools->count; i++) RELEASE(r->ld, numbers[i], pools->items[i].positions->count);
    for (int i = 0; i < work.attribute_count; i++) RELEASE(r->ld, work.shifts[i], mesh->point_count);
    LIST_RELEASE(r->ld, work.listed);
}
