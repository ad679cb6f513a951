/* The wide type in plain C11. It also says, lane by lane, what each function of wide_vector.h does. */
#ifndef SKEL_WIDE_PLAIN_H
#define SKEL_WIDE_PLAIN_H

#define WIDTH 4

typedef struct wide {
    float lane[WIDTH];
} wide;

#define RETURN_LANES(expression)                                                                                       \
    wide result;                                                                                                       \
    for (int i = 0; i < WIDTH; i++) result.lane[i] = (expression);                                                     \
    return result

// clang-format off
INLINE wide wide_splat(float value) { RETURN_LANES(value); }
INLINE wide wide_add(wide a, wide b) { RETURN_LANES(a.lane[i] + b.lane[i]); }
INLINE wide wide_sub(wide a, wide b) { RETURN_LANES(a.lane[i] - b.lane[i]); }
INLINE wide wide_mul(wide a, wide b) { RETURN_LANES(a.lane[i] * b.lane[i]); }
INLINE wide wide_rough_rsqrt(wide a) { RETURN_LANES(1.0f / sqrtf(a.lane[i])); }
INLINE wide wide_flip_sign(wide a, wide by) { RETURN_LANES(signbit(by.lane[i]) ? -a.lane[i] : a.lane[i]); }

INLINE wide wide_load_u8(const uint8_t *from) { RETURN_LANES(from[i]); }
INLINE wide wide_load_u16(const uint16_t *from) { RETURN_LANES(from[i]); }
INLINE wide wide_load_first(const float *from, int count) { RETURN_LANES(i < count ? from[i] : 0); }
INLINE wide wide_repeat_quad(const float *from) { RETURN_LANES(from[i]); }
INLINE wide wide_load_quads(const float *from, size_t stride) { (void)stride; RETURN_LANES(from[i]); }

INLINE wide wide_quad_x(wide a) { RETURN_LANES(a.lane[0]); }
INLINE wide wide_quad_y(wide a) { RETURN_LANES(a.lane[1]); }
INLINE wide wide_quad_z(wide a) { RETURN_LANES(a.lane[2]); }
INLINE wide wide_keep_w(wide a) { RETURN_LANES(i == 3 ? a.lane[i] : 0); }
INLINE wide wide_zip_low(wide a, wide b) { RETURN_LANES((i % 2 ? b : a).lane[i / 2]); }
INLINE wide wide_zip_high(wide a, wide b) { RETURN_LANES((i % 2 ? b : a).lane[2 + i / 2]); }
INLINE wide wide_join_low(wide a, wide b) { RETURN_LANES((i / 2 ? b : a).lane[i % 2]); }
INLINE wide wide_join_high(wide a, wide b) { RETURN_LANES((i / 2 ? b : a).lane[2 + i % 2]); }
// clang-format on

INLINE wide wide_load_fields(const uint8_t *bits, const uint16_t *starts) {
    RETURN_LANES(field_value(bits, starts, i));
}

INLINE void wide_store_first(float *to, wide value, int count) {
    for (int i = 0; i < count; i++) to[i] = value.lane[i];
}

INLINE void wide_store_quads(float *to, size_t stride, wide value) {
    (void)stride;
    wide_store_first(to, value, WIDTH);
}

INLINE uint32_t wide_count_lanes(uint32_t mask) {
    return (mask & 1) + (mask >> 1 & 1) + (mask >> 2 & 1) + (mask >> 3 & 1);
}

/* A bit for each lane whose sign bit is set. */
INLINE uint32_t wide_signs(wide a) {
    uint32_t signs = 0;
    for (int i = 0; i < WIDTH; i++) signs |= (uint32_t)(signbit(a.lane[i]) != 0) << i;
    return signs;
}

INLINE wide wide_expand(wide packed, uint32_t mask, wide others) {
    RETURN_LANES(mask >> i & 1 ? packed.lane[wide_count_lanes(mask & ((1u << i) - 1))] : others.lane[i]);
}

INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    for (int i = 0; i < 3 * WIDTH; i++) xyz[i % 3].lane[i / 3] = from[i];
}

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    for (int i = 0; i < 3 * WIDTH; i++) to[i] = xyz[i % 3].lane[i / 3];
}

#endif
