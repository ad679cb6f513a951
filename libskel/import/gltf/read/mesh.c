/* Reads a mesh's primitives into one mesh with a part for each. */
#include "gltf/read/vertices.h"

typedef struct primitive {
    item source;
    const accessor *indices; /* NULL if its vertices are drawn in order */
    size_t count;            /* of its indices */
    draw_mode mode;
    size_t part;
    struct primitive *next; /* of the same vertex pool */
} primitive;

size_t morph_count_of(item mesh) {
    return length_of(member(element_at(member(mesh, "primitives"), 0), "targets"));
}

static skel_part part_for(draw_mode mode, size_t count, size_t first_index) {
    const size_t lines = mode == MODE_LINES ? count / 2 : count < 2 ? 0 : mode == MODE_LINE_LOOP ? count : count - 1;
    const size_t triangles = mode == MODE_TRIANGLES ? count / 3 : count < 3 ? 0 : count - 2;
    return mode < MODE_TRIANGLES
               ? (skel_part){(uint32_t)first_index, (uint32_t)(2 * lines), SKEL_PRIMITIVE_LINES}
               : (skel_part){(uint32_t)first_index, (uint32_t)(3 * triangles), SKEL_PRIMITIVE_TRIANGLES};
}

/* Which of a primitive's indices a corner of its lines or triangles takes. */
static size_t index_of_corner(const primitive *of, size_t corner) {
    const size_t face = corner / 3, side = corner % 3;
    switch (of->mode) {
    case MODE_TRIANGLE_STRIP: return face + (face % 2 && side ? 3 - side : side);
    case MODE_TRIANGLE_FAN: return side == 2 ? 0 : face + side + 1;
    case MODE_LINE_LOOP:
    case MODE_LINE_STRIP: return (corner + 1) / 2 % of->count;
    default: return corner;
    }
}

/* Writes the primitive's part of the indices, as the file numbers its vertices. */
static void read_indices(gltf_reader *r, const primitive *of, uint32_t *out, size_t count) {
    const bool is_list = of->mode == MODE_TRIANGLES || of->mode == MODE_LINES;
    for (size_t i = 0; i < count && !(is_list && of->indices); i++) out[i] = (uint32_t)index_of_corner(of, i);
    if (of->indices) accessor_integers(r, of->indices, (selection){is_list ? NULL : out, count}, out);
}

/* Numbers the vertices that a vertex pool's primitives use. Taking only those keeps the work linear when many meshes
 * draw on one large array. */
static void pick_vertices(gltf_reader *r, doc_mesh *mesh, vertex_pool *from) {
    const size_t available = from->positions->count;
    if (r->vertex_numbers.count < available) {
        const size_t extra = available - r->vertex_numbers.count;
        LIST_RESERVE(r->ld, r->vertex_numbers, extra);
        memset(r->vertex_numbers.items + r->vertex_numbers.count, 0, extra * sizeof(uint32_t));
        r->vertex_numbers.count = available;
    }
    uint32_t *numbers = r->vertex_numbers.items; /* each plus one */
    from->first_vertex = mesh->point_count;
    for (const primitive *each = from->first; each; each = each->next) {
        const skel_part part = mesh->parts.items[each->part];
        uint32_t *indices = mesh->indices.items + part.first_index;
        read_indices(r, each, indices, part.index_count);
        LIST_RESERVE(r->ld, from->picks, part.index_count < available ? part.index_count : available);
        for (uint32_t *index = indices; index < indices + part.index_count; index++) {
            if (*index >= available)
                FAIL(r, each->source, "uses vertex %u, but its POSITION has %zu", *index, available);
            if (!numbers[*index]) {
                from->picks.items[from->picks.count++] = *index;
                numbers[*index] = (uint32_t)++mesh->point_count;
            }
            *index = numbers[*index] - 1;
        }
    }
    FOR_LIST (const uint32_t, pick, from->picks) numbers[*pick] = 0;
}

/* Exporters that share vertices do so between neighbouring primitives. */
static vertex_pool *pool_for(gltf_reader *r, pool_list *pools, vertex_pool own) {
    vertex_pool *last = pools->count ? &pools->items[pools->count - 1] : NULL;
    if (last && last->unpacked == own.unpacked && parsed_equal(last->attributes.json, own.attributes.json) &&
        parsed_equal(last->targets.json, own.targets.json))
        return last;
    LIST_ADD(r->ld, *pools, own);
    return &pools->items[pools->count - 1];
}

static void add_primitive(gltf_reader *r, item source, doc_mesh *mesh, pool_list *pools, read_mesh *result) {
    size_t mode = size_or(r, source, "mode", MODE_TRIANGLES);
    vertex_pool own = {.attributes = member(source, "attributes"),
                       .targets = member(source, "targets"),
                       .unpacked = mode >= MODE_TRIANGLES ? unpack_draco(r, source) : NULL};
    if (own.unpacked) mode = MODE_TRIANGLES;
    const accessor *positions = own.positions = pool_attribute(r, &own, "POSITION", 3, 3);
    const accessor *indices = own.unpacked ? &own.unpacked->indices : accessor_of(r, source, "indices", 1, 1);
    const char *fault = !positions                                        ? "has no POSITION"
                        : !indices && member(source, "indices").json      ? "lacks its indices"
                        : mode == MODE_POINTS || mode > MODE_TRIANGLE_FAN ? "is neither triangles nor lines"
                                                                          : NULL;
    if (fault) {
        WARN(r, SKEL_WARNING_SKIPPED, source, "has a primitive that %s; it is skipped", fault);
        load_lose(r->ld, r->file, "some primitives of these meshes",
                  item_name(r, listed_item(r, "meshes", source.index)));
        return;
    }
    const primitive read = {source,          indices,           indices ? indices->count : positions->count,
                            (draw_mode)mode, mesh->parts.count, NULL};
    if (mesh->indices.count + 3 * (uint64_t)read.count > INT32_MAX)
        load_fail(r->ld, SKEL_ERROR_LIMIT, r->file, "meshes[%zu] has too many indices for the memory limit",
                  source.index);
    const skel_part part = part_for(read.mode, read.count, mesh->indices.count);
    if (!part.index_count) return;
    LIST_RESERVE(r->ld, mesh->indices, part.index_count);
    mesh->indices.count += part.index_count;
    LIST_ADD(r->ld, mesh->parts, part);

    vertex_pool *shared = pool_for(r, pools, own);
    primitive *added = load_copy(r->ld, &read, 1, sizeof read);
    *(shared->last ? &shared->last->next : &shared->first) = added;
    shared->last = added;
    const skel_binding binding = bind_material(r, source, set_count(shared, "TEXCOORD", SKEL_MAX_UV_SETS));
    LIST_ADD(r->ld, result->bindings, binding);
    if (!mesh->origin) return;
    const part_origin kept = {keep_extras(r, source), jansson_copy(r->ld, extension(source, VARIANTS_EXTENSION).json)};
    LIST_ADD(r->ld, mesh->origin->parts, kept);
    read_referents(r, extension(source, VARIANTS_EXTENSION), VARIANTS_EXTENSION);
}

const read_mesh *mesh_for_joints(gltf_reader *r, item source, size_t joint_count) {
    void **slot = map_slot(r->ld, &r->made, source.json, load_format(r->ld, "%zu", joint_count));
    if (*slot) return *slot;
    read_mesh *result = *slot = NEW(r->ld, read_mesh, 1);
    doc_mesh *mesh = NEW(r->ld, doc_mesh, 1);
    *mesh = (doc_mesh){.name = item_name(r, source), .place = r->file, .entry_count = 1, .is_faceted = true};
    if (r->origin)
        mesh->origin = load_copy(r->ld, &(mesh_origin){r->origin, source.index, {0}, {0}}, 1, sizeof(mesh_origin));

    pool_list pools = {0};
    const item primitives = member(source, "primitives");
    for (size_t i = 0; i < length_of(primitives); i++)
        add_primitive(r, element_at(primitives, i), mesh, &pools, result);
    result->index = pools.count ? (int32_t)r->doc->meshes.count : SKEL_NONE;
    if (!pools.count) return result;

    FOR_LIST (vertex_pool, each, pools) pick_vertices(r, mesh, each);
    read_vertices(r, &pools, mesh);
    if (mesh->origin) carry_attributes(r, &pools, mesh->point_count, mesh->origin);
    mesh->keeps_points = mesh->origin && mesh->origin->attributes.count;
    read_morphs(r, &pools, morph_count_of(source), mesh);
    if (joint_count) read_influences(r, &pools, joint_count, mesh);
    FOR_LIST (vertex_pool, each, pools) LIST_RELEASE(r->ld, each->picks);
    keep_label(r, source, LABEL_MESH, r->doc->meshes.count);
    LIST_ADD(r->ld, r->doc->meshes, mesh);
    return result;
}
