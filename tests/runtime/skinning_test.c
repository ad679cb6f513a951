/* Palettes and CPU skinning against the formula in doubles, on every instruction set. */
#include "support/posed.h"
#include "support/rigs.h"

/* The weighted sum of a vertex's matrices. */
static void blend_matrix(const posed *now, int vertex, double m[3][4]) {
    memset(m, 0, 12 * sizeof(double));
    for (uint32_t i = now->mesh.first_influence[vertex]; i < now->mesh.first_influence[vertex + 1]; i++)
        for (int k = 0; k < 12; k++)
            m[k / 4][k % 4] +=
                (double)now->mesh.influences[i].weight * now->palette[now->mesh.influences[i].entry].rows[k / 4][k % 4];
}

static void check_vertex(const posed *now, int vertex, bool keeps_angles) {
    double m[3][4], normal[3] = {0}, determinant = 0, length = 0;
    const float *p = now->mesh.positions + 3 * vertex, *n = now->mesh.normals + 3 * vertex;
    blend_matrix(now, vertex, m);
    for (int row = 0; row < 3; row++) {
        assert_near(now->positions[vertex][row], m[row][0] * p[0] + m[row][1] * p[1] + m[row][2] * p[2] + m[row][3],
                    1e-5);
        for (int i = 0; i < 3; i++) {
            const double *a = m[(row + 1) % 3], *b = m[(row + 2) % 3];
            const double cofactor = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
            normal[row] += (keeps_angles ? m[row][i] : cofactor) * n[i];
            if (row == 0) determinant += m[0][i] * cofactor;
        }
        length = hypot(length, normal[row]);
    }
    /* Where random joints all but cancel, the normal is ill-conditioned. */
    if (length < 0.02 || fabs(determinant) < 1e-5) return;
    if (!keeps_angles && determinant < 0) length = -length;
    assert_floats_near(now->normals[vertex], 1e-4, normal[0] / length, normal[1] / length, normal[2] / length);
}

static void check_palette(const posed *now, const skel_skin *skin) {
    const int count = skel_skin_entry_count(skin);
    skel_matrix *one_pass = malloc((size_t)count * sizeof *one_pass);
    skel_pose_to_palette(now->pose, now->skeleton, skin, now->model_from_joint, one_pass);
    for (int entry = 0; entry < count; entry++) {
        const skel_matrix bind = skel_skin_joint_from_mesh(skin, entry);
        const skel_matrix expected = skel_matrix_multiply(&now->model_from_joint[skel_skin_joint(skin, entry)], &bind);
        for (int i = 0; i < 12; i++) {
            assert_near(now->palette[entry].rows[i / 4][i % 4], expected.rows[i / 4][i % 4], 1e-5);
            assert_near(one_pass[entry].rows[i / 4][i % 4], expected.rows[i / 4][i % 4], 1e-5);
        }
    }
    free(one_pass);
}

static void check_rig(rig_recipe recipe) {
    dae file = random_rig(recipe);
    skel_asset *asset = dae_import(&file, &(skel_import_options){.tolerance = 0.05f});
    posed now = posed_create(asset);
    for (int isa = 0; next_isa(&isa);) {
        posed_play(&now, 0, 0.77);
        posed_skin(&now, 0);
        check_palette(&now, skel_asset_instance(asset, 0).skin);
        assert_int_equal(now.mesh.vertex_count, 3 * recipe.triangle_count);
        assert_int_equal(now.mesh.max_influences, recipe.influences);
        assert_int_equal(skel_palette_keeps_angles(now.palette, recipe.joint_count), !recipe.scales);
        for (int vertex = 0; vertex < now.mesh.vertex_count; vertex++) check_vertex(&now, vertex, !recipe.scales);
    }
    posed_free(&now);
    skel_asset_free(asset);
}

TEST(vertex_counts_around_the_batch_size) {
    for (int triangles = 1; triangles <= 17; triangles++)
        check_rig((rig_recipe){.seed = (uint64_t)triangles,
                               .joint_count = 5,
                               .triangle_count = triangles,
                               .influences = 1 + triangles % 4,
                               .scales = triangles % 2});
}

TEST(every_influence_counts) {
    check_rig((rig_recipe){.seed = 30, .joint_count = 33, .triangle_count = 50, .influences = 20});
    check_rig((rig_recipe){.seed = 31, .joint_count = 47, .triangle_count = 16, .influences = 40});
}

TEST(long_runs_of_vertices_with_the_same_joints) {
    for (int joints = 1; joints <= 3; joints++)
        check_rig((rig_recipe){.seed = 35, .joint_count = joints, .triangle_count = 150, .influences = joints});
}

/* From an even scale, through what rounding leaves, to the most that still counts as keeping angles. */
TEST(normals_have_length_1_under_a_nearly_even_scale) {
    dae file = random_rig((rig_recipe){.seed = 36, .joint_count = 3, .triangle_count = 50, .influences = 1});
    skel_asset *asset = dae_import(&file, &(skel_import_options){.tolerance = 0.05f});
    const float stretches[] = {1, 1.000003f, 1.00003f, 1.0005f}, sizes[] = {0.01f, 1, 100};
    for (int isa = 0; next_isa(&isa);) {
        for (size_t i = 0; i < COUNT(stretches); i++) {
            skel_matrix palette[3];
            for (int entry = 0; entry < 3; entry++) {
                const float size = sizes[entry];
                palette[entry] = (skel_matrix){{{0, size, 0, 1}, {0, 0, size * stretches[i], 2}, {size, 0, 0, 3}}};
            }
            assert_true(skel_palette_keeps_angles(palette, 3));
            float positions[150][3], normals[150][3];
            skel_mesh_skin(skel_asset_mesh(asset, 0), palette, NULL, (float *)positions, (float *)normals);
            for (int v = 0; v < 150; v++)
                assert_near(hypotf(hypotf(normals[v][0], normals[v][1]), normals[v][2]), 1, 1e-5);
        }
    }
    skel_asset_free(asset);
}

TEST(vertices_with_scattered_joints) {
    for (int scales = 0; scales < 2; scales++)
        check_rig((rig_recipe){
            .seed = 40, .joint_count = 150, .triangle_count = 43, .influences = 3, .scatters = true, .scales = scales});
}

/* A triangle in the plane x + y = 1, on a node with this scale. */
static void assert_normal_under(const char *scale, double x, double y) {
    dae file = {0};
    dae_triangles(&file, "slope", "1 0 0 0 1 0 1 0 1", "1 1 0 1 1 0 1 1 0");
    text_add(&file.nodes, "<node><scale>%s</scale><instance_geometry url='#slope'/></node>", scale);
    skel_asset *asset = dae_import(&file, NULL);
    assert_false(skel_skin_moves(skel_asset_instance(asset, 0).skin));
    posed now = posed_create(asset);
    for (int isa = 0; next_isa(&isa);) {
        posed_skin(&now, 0);
        for (int i = 0; i < 3; i++) assert_floats_near(now.normals[i], 1e-5, x / hypot(x, y), y / hypot(x, y), 0);
    }
    posed_free(&now);
    skel_asset_free(asset);
}

TEST(normals_stay_perpendicular_and_point_outwards) {
    assert_normal_under("2 2 2", 1, 1);
    assert_normal_under("4 1 1", 1, 4);
    assert_normal_under("-1 1 1", -1, 1);
    assert_normal_under("-3 -3 -3", -1, -1);
    assert_normal_under("-4e-6 1e-6 1e-6", -1, 4);
    assert_normal_under("1 0 1", 0, 1);
}

TEST(positions_alone_can_be_skinned) {
    dae file = random_rig((rig_recipe){.seed = 50, .joint_count = 4, .triangle_count = 7, .influences = 2});
    skel_asset *asset = dae_import(&file, NULL);
    posed now = posed_create(asset);
    for (int isa = 0; next_isa(&isa);) {
        float positions[21][3];
        posed_skin(&now, 0);
        skel_mesh_skin(skel_asset_mesh(asset, 0), now.palette, NULL, (float *)positions, NULL);
        for (int i = 0; i < 63; i++) assert_near(positions[i / 3][i % 3], now.positions[i / 3][i % 3], 1e-6);
    }
    posed_free(&now);
    skel_asset_free(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertex_counts_around_the_batch_size),
        cmocka_unit_test(every_influence_counts),
        cmocka_unit_test(long_runs_of_vertices_with_the_same_joints),
        cmocka_unit_test(normals_have_length_1_under_a_nearly_even_scale),
        cmocka_unit_test(vertices_with_scattered_joints),
        cmocka_unit_test(normals_stay_perpendicular_and_point_outwards),
        cmocka_unit_test(positions_alone_can_be_skinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
