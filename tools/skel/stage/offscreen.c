/* It goes to EGL itself, since SDL is built without its offscreen driver by default before 2.26. */
#include "offscreen.h"

#include "base/text.h"

#include <epoxy/egl.h>

static bool open_device(offscreen *self, EGLDeviceEXT device) {
    static const EGLint wanted[][2] = {{EGL_CONTEXT_MAJOR_VERSION, 3},
                                       {EGL_CONTEXT_MINOR_VERSION, 3},
                                       {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
                                       {EGL_NONE}};
    self->display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!self->display || !eglInitialize(self->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    self->context = eglCreateContext(self->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, (const EGLint *)wanted);
    return self->context && eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
}

bool offscreen_open(offscreen *self) {
    *self = (offscreen){0};
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(COUNT_OF(devices), devices, &count);
    for (int i = 0; i < count; i++) {
        if (open_device(self, devices[i])) return true;
        offscreen_close(self);
    }
    return report_error(NULL, "OpenGL 3.3 is needed, but %s", count ? "no device has it" : "EGL finds no device");
}

void offscreen_close(offscreen *self) {
    if (self->context) {
        eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(self->display, self->context);
    }
    if (self->display) eglTerminate(self->display);
    *self = (offscreen){0};
}
