/* What the tool does with boxes, beyond what the libraries do. */
#ifndef SKEL_TOOL_BOX_H
#define SKEL_TOOL_BOX_H

#include "common/box.h"

#include <skel/transform.h>

static inline float box_radius(box self) {
    return glms_vec3_distance(self.min, self.max) / 2;
}

static inline box box_moved(box self, vec3s by) {
    return (box){.min = glms_vec3_add(self.min, by), .max = glms_vec3_add(self.max, by)};
}

static inline vec3s matrix_column(const skel_matrix *matrix, int column) {
    return (vec3s){{matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]}};
}

#endif
