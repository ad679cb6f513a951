/* Puts the studio's lights, or the scene's, into view space. */
#ifndef SKEL_GL_LIGHTS_H
#define SKEL_GL_LIGHTS_H

#include "gpu/context.h"
#include "gpu/space.h"

enum { MOST_PANELS = 4 };

/* The uniform block of lighting.glsl. */
typedef struct lighting {
    mat4s shadow_from_view[SKEL_GL_MAX_SHADOWS];
    float shadow_texel[SKEL_GL_MAX_SHADOWS];
    vec4s sky[9], ambient, fog, up;
    struct packed_panel {
        vec4s axis, across, along, color;
    } panels[MOST_PANELS];
    int32_t lamp_count, shadow_count, in_studio, linear_output, orthographic;
    float shadow_size, fog_start;
    int32_t shadow_taps, panel_count, unused[3];
    struct packed_lamp {
        vec4s place, color, attenuation, axis, cone;
    } lamps[SKEL_GL_MAX_LIGHTS];
} lighting;

/* Fills in all but the shadows' matrices and sizes. The first `shadow_count` lamps are those that can cast one. */
void skel_gl_lights_gather(const skel_gl_scene *scene, const skel_gl_view *view, lighting *out);

#endif
