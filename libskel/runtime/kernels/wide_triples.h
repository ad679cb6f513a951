/* Between x, y, z triples in memory and a vector of each component. */
#ifndef SKEL_WIDE_TRIPLES_H
#define SKEL_WIDE_TRIPLES_H

/* EACH_LANE(f, k) lists f(lane, k) for every lane. */
#define QUAD_OF(f, k, first) f((first), k), f((first) + 1, k), f((first) + 2, k), f((first) + 3, k)
#if WIDTH == 16
#define EACH_LANE(f, k) QUAD_OF(f, k, 0), QUAD_OF(f, k, 4), QUAD_OF(f, k, 8), QUAD_OF(f, k, 12)
#elif WIDTH == 8
#define EACH_LANE(f, k) QUAD_OF(f, k, 0), QUAD_OF(f, k, 4)
#endif

#if WIDTH == 16

/* Lane i of component k is float 3i + k of three vectors, which two permutations of two vectors each can reach. */
#define FROM_FIRST_TWO(i, k) ((3 * (i) + (k)) % 32)
#define FROM_THIRD(i, k) (3 * (i) + (k) < 32 ? (i) : 3 * (i) + (k)-16)

INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    static const int32_t orders[3][2][WIDTH] = {{{EACH_LANE(FROM_FIRST_TWO, 0)}, {EACH_LANE(FROM_THIRD, 0)}},
                                                {{EACH_LANE(FROM_FIRST_TWO, 1)}, {EACH_LANE(FROM_THIRD, 1)}},
                                                {{EACH_LANE(FROM_FIRST_TWO, 2)}, {EACH_LANE(FROM_THIRD, 2)}}};
    const wide a = wide_load(from), b = wide_load(from + WIDTH), c = wide_load(from + 2 * WIDTH);
    UNROLLED
    for (int k = 0; k < 3; k++)
        xyz[k] = _mm512_permutex2var_ps(_mm512_permutex2var_ps(a, _mm512_loadu_si512(orders[k][0]), b),
                                        _mm512_loadu_si512(orders[k][1]), c);
}

#elif defined(WIDE_NEON)

INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    const float32x4x3_t split = vld3q_f32(from);
    UNROLLED
    for (int i = 0; i < 3; i++) xyz[i] = split.val[i];
}

#else

/* Each quad holds four triples, in three vectors: x0 y0 z0 x1, y1 z1 x2 y2 and z2 x3 y3 z3. */
INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    const wide a = wide_load_quads(from, 12), b = wide_load_quads(from + 4, 12), c = wide_load_quads(from + 8, 12);
    const wide y0z0y1z1 = WIDE_PICK(a, b, 1, 2, 0, 1), x2y2x3y3 = WIDE_PICK(b, c, 2, 3, 1, 2);
    xyz[0] = WIDE_PICK(a, x2y2x3y3, 0, 3, 0, 2);
    xyz[1] = WIDE_PICK(y0z0y1z1, x2y2x3y3, 0, 2, 1, 3);
    xyz[2] = WIDE_PICK(y0z0y1z1, c, 1, 3, 0, 3);
}

#endif

#if WIDTH > 4

/* Each component is permuted once, into the lanes that it has in the three stored vectors, which are then blends.
 * Multiplying by 11 divides by 3, modulo the width. */
#define STORED_IN(i, k) (11 * ((i) + WIDTH - (k)) % WIDTH)

/* Lane i of stored vector v holds component (WIDTH v + i) % 3. These are the bits of those that hold component k. */
#define LANES_HOLDING(k, v) (0x9249 << ((k) + 2 * WIDTH * (v)) % 3 & ((1 << WIDTH) - 1))

#if WIDTH == 16
#define PERMUTE(a, order) _mm512_permutexvar_ps(_mm512_loadu_si512(order), a)
#define BLEND(a, b, lanes_of_b) _mm512_mask_blend_ps(lanes_of_b, a, b)
#else
#define PERMUTE(a, order) _mm256_permutevar8x32_ps(a, _mm256_loadu_si256((const void *)(order)))
#define BLEND(a, b, lanes_of_b) _mm256_blend_ps(a, b, lanes_of_b)
#endif

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    static const int32_t orders[3][WIDTH] = {
        {EACH_LANE(STORED_IN, 0)}, {EACH_LANE(STORED_IN, 1)}, {EACH_LANE(STORED_IN, 2)}};
    const wide x = PERMUTE(xyz[0], orders[0]), y = PERMUTE(xyz[1], orders[1]), z = PERMUTE(xyz[2], orders[2]);
    wide_store(to, BLEND(BLEND(x, y, LANES_HOLDING(1, 0)), z, LANES_HOLDING(2, 0)));
    wide_store(to + WIDTH, BLEND(BLEND(x, y, LANES_HOLDING(1, 1)), z, LANES_HOLDING(2, 1)));
    wide_store(to + 2 * WIDTH, BLEND(BLEND(x, y, LANES_HOLDING(1, 2)), z, LANES_HOLDING(2, 2)));
}

#elif defined(WIDE_NEON)

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    const float32x4x3_t split = {{xyz[0], xyz[1], xyz[2]}};
    vst3q_f32(to, split);
}

#else

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    const wide x0x2y0y2 = WIDE_PICK(xyz[0], xyz[1], 0, 2, 0, 2), y1y3z1z3 = WIDE_PICK(xyz[1], xyz[2], 1, 3, 1, 3),
               z0z2x1x3 = WIDE_PICK(xyz[2], xyz[0], 0, 2, 1, 3);
    wide_store(to, WIDE_PICK(x0x2y0y2, z0z2x1x3, 0, 2, 0, 2));
    wide_store(to + 4, WIDE_PICK(y1y3z1z3, x0x2y0y2, 0, 2, 1, 3));
    wide_store(to + 8, WIDE_PICK(z0z2x1x3, y1y3z1z3, 1, 3, 1, 3));
}

#endif

#endif
