#include "draft.h"

#include "base/allocate.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An output, and the dependency file that goes with it. A draft that could not be made has no name. */
static char names[2][PATH_MAX];
static volatile sig_atomic_t count;

static void remove_all(void) {
    for (int i = 0; i < count; i++) unlink(names[i]);
}

static void end_by_signal(int number) {
    remove_all();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored, or that the viewer handles, does not end the process and is left alone. */
static void watch_for_the_end(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    static bool is_watching;
    if (is_watching) return;
    is_watching = true;
    atexit(remove_all);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) signal(signals[i], end_by_signal);
    }
}

int draft_begin(const char *target) {
    assert((size_t)count < COUNT_OF(names));
    watch_for_the_end();
    char *name = names[count];
    const int length = snprintf(name, PATH_MAX, "%.*s.skel-XXXXXX", (int)(basename(target) - target), target);
    if (length >= PATH_MAX) *name = '\0';
    count++; /* before the file is made, so that there is no moment at which a signal would leave it */
    errno = ENAMETOOLONG;
    const int descriptor = *name ? mkstemp(name) : -1;
    if (descriptor < 0) *name = '\0';
    return descriptor;
}

bool draft_end(const char *target) {
    const char *name = names[count - 1];
    const bool is_renamed = target && rename(name, target) == 0;
    const int cause = errno;
    if (!is_renamed) unlink(name);
    count--;
    errno = cause;
    return is_renamed;
}
