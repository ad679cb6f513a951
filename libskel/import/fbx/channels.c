/* Makes properties drive the values and tracks of the document. */
#include "fbx/animation.h"

#include "maths.h"

/* Exporters key every part of every bone on every frame, and what stands still comes out with the rounding of the
 * matrices that they took it from. This is how much that can be, in the file's units. */
static float rounding_of(const fbx_reader *r, const property *of) {
    const float length = glm_vec3_norm(in(of->rest));
    switch (of->kind) {
    case VALUE_TRANSLATE: return fminf(2e-5f * length, 1e-6f / r->meter);
    case VALUE_ROTATE: return 1e-4f;
    case VALUE_SCALE: return 1e-6f * length;
    default: return 0;
    }
}

/* Made exactly constant, such a curve costs nothing to bake. */
static void settle(curve *keys, float rounding) {
    for (uint32_t key = 0; key + 1 < keys->key_count; key++) {
        const bool bulges = keys->segments[key] == SEGMENT_BEZIER && curve_travel(keys, key, 0) > 4 * rounding;
        if (bulges || fabsf(keys->values[key + 1] - keys->values[0]) > rounding) return;
    }
    if (keys->key_count > 1) keys->key_count = 1;
    keys->handles = NULL;
}

take_list read_property(fbx_reader *r, property *of) {
    read_property_numbers(r->graph, of->owner, of->name, of->rest, of->count);
    const take_list takes = takes_of(r, of);
    FOR_LIST (take, each, takes)
        for (int i = 0; i < of->count; i++) settle(&each->numbers[i], rounding_of(r, of));
    return takes;
}

/* Of one number. */
static curve scaled_curve(load *ld, const curve *from, float factor) {
    curve made = *from;
    made.values = NEW_RAW(ld, float, from->key_count);
    for (uint32_t key = 0; key < from->key_count; key++) made.values[key] = factor * from->values[key];
    if (from->handles) made.handles = load_copy(ld, from->handles, from->key_count, sizeof *from->handles);
    for (uint32_t key = 0; from->handles && key < from->key_count; key++) {
        made.handles[key].out_value *= factor;
        made.handles[key].in_value *= factor;
    }
    load_tick(ld, from->key_count);
    return made;
}

void drive(fbx_reader *r, const take *from, const curve *keys, float factor, doc_value *target, uint32_t first) {
    if (!keys->key_count) return;
    target->is_driven = true;
    if (keys->key_count == 1 && keys->size == 1 && factor * keys->values[0] == target->numbers[first]) return;
    doc_channel *channel = NEW_RAW(r->ld, doc_channel, 1);
    *channel = (doc_channel){target, first, factor == 1 ? *keys : scaled_curve(r->ld, keys, factor), from->place};
    LIST_ADD(r->ld, r->doc->clips.items[from->clip].channels, channel);
}

static bool ever_changes(const property *of, const take_list *takes) {
    FOR_LIST (const take, each, *takes) {
        for (int i = 0; i < of->count; i++) {
            const curve *keys = &each->numbers[i];
            if (keys->key_count > 1 || (keys->key_count && keys->values[0] != of->rest[i])) return true;
        }
    }
    return false;
}

/* Exporters key the visibility and a dozen other properties of every bone, which would all travel in each pose. So
 * unless it is a blend shape, only what changes is driven. The rest is listed, for a further file's clips to find. */
bool read_tracks(fbx_reader *r, const track_owner *of, const char *property_name, float *field, int count, float factor,
                 const char *track_name) {
    property source = {.owner = of->object, .name = property_name, .count = count};
    for (int i = 0; i < count; i++) source.rest[i] = factor == 0 ? 0 : field[i] / factor;
    take_list takes = read_property(r, &source);
    if (of->kind != SKEL_TRACK_MORPH && !ever_changes(&source, &takes)) takes.count = 0;
    doc_value *numbers = document_new_value(
        r->ld, VALUE_NUMBERS, load_copy(r->ld, source.rest, (size_t)count, sizeof(float)), (uint32_t)count);
    for (uint32_t i = 0; i < numbers->count; i++) {
        if (isfinite(factor * source.rest[i])) field[i] = factor * source.rest[i];
        const char *name = count == 1
                               ? load_format(r->ld, "%s.%s", of->name, track_name)
                               : load_format(r->ld, "%s.%s.%c", of->name, track_name, (of->fields ? "rgb" : "xyz")[i]);
        const size_t offset = of->fields ? (size_t)((char *)&field[i] - (const char *)of->fields) : 0;
        LIST_ADD(r->ld, r->doc->tracks,
                 (doc_track){{name, of->kind, of->index, offset, field[i]}, numbers, i, factor, false});
        FOR_LIST (const take, each, takes) drive(r, each, &each->numbers[i], 1, numbers, i);
    }
    LIST_RELEASE(r->ld, takes);
    return numbers->is_driven;
}

typedef struct mapped_curve {
    const curve *keys;
    mapping through;
} mapped_curve;

static void mapped_at(void *context, moment when, float *out) {
    const mapped_curve *of = context;
    of->through.apply(of->through.context, curve_number_at(of->keys, when), out);
}

const doc_value *mapped_value(fbx_reader *r, property *from, mapping through) {
    const take_list takes = read_property(r, from);
    float *rest = NEW_RAW(r->ld, float, through.size);
    through.apply(through.context, from->rest[0], rest);
    doc_value *target = document_new_value(r->ld, VALUE_NUMBERS, rest, through.size);
    FOR_LIST (const take, each, takes) {
        if (!each->numbers[0].key_count) continue;
        const doc_clip *clip = &r->doc->clips.items[each->clip];
        time_function mapped = {through.size, false, mapped_at, &(mapped_curve){&each->numbers[0], through}, {0}};
        breaks_add_keys(r->ld, &mapped.breaks, &each->numbers[0], clip->start, clip->end);
        const curve fitted = curve_fit(r->ld, &mapped, clip);
        drive(r, each, &fitted, 1, target, 0);
        LIST_RELEASE(r->ld, mapped.breaks);
    }
    LIST_RELEASE(r->ld, takes);
    return target;
}
