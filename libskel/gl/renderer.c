/* Creates and frees a renderer. */
#include "gpu/program.h"

/* Before OpenGL 4.1, a framebuffer is incomplete while it is set to draw or to read a colour that it does not have. */
static GLuint create_depth_framebuffer(void) {
    GLint drawn, read;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read);
    GLuint name;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glDrawBuffers(1, (GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)drawn);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)read);
    return name;
}

skel_gl_renderer *skel_gl_renderer_create(const skel_allocator *allocator, skel_error *error) {
    const char *version = (const char *)glGetString(GL_VERSION);
    if (!version || epoxy_gl_version() < (epoxy_is_desktop_gl() ? 33 : 30)) {
        skel_fail(error, SKEL_ERROR_GRAPHICS, NULL,
                  "OpenGL 3.3 or OpenGL ES 3.0 is needed, but the current context is %s",
                  version ? version : "missing");
        return NULL;
    }
    skel_gl_renderer *renderer = skel_gl_allocate(allocator, 1, sizeof *renderer, error);
    if (!renderer) return NULL;
    if (allocator) renderer->allocator = *allocator;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &renderer->max_texture_size);
    if (epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &renderer->max_anisotropy);
    renderer->has_clip_control = epoxy_is_desktop_gl()
                                     ? epoxy_gl_version() >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control")
                                     : epoxy_has_gl_extension("GL_EXT_clip_control");
    glGenBuffers(1, &renderer->lighting);
    glGenTextures(1, &renderer->shadows.texture);
    renderer->shadows.framebuffer = create_depth_framebuffer();
    return renderer;
}

void skel_gl_renderer_free(skel_gl_renderer *renderer) {
    if (!renderer) return;
    skel_gl_variants_free(renderer, renderer->programs);
    glDeleteSamplers(sizeof renderer->samplers / sizeof(GLuint), (const GLuint *)renderer->samplers);
    glDeleteBuffers(1, &renderer->lighting);
    glDeleteTextures(1, &renderer->shadows.texture);
    glDeleteFramebuffers(1, &renderer->shadows.framebuffer);
    skel_allocator allocator = renderer->allocator;
    skel_gl_release(&allocator, renderer);
}
