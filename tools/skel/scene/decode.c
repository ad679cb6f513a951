#include "decode.h"

#include "base/allocate.h"
#include "load/image_format.h"

#include <SDL_image.h>
#include <png.h>
#include <stdbool.h>

/* ---- PNG, through libpng itself: SDL_image loses the clear colour of a grey or 16-bit image ---- */

static void fail_png(png_structp png, const char *message) {
    SDL_SetError("%s", message);
    png_longjmp(png, 1);
}

/* These are about the colour profiles and notes that paint programs write, none of which are used. */
static void ignore_png_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

static void read_png_bytes(png_structp png, png_bytep buffer, size_t size) {
    if (SDL_RWread(png_get_io_ptr(png), buffer, 1, size) != size) png_error(png, "the file is cut off");
}

/* Whatever it has put in `*surface` is the caller's to free, also if it fails. */
static bool read_png(png_structp png, png_infop info, SDL_Surface **surface) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    const int width = (int)png_get_image_width(png, info), height = (int)png_get_image_height(png, info);
    SDL_Surface *made = *surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
    for (int pass = 0; made && pass < passes; pass++)
        for (int y = 0; y < height; y++)
            png_read_row(png, (uint8_t *)made->pixels + (size_t)y * (size_t)made->pitch, NULL);
    return made != NULL;
}

static SDL_Surface *decode_png(SDL_RWops *file) {
    png_structp png = allocated(png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail_png, ignore_png_warning));
    png_infop info = allocated(png_create_info_struct(png));
    png_set_read_fn(png, file, read_png_bytes);
    SDL_Surface *surface = NULL;
    const bool is_read = read_png(png, info, &surface);
    png_destroy_read_struct(&png, &info, NULL);
    if (is_read) return surface;
    SDL_FreeSurface(surface);
    return NULL;
}

/* ---- The rest, through SDL_image ---- */

/* Frees the surface that it is given, and passes NULL on. */
static SDL_Surface *to_rgba(SDL_Surface *surface) {
    if (!surface) return NULL;
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(surface);
    return converted;
}

/* SDL_image takes the fourth byte of a pixel for alpha, even where the header says that it is only padding. */
static SDL_Surface *decode_tga(SDL_RWops *file, const uint8_t *header) {
    enum { BITS_PER_PIXEL = 16, DESCRIPTOR = 17, ALPHA_BITS = 0x0F };
    SDL_Surface *surface = to_rgba(IMG_LoadTGA_RW(file));
    if (!surface || header[BITS_PER_PIXEL] != 32 || header[DESCRIPTOR] & ALPHA_BITS) return surface;
    uint8_t *rgba = surface->pixels;
    for (size_t i = 0; i < (size_t)surface->w * (size_t)surface->h; i++) rgba[4 * i + 3] = 0xFF;
    return surface;
}

SDL_Surface *decode_image(const uint8_t *bytes, size_t size) {
    const char *flaw = image_flaw(bytes, size);
    if (flaw) {
        SDL_SetError("%s", flaw);
        return NULL;
    }
    SDL_RWops *file = allocated(SDL_RWFromConstMem(bytes, (int)SDL_min(size, (size_t)SDL_MAX_SINT32)));
    SDL_Surface *surface = IMG_isPNG(file)             ? decode_png(file)
                           : image_is_tga(bytes, size) ? decode_tga(file, bytes)
                                                       : to_rgba(IMG_Load_RW(file, false));
    SDL_RWclose(file);
    return surface;
}
