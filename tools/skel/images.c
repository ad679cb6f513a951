#include "images.h"

#include "text.h"

#include <SDL_image.h>
#include <sys/stat.h>

/* A picture of 16,384 by 16,384 pixels, with room to align it. */
static const size_t LARGEST_BLOCK = (size_t)4 * 16384 * 16385;

static void *limited_malloc(size_t size) {
    return size <= LARGEST_BLOCK ? malloc(size) : NULL;
}

void images_start(void) {
    SDL_SetMemoryFunctions(limited_malloc, calloc, realloc, free);
}

/* libpng prints its own complaints about the colour profiles and notes that paint programs write, none of which SDL
 * uses. So this keeps only the chunks of a PNG that make its pixels, and returns the size that is left. */
static size_t drop_png_notes(uint8_t *bytes, size_t size) {
    enum { SIGNATURE = 8, CHUNK_FRAME = 12, IS_OPTIONAL = 0x20 };
    if (size < SIGNATURE || memcmp(bytes, "\x89PNG\r\n\x1A\n", SIGNATURE) != 0) return size;
    size_t kept = SIGNATURE;
    for (size_t at = SIGNATURE, length; size - at >= CHUNK_FRAME; at += length) {
        uint32_t stated;
        memcpy(&stated, bytes + at, sizeof stated);
        length = CHUNK_FRAME + SDL_min(SDL_SwapBE32(stated), size - at - CHUNK_FRAME);
        const uint8_t *type = bytes + at + sizeof stated;
        if (type[0] & IS_OPTIONAL && memcmp(type, "tRNS", 4) != 0) continue;
        memmove(bytes + kept, bytes + at, length);
        kept += length;
    }
    return kept;
}

static SDL_Surface *decode(const uint8_t *bytes, size_t size) {
    SDL_RWops *file = SDL_RWFromConstMem(bytes, (int)SDL_min(size, (size_t)SDL_MAX_SINT32));
    if (!file) return NULL;
    /* Names lie and embedded images have none, so the bytes decide. TGA alone has no signature to know it by. */
    SDL_Surface *surface = IMG_Load_RW(file, false);
    if (!surface && SDL_RWseek(file, 0, RW_SEEK_SET) == 0) {
        char cause[256];
        SDL_GetErrorMsg(cause, sizeof cause);
        surface = IMG_LoadTGA_RW(file);
        SDL_SetError("%s", cause);
    }
    SDL_RWclose(file);
    return surface;
}

static SDL_Surface *read_surface(const skel_image *image) {
    SDL_RWops *file = image->bytes ? SDL_RWFromConstMem(image->bytes, (int)SDL_min(image->size, (size_t)SDL_MAX_SINT32))
                                   : SDL_RWFromFile(image->path, "rb");
    size_t size = 0;
    uint8_t *bytes = file ? SDL_LoadFile_RW(file, &size, true) : NULL;
    if (bytes && !size) SDL_SetError("the file is empty");
    SDL_Surface *surface = bytes && size ? decode(bytes, drop_png_notes(bytes, size)) : NULL;
    SDL_free(bytes);
    return surface;
}

/* These two free the surface that they are given, and pass NULL on. */

static SDL_Surface *to_rgba(SDL_Surface *surface) {
    if (!surface) return NULL;
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(surface);
    return converted;
}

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

SDL_Surface *image_load(const skel_image *image) {
    return to_rgba(read_surface(image));
}

/* Importing goes by a file's name, so only here does a damaged one show. Says which file it took, in `message`. */
static SDL_Surface *load_namesake(const char *path, char **message) {
    static const char *const endings[] = {"png", "tga", "jpg", "jpeg"};
    const char *dot = path ? strrchr(path, '.') : NULL;
    SDL_Surface *surface = NULL;
    for (size_t i = 0; dot && !strchr(dot, '/') && !surface && i < COUNT_OF(endings); i++) {
        char *other = text_format("%.*s.%s", (int)(dot - path), path, endings[i]);
        struct stat status; /* a link could lead out of the model's folder */
        if (strcmp(other, path) != 0 && lstat(other, &status) == 0 && S_ISREG(status.st_mode))
            surface = image_load(&(skel_image){.path = other});
        if (surface) text_append(message, ", so \"%s\" shows, though a bake would not take it", other);
        free(other);
    }
    return surface;
}

SDL_Surface *image_read(scene *subject, const skel_image *image) {
    if (!image->path && !image->bytes) return NULL; /* loading has already warned of it */
    SDL_Surface *surface = image_load(image);
    if (surface) return surface;
    char *message =
        text_format("the image \"%s\" cannot be read (%s)", image->path ? image->path : image->name, SDL_GetError());
    surface = load_namesake(image->path, &message);
    if (!surface) text_append(&message, ", so the plain material shows");
    scene_warn(subject, "image", message);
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
    SDL_Surface *surface = decoder->latest = shrink_to(max_size, fetch(decoder, image));
    if (!surface) return false;
    *out = (skel_pixels){.width = surface->w, .height = surface->h, .rgba = surface->pixels};
    return true;
}
