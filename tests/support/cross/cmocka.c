#include "cmocka.h"

#include <setjmp.h>

static jmp_buf failure;

void _fail(const char *file, int line) {
    print_error("%s:%d: error: the test failed here\n", file, line);
    longjmp(failure, 1);
}

void check_true(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    print_error("%s is false\n", what);
    _fail(file, line);
}

void check_range(uintmax_t found, uintmax_t low, uintmax_t high, const char *file, int line) {
    if (found >= low && found <= high) return;
    print_error("%jd is not from %jd to %jd\n", (intmax_t)found, (intmax_t)low, (intmax_t)high);
    _fail(file, line);
}

void check_equal(uintmax_t found, uintmax_t expected, const char *file, int line) {
    check_range(found, expected, expected, file, line);
}

static bool fixture_passes(CMFixtureFunction fixture, void **state) {
    if (setjmp(failure)) return false;
    return !fixture || fixture(state) == 0;
}

static bool body_passes(const struct CMUnitTest *test, void **state) {
    if (setjmp(failure)) return false;
    test->test_func(state);
    return true;
}

static bool test_passes(const struct CMUnitTest *test, void *state) {
    if (!fixture_passes(test->setup_func, &state)) return false;
    const bool passed = body_passes(test, &state);
    return fixture_passes(test->teardown_func, &state) && passed;
}

int run_group(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup, CMFixtureFunction teardown) {
    void *state = NULL;
    if (!fixture_passes(setup, &state)) return (int)count;
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        const bool passed = test_passes(&tests[i], state);
        print_error("[ %s ] %s\n", passed ? "    OK" : "FAILED", tests[i].name);
        failures += !passed;
    }
    return failures + !fixture_passes(teardown, &state);
}
