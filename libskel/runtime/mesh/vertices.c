#include <skel/vertices.h>

#include "failure.h"
#include "pose/pose_layout.h"

#include <assert.h>
#include <string.h>

static const size_t component_counts[] = {3, 3, 4, 4, 2, 4, 4}, component_sizes[] = {4, 1, 2};
static const float largest_values[] = {1 << 24, UINT8_MAX, UINT16_MAX};

static void read_influences(const skel_mesh_data *mesh, size_t vertex, bool as_weights, float values[4]) {
    const skel_influence *influences = mesh->influences + mesh->first_influence[vertex];
    const uint32_t count = mesh->first_influence[vertex + 1] - mesh->first_influence[vertex];
    const skel_influence none = {0}, a = influences[0], b = count > 1 ? influences[1] : none,
                         c = count > 2 ? influences[2] : none, d = count > 3 ? influences[3] : none;
    const float total = a.weight + b.weight + c.weight + d.weight;
    const float weights[] = {a.weight / total, b.weight / total, c.weight / total, d.weight / total};
    const float entries[] = {(float)a.entry, (float)b.entry, (float)c.entry, (float)d.entry};
    memcpy(values, as_weights ? weights : entries, sizeof weights);
}

static void read_attribute(const skel_mesh_data *mesh, const skel_attribute *attribute, size_t vertex,
                           float values[4]) {
    static const float defaults[][4] = {
        [SKEL_ATTRIBUTE_TANGENT] = {1, 0, 0, 1}, [SKEL_ATTRIBUTE_COLOR] = {1, 1, 1, 1}, [SKEL_ATTRIBUTE_WEIGHTS] = {1}};
    const float *const arrays[] = {mesh->positions, mesh->normals, mesh->tangents, mesh->colors,
                                   mesh->uvs[attribute->uv_set]};
    const skel_attribute_kind kind = attribute->kind;
    memcpy(values, defaults[kind], sizeof defaults[kind]);
    if (kind < SKEL_ATTRIBUTE_ENTRIES && arrays[kind])
        memcpy(values, arrays[kind] + vertex * component_counts[kind], component_counts[kind] * sizeof(float));
    else if (kind >= SKEL_ATTRIBUTE_ENTRIES && mesh->influences)
        read_influences(mesh, vertex, kind == SKEL_ATTRIBUTE_WEIGHTS, values);
}

static void write_integers(const skel_attribute *attribute, const float values[4], char *to) {
    const float one = largest_values[attribute->component];
    const bool is_fraction = attribute->kind != SKEL_ATTRIBUTE_ENTRIES;
    int whole[4];
    for (int i = 0; i < 4; i++) whole[i] = (int)(is_fraction ? held_up_to(values[i], 1) * one + 0.5f : values[i]);
    const int rest = (int)one - whole[1] - whole[2] - whole[3];
    if (attribute->kind == SKEL_ATTRIBUTE_WEIGHTS) whole[0] = rest > 0 ? rest : 0;
    for (int i = 0; i < 4; i++) {
        if (attribute->component == SKEL_COMPONENT_UINT8)
            memcpy(to + i, &(uint8_t){(uint8_t)whole[i]}, 1);
        else
            memcpy(to + 2 * i, &(uint16_t){(uint16_t)whole[i]}, 2);
    }
}

static inline bool is_valid(const skel_attribute *attribute, size_t stride) {
    const skel_attribute_kind kind = attribute->kind;
    const bool takes_integers = kind == SKEL_ATTRIBUTE_COLOR || kind >= SKEL_ATTRIBUTE_ENTRIES;
    return (unsigned)kind <= SKEL_ATTRIBUTE_WEIGHTS && (unsigned)attribute->uv_set < SKEL_MAX_UV_SETS &&
           (unsigned)attribute->component <= (takes_integers ? SKEL_COMPONENT_UINT16 : SKEL_COMPONENT_FLOAT) &&
           attribute->offset + component_counts[kind] * component_sizes[attribute->component] <= stride;
}

bool skel_mesh_write_vertices(const skel_mesh *mesh, const skel_attribute *attributes, int count, size_t stride,
                              void *vertices, skel_error *error) {
    const skel_mesh_data data = skel_mesh_view(mesh);
    for (int i = 0; i < count; i++) {
        assert(is_valid(&attributes[i], stride));
        const double limit = largest_values[attributes[i].component] + 1.0;
        if (attributes[i].kind == SKEL_ATTRIBUTE_ENTRIES && mesh->entry_count > limit)
            return skel_fail(error, SKEL_ERROR_LIMIT, NULL,
                             "mesh \"%s\" has %u palette entries, but the layout can number %.0f", data.name,
                             mesh->entry_count, limit);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        for (const skel_attribute *attribute = attributes; attribute < attributes + count; attribute++) {
            char *to = (char *)vertices + vertex * stride + attribute->offset;
            float values[4];
            read_attribute(&data, attribute, vertex, values);
            if (attribute->component == SKEL_COMPONENT_FLOAT)
                memcpy(to, values, component_counts[attribute->kind] * sizeof(float));
            else
                write_integers(attribute, values, to);
        }
    }
    return true;
}

bool skel_mesh_write_indices16(const skel_mesh *mesh, uint16_t *indices, skel_error *error) {
    const skel_mesh_data data = skel_mesh_view(mesh);
    if (data.vertex_count > UINT16_MAX)
        return skel_fail(error, SKEL_ERROR_LIMIT, NULL,
                         "mesh \"%s\" has %d vertices, but 16-bit indices can number 65535", data.name,
                         data.vertex_count);
    for (int i = 0; i < data.index_count; i++) indices[i] = (uint16_t)data.indices[i];
    return true;
}

void skel_palette_write(const skel_matrix *palette, int count, skel_matrix_layout layout, float *out) {
    static const float last_row[4] = {0, 0, 0, 1};
    const int rows = layout == SKEL_MATRIX_ROWS_3X4 || layout == SKEL_MATRIX_COLUMNS_3X4 ? 3 : 4;
    const bool by_rows = layout == SKEL_MATRIX_ROWS_3X4 || layout == SKEL_MATRIX_ROWS_4X4;
    for (int i = 0; i < count; i++, out += 4 * rows) {
        for (int row = 0; row < rows; row++) {
            const float *from = row < 3 ? palette[i].rows[row] : last_row;
            if (by_rows) memcpy(out + 4 * row, from, sizeof last_row);
            for (int column = 0; column < 4 && !by_rows; column++) out[rows * column + row] = from[column];
        }
    }
}
