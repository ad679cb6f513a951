/* The vertex shader against skel_mesh_skin. */
#include "graphics.h"

#include "support/ration.h"
#include "support/rigs.h"

#include <stdio.h>

/* The largest differences: between positions as a fraction of the mesh's size, and between normals. */
typedef struct difference {
    double position, normal;
} difference;

static double size_of(const posed *mesh) {
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (int v = 0; v < mesh->mesh.vertex_count; v++) {
            low = fminf(low, mesh->positions[v][axis]);
            high = fmaxf(high, mesh->positions[v][axis]);
        }
        size = fmax(size, high - low);
    }
    return size;
}

static double distance(const float a[3], const float b[3]) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

/* ---- Reading the shader's results: a paint gives each vertex a pixel, which keeps the bits of its floats ---- */

_Static_assert(PICTURE_SIZE == 80, "as the shader has it");
static const skel_gl_paint_sources to_pixels = {
    .vertex = "flat out uvec4 position_bits, normal_bits;"
              "void skel_paint() {"
              "    position_bits = uvec4(floatBitsToUint(view_position), 1u);"
              "    normal_bits = uvec4(floatBitsToUint(view_normal), 1u);"
              "    gl_Position = vec4((vec2(gl_VertexID % 80, gl_VertexID / 80) + 0.5) / 40.0 - 1.0, 0.0, 1.0);"
              "    gl_PointSize = 1.0;"
              "}",
    .fragment = "flat in uvec4 position_bits, normal_bits;"
                "layout(location = 0) out uvec4 position; layout(location = 1) out uvec4 normal;"
                "void main() { position = position_bits; normal = normal_bits; }"};

static int start_with_integer_pixels(void **state) {
    graphics_start(state);
    graphics_attach(GL_COLOR_ATTACHMENT0, GL_RGBA32UI);
    graphics_attach(GL_COLOR_ATTACHMENT1, GL_RGBA32UI);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    return 0;
}

static void note_vertex_array(void *name, unsigned program) {
    (void)program;
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, name);
}

typedef float pixels[PICTURE_SIZE * PICTURE_SIZE][4];

/* A paint draws triangles, so its program and vertex array are then used again for points. */
static void read_back(const subject *rig, skel_gl_paint *paint, int instance, int count, pixels out[2]) {
    const skel_gl_view sees_all = {skel_matrix_identity(), .clip_from_view = {[15] = 1}};
    GLint vertex_array = 0;
    assert_in_range(count, 1, COUNT(out[0]));
    glDisable(GL_DEPTH_TEST);
    assert_true(skel_gl_model_paint(rig->model, NULL, &sees_all,
                                    &(skel_gl_stroke){paint, instance, note_vertex_array, &vertex_array}, NULL));
    for (int i = 0; i < 2; i++) glClearBufferuiv(GL_COLOR, i, (GLuint[]){~0U, ~0U, ~0U, ~0U}); /* NaN */
    glBindVertexArray((GLuint)vertex_array);
    glDrawArrays(GL_POINTS, 0, count);
    for (GLenum i = 0; i < 2; i++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        glReadPixels(0, 0, PICTURE_SIZE, PICTURE_SIZE, GL_RGBA_INTEGER, GL_UNSIGNED_INT, out[i]);
    }
}

/* ---- Comparing ---- */

static void compare_instance(subject *rig, skel_gl_paint *paint, int instance, difference *worst) {
    const posed *expected = &rig->on_cpu;
    posed_skin(&rig->on_cpu, instance);
    int count = expected->mesh.vertex_count;
    static pixels on_gpu[2];
    read_back(rig, paint, instance, count, on_gpu);

    double size = size_of(expected);
    for (int v = 0; v < count; v++) {
        difference found = {distance(on_gpu[0][v], expected->positions[v]) / size,
                            distance(on_gpu[1][v], expected->normals[v])};
        assert_near(found.position, 0, 1e-4);
        assert_near(found.normal, 0, 1e-4);
        *worst = (difference){fmax(worst->position, found.position), fmax(worst->normal, found.normal)};
    }
}

static void compare(subject *rig, skel_gl_paint *paint, difference *worst) {
    assert_true(skel_asset_instance_count(rig->asset) > 0);
    for (int i = 0; i < skel_asset_instance_count(rig->asset); i++) compare_instance(rig, paint, i, worst);
}

/* Compares every instance at rest and through the clip, with random morph weights, and frees `rig`. */
static void assert_gpu_matches_cpu(subject *rig) {
    difference worst = {0};
    uint64_t random = 1;
    skel_gl_paint *paint = skel_gl_paint_create(rig->renderer, &to_pixels, NULL);
    compare(rig, paint, &worst);
    for (int step = 0; step < 4; step++) {
        posed_play(&rig->on_cpu, 0, 0.6 * step);
        for (int i = 0; i < skel_skeleton_track_count(rig->on_cpu.skeleton); i++)
            skel_pose_tracks(rig->on_cpu.pose)[i] = (float)random_between(&random, -0.5, 1);
        subject_upload_pose(rig);
        compare(rig, paint, &worst);
    }
    print_message("positions differ by up to %.1e of the size, normals by %.1e\n", worst.position, worst.normal);
    skel_gl_paint_free(paint);
    subject_free(rig);
}

static subject random_subject(rig_recipe recipe) {
    dae file = random_rig(recipe);
    subject rig = subject_create(&file, NULL);
    posed_skin(&rig.on_cpu, 0);
    assert_int_equal(rig.on_cpu.mesh.max_influences, recipe.influences);
    return rig;
}

TEST(any_number_of_influences_up_to_twenty) {
    const int counts[] = {1, 3, 4, 5, 20};
    for (size_t i = 0; i < COUNT(counts); i++) {
        subject rig =
            random_subject((rig_recipe){.seed = 1, .joint_count = 60, .triangle_count = 200, .influences = counts[i]});
        assert_gpu_matches_cpu(&rig);
    }
}

TEST(a_thousand_joints) {
    subject rig = random_subject(
        (rig_recipe){.seed = 2, .joint_count = 1000, .triangle_count = 1000, .influences = 6, .scatters = true});
    assert_int_equal(skel_skin_entry_count(skel_asset_instance(rig.asset, 0).skin), 1000);
    assert_gpu_matches_cpu(&rig);
}

TEST(uneven_scale_shear_and_mirrors) {
    subject rig = random_subject((rig_recipe){
        .seed = 3, .joint_count = 40, .scales = true, .triangle_count = 200, .influences = 5, .scatters = true});
    assert_false(
        skel_palette_keeps_angles(rig.on_cpu.palette, skel_skin_entry_count(skel_asset_instance(rig.asset, 0).skin)));
    assert_gpu_matches_cpu(&rig);
}

static void add_random_triangles(dae *file, const char *id, int vertex_count, uint64_t *random, double moving_share) {
    text positions = {0}, normals = {0};
    for (int v = 0; v < vertex_count; v++) {
        double reach = random_between(random, 0, 1) < moving_share;
        for (int axis = 0; axis < 3; axis++) {
            text_add(&positions, "%.6g ", reach * random_between(random, -1, 1));
            text_add(&normals, "%.6g ", reach * random_between(random, -1, 1));
        }
    }
    dae_triangles(file, id, positions.chars, normals.chars);
    text_free(&positions);
    text_free(&normals);
}

/* The controller `id`, with three targets that each move a different half of the vertices. */
static void add_morph(dae *file, const char *id, int vertex_count, uint64_t *random) {
    char name[32];
    for (int i = 0; i < 4; i++) {
        snprintf(name, sizeof name, "%s%d", id, i);
        add_random_triangles(file, name, vertex_count, random, i ? 0.5 : 1);
    }
    text *to = &file->controllers;
    text_add(to, "<controller id='%s'><morph source='#%s0' method='RELATIVE'>", id, id);
    text_add(to, "<source id='%s-targets'><IDREF_array count='3'>%s1 %s2 %s3</IDREF_array></source>", id, id, id, id);
    snprintf(name, sizeof name, "%s-weights", id);
    dae_floats(to, name, 1, "0.25 0 1");
    text_add(to,
             "<targets><input semantic='MORPH_TARGET' source='#%s-targets'/>"
             "<input semantic='MORPH_WEIGHT' source='#%s'/></targets></morph></controller>",
             id, name);
}

/* Beside a random rig and its skin: a morph under a skin, a morph on scenery, and static meshes that move or do not. */
static dae mixed_scene(void) {
    enum { VERTICES = 900 };
    uint64_t random = 4;
    dae file = random_rig((rig_recipe){.seed = 4, .joint_count = 12, .triangle_count = 30, .influences = 6});
    add_morph(&file, "face", VERTICES, &random);
    add_morph(&file, "flag", VERTICES, &random);
    text counts = {0}, pairs = {0};
    for (int v = 0; v < VERTICES; v++) {
        text_add(&counts, "%d ", v % 7);
        for (int i = 0; i < v % 7; i++) text_add(&pairs, "%d %d ", i, i % 2);
    }
    dae_add_skin(&file, (dae_skin){.id = "head",
                                   .geometry = "face",
                                   .joints = "j0 j1 j2 j3 j4 j5",
                                   .weights = "0.7 0.2",
                                   .vcount = counts.chars,
                                   .v = pairs.chars});
    text_add(&file.nodes, "<node><instance_controller url='#head'/></node>"
                          "<node><translate>3 0 0</translate><instance_controller url='#flag'/></node>"
                          "<node><scale>-1 3 0.5</scale><instance_geometry url='#mesh'/></node>"
                          "<node><rotate>1 2 3 40</rotate><instance_geometry url='#mesh'/></node>"
                          "<node id='prop'><scale sid='s'>1 1 1</scale><instance_geometry url='#mesh'/></node>");
    dae_add_channel(&file, (dae_channel){.target = "prop/s", .times = "0 2", .values = "1 1 1  -2 0.5 3"});
    text_free(&counts);
    text_free(&pairs);
    return file;
}

static void check_mixed_scene(const skel_gl_model_options *options) {
    dae file = mixed_scene();
    subject scene = subject_create(&file, options);
    scene.on_cpu.is_dual = options && options->dual_quaternions;
    assert_int_equal(skel_asset_instance_count(scene.asset), 6);
    assert_int_equal(skel_skeleton_track_count(scene.on_cpu.skeleton), 6);
    assert_gpu_matches_cpu(&scene);
}

TEST(morphs_skins_and_static_meshes_in_one_model) {
    check_mixed_scene(NULL);
}

TEST(cpu_skinning_hands_its_vertices_to_the_shader) {
    check_mixed_scene(&(skel_gl_model_options){.cpu_skinning = true});
}

TEST(dual_quaternions_with_any_influences_scale_and_morphs) {
    skel_gl_model_options options = {.dual_quaternions = true};
    for (int i = 0; i < 4; i++) {
        dae file = random_rig((rig_recipe){
            .seed = 6, .joint_count = 30, .scales = i & 1, .triangle_count = 200, .influences = i < 2 ? 3 : 7});
        subject rig = subject_create(&file, &options);
        rig.on_cpu.is_dual = true;
        assert_gpu_matches_cpu(&rig);
    }
    check_mixed_scene(&options);
    options.cpu_skinning = true;
    check_mixed_scene(&options);
}

TEST(the_kind_of_skinning_can_change) {
    for (int i = 0; i < 4; i++) {
        dae file = random_rig((rig_recipe){.seed = 7, .joint_count = 30, .triangle_count = 50, .influences = 3});
        subject rig = subject_create(&file, &(skel_gl_model_options){.dual_quaternions = i & 1, .cpu_skinning = i & 2});
        rig.on_cpu.is_dual = !(i & 1);
        assert_true(skel_gl_model_set_dual_quaternions(rig.model, rig.on_cpu.is_dual, NULL));
        subject_upload_pose(&rig);
        assert_gpu_matches_cpu(&rig);
    }
}

TEST(the_callers_unpack_state_does_not_garble_a_palette) {
    subject rig = random_subject(
        (rig_recipe){.seed = 5, .joint_count = 400, .triangle_count = 400, .influences = 2, .scatters = true});
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    assert_gpu_matches_cpu(&rig);
}

TEST(each_allocation_can_fail_and_frames_make_none) {
    dae file = mixed_scene();
    subject scene = subject_create(&file, NULL);
    int failures = 0;
    for (bool created = false; !created; failures += !created) {
        ration left = {.blocks_left = failures};
        skel_error error = {0};
        skel_gl_renderer *renderer = skel_gl_renderer_create(&(skel_allocator){resize_rationed, &left}, &error);
        skel_gl_model *model = renderer ? skel_gl_model_create(renderer, scene.asset, NULL, &error) : NULL;
        created = model != NULL;
        assert_int_equal(error.code, created ? SKEL_ERROR_NONE : SKEL_ERROR_MEMORY);
        if (created) {
            skel_gl_model_pose(model, scene.on_cpu.model_from_joint, skel_pose_tracks(scene.on_cpu.pose));
            skel_gl_model_draw(model, NULL, &(skel_gl_view){.view_from_world = skel_matrix_identity()});
            assert_int_equal(left.blocks_left, 0);
        }
        skel_gl_model_free(model);
        skel_gl_renderer_free(renderer);
        assert_int_equal(left.bytes_in_use, 0);
    }
    assert_true(failures > 10);
    subject_free(&scene);
}

TEST(a_shader_that_does_not_compile_says_why) {
    skel_error error;
    assert_int_equal(skel_gl_program_create("void main() { gl_Position = unheard_of; }", "void main() {}", &error), 0);
    assert_int_equal(error.code, SKEL_ERROR_GRAPHICS);
    assert_contains(error.message, "unheard_of");
    assert_null(strpbrk(error.message, "\n?"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_influences_up_to_twenty),
        cmocka_unit_test(a_thousand_joints),
        cmocka_unit_test(uneven_scale_shear_and_mirrors),
        cmocka_unit_test(morphs_skins_and_static_meshes_in_one_model),
        cmocka_unit_test(cpu_skinning_hands_its_vertices_to_the_shader),
        cmocka_unit_test(dual_quaternions_with_any_influences_scale_and_morphs),
        cmocka_unit_test(the_kind_of_skinning_can_change),
        cmocka_unit_test(the_callers_unpack_state_does_not_garble_a_palette),
        cmocka_unit_test(each_allocation_can_fail_and_frames_make_none),
        cmocka_unit_test(a_shader_that_does_not_compile_says_why),
    };
    return cmocka_run_group_tests(tests, start_with_integer_pixels, graphics_stop);
}
