/* Models of any size, as COLLADA text, for seeing how a time grows with each of their dimensions. */
#ifndef BENCH_GENERATED_H
#define BENCH_GENERATED_H

#include <stdbool.h>
#include <stdio.h>

typedef struct dimensions {
    int joints, legs;             /* a spine, with that many legs of five joints on each joint of its own */
    int clips, keys, moving;      /* each clip has that many keys for that many of the joints */
    int meshes, vertices, morphs; /* each mesh has a material, and that many vertices and morph targets */
    int props;                    /* nodes that nothing moves, each with the same small mesh */
} dimensions;

/* Reads a list such as "joints=64,keys=900", which may be empty. Returns false if it is no such list. */
bool dimensions_parse(const char *text, dimensions *out);

void generate_model(const dimensions *size, FILE *out);

#endif
