#include "json.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void *allocate_for_jansson(size_t size) {
    return allocate(size, 1);
}

void json_start(void) {
    json_set_alloc_funcs(allocate_for_jansson, free);
}

json_t *json_text(const char *text) {
    if (!text) return json_null();
    char *copy = text_format("%s", text);
    text_make_valid(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

json_t *json_float(float value) {
    if (!isfinite(value)) return json_null();
    if (value == 0) return json_real(0); /* also for -0 */
    char digits[32];
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        if (strtof(digits, NULL) == value) break;
    }
    return json_real(strtod(digits, NULL));
}

json_t *json_floats(const float *values, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) json_array_append_new(array, json_float(values[i]));
    return array;
}

void json_print(const json_t *value) {
    json_dumpf(value, stdout, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    putchar('\n');
}
