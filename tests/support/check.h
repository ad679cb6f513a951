/* cmocka, with comparisons of floats and seeded random numbers. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <skel/import.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Starts a test that needs no state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* These fail on NaN. */
#define assert_near(found, expected, tolerance) check_near(found, expected, tolerance, #found, __FILE__, __LINE__)
#define assert_floats_near(found, tolerance, ...)                                                                      \
    check_floats(found, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})), tolerance, #found,      \
                 __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double found, double expected, double tolerance, const char *what, const char *file, int line);
void check_floats(const float *found, const double *expected, size_t count, double tolerance, const char *what,
                  const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* The same numbers on every platform. The state is the seed at first. */
double random_between(uint64_t *state, double low, double high);
int random_below(uint64_t *state, int limit);

/* Selects the next instruction set that the processor has, and returns false after the last, with the widest selected
 * again: for (int isa = 0; next_isa(&isa);) ... SKEL_ISA names the widest to use. */
bool next_isa(int *position);

#endif
