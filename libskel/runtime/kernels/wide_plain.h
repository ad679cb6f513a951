/* The wide type in plain C11. It also says, lane by lane, what each function of the other forms does. */
#ifndef SKEL_WIDE_PLAIN_H
#define SKEL_WIDE_PLAIN_H

#define WIDE_PLAIN
#define WIDTH 4

typedef struct wide {
    float lane[WIDTH];
} wide;

#define RETURN_LANES(expression)                                                                                       \
    wide result;                                                                                                       \
    for (int i = 0; i < WIDTH; i++) result.lane[i] = (expression);                                                     \
    return result

/* A bit for each lane. */
typedef uint32_t wide_mask;

/* In each quad, lanes i and j of `a` and then lanes k and l of `b`. All four are constants. */
#define WIDE_PICK(a, b, i, j, k, l) ((wide){{(a).lane[i], (a).lane[j], (b).lane[k], (b).lane[l]}})

// clang-format off
INLINE wide wide_splat(float value) { RETURN_LANES(value); }
INLINE wide wide_load(const float *from) { RETURN_LANES(from[i]); }
INLINE wide wide_load_u8(const uint8_t *from) { RETURN_LANES(from[i]); }
INLINE void wide_store(float *to, wide value) { memcpy(to, value.lane, sizeof value); }

INLINE wide wide_add(wide a, wide b) { RETURN_LANES(a.lane[i] + b.lane[i]); }
INLINE wide wide_sub(wide a, wide b) { RETURN_LANES(a.lane[i] - b.lane[i]); }
INLINE wide wide_mul(wide a, wide b) { RETURN_LANES(a.lane[i] * b.lane[i]); }
INLINE wide wide_div(wide a, wide b) { RETURN_LANES(a.lane[i] / b.lane[i]); }
INLINE wide wide_min(wide a, wide b) { RETURN_LANES(a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]); }
INLINE wide wide_max(wide a, wide b) { RETURN_LANES(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]); }
INLINE wide wide_sqrt(wide a) { RETURN_LANES(sqrtf(a.lane[i])); }
INLINE wide wide_rough_rsqrt(wide a) { RETURN_LANES(1.0f / sqrtf(a.lane[i])); }
INLINE wide wide_flip_sign(wide a, wide by) { RETURN_LANES(signbit(by.lane[i]) ? -a.lane[i] : a.lane[i]); }

INLINE wide wide_quad_x(wide a) { RETURN_LANES(a.lane[0]); }
INLINE wide wide_quad_y(wide a) { RETURN_LANES(a.lane[1]); }
INLINE wide wide_quad_z(wide a) { RETURN_LANES(a.lane[2]); }
INLINE wide wide_keep_w(wide a) { RETURN_LANES(i == 3 ? a.lane[i] : 0); }
INLINE wide wide_zip_low(wide a, wide b) { RETURN_LANES((i % 2 ? b : a).lane[i / 2]); }
INLINE wide wide_zip_high(wide a, wide b) { RETURN_LANES((i % 2 ? b : a).lane[2 + i / 2]); }

INLINE wide wide_select(wide_mask mask, wide a, wide b) { RETURN_LANES(mask >> i & 1 ? a.lane[i] : b.lane[i]); }
INLINE uint32_t wide_mask_bits(wide_mask mask) { return mask; }
// clang-format on

INLINE wide_mask wide_less(wide a, wide b) {
    wide_mask mask = 0;
    for (int i = 0; i < WIDTH; i++) mask |= (wide_mask)(a.lane[i] < b.lane[i]) << i;
    return mask;
}

/* A bit for each lane whose sign bit is set. */
INLINE uint32_t wide_signs(wide a) {
    uint32_t signs = 0;
    for (int i = 0; i < WIDTH; i++) signs |= (uint32_t)(signbit(a.lane[i]) != 0) << i;
    return signs;
}

#endif
