#include "codec/sheets.h"

/* What a bundle costs, in keys: for each frame, its time and the spare lanes of its last group; and once, its header
 * and the time that it takes to find a frame in it. */
enum { COST_OF_FRAME = 6, COST_OF_BUNDLE = 250 };

typedef struct member {
    spline *spline;
    uint64_t window; /* those of tracks come after all those of joints */
} member;

static int compare_frames(const member *a, const member *b) {
    if (a->window != b->window) return a->window < b->window ? -1 : 1;
    const size_t count = a->spline->frames.count;
    if (count != b->spline->frames.count) return count > b->spline->frames.count ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
        const float first = a->spline->frames.items[i].time, second = b->spline->frames.items[i].time;
        if (first != second) return first < second ? -1 : 1;
    }
    return 0;
}

static int compare_members(const void *first, const void *second) {
    const member *a = first, *b = second;
    const int order = compare_frames(a, b);
    return order ? order : (a->spline->index > b->spline->index) - (a->spline->index < b->spline->index);
}

/* Splines that may come to share their frames. */
typedef struct gathering {
    size_t first, count, channel_count;
    break_list times;
    bool is_mixed;
} gathering;

static size_t cost_of(const break_list *times, size_t channel_count) {
    size_t frames = times->count;
    FOR_LIST (const break_point, each, *times) frames += each->jumps;
    return COST_OF_BUNDLE + frames * (channel_count + COST_OF_FRAME);
}

/* Those from `first` on that have the same frames already. */
static gathering alike(load *ld, const member *members, size_t first, size_t count) {
    gathering found = {.first = first};
    do {
        const spline *next = members[first + found.count++].spline;
        for (uint32_t i = 0; i < NUMBERS; i++)
            found.channel_count += spline_straying(next, i, spline_middle(next, i)) > next->allowed[i];
    } while (first + found.count < count && compare_frames(&members[first], &members[first + found.count]) == 0);
    const spline_frame *frames = members[first].spline->frames.items;
    for (size_t i = 0; i < members[first].spline->frames.count; i++)
        breaks_append(ld, &found.times, (break_point){frames[i].time, i > 0 && frames[i - 1].time == frames[i].time});
    return found;
}

static bool takes_in(load *ld, gathering *open, const gathering *next) {
    break_list both = {0};
    breaks_merge(ld, &both, &open->times);
    breaks_merge(ld, &both, &next->times);
    load_tick(ld, 10 * both.count);
    const size_t channel_count = open->channel_count + next->channel_count;
    const bool gains = cost_of(&both, channel_count) <=
                       cost_of(&open->times, open->channel_count) + cost_of(&next->times, next->channel_count);
    const break_list unused = gains ? open->times : both;
    if (gains) *open = (gathering){open->first, open->count + next->count, channel_count, both, true};
    LIST_RELEASE(ld, unused);
    return gains;
}

sheet_list sheets_of(load *ld, spline **splines, size_t count, uint32_t joint_count) {
    member *members = NEW_RAW(ld, member, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = splines[i]->index;
        members[i] =
            (member){splines[i], index < joint_count ? index / WINDOW_LANES
                                                     : (uint64_t)UINT32_MAX + (index - joint_count) / WINDOW_LANES};
    }
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++) splines[i] = members[i].spline;

    sheet_list sheets = {0};
    for (gathering next = count ? alike(ld, members, 0, count) : (gathering){0}; next.count;) {
        gathering open = next;
        do {
            const size_t first = open.first + open.count;
            next = first < count ? alike(ld, members, first, count) : (gathering){0};
        } while (next.count && members[next.first].window == members[open.first].window && takes_in(ld, &open, &next));
        for (size_t i = 0; open.is_mixed && i < open.count; i++)
            spline_divide(ld, splines[open.first + i], &open.times);
        LIST_ADD(ld, sheets, (sheet){splines + open.first, open.count, splines[open.first]->index >= joint_count});
    }
    return sheets;
}
