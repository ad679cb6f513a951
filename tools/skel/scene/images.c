#include "images.h"

#include "base/text.h"
#include "decode.h"

/* A picture of 16,384 by 16,384 pixels, with room to align it. */
static const size_t LARGEST_BLOCK = (size_t)4 * 16384 * 16385;

static void *limited_malloc(size_t size) {
    return size <= LARGEST_BLOCK ? malloc(size) : NULL;
}

void images_start(void) {
    SDL_SetMemoryFunctions(limited_malloc, calloc, realloc, free);
}

SDL_Surface *image_load(const skel_image *image) {
    if (image->bytes) return decode_image(image->bytes, image->size);
    size_t size = 0;
    SDL_RWops *file = SDL_RWFromFile(image->path, "rb");
    uint8_t *bytes = file ? SDL_LoadFile_RW(file, &size, true) : NULL;
    SDL_Surface *surface = bytes ? decode_image(bytes, size) : NULL;
    SDL_free(bytes);
    return surface;
}

/* Frees the surface that it is given, and passes NULL on. */
static SDL_Surface *shrink_to(int max_size, SDL_Surface *surface) {
    if (!surface || (surface->w <= max_size && surface->h <= max_size)) return surface;
    SDL_Surface *smaller = SDL_CreateRGBSurfaceWithFormat(0, SDL_min(surface->w, max_size),
                                                          SDL_min(surface->h, max_size), 32, SDL_PIXELFORMAT_RGBA32);
    if (smaller && SDL_SoftStretchLinear(surface, NULL, smaller, NULL) != 0) {
        SDL_FreeSurface(smaller);
        smaller = NULL;
    }
    SDL_FreeSurface(surface);
    return smaller;
}

SDL_Surface *image_read(scene *subject, const skel_image *image) {
    if (!image->path && !image->bytes) return NULL; /* loading has already warned of it */
    SDL_Surface *surface = image_load(image);
    if (surface && image->path) path_list_add(&subject->files, image->path);
    if (!surface)
        scene_warn(subject, "image",
                   text_format("the image \"%s\" cannot be read (%s), so the plain material shows",
                               image->path ? image->path : image->name, SDL_GetError()));
    return surface;
}

SDL_Surface **images_read_all(scene *subject, SDL_atomic_t *is_cancelled) {
    SDL_Surface **pictures = NEW(SDL_Surface *, skel_asset_image_count(subject->asset));
    for (int i = 0; i < skel_asset_image_count(subject->asset) && !SDL_AtomicGet(is_cancelled); i++) {
        const skel_image image = skel_asset_image(subject->asset, i);
        pictures[i] = image_read(subject, &image);
    }
    return pictures;
}

void images_free_all(const scene *subject, SDL_Surface **pictures) {
    for (int i = 0; pictures && i < skel_asset_image_count(subject->asset); i++) SDL_FreeSurface(pictures[i]);
    free(pictures);
}

/* The caller frees it, which for one that was read ahead only gives a reference back. */
static SDL_Surface *fetch(const image_decoder *decoder, const skel_image *image) {
    if (!decoder->read_ahead) return image_read(decoder->subject, image);
    int index = 0;
    while (skel_asset_image(decoder->subject->asset, index).name != image->name) index++;
    if (decoder->read_ahead[index]) decoder->read_ahead[index]->refcount++;
    return decoder->read_ahead[index];
}

bool image_decode(void *user, const skel_image *image, int max_size, skel_pixels *out) {
    image_decoder *decoder = user;
    SDL_FreeSurface(decoder->latest);
    SDL_Surface *surface = fetch(decoder, image);
    if (surface && SDL_max(surface->w, surface->h) > max_size)
        scene_warn(decoder->subject, "image",
                   text_format("the image \"%s\" is shrunk to the limit of %d pixels a side", image->name, max_size));
    surface = decoder->latest = shrink_to(max_size, surface);
    if (!surface) return false;
    *out = (skel_pixels){.width = surface->w, .height = surface->h, .rgba = surface->pixels};
    return true;
}
