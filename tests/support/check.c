#include "support/check.h"

void check_near(double found, double expected, double tolerance, const char *what, const char *file, int line) {
    if (fabs(found - expected) <= tolerance) return;
    print_error("%s is %.9g, not %.9g within %g (%s)\n", what, found, expected, tolerance, skel_isa_name());
    _fail(file, line);
}

void check_floats(const float *found, const double *expected, size_t count, double tolerance, const char *what,
                  const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(found[i] - expected[i]) <= tolerance) continue;
        print_error("%s[%zu] is %.9g, not %.9g within %g (%s)\n", what, i, found[i], expected[i], tolerance,
                    skel_isa_name());
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

double random_between(uint64_t *state, double low, double high) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93u;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93u;
    return low + (high - low) * ldexp((double)(bits >> 11), -53);
}

int random_below(uint64_t *state, int limit) {
    return (int)random_between(state, 0, limit);
}

bool next_isa(int *position) {
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    assert_true(skel_isa_select(getenv("SKEL_ISA")));
    if (*position > 0 && strcmp(skel_isa_name(), names[*position - 1]) == 0) return false;
    return skel_isa_select(names[(*position)++]);
}

__attribute__((constructor)) static void honour_isa_variable(void) {
    if (!skel_isa_select(getenv("SKEL_ISA"))) abort();
}
