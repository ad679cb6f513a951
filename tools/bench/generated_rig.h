#ifndef BENCH_GENERATED_RIG_H
#define BENCH_GENERATED_RIG_H

#include <stddef.h>

/* The COLLADA text of a rig with 320 joints and no mesh, in which every channel moves. To be freed with free. */
char *generate_rig(size_t *size);

#endif
