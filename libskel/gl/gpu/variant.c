#include "variant.h"

#include "lighting.glsl.h"
#include "material.glsl.h"
#include "mesh.frag.h"
#include "mesh.vert.h"
#include "skinning.glsl.h"

#include <stdio.h>

/* In the order of their bits. */
static const char *const macros[FEATURE_BITS] = {"SKINNED",        "FURTHER_INFLUENCES",
                                                 "MORPHED",        "SKINNED_ON_CPU",
                                                 "LINES",          "COLORED",
                                                 "TANGENTS",       "BASE_IMAGE",
                                                 "GLOW_IMAGE",     "AMBIENT_IMAGE",
                                                 "SPECULAR_IMAGE", "OPACITY_IMAGE",
                                                 "BUMP_IMAGE",     "METALLIC",
                                                 "GOURAUD",        "FLAT",
                                                 "CUT_OUT",        "BLENDED",
                                                 "BASE_ALPHA",     "SHADOW",
                                                 "PAINTED",        "DUAL",
                                                 "GLASS"};

void skel_gl_variant_text(unsigned features, variant_text *out) {
    char *next = out->defines, *end = next + sizeof out->defines;
    next +=
        snprintf(next, (size_t)(end - next), "#define SKEL_INSTANCED\n#define MODEL %u\n", features >> FEATURE_BITS);
    for (int bit = 0; bit < FEATURE_BITS; bit++)
        next += snprintf(next, (size_t)(end - next), "#define %s %u\n", macros[bit], features >> bit & 1);

    if (features & FEATURE_PAINTED) {
        out->vertex = (shader_text){{out->defines, skinning_glsl, mesh_vert}};
        out->fragment = (shader_text){{NULL}};
    } else {
        out->vertex = (shader_text){{out->defines, skinning_glsl, lighting_glsl, material_glsl, mesh_vert}};
        out->fragment = (shader_text){{out->defines, lighting_glsl, material_glsl, mesh_frag}};
    }
}

const char *skel_gl_shader_preamble(bool es) {
    return es ? "#version 300 es\nprecision highp float;\nprecision highp int;\n" : "#version 330 core\n";
}

const char *skel_gl_lighting_text(void) {
    return lighting_glsl;
}
