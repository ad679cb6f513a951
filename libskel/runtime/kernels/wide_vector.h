/* The wide type on GCC's and Clang's vector extensions, with NEON's and WebAssembly's intrinsics where those are
 * better. */
#ifndef SKEL_WIDE_VECTOR_H
#define SKEL_WIDE_VECTOR_H

#define WIDE_VECTOR
#define WIDTH 4

#if defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define WIDE_NEON
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define WIDE_WASM
#endif

typedef float wide __attribute__((vector_size(16)));
typedef float wide_unaligned __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t wide_int __attribute__((vector_size(16)));
typedef wide_int wide_mask;

/* Four of the lanes of `a` and `b` laid end to end. */
#if defined(__clang__)
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (wide_int){__VA_ARGS__})
#endif

#define WIDE_PICK(a, b, i, j, k, l) SHUFFLE(a, b, i, j, 4 + (k), 4 + (l))

// clang-format off
INLINE wide wide_splat(float value) { return (wide){value, value, value, value}; }
INLINE wide wide_load(const float *from) { return *(const wide_unaligned *)from; }
INLINE void wide_store(float *to, wide value) { *(wide_unaligned *)to = value; }

INLINE wide_mask wide_less(wide a, wide b) { return a < b; }
INLINE wide wide_select(wide_mask mask, wide a, wide b) { return (wide)(((wide_int)a & mask) | ((wide_int)b & ~mask)); }

INLINE wide wide_add(wide a, wide b) { return a + b; }
INLINE wide wide_sub(wide a, wide b) { return a - b; }
INLINE wide wide_mul(wide a, wide b) { return a * b; }
INLINE wide wide_div(wide a, wide b) { return a / b; }
INLINE wide wide_min(wide a, wide b) { return wide_select(a < b, a, b); }
INLINE wide wide_max(wide a, wide b) { return wide_select(b < a, a, b); }
INLINE wide wide_flip_sign(wide a, wide by) { return (wide)((wide_int)a ^ ((wide_int)by & INT32_MIN)); }

INLINE wide wide_quad_x(wide a) { return SHUFFLE(a, a, 0, 0, 0, 0); }
INLINE wide wide_quad_y(wide a) { return SHUFFLE(a, a, 1, 1, 1, 1); }
INLINE wide wide_quad_z(wide a) { return SHUFFLE(a, a, 2, 2, 2, 2); }
INLINE wide wide_keep_w(wide a) { return (wide)((wide_int)a & (wide_int){0, 0, 0, -1}); }
INLINE wide wide_zip_low(wide a, wide b) { return SHUFFLE(a, b, 0, 4, 1, 5); }
INLINE wide wide_zip_high(wide a, wide b) { return SHUFFLE(a, b, 2, 6, 3, 7); }
// clang-format on

INLINE uint32_t wide_mask_bits(wide_mask mask) {
#if defined(WIDE_WASM)
    return (uint32_t)wasm_i32x4_bitmask((v128_t)mask);
#else
    const wide_int bits = mask & (wide_int){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

INLINE uint32_t wide_signs(wide a) {
    return wide_mask_bits((wide_int)a >> 31);
}

INLINE wide wide_sqrt(wide a) {
#if defined(WIDE_NEON)
    return vsqrtq_f32(a);
#elif defined(WIDE_WASM)
    return (wide)wasm_f32x4_sqrt((v128_t)a);
#else
    return (wide){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

INLINE wide wide_rough_rsqrt(wide a) {
#if defined(WIDE_NEON)
    /* NEON's estimate has only 8 bits, so it takes a step of its own. */
    const wide estimate = vrsqrteq_f32(a);
    return estimate * vrsqrtsq_f32(a * estimate, estimate);
#else
    return 1.0f / wide_sqrt(a);
#endif
}

INLINE wide wide_load_u8(const uint8_t *from) {
#if defined(WIDE_NEON)
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    const uint8x16_t spread = {0, 16, 16, 16, 1, 16, 16, 16, 2, 16, 16, 16, 3, 16, 16, 16};
    return vcvtq_f32_u32((uint32x4_t)vqtbl1q_u8((uint8x16_t)vdupq_n_u32(bytes), spread));
#elif defined(WIDE_WASM)
    /* Clang 14 converts widened integers one lane at a time, so they are put into the mantissa of 2^23 instead. */
    const wide_int integers = wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
    return (wide)(integers | (wide_int)wide_splat(0x1p23f)) - 0x1p23f;
#else
    return (wide){from[0], from[1], from[2], from[3]};
#endif
}

#endif
