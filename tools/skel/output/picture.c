#include "picture.h"

#include "base/text.h"
#include "output.h"

#include <SDL_image.h>

static bool write_png(FILE *stream, const void *surface) {
    /* A failure of the stream is left for output_write, which knows its cause. */
    return IMG_SavePNG_RW((SDL_Surface *)surface, allocated(SDL_RWFromFP(stream, SDL_FALSE)), true) == 0 ||
           ferror(stream) || report_error(NULL, "cannot encode a PNG: %s", SDL_GetError());
}

bool picture_write_png(FILE *stream, const skel_pixels *pixels) {
    SDL_Surface *surface = allocated(SDL_CreateRGBSurfaceWithFormatFrom(
        (void *)pixels->rgba, pixels->width, pixels->height, 32, 4 * pixels->width, SDL_PIXELFORMAT_RGBA32));
    bool written = write_png(stream, surface);
    SDL_FreeSurface(surface);
    return written;
}

SDL_Surface *picture_create(int width, int height, bool with_alpha) {
    Uint32 format = with_alpha ? SDL_PIXELFORMAT_RGBA32 : SDL_PIXELFORMAT_RGB24;
    return allocated(SDL_CreateRGBSurfaceWithFormat(0, width, height, SDL_BITSPERPIXEL(format), format));
}

bool picture_save_png(const char *path, const SDL_Surface *picture) {
    return output_write(path, write_png, picture);
}
