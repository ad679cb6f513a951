/* Uses all of an asset as a game might, into arrays of just the right size, so that a sanitizer sees any stray access.
 * It needs no test framework, and the fuzzer shares it. */
#ifndef TEST_EXERCISE_H
#define TEST_EXERCISE_H

#include <skel/asset.h>

/* Returns a sum of what it read, which may be NaN. */
double exercise_asset(const skel_asset *asset);

/* Makes the size and checksum of a .skel file right again, as a forger would. `size` is a multiple of 64. */
void forge_header(void *bytes, size_t size);

#endif
