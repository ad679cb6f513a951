/* Writes out what a curve does beyond its keys. FBX can limit the cycles and follow a tangent, which a document's
 * behaviours cannot. */
#include "fbx/animation.h"

#include "evaluate/stack.h"

#include <math.h>

typedef struct extrapolation {
    behaviour cycle;
    double laps;
    bool follows_slope;
} extrapolation;

static extrapolation extrapolation_of(const fbx_reader *r, const object *of, const char *name) {
    const record *stored = find_record(of->record, name);
    const int64_t type = find_value(r->file, stored, "Type").integer;
    const fbx_value laps = find_value(r->file, stored, "Repetition");
    const extrapolation found = {type == 'R'   ? BEHAVIOUR_CYCLE
                                 : type == 'A' ? BEHAVIOUR_CYCLE_RELATIVE
                                 : type == 'M' ? BEHAVIOUR_OSCILLATE
                                               : BEHAVIOUR_HOLD,
                                 laps.type == NUMBER_VALUE && laps.integer >= 0 ? (double)laps.integer : INFINITY,
                                 type == 'K'};
    return found.laps > 0 || found.follows_slope ? found : (extrapolation){BEHAVIOUR_HOLD, 0, false};
}

/* The slope with which the segment after `key` starts, or ends. */
static double slope_of(const curve *keys, uint32_t key, bool at_end) {
    const double seconds = (double)keys->times[key + 1] - keys->times[key];
    double rise = (double)keys->values[key + 1] - keys->values[key], share = 1;
    if (keys->segments[key] == SEGMENT_BEZIER) {
        const handles *inner = &keys->handles[key];
        rise = at_end ? (double)keys->values[key + 1] - inner->in_value : (double)inner->out_value - keys->values[key];
        share = at_end ? 1 - inner->in_time : inner->out_time;
    }
    return keys->segments[key] != SEGMENT_STEP && share * seconds > 0 ? rise / (share * seconds) : 0;
}

/* The curve with one more key, before its first or after its last, which a line of that slope leads to. */
static curve with_line(load *ld, const curve *from, float time, double slope) {
    const uint32_t count = from->key_count, shift = time < from->times[0];
    const curve made = curve_create(ld, count + 1, 1, from->handles != NULL);
    memcpy(made.times + shift, from->times, count * sizeof *made.times);
    memcpy(made.values + shift, from->values, count * sizeof *made.values);
    memcpy(made.segments + shift, from->segments, count - 1);
    if (from->handles) memcpy(made.handles + shift, from->handles, count * sizeof *made.handles);
    const uint32_t added = shift ? 0 : count, nearest = shift ? 1 : count - 1;
    const double reached = made.values[nearest] + slope * ((double)time - made.times[nearest]);
    made.times[added] = time;
    made.values[added] = (float)fmax(fmin(reached, LARGEST_LENGTH), -LARGEST_LENGTH);
    load_tick(ld, count);
    return made;
}

curve curve_in_clip(fbx_reader *r, object *of, const doc_clip *clip) {
    const curve *own = keys_of(r, of, clip->origin);
    if (own->key_count < 2) return *own;
    const float first = own->times[0], last = own->times[own->key_count - 1];
    if (first == last || (first <= clip->start && last >= clip->end)) return *own;
    const extrapolation before = extrapolation_of(r, of, "Pre-Extrapolation"),
                        after = extrapolation_of(r, of, "Post-Extrapolation");

    /* Whole laps are written, so asking for half of the last one keeps rounding from adding another. */
    const double length = (double)last - first;
    const double earliest = first - (before.cycle ? before.laps - 0.5 : 0) * length,
                 latest = last + (after.cycle ? after.laps - 0.5 : 0) * length;
    curve made = *own;
    made.before = before.cycle;
    made.after = after.cycle;
    made = curve_unroll(r->ld, &made, (float)fmin(fmax(clip->start, earliest), latest),
                        (float)fmin(fmax(clip->end, earliest), latest));
    made.before = made.after = BEHAVIOUR_HOLD;

    if (before.follows_slope && clip->start < made.times[0])
        made = with_line(r->ld, &made, clip->start, slope_of(own, 0, false));
    if (after.follows_slope && clip->end > made.times[made.key_count - 1])
        made = with_line(r->ld, &made, clip->end, slope_of(own, own->key_count - 2, true));
    return made;
}
