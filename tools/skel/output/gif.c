/* Each frame has its own palette, which giflib finds. */
#include "animation.h"

#include "base/text.h"

#include <gif_lib.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The last colour is the clear one. */
enum { COLORS = 256, CLEAR = COLORS - 1 };

static int write_bytes(GifFileType *file, const GifByteType *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, file->UserData); /* output_write finds a failure, and knows its cause */
    return count;
}

static const Uint8 *pixel_at(const SDL_Surface *picture, size_t index) {
    const size_t width = (size_t)picture->w;
    return (const Uint8 *)picture->pixels + index / width * (size_t)picture->pitch +
           index % width * picture->format->BytesPerPixel;
}

/* giflib's colours have five bits. The mean of its pixels gives each all eight, so that white stays white. */
static void refine(GifByteType *const planes[3], const GifByteType *indices, size_t count, GifColorType *palette) {
    uint64_t sums[COLORS][4] = {{0}};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 4; k++) sums[indices[i]][k] += k < 3 ? planes[k][i] : 1;
    for (int i = 0; i < COLORS; i++) {
        const uint64_t *sum = sums[i], pixels = sum[3] ? sum[3] : 1, half = pixels / 2;
        palette[i] = (GifColorType){(GifByteType)((sum[0] + half) / pixels), (GifByteType)((sum[1] + half) / pixels),
                                    (GifByteType)((sum[2] + half) / pixels)};
    }
}

static GifByteType nearest_in(const GifColorType *palette, int red, int green, int blue) {
    int best = 0, least = INT_MAX;
    for (int i = 0; i < CLEAR; i++) {
        const int r = palette[i].Red - red, g = palette[i].Green - green, b = palette[i].Blue - blue;
        if (r * r + g * g + b * b >= least) continue;
        least = r * r + g * g + b * b;
        best = i;
    }
    return (GifByteType)best;
}

/* giflib gives a pixel the colour of its box, which for a small patch such as a face can be far off. With refine, this
 * is a step of k-means. Colours that agree in six bits share their search. */
static void reassign(GifByteType *const planes[3], GifByteType *indices, size_t count, const GifColorType *palette) {
    enum { CELLS = 1 << 18 };
    GifByteType *known = memset(NEW(GifByteType, CELLS), CLEAR, CELLS);
    for (size_t i = 0; i < count; i++) {
        GifByteType *cell = &known[planes[0][i] >> 2 << 12 | planes[1][i] >> 2 << 6 | planes[2][i] >> 2];
        if (indices[i] == CLEAR) continue;
        if (*cell == CLEAR) *cell = nearest_in(palette, planes[0][i], planes[1][i], planes[2][i]);
        indices[i] = *cell;
    }
    free(known);
}

static bool quantize(const SDL_Surface *picture, GifByteType *indices, GifColorType *palette) {
    const size_t count = (size_t)picture->w * (size_t)picture->h;
    GifByteType *all = NEW(GifByteType, 3 * count), *planes[3] = {all, all + count, all + 2 * count};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) planes[k][i] = pixel_at(picture, i)[k];
    const bool is_done = GifQuantizeBuffer((unsigned)picture->w, (unsigned)picture->h, &(int){CLEAR}, planes[0],
                                           planes[1], planes[2], indices, palette) == GIF_OK;
    for (size_t i = 0; picture->format->Amask && i < count; i++)
        if (pixel_at(picture, i)[3] < 128) indices[i] = CLEAR;
    refine(planes, indices, count, palette);
    for (int step = 0; step < 3; step++) {
        reassign(planes, indices, count, palette);
        refine(planes, indices, count, palette);
    }
    free(all);
    return is_done;
}

static bool put_frame(GifFileType *file, const SDL_Surface *picture, int centiseconds) {
    const bool has_alpha = picture->format->Amask != 0;
    const GraphicsControlBlock control = {has_alpha ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false, centiseconds,
                                          has_alpha ? CLEAR : NO_TRANSPARENT_COLOR};
    GifByteType packed[4], *indices = NEW(GifByteType, (size_t)picture->w * (size_t)picture->h);
    GifColorType palette[COLORS];
    const bool is_put =
        quantize(picture, indices, palette) &&
        EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, packed), packed) &&
        EGifPutImageDesc(file, 0, 0, picture->w, picture->h, false, &(ColorMapObject){COLORS, 8, false, palette}) &&
        EGifPutLine(file, indices, picture->w * picture->h);
    free(indices);
    return is_put;
}

/* Netscape's extension with a count of 0 loops for ever. */
static bool put_header(GifFileType *file, const animation *plan) {
    EGifSetGifVersion(file, true);
    return EGifPutScreenDesc(file, plan->width, plan->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) && EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(file, 3, (const GifByteType[]){1, 0, 0}) && EGifPutExtensionTrailer(file);
}

/* Ends are rounded, and not lengths, so that the whole keeps its time. */
static int centiseconds_of(const animation *plan, int frame) {
    const double length = round(100 * (frame + 1) * plan->frame_gap) - round(100 * frame * plan->frame_gap);
    return (int)fmin(fmax(length, 2), UINT16_MAX);
}

static bool cannot_encode(int cause) {
    return report_error(NULL, "cannot encode a GIF: %s", GifErrorString(cause ? cause : E_GIF_ERR_NOT_ENOUGH_MEM));
}

bool write_gif(FILE *stream, const void *contents) {
    const animation *plan = contents;
    GifFileType *file = allocated(EGifOpen(stream, write_bytes, NULL));
    bool is_written = put_header(file, plan) || cannot_encode(file->Error);
    for (int frame = 0; is_written && frame < plan->frame_count; frame++) {
        SDL_Surface *picture = plan->take(plan->user, frame);
        is_written = picture && (put_frame(file, picture, centiseconds_of(plan, frame)) || cannot_encode(file->Error));
        SDL_FreeSurface(picture);
    }
    EGifCloseFile(file, NULL);
    return is_written;
}
