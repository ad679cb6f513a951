/* Lays out a mesh's influences and morph deltas as shaders/skinning.glsl reads them. */
#ifndef SKEL_VERTEX_TABLES_H
#define SKEL_VERTEX_TABLES_H

#include <skel/mesh.h>

#include <string.h>

enum { ATTRIBUTE_INFLUENCES = 4 };

typedef struct range {
    int32_t first, end;
} range;

/* Entries are floats, which GLSL ES 1.00 can take too, and which are exact far beyond the limit on nodes. */
typedef struct vertex_influences {
    float entries[ATTRIBUTE_INFLUENCES];
    float weights[ATTRIBUTE_INFLUENCES];
    range further;
} vertex_influences;

typedef struct influence_texel {
    float entry, weight;
} influence_texel;

typedef struct delta_texels {
    float position[3], target;
    float normal[3], unused;
} delta_texels;

static inline size_t count_further_influences(const skel_mesh_data *data) {
    size_t total = 0;
    for (int v = 0; v < data->vertex_count; v++) {
        uint32_t count = data->first_influence[v + 1] - data->first_influence[v];
        if (count > ATTRIBUTE_INFLUENCES) total += count - ATTRIBUTE_INFLUENCES;
    }
    return total;
}

static inline void split_influences(const skel_mesh_data *data, vertex_influences *vertices, influence_texel *further) {
    int32_t used = 0;
    for (int v = 0; v < data->vertex_count; v++) {
        const skel_influence *influences = data->influences + data->first_influence[v];
        uint32_t count = data->first_influence[v + 1] - data->first_influence[v];
        for (uint32_t i = 0; i < ATTRIBUTE_INFLUENCES; i++) {
            /* An unused slot repeats the first entry, which is already in the texture cache. */
            vertices[v].entries[i] = (float)influences[i < count ? i : 0].entry;
            vertices[v].weights[i] = i < count ? influences[i].weight : 0;
        }
        vertices[v].further.first = used;
        for (uint32_t i = ATTRIBUTE_INFLUENCES; i < count; i++)
            further[used++] = (influence_texel){(float)influences[i].entry, influences[i].weight};
        vertices[v].further.end = used;
    }
}

/* A mesh lists deltas by target, but a vertex shader needs them by vertex. This is a counting sort. */
static inline void sort_deltas(const skel_mesh_data *data, range *ranges, delta_texels *texels) {
    for (uint32_t i = 0; i < data->first_delta[data->morph_count]; i++) ranges[data->deltas[i].vertex].end++;
    int32_t used = 0;
    for (int v = 0; v < data->vertex_count; v++) {
        int32_t count = ranges[v].end;
        ranges[v] = (range){used, used};
        used += count;
    }
    for (int target = 0; target < data->morph_count; target++)
        for (uint32_t i = data->first_delta[target]; i < data->first_delta[target + 1]; i++) {
            const skel_morph_delta *delta = &data->deltas[i];
            delta_texels *to = &texels[ranges[delta->vertex].end++];
            memcpy(to->position, delta->position, sizeof to->position);
            memcpy(to->normal, delta->normal, sizeof to->normal);
            to->target = (float)target;
        }
}

#endif
