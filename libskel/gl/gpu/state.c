#include "state.h"

static const GLenum switches[] = {GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH,
                                  GL_CLIP_DISTANCE0,     GL_CLIP_DISTANCE1,    GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3,
                                  GL_CLIP_DISTANCE4,     GL_CLIP_DISTANCE5,    GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7};
enum { SWITCH_COUNT = sizeof switches / sizeof *switches };

static unsigned suspend(bool only_restart) {
    const int count = epoxy_is_desktop_gl() ? SWITCH_COUNT : 1; /* OpenGL ES has only the first */
    unsigned were_on = 0;
    for (int i = 0; i < count; i++) {
        if ((only_restart && switches[i] != GL_PRIMITIVE_RESTART) || !glIsEnabled(switches[i])) continue;
        glDisable(switches[i]);
        were_on |= 1U << i;
    }
    return were_on;
}

unsigned skel_gl_switches_suspend(void) {
    return suspend(false);
}

unsigned skel_gl_restart_suspend(void) {
    return suspend(true);
}

void skel_gl_switches_resume(unsigned were_on) {
    for (int i = 0; i < SWITCH_COUNT; i++)
        if (were_on >> i & 1) glEnable(switches[i]);
}

raster_state skel_gl_raster_default(GLuint framebuffer, int size) {
    return (raster_state){.framebuffer = (GLint)framebuffer,
                          .viewport = {0, 0, size, size},
                          .depth_range = {0, 1},
                          .clip_origin = GL_LOWER_LEFT,
                          .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
                          .polygon_mode = {GL_FILL, GL_FILL}};
}

raster_state skel_gl_raster_get(const skel_gl_renderer *renderer) {
    raster_state state = {.scissors = glIsEnabled(GL_SCISSOR_TEST)};
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state.framebuffer);
    glGetIntegerv(GL_VIEWPORT, state.viewport);
    glGetFloatv(GL_DEPTH_RANGE, state.depth_range);
    if (epoxy_is_desktop_gl()) glGetIntegerv(GL_POLYGON_MODE, state.polygon_mode);
    if (renderer->has_clip_control) {
        glGetIntegerv(GL_CLIP_ORIGIN, &state.clip_origin);
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &state.clip_depth);
    }
    return state;
}

void skel_gl_raster_set(const skel_gl_renderer *renderer, const raster_state *state) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->framebuffer);
    glViewport(state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
    (state->scissors ? glEnable : glDisable)(GL_SCISSOR_TEST);
    const bool is_desktop = epoxy_is_desktop_gl();
    if (is_desktop) {
        glDepthRange(state->depth_range[0], state->depth_range[1]);
        glPolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    } else {
        glDepthRangef(state->depth_range[0], state->depth_range[1]);
    }
    if (renderer->has_clip_control)
        (is_desktop ? glClipControl : glClipControlEXT)((GLenum)state->clip_origin, (GLenum)state->clip_depth);
}

/* At a distance d in front of the camera, z / w is a + b / d in a perspective, where b is element 14, and a - b d in an
 * orthographic view, where b is element 10. So in both it falls with the distance if b is positive. mesh.vert has the
 * same test. */
bool skel_gl_depth_is_reversed(const float clip_from_view[16]) {
    const bool is_orthographic = clip_from_view[11] == 0;
    GLfloat range[2];
    glGetFloatv(GL_DEPTH_RANGE, range);
    return (clip_from_view[is_orthographic ? 10 : 14] > 0) != (range[0] > range[1]);
}
