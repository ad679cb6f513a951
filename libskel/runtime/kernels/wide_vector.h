/* The wide type on GCC's and Clang's vector extensions, with intrinsics where those compile badly. */
#ifndef SKEL_WIDE_VECTOR_H
#define SKEL_WIDE_VECTOR_H

#if defined(__SSE2__)
#include <immintrin.h>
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

/* ---- x, y, z triples ----
 *
 * Since 3 and WIDTH share no factor, three vectors of triples hold each component once in every lane. Two blends gather
 * a component, and one permutation puts it in order. */

#define SECOND_IF_HOLDS(i, k) ((i) + ((WIDTH + (i)) % 3 == (k)) * WIDTH)
#define THIRD_IF_HOLDS(i, k) ((i) + ((2 * WIDTH + (i)) % 3 == (k)) * WIDTH)
#define TRIPLE_TO_LANE(i, k) ((3 * (i) + (k)) % WIDTH)
#define LANE_TO_TRIPLE(i, k) (((i) + WIDTH - (k)) * 11 % WIDTH) /* 11 is the inverse of 3 */
#define Y_IF_DUE(i, k) ((i) + (((k)*WIDTH + (i)) % 3 == 1) * WIDTH)
#define Z_IF_DUE(i, k) ((i) + (((k)*WIDTH + (i)) % 3 == 2) * WIDTH)
#define GATHER(v, k) SHUFFLE(SHUFFLE((v)[0], (v)[1], SECOND_IF_HOLDS, k), (v)[2], THIRD_IF_HOLDS, k)
#define SCATTER(v, k) SHUFFLE(SHUFFLE((v)[0], (v)[1], Y_IF_DUE, k), (v)[2], Z_IF_DUE, k)

typedef float wide_unaligned __attribute__((vector_size(4 * WIDTH), aligned(4), may_alias));

INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    const wide_unaligned *triples = (const wide_unaligned *)from;
    wide x = GATHER(triples, 0), y = GATHER(triples, 1), z = GATHER(triples, 2);
    xyz[0] = SHUFFLE(x, x, TRIPLE_TO_LANE, 0);
    xyz[1] = SHUFFLE(y, y, TRIPLE_TO_LANE, 1);
    xyz[2] = SHUFFLE(z, z, TRIPLE_TO_LANE, 2);
}

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    wide turned[3] = {SHUFFLE(xyz[0], xyz[0], LANE_TO_TRIPLE, 0), SHUFFLE(xyz[1], xyz[1], LANE_TO_TRIPLE, 1),
                      SHUFFLE(xyz[2], xyz[2], LANE_TO_TRIPLE, 2)};
    wide_unaligned *triples = (wide_unaligned *)to;
    triples[0] = SCATTER(turned, 0);
    triples[1] = SCATTER(turned, 1);
    triples[2] = SCATTER(turned, 2);
}

/* ---- What differs by instruction set ---- */

/* One Newton step takes the processor's estimate of 1/sqrt(a) to nearly a float's precision. */
INLINE wide wide_refine_rsqrt(wide a, wide estimate) {
    wide half = estimate * 0.5f;
    return estimate + half * (1.0f - a * estimate * estimate);
}

#if WIDTH == 16

// clang-format off
INLINE wide wide_rsqrt(wide a) { return wide_refine_rsqrt(a, _mm512_rsqrt14_ps(a)); }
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

INLINE wide wide_load_quads(const float *from, int stride) {
    wide result = _mm512_insertf32x4(wide_repeat_quad(from), _mm_loadu_ps(from + stride), 1);
    result = _mm512_insertf32x4(result, _mm_loadu_ps(from + 2 * stride), 2);
    return _mm512_insertf32x4(result, _mm_loadu_ps(from + 3 * stride), 3);
}

INLINE wide wide_expand(wide packed, uint32_t mask, wide others) {
    return _mm512_mask_expand_ps(others, (__mmask16)mask, packed);
}

#elif WIDTH == 8

// clang-format off
INLINE wide wide_rsqrt(wide a) { return wide_refine_rsqrt(a, _mm256_rsqrt_ps(a)); }
INLINE wide wide_repeat_quad(const float *from) { return _mm256_broadcast_ps((const void *)from); }
INLINE wide wide_load_quads(const float *from, int stride) { return _mm256_loadu2_m128(from + stride, from); }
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
INLINE wide wide_load_quads(const float *from, int stride) { (void)stride; return wide_repeat_quad(from); }
INLINE wide wide_load_first(const float *from, int count) { (void)count; return wide_repeat_quad(from); }
INLINE void wide_store_first(float *to, wide value, int count) { (void)count; *(wide_unaligned *)to = value; }
INLINE uint32_t wide_count_lanes(uint32_t mask) { return (uint32_t)(0x4332322132212110u >> 4 * mask & 7); }
// clang-format on

#if defined(__SSE2__)

INLINE wide wide_rsqrt(wide a) {
    return wide_refine_rsqrt(a, _mm_rsqrt_ps(a));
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

#else

// clang-format off
INLINE wide wide_rsqrt(wide a) { return 1.0f / (wide){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }
INLINE wide wide_load_u8(const uint8_t *from) { return (wide){from[0], from[1], from[2], from[3]}; }
INLINE wide wide_load_u16(const uint16_t *from) { return (wide){from[0], from[1], from[2], from[3]}; }
// clang-format on

#endif

/* SSE2 has no variable permutation, so each lane chooses among the packed value shifted up by 0 to 3 lanes. Row `mask`
 * has all bits set in [shift][lane] where that lane is in the mask and `shift` lanes below it are not. */
#define GAPS_BELOW(mask, i) (((i) > 0 && !((mask)&1)) + ((i) > 1 && !((mask)&2)) + ((i) > 2 && !((mask)&4)))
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
