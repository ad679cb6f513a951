/* Between x, y, z triples in memory and a vector of each component, for the type of wide_vector.h. */
#ifndef SKEL_WIDE_TRIPLES_H
#define SKEL_WIDE_TRIPLES_H

#include "kernels/wide_vector.h"

#if WIDTH == 16

/* Lane i of component k is float 3i + k of three vectors, which two permutations of two vectors each can reach. */
#define FROM_FIRST_TWO(i, k) ((3 * (i) + (k)) % 32)
#define FROM_THIRD(i, k) (3 * (i) + (k) < 32 ? (i) : 3 * (i) + (k)-16)
#define TWO_STEPS(v, first, second, k) SHUFFLE(SHUFFLE((v)[0], (v)[1], first, k), (v)[2], second, k)

INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    const wide_unaligned *triples = (const wide_unaligned *)from;
    xyz[0] = TWO_STEPS(triples, FROM_FIRST_TWO, FROM_THIRD, 0);
    xyz[1] = TWO_STEPS(triples, FROM_FIRST_TWO, FROM_THIRD, 1);
    xyz[2] = TWO_STEPS(triples, FROM_FIRST_TWO, FROM_THIRD, 2);
}

#elif defined(WIDE_NEON)

INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    const float32x4x3_t split = vld3q_f32(from);
    UNROLLED
    for (int i = 0; i < 3; i++) xyz[i] = split.val[i];
}

#else

/* In each quad, two lanes of `a` and then two of `b`, named by the digits of `k`. */
#define TWO_AND_TWO(i, k) (IN_QUAD(i, (k) >> (12 - (i) % 4 * 4) & 3) + (i) % 4 / 2 * WIDTH)
#define PICK(a, b, lanes) SHUFFLE(a, b, TWO_AND_TWO, lanes)

/* Each quad holds four triples, in three vectors: x0 y0 z0 x1, y1 z1 x2 y2 and z2 x3 y3 z3. */
INLINE void wide_load_xyz(const float *from, wide xyz[3]) {
    const wide a = wide_load_quads(from, 12), b = wide_load_quads(from + 4, 12), c = wide_load_quads(from + 8, 12);
    const wide y0z0y1z1 = PICK(a, b, 0x1201), x2y2x3y3 = PICK(b, c, 0x2312);
    xyz[0] = PICK(a, x2y2x3y3, 0x0302);
    xyz[1] = PICK(y0z0y1z1, x2y2x3y3, 0x0213);
    xyz[2] = PICK(y0z0y1z1, c, 0x1303);
}

#endif

#if WIDTH > 4

/* Each component is permuted once, into the lanes that it has in the three stored vectors, which are then blends.
 * Multiplying by 11 divides by 3, modulo the width. */
#define STORED_IN(i, k) (11 * ((i) + WIDTH - (k)) % WIDTH)
#define OR_Y(i, k) ((i) + ((WIDTH * (k) + (i)) % 3 == 1) * WIDTH)
#define OR_Z(i, k) ((i) + ((WIDTH * (k) + (i)) % 3 == 2) * WIDTH)

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    const wide x = SHUFFLE(xyz[0], xyz[0], STORED_IN, 0), y = SHUFFLE(xyz[1], xyz[1], STORED_IN, 1),
               z = SHUFFLE(xyz[2], xyz[2], STORED_IN, 2);
    wide_unaligned *triples = (wide_unaligned *)to;
    triples[0] = SHUFFLE(SHUFFLE(x, y, OR_Y, 0), z, OR_Z, 0);
    triples[1] = SHUFFLE(SHUFFLE(x, y, OR_Y, 1), z, OR_Z, 1);
    triples[2] = SHUFFLE(SHUFFLE(x, y, OR_Y, 2), z, OR_Z, 2);
}

#elif defined(WIDE_NEON)

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    const float32x4x3_t split = {{xyz[0], xyz[1], xyz[2]}};
    vst3q_f32(to, split);
}

#else

INLINE void wide_store_xyz(float *to, const wide xyz[3]) {
    const wide x0x2y0y2 = PICK(xyz[0], xyz[1], 0x0202), y1y3z1z3 = PICK(xyz[1], xyz[2], 0x1313),
               z0z2x1x3 = PICK(xyz[2], xyz[0], 0x0213);
    wide_store_quads(to, 12, PICK(x0x2y0y2, z0z2x1x3, 0x0202));
    wide_store_quads(to + 4, 12, PICK(y1y3z1z3, x0x2y0y2, 0x0213));
    wide_store_quads(to + 8, 12, PICK(z0z2x1x3, y1y3z1z3, 0x1313));
}

#endif

#endif
