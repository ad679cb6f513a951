/* The viewer's cameras, timeline and playback, with no window. */
#include "support/folder.h"

#include "stage/camera.h"
#include "stage/playback.h"
#include "viewer/curves.h"
#include "viewer/timeline.h"
#include "viewer/tree.h"
#include "viewer/watch.h"

#include <unistd.h>

/* ---- Cameras ---- */

static const box EXTENT = {.min = {{-1, 0, -3}}, .max = {{2, 2, 1}}};

static vec3s on_screen(viewpoint eye, vec3s point) {
    const vec4s clip = glms_mat4_mulv(glms_mat4_mul(eye.clip_from_view, eye.view_from_model), glms_vec4(point, 1));
    return glms_vec3_divs(glms_vec3(clip), clip.w);
}

static float random_float(uint64_t *seed, double low, double high) {
    return (float)random_between(seed, low, high);
}

TEST(a_turntable_keeps_the_whole_extent_in_view) {
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        const float aspect = random_float(&seed, 0.3, 3);
        orbit camera = orbit_framing(EXTENT);
        camera.pitch = random_float(&seed, -1.57f, 1.57f);
        orbit_fit(&camera, aspect, true);
        camera.yaw = random_float(&seed, -7, 7);
        for (int corner = 0; corner < 8; corner++)
            assert_true(glms_vec3_max(glms_vec3_abs(
                            on_screen(orbit_viewpoint(&camera, aspect), box_corner(EXTENT, corner)))) < 1);
    }
}

TEST(the_target_stays_in_the_middle_of_an_orbit_and_keeps_up_with_a_pan) {
    orbit camera = orbit_framing(EXTENT);
    orbit_turn(&camera, (vec2s){{0.3f, 5}});
    orbit_zoom(&camera, 2);
    assert_floats_near(on_screen(orbit_viewpoint(&camera, 2), box_center(EXTENT)).raw, 1e-5, 0, 0);
    orbit_pan(&camera, (vec2s){{0.2f, 0.1f}}, 2);
    assert_floats_near(on_screen(orbit_viewpoint(&camera, 2), box_center(EXTENT)).raw, 1e-5, 0.2, -0.2);
}

TEST(the_spectator_starts_with_the_same_picture) {
    orbit camera = orbit_framing(EXTENT);
    const viewpoint eye = orbit_viewpoint(&camera, 1.5f);
    const spectator flyer = spectator_at(&eye);
    const vec3s before = on_screen(eye, EXTENT.max);
    assert_floats_near(on_screen(spectator_viewpoint(&flyer, EXTENT, 1.5f), EXTENT.max).raw, 1e-5, before.x, before.y);
}

TEST(the_spectator_moves_along_its_own_axes) {
    spectator flyer = {GLMS_VEC3_ZERO, GLMS_QUAT_IDENTITY};
    spectator_turn(&flyer, GLM_PI_2f, 0, 0); /* now it looks along -X */
    spectator_move(&flyer, (vec3s){{1, 2, -3}});
    assert_floats_near(flyer.position.raw, 1e-5, -3, 2, -1);
    spectator_turn(&flyer, 0, 0, GLM_PI_2f); /* and now its right is up */
    spectator_move(&flyer, (vec3s){{1, 0, 0}});
    assert_floats_near(flyer.position.raw, 1e-5, -3, 3, -1);
}

TEST(yaw_is_about_the_worlds_up_whatever_the_pitch_and_roll) {
    uint64_t seed = 2;
    for (int i = 0; i < 50; i++) {
        spectator flyer = {GLMS_VEC3_ZERO, GLMS_QUAT_IDENTITY};
        const float pitch = random_float(&seed, -1.5, 1.5), yaw = random_float(&seed, -3, 3);
        spectator_turn(&flyer, 0, pitch, random_float(&seed, -3, 3));
        spectator_turn(&flyer, yaw, 0, 0);
        spectator_move(&flyer, (vec3s){{0, 0, -1}});
        assert_floats_near(flyer.position.raw, 1e-5, -sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch));
    }
}

TEST(a_files_camera_sees_ahead_whatever_its_planes) {
    const float planes[][2] = {{0.1f, 100}, {0.1f, 0}, {0, 100}, {0, 0}, {1, 1}};
    const skel_matrix at_origin = skel_matrix_identity();
    for (size_t i = 0; i < COUNT(planes); i++) {
        const skel_camera camera = {.y = GLM_PI_2f, .z_near = planes[i][0], .z_far = planes[i][1]};
        const vec3s seen = on_screen(camera_viewpoint(&camera, &at_origin, 1), (vec3s){{1, 2, -4}});
        assert_floats_near(seen.raw, 1e-5, 0.25, 0.5);
        assert_true(fabsf(seen.z) < 1);
    }
}

/* ---- The timeline ---- */

TEST(the_ruler_snaps_to_near_keys_and_holds_at_its_ends) {
    const ruler along = {.left = 10, .width = 200, .duration = 4};
    const skel_keys keys = {.times = (const float[]){0, 1, 1.1f, 4}, .count = 4};
    assert_near(ruler_time(along, 110, &keys, 4), 2, 1e-6);
    assert_near(ruler_time(along, 62, &keys, 4), 1, 0);
    assert_near(ruler_time(along, 63, &keys, 4), 1.1f, 0);
    assert_near(ruler_time(along, -50, &keys, 4), 0, 0);
    assert_near(ruler_time(along, 900, &keys, 4), 4, 0);
    assert_near(ruler_interval(along, 60), 2, 1e-6);
    assert_near(ruler_interval(along, 2), 0.05, 1e-6);
    assert_near(next_key(&keys, 1, 1), 1.1f, 0);
    assert_near(next_key(&keys, 1, -1), 0, 0);
    assert_near(next_key(&keys, 4, 1), 4, 0);
}

/* ---- Playback ---- */

static scene subject;
static playback play;

/* In "walk", the body goes 4 m along X in 2 s. In "hop", it goes 1 m up and down again in 1 s. */
static int open_scene(void **state) {
    (void)state;
    dae file = {0};
    text_add(&file.nodes, "<node id='body' name='Body' type='JOINT'><translate sid='t'>0 0 0</translate>"
                          "<node name='Arm'><node name='Hand'/></node></node><node name='Armchair'/>");
    dae_add_channel(&file, (dae_channel){.target = "body/t.X", .times = "0 2", .values = "0 4"});
    dae_add_channel(&file, (dae_channel){.target = "body/t.Y", .times = "0 0.5 1", .values = "0 1 0"});
    text_add(&file.clips,
             "<animation_clip name='walk' end='2'><instance_animation url='#animation0'/></animation_clip>"
             "<animation_clip name='hop' end='1'><instance_animation url='#animation1'/></animation_clip>");
    scene loaded = {.asset = dae_import(&file, NULL)};
    loaded.skeleton = skel_asset_skeleton(loaded.asset);
    subject = scene_borrow(&loaded);
    playback_open(&play, &subject, MOTION_KEYED);
    return 0;
}

static int close_scene(void **state) {
    (void)state;
    playback_close(&play);
    scene_close(&subject);
    return 0;
}

#define assert_body_at(x, y) assert_floats_near(scene_node_origin(&subject, 0).raw, 2e-3, x, y)

TEST(time_loops_at_any_speed_and_backwards) {
    play.controls.speed = 2;
    playback_apply(&play);
    playback_advance(&play, 1.25f);
    assert_near(subject.seconds, 0.5, 1e-5);
    play.controls.is_reversed = true;
    playback_apply(&play);
    playback_advance(&play, 0.5f);
    assert_body_at(3, 0);
}

TEST(ping_pong_turns_round_and_once_stops_until_it_is_played_again) {
    play.controls.repeat = SKEL_REPEAT_PING_PONG;
    playback_apply(&play);
    playback_advance(&play, 2.5f);
    assert_body_at(3, 0);
    play.controls.repeat = SKEL_REPEAT_ONCE;
    playback_apply(&play);
    playback_advance(&play, 9);
    assert_body_at(4, 0);
    assert_false(playback_is_moving(&play));
    playback_toggle(&play);
    playback_advance(&play, 0.5f);
    assert_body_at(1, 0);
}

TEST(steps_pause_land_on_frames_and_go_round) {
    playback_seek(&play, 0.05f);
    playback_step(&play, 1);
    playback_advance(&play, 1);
    assert_near(subject.seconds, 2 / 30.0, 1e-6);
    for (int i = 0; i < 3; i++) playback_step(&play, -1);
    assert_body_at(4, 0);
    playback_step(&play, 1);
    assert_body_at(0, 0);
}

TEST(a_change_of_clip_fades_while_playing_and_cuts_while_paused) {
    play.controls.fade_seconds = 0.5f;
    playback_advance(&play, 1);
    playback_play(&play, 1);
    assert_body_at(2, 0);
    playback_advance(&play, 0.25f);
    assert_body_at(2.5 / 2, 0.5 / 2);
    playback_toggle(&play);
    playback_play(&play, 0);
    assert_body_at(0, 0);
}

TEST(a_blend_keeps_both_clips_in_phase) {
    play.controls.partner = 1;
    play.controls.partner_weight = 0.25f;
    playback_seek(&play, 1);
    assert_body_at(0.75 * 2, 0.25 * 1);
}

TEST(root_motion_is_taken_out_or_carried_on_across_loops_and_scrubs) {
    play.controls.motion = MOTION_IN_PLACE;
    playback_apply(&play);
    playback_advance(&play, 0.5f);
    assert_body_at(0, 0);
    play.controls.motion = MOTION_TRAVEL;
    playback_apply(&play);
    playback_advance(&play, 5);
    assert_body_at(10, 0);
    playback_seek(&play, subject.seconds - 1);
    assert_floats_near(playback_position(&play).raw, 2e-3, 8, 0, 0);
}

/* ---- The tree and the readout ---- */

TEST(the_tree_folds_and_searches_in_any_case) {
    tree nodes;
    tree_open(&nodes, subject.skeleton);
    assert_int_equal(nodes.row_count, 4);
    nodes.is_folded[0] = true;
    tree_update(&nodes);
    assert_int_equal(nodes.row_count, 2);
    assert_int_equal(tree_reveal(&nodes, skel_skeleton_find_node(subject.skeleton, "Hand")), 2);
    snprintf(nodes.search, sizeof nodes.search, "aRM");
    tree_update(&nodes);
    assert_int_equal(nodes.row_count, 2);
    assert_string_equal(scene_node_name(&subject, nodes.rows[1]->node), "Armchair");
    tree_close(&nodes);
}

TEST(angles_turn_about_x_first_and_go_on_past_a_half_turn) {
    uint64_t seed = 3;
    for (int i = 0; i < 100; i++) {
        const vec3s degrees = {{random_float(&seed, -400, 400), random_float(&seed, -80, 80) + (i % 2 ? 180.0f : 0),
                                random_float(&seed, -400, 400)}};
        const versors rotation = glms_quat_mul(
            glms_quatv(glm_rad(degrees.z), GLMS_ZUP),
            glms_quat_mul(glms_quatv(glm_rad(degrees.y), GLMS_YUP), glms_quatv(glm_rad(degrees.x), GLMS_XUP)));
        skel_transform transform = skel_transform_identity();
        memcpy(transform.rotation, rotation.raw, sizeof transform.rotation);
        assert_floats_near(readout_of(&transform, glms_vec3_adds(degrees, 5)).parts[PART_ROTATION].raw, 0.01, degrees.x,
                           degrees.y, degrees.z);
    }
}

/* ---- Files ---- */

/* An exporter writes the model and then its textures, which are known only once the model is read. */
TEST(a_file_that_is_written_during_a_load_counts_as_changed) {
    watch changes = {0};
    save_bytes("early.png", "", 0);
    watch_note_reading(&changes);
    usleep(50000); /* the clock of files lags by a tick */
    save_bytes("late.png", "", 0);
    watch_add(&changes, "early.png");
    assert_false(watch_look(&changes));
    watch_add(&changes, "late.png");
    assert_true(watch_look(&changes));
    assert_false(watch_look(&changes));
    watch_clear(&changes);
}

#define scene_test(function) cmocka_unit_test_setup_teardown(function, open_scene, close_scene)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turntable_keeps_the_whole_extent_in_view),
        cmocka_unit_test(the_target_stays_in_the_middle_of_an_orbit_and_keeps_up_with_a_pan),
        cmocka_unit_test(the_spectator_starts_with_the_same_picture),
        cmocka_unit_test(the_spectator_moves_along_its_own_axes),
        cmocka_unit_test(yaw_is_about_the_worlds_up_whatever_the_pitch_and_roll),
        cmocka_unit_test(a_files_camera_sees_ahead_whatever_its_planes),
        cmocka_unit_test(the_ruler_snaps_to_near_keys_and_holds_at_its_ends),
        scene_test(time_loops_at_any_speed_and_backwards),
        scene_test(ping_pong_turns_round_and_once_stops_until_it_is_played_again),
        scene_test(steps_pause_land_on_frames_and_go_round),
        scene_test(a_change_of_clip_fades_while_playing_and_cuts_while_paused),
        scene_test(a_blend_keeps_both_clips_in_phase),
        scene_test(root_motion_is_taken_out_or_carried_on_across_loops_and_scrubs),
        scene_test(the_tree_folds_and_searches_in_any_case),
        cmocka_unit_test(angles_turn_about_x_first_and_go_on_past_a_half_turn),
        test_in_folder(a_file_that_is_written_during_a_load_counts_as_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
