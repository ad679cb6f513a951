/* Dual quaternion skinning, bounds, and layouts for other renderers. */
#include "support/joints.h"

#include <skel/dual.h>
#include <skel/vertices.h>

enum { SIDES = 13, RINGS = 9 };

/* A tube of radius 1 from y = 0 to 2, whose weight passes from j0 to j1 along it. */
static skel_asset *import_tube(void) {
    dae file = {0};
    text positions = {0}, normals = {0}, weights = {0}, counts = {0}, v = {0};
    for (int ring = 0; ring < RINGS; ring++) text_add(&weights, "%g ", (double)ring / (RINGS - 1));
    for (int i = 0; i < 6 * SIDES * (RINGS - 1); i++) {
        const int ring = i / 6 / SIDES + "011010"[i % 6] - '0';
        const double angle = 2 * PI * (i / 6 % SIDES + "001011"[i % 6] - '0') / SIDES;
        text_add(&positions, "%.8f %g %.8f ", cos(angle), 2.0 * ring / (RINGS - 1), sin(angle));
        text_add(&normals, "%.8f 0 %.8f ", cos(angle), sin(angle));
        text_add(&counts, "2 ");
        text_add(&v, "0 %d 1 %d ", RINGS - 1 - ring, ring);
    }
    dae_triangles(&file, "mesh", positions.chars, normals.chars);
    dae_add_skin(&file, (dae_skin){"skin", "mesh", "j0 j1", NULL, NULL, weights.chars, counts.chars, v.chars});
    text_add(&file.nodes, "<node id='j0' sid='j0' type='JOINT'><node id='j1' sid='j1' type='JOINT'/></node><node>"
                          "<instance_controller url='#skin'><skeleton>#j0</skeleton></instance_controller></node>");
    text_free(&positions), text_free(&normals), text_free(&weights), text_free(&counts), text_free(&v);
    return dae_import(&file, NULL);
}

static skel_asset *import_random(uint64_t seed, int joint_count, int influences, int triangle_count) {
    dae file = random_rig((rig_recipe){.seed = seed,
                                       .joint_count = joint_count,
                                       .triangle_count = triangle_count,
                                       .influences = influences,
                                       .scatters = true});
    return dae_import(&file, &(skel_import_options){.tolerance = 1});
}

static void skin_dual(posed *of) {
    posed_update(of);
    of->is_dual = true;
    posed_skin(of, 0);
    of->is_dual = false;
}

/* The volume between the tube and its axis, from its rings of vertices. */
static double tube_volume(const posed *of) {
    double squares = 0;
    for (int i = 0; i < of->mesh.vertex_count; i++) squares += pow(hypotf(of->positions[i][0], of->positions[i][2]), 2);
    return 2 * PI * squares / of->mesh.vertex_count;
}

TEST(a_twisted_tube_keeps_its_volume_at_any_scale) {
    skel_asset *asset = import_tube();
    posed now = posed_create(asset);
    for (int isa = 0; next_isa(&isa);) {
        for (int degrees = -170; degrees <= 170; degrees += 68) {
            const float scale = degrees > 0 ? 1 : 3;
            skel_transform base = turned_about(1, 2.5), twist = turned_about(1, degrees * PI / 180);
            memcpy(base.scale, (float[]){degrees < -150 ? -scale : scale, scale, scale}, sizeof base.scale);
            skel_pose_set_joint(now.pose, 0, &base);
            skel_pose_set_joint(now.pose, 1, &twist);
            skin_dual(&now);
            assert_near(tube_volume(&now), 2 * PI * scale * scale, 1e-3);
            for (int i = 0; i < now.mesh.vertex_count; i++) {
                assert_near(now.positions[i][1], scale * now.mesh.positions[3 * i + 1], 1e-5);
                assert_floats_near(now.normals[i], 1e-5, now.positions[i][0] / scale, 0, now.positions[i][2] / scale);
            }
            posed_skin(&now, 0);
            assert_true(tube_volume(&now) < 0.96 * 2 * PI * scale * scale);
        }
    }
    posed_free(&now);
    skel_asset_free(asset);
}

TEST(half_way_along_a_bend_a_vertex_turns_half_way_about_the_joint) {
    skel_asset *asset = import_tube();
    posed now = posed_create(asset);
    skel_transform bend = turned_about(2, PI / 2); /* about (0, 1, 0) */
    bend.translation[0] = bend.translation[1] = 1;
    skel_pose_set_joint(now.pose, 1, &bend);
    skin_dual(&now);
    assert_true(posed_has_vertex(&now, sqrt(0.5), 1 + sqrt(0.5), 0, 1e-5));

    skel_dual_quat entry;
    skel_palette_to_dual(&now.model_from_joint[1], 1, &entry);
    assert_floats_near(entry.real, 1e-6, 0, 0, sqrt(0.5), sqrt(0.5));
    assert_floats_near(entry.dual, 1e-6, sqrt(0.5), 0, 0, 0);
    posed_free(&now);
    skel_asset_free(asset);
}

TEST(one_influence_skins_alike_both_ways_under_uneven_scale) {
    skel_asset *asset = import_random(1, 12, 1, 23);
    posed linear = posed_create(asset), dual = posed_create(asset);
    for (int isa = 0; next_isa(&isa);) {
        scramble(&linear, &(uint64_t){7}, true);
        scramble(&dual, &(uint64_t){7}, true);
        posed_skin(&linear, 0);
        skin_dual(&dual);
        for (int i = 0; i < 3 * dual.mesh.vertex_count; i++) {
            assert_near(dual.positions[i / 3][i % 3], linear.positions[i / 3][i % 3], 1e-5);
            assert_near(dual.normals[i / 3][i % 3], linear.normals[i / 3][i % 3], 1e-5);
        }
    }
    posed_free(&linear), posed_free(&dual);
    skel_asset_free(asset);
}

/* Returns the box's diagonal, after checking that it holds every vertex. */
static double check_bounds(posed *of) {
    posed_skin(of, 0);
    const skel_bounds bounds = skel_mesh_bounds(skel_asset_mesh(of->asset, 0), of->palette, skel_pose_tracks(of->pose));
    for (int i = 0; i < 3 * of->mesh.vertex_count; i++)
        assert_true(of->positions[i / 3][i % 3] >= bounds.min[i % 3] &&
                    of->positions[i / 3][i % 3] <= bounds.max[i % 3]);
    return hypotf(hypotf(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1]), bounds.max[2] - bounds.min[2]);
}

TEST(bounds_hold_every_vertex_and_are_close) {
    skel_asset *asset = import_random(2, 20, 3, 50);
    posed now = posed_create(asset);
    for (uint64_t seed = 0; seed < 50; seed++) {
        scramble(&now, &(uint64_t){seed}, seed & 1);
        check_bounds(&now);
    }
    posed_free(&now);
    skel_asset_free(asset);

    now = posed_create(asset = import_tube());
    assert_near(check_bounds(&now), sqrt(12), 0.05);
    posed_free(&now);
    skel_asset_free(asset);
}

TEST(bounds_follow_morph_weights_past_their_range) {
    dae file = {0};
    dae_triangles(&file, "base", "0 0 0 1 0 0 0 1 0", NULL);
    dae_triangles(&file, "tall", "0 0 0 1 0 0 0 3 0", NULL);
    dae_add_morph(&file, (dae_morph){.id = "morph", .geometry = "base", .targets = "tall", .weights = "0"});
    text_add(&file.nodes, "<node><instance_controller url='#morph'/></node>");
    skel_asset *asset = dae_import(&file, NULL);
    posed now = posed_create(asset);
    assert_int_equal(skel_skeleton_track_count(now.skeleton), 1);
    for (int weight = -3; weight <= 3; weight++) {
        skel_pose_tracks(now.pose)[0] = (float)weight;
        check_bounds(&now);
    }
    posed_free(&now);
    skel_asset_free(asset);
}

TEST(vertices_take_the_callers_layout_with_four_influences) {
    typedef struct vertex {
        float position[3], untouched, uv[2], weights[4];
        uint16_t entries[4];
        uint8_t bytes[4], color[4];
    } vertex;
    const skel_attribute layout[] = {{.kind = SKEL_ATTRIBUTE_POSITION},
                                     {.kind = SKEL_ATTRIBUTE_UV, .offset = offsetof(vertex, uv)},
                                     {.kind = SKEL_ATTRIBUTE_WEIGHTS, .offset = offsetof(vertex, weights)},
                                     {SKEL_ATTRIBUTE_ENTRIES, offsetof(vertex, entries), SKEL_COMPONENT_UINT16, 0},
                                     {SKEL_ATTRIBUTE_WEIGHTS, offsetof(vertex, bytes), SKEL_COMPONENT_UINT8, 0},
                                     {SKEL_ATTRIBUTE_COLOR, offsetof(vertex, color), SKEL_COMPONENT_UINT8, 0}};
    skel_asset *asset = import_random(3, 30, 6, 10);
    const skel_mesh *mesh = skel_asset_mesh(asset, 0);
    const skel_mesh_data data = skel_mesh_view(mesh);
    vertex vertices[30];
    uint16_t indices[30];
    for (int i = 0; i < 30; i++) vertices[i] = (vertex){.untouched = 9, .uv = {9, 9}};
    assert_true(skel_mesh_write_vertices(mesh, layout, COUNT(layout), sizeof(vertex), vertices, NULL));
    assert_true(skel_mesh_write_indices16(mesh, indices, NULL));
    for (int i = 0; i < 30; i++) {
        const vertex *v = &vertices[i];
        const skel_influence *own = data.influences + data.first_influence[i];
        assert_int_equal(indices[i], data.indices[i]);
        assert_memory_equal(v->position, data.positions + 3 * i, sizeof v->position);
        assert_true(v->untouched == 9 && v->uv[1] == 0 && v->color[2] == 255);
        assert_int_equal(v->bytes[0] + v->bytes[1] + v->bytes[2] + v->bytes[3], 255);
        for (int k = 0; k < 4; k++) {
            assert_int_equal(v->entries[k], own[k].entry);
            assert_near(v->weights[k], own[k].weight / (own[0].weight + own[1].weight + own[2].weight + own[3].weight),
                        1e-6);
            assert_near(v->bytes[k], 255 * v->weights[k], 1.5);
        }
    }
    skel_asset_free(asset);
}

TEST(numbers_that_do_not_fit_the_layout_are_refused) {
    skel_asset *asset = import_random(4, 300, 1, 21846);
    const skel_attribute entries = {.kind = SKEL_ATTRIBUTE_ENTRIES, .component = SKEL_COMPONENT_UINT8};
    skel_error error;
    assert_false(skel_mesh_write_vertices(skel_asset_mesh(asset, 0), &entries, 1, 4, NULL, &error));
    assert_contains(error.message, "300 palette entries");
    assert_false(skel_mesh_write_indices16(skel_asset_mesh(asset, 0), NULL, &error));
    assert_contains(error.message, "65538 vertices");
    skel_asset_free(asset);
}

TEST(palettes_are_written_in_either_order) {
    const skel_matrix palette[] = {skel_matrix_identity(), {{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}}}};
    float out[32];
    skel_palette_write(palette, 2, SKEL_MATRIX_ROWS_3X4, out);
    assert_floats_near(out + 12, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    skel_palette_write(palette, 2, SKEL_MATRIX_COLUMNS_3X4, out);
    assert_floats_near(out + 12, 0, 1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12);
    skel_palette_write(palette, 2, SKEL_MATRIX_ROWS_4X4, out);
    assert_floats_near(out + 16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 0, 0, 1);
    skel_palette_write(palette, 2, SKEL_MATRIX_COLUMNS_4X4, out);
    assert_floats_near(out + 16, 0, 1, 5, 9, 0, 2, 6, 10, 0, 3, 7, 11, 0, 4, 8, 12, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_twisted_tube_keeps_its_volume_at_any_scale),
        cmocka_unit_test(half_way_along_a_bend_a_vertex_turns_half_way_about_the_joint),
        cmocka_unit_test(one_influence_skins_alike_both_ways_under_uneven_scale),
        cmocka_unit_test(bounds_hold_every_vertex_and_are_close),
        cmocka_unit_test(bounds_follow_morph_weights_past_their_range),
        cmocka_unit_test(vertices_take_the_callers_layout_with_four_influences),
        cmocka_unit_test(numbers_that_do_not_fit_the_layout_are_refused),
        cmocka_unit_test(palettes_are_written_in_either_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
