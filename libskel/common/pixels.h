/* What drawing and converting both make of an image's pixels, so that a converted model looks like its source. */
#ifndef SKEL_PIXELS_H
#define SKEL_PIXELS_H

#include <skel/material.h>

#include <math.h>

/* Which values some channel takes, from the narrowest class to the widest. */
typedef enum spread { SPREAD_FULL, SPREAD_BINARY, SPREAD_ANY } spread;

static inline size_t pixel_count(const skel_pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

static inline int channel_at(const skel_pixels *pixels, int x, int y, int channel) {
    return pixels->rgba[4 * ((size_t)y * (size_t)pixels->width + (size_t)x) + (size_t)channel];
}

/* A cut-out has partial values only along its edges, so they are few beside the clear and the solid ones. */
static inline spread spread_of(const skel_pixels *pixels, int channel) {
    size_t counts[256] = {0}, total = pixel_count(pixels), clear = 0, solid = 0;
    for (size_t i = 0; i < total; i++) counts[pixels->rgba[4 * i + (size_t)channel]]++;
    if (counts[255] == total) return SPREAD_FULL;
    for (int i = 0; i < 16; i++) {
        clear += counts[i];
        solid += counts[255 - i];
    }
    return 4 * (total - clear - solid) <= (clear < solid ? clear : solid) ? SPREAD_BINARY : SPREAD_ANY;
}

/* A normal map in tangent space is mostly blue. Artists also use colour pictures as heights. */
static inline bool looks_like_normals(const skel_pixels *pixels) {
    size_t blue = 0, total = pixel_count(pixels);
    for (const uint8_t *pixel = pixels->rgba; pixel < pixels->rgba + 4 * total; pixel += 4)
        blue += pixel[2] > 160 && pixel[2] > pixel[0] + 16 && pixel[2] > pixel[1] + 16;
    return 2 * blue > total;
}

/* The rise over one pixel along (dx, dy), from black to white as 1. It is one-sided at the image's borders. */
static inline float slope_at(const skel_pixels *pixels, int x, int y, int dx, int dy) {
    int x0 = x > 0 ? x - dx : x, x1 = x + 1 < pixels->width ? x + dx : x;
    int y0 = y > 0 ? y - dy : y, y1 = y + 1 < pixels->height ? y + dy : y;
    int run = x1 - x0 + y1 - y0, rise = 0;
    for (int channel = 0; channel < 3; channel++)
        rise += channel_at(pixels, x1, y1, channel) - channel_at(pixels, x0, y0, channel);
    return run ? (float)rise / (float)(3 * 255 * run) : 0;
}

static inline void normals_from_heights(const skel_pixels *heights, uint8_t *out) {
    /* No file says how high white is. This many pixels gives a like relief at any resolution. */
    const float relief = fmaxf((float)heights->width / 128, 4);
    for (int y = 0; y < heights->height; y++)
        for (int x = 0; x < heights->width; x++, out += 4) {
            const float normal[] = {-relief * slope_at(heights, x, y, 1, 0), relief * slope_at(heights, x, y, 0, 1), 1};
            const float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + 1);
            for (int i = 0; i < 3; i++) out[i] = (uint8_t)(128.5f + 127 * normal[i] / length);
            out[3] = 255;
        }
}

#endif
