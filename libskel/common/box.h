/* A box along the axes. In a library, this comes after the header that sets cglm up. */
#ifndef SKEL_BOX_H
#define SKEL_BOX_H

#include <cglm/struct.h>

#include <stdbool.h>

/* Its least and its greatest corner, also as cglm's glm_aabb functions take them. */
typedef union box {
    vec3 corners[2];
    struct {
        vec3s min, max;
    };
} box;

static inline box box_empty(void) {
    box none;
    glm_aabb_invalidate(none.corners);
    return none;
}

static inline bool box_is_empty(box self) {
    return !(self.min.x <= self.max.x);
}

static inline void box_merge(box *self, const box *other) {
    self->min = glms_vec3_minv(self->min, other->min);
    self->max = glms_vec3_maxv(self->max, other->max);
}

static inline void box_add(box *self, vec3s added) {
    box_merge(self, &(box){.min = added, .max = added});
}

static inline vec3s box_center(box self) {
    return glms_vec3_center(self.min, self.max);
}

/* Bits 0, 1 and 2 of `corner` choose the greater x, y and z. */
static inline vec3s box_corner(box self, int corner) {
    return (vec3s){{corner & 1 ? self.max.x : self.min.x, corner & 2 ? self.max.y : self.min.y,
                    corner & 4 ? self.max.z : self.min.z}};
}

#endif
