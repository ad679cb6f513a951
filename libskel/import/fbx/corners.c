/* Finds the normal, UVs, colour and tangent at each corner of a polygon. */
#include "fbx/geometry.h"

#include "repair/faces.h"

typedef struct attribute_kind {
    const char *numbers, *indices;
    size_t size;
    float stand_in; /* for each number that is missing */
} attribute_kind;

static const attribute_kind normal_kind = {"Normals", "NormalsIndex", 3, 0},
                            tangent_kind = {"Tangents", "TangentsIndex", 3, 0},
                            binormal_kind = {"Binormals", "BinormalsIndex", 3, 0},
                            color_kind = {"Colors", "ColorIndex", 4, 1}, uv_kind = {"UV", "UVIndex", 2, 0};

typedef struct attribute_reading {
    fbx_reader *r;
    const uint32_t *counts;
    bool has_gaps;
} attribute_reading;

static numbering numbering_of(byte_range word, size_t count, size_t corner_count) {
    if (is_word(word, "ByPolygonVertex")) return BY_CORNER;
    if (starts_with(word, "ByVert") || is_word(word, "ByControlPoint")) return BY_POINT;
    if (is_word(word, "ByPolygon")) return BY_POLYGON;
    if (is_word(word, "AllSame")) return ALL_THE_SAME;
    return count == corner_count ? BY_CORNER : BY_POINT;
}

static void release_attribute(load *ld, const attribute *of) {
    ARRAY_RELEASE(ld, of->numbers);
    ARRAY_RELEASE(ld, of->indices);
}

/* Gives whatever has no vector one of stand-ins, at the end. An index of -1 asks for that, so it is no gap. */
static void fill_gaps(attribute_reading *work, const attribute_kind *kind, attribute *of) {
    load *ld = work->r->ld;
    const size_t count = of->numbers.count / kind->size, needed = work->counts[of->by];
    int is_whole = (of->indices.count ? of->indices.count : count) >= needed;
    for (size_t i = 0; i < of->indices.count; i++) is_whole &= (uint32_t)of->indices.items[i] < (uint32_t)count;
    for (size_t i = 0; i < of->numbers.count; i++) is_whole &= !isnan(of->numbers.items[i]);
    if (is_whole) return;

    const attribute old = *of;
    *of = (attribute){{NEW_RAW(ld, float, (count + 1) * kind->size), (count + 1) * kind->size},
                      {NEW_RAW(ld, int32_t, needed), needed},
                      old.by};
    for (size_t i = 0; i < of->numbers.count; i++) {
        const float number = i < count * kind->size ? old.numbers.items[i] : kind->stand_in;
        of->numbers.items[i] = isnan(number) ? kind->stand_in : number;
        work->has_gaps |= isnan(number);
    }
    for (size_t i = 0; i < needed; i++) {
        const uint32_t index = !old.indices.count      ? (uint32_t)i
                               : i < old.indices.count ? (uint32_t)old.indices.items[i]
                                                       : (uint32_t)count;
        of->indices.items[i] = (int32_t)(index < count ? index : count);
        work->has_gaps |= index >= count && index != UINT32_MAX;
    }
    release_attribute(ld, &old);
}

static attribute read_attribute(attribute_reading *work, const record *element, const attribute_kind *kind) {
    fbx_file *file = work->r->file;
    attribute made = {.numbers = floats_in(file, find_record(element, kind->numbers))};
    if (!made.numbers.count) return made;
    if (starts_with(find_value(file, element, "ReferenceInformationType").bytes, "Index"))
        made.indices = ints_in(file, find_record(element, kind->indices));
    made.by = numbering_of(find_value(file, element, "MappingInformationType").bytes,
                           made.indices.count ? made.indices.count : made.numbers.count / kind->size,
                           work->counts[BY_CORNER]);
    fill_gaps(work, kind, &made);
    return made;
}

/* Returns how many there are. */
static uint32_t read_uv_sets(attribute_reading *work, fbx_geometry *of, attribute *out) {
    const fbx_reader *r = work->r;
    uint32_t set = 0;
    FOR_RECORDS (each, of->object->record) {
        if (!is_word(record_name(each), "LayerElementUV")) continue;
        if (set == SKEL_MAX_UV_SETS) {
            load_warn(r->ld, SKEL_WARNING_SKIPPED, record_place(r->file, each),
                      "Geometry \"%s\" has more than %d UV sets; the rest are left out", of->mesh->name,
                      SKEL_MAX_UV_SETS);
            break;
        }
        const float_array uvs = (out[set] = read_attribute(work, each, &uv_kind)).numbers;
        for (size_t v = 1; v < uvs.count; v += 2) uvs.items[v] = 1 - uvs.items[v]; /* FBX's runs up from the bottom */
        of->uv_sets[set] = find_value(r->file, each, "Name").bytes;
        set += uvs.count > 0;
    }
    return set;
}

/* Many exporters always write them, and they take as long to unpack as all the rest of a mesh. */
static bool needs_tangents(const fbx_reader *r, const object *geometry) {
    if (r->ld->options.all_tangents || r->ld->is_conversion) return true;
    for (const connection *user = geometry->targets; user; user = user->next_target) {
        FOR_SOURCES (link, user->target, OBJECT_MATERIAL) {
            if (has_bump_texture(link->source)) return true;
            load_tick(r->ld, 100);
        }
    }
    return false;
}

attributes read_attributes(fbx_reader *r, fbx_geometry *of, const corner counts) {
    const record *geometry = of->object->record;
    attribute_reading work = {r, counts, false};
    attributes all = {.normals = read_attribute(&work, find_record(geometry, "LayerElementNormal"), &normal_kind)};
    const record *colors = find_record(geometry, "LayerElementColor");
    all.colors = read_attribute(&work, colors, &color_kind);
    FOR_RECORDS (each, geometry) {
        if (each != colors && is_word(record_name(each), "LayerElementColor"))
            load_lose(r->ld, record_place(r->file, each), "the further colour sets of these meshes", of->mesh->name);
    }
    const record *tangents = find_record(geometry, "LayerElementTangent"),
                 *binormals = find_record(geometry, "LayerElementBinormal");
    if (all.normals.numbers.count && tangents && binormals && needs_tangents(r, of->object)) {
        all.tangents = read_attribute(&work, tangents, &tangent_kind);
        all.binormals = read_attribute(&work, binormals, &binormal_kind);
    }
    of->mesh->layout = vertex_layout_of(read_uv_sets(&work, of, all.uvs), all.colors.numbers.count,
                                        all.tangents.numbers.count && all.binormals.numbers.count);
    if (work.has_gaps)
        load_warn(r->ld, SKEL_WARNING_VALUE, of->mesh->place,
                  "Geometry \"%s\" has normals, UVs or colours that are missing or not finite; they are replaced",
                  of->mesh->name);
    return all;
}

void release_attributes(load *ld, const attributes *all) {
    const attribute *single[] = {&all->normals, &all->tangents, &all->binormals, &all->colors};
    for (size_t i = 0; i < COUNT_OF(single); i++) release_attribute(ld, single[i]);
    for (size_t set = 0; set < SKEL_MAX_UV_SETS; set++) release_attribute(ld, &all->uvs[set]);
}

static inline float *vector_at(const attribute *from, const corner at, size_t size) {
    return from->numbers.items +
           size * (from->indices.count ? (uint32_t)from->indices.items[at[from->by]] : at[from->by]);
}

void index_corners(indexer *work, const attributes *from, const corner first, const int32_t *points, uint32_t count,
                   uint32_t *vertices) {
    const vertex_layout layout = work->mesh->layout;
    float vertex[MOST_VERTEX_FLOATS];
    glm_vec3_zero(vertex);
    for (uint32_t i = 0; i < count; i++) {
        const corner at = {first[BY_CORNER] + i, (uint32_t)points[i], first[BY_POLYGON], 0};
        if (from->normals.numbers.count) glm_vec3_copy(vector_at(&from->normals, at, 3), vertex);
        for (uint32_t set = 0; set < layout.uv_set_count; set++)
            glm_vec2_copy(vector_at(&from->uvs[set], at, 2), vertex + layout.uvs + 2 * set);
        if (layout.color) glm_vec4_copy(vector_at(&from->colors, at, 4), vertex + layout.color);
        if (layout.tangent) {
            glm_vec4_zero(vertex + layout.tangent);
            take_tangent(vertex, vector_at(&from->tangents, at, 3), vector_at(&from->binormals, at, 3),
                         vertex + layout.tangent);
        }
        vertices[i] = indexer_vertex(work, at[BY_POINT], vertex);
    }
}
