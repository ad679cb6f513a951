#include "asset/validate.h"

/* Whether the first word of each item is below `limit`, which is below 2^31. It has no branch, so that it vectorises.
 */
static inline bool all_below(const span *array, size_t words_per_item, uint32_t limit) {
    const uint32_t *words = span_items(array);
    uint32_t signs = 0;
    for (size_t i = 0; i < array->count; i++)
        signs |= words[i * words_per_item] | (limit - 1 - words[i * words_per_item]);
    return signs >> 31 == 0;
}

/* Whether offsets run from 0 to `total`, in steps of `least` to `most`, which is below 2^31. */
static bool offsets_are_sound(const span *offsets, uint32_t total, uint32_t least, uint32_t most) {
    const uint32_t *items = span_items(offsets);
    uint32_t signs = 0;
    for (size_t i = 1; i < offsets->count; i++) {
        const uint32_t step = items[i] - items[i - 1];
        signs |= items[i] | (step - least) | (most - step);
    }
    return signs >> 31 == 0 && items[0] == 0 && items[offsets->count - 1] == total;
}

static bool vertices_are_sound(span_limits *within, const skel_mesh *mesh) {
    const uint64_t count = mesh->vertex_count;
    return count > 0 && CLAIM_EXACTLY(within, float, mesh->positions, 3 * count) &&
           CLAIM_EXACTLY(within, float, mesh->normals, 3 * count) &&
           CLAIM_EXACTLY(within, float, mesh->tangents, mesh->tangents.count ? 4 * count : 0) &&
           CLAIM_EXACTLY(within, float, mesh->colors, mesh->colors.count ? 4 * count : 0) &&
           mesh->uvs.count % (2 * count) == 0 && mesh->uvs.count / (2 * count) <= SKEL_MAX_UV_SETS &&
           CLAIM(within, float, mesh->uvs);
}

/* The parts follow one another, and take all the indices between them. */
static bool parts_are_sound(span_limits *within, const skel_mesh *mesh) {
    if (!CLAIM(within, uint32_t, mesh->indices) || !CLAIM(within, skel_part, mesh->parts)) return false;
    uint64_t next = 0;
    for (uint32_t i = 0; i < mesh->parts.count; i++) {
        const skel_part *part = &ITEMS(skel_part, mesh->parts)[i];
        if (part->first_index != next || (uint32_t)part->primitive > SKEL_PRIMITIVE_LINES || !part->index_count ||
            part->index_count % (part->primitive == SKEL_PRIMITIVE_LINES ? 2 : 3))
            return false;
        next += part->index_count;
    }
    return next > 0 && next == mesh->indices.count && all_below(&mesh->indices, 1, mesh->vertex_count);
}

static bool influences_are_sound(span_limits *within, const skel_mesh *mesh) {
    const bool is_skinned = mesh->first_influence.count > 0;
    if (!mesh->entry_count || !CLAIM_EXACTLY(within, stored_box, mesh->entry_boxes, mesh->entry_count) ||
        !mesh->max_influences || mesh->max_influences > mesh->entry_count ||
        !CLAIM_EXACTLY(within, uint32_t, mesh->first_influence, is_skinned ? mesh->vertex_count + 1 : 0) ||
        !CLAIM_EXACTLY(within, skel_influence, mesh->influences, is_skinned ? mesh->influences.count : 0) ||
        !CLAIM_EXACTLY(within, batch, mesh->batches, is_skinned ? blocks_for(mesh->vertex_count) : 0) ||
        !CLAIM_EXACTLY(within, plane, mesh->batch_vertices, (uint64_t)BATCH_PLANES * mesh->batches.count) ||
        !CLAIM(within, uint32_t, mesh->batch_entries) ||
        !CLAIM_EXACTLY(within, plane, mesh->batch_weights, mesh->batch_entries.count))
        return false;
    if (!is_skinned) return mesh->entry_count == 1;

    uint64_t next = 0;
    for (uint32_t i = 0; i < mesh->batches.count; i++) {
        if (ITEMS(batch, mesh->batches)[i].first != next) return false;
        next += ITEMS(batch, mesh->batches)[i].count;
    }
    return next == mesh->batch_entries.count && all_below(&mesh->batch_entries, 1, mesh->entry_count) &&
           offsets_are_sound(&mesh->first_influence, mesh->influences.count, 1, mesh->max_influences) &&
           all_below(&mesh->influences, sizeof(skel_influence) / 4, mesh->entry_count);
}

static bool morphs_are_sound(span_limits *within, const skel_mesh *mesh) {
    if (!CLAIM(within, uint32_t, mesh->first_delta) || !CLAIM(within, skel_morph_delta, mesh->deltas)) return false;
    if (!mesh->first_delta.count) return !mesh->deltas.count;
    return mesh->first_delta.count > 1 &&
           offsets_are_sound(&mesh->first_delta, mesh->deltas.count, 0, mesh->vertex_count) &&
           all_below(&mesh->deltas, sizeof(skel_morph_delta) / 4, mesh->vertex_count);
}

bool skel_mesh_is_sound(span_limits *within, const skel_mesh *mesh) {
    return claim_string(within, &mesh->name) && vertices_are_sound(within, mesh) && parts_are_sound(within, mesh) &&
           influences_are_sound(within, mesh) && morphs_are_sound(within, mesh);
}
