/* The wide type on Intel's intrinsics, which every compiler for x86 has: SSE4.1, AVX2 with FMA, or AVX-512. */
#ifndef SKEL_WIDE_X86_H
#define SKEL_WIDE_X86_H

#include <immintrin.h>

#define WIDE_X86

/* X86(add_ps) is the intrinsic of that name for the width. */
#if defined(__AVX512F__)
#define WIDTH 16
#define X86(name) _mm512_##name
typedef __m512 wide;
typedef __mmask16 wide_mask;
#elif defined(__AVX2__) && (defined(__FMA__) || defined(_MSC_VER))
#define WIDTH 8
#define X86(name) _mm256_##name
typedef __m256 wide;
typedef __m256 wide_mask;
#else
#define WIDTH 4
#define X86(name) _mm_##name
typedef __m128 wide;
typedef __m128 wide_mask;
#endif

#define WIDE_PICK(a, b, i, j, k, l) X86(shuffle_ps)(a, b, _MM_SHUFFLE(l, k, j, i))

// clang-format off
INLINE wide wide_splat(float value) { return X86(set1_ps)(value); }
INLINE wide wide_load(const float *from) { return X86(loadu_ps)(from); }
INLINE void wide_store(float *to, wide value) { X86(storeu_ps)(to, value); }

INLINE wide wide_add(wide a, wide b) { return X86(add_ps)(a, b); }
INLINE wide wide_sub(wide a, wide b) { return X86(sub_ps)(a, b); }
INLINE wide wide_mul(wide a, wide b) { return X86(mul_ps)(a, b); }
INLINE wide wide_div(wide a, wide b) { return X86(div_ps)(a, b); }
INLINE wide wide_min(wide a, wide b) { return X86(min_ps)(a, b); }
INLINE wide wide_max(wide a, wide b) { return X86(max_ps)(a, b); }
INLINE wide wide_sqrt(wide a) { return X86(sqrt_ps)(a); }
INLINE wide wide_flip_sign(wide a, wide by) { return X86(xor_ps)(a, X86(and_ps)(by, wide_splat(-0.0f))); }

INLINE wide wide_quad_x(wide a) { return WIDE_PICK(a, a, 0, 0, 0, 0); }
INLINE wide wide_quad_y(wide a) { return WIDE_PICK(a, a, 1, 1, 1, 1); }
INLINE wide wide_quad_z(wide a) { return WIDE_PICK(a, a, 2, 2, 2, 2); }
INLINE wide wide_zip_low(wide a, wide b) { return X86(unpacklo_ps)(a, b); }
INLINE wide wide_zip_high(wide a, wide b) { return X86(unpackhi_ps)(a, b); }

/* MSVC fuses only what it is told to. */
#if WIDTH > 4
#define WIDE_FUSES
INLINE wide wide_madd(wide a, wide b, wide c) { return X86(fmadd_ps)(a, b, c); }
INLINE wide wide_msub(wide a, wide b, wide c) { return X86(fmsub_ps)(a, b, c); }
INLINE wide wide_nmadd(wide a, wide b, wide c) { return X86(fnmadd_ps)(a, b, c); }
#endif

#if WIDTH == 16
INLINE wide wide_rough_rsqrt(wide a) { return _mm512_rsqrt14_ps(a); }
INLINE wide wide_keep_w(wide a) { return _mm512_maskz_mov_ps(0x8888, a); }
INLINE uint32_t wide_signs(wide a) { return _mm512_movepi32_mask(_mm512_castps_si512(a)); }
INLINE wide_mask wide_less(wide a, wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
INLINE wide wide_select(wide_mask mask, wide a, wide b) { return _mm512_mask_blend_ps(mask, b, a); }
INLINE uint32_t wide_mask_bits(wide_mask mask) { return mask; }
#else
INLINE wide wide_rough_rsqrt(wide a) { return X86(rsqrt_ps)(a); }
INLINE uint32_t wide_signs(wide a) { return (uint32_t)X86(movemask_ps)(a); }
INLINE wide wide_select(wide_mask mask, wide a, wide b) { return X86(blendv_ps)(b, a, mask); }
INLINE uint32_t wide_mask_bits(wide_mask mask) { return wide_signs(mask); }
#endif

#if WIDTH == 8
INLINE wide wide_keep_w(wide a) { return _mm256_blend_ps(_mm256_setzero_ps(), a, 0x88); }
INLINE wide_mask wide_less(wide a, wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
#elif WIDTH == 4
INLINE wide wide_keep_w(wide a) { return _mm_and_ps(a, _mm_castsi128_ps(_mm_setr_epi32(0, 0, 0, -1))); }
INLINE wide_mask wide_less(wide a, wide b) { return _mm_cmplt_ps(a, b); }
#endif
// clang-format on

/* ---- Parts of a vector ---- */

#if WIDTH == 16

INLINE wide wide_repeat_quad(const float *from) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(from));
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

#elif WIDTH == 8

// clang-format off
INLINE wide wide_repeat_quad(const float *from) { return _mm256_broadcast_ps((const void *)from); }
INLINE wide wide_load_quads(const float *from, size_t stride) { return _mm256_loadu2_m128(from + stride, from); }
INLINE void wide_store_quads(float *to, size_t stride, wide value) { _mm256_storeu2_m128(to + stride, to, value); }
// clang-format on

/* Lanes past `count` are never stored. Told that they are zero, Clang would spend shuffles on keeping them so. */
INLINE wide wide_load_first(const float *from, int count) {
    return count == WIDTH ? _mm256_loadu_ps(from) : _mm256_castps128_ps256(_mm_loadu_ps(from));
}

INLINE void wide_store_first(float *to, wide value, int count) {
    if (count == WIDTH)
        _mm256_storeu_ps(to, value);
    else
        _mm_storeu_ps(to, _mm256_castps256_ps128(value));
}

#endif

INLINE wide wide_load_u8(const uint8_t *from) {
    int32_t word;
    memcpy(&word, from, sizeof word);
    const __m128i bytes = WIDTH == 16  ? _mm_loadu_si128((const void *)from)
                          : WIDTH == 8 ? _mm_loadl_epi64((const void *)from)
                                       : _mm_cvtsi32_si128(word);
    return X86(cvtepi32_ps)(X86(cvtepu8_epi32)(bytes));
}

#endif
