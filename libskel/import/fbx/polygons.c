/* Cuts a geometry's polygons into triangles, with a part for each material. */
#include "fbx/geometry.h"

#include <stdlib.h>

/* A polygon's corners among those of the geometry. */
typedef struct outline {
    uint32_t material, number, first, count;
} outline;

typedef LIST(outline) outline_list;

/* A polygon ends at a negative index, which is the complement of the real one. This puts the real ones in place. */
static outline_list find_outlines(fbx_reader *r, const fbx_geometry *of, const record *stored, int_array points) {
    const record *element = find_record(of->object->record, "LayerElementMaterial");
    const int_array materials = ints_in(r->file, find_record(element, "Materials"));
    const bool are_the_same = is_word(find_value(r->file, element, "MappingInformationType").bytes, "AllSame");
    outline_list all = {0};
    LIST_RESERVE(r->ld, all, points.count / 3);
    for (uint32_t i = 0, first = 0, number = 0; i < points.count; i++) {
        const bool is_last = points.items[i] < 0 || i + 1 == points.count;
        if (points.items[i] < 0) points.items[i] = ~points.items[i];
        if ((size_t)points.items[i] >= of->mesh->point_count)
            fail_at(r->file, SKEL_ERROR_DATA, stored, "of \"%s\" uses vertex %d, but there are %zu", of->mesh->name,
                    points.items[i], of->mesh->point_count);
        if (!is_last) continue;
        const size_t listed = are_the_same || number >= materials.count ? 0 : number;
        const int32_t material = materials.count && materials.items[listed] > 0 ? materials.items[listed] : 0;
        if (i - first >= 2) LIST_ADD(r->ld, all, (outline){(uint32_t)material, number, first, i + 1 - first});
        first = i + 1;
        number++;
    }
    ARRAY_RELEASE(r->ld, materials);
    return all;
}

static int by_material(const void *left, const void *right) {
    const outline *a = left, *b = right;
    return a->material != b->material ? (a->material < b->material ? -1 : 1) : (a->number < b->number ? -1 : 1);
}

static void sort_by_material(outline_list *all) {
    size_t sorted = 1;
    while (sorted < all->count && all->items[sorted - 1].material <= all->items[sorted].material) sorted++;
    if (sorted < all->count) qsort(all->items, all->count, sizeof *all->items, by_material);
}

/* Gives the indices from `first` on to a new part. */
static void add_part(load *ld, fbx_geometry *of, size_t first, uint32_t material) {
    const uint32_t count = (uint32_t)(of->mesh->indices.count - first);
    if (!count) return;
    LIST_ADD(ld, of->mesh->parts, (skel_part){(uint32_t)first, count, SKEL_PRIMITIVE_TRIANGLES});
    LIST_ADD(ld, of->part_materials, material);
}

void read_polygons(fbx_reader *r, fbx_geometry *of) {
    load *ld = r->ld;
    const record *stored = find_record(of->object->record, "PolygonVertexIndex");
    const int_array points = ints_in(r->file, stored);
    outline_list outlines = find_outlines(r, of, stored, points);
    const corner counts = {(uint32_t)points.count, (uint32_t)of->mesh->point_count,
                           outlines.count ? outlines.items[outlines.count - 1].number + 1 : 0, 1};
    const attributes all = read_attributes(r, of, counts);
    sort_by_material(&outlines);

    indexer index = indexer_begin(ld, of->mesh);
    LIST(uint32_t) vertices = {0};
    size_t index_count = 0, part_start = 0;
    FOR_LIST (const outline, each, outlines) index_count += 3 * (size_t)(each->count - 2);
    LIST_RESERVE(ld, of->mesh->indices, index_count);
    FOR_LIST (const outline, each, outlines) {
        LIST_RESERVE(ld, vertices, each->count);
        index_corners(&index, &all, (corner){[BY_CORNER] = each->first, [BY_POLYGON] = each->number},
                      points.items + each->first, each->count, vertices.items);
        mesh_add_polygon(r->triangulator, of->mesh, vertices.items, &each->count, 1);
        load_tick(ld, 20 * (size_t)each->count);
        if (each + 1 != each_end && each[1].material == each->material) continue;
        add_part(ld, of, part_start, each->material);
        part_start = of->mesh->indices.count;
    }
    indexer_end(&index);
    release_attributes(ld, &all);
    LIST_RELEASE(ld, vertices);
    LIST_RELEASE(ld, outlines);
    ARRAY_RELEASE(ld, points);
}
