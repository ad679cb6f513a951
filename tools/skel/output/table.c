#include "table.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

/* A longer cell pushes the rest of its row aside, rather than widening every row. */
enum { WIDEST_COLUMN = 48 };

static void write_scalar(FILE *stream, const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_STRING: fputs(json_string_value(value), stream); break;
    case JSON_INTEGER: fprintf(stream, "%" JSON_INTEGER_FORMAT, json_integer_value(value)); break;
    /* Rounded to millionths, since what is finer is mostly noise. Adding 0 turns -0 into 0. */
    case JSON_REAL: fprintf(stream, "%.5g", round(json_real_value(value) * 1e6) / 1e6 + 0.0); break;
    case JSON_TRUE: fputs("yes", stream); break;
    case JSON_FALSE: fputs("no", stream); break;
    default: fputs("-", stream); break;
    }
}

static void write_value(FILE *stream, json_t *value) {
    const char *key, *gap = "";
    json_t *item;
    size_t i;
    json_array_foreach(value, i, item) {
        fputs(gap, stream);
        write_scalar(stream, item);
        gap = " ";
    }
    json_object_foreach(value, key, item) {
        fprintf(stream, "%s%s=", gap, key);
        write_scalar(stream, item);
        gap = " ";
    }
    if (!*gap) write_scalar(stream, value);
}

char *table_cell(json_t *value) {
    char *text = NULL;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    write_value(stream, value);
    fclose(stream);
    text_make_printable(allocated(text));
    return text;
}

/* Row 0 is the headings, and column 0 the row numbers. */
static void fill_cells(json_t *rows, size_t column_count, char **cells) {
    const char *key;
    json_t *value;
    size_t column = 0;
    cells[column++] = text_format("#");
    json_object_foreach(json_array_get(rows, 0), key, value) cells[column++] = text_format("%s", key);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        char **line = cells + (row + 1) * column_count;
        line[0] = text_format("%zu", row);
        for (column = 1; column < column_count; column++)
            line[column] = table_cell(json_object_get(json_array_get(rows, row), cells[column]));
    }
}

static void widen_columns(char *const *line, size_t column_count, int *widths) {
    for (size_t column = 0; column < column_count; column++) {
        int length = text_length(line[column]);
        if (length > widths[column] && length <= WIDEST_COLUMN) widths[column] = length;
    }
}

static void print_row(char *const *line, size_t column_count, const int *widths) {
    for (size_t column = 0; column < column_count; column++) {
        int padding = column + 1 < column_count ? widths[column] - text_length(line[column]) : 0;
        printf("  %s%*s", line[column], padding > 0 ? padding : 0, "");
    }
    putchar('\n');
}

void table_print(const char *title, json_t *rows) {
    size_t row_count = json_array_size(rows);
    if (row_count == 0) return;
    size_t column_count = json_object_size(json_array_get(rows, 0)) + 1, cell_count = (row_count + 1) * column_count;
    char **cells = NEW(char *, cell_count);
    int *widths = NEW(int, column_count);
    fill_cells(rows, column_count, cells);
    for (size_t row = 0; row <= row_count; row++) widen_columns(cells + row * column_count, column_count, widths);

    printf("\n%s (%zu)\n", title, row_count);
    for (size_t row = 0; row <= row_count; row++) print_row(cells + row * column_count, column_count, widths);
    for (size_t i = 0; i < cell_count; i++) free(cells[i]);
    free(widths);
    free(cells);
}
