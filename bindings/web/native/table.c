/* Lays out the table, and writes the part of it that never changes. */
#include "asset.h"

#include "failure.h"
#include "vertex_tables.h"

#include <stdlib.h>

enum { DELTA_TEXELS = sizeof(delta_texels) / sizeof(texel) };

/* Takes `count` items of `size` texels from the first multiple of that size on, and returns the number of the first. */
static int take(uint64_t *used, uint64_t count, uint64_t size) {
    const uint64_t first = (*used + size - 1) / size;
    *used = (first + count) * size;
    return first < MOST_TEXELS ? (int)first : 0;
}

static size_t delta_count(const skel_mesh_data *data) {
    return data->morph_count ? data->first_delta[data->morph_count] : 0;
}

static size_t further_count(const skel_mesh_data *data) {
    return data->influences ? count_further_influences(data) : 0;
}

bool web_table_lay_out(web_asset *self) {
    const int mesh_count = skel_asset_mesh_count(self->asset);
    self->meshes = web_allocate((uint64_t)mesh_count, sizeof *self->meshes);
    self->instances = web_allocate((uint64_t)self->instance_count, sizeof *self->instances);
    if (!self->meshes || !self->instances) return false;

    uint64_t fixed = 0, record = 0;
    for (int i = 0; i < mesh_count; i++) {
        const skel_mesh_data data = skel_mesh_view(skel_asset_mesh(self->asset, i));
        self->meshes[i].first_influence = take(&fixed, further_count(&data), 1);
        self->meshes[i].first_delta = take(&fixed, delta_count(&data), DELTA_TEXELS);
        self->morphs |= data.morph_count > 0;
    }
    for (int i = 0; i < self->instance_count; i++) {
        const skel_skin *skin = skel_asset_instance(self->asset, i).skin;
        const int first = skel_asset_first_with_skin(self->asset, i);
        instance_place *place = &self->instances[i];
        *place = (instance_place){self->instances[first].first_entry, skel_skin_moves(skin), first == i};
        if (place->owns_palette)
            place->first_entry =
                take(place->moves ? &record : &fixed, (uint64_t)skel_skin_entry_count(skin), MATRIX_TEXELS);
    }
    self->first_track = take(&record, self->morphs ? (uint64_t)self->track_count : 0, 1);
    self->first_shown = take(&record, (uint64_t)self->instance_count, 1);
    self->record_size = MATRIX_TEXELS * take(&record, 0, MATRIX_TEXELS);
    self->first_record = MATRIX_TEXELS * TABLE_WIDTH * take(&fixed, 0, MATRIX_TEXELS * TABLE_WIDTH);
    return fixed + record <= MOST_TEXELS ||
           skel_fail(&web_error, SKEL_ERROR_LIMIT, NULL, "its morph targets and palettes need more than %d texels",
                     MOST_TEXELS);
}

static bool link_influences(const skel_mesh_data *data, int first, vertex_links *links, texel *table) {
    const size_t count = further_count(data);
    vertex_influences *vertices = web_allocate((uint64_t)data->vertex_count, sizeof *vertices);
    influence_texel *further = web_allocate(count, sizeof *further);
    const bool has_memory = vertices && further;
    if (has_memory) split_influences(data, vertices, further);
    for (int v = 0; has_memory && links && v < data->vertex_count; v++) {
        memcpy(links[v].entries, vertices[v].entries, sizeof links->entries);
        memcpy(links[v].weights, vertices[v].weights, sizeof links->weights);
        links[v].influences[0] = (float)(first + vertices[v].further.first);
        links[v].influences[1] = (float)(first + vertices[v].further.end);
    }
    for (size_t i = 0; has_memory && table && i < count; i++)
        table[(size_t)first + i] = (texel){.x = further[i].entry, .y = further[i].weight};
    free(vertices);
    free(further);
    return has_memory;
}

static bool link_deltas(const skel_mesh_data *data, int first, vertex_links *links, texel *table) {
    range *ranges = web_allocate((uint64_t)data->vertex_count, sizeof *ranges);
    delta_texels *sorted = web_allocate(delta_count(data), sizeof *sorted);
    const bool has_memory = ranges && sorted;
    if (has_memory) sort_deltas(data, ranges, sorted);
    for (int v = 0; has_memory && links && v < data->vertex_count; v++) {
        links[v].deltas[0] = (float)(first + ranges[v].first);
        links[v].deltas[1] = (float)(first + ranges[v].end);
    }
    if (has_memory && table) memcpy(table + DELTA_TEXELS * first, sorted, delta_count(data) * sizeof *sorted);
    free(ranges);
    free(sorted);
    return has_memory;
}

bool web_table_link_mesh(const web_asset *self, int mesh, vertex_links *links, texel *table) {
    const skel_mesh_data data = skel_mesh_view(skel_asset_mesh(self->asset, mesh));
    for (int v = 0; links && v < data.vertex_count; v++) links[v] = (vertex_links){.weights = {1}};
    return (!data.influences || link_influences(&data, self->meshes[mesh].first_influence, links, table)) &&
           (!data.morph_count || link_deltas(&data, self->meshes[mesh].first_delta, links, table));
}

bool web_table_write_fixed(const web_asset *self, texel *table) {
    for (int i = 0; i < self->instance_count; i++) {
        const instance_place *place = &self->instances[i];
        if (place->owns_palette && !place->moves)
            skel_skin_palette(skel_asset_instance(self->asset, i).skin, self->rest,
                              (skel_matrix *)table + place->first_entry);
    }
    for (int i = 0; i < skel_asset_mesh_count(self->asset); i++)
        if (!web_table_link_mesh(self, i, NULL, table)) return false;
    return true;
}
