/* Turns an array, as text, plain bytes or a zlib stream, into numbers of the type that is wanted. */
#include "fbx/record.h"

#include <float.h>
#include <libdeflate.h>
#include <math.h>

/* Deflate's longest match, of 258 bytes, takes at least two bits. */
enum { MOST_DEFLATION = 1032 };

typedef enum number_type { FLOATS, INTS, LONGS } number_type;

static const size_t number_sizes[] = {[FLOATS] = sizeof(float), [INTS] = sizeof(int32_t), [LONGS] = sizeof(int64_t)};

static inline void put_whole(void *items, number_type type, size_t index, int64_t number) {
    if (type == FLOATS) ((float *)items)[index] = (float)number;
    if (type == INTS) ((int32_t *)items)[index] = (int32_t)(uint32_t)number;
    if (type == LONGS) ((int64_t *)items)[index] = number;
}

static inline void put_real(void *items, number_type type, size_t index, double number) {
    if (type == FLOATS)
        ((float *)items)[index] = fabs(number) <= FLT_MAX ? (float)number : NAN;
    else
        put_whole(items, type, index, fabs(number) < 0x1p63 ? (int64_t)number : 0);
}

/* ---- ASCII ---- */

static void parse_numbers(fbx_file *file, const record *of, fbx_value array, number_type type, void *items) {
    const char *text = (const char *)array.bytes.bytes, *end = text + array.bytes.size;
    size_t count = 0;
    for (; (text = skip_separators(text)) < end; count++) {
        int64_t whole = 0;
        float real = 0;
        const char *after_whole = type == FLOATS ? NULL : read_ascii_integer(text, &whole);
        const char *after = after_whole ? after_whole : read_ascii_float(text, &real);
        if (!after) fail_at(file, SKEL_ERROR_DATA, of, "has \"%.*s\" among its numbers", quoted_length(text), text);
        text = after;
        if (count < array.count && after_whole) put_whole(items, type, count, whole);
        if (count < array.count && !after_whole) put_real(items, type, count, real);
        if (count % 4096 == 4095) load_tick(file->ld, 10 << 12);
    }
    if (count != array.count)
        fail_at(file, SKEL_ERROR_DATA, of, "claims %llu numbers, but has %zu%s", (unsigned long long)array.count, count,
                count > array.count ? "; if it has decimal commas, they must be points" : "");
}

/* ---- Binary ---- */

static void free_inflater(load *ld, void *inflater) {
    (void)ld;
    libdeflate_free_decompressor(inflater);
}

static void inflate_into(fbx_file *file, const record *of, fbx_value array, void *out, size_t size) {
    if (!file->inflater) {
        void **held = load_defer(file->ld, free_inflater);
        *held = file->inflater = libdeflate_alloc_decompressor();
        if (!*held) load_fail(file->ld, SKEL_ERROR_MEMORY, (place){file->path, 0}, "out of memory");
    }
    if (libdeflate_zlib_decompress(file->inflater, array.bytes.bytes, array.bytes.size, out, size, NULL) !=
        LIBDEFLATE_SUCCESS)
        fail_at(file, SKEL_ERROR_DATA, of, "is damaged: it does not unpack to its %llu numbers",
                (unsigned long long)array.count);
}

static void swap_byte_order(unsigned char *bytes, size_t count, size_t width) {
    for (unsigned char *number = bytes; number < bytes + count * width; number += width) {
        for (size_t i = 0; i < width / 2; i++) {
            const unsigned char first = number[i];
            number[i] = number[width - 1 - i];
            number[width - 1 - i] = first;
        }
    }
}

/* The array's elements, aligned and in the processor's byte order. They last until the next call. */
static const void *unpack(fbx_file *file, const record *of, fbx_value array) {
    const size_t width = element_size(array.element), size = (size_t)array.count * width;
    if (size > file->inflated.capacity) { /* growing it would copy what is no longer needed */
        LIST_RELEASE(file->ld, file->inflated);
        memset(&file->inflated, 0, sizeof file->inflated);
    }
    LIST_RESERVE(file->ld, file->inflated, size);
    if (array.is_deflated)
        inflate_into(file, of, array, file->inflated.items, size);
    else
        memcpy(file->inflated.items, array.bytes.bytes, size);
    if (file->is_big_endian) swap_byte_order(file->inflated.items, (size_t)array.count, width);
    load_tick(file->ld, size);
    return file->inflated.items;
}

static inline void convert(const void *from, char element, size_t count, number_type type, void *items) {
    for (size_t i = 0; element == 'd' && i < count; i++) put_real(items, type, i, ((const double *)from)[i]);
    for (size_t i = 0; element == 'f' && i < count; i++) put_real(items, type, i, ((const float *)from)[i]);
    for (size_t i = 0; element == 'l' && i < count; i++) put_whole(items, type, i, ((const int64_t *)from)[i]);
    for (size_t i = 0; element == 'i' && i < count; i++) put_whole(items, type, i, ((const int32_t *)from)[i]);
    for (size_t i = 0; element_size(element) == 1 && i < count; i++)
        put_whole(items, type, i, ((const uint8_t *)from)[i]);
}

/* ---- Either ---- */

/* Refuses a count that the bytes cannot hold, or that only a bomb would, before any memory is taken for it. */
static void check_count(fbx_file *file, const record *of, fbx_value array) {
    const uint64_t size = array.bytes.size, width = element_size(array.element);
    const uint64_t room = file->is_text ? (size + 1) / 2 : (array.is_deflated ? MOST_DEFLATION * size : size) / width;
    if (array.count > room)
        fail_at(file, SKEL_ERROR_DATA, of, "claims %llu numbers, which its %llu bytes cannot hold",
                (unsigned long long)array.count, (unsigned long long)size);
    if (array.is_deflated) file->inflated_size += array.count * width;
    if (file->inflated_size > HARMLESS_SIZE &&
        (file->inflated_size / MOST_SHRINKING > file->text.capacity || file->inflated_size > FILE_SIZE_LIMIT))
        fail_at(file, SKEL_ERROR_LIMIT, of, "makes the file unpack to more than 2 GiB, or %d times its size",
                MOST_SHRINKING);
}

static inline void *numbers_in(fbx_file *file, const record *of, number_type type, size_t *count) {
    const fbx_value array = nth_value(file, of, 0);
    if (array.type != ARRAY_VALUE && array.type != NO_VALUE) fail_at(file, SKEL_ERROR_DATA, of, "holds no array");
    if (array.type == ARRAY_VALUE) check_count(file, of, array);
    void *items = load_alloc_raw(file->ld, *count = (size_t)array.count, number_sizes[type]);
    if (file->is_text && array.type == ARRAY_VALUE) parse_numbers(file, of, array, type, items);
    if (!file->is_text && *count) convert(unpack(file, of, array), array.element, *count, type, items);
    return items;
}

float_array floats_in(fbx_file *file, const record *of) {
    float_array found;
    found.items = numbers_in(file, of, FLOATS, &found.count);
    return found;
}

int_array ints_in(fbx_file *file, const record *of) {
    int_array found;
    found.items = numbers_in(file, of, INTS, &found.count);
    return found;
}

long_array longs_in(fbx_file *file, const record *of) {
    long_array found;
    found.items = numbers_in(file, of, LONGS, &found.count);
    return found;
}
