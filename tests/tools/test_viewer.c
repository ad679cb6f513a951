/* `skel view` in a real window, on an X server of the test's own, driven by xdotool. */
#include "shell.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* The viewer answers in its own time, so a test asks again until it has, and gives up only after a long while. */
#define eventually(condition)                                                                                          \
    for (int attempt = 0; !(condition); usleep(20000))                                                                 \
        if (++attempt == 1000) fail_msg("never came true: %s", #condition)

static Display *display;
static pid_t viewer;
static Window window;

static void xdotool(const char *arguments) {
    char command[256];
    snprintf(command, sizeof command, "WINDOW=%lu; xdotool %s", window, arguments);
    expect_success(command);
}

static bool title_has(const char *part) {
    char command[64];
    snprintf(command, sizeof command, "xdotool getwindowname %lu", window);
    return strstr(expect_success(command).out, part) != NULL;
}

static bool find_window(void) {
    window = strtoul(shell("xdotool search --onlyvisible --name squares.dae").out, NULL, 10);
    return window != 0;
}

/* Where the red square is in the window. */
typedef struct patch {
    int area, left, top;
} patch;

static patch red_patch(void) {
    XWindowAttributes size;
    XGetWindowAttributes(display, window, &size);
    XImage *image = XGetImage(display, window, 0, 0, (unsigned)size.width, (unsigned)size.height, AllPlanes, ZPixmap);
    patch found = {.left = size.width, .top = size.height};
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++) {
            if ((XGetPixel(image, x, y) & 0xFFFFFF) != 0xFF0000) continue;
            found.area++;
            if (x < found.left) found.left = x;
            if (y < found.top) found.top = y;
        }
    XDestroyImage(image);
    return found;
}

static bool shows(int area, int left, int top) {
    patch seen = red_patch();
    return seen.area == area && seen.left == left && seen.top == top;
}

/* Leaves the viewer paused at the clip's start. Through the camera `front`, a metre is 30 pixels. */
static void open_viewer(const char *camera_option) {
    viewer = fork();
    if (viewer == 0) {
        execl(SKEL_FOLDER "/skel", "skel", "squares.dae", "--size=240x240", camera_option, (char *)NULL);
        _exit(127);
    }
    eventually(find_window());
    assert_true(title_has("squares.dae - slide (1/2)"));
    assert_true(title_has("playing"));
    /* With no window manager, nothing else would give it the keyboard. */
    xdotool("windowfocus --sync $WINDOW mousemove --window $WINDOW 120 120 key Home");
    eventually(title_has("1.000 / 3.000 s - paused"));
    eventually(red_patch().area > 0);
}

static void quit_with(const char *key_press) {
    xdotool(key_press);
    int status = -1;
    eventually(waitpid(viewer, &status, WNOHANG) == viewer);
    viewer = 0;
    assert_int_equal(status, 0);
}

static int end_test(void **state) {
    if (viewer > 0) {
        kill(viewer, SIGKILL);
        waitpid(viewer, NULL, 0);
        viewer = 0;
    }
    return tear_down_shell(state);
}

TEST(space_plays_and_pauses) {
    open_viewer("--camera=front");
    eventually(shows(900, 105, 105));
    xdotool("key space");
    eventually(title_has("playing") && red_patch().left > 110);
    xdotool("key space");
    eventually(title_has("paused"));
    quit_with("key q");
}

TEST(arrows_step_by_frames_and_wrap) {
    open_viewer("--camera=front");
    xdotool("key Right Right Right");
    eventually(title_has("1.100 / 3.000") && shows(900, 108, 105));
    xdotool("key Left Left Left Left");
    eventually(title_has("3.000 / 3.000") && shows(900, 165, 105));
    xdotool("key Right");
    eventually(title_has("1.000 / 3.000") && shows(900, 105, 105));
    quit_with("key Escape");
}

TEST(n_and_p_change_the_clip) {
    open_viewer("--camera=front");
    xdotool("key n End");
    eventually(title_has("rise (2/2) - 1.000 / 1.000") && shows(900, 105, 75));
    xdotool("key n");
    eventually(title_has("slide (1/2)"));
    xdotool("key p");
    eventually(title_has("rise (2/2)"));
    quit_with("key q");
}

TEST(s_toggles_the_skeleton) {
    open_viewer("--camera=front");
    xdotool("key s");
    eventually(title_has("skeleton") && red_patch().area < 900);
    xdotool("key s");
    eventually(!title_has("skeleton") && red_patch().area == 900);
    quit_with("key q");
}

TEST(the_picture_follows_a_resize) {
    open_viewer("--camera=front");
    xdotool("windowmove $WINDOW 0 0 windowsize $WINDOW 640 480");
    eventually(shows(3600, 290, 210));
    quit_with("key q");
}

TEST(the_mouse_zooms_pans_and_orbits) {
    open_viewer("--ground=none");
    patch home = red_patch();
    xdotool("click --repeat 3 4");
    eventually(red_patch().area > 2 * home.area);
    xdotool("key f");
    eventually(shows(home.area, home.left, home.top));

    /* The square is about as far away as the point that the camera looks at, so it keeps up with the pointer. */
    xdotool("mousedown 3 mousemove_relative 40 0 mouseup 3");
    eventually(abs(red_patch().left - (home.left + 40)) <= 2);
    xdotool("key f");
    eventually(shows(home.area, home.left, home.top));

    /* The camera starts to the right of the square, and dragging left takes it further round. */
    xdotool("mousedown 1 mousemove_relative -- -50 0 mouseup 1");
    eventually(red_patch().area < 0.6 * home.area);
    quit_with("key q");
}

#define viewer_test(function) cmocka_unit_test_setup_teardown(function, set_up_shell, end_test)

int main(int argc, char **argv) {
    if (argc == 1) {
        execlp("xvfb-run", "xvfb-run", "-a", "-s", "-screen 0 800x600x24", argv[0], "--inside", (char *)NULL);
        perror("xvfb-run");
        return 1;
    }
    setenv("SDL_VIDEODRIVER", "x11", true);
    display = XOpenDisplay(NULL); /* also keeps the server from resetting each time a viewer quits */
    if (!display) return 1;

    const struct CMUnitTest tests[] = {
        viewer_test(space_plays_and_pauses),       viewer_test(arrows_step_by_frames_and_wrap),
        viewer_test(n_and_p_change_the_clip),      viewer_test(s_toggles_the_skeleton),
        viewer_test(the_picture_follows_a_resize), viewer_test(the_mouse_zooms_pans_and_orbits),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    XCloseDisplay(display);
    return failures;
}
