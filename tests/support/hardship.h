/* What every reader must bear: a file that is cut short or has a wrong byte, memory that runs out, and cancelling. */
#ifndef TEST_HARDSHIP_H
#define TEST_HARDSHIP_H

#include "support/dae.h"

/* The file must load whole. It is saved as "hard.bin" to be converted, so the test runs in a temporary folder. */
void assert_bears_hardship(const text *file);

#endif
