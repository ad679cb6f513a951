#include "paints.h"

#include "base/text.h"
#include "outline.h"
#include "paint_flat.frag.h"
#include "paint_ghost.frag.h"
#include "paint_ids.frag.h"
#include "paint_normals.geom.h"
#include "paint_shift.vert.h"
#include "paint_weights.frag.h"
#include "paint_weights.vert.h"

/* The uniforms of all the paints. A shader ignores those that it does not have. */
typedef struct brush {
    vec4s color;
    vec2s shift;
    float length;
    int entry, entry_count;
} brush;

bool paints_create(paints *self, skel_gl_renderer *renderer) {
    const skel_gl_paint_sources sources[PAINT_COUNT] = {
        [PAINT_FLAT] = {paint_shift_vert, NULL, paint_flat_frag},
        [PAINT_NORMALS] = {NULL, paint_normals_geom, paint_flat_frag},
        [PAINT_WEIGHTS] = {paint_weights_vert, NULL, paint_weights_frag},
        [PAINT_GHOST] = {NULL, NULL, paint_ghost_frag},
        [PAINT_IDS] = {NULL, NULL, paint_ids_frag}};
    skel_error error;
    for (int kind = 0; kind < PAINT_COUNT; kind++) {
        self->each[kind] = skel_gl_paint_create(renderer, &sources[kind], &error);
        if (!self->each[kind]) return report_failure(NULL, &error);
    }
    return true;
}

void paints_free(paints *self) {
    for (int kind = 0; kind < PAINT_COUNT; kind++) skel_gl_paint_free(self->each[kind]);
    canvas_free(&self->pixel);
}

static void set_uniforms(void *user, unsigned program) {
    const brush *values = user;
    glUniform4fv(glGetUniformLocation(program, "paint_color"), 1, values->color.raw);
    glUniform2fv(glGetUniformLocation(program, "paint_shift"), 1, values->shift.raw);
    glUniform1f(glGetUniformLocation(program, "paint_length"), values->length);
    glUniform1i(glGetUniformLocation(program, "paint_entry"), values->entry);
    glUniform1i(glGetUniformLocation(program, "paint_entry_count"), values->entry_count);
}

static bool stroke(const painting *with, paint_kind kind, int instance, brush values) {
    skel_error error;
    const skel_gl_stroke how = {with->kit->each[kind], instance, set_uniforms, &values};
    return skel_gl_model_paint(with->model, NULL, &with->view, &how, &error) || report_failure(NULL, &error);
}

/* Blends premultiplied colour over what has been drawn, at the same depth. */
static bool glaze(const painting *with, paint_kind kind, int instance, brush values) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_FALSE);
    const bool is_drawn = stroke(with, kind, instance, values);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    glDisable(GL_BLEND);
    return is_drawn;
}

bool paint_wireframe(const painting *with) {
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_POLYGON_OFFSET_LINE);
    glPolygonOffset(-1, -2);
    /* A grey that shows on light and dark surfaces alike. */
    const bool is_drawn = glaze(with, PAINT_FLAT, SKEL_NONE, (brush){.color = {{0.035f, 0.04f, 0.05f, 0.85f}}});
    glDisable(GL_POLYGON_OFFSET_LINE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return is_drawn;
}

bool paint_normals(const painting *with, float length) {
    return glaze(with, PAINT_NORMALS, SKEL_NONE, (brush){.color = {{0.05f, 0.75f, 0.6f, 0.85f}}, .length = length});
}

static int entry_of(const skel_skin *skin, int joint) {
    for (int entry = 0; entry < skel_skin_entry_count(skin); entry++)
        if (skel_skin_joint(skin, entry) == joint) return entry;
    return SKEL_NONE;
}

bool paint_weights(const painting *with) {
    const skel_asset *asset = with->subject->asset;
    bool is_drawn = true;
    for (int i = 0; is_drawn && i < skel_asset_instance_count(asset); i++) {
        const skel_instance instance = skel_asset_instance(asset, i);
        if (!skel_mesh_view(skel_asset_mesh(asset, instance.mesh)).influences) continue;
        const brush values = {.entry = entry_of(instance.skin, with->subject->selected),
                              .entry_count = skel_skin_entry_count(instance.skin)};
        if (values.entry != SKEL_NONE || instance.node == with->subject->selected)
            is_drawn = glaze(with, PAINT_WEIGHTS, i, values);
    }
    return is_drawn;
}

static bool stroke_selection(const void *user, vec2s shift) {
    const painting *with = user;
    const skel_asset *asset = with->subject->asset;
    bool is_drawn = true;
    for (int i = 0; is_drawn && i < skel_asset_instance_count(asset); i++)
        if (skel_asset_instance(asset, i).node == with->subject->selected)
            is_drawn = stroke(with, PAINT_FLAT, i, (brush){.color = {{1, 0.44f, 0.05f, 1}}, .shift = shift});
    return is_drawn;
}

bool paint_outline(const painting *with, vec2s outline) {
    return outline_draw(stroke_selection, with, outline);
}

bool paint_ghost(const painting *with) {
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    const bool is_drawn = glaze(with, PAINT_GHOST, SKEL_NONE, (brush){0});
    glDisable(GL_CULL_FACE);
    return is_drawn;
}

int paint_pick(const painting *with, vec2s place) {
    /* One pixel, which covers so little of the picture that its samples all see the same. */
    const float zoom = 2e4f;
    painting close_up = *with;
    mat4s lens = glms_mat4_identity(), clip_from_view;
    lens.m00 = lens.m11 = zoom;
    lens.m30 = -zoom * place.x;
    lens.m31 = -zoom * place.y;
    memcpy(clip_from_view.raw, with->view.clip_from_view, sizeof clip_from_view.raw);
    clip_from_view = glms_mat4_mul(lens, clip_from_view);
    memcpy(close_up.view.clip_from_view, clip_from_view.raw, sizeof clip_from_view.raw);

    uint8_t id[4] = {0};
    if (!canvas_begin(&with->kit->pixel, 1, 1, (const float[4]){0})) return SKEL_NONE;
    glDisable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_DEPTH_TEST);
    stroke(&close_up, PAINT_IDS, SKEL_NONE, (brush){0});
    canvas_finish(&with->kit->pixel);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, id);
    const int instance = id[0] | id[1] << 8 | id[2] << 16;
    return id[3] == 255 && instance < skel_asset_instance_count(with->subject->asset) ? instance : SKEL_NONE;
}
