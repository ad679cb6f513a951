/* Prints the results, as tables or as JSON. */
#include "bench.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a case measures besides time. */
typedef struct extra {
    case_id of;
    figure_id figure;
    const char *key, *title;
    double scale; /* from the unit in JSON, bytes or metres, to the one in the title */
} extra;

static const extra extras[] = {
    {CASE_SAMPLE_FORWARD, FIGURE_CLIP_BYTES, "clip_bytes", "clip size, KB", 1e-3},
    {CASE_SAMPLE_FORWARD, FIGURE_ERROR, "error", "clip error, mm", 1e3},
    {CASE_LOAD, FIGURE_PEAK_BYTES, "peak_bytes", "load memory, MB", 1e-6},
    {CASE_LOAD, FIGURE_THREADS, "threads", "load threads", 1},
};
static const extra *const extras_end = extras + sizeof extras / sizeof *extras;

static bool took_part(const result *row, int side) {
    return row->figures[FIGURE_NS][side] > 0;
}

/* ---- Tables ---- */

typedef struct table {
    const settings *options;
    const model *models;
    int model_count;
    int name_width;
} table;

static int column_width(const table *layout, int side) {
    int width = (int)strlen(layout->options->sides[side].name);
    return width > 9 ? width : 9;
}

/* Returns the ratio of the best peer's figure to libskel's, or NaN if there is none. */
static double print_row(const table *layout, const bool *shown, const model *subject, const extra *what) {
    const result *row = &subject->results[what->of];
    const double *values = row->figures[what->figure];
    double best_peer = NAN;
    printf("  %-*s", layout->name_width, subject->name);
    for (int side = 0; side < layout->options->side_count; side++) {
        if (took_part(row, side)) {
            printf(" %*.*f", column_width(layout, side), what->figure == FIGURE_THREADS ? 0 : 3,
                   values[side] * what->scale);
            if (side > 0) best_peer = fmin(best_peer, values[side]);
        } else if (shown[side]) {
            printf(" %*s", column_width(layout, side), "-");
        }
    }
    const bool is_compared = what->figure != FIGURE_ERROR && what->figure != FIGURE_THREADS;
    double ratio = best_peer > 0 && values[0] > 0 && is_compared ? best_peer / values[0] : NAN;
    if (!isnan(ratio)) printf(" %8.2fx", ratio);
    putchar('\n');
    return ratio;
}

static void print_table(const table *layout, const extra *what) {
    bool shown[MAX_SIDES] = {0};
    for (int side = 0; side < layout->options->side_count; side++)
        for (int i = 0; i < layout->model_count; i++)
            shown[side] |= took_part(&layout->models[i].results[what->of], side);
    if (!shown[0]) return;

    int width = printf("\n%-*s", layout->name_width + 2, what->title) - 1;
    for (int side = 0; side < layout->options->side_count; side++)
        if (shown[side]) width += printf(" %*s", column_width(layout, side), layout->options->sides[side].name);
    putchar('\n');

    double log_sum = 0;
    int ratio_count = 0;
    for (const model *subject = layout->models; subject < layout->models + layout->model_count; subject++) {
        double ratio = took_part(&subject->results[what->of], 0) ? print_row(layout, shown, subject, what) : NAN;
        if (isnan(ratio)) continue;
        log_sum += log(ratio);
        ratio_count++;
    }
    if (ratio_count > 1) printf("%-*s %8.2fx\n", width, "  geometric mean", exp(log_sum / ratio_count));
}

static void print_members(json_t *finding) {
    const char *key;
    json_t *value;
    json_object_foreach(finding, key, value) {
        if (json_is_string(value))
            printf("%s  ", json_string_value(value));
        else if (json_is_object(value))
            print_members(value);
        else
            printf("%s %.6g  ", key, json_number_value(value));
    }
}

void print_tables(const settings *options, const model *models, int model_count, json_t *findings) {
    table layout = {options, models, model_count, .name_width = 24};
    for (int i = 0; i < model_count; i++)
        if ((int)strlen(models[i].name) > layout.name_width) layout.name_width = (int)strlen(models[i].name);

    printf("libskel %s on %s. Ratios are the best peer's figure over libskel's.\n", SKEL_VERSION, skel_isa_name());
    for (case_id id = 0; id < CASE_COUNT; id++) {
        char title[64];
        snprintf(title, sizeof title, "%s, ns/%s", case_names[id],
                 id == CASE_LOAD   ? "byte"
                 : id == CASE_SKIN ? "vertex"
                                   : "joint");
        print_table(&layout, &(extra){.of = id, .figure = FIGURE_NS, .title = title, .scale = 1});
    }
    for (const extra *what = extras; what < extras_end; what++) print_table(&layout, what);
    if (json_array_size(findings)) putchar('\n');
    for (size_t i = 0; i < json_array_size(findings); i++) {
        print_members(json_array_get(findings, i));
        putchar('\n');
    }
}

/* ---- JSON ---- */

static json_t *json_figures(const settings *options, const result *row, figure_id figure, int first_side) {
    json_t *by_name = json_object();
    for (int side = first_side; side < options->side_count; side++) {
        double value = row->figures[figure][side];
        bool is_whole = figure != FIGURE_NS && figure != FIGURE_ERROR;
        if (took_part(row, side))
            json_object_set_new(by_name, options->sides[side].name,
                                is_whole ? json_integer((json_int_t)value) : json_real(value));
    }
    return by_name;
}

static json_t *json_result(const settings *options, const model *subject, case_id id) {
    const result *row = &subject->results[id];
    json_error_t error;
    json_t *object = json_pack_ex(&error, 0, "{ss ss ss sf so}", "case", case_names[id], "model", subject->name, "isa",
                                  skel_isa_name(), "ns", row->figures[FIGURE_NS][0], "peers",
                                  json_figures(options, row, FIGURE_NS, 1));
    if (!object) FAIL("%s: %s", subject->name, error.text);
    for (const extra *what = extras; what < extras_end; what++)
        if (what->of == id) json_object_set_new(object, what->key, json_figures(options, row, what->figure, 0));
    return object;
}

void print_json(const settings *options, const model *models, int model_count, json_t *findings) {
    json_t *list = json_array();
    for (case_id id = 0; id < CASE_COUNT; id++)
        for (int i = 0; i < model_count; i++)
            if (took_part(&models[i].results[id], 0)) json_array_append_new(list, json_result(options, &models[i], id));
    json_array_extend(list, findings);
    json_dumpf(list, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(5));
    putchar('\n');
    json_decref(list);
}
