/* Units and up axes: which apply to an element, and how to convert between them. */
#include "collada/reader.h"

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

skel_matrix axes_to_result(reader *r, skel_axis up) {
    return axes_for_load(r->ld, r->doc->path, convention_of_file(r, r->files.items[0]).up, up);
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
