/* The wide type on GCC's and Clang's vector extensions, with intrinsics where those compile badly. */
#ifndef SKEL_WIDE_VECTOR_H
#define SKEL_WIDE_VECTOR_H

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define WIDE_NEON
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define WIDE_WASM
#endif

/* EACH_LANE(f, k) lists f(lane, k) for every lane. */
#define QUAD_OF(f, k, first) f((first), k), f((first) + 1, k), f((first) + 2, k), f((first) + 3, k)
#if defined(__AVX512F__)
#define WIDTH 16
#define EACH_LANE(f, k) QUAD_OF(f, k, 0), QUAD_OF(f, k, 4), QUAD_OF(f, k, 8), QUAD_OF(f, k, 12)
#elif defined(__AVX2__)
#define WIDTH 8
#define EACH_LANE(f, k) QUAD_OF(f, k, 0), QUAD_OF(f, k, 4)
#else
#define WIDTH 4
#define EACH_LANE(f, k) QUAD_OF(f, k, 0)
#endif

typedef float wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t wide_int __attribute__((vector_size(4 * WIDTH)));

/* Lane i of the result is lane f(i, k) of `a` and `b` laid end to end. */
#if defined(__clang__)
#define SHUFFLE(a, b, f, k) __builtin_shufflevector(a, b, EACH_LANE(f, k))
#else
#define SHUFFLE(a, b, f, k) __builtin_shuffle(a, b, (wide_int){EACH_LANE(f, k)})
#endif

#define SAME(i, k) (k)
#define IN_QUAD(i, k) ((i) / 4 * 4 + (k))
#define ZIP(i, k) (IN_QUAD(i, k) + (i) % 4 / 2 + (i) % 2 * WIDTH)
#define JOIN(i, k) (IN_QUAD(i, k) + (i) % 2 + (i) % 4 / 2 * WIDTH)
#define ALL_BITS_AT(i, k) (-((i) % 4 == (k)))

// clang-format off
INLINE wide wide_splat(float value) { return (wide){EACH_LANE(SAME, value)}; }
INLINE wide wide_add(wide a, wide b) { return a + b; }
INLINE wide wide_sub(wide a, wide b) { return a - b; }
INLINE wide wide_mul(wide a, wide b) { return a * b; }
INLINE wide wide_flip_sign(wide a, wide by) { return (wide)((wide_int)a ^ ((wide_int)by & INT32_MIN)); }

INLINE wide wide_quad_x(wide a) { return SHUFFLE(a, a, IN_QUAD, 0); }
INLINE wide wide_quad_y(wide a) { return SHUFFLE(a, a, IN_QUAD, 1); }
INLINE wide wide_quad_z(wide a) { return SHUFFLE(a, a, IN_QUAD, 2); }
INLINE wide wide_keep_w(wide a) { return (wide)((wide_int)a & (wide_int){EACH_LANE(ALL_BITS_AT, 3)}); }
INLINE wide wide_zip_low(wide a, wide b) { return SHUFFLE(a, b, ZIP, 0); }
INLINE wide wide_zip_high(wide a, wide b) { return SHUFFLE(a, b, ZIP, 2); }
INLINE wide wide_join_low(wide a, wide b) { return SHUFFLE(a, b, JOIN, 0); }
INLINE wide wide_join_high(wide a, wide b) { return SHUFFLE(a, b, JOIN, 2); }
// clang-format on

typedef float wide_unaligned __attribute__((vector_size(4 * WIDTH), aligned(4), may_alias));

/* ---- What differs by instruction set ---- */

#if WIDTH == 16

// clang-format off
INLINE uint32_t wide_signs(wide a) { return _mm512_movepi32_mask((__m512i)a); }
INLINE wide wide_rough_rsqrt(wide a) { return _mm512_rsqrt14_ps(a); }
INLINE wide wide_repeat_quad(const float *from) { return _mm512_broadcast_f32x4(_mm_loadu_ps(from)); }
INLINE uint32_t wide_count_lanes(uint32_t mask) { return (uint32_t)__builtin_popcount(mask); }
// clang-format on

INLINE wide wide_load_u8(const uint8_t *from) {
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from)));
}

INLINE wide wide_load_u16(const uint16_t *from) {
    return _mm512_cvtepi32_ps(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from)));
}

/* These two move only a matrix, of 12 floats. A masked store would not be forwarded to the load that soon follows. */
INLINE wide wide_load_first(const float *from, int count) {
    (void)count;
    return _mm512_insertf32x4(_mm512_zextps256_ps512(_mm256_loadu_ps(from)), _mm_loadu_ps(from + 8), 2);
}

INLINE void wide_store_first(float *to, wide value, int count) {
    (void)count;
    _mm256_storeu_ps(to, _mm512_castps512_ps256(value));
    _mm_storeu_ps(to + 8, _mm512_extractf32x4_ps(value, 2));
}

INLINE wide wide_load_quads(const float *from, size_t stride) {
    wide result = _mm512_insertf32x4(wide_repeat_quad(from), _mm_loadu_ps(from + stride), 1);
    result = _mm512_insertf32x4(result, _mm_loadu_ps(from + 2 * stride), 2);
    return _mm512_insertf32x4(result, _mm_loadu_ps(from + 3 * stride), 3);
}

INLINE void wide_store_quads(float *to, size_t stride, wide value) {
    _mm_storeu_ps(to, _mm512_castps512_ps128(value));
    _mm_storeu_ps(to + stride, _mm512_extractf32x4_ps(value, 1));
    _mm_storeu_ps(to + 2 * stride, _mm512_extractf32x4_ps(value, 2));
    _mm_storeu_ps(to + 3 * stride, _mm512_extractf32x4_ps(value, 3));
}

INLINE wide wide_expand(wide packed, uint32_t mask, wide others) {
    return _mm512_mask_expand_ps(others, (__mmask16)mask, packed);
}

#elif WIDTH == 8

// clang-format off
INLINE uint32_t wide_signs(wide a) { return (uint32_t)_mm256_movemask_ps(a); }
INLINE wide wide_rough_rsqrt(wide a) { return _mm256_rsqrt_ps(a); }
INLINE void wide_store_quads(float *to, size_t stride, wide value) { _mm256_storeu2_m128(to + stride, to, value); }
INLINE wide wide_repeat_quad(const float *from) { return _mm256_broadcast_ps((const void *)from); }
INLINE wide wide_load_quads(const float *from, size_t stride) { return _mm256_loadu2_m128(from + stride, from); }
INLINE uint32_t wide_count_lanes(uint32_t mask) { return (uint32_t)__builtin_popcount(mask); }
// clang-format on

INLINE wide wide_load_u8(const uint8_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from)));
}

INLINE wide wide_load_u16(const uint16_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from)));
}

INLINE wide wide_load_first(const float *from, int count) {
    return count == WIDTH ? _mm256_loadu_ps(from) : _mm256_zextps128_ps256(_mm_loadu_ps(from));
}

INLINE void wide_store_first(float *to, wide value, int count) {
    if (count == WIDTH)
        _mm256_storeu_ps(to, value);
    else
        _mm_storeu_ps(to, _mm256_castps256_ps128(value));
}

/* Byte i of EXPANSION(mask) is the packed lane that lane i takes, with the sign bit set if it takes one. */
#define SPREAD_BITS(mask)                                                                                              \
    ((((mask)*0x0101010101010101u & 0x8040201008040201u) + 0x7f7f7f7f7f7f7f7fu) & 0x8080808080808080u)
#define EXPANSION(mask) ((SPREAD_BITS(mask) >> 7) * 0x0101010101010100u | SPREAD_BITS(mask))
#define EXPANSIONS_4(m) EXPANSION(m), EXPANSION((m) + 1), EXPANSION((m) + 2), EXPANSION((m) + 3)
#define EXPANSIONS_16(m) EXPANSIONS_4(m), EXPANSIONS_4((m) + 4), EXPANSIONS_4((m) + 8), EXPANSIONS_4((m) + 12)
#define EXPANSIONS_64(m) EXPANSIONS_16(m), EXPANSIONS_16((m) + 16), EXPANSIONS_16((m) + 32), EXPANSIONS_16((m) + 48)

INLINE wide wide_expand(wide packed, uint32_t mask, wide others) {
    static const uint64_t expansions[256] = {EXPANSIONS_64(0u), EXPANSIONS_64(64u), EXPANSIONS_64(128u),
                                             EXPANSIONS_64(192u)};
    __m256i order = _mm256_cvtepi8_epi32(_mm_cvtsi64_si128((long long)expansions[mask]));
    return _mm256_blendv_ps(others, _mm256_permutevar8x32_ps(packed, order), _mm256_castsi256_ps(order));
}

#else

// clang-format off
INLINE wide wide_repeat_quad(const float *from) { return *(const wide_unaligned *)from; }
INLINE wide wide_load_quads(const float *from, size_t stride) { (void)stride; return wide_repeat_quad(from); }
INLINE wide wide_load_first(const float *from, int count) { (void)count; return wide_repeat_quad(from); }
INLINE void wide_store_first(float *to, wide value, int count) { (void)count; *(wide_unaligned *)to = value; }
INLINE void wide_store_quads(float *to, size_t stride, wide value) { (void)stride; *(wide_unaligned *)to = value; }
INLINE uint32_t wide_count_lanes(uint32_t mask) { return (uint32_t)(0x4332322132212110u >> 4 * mask & 7); }
// clang-format on

INLINE uint32_t wide_signs(wide a) {
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps(a);
#else
    const wide_int bits = (wide_int)a >> 31 & (wide_int){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

#if defined(__SSE2__)

INLINE wide wide_rough_rsqrt(wide a) {
    return _mm_rsqrt_ps(a);
}

INLINE wide wide_load_u8(const uint8_t *from) {
    int32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    __m128i zero = _mm_setzero_si128();
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), zero), zero));
}

INLINE wide wide_load_u16(const uint16_t *from) {
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_loadl_epi64((const void *)from), _mm_setzero_si128()));
}

#elif defined(WIDE_NEON)

/* NEON's estimate has only 8 bits, so it takes a step of its own. */
INLINE wide wide_rough_rsqrt(wide a) {
    const wide estimate = vrsqrteq_f32(a);
    return estimate * vrsqrtsq_f32(a * estimate, estimate);
}

INLINE wide wide_load_u8(const uint8_t *from) {
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    const uint8x16_t spread = {0, 16, 16, 16, 1, 16, 16, 16, 2, 16, 16, 16, 3, 16, 16, 16};
    return vcvtq_f32_u32((uint32x4_t)vqtbl1q_u8((uint8x16_t)vdupq_n_u32(bytes), spread));
}

INLINE wide wide_load_u16(const uint16_t *from) {
    return vcvtq_f32_u32(vmovl_u16(vld1_u16(from)));
}

#elif defined(WIDE_WASM)

INLINE wide wide_rough_rsqrt(wide a) {
    return 1.0f / (wide)wasm_f32x4_sqrt((v128_t)a);
}

/* Clang 14 converts widened integers one lane at a time, so they are put into the mantissa of 2^23 instead. */
INLINE wide wide_from_small_integers(wide_int integers) {
    return (wide)(integers | (wide_int)wide_splat(0x1p23f)) - 0x1p23f;
}

INLINE wide wide_load_u8(const uint8_t *from) {
    return wide_from_small_integers(
        wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from))));
}

INLINE wide wide_load_u16(const uint16_t *from) {
    return wide_from_small_integers(wasm_u32x4_load16x4(from));
}

#else

// clang-format off
INLINE wide wide_rough_rsqrt(wide a) { return 1.0f / (wide){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }
INLINE wide wide_load_u8(const uint8_t *from) { return (wide){from[0], from[1], from[2], from[3]}; }
INLINE wide wide_load_u16(const uint16_t *from) { return (wide){from[0], from[1], from[2], from[3]}; }
// clang-format on

#endif

#define GAPS_BELOW(mask, i) (((i) > 0 && !((mask)&1)) + ((i) > 1 && !((mask)&2)) + ((i) > 2 && !((mask)&4)))

#if defined(WIDE_NEON) || defined(WIDE_WASM)

/* The four bytes of the packed value that lane i takes, or -1, which is out of range, if it takes none. */
#define BYTES_FOR(i, mask) ((mask) >> (i)&1 ? 0x03020100 + 0x04040404 * ((i)-GAPS_BELOW(mask, i)) : -1)
#define ORDER(m)                                                                                                       \
    { EACH_LANE(BYTES_FOR, m) }
#define ORDERS_4(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)

INLINE wide wide_expand(wide packed, uint32_t mask, wide others) {
    static const wide_int orders[16] = {ORDERS_4(0), ORDERS_4(4), ORDERS_4(8), ORDERS_4(12)};
    const wide_int order = orders[mask];
#if defined(WIDE_NEON)
    return (wide)vqtbx1q_u8((uint8x16_t)others, (uint8x16_t)packed, (uint8x16_t)order);
#else
    return (wide)(wasm_i8x16_swizzle((v128_t)packed, order) | ((wide_int)others & order >> 31));
#endif
}

#else

/* SSE2 has no variable permutation, so each lane chooses among the packed value shifted up by 0 to 3 lanes. Row `mask`
 * has all bits set in [shift][lane] where that lane is in the mask and `shift` lanes below it are not. */
#define TAKES(i, mask, shift) (-(((mask) >> (i)&1) && GAPS_BELOW(mask, i) == (shift)))
#define CHOICE(m, s)                                                                                                   \
    { TAKES(0, m, s), TAKES(1, m, s), TAKES(2, m, s), TAKES(3, m, s) }
#define CHOICES(m)                                                                                                     \
    { CHOICE(m, 0), CHOICE(m, 1), CHOICE(m, 2), CHOICE(m, 3) }
#define CHOICES_4(m) CHOICES(m), CHOICES((m) + 1), CHOICES((m) + 2), CHOICES((m) + 3)
#define SHIFTED_UP(i, k) ((i) < (k) ? 0 : (i) - (k))

INLINE wide wide_expand(wide packed, uint32_t mask, wide others) {
    static const wide_int choices[16][4] = {CHOICES_4(0), CHOICES_4(4), CHOICES_4(8), CHOICES_4(12)};
    const wide_int *takes = choices[mask];
    wide_int bits = (wide_int)packed;
    return (wide)((bits & takes[0]) | (SHUFFLE(bits, bits, SHIFTED_UP, 1) & takes[1]) |
                  (SHUFFLE(bits, bits, SHIFTED_UP, 2) & takes[2]) | (SHUFFLE(bits, bits, SHIFTED_UP, 3) & takes[3]) |
                  ((wide_int)others & ~(takes[0] | takes[1] | takes[2] | takes[3])));
}

#endif

#endif

/* ---- Fields of bits ---- */

typedef uint32_t wide_bits __attribute__((vector_size(4 * WIDTH)));

#if WIDTH > 4

// clang-format off
#if WIDTH == 16
INLINE wide_bits widen(const uint16_t *from) { return (wide_bits)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from)); }
INLINE wide_bits pick(wide_bits words, wide_bits at) { return (wide_bits)_mm512_permutexvar_epi32((__m512i)at, (__m512i)words); }
#else
INLINE wide_bits widen(const uint16_t *from) { return (wide_bits)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from)); }
INLINE wide_bits pick(wide_bits words, wide_bits at) { return (wide_bits)_mm256_permutevar8x32_epi32((__m256i)words, (__m256i)at); }
#endif
// clang-format on

/* The fields fit in one vector, from which each lane picks the words that its own starts and ends in. */
INLINE wide wide_load_fields(const uint8_t *bits, const uint16_t *starts) {
    const wide_bits at = widen(starts) - (starts[0] & ~7u), counts = (widen(starts + 1) - widen(starts)) % 32;
    wide_bits words;
    memcpy(&words, fields_bytes(bits, starts), sizeof words);
    const wide_bits low = pick(words, at / 32) >> at % 32, high = pick(words, at / 32 + 1) << 1 << ~at % 32;
    return __builtin_convertvector((wide_int)((low | high) & ((1 << counts) - 1)), wide);
}

#else

#define FIELD_WORD(i, k) field_word(bits, starts, i)

INLINE wide_bits widen(const uint16_t *from) {
    return (wide_bits) __builtin_convertvector(wide_load_u16(from), wide_int);
}

INLINE wide power_of_two(wide_bits exponent) {
    return (wide)((127 + exponent) << 23);
}

/* SSE2 and WebAssembly cannot shift each lane by its own count, but multiplying floats does that. */
INLINE wide wide_load_fields(const uint8_t *bits, const uint16_t *starts) {
    const wide_bits shift = widen(starts) % 8, any_count = (widen(starts + 1) - widen(starts)) % 32;
    const wide_bits count = any_count & ~(any_count >> 1 & 8); /* below 24 in lanes past the table's end, too */
    const wide_int mask = __builtin_convertvector(power_of_two(shift + count) - power_of_two(shift), wide_int);
    const wide_int words = (wide_int)(wide_bits){EACH_LANE(FIELD_WORD, 0)};
    return __builtin_convertvector(words & mask, wide) * power_of_two(-shift);
}

#endif

#endif
