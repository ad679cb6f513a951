/* Reads the keys of a curve. Their attributes come in runs, each with flags and four numbers: the key's right slope,
 * the next key's left slope, the two weights of those as halves of one word, and two velocities, which do not count. */
#include "fbx/animation.h"

#include "evaluate/stack.h"
#include "fbx/slopes.h"

#include <math.h>

enum { NUMBERS_PER_RUN = 4, FIRST_VERSION_WITH_BITS = 7200 };

typedef struct key_reading {
    fbx_reader *r;
    const object *of;
    key_times times;
    float_array values;
    int_array flags, run_lengths;
    float_array numbers;
} key_reading;

static bool are_same_arrays(fbx_value a, fbx_value b) {
    return a.count == b.count && a.element == b.element && a.is_deflated == b.is_deflated &&
           same_bytes(a.bytes, b.bytes);
}

key_times times_of_curve(fbx_reader *r, const object *of, double origin) {
    const record *stored = find_record(of->record, "KeyTime");
    const fbx_value array = nth_value(r->file, stored, 0);
    if (r->last_times.origin == origin && are_same_arrays(array, r->last_ticks)) return r->last_times;

    const long_array ticks = longs_in(r->file, stored);
    key_times made = {ticks.count, origin, NEW_RAW(r->ld, float, ticks.count), NULL};
    for (size_t i = 0; i < ticks.count; i++) {
        if (i > 0 && ticks.items[i] < ticks.items[i - 1]) {
            load_warn(r->ld, SKEL_WARNING_VALUE, record_place(r->file, stored),
                      "KeyTime has times that go back; the curve jumps there");
            ticks.items[i] = ticks.items[i - 1];
        }
        const double time = (double)ticks.items[i] / r->ticks_per_second;
        if (!(fabs(time) < LATEST_TIME))
            fail_at(r->file, SKEL_ERROR_DATA, stored, "has a key more than 10^9 seconds from 0");
        made.seconds[i] = (float)(time - origin);
    }
    if (made.count && fmaxf(-made.seconds[0], made.seconds[made.count - 1]) >= LATE_TIME)
        made.exact = NEW_RAW(r->ld, double, made.count);
    for (size_t i = 0; made.exact && i < made.count; i++) made.exact[i] = (double)ticks.items[i] / r->ticks_per_second;
    ARRAY_RELEASE(r->ld, ticks);
    r->last_ticks = array;
    return r->last_times = made;
}

curve constant_curve(load *ld, float number) {
    const curve made = curve_create(ld, 1, 1, false);
    made.times[0] = 0;
    made.values[0] = number;
    return made;
}

/* ---- Attributes ---- */

/* ASCII prints the bits of these floats as integers, since a word of two weights is no sensible float. */
static float_array attribute_numbers(fbx_reader *r, const record *stored) {
    const byte_range text = r->file->is_text ? nth_value(r->file, stored, 0).bytes : (byte_range){0};
    if (!text.size || r->file->version < FIRST_VERSION_WITH_BITS || memchr(text.bytes, '.', text.size))
        return floats_in(r->file, stored);
    const int_array bits = ints_in(r->file, stored);
    const float_array numbers = {load_copy(r->ld, bits.items, bits.count, sizeof(float)), bits.count};
    ARRAY_RELEASE(r->ld, bits);
    return numbers;
}

static bool is_cubic(uint32_t flags) {
    return (flags & (KEY_CONSTANT | KEY_CUBIC)) == KEY_CUBIC;
}

/* `half` is 0 for the key's right handle, and 1 for the next key's left. */
static double weight_of(uint32_t flags, const float *numbers, int half) {
    if (!is_cubic(flags) || !(flags & (half ? KEY_WEIGHTED_NEXT_LEFT : KEY_WEIGHTED_RIGHT))) return 1.0 / 3;
    uint32_t both;
    memcpy(&both, &numbers[2], sizeof both);
    return fmin((both >> 16 * half & 0xffff) / 10000.0, 1);
}

static bool stands_still(const key_reading *work) {
    const float *values = work->values.items;
    for (size_t i = 1; i < work->values.count; i++)
        if (values[i] != values[0]) return false;
    for (size_t run = 0; work->values.count > 1 && run < work->flags.count; run++) {
        const float *numbers = work->numbers.items + NUMBERS_PER_RUN * run;
        if (is_cubic((uint32_t)work->flags.items[run]) && (numbers[0] != 0 || numbers[1] != 0)) return false;
    }
    return true;
}

/* ---- Segments ---- */

static float handle_value(float key_value, const key_side *side, double direction) {
    const double reached = key_value + direction * side->slope * side->weight * side->seconds;
    return fabs(reached) < LARGEST_LENGTH ? (float)reached : key_value;
}

/* Appends the file's key number `index`, whose `left` side is known, and makes that the next key's. */
static void add_key(const key_reading *work, size_t index, size_t run, key_side *left, curve *to) {
    const uint32_t flags = (uint32_t)work->flags.items[run], key = to->key_count++;
    const float *numbers = work->numbers.items + NUMBERS_PER_RUN * run;
    const float *time = &work->times.seconds[index], *number = &work->values.items[index];
    const double seconds = index + 1 < work->values.count ? (double)time[1] - time[0] : 0;
    const double chord = seconds > 0 ? ((double)number[1] - number[0]) / seconds : 0;
    key_side right = {seconds, chord, weight_of(flags, numbers, 0), numbers[0]};
    if (is_cubic(flags)) solve_slopes(flags, numbers, left, &right);

    to->times[key] = *time;
    to->values[key] = *number;
    to->segments[key] = flags & KEY_CONSTANT ? SEGMENT_STEP : flags & KEY_CUBIC ? SEGMENT_BEZIER : SEGMENT_LINEAR;
    if (to->handles) to->handles[key] = (handles){(float)right.weight, handle_value(*number, &right, 1), 1, *number};
    if (to->handles && key) {
        to->handles[key - 1].in_time = (float)(1 - left->weight);
        to->handles[key - 1].in_value = handle_value(*number, left, -1);
    }
    if (flags & KEY_CONSTANT && flags & KEY_TAKES_NEXT && seconds > 0) {
        to->times[to->key_count] = nextafterf(*time, INFINITY);
        to->values[to->key_count] = number[1];
        to->segments[to->key_count++] = SEGMENT_STEP;
    }
    const double next_slope = flags & KEY_CONSTANT   ? 0
                              : !(flags & KEY_CUBIC) ? chord
                              : flags & KEY_TCB      ? 0
                                                     : numbers[1];
    *left = (key_side){seconds, chord, weight_of(flags, numbers, 1), next_slope};
}

static curve moving_curve(const key_reading *work) {
    load *ld = work->r->ld;
    const size_t count = work->values.count;
    bool has_cubics = false, has_steps = false;
    for (size_t run = 0; run < work->flags.count; run++) {
        has_cubics |= is_cubic((uint32_t)work->flags.items[run]);
        has_steps |= (work->flags.items[run] & KEY_CONSTANT) != 0;
    }
    if (!has_cubics && !has_steps)
        return (curve){.key_count = (uint32_t)count,
                       .size = 1,
                       .times = work->times.seconds,
                       .values = load_copy(ld, work->values.items, count, sizeof(float)),
                       .segments = NEW(ld, uint8_t, count),
                       .exact_times = work->times.exact};

    curve made = curve_create(ld, (uint32_t)(has_steps ? 2 * count : count), 1, has_cubics);
    made.key_count = 0;
    key_side left = {0};
    /* The last run takes whatever keys are left. */
    for (size_t run = 0, index = 0; run < work->flags.count; run++)
        for (int32_t i = 0; index < count && (i < work->run_lengths.items[run] || run + 1 == work->flags.count); i++)
            add_key(work, index++, run, &left, &made);
    if (made.key_count == count) made.exact_times = work->times.exact;
    load_tick(ld, 30 * count);
    return made;
}

static void check_values(const key_reading *work) {
    const record *of = work->of->record;
    const fbx_file *file = work->r->file;
    const uint64_t time_count = find_value(file, of, "KeyTime").count;
    if (time_count != work->values.count)
        fail_at(file, SKEL_ERROR_DATA, of, "has %llu times, but %zu values", (unsigned long long)time_count,
                work->values.count);
    if (work->run_lengths.count != work->flags.count || work->numbers.count != NUMBERS_PER_RUN * work->flags.count)
        fail_at(file, SKEL_ERROR_DATA, of, "has key attributes whose three arrays do not match in length");
    for (size_t i = 0; i < work->values.count; i++) {
        if (fabsf(work->values.items[i]) < LARGEST_LENGTH) continue;
        load_warn(work->r->ld, SKEL_WARNING_VALUE, record_place(file, of),
                  "AnimationCurve has a key that is huge or not finite; it takes the value before");
        work->values.items[i] = i ? work->values.items[i - 1] : 0;
    }
}

/* What a curve is made into. */
typedef struct fbx_curve {
    curve keys;
    double origin;
} fbx_curve;

const curve *keys_of(fbx_reader *r, object *of, double origin) {
    fbx_curve *made = of->made;
    if (made && made->origin == origin) return &made->keys;
    key_reading work = {.r = r, .of = of, .values = floats_in(r->file, find_record(of->record, "KeyValueFloat"))};
    work.flags = ints_in(r->file, find_record(of->record, "KeyAttrFlags"));
    work.run_lengths = ints_in(r->file, find_record(of->record, "KeyAttrRefCount"));
    work.numbers = attribute_numbers(r, find_record(of->record, "KeyAttrDataFloat"));
    check_values(&work);

    made = of->made = NEW(r->ld, fbx_curve, 1);
    made->origin = origin;
    if (work.values.count && stands_still(&work)) {
        made->keys = constant_curve(r->ld, work.values.items[0]);
    } else if (work.values.count) {
        work.times = times_of_curve(r, of, origin);
        made->keys = moving_curve(&work);
    }
    ARRAY_RELEASE(r->ld, work.values);
    ARRAY_RELEASE(r->ld, work.flags);
    ARRAY_RELEASE(r->ld, work.run_lengths);
    ARRAY_RELEASE(r->ld, work.numbers);
    return &made->keys;
}
