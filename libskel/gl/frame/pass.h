/* Sends models to OpenGL, as the camera or a light sees them. */
#ifndef SKEL_GL_PASS_H
#define SKEL_GL_PASS_H

#include "model/model.h"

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
void skel_gl_pass_draw(const pass *self, const batch *group, skel_part part, record_range copies);

/* The same for a blended part: of each copy the back faces, and then the front ones. */
void skel_gl_pass_draw_sides(const pass *self, const batch *group, skel_part part, record_range copies);

/* Says which faces are the fronts of copies with that winding, and culls the others unless they are wanted. */
void skel_gl_pass_face(const pass *self, winding turn, bool back_faces);

#endif
