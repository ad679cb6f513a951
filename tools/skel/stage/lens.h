/* From the model's space to the place where the stage's picture is shown. */
#ifndef SKEL_TOOL_LENS_H
#define SKEL_TOOL_LENS_H

#include "stage.h"
#include "ui/ui.h"

typedef struct lens {
    mat4s clip_from_model;
    ui_rect picture;
} lens;

static inline lens lens_of(const stage *set, ui_rect picture) {
    const viewpoint eye = stage_viewpoint(set, picture.w / picture.h);
    return (lens){glms_mat4_mul(eye.clip_from_view, eye.view_from_model), picture};
}

static inline vec4s to_clip(const lens *through, vec3s point) {
    return glms_mat4_mulv(through->clip_from_model, glms_vec4(point, 1));
}

static inline ui_point to_picture(const lens *through, vec4s clip) {
    const ui_rect picture = through->picture;
    return (ui_point){picture.x + picture.w * (1 + clip.x / clip.w) / 2,
                      picture.y + picture.h * (1 - clip.y / clip.w) / 2};
}

/* False for a point behind the camera's near plane. */
static inline bool project(const lens *through, vec3s point, ui_point *out) {
    const vec4s clip = to_clip(through, point);
    *out = to_picture(through, clip);
    return clip.z + clip.w > 0;
}

/* The part of it that is ahead of the camera. */
static inline void lens_line(const lens *through, vec3s from, vec3s to, ui_color color, float thickness) {
    vec4s a = to_clip(through, from), b = to_clip(through, to);
    const float a_ahead = a.z + a.w, b_ahead = b.z + b.w;
    if (!(a_ahead > 0 || b_ahead > 0)) return;
    if (a_ahead < 0 || b_ahead < 0) *(a_ahead < 0 ? &a : &b) = glms_vec4_lerp(a, b, a_ahead / (a_ahead - b_ahead));
    ui_line(to_picture(through, a), to_picture(through, b), color, thickness);
}

#endif
