/* Numbers that channels can drive. */
#include "collada/reader.h"

#include <math.h>

doc_value *add_target(reader *r, const element *of, value_kind kind, const float *numbers, uint32_t count,
                      convention written) {
    target *known = map_get(&r->targets, of, NULL);
    if (known) return known->value;
    float *converted = NEW_RAW(r->ld, float, count);
    for (uint32_t i = 0; i < count; i++) converted[i] = numbers[i] * unit_factor(kind, i, written.meter);
    known = NEW_RAW(r->ld, target, 1);
    *known = (target){document_new_value(r->ld, kind, converted, count), written};
    map_add(r->ld, &r->targets, of, NULL, known);
    return known->value;
}

void read_field(reader *r, const owner *of, const element *from, float *field, uint32_t count, float factor,
                const char *name) {
    if (!from) return;
    float numbers[4] = {0};
    size_t found;
    const float *written = floats_of(r->ld, from, &found);
    bool is_usable = found >= (count < 3 ? count : 3);
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = i < found ? written[i] : 1;
        is_usable &= isfinite(numbers[i] * factor);
    }
    if (!is_usable) {
        load_warn(r->ld, SKEL_WARNING_VALUE, place_of(from), "<%s> has too few finite numbers; the default is used",
                  from->tag);
        return;
    }
    for (uint32_t i = 0; i < count; i++) field[i] = numbers[i] * factor;
    if (!attribute_of(from, "sid") && !is_tag(from->parent, "newparam") && !is_tag(from->parent, "setparam")) return;

    const doc_value *value = add_target(r, from, VALUE_NUMBERS, numbers, count, convention_of(r, from, NULL));
    for (uint32_t i = 0; i < count && i < value->count; i++) {
        const char *track = count == 1 ? load_format(r->ld, "%s.%s", of->name, name)
                                       : load_format(r->ld, "%s.%s.%c", of->name, name, "rgba"[i]);
        const size_t offset = (size_t)((char *)&field[i] - (char *)of->fields);
        LIST_ADD(r->ld, r->doc->tracks,
                 (doc_track){{track, of->kind, of->index, offset, field[i]}, value, i, factor, false});
    }
}
