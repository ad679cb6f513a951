#include "heights.h"

#include "base/allocate.h"

#include <SDL.h>

static int within(int index, int count) {
    return SDL_clamp(index, 0, count - 1);
}

vec3s heights_vertex(const heights *self, int column, int row) {
    column = within(column, self->columns);
    row = within(row, self->rows);
    float height = self->values[row * self->columns + column] * self->relief;
    return glms_vec3_add(self->origin, (vec3s){{(float)column * self->cell, height, (float)row * self->cell}});
}

vec3s heights_vertex_normal(const heights *self, int column, int row) {
    vec3s along_x = glms_vec3_sub(heights_vertex(self, column + 1, row), heights_vertex(self, column - 1, row));
    vec3s along_z = glms_vec3_sub(heights_vertex(self, column, row + 1), heights_vertex(self, column, row - 1));
    return glms_vec3_normalize((vec3s){{-along_x.y / along_x.x, 1, -along_z.y / along_z.z}});
}

static vec2s in_cells(const heights *self, float x, float z) {
    /* In this order, NaN becomes 0. */
    return (vec2s){{fminf(fmaxf((x - self->origin.x) / self->cell, 0), (float)self->columns - 1),
                    fminf(fmaxf((z - self->origin.z) / self->cell, 0), (float)self->rows - 1)}};
}

float heights_at(const heights *self, float x, float z) {
    vec2s at = in_cells(self, x, z);
    int column = (int)at.x, row = (int)at.y;
    float u = at.x - (float)column, v = at.y - (float)row;
    float right = heights_vertex(self, column + 1, row).y, below = heights_vertex(self, column, row + 1).y;
    if (u + v <= 1) return (1 - u - v) * heights_vertex(self, column, row).y + u * right + v * below;
    return (u + v - 1) * heights_vertex(self, column + 1, row + 1).y + (1 - v) * right + (1 - u) * below;
}

vec3s heights_normal_at(const heights *self, float x, float z) {
    vec2s at = in_cells(self, x, z);
    return heights_vertex_normal(self, (int)lroundf(at.x), (int)lroundf(at.y));
}

float *heights_light_map(const heights *self, vec3s towards_light) {
    const int count = self->columns * self->rows;
    float *sharp = NEW(float, count), *lifted = NEW(float, count);
    for (int i = 0; i < count; i++)
        sharp[i] =
            fmaxf(glms_vec3_dot(heights_vertex_normal(self, i % self->columns, i / self->columns), towards_light), 0);
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int k = 0; k < 9; k++) {
            int column = within(i % self->columns + k % 3 - 1, self->columns);
            sum += sharp[within(i / self->columns + k / 3 - 1, self->rows) * self->columns + column];
        }
        lifted[i] = sum / 9 / 2 + 0.5f;
    }
    free(sharp);
    return lifted;
}
