/* Finds the markers that a blend's clips have in common, and cuts each clip into segments at them. */
#include "graph/build.h"
#include "graph/marks.h"
#include "graph/sync.h"

enum { MOST_NAMES = 8, MOST_SEGMENTS = 1 << 16 };

/* The markers of one cycle, in order. The first starts each cycle. */
typedef struct pattern {
    const char *names[MOST_NAMES];
    int count;
} pattern;

static const char *name_at(const mark_list *marks, int index) {
    return marks->names + marks->items[index].name;
}

/* Goes once round a clip, from the first marker that starts a cycle. Returns how many segments it has, or 0 if it does
 * not repeat the pattern. `starts` may be NULL, or gets one more than that. */
static int cut_into_segments(const mark_list *marks, const pattern *cycle, ticks *starts) {
    int first = 0, count = 0;
    while (first < marks->count && strcmp(name_at(marks, first), cycle->names[0]) != 0) first++;
    if (first == marks->count) return 0;
    ticks before = -1;
    for (int i = first; i <= first + marks->count; i++) {
        int which = 0;
        while (which < cycle->count && strcmp(name_at(marks, i % marks->count), cycle->names[which]) != 0) which++;
        if (which == cycle->count) continue;
        const ticks at = mark_ticks(marks, marks->items[i % marks->count].from) + (i >= marks->count ? LAP : 0);
        if (which != count % cycle->count || at <= before) return 0;
        if (starts) starts[count] = at;
        before = at;
        count++;
    }
    return count - 1;
}

static bool all_repeat(const sync_group *group, const pattern *cycle) {
    for (int i = 0; i < group->clip_count; i++) {
        const mark_list marks = skel_marks_within(group->clips[i].clip, SKEL_MARK_SYNC);
        if (marks.count && !cut_into_segments(&marks, cycle, NULL)) return false;
    }
    return true;
}

/* Of the first marked clip's names, takes each that every marked clip has once in each cycle, and in that order. Feet
 * that land in another order in a gallop than in a walk are left out. */
static pattern common_pattern(const sync_group *group) {
    pattern cycle = {0};
    mark_list marks = {0};
    for (int i = 0; i < group->clip_count && !marks.count; i++)
        marks = skel_marks_within(group->clips[i].clip, SKEL_MARK_SYNC);
    for (int i = 0; i < marks.count && i < 2 * MOST_NAMES && cycle.count < MOST_NAMES; i++) {
        cycle.names[cycle.count++] = name_at(&marks, i);
        cycle.count -= !all_repeat(group, &cycle);
    }
    return cycle;
}

static bool travels(const graph_clip *of) {
    const root_path *path = of->path;
    return path && (path->turns || hypotf(path->lap[0], path->lap[2]) > 0);
}

static int64_t least_common_multiple(int64_t a, int64_t b) {
    int64_t divisor = a;
    for (int64_t other = b; other;) {
        const int64_t remainder = divisor % other;
        divisor = other;
        other = remainder;
    }
    return a / divisor * b;
}

static bool give_segments(builder *with, const pattern *cycle, graph_clip *of) {
    const mark_list marks = skel_marks_within(of->clip, SKEL_MARK_SYNC);
    of->segment_count = marks.count ? cut_into_segments(&marks, cycle, NULL) : cycle->count;
    ticks *starts = BUILD_NEW(with, ticks, of->segment_count + 1);
    if (!(of->markers = starts)) return false;
    if (marks.count) cut_into_segments(&marks, cycle, starts);
    for (int i = 0; !marks.count && i <= of->segment_count; i++) starts[i] = LAP * i / of->segment_count;
    return true;
}

bool skel_sync_build(builder *with, sync_group *group, graph_clip *clips) {
    group->cycle_segments = group->period_segments = 1;
    if (group->repeat != SKEL_REPEAT_LOOP) return true;
    bool has_gaits = false;
    for (int i = 0; i < group->clip_count; i++) {
        const int marks = skel_marks_within(clips[i].clip, SKEL_MARK_SYNC).count;
        if (!skel_build_spend(with, 256 * (int64_t)marks)) return false;
        has_gaits |= marks || travels(&clips[i]);
    }
    const pattern cycle = common_pattern(group);
    if (cycle.count) group->cycle_segments = group->period_segments = cycle.count;
    for (graph_clip *each = clips; each < clips + group->clip_count; each++) {
        each->is_free |= has_gaits && !travels(each) && !skel_marks_within(each->clip, SKEL_MARK_SYNC).count;
        if (each->is_free || !cycle.count) continue;
        if (!give_segments(with, &cycle, each)) return false;
        const int64_t period = least_common_multiple(group->period_segments, each->segment_count);
        if (period > MOST_SEGMENTS)
            return skel_build_fail(
                with, "its clips hold so many cycles that they never come round together; cut \"%s\" to one or a few",
                skel_clip_name(each->clip));
        group->period_segments = (int32_t)period;
    }
    return true;
}
