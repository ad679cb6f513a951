/* Only in builds with a sanitizer: keeps LeakSanitizer's reports to what is ours. */
#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

/* EGL unloads the graphics driver when it ends, and all that the driver's globals point to would look leaked. */
EXPORTED int dlclose(void *handle) {
    (void)handle;
    return 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer looks for this name */
EXPORTED const char *__lsan_default_suppressions(void);

/* SDL leaves a little of D-Bus behind when it has opened a window. */
const char *__lsan_default_suppressions(void) {
    return "leak:libdbus-1.so";
}
/* NOLINTEND(bugprone-reserved-identifier) */
