/* Reads the stacks, which are clips, and finds what their layers animate. */
#include "fbx/animation.h"

#include <math.h>

typedef struct span {
    double start, end;
} span;

static bool is_stated(span range) {
    return range.end > range.start || (range.end == range.start && range.end != 0);
}

static span span_of_properties(fbx_reader *r, const object *stack, const char *start, const char *end) {
    return (span){(double)integer_property(r->graph, stack, start, 0) / r->ticks_per_second,
                  (double)integer_property(r->graph, stack, end, 0) / r->ticks_per_second};
}

static span span_of_take(const fbx_reader *r, const record *take_record) {
    const record *times = find_record(take_record, "LocalTime");
    return (span){(double)nth_value(r->file, times, 0).integer / r->ticks_per_second,
                  (double)nth_value(r->file, times, 1).integer / r->ticks_per_second};
}

static span span_of_keys(fbx_reader *r, const object *stack) {
    span all = {INFINITY, -INFINITY};
    FOR_SOURCES (in_stack, stack, OBJECT_LAYER) {
        FOR_SOURCES (in_layer, in_stack->source, OBJECT_CURVE_NODE) {
            FOR_SOURCES (in_node, in_layer->source, OBJECT_CURVE) {
                const key_times times = times_of_curve(r, in_node->source, 0);
                if (!times.count) continue;
                all.start = fmin(all.start, times.exact ? times.exact[0] : times.seconds[0]);
                all.end = fmax(all.end, times.exact ? times.exact[times.count - 1] : times.seconds[times.count - 1]);
            }
        }
    }
    return all.start <= all.end ? all : (span){0, 0};
}

static doc_clip clip_of(fbx_reader *r, const object *stack, const map *takes) {
    doc_clip clip = {.name = object_name(r->graph, stack), .place = object_place(r->graph, stack)};
    span range = span_of_properties(r, stack, "LocalStart", "LocalStop");
    if (!is_stated(range)) range = span_of_take(r, map_get(takes, NULL, clip.name));
    if (!is_stated(range)) range = span_of_properties(r, stack, "ReferenceStart", "ReferenceStop");
    if (!is_stated(range)) range = span_of_keys(r, stack);
    if (!(fabs(range.start) < LATEST_TIME && fabs(range.end) < LATEST_TIME))
        fail_at(r->file, SKEL_ERROR_DATA, stack->record, "\"%s\" starts or ends more than 10^9 seconds from 0",
                clip.name);
    if (!*clip.name) clip.name = load_format(r->ld, "%zu", r->doc->clips.count);
    clip_set_span(r->ld, &clip, range.start, range.end);
    return clip;
}

/* The lowest layer has nothing to blend with. */
static void read_layer(fbx_reader *r, const object *from, bool is_lowest) {
    const int64_t mode = integer_property(r->graph, from, "BlendMode", BLEND_ADD);
    layer *made = NEW_RAW(r->ld, layer, 1);
    *made = (layer){.clip = r->doc->clips.count - 1,
                    .mode = is_lowest || (mode != BLEND_ADD && mode != BLEND_OVER) ? BLEND_REPLACE : (blend_mode)mode,
                    .composes_rotations = !integer_property(r->graph, from, "RotationAccumulationMode", 0),
                    .composes_scales = !integer_property(r->graph, from, "ScaleAccumulationMode", 0),
                    .weight = number_property(r->graph, from, "Weight", 100)};
    FOR_SOURCES (in_layer, from, OBJECT_CURVE_NODE) {
        if (is_word(in_layer->property, "Weight")) made->weight_node = in_layer->source;
        if (in_layer->property.size) continue;
        for (const connection *link = in_layer->source->targets; link; link = link->next_target) {
            load_tick(r->ld, 50);
            if (!link->property.size) continue;
            const char *name = load_string(r->ld, (const char *)link->property.bytes, link->property.size);
            void **inputs = map_slot(r->ld, &r->animated, link->target, name);
            if (!*inputs) *inputs = NEW(r->ld, input_list, 1);
            LIST_ADD(r->ld, *(input_list *)*inputs, (layer_input){made, in_layer->source});
            link->target->is_animated = true;
        }
    }
}

static void read_stack(fbx_reader *r, const object *stack, const map *takes) {
    const doc_clip clip = clip_of(r, stack, takes);
    LIST_ADD(r->ld, r->doc->clips, clip);
    bool has_solo = false, is_lowest = true;
    FOR_SOURCES (link, stack, OBJECT_LAYER) has_solo |= integer_property(r->graph, link->source, "Solo", 0) != 0;
    FOR_SOURCES (link, stack, OBJECT_LAYER) {
        const bool is_outshone = has_solo && !is_lowest && !integer_property(r->graph, link->source, "Solo", 0);
        if (!is_outshone && !integer_property(r->graph, link->source, "Mute", 0))
            read_layer(r, link->source, is_lowest);
        is_lowest = false;
    }
}

static bool has_curves(fbx_reader *r, const object *stack) {
    FOR_SOURCES (in_stack, stack, OBJECT_LAYER) {
        FOR_SOURCES (in_layer, in_stack->source, OBJECT_CURVE_NODE) {
            if (source_of(in_layer->source, OBJECT_CURVE)) return true;
            load_tick(r->ld, 10);
        }
    }
    return false;
}

/* Mixamo leaves an empty "Take 001" before the real one. Such stacks go last, so that the first clip moves, and a file
 * of further clips does without them. */
void read_stacks(fbx_reader *r) {
    map takes = {0};
    FOR_RECORDS (each, find_record(r->file->records.items, "Takes"))
        if (is_word(record_name(each), "Take"))
            map_add(r->ld, &takes, NULL, string_of(r->file, nth_value(r->file, each, 0).bytes), each);
    FOR_LIST (const object, each, r->graph->objects)
        if (each->kind == OBJECT_STACK && has_curves(r, each)) read_stack(r, each, &takes);
    const size_t real_count = r->doc->clips.count;
    FOR_LIST (const object, each, r->graph->objects)
        if (each->kind == OBJECT_STACK && !has_curves(r, each)) read_stack(r, each, &takes);
    for (size_t i = real_count; real_count && i < r->doc->clips.count; i++) r->doc->clips.items[i].is_leftover = true;
}
