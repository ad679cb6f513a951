/* Turns the seven kinds of primitive into lists of triangles and lines. */
#include "collada/corners.h"

#include "repair/triangulate.h"

typedef struct assembly {
    reader *r;
    doc_mesh *mesh;
    indexer indexer;
    feeds *from;

    /* The polygon, strip or fan at hand. */
    LIST(uint32_t) vertices;
    LIST(uint32_t) ring_sizes;
} assembly;

/* Appends a ring of corners to the vertices at hand. */
static void add_ring(assembly *work, const int32_t *indices, size_t count) {
    load *ld = work->r->ld;
    LIST_RESERVE(ld, work->vertices, count);
    for (size_t i = 0; i < count; i++, indices += work->from->stride)
        work->vertices.items[work->vertices.count++] = corner_vertex(&work->indexer, work->from, indices);
    LIST_ADD(ld, work->ring_sizes, (uint32_t)count);
    load_tick(ld, 20 * count);
}

static void start_shape(assembly *work) {
    work->vertices.count = work->ring_sizes.count = 0;
}

/* The indices of a <p> or <h>, and how many whole groups of `corners` they make. */
static const int32_t *indices_of(assembly *work, const element *list, size_t corners, size_t *count) {
    const size_t group = corners * work->from->stride;
    const int32_t *indices = integers_of(work->r->ld, list, count);
    if (*count % group)
        load_fail(work->r->ld, SKEL_ERROR_DATA, place_of(list),
                  "<%s> of <%s> has %zu indices, which is no multiple of %zu", list->tag, work->from->primitive->tag,
                  *count, group);
    *count /= group;
    return indices;
}

static void emit(assembly *work, size_t corner) {
    LIST_ADD(work->r->ld, work->mesh->indices, work->vertices.items[corner]);
}

static void emit_polygon(assembly *work) {
    if (!work->r->triangulator) work->r->triangulator = triangulator_create(work->r->ld);
    mesh_add_polygon(work->r->triangulator, work->mesh, work->vertices.items, work->ring_sizes.items,
                     work->ring_sizes.count);
}

/* ---- Each of these reads one <p> or <ph>, and returns how much it adds to the primitive's count. ---- */

static size_t read_list(assembly *work, const element *list, size_t corners) {
    size_t count;
    const int32_t *indices = indices_of(work, list, corners, &count);
    doc_mesh *mesh = work->mesh;
    LIST_RESERVE(work->r->ld, mesh->indices, count * corners);
    for (size_t i = 0; i < count * corners; i++, indices += work->from->stride) {
        mesh->indices.items[mesh->indices.count++] = corner_vertex(&work->indexer, work->from, indices);
        if (i % 1024 == 0) load_tick(work->r->ld, 20 << 10);
    }
    return count;
}

static size_t read_triangles(assembly *work, const element *list) {
    return read_list(work, list, 3);
}

static size_t read_lines(assembly *work, const element *list) {
    return read_list(work, list, 2);
}

static size_t read_polylist(assembly *work, const element *list) {
    const element *vcount = child(work->from->primitive, "vcount");
    size_t left, count;
    const int32_t *indices = indices_of(work, list, 1, &left), *sizes = integers_of(work->r->ld, vcount, &count);
    for (size_t i = 0; i < count; i++) {
        if ((size_t)sizes[i] > left)
            load_fail(work->r->ld, SKEL_ERROR_DATA, place_of(vcount),
                      "<vcount> gives polygon %zu %d corners, but <p> has %zu left", i, sizes[i], left);
        if (sizes[i] >= 3) {
            start_shape(work);
            add_ring(work, indices, (size_t)sizes[i]);
            emit_polygon(work);
        }
        if (sizes[i]) indices += (size_t)sizes[i] * work->from->stride;
        left -= (size_t)sizes[i];
    }
    if (left)
        load_warn(work->r->ld, SKEL_WARNING_VALUE, place_of(list),
                  "<p> has %zu corners that <vcount> does not account for", left);
    return count;
}

/* Adds a list's corners as a ring if it has at least `least`, and returns how many that were. */
static size_t read_ring(assembly *work, const element *list, size_t least) {
    size_t count;
    const int32_t *indices = indices_of(work, list, 1, &count);
    if (count < least) return 0;
    add_ring(work, indices, count);
    return count;
}

static size_t read_polygon(assembly *work, const element *list) {
    if (!read_ring(work, is_tag(list, "ph") ? child(list, "p") : list, 3)) return 1;
    FOR_CHILDREN (hole, list, "h") read_ring(work, hole, 3);
    emit_polygon(work);
    return 1;
}

static size_t read_strip(assembly *work, const element *list) {
    for (size_t last = 2, count = read_ring(work, list, 3); last < count; last++) {
        emit(work, last - 2 + last % 2);
        emit(work, last - 1 - last % 2);
        emit(work, last);
    }
    return 1;
}

static size_t read_fan(assembly *work, const element *list) {
    for (size_t last = 2, count = read_ring(work, list, 3); last < count; last++) {
        emit(work, 0);
        emit(work, last - 1);
        emit(work, last);
    }
    return 1;
}

static size_t read_line_strip(assembly *work, const element *list) {
    for (size_t last = 1, count = read_ring(work, list, 2); last < count; last++) {
        emit(work, last - 1);
        emit(work, last);
    }
    return 1;
}

static const struct primitive_kind {
    const char *tag;
    skel_primitive primitive;
    size_t (*read)(assembly *work, const element *list);
} kinds[] = {
    {"triangles", SKEL_PRIMITIVE_TRIANGLES, read_triangles}, {"polylist", SKEL_PRIMITIVE_TRIANGLES, read_polylist},
    {"polygons", SKEL_PRIMITIVE_TRIANGLES, read_polygon},    {"tristrips", SKEL_PRIMITIVE_TRIANGLES, read_strip},
    {"trifans", SKEL_PRIMITIVE_TRIANGLES, read_fan},         {"lines", SKEL_PRIMITIVE_LINES, read_lines},
    {"linestrips", SKEL_PRIMITIVE_LINES, read_line_strip}};

static const struct primitive_kind *kind_of(const element *of) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_tag(of, kinds[i].tag)) return &kinds[i];
    return NULL;
}

static void read_primitive(assembly *work, shape *into) {
    load *ld = work->r->ld;
    const element *primitive = work->from->primitive;
    const struct primitive_kind *kind = kind_of(primitive);
    const size_t first = work->mesh->indices.count;
    size_t count = 0;
    FOR_EACH_CHILD (list, primitive) {
        start_shape(work);
        if (is_tag(list, "p") || is_tag(list, "ph")) count += kind->read(work, list);
    }
    check_count(ld, primitive, count);
    if (work->from->has_gaps)
        load_warn(ld, SKEL_WARNING_VALUE, place_of(primitive),
                  "<%s> uses normals, UVs or colours that are missing or not finite; they are replaced",
                  primitive->tag);
    if (work->mesh->indices.count == first) return;
    LIST_ADD(ld, work->mesh->parts,
             (skel_part){(uint32_t)first, (uint32_t)(work->mesh->indices.count - first), kind->primitive});
    LIST_ADD(ld, into->parts, (shape_part){attribute_of(primitive, "material"), work->from->first_uv_set});
}

void read_primitives(reader *r, shape *into) {
    /* The vertices have every attribute that some primitive has. */
    LIST(feeds) primitives = {0};
    bool has_color = false, has_tangent = false;
    FOR_EACH_CHILD (each, into->vertices->parent) {
        if (!kind_of(each)) continue;
        if (!child(each, "p") && !child(each, "ph")) {
            check_count(r->ld, each, 0);
            continue;
        }
        const feeds found = feeds_of(r, into, each);
        has_color |= found.by_role[ROLE_COLOR].source != NULL;
        has_tangent |= found.by_role[ROLE_TANGENT].source && found.by_role[ROLE_BINORMAL].source;
        LIST_ADD(r->ld, primitives, found);
    }
    into->mesh->layout = vertex_layout_of(into->mesh->layout.uv_set_count, has_color, has_tangent);

    assembly work = {.r = r, .mesh = into->mesh, .indexer = indexer_begin(r->ld, into->mesh)};
    FOR_LIST (feeds, each, primitives) {
        work.from = each;
        read_primitive(&work, into);
    }
    indexer_end(&work.indexer);
    LIST_RELEASE(r->ld, work.vertices);
    LIST_RELEASE(r->ld, primitives);
}
