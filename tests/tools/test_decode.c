/* The pixels of image files, and files that hold no whole image. */
#include "scene/decode.h"
#include "support/check.h"

#include <SDL_image.h>
#include <png.h>

typedef struct encoded {
    char *bytes;
    size_t size;
} encoded;

/* Frees the file. `rgba` has its two pixels. */
static void assert_decodes_to(encoded file, const char *rgba) {
    SDL_Surface *surface = decode_image((const uint8_t *)file.bytes, file.size);
    assert_non_null(surface);
    assert_memory_equal(surface->pixels, rgba, 8);
    SDL_FreeSurface(surface);
    free(file.bytes);
}

/* Two pixels wide, with one colour that is clear. */
static encoded keyed_png(int type, int depth, const char *row, png_color_16 clear) {
    encoded file;
    FILE *stream = open_memstream(&file.bytes, &file.size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, 2, 1, depth, type, PNG_INTERLACE_ADAM7, 0, 0);
    png_set_tRNS(png, info, NULL, 0, &clear);
    png_set_rows(png, info, (png_bytep[]){(png_bytep)row});
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return file;
}

static encoded copy_of(const void *bytes, size_t size) {
    return (encoded){memcpy(malloc(size), bytes, size), size};
}

TEST(the_clear_colour_of_a_png_holds_at_any_depth) {
    assert_decodes_to(keyed_png(PNG_COLOR_TYPE_GRAY, 8, "\x40\xff", (png_color_16){.gray = 0x40}),
                      "\x40\x40\x40\0\xff\xff\xff\xff");
    assert_decodes_to(keyed_png(PNG_COLOR_TYPE_GRAY, 1, "\x40", (png_color_16){.gray = 0}), "\0\0\0\0\xff\xff\xff\xff");
    assert_decodes_to(
        keyed_png(PNG_COLOR_TYPE_RGB, 16, "\x80\x80\0\0\0\0\x80\x81\0\0\0\0", (png_color_16){.red = 0x8080}),
        "\x80\0\0\0\x80\0\0\xff");
}

TEST(a_tga_has_alpha_only_if_its_header_says_so) {
    uint8_t file[26] = {[2] = 2, [12] = 2, [14] = 1, [16] = 32, [18] = 1, 2, 3, 0, 4, 5, 6, 7};
    assert_decodes_to(copy_of(file, sizeof file), "\3\2\1\xff\6\5\4\xff");
    file[17] = 8;
    assert_decodes_to(copy_of(file, sizeof file), "\3\2\1\0\6\5\4\7");
}

static int save_jpeg(SDL_Surface *surface, SDL_RWops *to, int closes) {
    return IMG_SaveJPG_RW(surface, to, closes, 90);
}

static encoded saved_with(int (*save)(SDL_Surface *, SDL_RWops *, int)) {
    char bytes[2048];
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, 5, 3, 24, SDL_PIXELFORMAT_RGB24);
    SDL_RWops *stream = SDL_RWFromMem(bytes, sizeof bytes);
    assert_int_equal(save(surface, stream, false), 0);
    const encoded file = copy_of(bytes, (size_t)SDL_RWtell(stream));
    SDL_RWclose(stream);
    SDL_FreeSurface(surface);
    return file;
}

TEST(an_image_that_is_cut_off_anywhere_is_refused) {
    static const uint8_t plain_tga[24] = {[2] = 2, [12] = 2, [14] = 1, [16] = 24};
    static const uint8_t packed_tga[26] = {[2] = 10, [12] = 3, [14] = 1, [16] = 24, [18] = 0x81};
    static const char gif[] = "GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;";
    const encoded files[] = {saved_with(IMG_SavePNG_RW),
                             saved_with(save_jpeg),
                             saved_with(SDL_SaveBMP_RW),
                             copy_of(plain_tga, sizeof plain_tga),
                             copy_of(packed_tga, sizeof packed_tga),
                             copy_of(gif, sizeof gif - 1)};
    for (size_t i = 0; i < COUNT(files); i++) {
        for (size_t size = 0; size <= files[i].size; size++) {
            SDL_Surface *surface = decode_image((const uint8_t *)files[i].bytes, size);
            assert_int_equal(surface != NULL, size == files[i].size);
            SDL_FreeSurface(surface);
        }
        free(files[i].bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clear_colour_of_a_png_holds_at_any_depth),
        cmocka_unit_test(a_tga_has_alpha_only_if_its_header_says_so),
        cmocka_unit_test(an_image_that_is_cut_off_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
