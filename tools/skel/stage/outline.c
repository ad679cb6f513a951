#include "outline.h"

#include <epoxy/gl.h>

/* Moving copies, unlike swelling the shape along its normals, leaves no gaps at hard edges. */
enum { COPIES = 8 };

bool outline_draw(shape_drawer *draw, const void *user, vec2s size) {
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glClear(GL_STENCIL_BUFFER_BIT);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilFunc(GL_ALWAYS, 1, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    bool is_drawn = draw(user, GLMS_VEC2_ZERO);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilFunc(GL_NOTEQUAL, 1, 1);
    for (int i = 0; is_drawn && i < COPIES; i++) {
        const float angle = 2 * GLM_PIf * (float)i / COPIES;
        is_drawn = draw(user, (vec2s){{size.x * cosf(angle), size.y * sinf(angle)}});
    }
    glDisable(GL_STENCIL_TEST);
    glEnable(GL_DEPTH_TEST);
    return is_drawn;
}
