/* The skinning include on OpenGL ES 2.0, as an engine of its own would use it. */
#include "studio.h"

#include "skinning.glsl.h"

#include <SDL.h>

static const char vertex_source[] =
    "attribute vec4 weights; varying vec3 normal;\n"
    "void main() {\n"
    "    mat4 model_from_mesh = skel_blend(vec4(0.0, 1.0, 2.0, 3.0), weights);\n"
    "    normal = skel_skin_normal(model_from_mesh, vec3(0.6, 0.0, 0.8), false);\n"
    "    gl_Position = vec4((model_from_mesh * vec4(1.0, 0.0, 0.0, 1.0)).xy / 4.0, 0.0, 1.0);\n"
    "    gl_PointSize = 3.0;\n"
    "}\n";
static const char fragment_source[] = "varying mediump vec3 normal; void main() { gl_FragColor = vec4(normal, 1.0); }";

static void attach(GLuint program, GLenum stage, const char *include, const char *body) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){"#version 100\n#define SKEL_PALETTE_SIZE 4\n", include, body}, NULL);
    glCompileShader(shader);
    char log[512] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    assert_string_equal(log, "");
    glAttachShader(program, shader);
}

TEST(four_influences_move_a_vertex_and_turn_its_normal) {
    const skel_matrix palette[4] = {skel_matrix_identity(),
                                    {{{1, 0, 0, 5}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                    {{{1, 0, 0, 0}, {0, 1, 0, -10}, {0, 0, 1, 0}}},
                                    {{{3.5f, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, skinning_glsl, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, "", fragment_source);
    glBindAttribLocation(program, 0, "weights");
    glLinkProgram(program);
    glUseProgram(program);
    glUniform4fv(glGetUniformLocation(program, "skel_palette"), 12, palette[0].rows[0]);
    glVertexAttrib4f(0, 0.1f, 0.2f, 0.3f, 0.4f);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_int_equal(glGetError(), GL_NO_ERROR);

    /* The blend doubles x and moves by (1, -3), so the normal's x is halved. */
    assert_red(3, -3, 0.3 / hypot(0.3, 0.8));
    assert_color(1, 0, BLACK);
}

TEST(the_renderer_says_what_it_needs) {
    skel_error error;
    assert_null(skel_gl_renderer_create(NULL, &error));
    assert_contains(error.message, "OpenGL 3.3 or OpenGL ES 3.0 is needed");
    assert_contains(error.message, "OpenGL ES 2.0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_influences_move_a_vertex_and_turn_its_normal),
        cmocka_unit_test(the_renderer_says_what_it_needs),
    };
    SDL_setenv("TEST_API", "es2", true);
    return cmocka_run_group_tests(tests, graphics_start, graphics_stop);
}
