/* A box along the axes of model space. */
#ifndef SKEL_TOOL_BOX_H
#define SKEL_TOOL_BOX_H

#include <skel/transform.h>

#include <cglm/struct.h>

typedef struct box {
    vec3s min, max;
} box;

static inline box box_empty(void) {
    return (box){glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
}

static inline bool box_is_empty(box self) {
    return self.min.x > self.max.x;
}

static inline void box_add(box *self, vec3s place) {
    self->min = glms_vec3_minv(self->min, place);
    self->max = glms_vec3_maxv(self->max, place);
}

static inline vec3s box_center(box self) {
    return glms_vec3_center(self.min, self.max);
}

static inline float box_radius(box self) {
    return glms_vec3_distance(self.min, self.max) / 2;
}

/* Bits 0, 1 and 2 of `corner` choose the greater x, y and z. */
static inline vec3s box_corner(box self, int corner) {
    return (vec3s){{corner & 1 ? self.max.x : self.min.x, corner & 2 ? self.max.y : self.min.y,
                    corner & 4 ? self.max.z : self.min.z}};
}

static inline box box_moved(box self, vec3s by) {
    return (box){glms_vec3_add(self.min, by), glms_vec3_add(self.max, by)};
}

static inline vec3s matrix_column(const skel_matrix *matrix, int column) {
    return (vec3s){{matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]}};
}

#endif
