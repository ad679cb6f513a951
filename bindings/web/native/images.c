/* Turns the images of COLLADA's and FBX's materials into the kinds that a glTF renderer takes. */
#include "host.h"

#include "pixels.h"

#include <stdlib.h>
#include <string.h>

/* What is drawn: from 0 to 1, by the rules of skel_opacity. `pixel` is of the map that decides it. */
static float opacity_of(const skel_material *material, const uint8_t pixel[4]) {
    const skel_opacity rule = material->opacity;
    const bool is_base = rule == SKEL_OPACITY_BLEND || rule == SKEL_OPACITY_MASK;
    const float *color = material->maps[is_base ? SKEL_MAP_DIFFUSE : SKEL_MAP_TRANSPARENT].color;
    float value[4];
    for (int i = 0; i < 4; i++) value[i] = color[i] * (float)pixel[i] / 255;
    if (is_base) return value[3];
    const bool by_color = rule == SKEL_OPACITY_COLOR || rule == SKEL_OPACITY_INVERSE_COLOR;
    const float amount = material->transparency *
                         (by_color ? 0.212671f * value[0] + 0.715160f * value[1] + 0.072169f * value[2] : value[3]);
    return rule == SKEL_OPACITY_INVERSE_ALPHA || rule == SKEL_OPACITY_INVERSE_COLOR ? 1 - amount : amount;
}

/* Replaces each channel of each pixel by its opacity. */
EXPORT(spread, web_image_to_opacity, const skel_material *material, uint8_t *rgba, int width, int height) {
    const skel_pixels pixels = {.width = width, .height = height, .rgba = rgba};
    for (uint8_t *pixel = rgba; pixel < rgba + 4 * pixel_count(&pixels); pixel += 4)
        memset(pixel, (int)(255 * fminf(fmaxf(opacity_of(material, pixel), 0), 1) + 0.5f), 4);
    return spread_of(&pixels, 0);
}

/* Makes a normal map of a bump map, unless it is one. */
EXPORT(bool, web_image_to_normals, const skel_material *material, uint8_t *rgba, int width, int height) {
    const skel_pixels pixels = {.width = width, .height = height, .rgba = rgba};
    if (material->bump != SKEL_BUMP_HEIGHTS && looks_like_normals(&pixels)) return true;
    uint8_t *normals = web_allocate(pixel_count(&pixels), 4);
    if (!normals) return false;
    normals_from_heights(&pixels, normals);
    memcpy(rgba, normals, 4 * pixel_count(&pixels));
    free(normals);
    return true;
}
