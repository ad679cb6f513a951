#include "collada/corners.h"

#include "repair/faces.h"

/* The UV set with this label, which is added if it is new. SKEL_NONE if there are too many. */
static int uv_set_of(reader *r, shape *of, const element *input_element, const feeds *so_far) {
    const char *set = attribute_of(input_element, "set");
    const long label = set ? strtol(set, NULL, 10) : 0;
    uint32_t *count = &of->mesh->layout.uv_set_count, found = 0;
    while (found < *count && (of->uv_labels[found] != label || so_far->by_role[ROLE_FIRST_UV + found].source)) found++;
    if (found == SKEL_MAX_UV_SETS) {
        load_warn(r->ld, SKEL_WARNING_SKIPPED, place_of(input_element), "<input> is skipped: a mesh keeps %d UV sets",
                  SKEL_MAX_UV_SETS);
        return SKEL_NONE;
    }
    if (found == *count) of->uv_labels[(*count)++] = label;
    return (int)found;
}

static void add_feed(reader *r, shape *of, const element *input_element, size_t offset, feeds *to) {
    static const char *const semantics[] = {"NORMAL", "COLOR", "TEXTANGENT", "TEXBINORMAL", "TEXCOORD", "UV", NULL};
    const char *semantic = attribute_of(input_element, "semantic");
    int found = word_index(semantic, semantics, SKEL_NONE);
    const source *from = found == SKEL_NONE ? NULL : number_source(r, input_element);
    if (!from || !from->count) return;
    if (found >= ROLE_FIRST_UV) {
        const int set = uv_set_of(r, of, input_element, to);
        if (set == SKEL_NONE) return;
        if (to->first_uv_set == SKEL_NONE) to->first_uv_set = (int8_t)set;
        found = ROLE_FIRST_UV + set;
    }
    if (to->by_role[found].source) return;
    if (of->morphs.count && input_element->parent == of->vertices && (found == ROLE_COLOR || found >= ROLE_FIRST_UV)) {
        const source **blended = &of->blended_at_rest[found == ROLE_COLOR];
        if (!*blended) *blended = morphed_at_rest(r, of, semantic, from);
        if ((*blended)->element == from->element) from = *blended;
    }
    to->by_role[found] = (feed){from, offset};
}

feeds feeds_of(reader *r, shape *of, const element *primitive) {
    const element *vertex = input_with(primitive, "VERTEX");
    if (!vertex) vertex = input_with(primitive, "POSITION");
    if (!vertex)
        load_fail(r->ld, SKEL_ERROR_DATA, place_of(primitive), "<%s> has no <input> with the semantic VERTEX",
                  primitive->tag);
    feeds found = {.primitive = primitive,
                   .stride = input_stride(r, primitive),
                   .point_offset = input_offset(r, vertex),
                   .first_uv_set = SKEL_NONE};
    /* A primitive's own normals or colours win over those of <vertices>. */
    FOR_CHILDREN (each, primitive, "input") add_feed(r, of, each, input_offset(r, each), &found);
    FOR_CHILDREN (each, of->vertices, "input") add_feed(r, of, each, found.point_offset, &found);
    return found;
}

static uint32_t corner_point(const indexer *work, const feeds *from, const int32_t *corner) {
    const int32_t point = corner[from->point_offset];
    if ((size_t)point >= work->mesh->point_count)
        load_fail(work->ld, SKEL_ERROR_DATA, place_of(from->primitive),
                  "<p> of <%s> uses vertex %d, but the mesh has %zu", from->primitive->tag, point,
                  work->mesh->point_count);
    return (uint32_t)point;
}

/* Copies up to `count` numbers of one attribute. Returns false, and leaves `out` alone, if the corner has none. */
static inline bool fetch(feeds *from, int which, const int32_t *corner, uint32_t count, float *out) {
    const source *values = from->by_role[which].source;
    if (!values) return false;
    const size_t record = (size_t)corner[from->by_role[which].offset];
    float spare[4], sum = 0;
    const float *numbers = record < values->count ? source_record(values, record, count, spare) : NULL;
    for (uint32_t i = 0; numbers && i < count; i++) sum += numbers[i];
    if (!numbers || isnan(sum)) {
        from->has_gaps = true;
        return false;
    }
    for (uint32_t i = 0; i < count; i++) out[i] = numbers[i];
    return true;
}

static void fetch_tangent(feeds *from, const int32_t *corner, float *normal, float *out) {
    vec3 tangent, binormal;
    glm_vec4_zero(out);
    if (fetch(from, ROLE_TANGENT, corner, 3, tangent) && fetch(from, ROLE_BINORMAL, corner, 3, binormal))
        take_tangent(normal, tangent, binormal, out);
}

uint32_t corner_vertex(indexer *work, feeds *from, const int32_t *corner) {
    const vertex_layout *layout = &work->mesh->layout;
    float attributes[MOST_VERTEX_FLOATS];
    if (!fetch(from, ROLE_NORMAL, corner, 3, attributes)) glm_vec3_zero(attributes);
    for (uint32_t set = 0; set < layout->uv_set_count; set++) {
        float *uv = attributes + layout->uvs + 2 * set;
        /* COLLADA's t runs up from the bottom of the image. */
        if (fetch(from, ROLE_FIRST_UV + (int)set, corner, 2, uv))
            uv[1] = 1 - uv[1];
        else
            glm_vec2_zero(uv);
    }
    if (layout->color) {
        const source *colors = from->by_role[ROLE_COLOR].source;
        glm_vec4_one(attributes + layout->color);
        fetch(from, ROLE_COLOR, corner, colors && colors->size >= 4 ? 4 : 3, attributes + layout->color);
    }
    if (layout->tangent) fetch_tangent(from, corner, attributes, attributes + layout->tangent);
    return indexer_vertex(work, corner_point(work, from, corner), attributes);
}
