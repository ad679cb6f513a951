#include "canvas.h"

#include "base/text.h"
#include "output/picture.h"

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
    attach(self, GL_DEPTH_STENCIL_ATTACHMENT, self->renderbuffers[2], GL_DEPTH24_STENCIL8, SAMPLES);
    return is_complete();
}

bool canvas_begin(canvas *self, int width, int height, const float background[4]) {
    if (width != self->width || height != self->height) {
        canvas_free(self);
        if (!create(self, width, height))
            return report_error(NULL, "OpenGL cannot draw a picture of %dx%d here", width, height);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, self->sampled);
    glViewport(0, 0, width, height);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDepthMask(GL_TRUE);
    glClearColor(background[0], background[1], background[2], background[3]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    return true;
}

static void copy(const canvas *self, GLuint from, GLuint to, int x, int y) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, self->width, self->height, x, y, x + self->width, y + self->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

void canvas_finish(const canvas *self) {
    copy(self, self->sampled, self->resolved, 0, 0);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void canvas_present(const canvas *self, int left, int bottom) {
    copy(self, self->resolved, 0, left, bottom);
}

float linear_from_srgb(uint8_t byte) {
    float value = (float)byte / 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static uint8_t srgb_from_linear(float value) {
    float encoded = value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    return (uint8_t)lroundf(255 * fminf(encoded, 1));
}

/* Drawing on a clear background leaves light times alpha, but image files keep the two apart. */
static void divide_by_alpha(uint8_t *row, int width) {
    for (uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4)
        for (int i = 0; i < 3 && pixel[3] > 0 && pixel[3] < 255; i++)
            pixel[i] = srgb_from_linear(linear_from_srgb(pixel[i]) * 255 / (float)pixel[3]);
}

SDL_Surface *canvas_read(int width, int height, bool with_alpha) {
    SDL_Surface *picture = picture_create(width, height, with_alpha);
    for (int y = 0; y < height; y++) {
        uint8_t *row = (uint8_t *)picture->pixels + (size_t)y * (size_t)picture->pitch;
        glReadPixels(0, height - 1 - y, width, 1, with_alpha ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE, row);
        if (with_alpha) divide_by_alpha(row, width);
    }
    return picture;
}

void canvas_free(canvas *self) {
    glDeleteFramebuffers(2, (GLuint[]){self->sampled, self->resolved});
    glDeleteRenderbuffers(COUNT_OF(self->renderbuffers), self->renderbuffers);
}
