#include "bake/keys.h"

#include "edit/edit.h"
#include "evaluate/motion.h"
#include "evaluate/stack.h"

#include <string.h>

enum { ANGLE = 3 };

/* An angle has to change this much for a flip to be suspected, and this much more than the joint really turns. */
static const double least_jump_degrees = 135, least_excess_degrees = 90;

/* Keys closer than this many seconds are samples, between which nobody means a joint to spin. */
static const double sample_gap = 0.06;

typedef LIST(float) time_list;

/* The channel that drives a value's angle, with the key that was last found in it. */
typedef struct angle {
    const doc_value *value;
    const doc_channel *channel;
    int32_t key;
    double degrees;
} angle;

static skel_transform rotation_at(angle *angles, size_t count, moment when) {
    skel_transform product = skel_transform_identity();
    for (angle *each = angles; each < angles + count; each++) {
        double numbers[MOST_TRANSFORM_NUMBERS];
        for (int i = 0; i <= ANGLE; i++) numbers[i] = each->value->numbers[i];
        if (each->channel) {
            const curve *keys = &each->channel->curve;
            each->key = find_key(keys->times, keys->key_count, when, each->key);
            numbers[ANGLE] = curve_value(keys, each->key, when.time, ANGLE - each->channel->first);
        }
        each->degrees = numbers[ANGLE];
        const skel_transform next = value_transform(VALUE_ROTATE, numbers, NULL);
        transform_append(&product, &next);
    }
    return product;
}

/* Whether the angles jump between two keys while the rotation that they make hardly changes. Over a longer gap, a
 * single angle is a spin that was meant, unless it only goes round from one side of 180 degrees to the other. */
static bool flips_between(angle *angles, double *before, size_t count, float start, float end) {
    const skel_transform from = rotation_at(angles, count, (moment){start, false});
    for (size_t i = 0; i < count; i++) before[i] = angles[i].degrees;
    const skel_transform to = rotation_at(angles, count, (moment){end, true});

    int jumps = 0;
    bool wraps = false;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const double change = fabs(angles[i].degrees - before[i]);
        largest = fmax(largest, change);
        jumps += change >= least_jump_degrees && change <= 360 - least_jump_degrees;
        wraps |= change > 270 && change < 359.9 && fabs(before[i]) <= 180 && fabs(angles[i].degrees) <= 180;
    }
    const double turn = 2 * glm_deg(acosf(fminf(fabsf(glm_quat_dot(in(from.rotation), in(to.rotation))), 1)));
    return largest >= least_jump_degrees && largest - turn >= least_excess_degrees &&
           (end - start < sample_gap || jumps > 1 || wraps);
}

static void find_flips(const playback *play, const doc_stack *stack, time_list *flips) {
    load *ld = play->ld;
    angle *angles = NEW(ld, angle, stack->count);
    double *before = NEW(ld, double, stack->count);
    size_t count = 0;
    break_list keys = {0};
    for (size_t i = 0; i < stack->count; i++) {
        if (stack->values[i]->kind != VALUE_ROTATE) continue;
        const doc_channel *channel = playback_channel(play, stack->values[i], ANGLE);
        angles[count++] = (angle){.value = stack->values[i], .channel = channel};
        if (channel) breaks_add_keys(ld, &keys, &channel->curve, play->clip->start, play->clip->end);
    }
    for (size_t i = 0; i + 1 < keys.count; i++) {
        const float start = keys.items[i].time, end = keys.items[i + 1].time;
        load_tick(ld, 200 * count);
        if (start >= play->clip->start && start < play->clip->end && flips_between(angles, before, count, start, end))
            LIST_ADD(ld, *flips, start - play->clip->start);
    }
    LIST_RELEASE(ld, keys);
}

/* STEP keys that are only samples can hide a glitch like any others, so they do not count. */
static bool means_to_jump(const curve *keys, uint32_t key) {
    if (!curve_jumps_at(keys, key)) return false;
    const float gap = keys->times[key] - keys->times[key - 1], *values = &keys->values[(size_t)key * keys->size];
    return (gap == 0 || gap >= sample_gap) && memcmp(values - keys->size, values, keys->size * sizeof *values) != 0;
}

/* Adds a curve's keys within a clip. A break jumps only where that is meant. */
static void add_keys(load *ld, break_list *all, const curve *keys, const doc_clip *clip) {
    break_list own = {0};
    for (uint32_t key = (uint32_t)(find_key(keys->times, keys->key_count, (moment){clip->start, true}, 0) + 1);
         key < keys->key_count && keys->times[key] <= clip->end; key++)
        breaks_append(ld, &own, (break_point){keys->times[key], means_to_jump(keys, key)});
    breaks_merge(ld, all, &own);
    LIST_RELEASE(ld, own);
}

static void find_keys(const playback *play, const doc_stack *stack, time_list *times, time_list *jumps) {
    break_list keys = {0};
    for (size_t i = 0; i < stack->count; i++) {
        const doc_channel *last = NULL;
        for (uint32_t number = 0; number < stack->values[i]->count; number++) {
            const doc_channel *channel = playback_channel(play, stack->values[i], number);
            if (channel && channel != last) add_keys(play->ld, &keys, &channel->curve, play->clip);
            last = channel;
        }
    }
    FOR_LIST (const break_point, key, keys) {
        LIST_ADD(play->ld, *times, key->time - play->clip->start);
        if (key->jumps) LIST_ADD(play->ld, *jumps, key->time - play->clip->start);
    }
    LIST_RELEASE(play->ld, keys);
}

typedef struct reporting {
    load *ld;
    joint_finder *finder;
} reporting;

static void report_clip(void *context, size_t index, const doc_clip *clip) {
    load *ld = ((reporting *)context)->ld;
    joint_finder *finder = ((reporting *)context)->finder;
    const rig *joints = finder->joints;
    const document *doc = joints->doc;
    const scratch_mark begun = load_begin_scratch(ld);
    const playback play = playback_of(ld, doc, clip);
    time_list times = {0}, flips = {0}, jumps = {0};
    joint_list touched = {0};
    const bool is_partial = find_touched_joints(ld, finder, index, clip, &touched);
    for (uint32_t i = 0; i < (is_partial ? touched.count : joints->joint_count); i++) {
        const uint32_t joint = is_partial ? touched.items[i] : i;
        const doc_stack *stack = clip_stack(doc, play.clip, joints->sources[joint]);
        times.count = flips.count = jumps.count = 0;
        find_keys(&play, stack, &times, &jumps);
        if (!times.count) continue;
        find_flips(&play, stack, &flips);
        ld->options.keyed(ld->options.user, &(skel_keys){(int)index, (int)joint, times.items, (int)times.count,
                                                         flips.items, (int)flips.count, jumps.items, (int)jumps.count});
    }
    load_end_scratch(ld, begun, NULL, 0);
}

void report_keys(load *ld, joint_finder *finder) {
    if (ld->options.keyed) document_visit_clips(ld, finder->joints->doc, report_clip, &(reporting){ld, finder});
}
