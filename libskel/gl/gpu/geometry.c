#include "geometry.h"

#include "vertex_tables.h"

static void fill_buffer(GLuint *buffer, GLenum target, const void *items, int count, size_t size) {
    glGenBuffers(1, buffer);
    glBindBuffer(target, *buffer);
    glBufferData(target, (GLsizeiptr)((size_t)count * size), items, GL_STATIC_DRAW);
}

static void point_floats(int attribute, int size, GLsizei stride, size_t offset) {
    glEnableVertexAttribArray((GLuint)attribute);
    glVertexAttribPointer((GLuint)attribute, size, GL_FLOAT, GL_FALSE, stride, buffer_offset(offset));
}

static void point_range(int attribute, GLsizei stride, size_t offset) {
    glEnableVertexAttribArray((GLuint)attribute);
    glVertexAttribIPointer((GLuint)attribute, 2, GL_INT, stride, buffer_offset(offset));
}

void skel_gl_point_attribute(int attribute, int size, GLuint buffer, size_t offset) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    point_floats(attribute, size, 0, offset);
}

static void upload_attribute(geometry *self, int buffer, int attribute, const float *values, int size) {
    fill_buffer(&self->buffers[buffer], GL_ARRAY_BUFFER, values, self->data.vertex_count, (size_t)size * sizeof(float));
    point_floats(attribute, size, 0, 0);
}

static bool upload_influences(geometry *self, const skel_gl_renderer *renderer, skel_error *error) {
    const skel_mesh_data *data = &self->data;
    size_t further_count = count_further_influences(data);
    if (!skel_gl_table_create(&self->further_influences, renderer, further_count, 2, "a mesh's influences", error))
        return false;
    vertex_influences *vertices =
        skel_gl_allocate(&renderer->allocator, (size_t)data->vertex_count, sizeof *vertices, error);
    if (!vertices) return false;

    split_influences(data, vertices, self->further_influences.values);
    skel_gl_table_finish(&self->further_influences, renderer);
    fill_buffer(&self->buffers[BUFFER_INFLUENCES], GL_ARRAY_BUFFER, vertices, data->vertex_count, sizeof *vertices);
    point_floats(ATTRIBUTE_ENTRIES, ATTRIBUTE_INFLUENCES, sizeof *vertices, offsetof(vertex_influences, entries));
    point_floats(ATTRIBUTE_WEIGHTS, ATTRIBUTE_INFLUENCES, sizeof *vertices, offsetof(vertex_influences, weights));
    point_range(ATTRIBUTE_FURTHER_INFLUENCES, sizeof *vertices, offsetof(vertex_influences, further));
    skel_gl_release(&renderer->allocator, vertices);
    self->features |= FEATURE_SKINNED | (further_count ? FEATURE_FURTHER_INFLUENCES : 0);
    return true;
}

static bool upload_deltas(geometry *self, const skel_gl_renderer *renderer, skel_error *error) {
    const skel_mesh_data *data = &self->data;
    size_t texel_count = 2 * (size_t)data->first_delta[data->morph_count];
    if (!skel_gl_table_create(&self->deltas, renderer, texel_count, 4, "a mesh's morph targets", error)) return false;
    range *ranges = skel_gl_allocate(&renderer->allocator, (size_t)data->vertex_count, sizeof *ranges, error);
    if (!ranges) return false;

    sort_deltas(data, ranges, self->deltas.values);
    skel_gl_table_finish(&self->deltas, renderer);
    fill_buffer(&self->buffers[BUFFER_DELTA_RANGES], GL_ARRAY_BUFFER, ranges, data->vertex_count, sizeof *ranges);
    point_range(ATTRIBUTE_DELTAS, 0, 0);
    skel_gl_release(&renderer->allocator, ranges);
    self->features |= FEATURE_MORPHED;
    return true;
}

bool skel_gl_geometry_create(geometry *self, const skel_gl_renderer *renderer, const skel_mesh *mesh, bool cpu_skinning,
                             skel_error *error) {
    const skel_mesh_data data = skel_mesh_view(mesh);
    *self = (geometry){.data = data, .skinned_on_cpu = cpu_skinning && (data.influences || data.morph_count)};
    glGenVertexArrays(1, &self->vertex_array);
    glBindVertexArray(self->vertex_array);

    fill_buffer(&self->buffers[BUFFER_INDICES], GL_ELEMENT_ARRAY_BUFFER, data.indices, data.index_count,
                sizeof *data.indices);
    for (int set = 0; set < data.uv_set_count; set++)
        fill_buffer(&self->buffers[BUFFER_FIRST_UV + set], GL_ARRAY_BUFFER, data.uvs[set], data.vertex_count,
                    sizeof(float[2]));
    if (data.colors) upload_attribute(self, BUFFER_COLORS, ATTRIBUTE_COLOR, data.colors, 4);
    if (data.tangents) upload_attribute(self, BUFFER_TANGENTS, ATTRIBUTE_TANGENT, data.tangents, 4);
    glEnableVertexAttribArray(ATTRIBUTE_RECORD);
    glVertexAttribDivisor(ATTRIBUTE_RECORD, 1);

    if (!self->skinned_on_cpu) {
        upload_attribute(self, BUFFER_POSITIONS, ATTRIBUTE_POSITION, data.positions, 3);
        upload_attribute(self, BUFFER_NORMALS, ATTRIBUTE_NORMAL, data.normals, 3);
    }
    /* A paint can show the influences, wherever the vertices are skinned. */
    return (!data.influences || upload_influences(self, renderer, error)) &&
           (!data.morph_count || self->skinned_on_cpu || upload_deltas(self, renderer, error));
}

void skel_gl_geometry_free(geometry *self, const skel_gl_renderer *renderer) {
    glDeleteVertexArrays(1, &self->vertex_array);
    glDeleteBuffers(BUFFER_COUNT, self->buffers);
    skel_gl_table_free(&self->further_influences, renderer);
    skel_gl_table_free(&self->deltas, renderer);
}

void skel_gl_geometry_bind(const geometry *self) {
    glBindVertexArray(self->vertex_array);
    if (self->features & FEATURE_FURTHER_INFLUENCES)
        skel_gl_bind_texture(UNIT_INFLUENCES, self->further_influences.texture, 0);
    if (self->features & FEATURE_MORPHED) skel_gl_bind_texture(UNIT_DELTAS, self->deltas.texture, 0);
}
