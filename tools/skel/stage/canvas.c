#include "canvas.h"

#include "../text.h"

enum { SAMPLES = 4 };

static void attach(const canvas *self, GLenum attachment, GLuint renderbuffer, GLenum format, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, self->width, self->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static GLuint begin_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static bool is_complete(void) {
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool create(canvas *self, int width, int height) {
    *self = (canvas){.width = width, .height = height};
    glGenRenderbuffers(COUNT_OF(self->renderbuffers), self->renderbuffers);
    self->resolved = begin_framebuffer();
    attach(self, GL_COLOR_ATTACHMENT0, self->renderbuffers[0], GL_SRGB8_ALPHA8, 0);
    if (!is_complete()) return false;
    self->sampled = begin_framebuffer();
    attach(self, GL_COLOR_ATTACHMENT0, self->renderbuffers[1], GL_SRGB8_ALPHA8, SAMPLES);
    attach(self, GL_DEPTH_ATTACHMENT, self->renderbuffers[2], GL_DEPTH_COMPONENT24, SAMPLES);
    return is_complete();
}

bool canvas_begin(canvas *self, int width, int height, const float background[3]) {
    if (width != self->width || height != self->height) {
        canvas_free(self);
        if (!create(self, width, height))
            return report_error(NULL, "OpenGL cannot draw a picture of %dx%d here", width, height);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, self->sampled);
    glViewport(0, 0, width, height);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDepthMask(GL_TRUE);
    glClearColor(background[0], background[1], background[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return true;
}

static void copy(const canvas *self, GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, self->width, self->height, 0, 0, self->width, self->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

/* Averages the samples. From then on the bytes are final, and are moved without conversion. */
static void resolve(const canvas *self) {
    copy(self, self->sampled, self->resolved);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void canvas_present(const canvas *self) {
    resolve(self);
    copy(self, self->resolved, 0);
}

uint8_t *canvas_read(const canvas *self) {
    size_t row_size = 3 * (size_t)self->width;
    uint8_t *pixels = allocate((size_t)self->height, row_size);
    resolve(self);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->resolved);
    for (int row = 0; row < self->height; row++)
        glReadPixels(0, self->height - 1 - row, self->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     pixels + (size_t)row * row_size);
    return pixels;
}

void canvas_free(canvas *self) {
    glDeleteFramebuffers(2, (GLuint[]){self->sampled, self->resolved});
    glDeleteRenderbuffers(COUNT_OF(self->renderbuffers), self->renderbuffers);
}
