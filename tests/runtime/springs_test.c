/* Springs, against VRM's rule worked out in doubles.
 *
 * The rig is a "body" a metre up, with strands of five joints that are 10 cm apart and stick out level, all round it.
 */
#include "support/joints.h"
#include "support/recording.h"

#include <skel/player.h>

#include <stdio.h>

enum { STRANDS = 19, LENGTH = 5 };

static skel_asset *asset;
static const skel_skeleton *skeleton;
static char names[STRANDS][LENGTH][32];

typedef struct vector {
    double x, y, z;
} vector;

static vector plus(vector a, vector b, double times) {
    return (vector){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

static double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector unit(vector a) {
    return plus((vector){0}, a, 1 / sqrt(dot(a, a)));
}

static vector outwards(int strand) {
    return (vector){cos(strand), 0, sin(strand)};
}

/* Each joint has axes of its own, and the body is in centimetres. */
static int set_up(void **state) {
    (void)state;
    dae file = {0};
    text_add(&file.nodes, "<node id='body' type='JOINT'><translate>0 1 0</translate><scale>0.01 0.01 0.01</scale>");
    for (int strand = 0; strand < STRANDS; strand++) {
        const vector way = outwards(strand);
        for (int i = 0; i < LENGTH; i++) {
            snprintf(names[strand][i], sizeof names[strand][i], "s%d_%d", strand, i);
            text_add(&file.nodes,
                     "<node id='%s' type='JOINT'><translate>%.9g 0 %.9g</translate><rotate>%.9g 0 %.9g 70</rotate>",
                     names[strand][i], 10 * way.x, 10 * way.z, way.x, way.z);
        }
        for (int i = 0; i < LENGTH; i++) text_add(&file.nodes, "</node>");
    }
    text_add(&file.nodes, "</node>");
    skeleton = skel_asset_skeleton(asset = dae_import(&file, NULL));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    skel_asset_free(asset);
    return 0;
}

/* Even strands meet a ball under them, and every third a rod too. */
static const skel_collider_plan colliders[] = {
    {"body", {0, -0.3f, 0}, .radius = 0.25f},
    {"body", {-0.5f, -0.2f, 0.1f}, {0.5f, -0.2f, 0.1f}, 0.05f, .is_capsule = true}};

static skel_spring_joint settings_of(int strand, int i) {
    return (skel_spring_joint){
        names[strand][i], 0.3f + 0.05f * (float)strand, 0.3f + 0.1f * (float)i, {0, -1, 0.1f}, .radius = 0.02f};
}

static int collider_count(int strand) {
    return strand % 2 ? 0 : strand % 3 ? 1 : 2;
}

static skel_modifiers *make_springs(const char *center) {
    skel_spring_joint joints[STRANDS][LENGTH];
    skel_spring_plan springs[STRANDS];
    static const int both[] = {0, 1};
    for (int strand = 0; strand < STRANDS; strand++) {
        for (int i = 0; i < LENGTH; i++) joints[strand][i] = settings_of(strand, i);
        springs[strand] = (skel_spring_plan){joints[strand], LENGTH, .center = center, both, collider_count(strand)};
    }
    skel_error error;
    skel_modifiers *made =
        skel_modifiers_create(asset, &(skel_modifier_plan){.springs = springs, STRANDS, colliders, 2}, NULL, &error);
    if (!made) fail_msg("%s", error.message);
    return made;
}

static skel_matrix placed_at(vector at) {
    return (skel_matrix){{{1, 0, 0, (float)at.x}, {0, 1, 0, (float)at.y}, {0, 0, 1, (float)at.z}}};
}

/* In model space. */
static point joint_of(skel_player *player, int strand, int i) {
    return position_of(&skel_player_matrices(player)[skel_skeleton_find_node(skeleton, names[strand][i])]);
}

static double largest_difference(skel_player *a, skel_player *b) {
    double largest = 0;
    for (int i = 0; i < skel_skeleton_joint_count(skeleton); i++)
        largest = fmax(largest, distance_between(position_of(&skel_player_matrices(a)[i]),
                                                 position_of(&skel_player_matrices(b)[i])));
    return largest;
}

/* ---- The specification's rule ---- */

typedef struct tail {
    vector now, before;
} tail;

static vector pushed_out(const skel_collider_plan *of, vector body, vector at, double radius) {
    vector center = plus(body, (vector){of->offset[0], of->offset[1], of->offset[2]}, 1);
    if (of->is_capsule) center.x = fmin(fmax(at.x, center.x), body.x + of->tail[0]);
    const vector away = plus(at, center, -1);
    return sqrt(dot(away, away)) < radius + of->radius ? plus(center, unit(away), radius + of->radius) : at;
}

/* A strand is straight at rest, so each joint's own direction is that which the one before has come to. */
static void follow_rule(int strand, vector body, tail *tails) {
    vector direction = outwards(strand), head = plus(body, direction, 0.1);
    for (int i = 0; i + 1 < LENGTH; i++) {
        const skel_spring_joint own = settings_of(strand, i);
        vector next = plus(tails[i].now, plus(tails[i].now, tails[i].before, -1), 1 - own.drag);
        next = plus(plus(next, direction, own.stiffness / 60), (vector){own.gravity[0], own.gravity[1], own.gravity[2]},
                    1.0 / 60);
        next = plus(head, unit(plus(next, head, -1)), 0.1);
        for (int k = 0; k < collider_count(strand); k++)
            next = plus(head, unit(plus(pushed_out(&colliders[k], body, next, own.radius), head, -1)), 0.1);
        tails[i] = (tail){next, tails[i].now};
        direction = unit(plus(next, head, -1));
        head = next;
    }
}

static vector path_at(double seconds) {
    return (vector){0.3 * sin(5 * seconds), 0.1 * sin(9 * seconds), 0.5 * seconds * seconds};
}

TEST(springs_follow_the_vrm_rule_at_sixty_steps_a_second) {
    skel_modifiers *springs = make_springs(NULL);
    for (int isa = 0; next_isa(&isa);) {
        skel_player *player = skel_player_create(asset, &(skel_player_options){.modifiers = springs});
        tail tails[STRANDS][LENGTH];
        for (int i = 0; i < STRANDS * LENGTH; i++)
            tails[i / LENGTH][i % LENGTH].now = tails[i / LENGTH][i % LENGTH].before =
                plus((vector){0, 1, 0}, outwards(i / LENGTH), 0.1 * (i % LENGTH + 2));
        for (int frame = 0; frame < 90; frame++) {
            const vector at = path_at(frame / 60.0);
            const skel_matrix place = placed_at(at);
            skel_player_set_place(player, &place);
            skel_player_update(player, 1.0f / 60);
            for (int strand = 0; strand < STRANDS; strand++) {
                follow_rule(strand, plus(at, (vector){0, 1, 0}, 1), tails[strand]);
                const vector end = plus(tails[strand][LENGTH - 2].now, at, -1);
                assert_floats_near(joint_of(player, strand, LENGTH - 1).xyz, 1e-4, end.x, end.y, end.z);
            }
        }
        skel_player_free(player);
    }
    skel_modifiers_free(springs);
}

/* ---- Other rates, and the game's part ---- */

/* Moves at a velocity along X, from a place on it. */
static skel_player *played(const skel_modifiers *springs, int rate, double seconds, double from, double speed,
                           const skel_surroundings *world) {
    skel_player *player = skel_player_create(asset, &(skel_player_options){.modifiers = springs});
    skel_player_set_surroundings(player, world, NULL);
    for (int frame = 0; frame <= (int)lround(seconds * rate); frame++) {
        const skel_matrix place = placed_at((vector){from + speed * frame / rate, 0, 0});
        skel_player_set_place(player, &place);
        skel_player_update(player, frame ? 1 / (float)rate : 0);
    }
    return player;
}

static void assert_alike(skel_player *a, skel_player *b, double tolerance) {
    assert_near(largest_difference(a, b), 0, tolerance);
    skel_player_free(a), skel_player_free(b);
}

TEST(springs_come_to_the_same_rest_and_swing_alike_at_any_rate) {
    skel_modifiers *springs = make_springs(NULL);
    const int rates[] = {5, 30, 144, 240};
    for (size_t i = 0; i < COUNT(rates); i++) {
        assert_alike(played(springs, rates[i], 12, 0, 0, NULL), played(springs, 60, 12, 0, 0, NULL), 1e-4);
        if (rates[i] <= 60)
            assert_alike(played(springs, rates[i], 0.2, 0, 1, NULL), played(springs, 60, 0.2, 0, 1, NULL), 1e-4);
    }
    skel_modifiers_free(springs);
}

/* Between steps, the free end of a strand that is falling gets lower with every frame. */
TEST(short_frames_move_smoothly) {
    skel_modifiers *springs = make_springs(NULL);
    skel_player *player = played(springs, 240, 0.05, 0, 0, NULL);
    for (int frame = 0; frame < 24; frame++) {
        const point before = joint_of(player, 1, 1);
        skel_player_update(player, 1.0f / 240);
        assert_near(distance_between(joint_of(player, 1, 1), before), 0.004, 0.0039);
    }
    skel_player_free(player);
    skel_modifiers_free(springs);
}

TEST(a_wind_is_as_moving_against_it_and_a_center_takes_the_movement_away) {
    skel_modifiers *springs = make_springs(NULL), *centered = make_springs("body");
    const skel_surroundings windy = {.wind = {-1, 0, 0}};
    skel_player *blown = played(springs, 60, 5, 0, 0, &windy);
    assert_true(joint_of(blown, 3, LENGTH - 1).xyz[0] < joint_of(blown, 3, 0).xyz[0] - 0.15f);
    assert_alike(blown, played(springs, 60, 5, 0, 1, NULL), 0.002);
    assert_alike(played(centered, 30, 1, 1e5, 30, NULL), played(springs, 30, 1, 0, 0, NULL), 1e-4);
    skel_modifiers_free(springs), skel_modifiers_free(centered);
}

TEST(a_teleport_starts_them_from_rest) {
    skel_modifiers *springs = make_springs(NULL);
    skel_player *player = played(springs, 60, 1, 0, 3, NULL);
    const skel_matrix far = placed_at((vector){500, 0, 0});
    assert_true(skel_player_teleport(player, &far));
    skel_player_update(player, 1.0f / 60);
    assert_alike(player, played(springs, 60, 1.0 / 60, 0, 0, NULL), 1e-6);
    skel_modifiers_free(springs);
}

/* With no stiffness, a bone hangs straight down from its head, whatever lies between. */
TEST(a_spring_may_skip_joints_and_a_last_joint_may_swing) {
    const skel_spring_joint joints[] = {{names[0][0], 0, 0.5f, .gravity = {0, -1, 0}},
                                        {names[0][3], 0, 0.5f, .gravity = {1, 0, 0}}};
    const skel_spring_plan spring = {joints, 2, .swings_last = true};
    skel_modifiers *springs = skel_modifiers_create(asset, &(skel_modifier_plan){.springs = &spring, 1}, NULL, NULL);
    skel_player *player = played(springs, 60, 5, 0, 0, NULL);
    assert_floats_near(joint_of(player, 0, 3).xyz, 1e-4, 0.1, 0.7, 0);
    assert_floats_near(joint_of(player, 0, 4).xyz, 1e-4, 0.2, 0.7, 0);
    skel_player_free(player);
    skel_modifiers_free(springs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(springs_follow_the_vrm_rule_at_sixty_steps_a_second),
        cmocka_unit_test(springs_come_to_the_same_rest_and_swing_alike_at_any_rate),
        cmocka_unit_test(short_frames_move_smoothly),
        cmocka_unit_test(a_wind_is_as_moving_against_it_and_a_center_takes_the_movement_away),
        cmocka_unit_test(a_teleport_starts_them_from_rest),
        cmocka_unit_test(a_spring_may_skip_joints_and_a_last_joint_may_swing),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
