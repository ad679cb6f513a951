#include "codec/groups.h"

/* A quick bundle of no more keys than this stays in floats: exactness is worth more than the bytes. It keeps any bend
 * above the second share of what is allowed. */
enum { FEW_KEYS = 256 };
static const float fine_bend_share = 0.01f;

/* Bends are dropped below these shares of what is allowed. A measured bundle has room for more, since between two
 * frames the errors of their keys partly cancel. */
static const float bounded_bend_shares[BEND_COUNT] = {0.4f, 0.25f}, measured_bend_shares[BEND_COUNT] = {1, 1};

/* A measured channel takes a step of up to this many times the one it wants, rather than widen a whole row. */
static const float overshoot = 1.4f;

/* A row of waves is left out if none is higher than this many steps. */
static const float lowest_wave = 0.7f;

void segment_waves(const bundle_plan *plan, const channel *of, size_t nth, float start, float end, float *out) {
    const uint32_t length = plan->header.segment_length;
    float sums[LONGEST_SEGMENT - 1] = {0};
    for (uint32_t frame = 1; frame < length; frame++) {
        const float beyond =
            channel_key(of, nth * length + frame) - start - (end - start) * (float)frame / (float)length;
        for (int wave = 0; wave < LONGEST_SEGMENT - 1; wave++) sums[wave] += beyond * plan->waves[frame][wave];
    }
    memcpy(out, sums, (length - 1) * sizeof *out);
}

/* ---- Channels ---- */

static void extend_row(channel *of, uint32_t row, float value) {
    of->low[row] = glm_min(of->low[row], value);
    of->high[row] = glm_max(of->high[row], value);
}

static void find_rows(const bundle_plan *plan, channel *of) {
    const size_t length = plan->header.segment_length;
    of->low[0] = length == 1 ? of->spline->least[of->number] : channel_key(of, 0);
    of->high[0] = length == 1 ? of->spline->most[of->number] : channel_key(of, 0);
    for (size_t nth = 0; length > 1 && nth < plan->header.segment_count; nth++) {
        const float end = channel_key(of, (nth + 1) * length);
        float waves[LONGEST_SEGMENT - 1];
        segment_waves(plan, of, nth, channel_key(of, nth * length), end, waves);
        extend_row(of, 0, end);
        for (uint32_t row = 1; row < length; row++) extend_row(of, row, waves[row - 1]);
    }
    of->levels = 1;
    for (uint32_t row = 0; row < length; row++)
        of->levels *= 1 + (double)(of->high[row] - of->low[row]) / of->wanted_step;
}

/* Rounding moves a key, and each bend that is kept, by half a step at most. */
static void find_step(bool is_bounded, channel *of) {
    const float allowed = of->spline->allowed[of->number];
    float left = allowed, rounded_count = 1;
    for (int i = 0; i < BEND_COUNT; i++) {
        const float bent = of->spline->bent[i][of->number];
        of->needs_bend[i] = bent > (is_bounded ? bounded_bend_shares : measured_bend_shares)[i] * allowed;
        if (of->needs_bend[i])
            rounded_count++;
        else
            left -= bent;
    }
    of->wanted_step = glm_max(is_bounded ? 2 * left / rounded_count : 2 * allowed, 1e-30f);
}

/* The widest come first, and before them those with bends. */
static int compare_needs(const void *first, const void *second) {
    const channel *a = *(channel *const *)first, *b = *(channel *const *)second;
    const int bends = (b->needs_bend[0] || b->needs_bend[1]) - (a->needs_bend[0] || a->needs_bend[1]);
    return bends ? bends : a->levels != b->levels ? (a->levels > b->levels ? -1 : 1) : a->place - b->place;
}

/* ---- Groups ---- */

/* A track whose range takes in 0 counts from there in steps of a power of two, so that 0 and 1 are exact. */
static bool counts_from_zero(const bundle *in, const channel *of) {
    return in->of_tracks && of->low[0] <= 0 && of->high[0] >= 0;
}

/* The least step at which a row's integers fit in so many bits. */
static float step_to_fit(const bundle *in, const channel *of, uint32_t row, uint32_t width) {
    const float half = (float)(1u << width) / 2, low = of->low[row], high = of->high[row];
    if (row == 0 && counts_from_zero(in, of)) return width > 1 ? glm_max(high / (half - 1), -low / half) : INFINITY;
    /* The base loses its last bits, and the keys must make up for that. */
    if (row == 0)
        return (high - low + (fabsf(low) + fabsf(high)) * (1.0f / (1 << (23 - STEP_BITS)))) / (2 * half - 0.01f);
    if (width == 0) return glm_max(high, -low) <= lowest_wave * of->wanted_step ? 0 : INFINITY;
    return glm_max(high / (half - 0.5f), -low / (half + 0.5f));
}

/* The nearest step above that a scale can hold. */
static uint32_t step_bits_for(const bundle *in, const channel *of, float step) {
    const uint32_t unit = counts_from_zero(in, of) ? 1u << 23 : 1u << (32 - STEP_BITS);
    uint32_t bits;
    step = glm_clamp(step, 1e-30f, 1e30f);
    memcpy(&bits, &step, sizeof bits);
    return (bits + unit - 1) / unit * unit >> (32 - STEP_BITS);
}

static float step_for(const bundle *in, const channel *of, float least) {
    return step_of_scale(step_bits_for(in, of, least));
}

/* Beyond WIDEST_INTEGERS if no width will do. */
static uint8_t width_of_row(const pack_job *job, const bundle *in, const channel *channels, uint32_t row) {
    const uint8_t unit = job->how == PACK_QUICK ? 8 : 1;
    uint8_t width = row == 0 ? unit : 0;
    for (const channel *each = channels; each < channels + GROUP_SIZE; each++) {
        const float longest = job->how <= PACK_BOUNDED ? each->wanted_step : overshoot * each->wanted_step;
        while (width <= WIDEST_INTEGERS && !(step_for(in, each, step_to_fit(in, each, row, width)) <= longest))
            width = (uint8_t)(width + unit);
    }
    return width;
}

/* Gives a channel the finest step that its group's widths leave room for. */
static void choose_scale(const bundle *in, const uint8_t *widths, channel *of) {
    float least = of->wanted_step / 256;
    for (uint32_t row = 0; row < in->segment_length; row++)
        least = glm_max(least, step_to_fit(in, of, row, widths[row ? WIDTH_OF_WAVES + row - 1 : WIDTH_OF_KEYS]));
    for (int i = 0; i < BEND_COUNT; i++) /* keys that hardly change must not widen the bends */
        if (of->needs_bend[i])
            least = glm_max(least, glm_min(of->wanted_step / 2, of->spline->bent[i][of->number] / 4));
    const uint32_t step_bits = step_bits_for(in, of, least);
    /* There is one integer more below zero than above it. */
    const float base = counts_from_zero(in, of) ? 0 : (of->low[0] + of->high[0] + step_of_scale(step_bits)) / 2;
    uint32_t bits;
    memcpy(&bits, &base, sizeof bits);
    of->scale = fabsf(base) < 1e-30f ? step_bits : (bits + (1u << STEP_BITS) / 2) >> STEP_BITS << STEP_BITS | step_bits;
}

static uint8_t width_of_bend(const channel *channels, int bend) {
    bool is_needed = false;
    float steps = 0;
    for (const channel *each = channels; each < channels + GROUP_SIZE; each++) {
        is_needed |= each->needs_bend[bend];
        steps = glm_max(steps, each->spline->bent[bend][each->number] / step_of_scale(each->scale));
    }
    uint8_t width = is_needed;
    while (is_needed && width <= WIDEST_INTEGERS && steps > (float)(1u << width) / 2 - 0.5f) width++;
    return width;
}

static bool plan_integers(const pack_job *job, const bundle *in, planned_group *planned) {
    for (uint32_t row = 0; row < in->segment_length; row++) {
        const uint8_t width = width_of_row(job, in, planned->channels, row);
        if (width > WIDEST_INTEGERS) return false;
        planned->widths[row ? WIDTH_OF_WAVES + row - 1 : WIDTH_OF_KEYS] = width;
    }
    for (int i = 0; i < GROUP_SIZE; i++) choose_scale(in, planned->widths, &planned->channels[i]);
    for (int i = 0; i < BEND_COUNT; i++)
        if ((planned->widths[WIDTH_OF_BENDS + i] = width_of_bend(planned->channels, i)) > WIDEST_INTEGERS) return false;
    return true;
}

static void plan_floats(planned_group *planned) {
    memset(planned->widths, 0, sizeof planned->widths);
    planned->widths[WIDTH_OF_KEYS] = FLOAT_WIDTH;
    for (channel *each = planned->channels; each < planned->channels + GROUP_SIZE; each++) {
        each->scale = 0;
        for (int i = 0; i < BEND_COUNT; i++)
            if (each->spline->bent[i][each->number] > fine_bend_share * each->spline->allowed[each->number])
                planned->widths[WIDTH_OF_BENDS + i] = FLOAT_WIDTH;
    }
}

/* Takes up to a group's worth of channels, in the order of their places. The last is repeated as filling. */
static void fill_group(channel *const *from, size_t count, planned_group *planned) {
    const channel *sorted[GROUP_SIZE];
    for (size_t i = 0; i < GROUP_SIZE; i++) {
        const channel *next = from[i < count ? i : count - 1];
        size_t at = i;
        for (; at > 0 && sorted[at - 1]->place > next->place; at--) sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    for (size_t i = 0; i < GROUP_SIZE; i++) planned->channels[i] = *sorted[i];
}

/* ---- The bundle ---- */

typedef LIST(channel) channel_list;

static channel_list moving_channels(load *ld, const pack_job *job, const sheet *from, const bundle_plan *plan) {
    channel_list found = {0};
    LIST_RESERVE(ld, found, 4 * from->count);
    for (size_t i = 0; i < from->count; i++) {
        spline *each = from->splines[i];
        const uint32_t index = from->of_tracks ? each->index - job->joint_count : each->index;
        for (uint32_t number = 0; number < NUMBERS; number++) {
            float value;
            if (spline_settles(each, number, &value)) continue;
            channel next = {.spline = each, .number = number, .place = place_of(from->of_tracks, index, number)};
            find_step(job->how <= PACK_BOUNDED, &next);
            find_rows(plan, &next);
            LIST_ADD(ld, found, next);
        }
    }
    return found;
}

bundle_plan plan_bundle(load *ld, const pack_job *job, const sheet *from, uint32_t segment_length) {
    const uint32_t interval_count = (uint32_t)sheet_frame_count(from) - 1;
    const uint32_t first_lane = from->splines[0]->index - (from->of_tracks ? job->joint_count : 0);
    bundle_plan plan = {.header = {.kind = BUNDLE_EVEN,
                                   .of_tracks = from->of_tracks,
                                   .segment_length = (uint8_t)segment_length,
                                   .window = (uint16_t)(first_lane / WINDOW_LANES),
                                   .interval_count = interval_count,
                                   .segment_count = (interval_count - 1) / segment_length + 1}};
    for (uint32_t frame = 0; frame < segment_length; frame++) waves_at(segment_length, frame, plan.waves[frame]);
    const channel_list moving = moving_channels(ld, job, from, &plan);
    channel **order = NEW_RAW(ld, channel *, moving.count);
    for (size_t i = 0; i < moving.count; i++) order[i] = &moving.items[i];
    qsort(order, moving.count, sizeof(channel *), compare_needs);

    bundle *header = &plan.header;
    const size_t group_count = (moving.count + GROUP_SIZE - 1) / GROUP_SIZE;
    const bool is_tiny = job->how == PACK_QUICK && moving.count * sheet_frame_count(from) <= FEW_KEYS;
    plan.groups = NEW(ld, planned_group, group_count);
    for (size_t i = 0; i < group_count; i++) {
        planned_group *planned = &plan.groups[i];
        fill_group(order + i * GROUP_SIZE, moving.count - i * GROUP_SIZE, planned);
        if (is_tiny || !plan_integers(job, header, planned)) {
            if (segment_length > 1) return plan;
            plan_floats(planned);
        }
        const uint8_t *widths = planned->widths;
        header->key_bytes += widths[WIDTH_OF_KEYS];
        header->detail_bytes += segment_length * (uint32_t)(widths[WIDTH_OF_BENDS] + widths[WIDTH_OF_BENDS + 1]);
        for (uint32_t wave = 0; wave + 1 < segment_length; wave++)
            header->detail_bytes += widths[WIDTH_OF_WAVES + wave];
    }
    header->count = (uint16_t)group_count;
    return plan;
}
