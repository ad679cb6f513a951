/* The rules of skel_opacity, for every renderer. */
#ifndef SKEL_OPACITY_H
#define SKEL_OPACITY_H

#include <skel/material.h>

static inline bool goes_by_color(const skel_material *material) {
    return material->opacity == SKEL_OPACITY_COLOR || material->opacity == SKEL_OPACITY_INVERSE_COLOR;
}

static inline bool is_glass(const skel_material *material) {
    return material->opacity == SKEL_OPACITY_GLASS || material->opacity == SKEL_OPACITY_BLENDED_GLASS;
}

/* Whether opacity is the alpha of the base layer. */
static inline bool goes_by_base(const skel_material *material) {
    return material->opacity == SKEL_OPACITY_BLEND || material->opacity == SKEL_OPACITY_MASK ||
           material->opacity == SKEL_OPACITY_BLENDED_GLASS;
}

/* Opacity is `bias` + dot(`weights`, the value of the map that decides it). */
typedef struct opacity_line {
    float bias, weights[4];
} opacity_line;

static inline opacity_line opacity_line_of(const skel_material *material) {
    const skel_opacity rule = material->opacity;
    if (goes_by_base(material)) return (opacity_line){0, {0, 0, 0, 1}};
    if (rule == SKEL_OPACITY_SOLID || is_glass(material)) return (opacity_line){.bias = 1};
    const bool is_inverse = rule == SKEL_OPACITY_INVERSE_ALPHA || rule == SKEL_OPACITY_INVERSE_COLOR;
    const float bias = is_inverse ? 1 : 0, k = is_inverse ? -material->transparency : material->transparency;
    if (!goes_by_color(material)) return (opacity_line){bias, {0, 0, 0, k}};
    return (opacity_line){bias, {0.212671f * k, 0.715160f * k, 0.072169f * k, 0}}; /* the luminance */
}

#endif
