#include "picture.h"

#include "support/check.h"

#include <SDL_image.h>

SDL_Surface *picture;

void look_at(const char *path) {
    SDL_Surface *loaded = IMG_Load(path);
    assert_non_null(loaded);
    SDL_FreeSurface(picture);
    picture = SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(loaded);
}

uint32_t argb_at(int x, int y) {
    return ((const uint32_t *)picture->pixels)[y * picture->w + x];
}
