/* Turns the images of COLLADA's and FBX's materials into the kinds that a glTF renderer takes. */
#include "host.h"

#include "opacity.h"
#include "pixels.h"

#include <stdlib.h>
#include <string.h>

/* Takes the image of the map that decides opacity, and replaces each channel of each pixel by that. */
EXPORT(spread, web_image_to_opacity, const skel_material *material, uint8_t *rgba, int width, int height) {
    const skel_pixels pixels = {.width = width, .height = height, .rgba = rgba};
    const opacity_line line = opacity_line_of(material);
    const float *color = material->maps[goes_by_base(material) ? SKEL_MAP_DIFFUSE : SKEL_MAP_TRANSPARENT].color;
    for (uint8_t *pixel = rgba; pixel < rgba + 4 * pixel_count(&pixels); pixel += 4) {
        float opacity = 255 * line.bias + 0.5f;
        for (int i = 0; i < 4; i++) opacity += line.weights[i] * color[i] * (float)pixel[i];
        memset(pixel, opacity >= 255 ? 255 : opacity > 0 ? (int)opacity : 0, 4);
    }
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
