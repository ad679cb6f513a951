/* The parts of a generated model. */
#ifndef BENCH_GENERATED_PARTS_H
#define BENCH_GENERATED_PARTS_H

#include "generated.h"

enum { ID_SIZE = 64 };

/* A <source> of `count` items, whose numbers the caller writes between the two calls. */
typedef struct source {
    const char *id, *suffix;
    int count, width;
    const char *first_param; /* the others are Y and Z; 16 numbers are one matrix */
} source;

void source_begin(const source *of, FILE *out);
void source_end(const source *of, FILE *out);

/* rig.c */
void write_clip_libraries(const dimensions *size, FILE *out);
void write_joint_nodes(const dimensions *size, FILE *out);

/* meshes.c */
void write_mesh_libraries(const dimensions *size, FILE *out);
void write_mesh_nodes(const dimensions *size, FILE *out);

#endif
