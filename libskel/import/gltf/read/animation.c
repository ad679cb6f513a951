/* Reads each animation as a clip. */
#include "gltf/read/reader.h"

#include "maths.h"

/* A sampler's keys, as they were read for one kind of target. */
typedef struct known_curve {
    channel_target target;
    const curve *keys;
    const struct known_curve *next;
} known_curve;

typedef struct clip_reading {
    gltf_reader *r;
    item samplers;
    float first_key;
    doc_clip clip;
    const known_curve **known; /* for each sampler */
} clip_reading;

/* NULL if they cannot be used. The samplers of an animation mostly share theirs. */
static float *times_of(clip_reading *work, const accessor *from) {
    gltf_reader *r = work->r;
    float *times = map_get(&r->made, from, "times");
    if (times) return times;
    times = NEW_RAW(r->ld, float, from->count);
    bool is_usable = accessor_floats(r, from, (selection){NULL, from->count}, 1, times, 1), is_in_order = true;
    for (size_t i = 0; i < from->count; i++) {
        is_usable &= fabsf(times[i]) < LATEST_TIME;
        if (i == 0 || times[i] >= times[i - 1]) continue;
        times[i] = times[i - 1];
        is_in_order = false;
    }
    if (!is_in_order)
        WARN(r, SKEL_WARNING_VALUE, from->source, "has times that go back; clip \"%s\" jumps there", work->clip.name);
    return is_usable ? map_add(r->ld, &r->made, from, "times", times) : NULL;
}

/* Each key has its in-slopes, its values and its out-slopes. As a Bezier curve, the handles are a third of the way. */
static void take_cubic_keys(load *ld, curve *keys, const float *triples) {
    const size_t size = keys->size;
    keys->values = NEW_RAW(ld, float, keys->key_count *size);
    keys->handles = NEW(ld, handles, keys->key_count * size);
    for (size_t key = 0; key < keys->key_count; key++) {
        const float *values = triples + (3 * key + 1) * size;
        memcpy(keys->values + key * size, values, size * sizeof *values);
        if (key + 1 == keys->key_count) break;
        const float third = (keys->times[key + 1] - keys->times[key]) / 3;
        for (size_t i = 0; i < size; i++)
            keys->handles[key * size + i] = (handles){1.0f / 3, values[i] + third * values[size + i], 2.0f / 3,
                                                      values[3 * size + i] - third * values[2 * size + i]};
    }
}

/* Blender keys every part of every bone on every frame, and what stands still comes out with the rounding of its
 * matrices. Made exactly constant, such a channel costs nothing to bake. */
static void settle_rounding(curve *keys, value_kind kind) {
    const float length = glm_vec3_norm(keys->values);
    const float noise = kind == VALUE_SCALE ? 5e-7f * length : fminf(1e-5f * length, 3e-7f);
    for (size_t key = 1; key < keys->key_count; key++)
        if (glm_vec3_distance2(keys->values + 3 * key, keys->values) > noise * noise) return;
    for (size_t key = 1; key < keys->key_count; key++) glm_vec3_copy(keys->values, keys->values + 3 * key);
}

/* Returns what is wrong with the sampler, or NULL. */
static const char *read_curve(clip_reading *work, item sampler, const channel_target *target, curve *out) {
    gltf_reader *r = work->r;
    const uint32_t size = target->size;
    const value_kind kind = target->value->kind;
    const accessor *times = accessor_of(r, sampler, "input", 1, 1),
                   *values = accessor_of(r, sampler, "output", size, size);
    const int shape =
        choice_of(sampler, "interpolation", interpolation_names, COUNT_OF(interpolation_names), SEGMENT_LINEAR);
    if (!times || !values || !times->count) return "has no keys";
    if (shape == SKEL_NONE) return "has an unknown interpolation";
    const uint64_t number_count = (uint64_t)times->count * target->count * (shape == SEGMENT_BEZIER ? 3 : 1);
    if ((uint64_t)values->count * size < number_count) return "has too few values for its times";

    *out = (curve){.key_count = (uint32_t)times->count,
                   .size = target->count,
                   .times = times_of(work, times),
                   .values = NEW_RAW(r->ld, float, (size_t)number_count)};
    const float factor = kind == VALUE_TRANSLATE ? r->meter : 1;
    if (!out->times ||
        !accessor_floats(r, values, (selection){NULL, (size_t)number_count / size}, factor, out->values, size))
        return "has keys that are huge or not finite";
    for (size_t i = 0; target->is_flag && i < number_count; i++) out->values[i] = out->values[i] != 0 ? 1.0f : 0.0f;
    out->segments = memset(NEW_RAW(r->ld, uint8_t, times->count), shape, times->count);
    if (shape == SEGMENT_BEZIER)
        take_cubic_keys(r->ld, out, out->values);
    else if (kind == VALUE_TRANSLATE || kind == VALUE_SCALE)
        settle_rounding(out, kind);
    if (target->is_angle) *out = curve_of_turn(r->ld, out);
    return NULL;
}

static bool takes_same_keys(const channel_target *a, const channel_target *b) {
    return a->value->kind == b->value->kind && a->count == b->count && a->size == b->size &&
           a->is_angle == b->is_angle && a->is_flag == b->is_flag;
}

/* The same, but reads a sampler only once for each kind of target. `out` must last. */
static const char *curve_for(clip_reading *work, item sampler, size_t index, const channel_target *target, curve *out) {
    for (const known_curve *each = sampler.json ? work->known[index] : NULL; each; each = each->next) {
        if (!takes_same_keys(&each->target, target)) continue;
        *out = *each->keys;
        return NULL;
    }
    const char *fault = read_curve(work, sampler, target, out);
    if (!fault)
        work->known[index] =
            load_copy(work->r->ld, &(known_curve){*target, out, work->known[index]}, 1, sizeof(known_curve));
    return fault;
}

/* An animation lasts until its last key, even if that is in a channel that is not played. */
static void count_length(clip_reading *work, item sampler) {
    const item input_index = member(sampler, "input");
    const double index = as_number(input_index);
    if (!is_number(input_index) || !(index >= 0 && index < UINT32_MAX)) return;
    const item times = listed_item(work->r, "accessors", (size_t)index);
    const double last = as_number(element_at(member(times, "max"), 0));
    if (last < LATEST_TIME) work->clip.end = fmaxf(work->clip.end, (float)fmax(last, 0));
}

/* Returns why the channel cannot be played, or NULL. */
static const char *find_target(gltf_reader *r, item named, channel_target *out) {
    const char *pointer = string_or(extension(named, POINTER_EXTENSION), "pointer", NULL);
    if (pointer) return follow_pointer(r, pointer, out);
    const item node = referent(r, member(named, "node"), "nodes");
    const int driven = choice_of(named, "path", property_names, PROPERTY_COUNT, SKEL_NONE);
    if (!node.json || driven == SKEL_NONE) return "drives no transform or morph weights of a node";
    return target_in_node(r, node.index, (property)driven, out);
}

/* The same. */
static const char *add_channel(clip_reading *work, item source) {
    gltf_reader *r = work->r;
    const size_t index = size_or(r, source, "sampler", SIZE_MAX);
    const item sampler = element_at(work->samplers, index);
    channel_target target;
    const char *fault = find_target(r, member(source, "target"), &target);
    if (fault) {
        count_length(work, sampler);
        return fault;
    }
    doc_channel *channel = NEW_RAW(r->ld, doc_channel, 1);
    *channel = (doc_channel){.target = target.value, .first = target.first, .place = r->file};
    fault = curve_for(work, sampler, index, &target, &channel->curve);
    if (fault) return fault;
    target.value->is_driven = true;
    work->first_key = fminf(work->first_key, channel->curve.times[0]);
    work->clip.end = fmaxf(work->clip.end, channel->curve.times[channel->curve.key_count - 1]);
    LIST_ADD(r->ld, work->clip.channels, channel);
    return NULL;
}

static void read_animation(gltf_reader *r, item source) {
    const item noted = member(member(source, "extras"), START_EXTRA);
    const item samplers = member(source, "samplers");
    clip_reading work = {r,
                         samplers,
                         INFINITY,
                         {.name = item_name(r, source), .extras = keep_extras(r, source), .place = r->file},
                         NEW(r->ld, const known_curve *, length_of(samplers))};
    if (fabs(as_number(noted)) < LATEST_TIME) work.clip.origin = as_number(noted);
    const item channels = member(source, "channels");
    for (size_t i = 0; i < length_of(channels); i++) {
        const char *fault = add_channel(&work, element_at(channels, i));
        if (fault)
            load_warn(r->ld, SKEL_WARNING_CHANNEL, r->file, "animations[%zu].channels[%zu] %s; it is skipped",
                      source.index, i, fault);
        if (fault) load_lose(r->ld, r->file, "some channels of these clips", work.clip.name);
        load_tick(r->ld, 200);
    }
    /* glTF plays an animation from its time 0, however late its first key is. But time-coded capture is not meant to
     * wait for hours, and no float could then tell its frames apart. */
    const bool is_time_coded = !is_number(noted) && isfinite(work.first_key) && work.first_key >= LATE_TIME;
    const double start = is_time_coded ? work.first_key : fminf(work.first_key, 0);
    clip_set_span(r->ld, &work.clip, work.clip.origin + start, work.clip.origin + work.clip.end);
    LIST_ADD(r->ld, r->doc->clips, work.clip);
    RELEASE(r->ld, work.known, length_of(samplers));
}

void read_animations(gltf_reader *r) {
    for (size_t i = 0; i < listed_count(r, "animations"); i++) read_animation(r, listed_item(r, "animations", i));
}
