#include "graphics.h"

#include <SDL.h>

static SDL_Window *window;
static SDL_GLContext context;

void graphics_attach(GLenum attachment, GLenum format) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, PICTURE_SIZE, PICTURE_SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static bool create_context(bool es, bool old) {
    /* Mesa gives its newest version whatever is asked for, and would let newer features pass. */
    SDL_setenv("MESA_GL_VERSION_OVERRIDE", "3.3", true);
    SDL_setenv("MESA_GLES_VERSION_OVERRIDE", old ? "2.0" : "3.0", true);
    /* With this extension, Mesa drops 3.3's rules for a complete framebuffer. */
    if (!es) SDL_setenv("MESA_EXTENSION_OVERRIDE", "-GL_ARB_ES2_compatibility", true);
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", true);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, es ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, old ? 2 : 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, es ? 0 : 3);
    window = SDL_CreateWindow("test", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    context = window ? SDL_GL_CreateContext(window) : NULL;
    return context != NULL;
}

int graphics_start(void **state) {
    (void)state;
    const char *api = getenv("TEST_API");
    bool es = api && strncmp(api, "es", 2) == 0, old = es && strcmp(api, "es2") == 0;
    if (!create_context(es, old)) fail_msg("no OpenGL context: %s", SDL_GetError());
    print_message("%s on %s\n", glGetString(GL_VERSION), glGetString(GL_RENDERER));
    assert_int_equal(epoxy_is_desktop_gl(), !es);

    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    graphics_attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    graphics_attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glViewport(0, 0, PICTURE_SIZE, PICTURE_SIZE);
    return 0;
}

int graphics_stop(void **state) {
    (void)state;
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}

subject subject_create(dae *file, const skel_gl_model_options *options) {
    return subject_upload(dae_import(file, NULL), options);
}

subject subject_upload(skel_asset *asset, const skel_gl_model_options *options) {
    skel_error error;
    subject made = {.asset = asset, .renderer = skel_gl_renderer_create(NULL, &error)};
    made.on_cpu = posed_create(made.asset);
    if (made.renderer) made.model = skel_gl_model_create(made.renderer, made.asset, options, &error);
    if (!made.model) fail_msg("%s", error.message);
    return made;
}

void subject_upload_pose(subject *self) {
    skel_gl_model_pose(self->model, self->on_cpu.model_from_joint, skel_pose_tracks(self->on_cpu.pose));
}

void subject_play(subject *self, double time) {
    posed_play(&self->on_cpu, 0, time);
    subject_upload_pose(self);
}

void subject_free(subject *self) {
    skel_gl_model_free(self->model);
    skel_gl_renderer_free(self->renderer);
    posed_free(&self->on_cpu);
    skel_asset_free(self->asset);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}
