/* Units and up axes: which apply to an element, and how to convert between them. */
#include "collada/reader.h"

#include "maths.h"

/* From axes with each one up, to those with Y up. */
static const skel_matrix to_y_up[] = {[SKEL_AXIS_X] = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_Y] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_Z] = {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
                                      [SKEL_AXIS_MINUS_X] = {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_MINUS_Y] = {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},
                                      [SKEL_AXIS_MINUS_Z] = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}};

/* Takes from an <asset> whatever is not yet known. */
static void take_asset(reader *r, const element *asset, convention *known) {
    static const char *const axes[] = {"", "X_UP", "Y_UP", "Z_UP", NULL};
    const element *unit = child(asset, "unit"), *up = child(asset, "up_axis");
    if (unit && known->meter == 0) {
        const char *text = attribute_of(unit, "meter");
        known->meter = float_or(text, text ? 0 : 1);
        if (!(known->meter > 1e-15f && known->meter < 1e15f)) {
            load_warn(r->ld, SKEL_WARNING_VALUE, place_of(unit),
                      "<unit> has meter=\"%s\", which is no length; it is ignored", text);
            known->meter = 0;
        }
    }
    if (up && known->up == SKEL_AXIS_DEFAULT) {
        known->up = (skel_axis)word_index(text_of(up), axes, SKEL_AXIS_DEFAULT);
        if (known->up == SKEL_AXIS_DEFAULT)
            load_warn(r->ld, SKEL_WARNING_VALUE, place_of(up),
                      "<up_axis> is \"%s\", not X_UP, Y_UP or Z_UP; it is ignored", text_of(up));
    }
}

static void take_rest(convention *known, convention other) {
    if (known->meter == 0) known->meter = other.meter;
    if (known->up == SKEL_AXIS_DEFAULT) known->up = other.up;
}

static convention convention_of_file(reader *r, const xml_file *file) {
    const convention *cached = map_get(&r->conventions, file, NULL);
    if (cached) return *cached;
    convention known = {r->ld->options.unit, r->ld->options.up, file};
    take_asset(r, child(file->root, "asset"), &known);
    take_rest(&known, (convention){1, SKEL_AXIS_Y, NULL});
    map_add(r->ld, &r->conventions, file, NULL, load_copy(r->ld, &known, 1, sizeof known));
    return known;
}

convention convention_of(reader *r, const element *of, const convention *user) {
    convention known = {r->ld->options.unit, r->ld->options.up, of->file};
    for (const element *around = of; of->file->has_inner_assets && around->parent; around = around->parent)
        if (is_tag(around->first_child, "asset")) take_asset(r, around->first_child, &known);
    take_rest(&known, user && user->file == of->file ? *user : convention_of_file(r, of->file));
    return known;
}

skel_matrix axes_between(skel_axis from, skel_axis to) {
    skel_matrix back;
    skel_matrix_invert(&to_y_up[to], &back);
    return skel_matrix_multiply(&back, &to_y_up[from]);
}

skel_matrix axes_to_result(reader *r, skel_axis up) {
    const skel_axis facing = r->ld->options.facing;
    if (facing == SKEL_AXIS_DEFAULT) return to_y_up[up];
    /* The row that takes an axis to Y is that axis. */
    vec3 front;
    skel_matrix_apply(&to_y_up[convention_of_file(r, r->files.items[0]).up], to_y_up[facing].rows[1], front);
    if (front[1] != 0)
        load_fail(r->ld, SKEL_ERROR_DATA, (place){r->doc->path, 0}, "the model cannot face along its up axis");
    const skel_matrix turn = {{{front[2], 0, -front[0]}, {0, 1, 0}, {front[0], 0, front[2]}}};
    return skel_matrix_multiply(&turn, &to_y_up[up]);
}

float unit_factor(value_kind kind, uint32_t index, float meter) {
    const bool is_length = kind == VALUE_TRANSLATE || (kind == VALUE_MATRIX && index % 4 == 3 && index < 12) ||
                           (kind == VALUE_LOOKAT && index < 6);
    return is_length ? meter : 1;
}

static uint32_t turned_axis(uint32_t axis, const skel_matrix *axes, float *sign) {
    if (axis == 3) return axis;
    uint32_t row = 0;
    while (row < 2 && axes->rows[row][axis] == 0) row++;
    *sign *= axes->rows[row][axis];
    return row;
}

uint32_t turned_index(value_kind kind, uint32_t index, const skel_matrix *axes, float *sign) {
    *sign = 1;
    switch (kind) {
    case VALUE_TRANSLATE:
    case VALUE_ROTATE: return turned_axis(index, axes, sign);
    case VALUE_SCALE: return turned_axis(index, axes, &(float){1});
    case VALUE_MATRIX: {
        const uint32_t row = turned_axis(index / 4, axes, sign);
        return 4 * row + turned_axis(index % 4, axes, sign);
    }
    case VALUE_LOOKAT: return index / 3 * 3 + turned_axis(index % 3, axes, sign);
    case VALUE_SKEW: return index ? 1 + (index - 1) / 3 * 3 + turned_axis((index - 1) % 3, axes, sign) : 0;
    default: return index;
    }
}
