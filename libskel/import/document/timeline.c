/* Places clips on their file's timeline.
 *
 * Time-coded capture starts at the time of day, and ten hours in, floats are 4 ms apart. So a clip that starts late
 * counts its times from its own start, and the subtraction is done in doubles. */
#include "document/document.h"

#include <math.h>

/* In seconds. Keys that are rounded by more than this make a steady motion visibly uneven. */
static const double most_rounding = 1e-4;

/* How many of the keys are before `time`. */
static uint32_t keys_before(const doc_clip *clip, const curve *keys, double time) {
    uint32_t low = 0, high = keys->key_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (clip_key_time(clip, keys, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The keys from `start` to `end` and the nearest one outside each, counted from `start`. A curve that repeats or goes
 * on past its ends needs all of its keys for that. */
static curve excerpt(load *ld, const doc_clip *clip, const curve *whole, double start, double end) {
    uint32_t first = 0, last = whole->key_count - 1;
    if (whole->before == BEHAVIOUR_HOLD && whole->after == BEHAVIOUR_HOLD) {
        const uint32_t before = keys_before(clip, whole, start),
                       reached = keys_before(clip, whole, nextafter(end, INFINITY));
        if (before) first = before - 1;
        if (reached < last) last = reached;
    }
    curve part = *whole;
    part.key_count = last + 1 - first;
    part.times = NEW_RAW(ld, float, part.key_count);
    for (uint32_t key = 0; key < part.key_count; key++)
        part.times[key] = (float)(clip_key_time(clip, whole, first + key) - start);
    part.values += (size_t)first * part.size;
    part.segments += first;
    if (part.handles) part.handles += (size_t)first * part.size;
    if (part.exact_times) part.exact_times += first;
    load_tick(ld, 50 + part.key_count);
    return part;
}

void clip_set_span(load *ld, doc_clip *clip, double start, double end) {
    if (fabs(start - clip->origin) >= LATE_TIME) {
        const doc_clip old = *clip;
        memset(&clip->channels, 0, sizeof clip->channels);
        for (size_t i = 0; i < old.channels.count; i++) {
            doc_channel *moved = load_copy(ld, old.channels.items[i], 1, sizeof *moved);
            moved->curve = excerpt(ld, &old, &old.channels.items[i]->curve, start, end);
            LIST_ADD(ld, clip->channels, moved);
        }
        clip->origin = start;
    }
    clip->start = (float)(start - clip->origin);
    clip->end = (float)(end - clip->origin);
}

static double rounding_of(const doc_clip *clip, const curve *keys) {
    double most = 0;
    for (uint32_t key = 0; keys->exact_times && key < keys->key_count; key++)
        if (keys->times[key] >= clip->start && keys->times[key] <= clip->end)
            most = fmax(most, fabs(keys->exact_times[key] - clip->origin - keys->times[key]));
    return most;
}

double clip_time_rounding(load *ld, const doc_clip *clip) {
    double most = 0;
    for (size_t i = 0; clip->end > LATE_TIME && i < clip->channels.count; i++) {
        most = fmax(most, rounding_of(clip, &clip->channels.items[i]->curve));
        load_tick(ld, clip->channels.items[i]->curve.key_count);
    }
    return most;
}

void clip_check_times(load *ld, const doc_clip *clip) {
    const double most = clip_time_rounding(ld, clip);
    if (most > most_rounding)
        load_warn(ld, SKEL_WARNING_PRECISION, clip->place,
                  "clip \"%s\" lasts %.0f s, so floats move its keys by up to %.1f ms; cuts of it would be exact",
                  clip->name, clip->end - clip->start, 1000 * most);
}
