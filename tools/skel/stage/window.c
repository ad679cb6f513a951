#include "window.h"

#include "base/text.h"

static bool create(window *self, int width, int height) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); /* drawing goes to a canvas, which has its own */
    self->handle = SDL_CreateWindow("skel", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height,
                                    SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (self->handle) self->context = SDL_GL_CreateContext(self->handle);
    return self->context || report_error(NULL, "OpenGL 3.3 is needed, but cannot be had: %s", SDL_GetError());
}

/* With no display, SDL silently picks a driver that shows nothing. */
static bool has_display(void) {
    static const char *const blind_drivers[] = {"offscreen", "dummy", "evdev"};
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    for (size_t i = 0; i < COUNT_OF(blind_drivers); i++)
        if (strcmp(SDL_GetCurrentVideoDriver(), blind_drivers[i]) == 0) return false;
    return true;
}

/* Where the system scales the window, it does not tell SDL's users of the DPI too. X11 leaves scaling to them. */
static float screen_scale(void) {
    float dpi;
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0 || SDL_GetDisplayDPI(0, NULL, &dpi, NULL) != 0) return 1;
    return SDL_clamp(SDL_floorf(4 * dpi / 96) / 4, 1, 3);
}

bool window_open(window *self, int width, int height, float scale) {
    *self = (window){0};
    /* SDL's defaults suit a full-screen game. */
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (!has_display())
        return report_error(NULL, "there is no display to open a window on; `skel render FILE -o OUT.png` needs none");
    self->scale = scale > 0 ? scale : screen_scale();
    if (!width) {
        SDL_Rect screen = {.w = SDL_MAX_SINT32, .h = SDL_MAX_SINT32};
        SDL_GetDisplayUsableBounds(0, &screen);
        width = SDL_min((int)(1280 * self->scale), screen.w);
        height = SDL_min((int)(800 * self->scale), screen.h);
    }
    return create(self, width, height);
}

/* The window itself goes with the process. SDL 2 wakes it over a second connection to X, so a busy server can get to
 * the last of those messages after SDL_DestroyWindow, and Xlib then ends the program with an error. */
void window_close(window *self) {
    if (self->context) SDL_GL_DeleteContext(self->context);
}
