/* The wide type's functions for a group of channels. Each works on KEY_LANES of them, from channel `first` on. */
#ifndef SKEL_WIDE_KEYS_H
#define SKEL_WIDE_KEYS_H

#include "clip/bundle.h"
#include "kernels/wide.h"

/* The widest vectors are half empty here. */
#define KEY_LANES (WIDTH < GROUP_SIZE ? WIDTH : GROUP_SIZE)

#if defined(WIDE_X86) || defined(WIDE_NEON) || defined(WIDE_WASM)

/* Four integers of a row lie within 16 bytes. A byte shuffle gives each lane the four in which its integer starts, a
 * shift to the left takes that to the top of the lane, and one to the right brings it down with its sign. */
typedef struct row_shape {
    _Alignas(32) uint32_t bytes[GROUP_SIZE];
    uint32_t up[GROUP_SIZE]; /* the count of that shift, or where lanes cannot shift apart, the factor */
    uint32_t down[GROUP_SIZE];
} row_shape;

/* The bit at which an integer starts, from the byte in which its four do. */
#define START(width, i) ((i) % 4 * (width) + (i) / 4 * 4 * ((width) % 2))
#define BYTES(width, i) ((width) ? 0x03020100u + 0x01010101u * (START(width, i) / 8) : 0x80808080u)
#define UP_COUNT(width, i) ((32u - (width)-START(width, i) % 8) % 32)
#define UP(width, i) (WIDTH > 4 ? UP_COUNT(width, i) : 1u << UP_COUNT(width, i))
#define DOWN(width, i) (WIDTH > 4 || (i) == 0 ? (32u - (width)) % 32 : 0)
#define EACH(of, n)                                                                                                    \
    { of(n, 0), of(n, 1), of(n, 2), of(n, 3), of(n, 4), of(n, 5), of(n, 6), of(n, 7) }
#define SHAPE(width)                                                                                                   \
    { EACH(BYTES, width), EACH(UP, width), EACH(DOWN, width) }
#define SHAPES(n) SHAPE(n), SHAPE((n) + 1), SHAPE((n) + 2), SHAPE((n) + 3), SHAPE((n) + 4)

static const row_shape row_shapes[WIDEST_INTEGERS + 1] = {SHAPES(0), SHAPES(5), SHAPES(10), SHAPES(15), SHAPES(20)};

#undef START
#undef BYTES
#undef UP_COUNT
#undef UP
#undef DOWN
#undef EACH
#undef SHAPE
#undef SHAPES

#endif

#if defined(WIDE_X86) && WIDTH > 4

INLINE wide wide_from_eight(__m256 values) {
#if WIDTH == 16
    return _mm512_zextps256_ps512(values);
#else
    return values;
#endif
}

INLINE __m256i load_eight(const void *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

INLINE wide wide_load_row(const uint8_t *row, size_t width, size_t first) {
    (void)first;
    const row_shape *shape = &row_shapes[width];
    const __m256i bytes = _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)row)),
                                                  _mm_loadu_si128((const __m128i *)(row + width / 2)), 1);
    const __m256i raised =
        _mm256_sllv_epi32(_mm256_shuffle_epi8(bytes, load_eight(shape->bytes)), load_eight(shape->up));
    return wide_from_eight(_mm256_cvtepi32_ps(_mm256_srav_epi32(raised, load_eight(shape->down))));
}

INLINE wide wide_load_float_row(const uint8_t *row, size_t first) {
    (void)first;
    return wide_from_eight(_mm256_castsi256_ps(load_eight(row)));
}

INLINE wide wide_load_steps(const uint32_t *scales) {
    return wide_from_eight(_mm256_castsi256_ps(_mm256_slli_epi32(load_eight(scales), 32 - STEP_BITS)));
}

INLINE wide wide_load_bases(const uint32_t *scales) {
    return wide_from_eight(
        _mm256_castsi256_ps(_mm256_and_si256(load_eight(scales), _mm256_set1_epi32(-(1 << STEP_BITS)))));
}

#else

INLINE wide wide_load_float_row(const uint8_t *row, size_t first) {
    wide values;
    memcpy(&values, row + first * sizeof(float), sizeof values);
    return values;
}

#if defined(WIDE_X86)

INLINE __m128i load_four(const void *from) {
    return _mm_loadu_si128((const __m128i *)from);
}

INLINE wide wide_load_row(const uint8_t *row, size_t width, size_t first) {
    const row_shape *shape = &row_shapes[width];
    const __m128i words = _mm_shuffle_epi8(load_four(row + first * width / 8), load_four(shape->bytes + first));
    return _mm_cvtepi32_ps(_mm_sra_epi32(_mm_mullo_epi32(words, load_four(shape->up + first)), load_four(shape->down)));
}

INLINE wide wide_load_steps(const uint32_t *scales) {
    return _mm_castsi128_ps(_mm_slli_epi32(load_four(scales), 32 - STEP_BITS));
}

INLINE wide wide_load_bases(const uint32_t *scales) {
    return _mm_castsi128_ps(_mm_and_si128(load_four(scales), _mm_set1_epi32(-(1 << STEP_BITS))));
}

#elif defined(WIDE_NEON) || defined(WIDE_WASM)

typedef uint32_t wide_bits __attribute__((vector_size(16)));

INLINE wide_bits load_four(const void *from) {
    wide_bits bits;
    memcpy(&bits, from, sizeof bits);
    return bits;
}

INLINE wide wide_load_row(const uint8_t *row, size_t width, size_t first) {
    const row_shape *shape = &row_shapes[width];
    const wide_bits bytes = load_four(row + first * width / 8), order = load_four(shape->bytes + first);
#if defined(WIDE_NEON)
    const wide_bits words = (wide_bits)vqtbl1q_u8((uint8x16_t)bytes, (uint8x16_t)order);
#else
    const wide_bits words = (wide_bits)wasm_i8x16_swizzle((v128_t)bytes, (v128_t)order);
#endif
    return __builtin_convertvector((wide_int)(words * load_four(shape->up + first)) >> (int)shape->down[0], wide);
}

INLINE wide wide_load_steps(const uint32_t *scales) {
    return (wide)(load_four(scales) << (32 - STEP_BITS));
}

INLINE wide wide_load_bases(const uint32_t *scales) {
    return (wide)(load_four(scales) >> STEP_BITS << STEP_BITS);
}

#else

#define RETURN_KEYS(expression)                                                                                        \
    float lanes[WIDTH];                                                                                                \
    for (uint32_t i = 0; i < WIDTH; i++) lanes[i] = (expression);                                                      \
    return wide_load(lanes)

// clang-format off
INLINE wide wide_load_row(const uint8_t *row, size_t width, size_t first) {
    RETURN_KEYS((float)row_integer(row, (uint32_t)width, (uint32_t)first + i));
}
INLINE wide wide_load_steps(const uint32_t *scales) { RETURN_KEYS(step_of_scale(scales[i])); }
INLINE wide wide_load_bases(const uint32_t *scales) { RETURN_KEYS(base_of_scale(scales[i])); }
// clang-format on

#endif
#endif

#endif
