/* One .skel file gives the same results on every platform and instruction set as the host's baseline kernels do. The
 * other tests hold those to arithmetic. docs/platforms.md states the tolerance. */
#include "support/joints.h"
#include "support/loaded.h"
#include "support/recording.h"

#include <skel/crowd.h>
#include <skel/player.h>

enum { STEPS = 7, CROWD_SIZE = 19 };

/* In metres, or in units of a rotation's or a normal's length. */
static const double tolerance = 2e-5;

/* The bundled character, and rigs with every width of key, with shear, and with every way of skinning. */
static skel_asset *assets[6];

static int import_assets(void **state) {
    (void)state;
    const float tolerances[] = {2e-5f, 1e-3f, 0.1f, 2e-3f, 0};
    for (size_t i = 0; i < COUNT(tolerances); i++) {
        dae file = random_rig((rig_recipe){.seed = i,
                                           .joint_count = i ? 21 : 5,
                                           .scales = i % 2,
                                           .triangle_count = 30,
                                           .influences = 1 + (int)i,
                                           .scatters = i > 2});
        assets[i] = dae_import(&file, OPTIONS(.tolerance = tolerances[i], .compact = i == 3));
    }
    assets[COUNT(tolerances)] = import_character();
    return 0;
}

static int free_assets(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(assets); i++) skel_asset_free(assets[i]);
    return 0;
}

/* Does one step of something with an asset, and adds the resulting floats to `out`. */
typedef void scenario(posed *now, int step, text *out);

static text results_of(scenario *each, const skel_asset *asset) {
    text results = {0};
    posed now = posed_create(asset);
    for (int step = 0; step < STEPS; step++) each(&now, step, &results);
    posed_free(&now);
    return results;
}

static void assert_agrees(scenario *each, const char *name) {
    for (size_t i = 0; i < COUNT(assets); i++) {
        skel_isa_select("baseline");
        text expected = results_of(each, assets[i]);
        take_from_host(name, expected.chars, expected.length);
        for (int isa = 0; next_isa(&isa);) {
            text found = results_of(each, assets[i]);
            assert_true(found.length > 0 && found.length == expected.length);
            for (size_t k = 0; k < found.length / sizeof(float); k++)
                assert_near(((float *)found.chars)[k], ((float *)expected.chars)[k], tolerance);
            text_free(&found);
        }
        text_free(&expected);
    }
}

static const skel_clip *clip_at(const posed *now, int step) {
    return skel_asset_clip(now->asset, step % skel_asset_clip_count(now->asset));
}

static float seconds_at(const posed *now, int step) {
    return skel_clip_duration(clip_at(now, step)) * (float)(step % STEPS) / (STEPS - 1);
}

static void sample_at(const posed *now, int step, skel_pose *out) {
    skel_clip_sample(clip_at(now, step), seconds_at(now, step), out);
}

static size_t joint_bytes(const posed *now) {
    return (size_t)skel_skeleton_joint_count(now->skeleton) * sizeof(skel_matrix);
}

static const skel_skin *skin_of(const posed *now) {
    return skel_asset_instance(now->asset, 0).skin;
}

static size_t palette_bytes(const posed *now) {
    return (size_t)skel_skin_entry_count(skin_of(now)) * sizeof(skel_matrix);
}

static void add_joints(posed *now, text *out) {
    posed_update(now);
    text_add_bytes(out, now->model_from_joint, joint_bytes(now));
}

static void sample(posed *now, int step, text *out) {
    sample_at(now, step, now->pose);
    for (int joint = 0; joint < skel_skeleton_joint_count(now->skeleton); joint++) {
        const skel_transform local = skel_pose_joint(now->pose, joint);
        text_add_bytes(out, &local, sizeof local);
    }
    add_joints(now, out);
}

static void blend(posed *now, int step, text *out) {
    skel_pose *other = skel_pose_create(now->skeleton, NULL), *rest = skel_pose_create(now->skeleton, NULL);
    sample_at(now, step, now->pose);
    sample_at(now, step + 3, other);
    skel_pose_blend(now->pose, other, 0.3f, now->pose);
    add_joints(now, out);
    const skel_layer layers[] = {{now->pose, 1, NULL}, {other, 0.5f, NULL}, {rest, 0.25f, NULL}};
    skel_pose_mix(layers, COUNT(layers), now->skeleton, now->pose);
    add_joints(now, out);
    skel_pose_subtract(other, rest, other);
    skel_pose_add(now->pose, &layers[1], now->pose);
    add_joints(now, out);
    skel_pose_free(other);
    skel_pose_free(rest);
}

static void skin(posed *now, int step, text *out) {
    sample_at(now, step, now->pose);
    posed_update(now);
    for (int dual = 0; dual < 2; dual++) {
        now->is_dual = dual;
        posed_skin(now, 0);
        text_add_bytes(out, now->positions, (size_t)now->mesh.vertex_count * sizeof *now->positions);
        text_add_bytes(out, now->normals, (size_t)now->mesh.vertex_count * sizeof *now->normals);
    }
    skel_pose_to_palette(now->pose, now->skeleton, skin_of(now), now->model_from_joint, now->palette);
    text_add_bytes(out, now->palette, palette_bytes(now));
}

static void update_crowd(posed *now, int step, text *out) {
    skel_character characters[CROWD_SIZE];
    for (int i = 0; i < CROWD_SIZE; i++)
        characters[i] =
            (skel_character){{clip_at(now, i), clip_at(now, step)}, {seconds_at(now, i), seconds_at(now, step)}, 0.4f};
    skel_matrix *palettes = malloc(CROWD_SIZE * palette_bytes(now));
    skel_crowd *crowd = skel_crowd_create(now->skeleton, NULL);
    const skel_crowd_output output = {skin_of(now), palettes, palette_bytes(now) / sizeof *palettes};
    skel_crowd_update(crowd, characters, 0, CROWD_SIZE, &output, 1);
    text_add_bytes(out, palettes, CROWD_SIZE * palette_bytes(now));
    skel_crowd_free(crowd);
    free(palettes);
}

/* Ten seconds, with a cross-fade or an inertial transition in each. */
static void run_player(posed *now, int step, text *out) {
    skel_player *player = skel_player_create(now->asset, NULL);
    for (int second = 0; second < 10; second++) {
        skel_player_play(player, clip_at(now, step + second),
                         &(skel_play_options){.fade_seconds = 0.3f, .inertial = second % 2});
        for (int frame = 0; frame < 30; frame++) {
            skel_player_update(player, 1.0f / 30);
            if (frame == step) text_add_bytes(out, skel_player_palette(player, 0), palette_bytes(now));
        }
    }
    skel_player_free(player);
}

TEST(sampled_poses_agree) {
    assert_agrees(sample, "sample");
}

TEST(blended_poses_agree) {
    assert_agrees(blend, "blend");
}

TEST(palettes_and_skinned_vertices_agree) {
    assert_agrees(skin, "skin");
}

TEST(crowds_agree) {
    assert_agrees(update_crowd, "crowd");
}

TEST(players_agree) {
    assert_agrees(run_player, "player");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampled_poses_agree),
        cmocka_unit_test(blended_poses_agree),
        cmocka_unit_test(palettes_and_skinned_vertices_agree),
        cmocka_unit_test(crowds_agree),
        cmocka_unit_test(players_agree),
    };
    return cmocka_run_group_tests(tests, import_assets, free_assets);
}
