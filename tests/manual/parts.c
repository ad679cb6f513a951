/* The manual's fragments of C, each in a function that gives it its variables. check.py writes the .inc files, and runs
 * this beside the hero.skel that the guide bakes. Nothing is freed. */
#include "support/check.h"

#include <skel/attachment.h>
#include <skel/gl.h>
#include <skel/ik.h>
#include <skel/player.h>

enum { MOST_JOINTS = 128, BODY = 1, LEFT_FOOT = 1, RIGHT_FOOT = 2 };

static skel_error error;
static skel_asset *hero;
static const skel_skeleton *skeleton;
static const skel_clip *idle, *walk, *run, *wave;
static skel_player *player;

static int start_walking(void **state) {
    (void)state;
    hero = skel_asset_open("hero.skel", NULL, &error);
    if (!hero) return -1;
    skeleton = skel_asset_skeleton(hero);
    idle = skel_asset_find_clip(hero, "idle");
    walk = skel_asset_find_clip(hero, "walk_forward");
    run = skel_asset_find_clip(hero, "run_forward");
    wave = skel_asset_find_clip(hero, "wave");
    player = skel_player_create(hero, NULL);
    return skel_player_play(player, walk, NULL) && skel_player_update(player, 0) ? 0 : -1;
}

static int node(const char *name) {
    const int found = skel_skeleton_find_node(skeleton, name);
    assert_int_not_equal(found, SKEL_NONE);
    return found;
}

TEST(importing_adds_the_clips) {
#include "import.inc"
    assert_int_equal(skel_asset_clip_count(hero), 2);
}

TEST(playing_moves_time_on) {
    const float seconds = 0.25f;
    const int instance = BODY;
#include "play.inc"
    assert_non_null(palette);
    assert_near(skel_player_status(player, 0).seconds, seconds, 1e-6);
}

static void strike(void) {
    function_called();
}

/* The smoothed speed has covered 1 - exp(-0.4 / 0.15) of the way. */
TEST(the_graph_moves_and_strikes) {
    const float seconds = 0.4f, speed = 1.5f;
    const int instance = BODY;
    const bool attacks = true;
    skel_matrix world_from_model = skel_matrix_identity();
    expect_function_call(strike);
#include "graph.inc"
    assert_non_null(palette);
    assert_near(world_from_model.rows[2][3], seconds * speed * (1 - exp(-0.4 / 0.15)), 0.02);
}

TEST(halfway_between_the_gaits_the_cycle_is_their_mean) {
    const float speed = 1.6f;
#include "gaits.inc"
    assert_near(skel_player_status(player, 0).duration, (1 + 2.0 / 3) / 2, 1e-3);
}

/* The walk is a stride of 0.8 m in one second. */
TEST(root_motion_carries_the_model_a_stride) {
    skel_matrix world_from_model = skel_matrix_identity();
    const float seconds = 1;
#include "root.inc"
    assert_near(world_from_model.rows[2][3], 0.8, 0.01);
}

static void play_sound(int id) {
    check_expected(id);
}

TEST(each_foot_sounds_in_turn) {
    expect_value(play_sound, id, RIGHT_FOOT);
    expect_value(play_sound, id, LEFT_FOOT);
    skel_player_update(player, 0.25f);
    const float seconds = 1;
#include "events.inc"
}

TEST(the_mask_covers_one_arm) {
#include "layer.inc"
    assert_near(skel_mask_joint(arm, node("hand_r")), 1, 0);
    assert_near(skel_mask_joint(arm, node("hand_l")), 0, 0);
}

TEST(the_additive_clip_plays) {
#include "additive.inc"
    assert_true(skel_clip_is_additive(skel_player_status(player, 2).clip));
}

TEST(the_foot_reaches_its_target) {
    const int thigh = node("thigh_l"), shin = node("shin_l"), foot = node("foot_l");
    const float x = 0.1f, y = 0.3f, z = 0.1f;
#include "ik.inc"
    const skel_matrix at = skel_player_matrices(player)[foot];
    assert_floats_near(((float[]){at.rows[0][3], at.rows[1][3], at.rows[2][3]}), 1e-3, x, y, z);
}

static bool find_ground(void *game, const float point[3], float reach, skel_ground *out) {
    *out = (skel_ground){0.1f, {0, 1, 0}};
    return true;
}

static void move(void *game, float seconds, skel_matrix *world_from_model) {
    world_from_model->rows[0][3] += seconds;
}

/* On level ground, the ankle is 9.5 cm up. */
TEST(the_hiker_stands_on_the_ground_and_takes_the_handle) {
    skel_asset *hiker = skel_asset_open("hiker.skel", NULL, &error);
    skeleton = skel_asset_skeleton(hiker);
    player = skel_player_create(hiker, &(skel_player_options){.graph = skel_asset_graph(hiker)});
    const float seconds = 0.1f, firefly[] = {0, 1.5f, 2}, handle[] = {0, 1, 0.25f};
    void *game = NULL;
#include "modifiers.inc"
    const skel_matrix *joints = skel_player_matrices(player);
    assert_near(world_from_model->rows[0][3], seconds, 1e-6);
    assert_near(joints[node("foot_l")].rows[1][3], 0.195, 0.005);
    assert_near(joints[node("hand_r")].rows[0][3], handle[0] - seconds, 0.002);
}

TEST(the_state_restores) {
    static char bytes[1 << 16];
    const size_t capacity = sizeof bytes;
    const skel_clip *const *made_clips = NULL;
    const int made_clip_count = 0;
#include "save.inc"
    assert_true(restored);
}

TEST(a_copy_of_the_character_follows_it) {
    const skel_asset *armour = hero;
    skel_matrix armour_matrices[MOST_JOINTS], armour_palette[MOST_JOINTS];
#include "attach.inc"
    assert_near(armour_palette[0].rows[1][3], skel_player_palette(player, 0)->rows[1][3], 1e-5);
}

TEST(the_stateless_calls_agree_with_the_player) {
    const float seconds = 0.25f;
    skel_pose *a = skel_pose_create(skeleton, NULL), *b = skel_pose_create(skeleton, NULL);
    const skel_mask *arm = skel_mask_create(skeleton, 0, NULL);
    const skel_skin *skin = skel_asset_instance(hero, BODY).skin;
    skel_matrix model_from_joint[MOST_JOINTS], palette[MOST_JOINTS];
#include "stateless.inc"
    skel_player_update(player, seconds);
    assert_near(palette[0].rows[2][3], skel_player_palette(player, BODY)->rows[2][3], 1e-5);
}

/* These two need an OpenGL context, so they are only compiled and linked. */

void draw_frame(const skel_asset *asset, bool decode(void *, const skel_image *, int, skel_pixels *),
                skel_matrix world_from_model, skel_gl_view view) {
#include "frame.inc"
}

void draw_crowd(skel_gl_renderer *renderer, const skel_asset *asset, int count, int i, const skel_matrix *places,
                const skel_matrix **joints, const float **tracks, skel_gl_view view) {
#include "crowd.inc"
}

#define part_test(function) cmocka_unit_test_setup(function, start_walking)

int main(void) {
    const struct CMUnitTest tests[] = {
        part_test(importing_adds_the_clips),
        part_test(playing_moves_time_on),
        part_test(the_graph_moves_and_strikes),
        part_test(halfway_between_the_gaits_the_cycle_is_their_mean),
        part_test(root_motion_carries_the_model_a_stride),
        part_test(each_foot_sounds_in_turn),
        part_test(the_mask_covers_one_arm),
        part_test(the_additive_clip_plays),
        part_test(the_foot_reaches_its_target),
        part_test(the_hiker_stands_on_the_ground_and_takes_the_handle),
        part_test(the_state_restores),
        part_test(a_copy_of_the_character_follows_it),
        part_test(the_stateless_calls_agree_with_the_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
