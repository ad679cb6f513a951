#include "program.h"

#include "mesh.frag.h"
#include "mesh.vert.h"
#include "skinning.glsl.h"
#include "studio.glsl.h"

#include <stdio.h>

/* The pieces of one shader, in order. */
typedef struct source {
    const char *defines, *include, *body;
} source;

static bool attach_shader(GLuint name, GLenum stage, source text, skel_error *error) {
    const char *version = epoxy_is_desktop_gl() ? "#version 330 core\n"
                                                : "#version 300 es\nprecision highp float;\nprecision highp int;\n";
    const char *pieces[] = {version, text.defines, text.include, "#line 1\n", text.body};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sizeof pieces / sizeof *pieces, pieces, NULL);
    glCompileShader(shader);
    glAttachShader(name, shader);

    GLint compiled = GL_FALSE;
    char log[sizeof error->message] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader); /* it lasts for as long as the program does */
    return compiled || skel_gl_fail(error, SKEL_ERROR_GRAPHICS, "a %s shader does not compile: %s",
                                    stage == GL_VERTEX_SHADER ? "vertex" : "fragment", log);
}

static bool link_program(GLuint name, skel_error *error) {
    GLint linked = GL_FALSE;
    char log[sizeof error->message] = "";
    glLinkProgram(name);
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(name, sizeof log, NULL, log);
    return linked || skel_gl_fail(error, SKEL_ERROR_GRAPHICS, "shaders do not link: %s", log);
}

static GLuint build_program(source vertex, source fragment, bool feedback, skel_error *error) {
    GLuint name = glCreateProgram();
    if (feedback)
        glTransformFeedbackVaryings(name, 2, (const char *[]){"view_position", "view_normal"}, GL_SEPARATE_ATTRIBS);
    if (attach_shader(name, GL_VERTEX_SHADER, vertex, error) &&
        attach_shader(name, GL_FRAGMENT_SHADER, fragment, error) && link_program(name, error))
        return name;
    glDeleteProgram(name);
    return 0;
}

unsigned skel_gl_program_create(const char *vertex_source, const char *fragment_source, skel_error *error) {
    return build_program((source){"", "", vertex_source}, (source){"", "", fragment_source}, false, error);
}

static GLuint build_variant(unsigned features, skel_error *error) {
    /* In the order of their bits. */
    static const char *const macros[] = {"SKINNED",    "FURTHER_INFLUENCES", "MORPHED", "COLORED",
                                         "BASE_IMAGE", "GLOW_IMAGE",         "LIT",     "LINES"};
    enum { MACRO_COUNT = sizeof macros / sizeof *macros, LONGEST_LINE = 40 };
    char defines[MACRO_COUNT * LONGEST_LINE], *end = defines;
    for (int bit = 0; bit < MACRO_COUNT; bit++)
        end += snprintf(end, LONGEST_LINE, "#define %s %u\n", macros[bit], features >> bit & 1);
    return build_program((source){defines, skinning_glsl, mesh_vert}, (source){defines, studio_glsl, mesh_frag},
                         features & FEATURE_FEEDBACK, error);
}

static GLint find_member(GLuint name, const char *structure, const char *member) {
    char path[64];
    snprintf(path, sizeof path, "%s.%s", structure, member);
    return glGetUniformLocation(name, path);
}

static void find_uniforms(program *variant) {
    static const char *const layers[LAYER_COUNT] = {"base", "glow"};
    GLuint name = variant->name;
    variant->clip_from_view = glGetUniformLocation(name, "clip_from_view");
    variant->view_from_model = glGetUniformLocation(name, "view_from_model");
    variant->model_from_view = glGetUniformLocation(name, "model_from_view");
    variant->linear_output = glGetUniformLocation(name, "linear_output");
    variant->first_entry = glGetUniformLocation(name, "skel_first_entry");
    variant->keeps_angles = glGetUniformLocation(name, "keeps_angles");
    variant->first_morph_track = glGetUniformLocation(name, "skel_first_morph_track");
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        variant->maps[layer] = (map_uniforms){.color = find_member(name, layers[layer], "color"),
                                              .uv_transform = find_member(name, layers[layer], "uv_transform"),
                                              .has_border = find_member(name, layers[layer], "has_border"),
                                              .border = find_member(name, layers[layer], "border")};
}

static void assign_units(GLuint name) {
    static const char *const samplers[SKEL_GL_TEXTURE_UNITS] = {[UNIT_PALETTE] = "skel_palette",
                                                                [UNIT_INFLUENCES] = "skel_influences",
                                                                [UNIT_DELTAS] = "skel_deltas",
                                                                [UNIT_TRACKS] = "skel_tracks",
                                                                [UNIT_FIRST_IMAGE + LAYER_BASE] = "base_image",
                                                                [UNIT_FIRST_IMAGE + LAYER_GLOW] = "glow_image"};
    glUseProgram(name);
    for (int unit = 0; unit < SKEL_GL_TEXTURE_UNITS; unit++)
        glUniform1i(glGetUniformLocation(name, samplers[unit]), unit);
}

const program *skel_gl_variant(skel_gl_renderer *renderer, unsigned features, skel_error *error) {
    for (const program *known = renderer->programs; known; known = known->next)
        if (known->features == features) return known;

    GLuint name = build_variant(features, error);
    program *variant = name ? skel_gl_allocate(&renderer->allocator, 1, sizeof *variant, error) : NULL;
    if (!variant) {
        glDeleteProgram(name);
        return NULL;
    }
    *variant = (program){.next = renderer->programs, .features = features, .name = name};
    find_uniforms(variant);
    assign_units(name);
    return renderer->programs = variant;
}

void skel_gl_variants_free(skel_gl_renderer *renderer) {
    while (renderer->programs) {
        program *variant = renderer->programs;
        renderer->programs = variant->next;
        glDeleteProgram(variant->name);
        skel_gl_release(&renderer->allocator, variant);
    }
}
