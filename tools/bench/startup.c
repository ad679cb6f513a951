/* skel-bench-startup: how long the skel command keeps its user waiting, and what a paused viewer costs. It needs an X
 * display, such as that of xvfb-run, and exits 1 if a median misses its target. Given arguments for `skel view`, it
 * times only the first picture of those, which has no target. */
#include <X11/Xlib.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHARACTER SOURCE_FOLDER "/fixtures/character/"

enum { RUNS = 9, POSE_TARGET_MS = 30, VIEW_TARGET_MS = 500 };
static const double PATIENCE_MS = 30e3;

static Display *display;
static char *const *viewed = (char *[]){"skel",
                                        CHARACTER "character.dae",
                                        CHARACTER "idle.dae",
                                        CHARACTER "walk.dae",
                                        CHARACTER "run.dae",
                                        CHARACTER "wave.dae",
                                        NULL};

static double milliseconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static _Noreturn void fail(const char *why) {
    fprintf(stderr, "skel-bench-startup: %s\n", why);
    exit(EXIT_FAILURE);
}

static pid_t start(char *const *arguments) {
    const pid_t child = fork();
    if (child < 0) fail("cannot start a process");
    if (child > 0) return child;
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execv(SKEL_COMMAND, arguments);
    _exit(127);
}

static void finish(pid_t child) {
    int status;
    if (waitpid(child, &status, 0) != child || status != 0) fail("skel failed");
}

static double time_pose(void) {
    char file[] = CHARACTER "run.dae";
    const double begin = milliseconds_on(CLOCK_MONOTONIC);
    finish(start((char *[]){"skel", "pose", file, "--json", NULL}));
    return milliseconds_on(CLOCK_MONOTONIC) - begin;
}

/* A window manager puts a window inside a frame of its own. */
static bool shows_a_model(Window window, int depth) {
    char *title = NULL;
    bool found = XFetchName(display, window, &title) &&
                 (strstr(title, " - playing - skel") || strstr(title, " - no clips - skel"));
    XFree(title);
    Window root, parent, *children = NULL;
    unsigned count = 0;
    if (depth > 0) XQueryTree(display, window, &root, &parent, &children, &count);
    for (unsigned i = 0; i < count && !found; i++) found = shows_a_model(children[i], depth - 1);
    XFree(children);
    return found;
}

/* The viewer names its clip in the title once it has swapped a picture of the model onto the screen. */
static pid_t open_viewer(char *const *arguments) {
    const double begin = milliseconds_on(CLOCK_MONOTONIC);
    const pid_t child = start(arguments);
    while (!shows_a_model(DefaultRootWindow(display), 2)) {
        if (waitpid(child, NULL, WNOHANG) == child) fail("the viewer ended");
        if (milliseconds_on(CLOCK_MONOTONIC) - begin > PATIENCE_MS && kill(child, SIGTERM) == 0)
            fail("no model showed");
        usleep(2000);
    }
    return child;
}

static double time_view(void) {
    const double begin = milliseconds_on(CLOCK_MONOTONIC);
    const pid_t child = open_viewer(viewed);
    const double took = milliseconds_on(CLOCK_MONOTONIC) - begin;
    kill(child, SIGTERM);
    finish(child);
    return took;
}

/* A model with no clips is as still as a paused one. */
static double percent_of_a_core_at_rest(void) {
    const pid_t child = open_viewer((char *[]){"skel", CHARACTER "character.dae", NULL});
    clockid_t clock;
    if (clock_getcpuclockid(child, &clock) != 0) fail("cannot read the viewer's clock");
    sleep(1);
    const double before = milliseconds_on(clock);
    sleep(2);
    const double used = milliseconds_on(clock) - before;
    kill(child, SIGTERM);
    finish(child);
    return 100 * used / 2000;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Returns the median. */
static double report(const char *what, double (*measure)(void)) {
    const double first = measure();
    double times[RUNS];
    for (int i = 0; i < RUNS; i++) times[i] = measure();
    qsort(times, RUNS, sizeof *times, ascending);
    printf("%-36s median %6.1f ms  (%.1f to %.1f; first run %.1f)\n", what, times[RUNS / 2], times[0], times[RUNS - 1],
           first);
    return times[RUNS / 2];
}

/* A window can close between being listed and being asked for its title. */
static int ignore_error(Display *source, XErrorEvent *error) {
    (void)source;
    (void)error;
    return 0;
}

int main(int argc, char **argv) {
    display = XOpenDisplay(NULL);
    if (!display) fail("there is no X display; try `xvfb-run -a -s '-screen 0 1280x800x24' skel-bench-startup`");
    XSetErrorHandler(ignore_error);
    setenv("SDL_VIDEODRIVER", "x11", true);
    bool is_fast = true;
    if (argc > 1) {
        viewed = argv;
        report("skel view", time_view);
    } else {
        is_fast &= report("skel pose, the character's run", time_pose) < POSE_TARGET_MS;
        is_fast &= report("skel view, the character and 4 clips", time_view) < VIEW_TARGET_MS;
        printf("%-36s %.2f%% of a core\n", "skel view, while nothing moves", percent_of_a_core_at_rest());
        printf("The targets are %d ms and %d ms.\n", POSE_TARGET_MS, VIEW_TARGET_MS);
    }
    XCloseDisplay(display);
    return is_fast ? EXIT_SUCCESS : EXIT_FAILURE;
}
