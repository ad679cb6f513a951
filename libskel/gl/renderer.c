#include "renderer.h"

#include "program.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool skel_gl_fail(skel_error *error, skel_error_code code, const char *format, ...) {
    if (!error) return false;
    *error = (skel_error){.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* A driver's log has several lines. */
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ') *c = ' ';
    return false;
}

/* Comes before each allocation, since an allocator must be told the size of what it frees. */
typedef union header {
    size_t size;
    max_align_t alignment;
} header;

void *skel_gl_allocate(const skel_allocator *allocator, size_t count, size_t size, skel_error *error) {
    size_t bytes = sizeof(header) + count * size;
    bool fits = count <= (SIZE_MAX - sizeof(header)) / size;
    header *block = fits ? skel_allocator_resize(allocator, NULL, 0, bytes) : NULL;
    if (!block) {
        skel_gl_fail(error, SKEL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    memset(block, 0, bytes);
    block->size = bytes;
    return block + 1;
}

void skel_gl_release(const skel_allocator *allocator, void *memory) {
    if (!memory) return;
    header *block = (header *)memory - 1;
    skel_allocator_resize(allocator, block, block->size, 0);
}

void skel_gl_bind_texture(int unit, GLuint texture, GLuint sampler) {
    glActiveTexture(GL_TEXTURE0 + (GLuint)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler((GLuint)unit, sampler);
}

void skel_gl_begin_upload(GLuint texture) {
    skel_gl_bind_texture(0, texture, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
}

static void create_samplers(skel_gl_renderer *renderer) {
    /* The shader adds the border. */
    static const GLint modes[WRAP_COUNT] = {[SKEL_WRAP_REPEAT] = GL_REPEAT,
                                            [SKEL_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
                                            [SKEL_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                            [SKEL_WRAP_BORDER] = GL_CLAMP_TO_EDGE};
    for (int u = 0; u < WRAP_COUNT; u++) {
        glGenSamplers(WRAP_COUNT, renderer->samplers[u]);
        for (int v = 0; v < WRAP_COUNT; v++) {
            GLuint sampler = renderer->samplers[u][v];
            glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, modes[u]);
            glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, modes[v]);
            glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        }
    }
}

skel_gl_renderer *skel_gl_renderer_create(const skel_allocator *allocator, skel_error *error) {
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 33 : 30)) {
        skel_gl_fail(error, SKEL_ERROR_GRAPHICS, "OpenGL 3.3 or OpenGL ES 3.0 is needed, but this context is %s",
                     (const char *)glGetString(GL_VERSION));
        return NULL;
    }
    skel_gl_renderer *renderer = skel_gl_allocate(allocator, 1, sizeof *renderer, error);
    if (!renderer) return NULL;
    if (allocator) renderer->allocator = *allocator;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &renderer->max_texture_size);
    create_samplers(renderer);
    return renderer;
}

void skel_gl_renderer_free(skel_gl_renderer *renderer) {
    if (!renderer) return;
    skel_gl_variants_free(renderer);
    for (int u = 0; u < WRAP_COUNT; u++) glDeleteSamplers(WRAP_COUNT, renderer->samplers[u]);
    skel_allocator allocator = renderer->allocator;
    skel_gl_release(&allocator, renderer);
}
