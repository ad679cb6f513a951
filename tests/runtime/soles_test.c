/* Feet as they are seen: where the skin of the bundled character's shoes meets the ground. */
#include "hiker.h"

#include "support/dae.h"
#include "support/recording.h"

#include <skel/mesh.h>

enum { MOST_VERTICES = 2048 };

typedef struct shoe {
    point now[MOST_VERTICES], before[MOST_VERTICES];
    int count;
    bool was_planted;
    double slid[2];
} shoe;

/* The worst that was seen of planted shoes, in metres. */
typedef struct hike {
    double gap;      /* above the ground, or in it */
    double slide;    /* in one contact */
    double overhang; /* beyond the edge of a tread */
    double crouch;   /* the mean, of the hips below where the clips have them */
    int footfalls;
} hike;

static skel_asset *hiker;

static int set_up(void **state) {
    (void)state;
    skel_error error;
    if (!(hiker = import_hiker("'feet': true", &error))) fail_msg("%s", error.message);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    skel_asset_free(hiker);
    return 0;
}

/* The vertices that the ankle or the toe has most of, in the world. */
static void skin_shoe(skel_player *player, const skel_asset *asset, int ankle, shoe *out) {
    out->count = 0;
    for (int i = 0; i < skel_asset_instance_count(asset); i++) {
        const skel_instance each = skel_asset_instance(asset, i);
        const skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(asset, each.mesh));
        const skel_matrix *palette = skel_player_palette(player, i);
        bool is_of_shoe[256] = {0};
        assert_in_range(skel_skin_entry_count(each.skin), 1, COUNT(is_of_shoe));
        for (int entry = 0; mesh.influences && entry < skel_skin_entry_count(each.skin); entry++) {
            const int joint = skel_skin_joint(each.skin, entry);
            is_of_shoe[entry] =
                joint == ankle || (joint > 0 && skel_skeleton_node(skel_asset_skeleton(asset), joint).parent == ankle);
        }
        for (size_t vertex = 0; mesh.influences && vertex < (size_t)mesh.vertex_count; vertex++) {
            const skel_influence *part = mesh.influences + mesh.first_influence[vertex];
            if (!is_of_shoe[part->entry]) continue;
            point sum = {{0}}, own;
            for (; part < mesh.influences + mesh.first_influence[vertex + 1]; part++) {
                skel_matrix_apply(&palette[part->entry], mesh.positions + 3 * vertex, own.xyz);
                for (int k = 0; k < 3; k++) sum.xyz[k] += part->weight * own.xyz[k];
            }
            assert_true(out->count < MOST_VERTICES);
            skel_matrix_apply(skel_player_place(player), sum.xyz, out->now[out->count++].xyz);
        }
    }
}

/* A shoe rolls, so what slides is whichever of its points near the ground has moved least. */
static void watch_shoe(const land *under, shoe *seen, hike *worst) {
    const double slope = under->tread > 0 ? 0 : under->slope, cosine = 1 / hypot(1, slope);
    double gap = INFINITY, least[2] = {1, 1}, off[2] = {INFINITY, -INFINITY};
    float lowest = INFINITY;
    for (int i = 0; i < seen->count; i++) lowest = fminf(lowest, seen->now[i].xyz[1]);
    for (int i = 0; i < seen->count; i++) {
        const float *now = seen->now[i].xyz, *before = seen->before[i].xyz;
        const double ground = land_height(under, now[2]), height = (now[1] - ground) * cosine;
        const double move[2] = {now[0] - before[0], (now[2] - before[2] + slope * (now[1] - before[1])) * cosine};
        gap = fmin(gap, height);
        if (height < 0.02 && hypot(move[0], move[1]) < hypot(least[0], least[1])) memcpy(least, move, sizeof least);
        if (under->tread > 0 && ground < lowest - 0.05) off[0] = fmin(off[0], now[2]), off[1] = fmax(off[1], now[2]);
    }
    for (int i = 0; i < 2; i++) seen->slid[i] = seen->was_planted ? seen->slid[i] + least[i] : 0;
    worst->gap = fmax(worst->gap, fabs(gap));
    worst->slide = fmax(worst->slide, hypot(seen->slid[0], seen->slid[1]));
    worst->overhang = fmax(worst->overhang, off[1] - off[0]);
    worst->footfalls += !seen->was_planted;
}

/* From a stand, well up the land, and then up it or down. */
static hike go_hiking(const skel_asset *asset, land under, float facing, float speed) {
    enum { FRAMES = 180 };
    static shoe shoes[2];
    memset(shoes, 0, sizeof shoes);
    skel_player *players[2];
    for (int i = 0; i < 2; i++) {
        players[i] = hiker_create(asset, (skel_player_options){.is_unmodified = i}, &under);
        skel_player_teleport(players[i], &(skel_matrix){{{facing, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, facing, 15}}});
    }
    hike worst = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 2; i++) {
            skel_player_set(players[i], "z", frame < 10 ? 0 : speed);
            skel_player_update(players[i], 1.0f / 60);
            worst.crouch += (i ? 1.0 : -1.0) * in_world(players[i], asset, "hips", (point){{0}}).xyz[1] / FRAMES;
        }
        for (int side = 0; side < 2; side++) {
            const bool is_planted = skel_player_is_planted(players[0], side);
            if (is_planted) {
                skin_shoe(players[0], asset,
                          skel_skeleton_find_node(skel_asset_skeleton(asset), side ? "foot_r" : "foot_l"),
                          &shoes[side]);
                watch_shoe(&under, &shoes[side], &worst);
                memcpy(shoes[side].before, shoes[side].now, sizeof shoes[side].now);
            }
            shoes[side].was_planted = is_planted;
        }
    }
    for (int i = 0; i < 2; i++) skel_player_free(players[i]);
    assert_in_range(worst.footfalls, 5, 20);
    return worst;
}

TEST(a_shoe_lands_on_one_tread_and_not_in_a_riser) {
    for (int i = 0; i < 4; i++) {
        const hike worst = go_hiking(hiker, (land){.slope = 0.4, .tread = 0.27}, i % 2 ? -1 : 1, i / 2 ? 2.4f : 0.8f);
        assert_near(worst.gap, 0, 0.01);
        assert_near(worst.slide, 0, 0.005);
        assert_near(worst.overhang, 0, 0.01);
    }
}

/* The hips come down by less than a quarter of a leg, which is 48 cm long. */
TEST(a_run_on_a_steep_slope_is_no_crouch) {
    for (int i = 0; i < 2; i++)
        assert_near(go_hiking(hiker, (land){.slope = tan(PI / 6)}, i ? -1 : 1, 2.4f).crouch, 0, 0.12);
}

/* Its speed is not smoothed, so the pose leaps from a stand into a run. */
static skel_asset *import_sprinter(void) {
    text recipe = {0};
    text_add(&recipe,
             "{\"model\": \"character.dae\", \"clips\": [{\"file\": \"idle.dae\"}, {\"file\": \"*_forward.dae\"}],"
             " \"feet\": true, \"graph\": {\"parameters\": {\"z\": 0}, \"layers\":"
             " {\"blend\": [\"idle\", \"walk_forward\", \"run_forward\"], \"velocity\": \"z\"}}}");
    skel_error error;
    skel_asset *asset = import_model(FIXTURES "/character/sprinter.json", &recipe, NULL, NULL, &error);
    if (!asset) fail_msg("%s", error.message);
    text_free(&recipe);
    return asset;
}

TEST(a_foot_steps_and_is_not_dragged_in_a_sudden_start) {
    skel_asset *sprinter = import_sprinter();
    for (int i = 0; i < 2; i++) {
        const hike worst = go_hiking(sprinter, (land){.slope = i * tan(PI / 6)}, 1, 2.4f);
        assert_near(worst.slide, 0, 0.005);
        assert_near(worst.gap, 0, 0.01);
    }
    skel_asset_free(sprinter);
}

/* One leg, whose rest pose has its sole at a height, 10 cm below the ankle. A foot at rest counts as planted. */
static skel_asset *import_stilt(double height) {
    dae file = {0};
    text_add(&file.nodes,
             "<node name='hips' type='JOINT'><translate>0 %g 0</translate>"
             "<node name='thigh' type='JOINT'><node name='shin' type='JOINT'><translate>0 -0.4 0.2</translate>"
             "<node id='foot' name='foot' type='JOINT'><translate>0 -0.4 -0.2</translate>"
             "<instance_geometry url='#sole'/></node></node></node></node>",
             0.9 + height);
    text_add(&file.libraries,
             "<library_geometries><geometry id='sole'><mesh><source id='p'><float_array id='a' count='9'>"
             "-0.05 -0.1 -0.05 0 -0.1 0.2 0.05 -0.1 -0.05</float_array><technique_common>"
             "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/><param name='Y' type='float'/>"
             "<param name='Z' type='float'/></accessor></technique_common></source>"
             "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
             "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>"
             "</library_geometries>");
    return dae_import(&file, NULL);
}

TEST(a_planted_foot_that_its_clip_holds_off_the_floor_rests_on_it) {
    const double heights[][2] = {{0.03, 0}, {-0.06, 0}, {0.25, 0.25}}; /* the last is on a ledge */
    for (size_t i = 0; i < COUNT(heights); i++) {
        skel_asset *stilt = import_stilt(heights[i][0]);
        const skel_feet_plan plan = {&(skel_leg_plan){.foot = "foot"}, .leg_count = 1};
        skel_modifiers *feet = skel_modifiers_create(stilt, &(skel_modifier_plan){.feet = &plan}, NULL, NULL);
        skel_player *player = skel_player_create(stilt, &(skel_player_options){.modifiers = feet});
        skel_player_set_surroundings(player, &on_land, &(land){0});
        skel_player_update(player, 0.1f);
        assert_near(in_world(player, stilt, "foot", (point){{0, -0.1f, 0}}).xyz[1], heights[i][1], 0.001);
        skel_player_free(player);
        skel_modifiers_free(feet);
        skel_asset_free(stilt);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shoe_lands_on_one_tread_and_not_in_a_riser),
        cmocka_unit_test(a_run_on_a_steep_slope_is_no_crouch),
        cmocka_unit_test(a_foot_steps_and_is_not_dragged_in_a_sudden_start),
        cmocka_unit_test(a_planted_foot_that_its_clip_holds_off_the_floor_rests_on_it),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
