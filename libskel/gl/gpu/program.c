#include "program.h"

/* A driver's log has several lines, and an error has one. */
static const char *on_one_line(char *log) {
    for (char *end = log; (end = strchr(end, '\n'));) *end = ' ';
    return log;
}

static bool attach_shader(GLuint name, GLenum stage, const shader_text *text, skel_error *error) {
    enum { PIECES = sizeof text->pieces / sizeof *text->pieces };
    const char *strings[1 + 2 * PIECES] = {skel_gl_shader_preamble(!epoxy_is_desktop_gl())};
    GLsizei count = 1;
    for (int i = 0; i < PIECES && text->pieces[i]; i++) {
        strings[count++] = "\n#line 1\n";
        strings[count++] = text->pieces[i];
    }
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, strings, NULL);
    glCompileShader(shader);
    glAttachShader(name, shader);

    GLint compiled = GL_FALSE;
    char log[sizeof error->message] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader); /* it lasts for as long as the program does */
    const char *kind = stage == GL_VERTEX_SHADER ? "vertex" : stage == GL_FRAGMENT_SHADER ? "fragment" : "geometry";
    return compiled ||
           skel_fail(error, SKEL_ERROR_GRAPHICS, NULL, "a %s shader does not compile: %s", kind, on_one_line(log));
}

static bool link_program(GLuint name, skel_error *error) {
    GLint linked = GL_FALSE;
    char log[sizeof error->message] = "";
    glLinkProgram(name);
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(name, sizeof log, NULL, log);
    return linked || skel_fail(error, SKEL_ERROR_GRAPHICS, NULL, "shaders do not link: %s", on_one_line(log));
}

typedef struct stages {
    shader_text vertex, geometry, fragment;
} stages;

static GLuint build_program(const stages *texts, skel_error *error) {
    GLuint name = glCreateProgram();
    if (attach_shader(name, GL_VERTEX_SHADER, &texts->vertex, error) &&
        (!texts->geometry.pieces[0] || attach_shader(name, GL_GEOMETRY_SHADER, &texts->geometry, error)) &&
        attach_shader(name, GL_FRAGMENT_SHADER, &texts->fragment, error) && link_program(name, error))
        return name;
    glDeleteProgram(name);
    return 0;
}

static void assign_units(GLuint name) {
    static const char *const samplers[SKEL_GL_TEXTURE_UNITS] = {[UNIT_PALETTE] = "skel_palette",
                                                                [UNIT_INFLUENCES] = "skel_influences",
                                                                [UNIT_DELTAS] = "skel_deltas",
                                                                [UNIT_TRACKS] = "skel_tracks",
                                                                [UNIT_PLACES] = "places",
                                                                [UNIT_SHADOWS] = "skel_shadow_maps",
                                                                [UNIT_FIRST_IMAGE + LAYER_BASE] = "base_image",
                                                                [UNIT_FIRST_IMAGE + LAYER_GLOW] = "glow_image",
                                                                [UNIT_FIRST_IMAGE + LAYER_AMBIENT] = "ambient_image",
                                                                [UNIT_FIRST_IMAGE + LAYER_SPECULAR] = "specular_image",
                                                                [UNIT_FIRST_IMAGE + LAYER_OPACITY] = "opacity_image",
                                                                [UNIT_FIRST_IMAGE + LAYER_BUMP] = "bump_image"};
    glUseProgram(name);
    for (int unit = 0; unit < SKEL_GL_TEXTURE_UNITS; unit++)
        glUniform1i(glGetUniformLocation(name, samplers[unit]), unit);
}

unsigned skel_gl_program_create(const char *vertex_source, const char *fragment_source, skel_error *error) {
    return build_program(&(stages){.vertex = {{vertex_source}}, .fragment = {{fragment_source}}}, error);
}

unsigned skel_gl_lit_program_create(const char *vertex_source, const char *fragment_source, skel_error *error) {
    const stages texts = {.vertex = {{vertex_source}}, .fragment = {{skel_gl_lighting_text(), fragment_source}}};
    GLuint name = build_program(&texts, error);
    if (name) assign_units(name);
    return name;
}

/* `paint` is NULL for a variant of our own. */
static GLuint build_variant(const skel_gl_paint *paint, unsigned features, skel_error *error) {
    variant_text text;
    skel_gl_variant_text(features, &text);
    stages texts = {.vertex = text.vertex, .fragment = text.fragment};
    if (paint) {
        const char **last = texts.vertex.pieces;
        while (*last) last++;
        *last = paint->sources.vertex ? paint->sources.vertex : "void skel_paint() {}";
        texts.geometry.pieces[0] = paint->sources.geometry;
        texts.fragment.pieces[0] = paint->sources.fragment;
    }
    return build_program(&texts, error);
}

static const program *find_variant(skel_gl_renderer *renderer, skel_gl_paint *paint, unsigned features,
                                   skel_error *error) {
    program **list = paint ? &paint->programs : &renderer->programs;
    for (const program *known = *list; known; known = known->next)
        if (known->features == features) return known;

    GLuint name = build_variant(paint, features, error);
    program *variant = name ? skel_gl_allocate(&renderer->allocator, 1, sizeof *variant, error) : NULL;
    if (!variant) {
        glDeleteProgram(name);
        return NULL;
    }
    *variant = (program){.next = *list,
                         .features = features,
                         .name = name,
                         .clip_from_view = glGetUniformLocation(name, "clip_from_view"),
                         .view_from_model = glGetUniformLocation(name, "view_from_model"),
                         .material = glGetUniformLocation(name, "material"),
                         .edge = glGetUniformLocation(name, "edge"),
                         .sides_take_turns = glGetUniformLocation(name, "sides_take_turns"),
                         .filters = glGetUniformLocation(name, "filters")};
    assign_units(name);
    return *list = variant;
}

const program *skel_gl_variant(skel_gl_renderer *renderer, unsigned features, skel_error *error) {
    return find_variant(renderer, NULL, features, error);
}

const program *skel_gl_painted_variant(skel_gl_paint *paint, unsigned features, skel_error *error) {
    return find_variant(paint->renderer, paint, features | FEATURE_PAINTED, error);
}

void skel_gl_variants_free(const skel_gl_renderer *renderer, program *list) {
    while (list) {
        program *variant = list;
        list = variant->next;
        glDeleteProgram(variant->name);
        skel_gl_release(&renderer->allocator, variant);
    }
}
