#include "load/numbers.h"

#include <math.h>
#include <string.h>

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
static const double signs[] = {1, -1};
static const uint32_t whole_powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

/* A mantissa this large has more digits than a float, and room for eight more in 64 bits. */
static const uint64_t enough_digits = 100000000000u;

/* Anything below this rounds to a finite float. Exporters write FLT_MAX for a camera with no far plane. */
static const double float_overflow = 0x1.ffffffp127;

static bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* Reads up to eight digits at once, with no branch on their number. Returns how many there were. */
static inline int read_eight_digits(const char *text, uint32_t *value) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes ^= 0x3030303030303030u;
    const uint64_t others = (bytes | (bytes + 0x7676767676767676u)) & 0x8080808080808080u;
    const int count = others ? __builtin_ctzll(others) / 8 : 8;
    bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ffu;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffffu;
    *value = (uint32_t)(bytes * 10000 + (bytes >> 32));
    return count;
}

/* A comma may follow a number, as in "1, 2, 3". Returns where the next can start, or NULL if the word goes on. */
static inline const char *end_of_word(const char *text) {
    if (*text == ' ') return text + 1;
    text += *text == ',';
    return !*text || is_space(*text) ? text : NULL;
}

static const char *read_exponent(const char *text, long *exponent) {
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    if (!is_digit(*text)) return NULL;
    long value = 0;
    for (; is_digit(*text); text++) value = value < 100000 ? 10 * value + (*text - '0') : value;
    *exponent += is_negative ? -value : value;
    return text;
}

bool is_non_finite(const char *text) {
    text += *text == '-' || *text == '+';
    char word[4] = {0};
    for (int i = 0; i < 3 && text[i]; i++) word[i] = (char)(text[i] | ' ');
    return strcmp(word, "inf") == 0 || strcmp(word, "nan") == 0 || strcmp(word, "1.#") == 0 || strcmp(word, "1,#") == 0;
}

static inline const char *read_decimal(const char *text, bool comma_is_point, double *out) {
    const bool is_negative = *text == '-';
    const char *const digits = text += is_negative | (*text == '+');
    uint64_t mantissa = 0;
    long exponent = 0;
    for (; is_digit(*text); text++) {
        if (mantissa < enough_digits)
            mantissa = 10 * mantissa + (uint64_t)(*text - '0');
        else
            exponent++;
    }
    if (*text == '.' || (comma_is_point && *text == ',' && is_digit(text[1]))) {
        text++;
        do {
            uint32_t value;
            const int count = read_eight_digits(text, &value);
            text += count;
            if (mantissa >= enough_digits) continue;
            mantissa = mantissa * whole_powers_of_ten[count] + value;
            exponent -= count;
        } while (is_digit(*text));
    }
    const bool has_digits = is_digit(digits[0]) || text > digits + 1;
    if ((*text | ' ') == 'e') text = read_exponent(text + 1, &exponent);
    if (!has_digits || !text) return NULL;

    /* Both operands are exact in all but rare cases, so the double is the nearest one, as strtod's would be. */
    double value = (double)mantissa;
    if (exponent <= 0 && exponent >= -22)
        value /= powers_of_ten[-exponent];
    else if (mantissa)
        value *= pow(10, (double)exponent);
    *out = value < float_overflow ? value * signs[is_negative] : NAN;
    return text;
}

const char *read_number(const char *text, float *out) {
    double value = 0;
    text = read_decimal(text, false, &value);
    *out = (float)value;
    return text;
}

static inline const char *read_double(const char *text, double *out) {
    const char *end = read_decimal(text, true, out);
    if (end && (end = end_of_word(end))) return end;
    if (!is_non_finite(text)) return NULL;
    *out = NAN;
    while (*text && !is_space(*text)) text++;
    return text;
}

static inline const char *read_float(const char *text, float *out) {
    double value = 0;
    text = read_double(text, &value);
    *out = (float)value;
    return text;
}

/* Nearly every number in a file has a form such as "-12.345678 ", with at most eight digits on each side. Returns NULL
 * for any other. */
static inline const char *read_plain_float(const char *text, float *out) {
    const bool is_negative = *text == '-';
    text += is_negative;
    uint32_t whole = (uint32_t)(text[0] - '0'), fraction = 0;
    int digits = 1;
    if (whole >= 10) return NULL;
    if (is_digit(text[1])) digits = read_eight_digits(text, &whole);
    text += digits;
    digits = 0;
    if (*text == '.') text += 1 + (digits = read_eight_digits(text + 1, &fraction));
    if (!is_space(*text)) return NULL;
    const int64_t mantissa = (int64_t)whole * whole_powers_of_ten[digits] + fraction;
    *out = (float)((double)mantissa / powers_of_ten[digits] * signs[is_negative]);
    return text + 1;
}

const char *read_whole_number(const char *text, int64_t *out) {
    const bool is_negative = *text == '-';
    const char *const digits = text += is_negative | (*text == '+');
    uint32_t start;
    text += read_eight_digits(text, &start);
    uint64_t value = start;
    for (; is_digit(*text); text++)
        if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, *text - '0', &value))
            return NULL;
    if (text == digits || value > (uint64_t)INT64_MAX + is_negative) return NULL;
    *out = (int64_t)(is_negative ? 0 - value : value);
    return text;
}

static inline const char *read_integer(const char *text, int32_t *out) {
    int64_t value;
    if (!(text = read_whole_number(text, &value)) || value > INT32_MAX || value < -INT32_MAX) return NULL;
    *out = (int32_t)value;
    return end_of_word(text);
}

static inline const char *read_plain_integer(const char *text, int32_t *out) {
    uint32_t value;
    const int digits = read_eight_digits(text, &value);
    if (!digits || !is_space(text[digits])) return NULL;
    *out = (int32_t)value;
    return text + digits + 1;
}

static inline const char *read_list(const char *text, bool of_floats, void *out, size_t *count) {
    size_t done = *count;
    for (;; done++) {
        for (const char *next; (next = of_floats ? read_plain_float(text, (float *)out + done)
                                                 : read_plain_integer(text, (int32_t *)out + done));
             done++)
            text = next;
        while (is_space(*text)) text++;
        if (!*text) break;
        const char *next =
            of_floats ? read_float(text, (float *)out + done) : read_integer(text, (int32_t *)out + done);
        if (!next) break;
        text = next;
    }
    *count = done;
    return *text ? text : NULL;
}

const char *read_floats(const char *text, float *out, size_t *count) {
    return read_list(text, true, out, count);
}

const char *read_doubles(const char *text, double *out, size_t *count) {
    for (;; ++*count) {
        while (is_space(*text)) text++;
        if (!*text) return NULL;
        const char *next = read_double(text, out + *count);
        if (!next) return text;
        text = next;
    }
}

const char *read_integers(const char *text, int32_t *out, size_t *count) {
    return read_list(text, false, out, count);
}
