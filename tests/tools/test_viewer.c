/* `skel view` in a real window, on an X server of the test's own, driven by xdotool. */
#include "shell.h"
#include "support/folder.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* The viewer answers in its own time, so a test asks again until it has, and gives up only after a long while. */
#define eventually(condition)                                                                                          \
    for (int attempt = 0; !(condition); usleep(5000))                                                                  \
        if (++attempt == 6000) fail_msg("never came true: %s", #condition)

/* For a test that does not look at the character, which is costly to draw in software. */
#define PLAINLY " --ground=none --shading=constant"

static Display *display;
static pid_t viewer;
static Window window;

static void xdotool(const char *arguments) {
    char command[256];
    snprintf(command, sizeof command, "WINDOW=%lu; xdotool %s", window, arguments);
    expect_success(command);
}

/* It is empty for a window that has none, or is gone. */
static const char *title_of(Window any) {
    static char title[512];
    XTextProperty name = {0};
    XGetTextProperty(display, any, &name, XInternAtom(display, "_NET_WM_NAME", False));
    snprintf(title, sizeof title, "%s", name.value ? (const char *)name.value : "");
    XFree(name.value);
    return title;
}

static const char *window_title(void) {
    return title_of(window);
}

/* SDL opens and closes windows of its own as it starts. */
static int forgive_closed_window(Display *server, XErrorEvent *error) {
    (void)server;
    if (error->error_code != BadWindow) fail_msg("X error %d of request %d", error->error_code, error->request_code);
    return 0;
}

static bool title_has(const char *part) {
    return strstr(window_title(), part) != NULL;
}

static bool find_window(void) {
    Window unused, *all;
    unsigned count;
    XQueryTree(display, DefaultRootWindow(display), &unused, &unused, &all, &count);
    window = 0;
    for (unsigned i = 0; i < count; i++)
        if (strstr(title_of(all[i]), " - skel")) window = all[i];
    XFree(all);
    return window != 0;
}

/* Where a colour is in the window. */
typedef struct patch {
    int area, left, top;
} patch;

static patch patch_of(unsigned long color) {
    XWindowAttributes size;
    XGetWindowAttributes(display, window, &size);
    XImage *image = XGetImage(display, window, 0, 0, (unsigned)size.width, (unsigned)size.height, AllPlanes, ZPixmap);
    patch found = {.left = size.width, .top = size.height};
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++) {
            if ((XGetPixel(image, x, y) & 0xFFFFFF) != color) continue;
            found.area++;
            if (x < found.left) found.left = x;
            if (y < found.top) found.top = y;
        }
    XDestroyImage(image);
    return found;
}

static patch red_patch(void) {
    return patch_of(0xFF0000);
}

static bool shows(int area, int left, int top) {
    patch seen = red_patch();
    return seen.area == area && seen.left == left && seen.top == top;
}

static void start_viewer(const char *arguments) {
    viewer = fork();
    if (viewer == 0) {
        execl("/bin/sh", "sh", "-c", "eval exec \"\\\"$0\\\"\" view --ui-scale 1 \"$1\" 2> messages",
              SKEL_FOLDER "/skel", arguments, (char *)NULL);
        _exit(127);
    }
    eventually(find_window());
    /* With no window manager, nothing else would give it the keyboard. */
    XSetInputFocus(display, window, RevertToParent, CurrentTime);
    XWarpPointer(display, None, window, 0, 0, 0, 0, 120, 120);
    XSync(display, False);
}

/* Leaves the viewer paused at the clip's start. The window is too small for panels, unless `options` give a size.
 * Through the camera `front`, a metre is 30 pixels. */
static void open_viewer(const char *options) {
    char arguments[128];
    snprintf(arguments, sizeof arguments, "squares.dae --size=240x240 %s", options);
    start_viewer(arguments);
    eventually(title_has("squares.dae - slide (1/2)"));
    assert_true(title_has("playing"));
    xdotool("key Home");
    eventually(title_has("1.000 / 3.000 s - paused"));
    eventually(red_patch().area > 0);
}

static void send_message(Window from, const char *type, long second, long third, long fifth) {
    XEvent event = {.xclient = {ClientMessage, .window = window, .message_type = XInternAtom(display, type, False),
                                .format = 32, .data.l = {(long)from, second, third, 0, fifth}}};
    XSendEvent(display, window, False, NoEventMask, &event);
}

/* Plays a file manager's part in the XDND protocol. */
static void drop(const char *folder, const char *name) {
    char uri[1024];
    const int length = snprintf(uri, sizeof uri, "file://%s/%s\r\n", getenv(folder), name);
    const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), source, CurrentTime);
    send_message(source, "XdndEnter", 5L << 24, (long)XInternAtom(display, "text/uri-list", False), 0);
    send_message(source, "XdndPosition", 0, 0, (long)XInternAtom(display, "XdndActionCopy", False));
    send_message(source, "XdndDrop", 0, CurrentTime, 0);
    XEvent event;
    eventually(XCheckTypedEvent(display, SelectionRequest, &event));
    const XSelectionRequestEvent asked = event.xselectionrequest;
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace, (unsigned char *)uri,
                    length);
    event.xselection =
        (XSelectionEvent){SelectionNotify,        .requestor = asked.requestor, .selection = asked.selection,
                          .target = asked.target, .property = asked.property,   .time = asked.time};
    XSendEvent(display, asked.requestor, False, NoEventMask, &event);
    XSync(display, False);
}

static void quit_with(const char *key_press) {
    xdotool(key_press);
    int status = -1;
    eventually(waitpid(viewer, &status, WNOHANG) == viewer);
    viewer = 0;
    if (status != 0) fail_msg("the viewer ended with %#x: %s", (unsigned)status, shell("cat messages").out);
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

TEST(down_and_up_change_the_clip) {
    open_viewer("--camera=front");
    xdotool("key Down End");
    eventually(title_has("rise (2/2) - 1.000 / 1.000") && shows(900, 105, 75));
    xdotool("key Down");
    eventually(title_has("slide (1/2)"));
    xdotool("key Up");
    eventually(title_has("rise (2/2)"));
    quit_with("key q");
}

TEST(s_toggles_the_skeleton) {
    open_viewer("--camera=front");
    xdotool("key s");
    eventually(red_patch().area < 900);
    xdotool("key s");
    eventually(red_patch().area == 900);
    quit_with("key q");
}

/* The triangle is shared evenly between a joint at rest and one that is turned by 90 degrees, so linear blending halves
 * its area. Each load warns of the missing light. */
TEST(d_changes_the_skinning_with_no_reload) {
    dae file = {0};
    dae_triangles(&file, "sheet", "-1 -1 0 1 -1 0 0 1 0", NULL);
    dae_add_skin(&file,
                 (dae_skin){"skin", "sheet", "still turned", NULL, NULL, "0.5", "2 2 2", "0 0 1 0 0 0 1 0 0 0 1 0"});
    text_add(&file.libraries, "<library_effects><effect id='e'><profile_COMMON><technique><constant><emission>"
                              "<color>1 0 0 1</color></emission></constant></technique></profile_COMMON></effect>"
                              "</library_effects><library_materials><material id='surface'>"
                              "<instance_effect url='#e'/></material></library_materials>");
    text_add(&file.nodes, "<node id='still' name='still' type='JOINT'><node id='turned' name='turned' type='JOINT'>"
                          "<rotate>0 0 1 90</rotate></node></node><node><instance_controller url='#skin'/></node>"
                          "<node><instance_light url='#absent'/></node>");
    save_dae("twist.dae", &file);
    start_viewer("twist.dae --size=240x240");
    eventually(title_has("no clips - skel") && red_patch().area > 0);
    const int linear = red_patch().area;
    xdotool("key d");
    eventually(red_patch().area > 1.5 * linear);
    assert_string_equal(expect_success("grep -c absent messages").out, "1\n");
    quit_with("key q");
}

TEST(the_picture_follows_a_resize) {
    open_viewer("--camera=front");
    xdotool("windowmove $WINDOW 0 0 windowsize $WINDOW 640 480 key Tab");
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

TEST(a_drag_on_the_timeline_scrubs) {
    open_viewer("--camera=front --size=800x600");
    const patch start = red_patch();
    xdotool("key space mousemove --window $WINDOW 100 540 mousedown 1 mousemove --window $WINDOW 400 400 mouseup 1");
    eventually(title_has("2.000 / 3.000 s - paused") && red_patch().left > start.left + 20);
    assert_int_equal(red_patch().top, start.top); /* the drag left the timeline, but did not turn the camera */
    quit_with("key q");
}

TEST(a_click_selects_and_outlines_and_another_deselects) {
    enum { OUTLINE = 0xFFB13F };
    open_viewer("--camera=front");
    xdotool("mousemove --window $WINDOW 110 130 click 1");
    eventually(title_has(" selected") && patch_of(OUTLINE).area > 0);
    assert_in_range(patch_of(OUTLINE).left, 103, 104);
    xdotool("mousemove --window $WINDOW 200 30 click 1");
    eventually(!title_has(" selected") && patch_of(OUTLINE).area == 0);
    quit_with("key q");
}

TEST(a_click_on_a_joint_selects_it_before_the_mesh_behind) {
    expect_success(
        "sed -i 's|name=\"tip\"><translate>0 0.5|name=\"knob\" type=\"JOINT\"><translate>0 0.3|' squares.dae");
    open_viewer("--camera=front");
    xdotool("mousemove --window $WINDOW 121 112 click 1");
    eventually(title_has(" selected"));
    assert_false(title_has("knob"));
    xdotool("key s click 1");
    eventually(title_has("knob selected"));
    quit_with("key q");
}

/* The letters are also keys that would do other things, and the q would quit. */
TEST(a_search_takes_the_keyboard_and_selects_a_joint) {
    start_viewer("\"$CHARACTER/character.dae\" \"$CHARACTER/run.dae\" --size=800x500" PLAINLY);
    eventually(title_has("playing"));
    xdotool("key Home slash q BackSpace A r m underscore t w Return");
    eventually(title_has("paused - forearm_twist_l selected"));
    xdotool("key shift+Right");
    eventually(title_has(" 0.033 / "));
    quit_with("key q");
}

TEST(an_edit_reloads_and_keeps_the_camera_and_time) {
    open_viewer("--ground=none");
    const patch home = red_patch();
    xdotool("click --repeat 2 4 key Right Right Right");
    eventually(title_has("1.100 / 3.000") && red_patch().area > 1.5 * home.area);
    const patch before = red_patch();
    expect_success("sed -i 's/\"slide\"/\"glide\"/g' squares.dae");
    eventually(title_has("glide (1/2) - 1.100 / 3.000 s - paused - skel"));
    eventually(shows(before.area, before.left, before.top));
    quit_with("key q");
}

TEST(a_recipe_shows_its_graph_and_reloads_with_the_files_that_it_names) {
    expect_success("mkdir moves && cp squares.dae moves/a.dae && tr \"'\" '\"' > all.json <<END\n"
                   "{'model': 'squares.dae', 'clips': {'file': 'moves/*.dae', 'take': 'slide'},"
                   "'graph': {'parameters': {'pace': 0}, 'layers': {}}}\nEND");
    start_viewer("all.json --size=240x240 --set pace=1@2");
    eventually(title_has("graph - ") && red_patch().area > 0);
    xdotool("key End");
    eventually(title_has("graph - 12.000 / 12.000 s - paused"));
    xdotool("key Down");
    eventually(title_has("slide (1/1)"));
    expect_success("sed 's/\"rise\"/\"soar\"/g' squares.dae > moves/b.dae && sed -i 's/, .take.: .slide.//' all.json");
    eventually(title_has("error"));
    expect_success("rm moves/b.dae");
    eventually(title_has("slide (1/2)") && !title_has("error"));
    xdotool("key Up");
    eventually(title_has("graph - 0.000"));
    quit_with("key q");
}

TEST(a_texture_reloads_when_it_goes_and_comes_back) {
    open_viewer("--camera=front");
    assert_true(patch_of(0x00FF00).area > 0);
    expect_success("mv paint.tga away.tga");
    eventually(patch_of(0x00FF00).area == 0);
    expect_success("mv away.tga paint.tga");
    eventually(patch_of(0x00FF00).area > 0);
    quit_with("key q");
}

TEST(a_broken_file_leaves_the_last_model_with_the_error_on_screen) {
    enum { PANEL = 0x22252B };
    open_viewer("--camera=front --size=400x400");
    expect_success("cp squares.dae good.dae; head -c 900 good.dae > squares.dae");
    eventually(title_has("paused - error") && patch_of(PANEL).area > 0 && patch_of(PANEL).top < 20 &&
               shows(2500, 175, 175));
    assert_contains(expect_success("cat messages").out, "squares.dae:");
    expect_success("cp good.dae squares.dae");
    eventually(title_has("paused - skel") && patch_of(PANEL).area == 0);
    quit_with("key q");
}

TEST(escape_closes_an_error_before_it_quits) {
    expect_success("echo junk > junk.dae");
    open_viewer("");
    drop("SCRATCH", "junk.dae");
    eventually(title_has("paused - error"));
    xdotool("key Escape");
    eventually(title_has("paused - skel"));
    quit_with("key Escape");
}

TEST(escape_closes_a_dropdown_and_does_not_quit) {
    enum { CHOSEN = 0x2F6299 };
    open_viewer("--size=800x600");
    const int closed = patch_of(CHOSEN).area;
    xdotool("mousemove --window $WINDOW 700 356 click 1");
    eventually(patch_of(CHOSEN).area > closed);
    xdotool("key Escape");
    eventually(patch_of(CHOSEN).area == closed);
    xdotool("key Right");
    eventually(title_has("1.033 / 3.000"));
    quit_with("key q");
}

TEST(a_dropped_file_opens_or_adds_its_clips) {
    start_viewer("--size=160x160" PLAINLY);
    assert_true(title_has("no model"));
    drop("CHARACTER", "character.dae");
    eventually(title_has("character.dae - no clips"));
    drop("CHARACTER", "run.dae");
    eventually(title_has("character.dae - run (1/1)"));
    drop("SCRATCH", "squares.dae");
    eventually(title_has("Save your edits?"));
    xdotool("key alt+d");
    eventually(title_has("squares.dae - slide (1/2)"));
    quit_with("key q");
}

TEST(what_the_command_line_adds_stays_with_its_own_model) {
    expect_success("mkdir art; cp squares.dae art/other.dae");
    start_viewer("\"$CHARACTER/character.dae\" \"$CHARACTER/idle.dae\" --attach \"$CHARACTER/character.dae\" "
                 "--size=160x160" PLAINLY);
    eventually(title_has("idle (1/1)"));
    drop("CHARACTER", "run.dae");
    eventually(title_has("character.dae - run (2/2)"));
    drop("SCRATCH", "art");
    eventually(title_has("Save your edits?"));
    xdotool("key alt+d");
    eventually(title_has("other.dae - slide (1/2)"));
    quit_with("key q");
}

TEST(a_folder_is_stepped_through_past_a_bad_file) {
    expect_success("echo junk > broken.dae; cp squares.dae \303\244rger.dae");
    start_viewer(". --size=240x240");
    eventually(title_has("broken.dae - error"));
    xdotool("key Next");
    eventually(title_has("squares.dae - slide") && red_patch().area > 0);
    xdotool("key Next");
    eventually(title_has("\303\244rger.dae - slide"));
    xdotool("key Next");
    eventually(title_has("broken.dae - error") && red_patch().area == 0);
    quit_with("key q");
}

TEST(the_next_model_is_listed_from_the_top) {
    expect_success("mkdir art; cp \"$CHARACTER/character.dae\" art/a.dae; cp art/a.dae art/b.dae");
    start_viewer("art --size=800x500" PLAINLY);
    eventually(title_has("a.dae - no clips"));
    /* A row of the tree is here. */
    xdotool("mousemove --window $WINDOW 180 330 click 1");
    eventually(title_has(" selected"));
    char first[256];
    snprintf(first, sizeof first, "%s", strstr(window_title(), "no clips"));
    xdotool("click --repeat 3 5 key Next");
    eventually(title_has("b.dae - no clips - skel"));
    xdotool("click 1");
    eventually(title_has(first));
    quit_with("key q");
}

TEST(a_cut_can_be_the_clip) {
    start_viewer("squares.dae --size=240x240 --cut early=1:2 --cut late=2:2.5 --clip late");
    eventually(title_has(" - late (") && title_has(" / 2.5 s"));
    quit_with("key q");
}

TEST(the_spectator_flies_while_a_key_is_held) {
    open_viewer("--ground=none");
    const patch home = red_patch();
    xdotool("key y keydown shift keydown s");
    eventually(red_patch().area < home.area / 2);
    xdotool("keyup s keyup shift key Escape");
    eventually(shows(home.area, home.left, home.top));
    quit_with("key q");
}

TEST(screenshots_do_not_replace_each_other) {
    open_viewer("--camera=front");
    xdotool("key F12");
    eventually(access("squares-1.png", F_OK) == 0);
    xdotool("key h F12");
    eventually(access("squares-2.png", F_OK) == 0);
    expect_status(1, "cmp -s squares-1.png squares-2.png");
    quit_with("key q");
}

/* ---- Editing ---- */

static void type_and_enter(const char *dialog, const char *answer) {
    char arguments[128];
    eventually(title_has(dialog));
    snprintf(arguments, sizeof arguments, "type -- \"%s\"; xdotool key Return", answer);
    xdotool(arguments);
    eventually(!title_has(dialog));
}

static void drag_from_to(int x, int y, int to_x) {
    char arguments[160];
    snprintf(arguments, sizeof arguments,
             "mousemove --window $WINDOW %d %d mousedown 1 mousemove --window $WINDOW %d %d mouseup 1", x, y, to_x, y);
    xdotool(arguments);
}

static bool settles_at(const char *part) {
    const char *title = window_title();
    return strstr(title, part) && !strstr(title, "loading");
}

/* The timeline runs from x = 19 to 781, and run.dae has 20 frames at 30 a second. */
TEST(a_character_is_finished_in_the_window_and_baked_as_it_was_left) {
    enum { TAKE_LANE = 445, EVENT_LANE = 468 };
    expect_success("cp \"$CHARACTER\"/character.* \"$CHARACTER/run.dae\" .");
    start_viewer("character.dae --size=800x600" PLAINLY);
    eventually(settles_at("no clips"));
    xdotool("key Home ctrl+i");
    type_and_enter("Add clips", "run.dae");
    eventually(settles_at("run (1/1) - 0.000 / 0.667 s - paused - unsaved"));
    drag_from_to(781, TAKE_LANE, 629);
    eventually(settles_at("0.533 / 0.533 s"));
    xdotool("key Home Right Right Right Right shift+i F2");
    type_and_enter("Rename the clip", "dash");
    eventually(settles_at("dash (1/1) - 0.133 / 0.533 s"));
    xdotool("key Right Right Right k");
    type_and_enter("Name the event", "step");
    drag_from_to(210, EVENT_LANE, 400);
    eventually(settles_at("0.333 / 0.533 s"));
    xdotool("mousemove --window $WINDOW 646 21 click 1 mousemove --window $WINDOW 516 110 click 1 "
            "mousemove --window $WINDOW 516 132 click 1 key ctrl+z ctrl+s");
    eventually(title_has("Save the recipe"));
    xdotool("key Return");
    eventually(settles_at("character.json - dash (1/1) - 0.333 / 0.533 s - paused - skel"));
    quit_with("key q");

    expect_success("skel bake character.json -o character.skel");
    skel_asset *baked = skel_asset_open("character.skel", NULL, NULL);
    assert_int_equal(skel_asset_clip_count(baked), 1);
    const skel_clip *clip = skel_asset_find_clip(baked, "dash");
    assert_near(skel_clip_start(clip), 4 / 30.0, 1e-4);
    assert_near(skel_clip_duration(clip), 12 / 30.0, 1e-4);
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_EVENT), 1);
    assert_string_equal(skel_clip_mark(clip, SKEL_MARK_EVENT, 0).name, "step");
    assert_near(skel_clip_mark(clip, SKEL_MARK_EVENT, 0).from_seconds, 6 / 30.0, 1e-4);
    const skel_skeleton *skeleton = skel_asset_skeleton(baked);
    assert_false(skel_skeleton_node(skeleton, skel_skeleton_find_node(skeleton, "lantern")).visible);
    assert_true(skel_skeleton_node(skeleton, skel_skeleton_find_node(skeleton, "body")).visible);
    skel_asset_free(baked);
}

TEST(unsaved_edits_outlast_escape_closing_and_reloads) {
    expect_success("echo '{\"model\": \"squares.dae\"}' > hero.json");
    start_viewer("hero.json --size=240x240");
    eventually(title_has("slide (1/2)"));
    xdotool("key Home e");
    eventually(settles_at("paused - unsaved - skel"));
    xdotool("key e");
    eventually(settles_at("paused - skel"));
    xdotool("key Delete Escape");
    eventually(settles_at("rise (1/1)") && title_has("Save your edits?"));
    xdotool("key Escape");
    eventually(!title_has("Save your edits?"));
    kill(viewer, SIGHUP);
    eventually(title_has("Save your edits?"));
    xdotool("key Escape F5");
    expect_success("echo '{\"model\": \"squares.dae\", \"unit\": 2}' > hero.json;"
                   "sed -i 's/start=.0. end=.1./start=\"0\" end=\"0.5\"/' squares.dae");
    eventually(settles_at("rise (1/1) - 0.000 / 0.500 s - paused - unsaved - skel"));
    send_message(XInternAtom(display, "WM_DELETE_WINDOW", False), "WM_PROTOCOLS", CurrentTime, 0, 0);
    XFlush(display);
    eventually(title_has("Save your edits?"));
    xdotool("key Return");
    eventually(title_has("file has changed"));
    xdotool("key Return");
    eventually(title_has("Save the recipe"));
    xdotool("type mine");
    quit_with("key Return");
    expect_success("grep -q unit hero.json && grep -q rise mine.json && ! grep -q slide mine.json");
}

TEST(after_a_failed_save_quitting_offers_another_name) {
    expect_success("mkdir gone; echo \"{\\\"model\\\": \\\"$SCRATCH/squares.dae\\\"}\" > gone/hero.json");
    start_viewer("gone/hero.json --size=240x240");
    eventually(title_has("slide (1/2)"));
    xdotool("key Home Delete");
    eventually(settles_at("rise (1/1)"));
    expect_success("rm -r gone");
    xdotool("key q Return");
    eventually(title_has("Save your edits? - error"));
    xdotool("key Return");
    eventually(title_has("Save the recipe"));
    xdotool("type \"$SCRATCH/kept\"");
    quit_with("key Return");
    expect_success("skel pose kept.json --clip rise && ! grep -q slide kept.json");
}

TEST(typing_goes_on_through_a_reload_and_an_error) {
    open_viewer("");
    xdotool("key F2 g l");
    eventually(title_has("Rename the clip"));
    expect_success("mv squares.dae good.dae");
    eventually(title_has("error"));
    expect_success("mv good.dae squares.dae");
    eventually(title_has("Rename the clip - skel"));
    xdotool("key i d e Return");
    eventually(settles_at("glide (1/2)"));
    quit_with("key q alt+d");
}

TEST(f2_after_a_copy_is_for_the_copy_and_not_for_its_event) {
    open_viewer("--size=400x400");
    xdotool("key k");
    type_and_enter("Name the event", "step");
    xdotool("key ctrl+d F2");
    type_and_enter("Rename the clip", "again");
    eventually(settles_at("again (2/3)"));
    quit_with("key q alt+d");
}

TEST(a_bad_first_file_or_clip_ends_the_command) {
    assert_contains(expect_status(1, "echo junk > junk.dae; skel view junk.dae").err, "junk.dae");
    assert_contains(expect_status(2, "skel view squares.dae --clip hop").err, "rise");
}

#define viewer_test(function) cmocka_unit_test_setup_teardown(function, set_up_shell, end_test)

/* ---- The graph, and inspecting ---- */

TEST(a_graph_is_driven_by_keys_and_scrubbed_back_through) {
    expect_success(
        "tr \"'\" '\"' > hero.json <<END\n{'model': 'squares.dae', 'clips': [{'take': 'rise', 'to': 0.001},"
        "{'take': 'rise', 'name': 'up', 'from': 0.999}], 'graph': {'parameters': {'lift': 0, 'drop': 'trigger'},"
        "'layers': {'states': {'low': 'rise', 'high': {'blend': {'rise': 1, 'up': 0}, 'by': 'lift'}},"
        "'transitions': {'to': 'high', 'when': 'drop', 'fade': 0}}}}\nEND");
    start_viewer("hero.json --size=240x240 --camera=front");
    eventually(title_has("graph - ") && shows(900, 105, 105));
    xdotool("key p");
    eventually(title_has("graph, live") && !title_has("live - 0.0 "));
    xdotool("key 1");
    eventually(shows(900, 105, 75));
    xdotool("keydown shift keydown w");
    eventually(shows(900, 105, 105));
    xdotool("keyup w keyup shift");
    eventually(shows(900, 105, 75));
    xdotool("key Home");
    eventually(title_has("live - 0.000") && shows(900, 105, 105));
    xdotool("key End");
    eventually(shows(900, 105, 75));
    quit_with("key q");
}

TEST(f8_goes_to_a_pop_and_the_digits_look_straight_at_the_model) {
    dae file = {0};
    text_add(&file.nodes, "<node id='arm' name='arm' type='JOINT'><rotate sid='r'>0 0 1 0</rotate>"
                          "<node type='JOINT'><translate>1 0 0</translate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "arm/r.ANGLE", .times = "0 1 1.02 2", .values = "0 0 60 60"});
    save_dae("pop.dae", &file);
    start_viewer("pop.dae --size=240x240");
    eventually((xdotool("key F8"), title_has("1.010 / 2.000 s - paused - arm selected")));
    quit_with("key q");

    open_viewer("--ground=none");
    xdotool("key 3");
    eventually(red_patch().area == 0);
    xdotool("key 1");
    eventually(red_patch().area > 0);
    quit_with("key q");
}

TEST(another_clip_plays_beside_the_first) {
    open_viewer("--camera=front --size=800x600");
    const int alone = red_patch().area;
    xdotool("mousemove --window $WINDOW 700 356 click 1");
    xdotool("mousemove --window $WINDOW 700 442 click 1");
    eventually(red_patch().area > 1.8 * alone);
    quit_with("key q");
}

/* An argument chooses the tests whose names fit it. */
int main(int argc, char **argv) {
    if (argc == 1 || strcmp(argv[1], "--inside") != 0) {
        execlp("xvfb-run", "xvfb-run", "-a", "-s", "-screen 0 800x600x24", argv[0], "--inside", argv[1], (char *)NULL);
        perror("xvfb-run");
        return 1;
    }
    cmocka_set_test_filter(argv[2]);
    setenv("SDL_VIDEODRIVER", "x11", true);
    display = XOpenDisplay(NULL); /* also keeps the server from resetting each time a viewer quits */
    if (!display) return 1;
    XSetErrorHandler(forgive_closed_window);
    XAutoRepeatOff(display); /* on a busy machine, xdotool may be slow to let go of a key */

    const struct CMUnitTest tests[] = {
        viewer_test(space_plays_and_pauses),
        viewer_test(arrows_step_by_frames_and_wrap),
        viewer_test(down_and_up_change_the_clip),
        viewer_test(s_toggles_the_skeleton),
        viewer_test(d_changes_the_skinning_with_no_reload),
        viewer_test(the_picture_follows_a_resize),
        viewer_test(the_mouse_zooms_pans_and_orbits),
        viewer_test(a_drag_on_the_timeline_scrubs),
        viewer_test(a_click_selects_and_outlines_and_another_deselects),
        viewer_test(a_click_on_a_joint_selects_it_before_the_mesh_behind),
        viewer_test(a_search_takes_the_keyboard_and_selects_a_joint),
        viewer_test(an_edit_reloads_and_keeps_the_camera_and_time),
        viewer_test(a_recipe_shows_its_graph_and_reloads_with_the_files_that_it_names),
        viewer_test(a_texture_reloads_when_it_goes_and_comes_back),
        viewer_test(a_broken_file_leaves_the_last_model_with_the_error_on_screen),
        viewer_test(escape_closes_an_error_before_it_quits),
        viewer_test(escape_closes_a_dropdown_and_does_not_quit),
        viewer_test(a_dropped_file_opens_or_adds_its_clips),
        viewer_test(what_the_command_line_adds_stays_with_its_own_model),
        viewer_test(a_folder_is_stepped_through_past_a_bad_file),
        viewer_test(the_next_model_is_listed_from_the_top),
        viewer_test(a_cut_can_be_the_clip),
        viewer_test(the_spectator_flies_while_a_key_is_held),
        viewer_test(screenshots_do_not_replace_each_other),
        viewer_test(a_character_is_finished_in_the_window_and_baked_as_it_was_left),
        viewer_test(unsaved_edits_outlast_escape_closing_and_reloads),
        viewer_test(after_a_failed_save_quitting_offers_another_name),
        viewer_test(typing_goes_on_through_a_reload_and_an_error),
        viewer_test(f2_after_a_copy_is_for_the_copy_and_not_for_its_event),
        viewer_test(a_bad_first_file_or_clip_ends_the_command),
        viewer_test(a_graph_is_driven_by_keys_and_scrubbed_back_through),
        viewer_test(f8_goes_to_a_pop_and_the_digits_look_straight_at_the_model),
        viewer_test(another_clip_plays_beside_the_first),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    XCloseDisplay(display);
    return failures;
}
