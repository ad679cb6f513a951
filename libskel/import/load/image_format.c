#include "load/image_format.h"

#include <stdint.h>
#include <string.h>

typedef struct image_file {
    const unsigned char *bytes;
    uint64_t size;
} image_file;

/* In these two, bytes past the end count as 0. */

static uint64_t little(image_file file, uint64_t at, unsigned width) {
    uint64_t value = 0;
    while (width--) value = value << 8 | (at + width < file.size ? file.bytes[at + width] : 0);
    return value;
}

static uint64_t big(image_file file, uint64_t at, unsigned width) {
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++) value = value << 8 | little(file, at + i, 1);
    return value;
}

static bool has_at(image_file file, uint64_t at, const char *text) {
    return at + strlen(text) <= file.size && memcmp(file.bytes + at, text, strlen(text)) == 0;
}

/* ---- Whether a file that starts as one of a format goes on to its end ---- */

/* A chunk is its data's length, its type, the data and a checksum. */
static bool png_is_whole(image_file file) {
    for (uint64_t at = 8; at + 12 <= file.size; at += 12 + big(file, at, 4))
        if (has_at(file, at + 4, "IEND")) return true;
    return false;
}

/* A segment is skipped by its length, since it may hold a thumbnail with an end of its own. */
static bool jpeg_is_whole(image_file file) {
    enum { MARK = 0xFF, FIRST_SEGMENT = 0xC0, FIRST_RESTART = 0xD0, END_OF_IMAGE = 0xD9 };
    for (uint64_t at = 2; at + 2 <= file.size; at++) {
        if (file.bytes[at] != MARK) continue;
        const unsigned code = file.bytes[at + 1];
        if (code == END_OF_IMAGE) return true;
        const bool stands_alone =
            code < FIRST_SEGMENT || code == MARK || (code >= FIRST_RESTART && code < END_OF_IMAGE);
        if (!stands_alone) at += 1 + big(file, at + 2, 2);
    }
    return false;
}

static uint64_t gif_palette_size(uint64_t flags) {
    return flags & 0x80 ? (uint64_t)3 << ((flags & 7) + 1) : 0;
}

/* An extension or a picture is followed by blocks that each start with their length, down to an empty one. */
static bool gif_is_whole(image_file file) {
    uint64_t at = 13 + gif_palette_size(little(file, 10, 1));
    while (has_at(file, at, "!") || has_at(file, at, ",")) {
        at += has_at(file, at, "!") ? 2 : 11 + gif_palette_size(little(file, at + 9, 1));
        while (little(file, at, 1)) at += 1 + little(file, at, 1);
        at++;
    }
    return has_at(file, at, ";");
}

static bool webp_is_whole(image_file file) {
    return 8 + little(file, 4, 4) <= file.size;
}

/* Writers get the stated size of the file wrong, so this goes by its rows, which are padded to four bytes. */
static bool bmp_is_whole(image_file file) {
    enum { OLDEST_HEADER = 12, PLAIN = 0, BIT_FIELDS = 3 };
    const uint64_t start = little(file, 10, 4), compression = little(file, 30, 4);
    const bool is_oldest = little(file, 14, 4) == OLDEST_HEADER;
    if (start > file.size) return false;
    if (!is_oldest && compression != PLAIN && compression != BIT_FIELDS)
        return little(file, 34, 4) <= file.size - start;
    const uint64_t width = little(file, 18, is_oldest ? 2 : 4), bits = little(file, is_oldest ? 24 : 28, 2);
    const int64_t height = is_oldest ? (int64_t)little(file, 20, 2) : (int32_t)little(file, 22, 4);
    const uint64_t row = (width * bits + 31) / 32 * 4, rows = (uint64_t)(height < 0 ? -height : height);
    return row && rows <= (file.size - start) / row;
}

/* The header states the size of the largest level, or else of one of its rows. */
static bool dds_is_whole(image_file file) {
    enum { HEADER = 128, HAS_PITCH = 0x8, HAS_LINEAR_SIZE = 0x80000 };
    const uint64_t flags = little(file, 8, 4), stated = little(file, 20, 4), height = little(file, 12, 4);
    const uint64_t level = flags & HAS_LINEAR_SIZE ? stated : flags & HAS_PITCH ? stated * height : 1;
    return HEADER + level <= file.size;
}

/* The largest level comes last in the file, and first in the index. */
static bool ktx2_is_whole(image_file file) {
    const uint64_t start = little(file, 80, 8), length = little(file, 88, 8);
    return length && start <= file.size && length <= file.size - start;
}

/* ---- TGA, which has no signature ---- */

enum { TGA_HEADER = 18, TGA_INDEXED = 1, TGA_GREY = 3, TGA_RUNS = 8 };

bool image_is_tga(const void *bytes, size_t size) {
    const image_file file = {bytes, size};
    const uint64_t has_palette = little(file, 1, 1), type = little(file, 2, 1) & ~(uint64_t)TGA_RUNS;
    const uint64_t bits = little(file, 16, 1);
    return has_palette <= 1 && type >= TGA_INDEXED && type <= TGA_GREY && little(file, 12, 2) && little(file, 14, 2) &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

/* A packet's first byte has its count less one, and in its top bit whether one pixel stands for them all. */
static bool tga_is_whole(image_file file) {
    const uint64_t pixel_size = (little(file, 16, 1) + 7) / 8, pixels = little(file, 12, 2) * little(file, 14, 2);
    const uint64_t palette_size = little(file, 1, 1) * little(file, 5, 2) * ((little(file, 7, 1) + 7) / 8);
    uint64_t at = TGA_HEADER + little(file, 0, 1) + palette_size, done = 0;
    if (!(little(file, 2, 1) & TGA_RUNS)) return at + pixels * pixel_size <= file.size;
    while (done < pixels && at < file.size) {
        const uint64_t packet = file.bytes[at], count = (packet & 0x7F) + 1;
        at += 1 + pixel_size * (packet & 0x80 ? 1 : count);
        done += count;
    }
    return done >= pixels && at <= file.size;
}

/* ---- The formats ---- */

#define SIGNATURE(offset, text) offset, sizeof(text) - 1, text

static const struct image_format {
    size_t offset, length;
    const char *signature;
    bool (*is_whole)(image_file file); /* NULL where only a decoder can tell */
} formats[] = {
    {SIGNATURE(0, "\x89PNG\r\n\x1a\n"), png_is_whole},
    {SIGNATURE(0, "\xff\xd8\xff"), jpeg_is_whole},
    {SIGNATURE(0, "GIF87a"), gif_is_whole},
    {SIGNATURE(0, "GIF89a"), gif_is_whole},
    {SIGNATURE(8, "WEBPVP8"), webp_is_whole},
    {SIGNATURE(0, "BM"), bmp_is_whole},
    {SIGNATURE(0, "DDS \x7c\0\0\0"), dds_is_whole},
    {SIGNATURE(0, "\xabKTX 20\xbb"), ktx2_is_whole},
    {SIGNATURE(0, "\xabKTX 11\xbb"), NULL},
    {SIGNATURE(0, "II*\0"), NULL}, /* TIFF */
    {SIGNATURE(0, "MM\0*"), NULL},
    {SIGNATURE(0, "8BPS\0"), NULL},    /* Photoshop */
    {SIGNATURE(0, "gimp xcf "), NULL}, /* GIMP */
    {SIGNATURE(0, "v/1\x01"), NULL},   /* OpenEXR */
    {SIGNATURE(0, "#?RADIANCE"), NULL},
    {SIGNATURE(0, "#?RGBE"), NULL},
    {SIGNATURE(4, "ftypavif"), NULL},
    {SIGNATURE(0, "qoif\0"), NULL},
    {SIGNATURE(0, "\x0a\x05\x01"), NULL}, /* PCX */
    {SIGNATURE(0, "P2\n"), NULL},         /* PGM and PPM */
    {SIGNATURE(0, "P3\n"), NULL},
    {SIGNATURE(0, "P5\n"), NULL},
    {SIGNATURE(0, "P5 "), NULL},
    {SIGNATURE(0, "P6\n"), NULL},
    {SIGNATURE(0, "P6 "), NULL},
};

const char *image_flaw(const void *bytes, size_t size) {
    static const char cut_off[] = "the file is cut off or damaged";
    const image_file file = {bytes, size};
    if (!size) return "the file is empty";
    for (const struct image_format *each = formats; each < formats + sizeof formats / sizeof *formats; each++)
        if (each->offset + each->length <= size &&
            memcmp(file.bytes + each->offset, each->signature, each->length) == 0)
            return !each->is_whole || each->is_whole(file) ? NULL : cut_off;
    if (!image_is_tga(bytes, size)) return "the file is no image of a known format";
    return tga_is_whole(file) ? NULL : cut_off;
}
