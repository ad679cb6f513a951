#include "terrain.h"

#include "base/allocate.h"
#include "base/text.h"
#include "scene/images.h"

#include "terrain.frag.h"
#include "terrain.vert.h"

#include <stdlib.h>

enum { MOST_VERTICES_A_SIDE = 257 };

/* The terrain's width in radii of the model, and the height from black to white in widths. */
static const float WIDTH = 16, RELIEF = 0.125f;

/* About where the studio's key light is, so that the hills agree with the shadows. */
static const vec3s TOWARDS_SUN = {{-0.52f, 0.44f, 0.73f}};

typedef struct vertex {
    vec3s position, normal;
    float height, light;
} vertex;

/* Averages the pixels that each vertex covers. */
static heights heights_of(const SDL_Surface *image) {
    const int step = (SDL_max(image->w, image->h) + MOST_VERTICES_A_SIDE - 1) / MOST_VERTICES_A_SIDE;
    heights land = {.columns = SDL_max(image->w / step, 2), .rows = SDL_max(image->h / step, 2)};
    land.values = NEW(float, (land.columns * land.rows));
    for (int y = 0; y < land.rows * step; y++)
        for (int x = 0; x < land.columns * step; x++) {
            const uint8_t *pixel = (const uint8_t *)image->pixels +
                                   (size_t)SDL_min(y, image->h - 1) * (size_t)image->pitch +
                                   4 * (size_t)SDL_min(x, image->w - 1);
            land.values[y / step * land.columns + x / step] +=
                (float)(pixel[0] + pixel[1] + pixel[2]) / (float)(3 * 255 * step * step);
        }
    return land;
}

static int index_count(const heights *land) {
    return 6 * (land->columns - 1) * (land->rows - 1);
}

static void upload_indices(const terrain *self) {
    const GLuint columns = (GLuint)self->land.columns, corners[6] = {0, columns, 1, 1, columns, columns + 1};
    const GLuint count = (GLuint)index_count(&self->land);
    GLuint *indices = NEW(GLuint, count);
    for (GLuint i = 0; i < count; i++) indices[i] = i / 6 + i / 6 / (columns - 1) + corners[i % 6];
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices, GL_STATIC_DRAW);
    free(indices);
}

bool terrain_create(terrain *self, const char *path) {
    SDL_Surface *image = image_load(&(skel_image){.path = path});
    if (!image)
        return report_error(path, "--ground takes grid, none or a height map, and this cannot be read: %s",
                            SDL_GetError());
    self->land = heights_of(image);
    SDL_FreeSurface(image);
    if (!shader_create_lit(&self->program, terrain_vert, terrain_frag)) return false;

    glGenBuffers(2, self->buffers);
    upload_indices(self);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[0]);
    const size_t offsets[] = {offsetof(vertex, position), offsetof(vertex, normal), offsetof(vertex, height)};
    for (GLuint i = 0; i < COUNT_OF(offsets); i++) {
        glEnableVertexAttribArray(i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        glVertexAttribPointer(i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, sizeof(vertex), (const void *)offsets[i]);
    }
    return true;
}

void terrain_free(terrain *self) {
    shader_free(&self->program);
    glDeleteBuffers(2, self->buffers);
    free(self->land.values);
}

float terrain_width(const terrain *self) {
    return self->land.cell * (float)(SDL_max(self->land.columns, self->land.rows) - 1);
}

void terrain_fit(terrain *self, box extent, vec3s anchor) {
    heights *land = &self->land;
    const vec3s center = box_center(extent);
    land->cell = WIDTH * box_radius(extent) / (float)(SDL_max(land->columns, land->rows) - 1);
    land->relief = RELIEF * terrain_width(self);
    land->origin = (vec3s){{center.x - land->cell * (float)(land->columns - 1) / 2, 0,
                            center.z - land->cell * (float)(land->rows - 1) / 2}};
    land->origin.y = anchor.y - heights_at(land, anchor.x, anchor.z);

    const int count = land->columns * land->rows;
    float *light = heights_light_map(land, glms_vec3_normalize(TOWARDS_SUN));
    vertex *vertices = NEW(vertex, count);
    for (int i = 0; i < count; i++) {
        int column = i % land->columns, row = i / land->columns;
        vertices[i] = (vertex){heights_vertex(land, column, row), heights_vertex_normal(land, column, row),
                               land->values[i], light[i]};
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)((size_t)count * sizeof *vertices), vertices, GL_STATIC_DRAW);
    free(vertices);
    free(light);
}

void terrain_draw(const terrain *self, const viewpoint *eye) {
    shader_bind(&self->program, eye);
    glUniform1f(shader_uniform(&self->program, "width"), terrain_width(self));
    /* A camera that ends up inside a hill still sees the model. */
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    glDrawElements(GL_TRIANGLES, index_count(&self->land), GL_UNSIGNED_INT, NULL);
    glDisable(GL_CULL_FACE);
}
