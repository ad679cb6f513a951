/* Reads a condition, by recursive descent:
 *
 *     any  = all {"or" all}
 *     all  = one {"and" one}
 *     one  = "not" one | "(" any ")" | parameter [comparison number]
 *
 * Each part leaves its tests' ways out marked as FAILS or PASSES, for the part around it to point somewhere. */
#include "graph/condition.h"

#include "graph/build.h"

enum { MOST_TESTS = 64, DEEPEST = 32, FAILS = -1, PASSES = MOST_TESTS };

typedef struct parser {
    builder *with;
    const char *text, *at;
    test tests[MOST_TESTS];
    int count, depth;
} parser;

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static void skip_space(parser *self) {
    self->at += strspn(self->at, " \t\r\n");
}

static bool take(parser *self, const char *token) {
    skip_space(self);
    const size_t length = strlen(token), word = name_length(self->at);
    if (strncmp(self->at, token, length) != 0 || word > length) return false;
    self->at += length;
    return true;
}

static bool fail_to_see(parser *self, const char *expected) {
    return *self->at
               ? skel_build_fail(self->with, "the condition \"%s\" has \"%s\" where %s should be", self->text, self->at,
                                 expected)
               : skel_build_fail(self->with, "the condition \"%s\" ends where %s should be", self->text, expected);
}

/* The C library's would go by the locale. */
static bool read_number(parser *self, float *out) {
    if (take(self, "true") || take(self, "false")) return *out = self->at[-2] == 'u' ? 1 : 0, true;
    const double sign = take(self, "-") ? -1 : 1;
    if (!is_digit(self->at[*self->at == '.'])) return fail_to_see(self, "a number");
    double digits = 0, scale = 1;
    for (; is_digit(*self->at); self->at++) digits = 10 * digits + (*self->at - '0');
    if (*self->at == '.')
        for (self->at++; is_digit(*self->at); self->at++)
            if (scale < 1e30) digits = 10 * digits + (*self->at - '0'), scale *= 10;
    *out = (float)(sign * fmin(digits / scale, FLT_MAX));
    return true;
}

static bool read_test(parser *self) {
    static const struct {
        const char *sign;
        uint32_t passes;
    } comparisons[] = {{"<=", IS_LESS | IS_EQUAL},
                       {">=", IS_GREATER | IS_EQUAL},
                       {"==", IS_EQUAL},
                       {"!=", IS_LESS | IS_GREATER},
                       {"<", IS_LESS},
                       {">", IS_GREATER}};
    char name[LONGEST_PARAMETER + 1] = "";
    const size_t length = name_length(self->at);
    if (!length || length > LONGEST_PARAMETER) return fail_to_see(self, "a parameter");
    if (self->count == MOST_TESTS)
        return skel_build_fail(self->with, "a condition may have up to %d tests", MOST_TESTS);
    memcpy(name, self->at, length);
    self->at += length;

    test *added = &self->tests[self->count++];
    *added = (test){.passes = IS_LESS | IS_GREATER, .next = {FAILS, PASSES}};
    if (!skel_build_parameter(self->with, name, false, &added->parameter)) return false;
    for (size_t i = 0; i < sizeof comparisons / sizeof *comparisons; i++) {
        if (!take(self, comparisons[i].sign)) continue;
        added->passes = comparisons[i].passes;
        return read_number(self, &added->number);
    }
    return true;
}

/* Points the ways out of the tests from `first` on. */
static void point(parser *self, int first, int on_failing, int on_passing) {
    for (test *each = &self->tests[first]; each < &self->tests[self->count]; each++)
        for (int16_t *next = each->next; next < each->next + 2; next++)
            *next = (int16_t)(*next == FAILS ? on_failing : *next == PASSES ? on_passing : *next);
}

static bool read_any(parser *self);

static bool read_one(parser *self) {
    const int first = self->count;
    if (++self->depth > DEEPEST) return skel_build_fail(self->with, "a condition may be nested up to %d deep", DEEPEST);
    if (take(self, "not") || take(self, "!")) {
        if (!read_one(self)) return false;
        point(self, first, PASSES, FAILS);
    } else if (take(self, "(")) {
        if (!read_any(self) || !(take(self, ")") || fail_to_see(self, "\")\""))) return false;
    } else if (!read_test(self)) {
        return false;
    }
    self->depth--;
    return true;
}

static bool read_all(parser *self) {
    for (const int first = self->count; read_one(self); point(self, first, FAILS, self->count))
        if (!take(self, "and") && !take(self, "&&")) return true;
    return false;
}

static bool read_any(parser *self) {
    for (const int first = self->count; read_all(self); point(self, first, self->count, PASSES))
        if (!take(self, "or") && !take(self, "||")) return true;
    return false;
}

bool skel_condition_build(builder *with, const char *text, condition *out) {
    *out = (condition){0};
    if (!text) return true;
    parser self = {.with = with, .text = text, .at = text};
    if (!read_any(&self)) return false;
    if (*self.at) return fail_to_see(&self, "\"and\" or \"or\"");
    test *tests = BUILD_NEW(with, test, self.count);
    if (tests) *out = (condition){memcpy(tests, self.tests, (size_t)self.count * sizeof *tests), self.count};
    return tests != NULL;
}
