/* One frame. scene.c orders it, lights.c and shadows.c light it, blended.c sorts what shows through, and draw.c sends
 * it all to OpenGL. */
#ifndef SKEL_GL_DRAW_H
#define SKEL_GL_DRAW_H

#include "model.h"

/* The camera, or a light that casts shadows. */
typedef struct eye {
    mat4s view_from_world, clip_from_view;
    bool reverses_depth; /* nearer things get greater depths */
} eye;

/* One model as one eye sees it. */
typedef struct pass {
    skel_gl_model *model;
    mat4s view_from_model, clip_from_view;
    bool mirrors;         /* the way to the screen reverses windings */
    const program *bound; /* the one that has the two matrices */
    skel_gl_stats *stats;
} pass;

eye skel_gl_camera(const skel_gl_view *view);

/* Binds the model's own tables. */
pass skel_gl_pass_begin(const skel_gl_object *object, const eye *from, skel_gl_stats *stats);

/* The same, and culls the model. `instance` may be SKEL_NONE. */
pass skel_gl_pass_begin_culled(const skel_gl_object *object, const eye *from, int instance, skel_gl_stats *stats);

/* Binds a program and a batch's geometry and palettes. */
void skel_gl_pass_bind(pass *self, const program *variant, const batch *group);

/* Draws a part of the bound batch for a run of records. */
void skel_gl_pass_draw(const pass *self, const batch *group, skel_part part, run copies);

/* The same for a blended part: of each copy the back faces, and then the front ones. */
void skel_gl_pass_draw_sides(const pass *self, const batch *group, skel_part part, run copies);

/* Says which faces are the fronts of copies with that winding, and culls the others unless they are wanted. */
void skel_gl_pass_face(const pass *self, winding turn, bool back_faces);

/* Sorts the blended surfaces of models that have been culled for `camera`. Culling them again does not undo that. */
void skel_gl_blended_sort(const skel_gl_scene *scene, const eye *camera);

void skel_gl_blended_draw(const skel_gl_scene *scene, const eye *camera, bool back_faces, skel_gl_stats *stats);

/* ---- Lights ---- */

/* The uniform block of lighting.glsl. */
typedef struct lighting {
    mat4s shadow_from_view[SKEL_GL_MAX_SHADOWS];
    float shadow_texel[SKEL_GL_MAX_SHADOWS];
    vec4s sky[9], ambient, fog;
    int32_t lamp_count, shadow_count, in_studio, linear_output, orthographic;
    float shadow_size, fog_start;
    int32_t shadow_taps;
    struct packed_lamp {
        vec4s place, color, attenuation, axis, cone;
    } lamps[SKEL_GL_MAX_LIGHTS];
} lighting;

/* Fills in all but the shadows' matrices and sizes. The first `shadow_count` lamps are those that can cast one. */
void skel_gl_lights_gather(const skel_gl_scene *scene, const skel_gl_view *view, lighting *out);

/* Draws the shadow maps and fills in the rest of `lights`. */
void skel_gl_shadows_draw(const skel_gl_scene *scene, const skel_gl_view *view, lighting *lights, skel_gl_stats *stats);

void skel_gl_shadows_bind(const skel_gl_renderer *renderer);

#endif
