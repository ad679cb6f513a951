#include "recipe_text.h"

#include "base/text.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 120, INDENT = 2, ON_ONE_LINE = -1 };

/* With the fewest digits that give it back, so that a number that was typed stays as it was. */
static void write_number(FILE *out, double value) {
    char digits[32];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    fputs(digits, out);
}

static void write_value(FILE *out, json_t *value, int depth);

/* To be freed. */
static char *text_of(json_t *value, int depth) {
    char *text = NULL;
    FILE *out = allocated(open_memstream(&text, &(size_t){0}));
    write_value(out, value, depth);
    if (depth != ON_ONE_LINE) fputc('\n', out);
    fclose(out);
    return allocated(text);
}

/* `key` is NULL in an array. */
static void write_member(FILE *out, const char *key, json_t *value, bool is_first, int depth) {
    if (!is_first) fputs(depth == ON_ONE_LINE ? ", " : ",", out);
    if (depth != ON_ONE_LINE) fprintf(out, "\n%*s", INDENT * (depth + 1), "");
    if (key) {
        json_t *quoted = json_string(key);
        json_dumpf(quoted, out, JSON_ENCODE_ANY);
        json_decref(quoted);
        fputs(": ", out);
    }
    char *line = text_of(value, ON_ONE_LINE);
    const int before = INDENT * (depth + 1) + (key ? text_length(key) + 4 : 0);
    /* Each clip has a line of its own, so that a change to one is a change to one line. */
    const bool lists_objects = depth == 0 && json_is_object(json_array_get(value, 0));
    if (depth == ON_ONE_LINE || (before + text_length(line) < LINE_WIDTH && !lists_objects))
        fputs(line, out);
    else
        write_value(out, value, depth + 1);
    free(line);
}

static void write_value(FILE *out, json_t *value, int depth) {
    if (json_is_number(value)) {
        write_number(out, json_number_value(value));
    } else if (json_is_array(value) || json_is_object(value)) {
        fputc(json_is_array(value) ? '[' : '{', out);
        for (size_t i = 0; i < json_array_size(value); i++)
            write_member(out, NULL, json_array_get(value, i), !i, depth);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            write_member(out, json_object_iter_key(at), json_object_iter_value(at), at == json_object_iter(value),
                         depth);
        if (depth != ON_ONE_LINE) fprintf(out, "\n%*s", INDENT * depth, "");
        fputc(json_is_array(value) ? ']' : '}', out);
    } else {
        json_dumpf(value, out, JSON_ENCODE_ANY);
    }
}

char *recipe_text(json_t *recipe) {
    return text_of(recipe, 0);
}
