#include "graph/sync.h"

#include "graph/marks.h"

/* ---- From the group's clock to a clip's ---- */

typedef struct clip_segment {
    ticks start, length; /* on the clip's own clock */
} clip_segment;

static inline clip_segment segment_of(const graph_clip *of, int32_t segment) {
    const int32_t count = of->segment_count;
    int32_t laps = 0;
    if (segment < 0 || segment >= count) {
        laps = (segment < 0 ? segment - count + 1 : segment) / count;
        segment -= laps * count;
    }
    if (!of->markers) return (clip_segment){laps * LAP + of->phase, LAP};
    return (clip_segment){laps * LAP + of->markers[segment], of->markers[segment + 1] - of->markers[segment]};
}

/* The whole part of a clock, rounded down. */
static inline int32_t segment_at(ticks clock) {
    return (int32_t)((uint64_t)(clock + 2 * MOST_LAPS * LAP) >> LAP_BITS) - 2 * MOST_LAPS;
}

static inline ticks clip_clock(clip_segment within, ticks clock) {
    return within.start + (ticks)(laps_in(clock & (LAP - 1)) * (double)within.length);
}

/* `first` is the clip's segment in which the stretch starts. */
static inline stretch clip_stretch(const graph_clip *of, clip_segment first, stretch played) {
    const bool stays = (uint64_t)(played.from ^ played.to) < LAP;
    played.from = clip_clock(first, played.from);
    played.to = clip_clock(stays ? first : segment_of(of, segment_at(played.to)), played.to);
    return played;
}

static ticks place_of(const sync_group *group, const graph_clip *of, ticks clock) {
    return place_in_clip(group->repeat, clip_clock(segment_of(of, segment_at(clock)), clock));
}

ticks skel_sync_clock_at(const graph_clip *of, ticks place) {
    const ticks start = segment_of(of, 0).start, clock = start + ((place - start) & (LAP - 1));
    int32_t segment = 0;
    while (segment + 1 < of->segment_count && segment_of(of, segment + 1).start <= clock) segment++;
    const clip_segment within = segment_of(of, segment);
    return segment * LAP + (ticks)((double)(clock - within.start) / (double)within.length * (double)LAP);
}

/* ---- Moving the clock ---- */

/* A clip of one key has no pace to give. */
static inline bool gives_pace(const graph_clip *of) {
    return !of->is_free && of->ticks_per_second > 0;
}

/* In ticks a second; 0 if no clip gives one. Also writes each clip's own segment. */
static inline double pace_in(const sync_group *group, const weighting *blend, int32_t segment, clip_segment *each_own) {
    double weight = 0, length = 0;
    for (int i = 0; i < blend->count; i++) {
        const graph_clip *each = &group->clips[blend->indices[i]];
        each_own[i] = segment_of(each, segment);
        if (!gives_pace(each)) continue;
        weight += blend->weights[i];
        length += (double)(blend->weights[i] * each->clip->duration) * (double)each_own[i].length;
    }
    return length > 0 ? (double)LAP * (double)LAP * weight / length : 0;
}

static double mean_cycle_seconds(const sync_group *group, const weighting *blend) {
    double weight = 0, seconds = 0;
    for (int i = 0; i < blend->count; i++) {
        const graph_clip *each = &group->clips[blend->indices[i]];
        if (!gives_pace(each)) continue;
        weight += blend->weights[i];
        seconds += (double)blend->weights[i] * cycle_seconds(group, each);
    }
    return weight > 0 ? seconds / weight : 0;
}

/* Goes through one segment after another, each at its own pace, after whole periods at the mean one. */
static ticks clock_across_segments(const sync_group *group, const weighting *blend, ticks clock, double seconds) {
    const double period = mean_cycle_seconds(group, blend) * group->period_segments / group->cycle_segments;
    const int most_periods = MOST_LAPS / group->period_segments, back = seconds < 0;
    clock += (back ? -1 : 1) * (ticks)fmin(fabs(seconds) / period, most_periods) * sync_period(group);
    seconds = fmod(seconds, period);
    for (int32_t i = 0; i <= group->period_segments + 1; i++) {
        const int32_t segment = segment_at(clock - back);
        const double pace = pace_in(group, blend, segment, (clip_segment[MOST_BLENDED]){{0}});
        const ticks edge = (segment + !back) * LAP;
        if (fabs(pace * seconds) <= (double)llabs(edge - clock)) return clock + rounded_ticks(pace * seconds);
        seconds -= (double)(edge - clock) / pace;
        clock = edge;
    }
    return clock;
}

static inline ticks clock_after(const sync_group *group, const weighting *blend, ticks clock, double seconds,
                                clip_segment *each_own) {
    const ticks to = clock + rounded_ticks(pace_in(group, blend, segment_at(clock), each_own) * seconds);
    if (group->period_segments == 1 || (uint64_t)(to ^ clock) < LAP) return to;
    return clock_across_segments(group, blend, clock, seconds);
}

/* ---- Whose events are reported ---- */

/* A gait leads an idle, even in small steps. */
static inline int heaviest_of(const sync_group *group, const weighting *blend) {
    int heaviest = 0;
    float most = -1;
    for (int i = 0; i < blend->count; i++) {
        const float rank = blend->weights[i] + (group->clips[blend->indices[i]].is_free ? -0.9f : 0);
        if (rank > most) most = rank, heaviest = i;
    }
    return blend->indices[heaviest];
}

static clip_place clip_place_of(const sync_group *group, int index, ticks clock) {
    const graph_clip *of = &group->clips[index];
    return (clip_place){of->clip, place_of(group, of, clock), (float)of->segment_count / (float)group->cycle_segments};
}

static bool can_hand_over(const sync_group *group, const playhead *head, int next, const step *now) {
    const graph_clip *from = &group->clips[head->leader], *to = &group->clips[next];
    if (head->is_fresh || from->is_free || to->is_free || head->overdue > group->cycle_segments * LAP) return true;
    if (!now->event_count && !(from->marked_slices && to->marked_slices)) return true;
    return skel_marks_can_hand_over(now->events, now->event_count, clip_place_of(group, head->leader, head->clock),
                                    clip_place_of(group, next, head->clock));
}

/* ---- Playing ---- */

static stretch move_free_clock(const graph_clip *of, ticks *clock, stretch like, double seconds) {
    like.from = *clock;
    like.to = like.from + rounded_ticks(of->ticks_per_second * seconds);
    like.is_backward = seconds < 0;
    *clock = wrapped(like.to, LAP);
    return like;
}

/* How far each clip is behind the blend's time, in laps of its own. Clips whose feet land unevenly are hurried through
 * one segment and held back in the next, and their travel with them. Taking that much more out of the pose, and handing
 * its change to the game, makes the travel steady and leaves the feet where they were. */
static void find_lags(const sync_group *group, const weighting *blend, ticks clock, double *lags) {
    double weight = 0, mean = 0; /* of the segments that the clips have played, by the time that each takes */
    for (int i = 0; i < blend->count; i++) {
        const graph_clip *each = &group->clips[blend->indices[i]];
        if (!gives_pace(each)) continue;
        lags[i] = laps_in(clip_clock(segment_of(each, segment_at(clock)), clock) - segment_of(each, 0).start);
        mean += (double)blend->weights[i] * each->clip->duration * lags[i];
        weight += (double)blend->weights[i] * each->clip->duration / each->segment_count;
    }
    for (int i = 0; i < blend->count; i++) {
        const graph_clip *each = &group->clips[blend->indices[i]];
        lags[i] = gives_pace(each) ? mean / weight / each->segment_count - lags[i] : 0;
    }
}

/* For the clip that has just been recorded. */
static void even_travel(step *now, const graph_clip *of, const share *part, double lag_before, double lag) {
    if (!of->path || !is_steady(of->path)) return;
    const float *lap = of->path->lap;
    ground_add(&now->move, (ground_frame){lap[0], lap[1], lap[2], 0}, part->mean_weight * (lag - lag_before));
    for (int i = 0; part->is_posed && i < 3; i++) now->tasks[-1].root.frame[i] += (float)lag * lap[i];
}

int skel_sync_play(const sync_group *group, const weighting *blend, float speed, playhead *head, ticks *free_clocks,
                   step *now, const share *part) {
    const int heaviest = heaviest_of(group, blend);
    if (heaviest != head->leader && can_hand_over(group, head, heaviest, now)) head->leader = heaviest;
    clip_segment segments[MOST_BLENDED];
    const double seconds = (double)speed * part->seconds;
    const stretch played = playhead_move(head, clock_after(group, blend, head->clock, seconds, segments), group->repeat,
                                         sync_period(group));
    head->overdue = heaviest == head->leader ? 0 : head->overdue + llabs(played.to - played.from);

    double lags[2][MOST_BLENDED] = {{0}};
    const bool evens_travel = group->evens_travel && group->period_segments > 1 && blend->count > 1;
    for (int end = 0; evens_travel && end < 2; end++) find_lags(group, blend, end ? played.to : played.from, lags[end]);

    int pose = NO_POSE;
    float sum = 0;
    bool has_reported = false;
    const leg_list *legs = part->is_posed && blend->count > 1 ? group->legs : NULL;
    for (int i = 0; i < blend->count; i++) {
        const int index = blend->indices[i];
        const graph_clip *each = &group->clips[index];
        const float weight = blend->weights[i];
        const stretch own = each->is_free ? move_free_clock(each, &free_clocks[index], played, seconds)
                                          : clip_stretch(each, segments[i], played);
        const share own_part = share_of_child(part, pose, weight, weight);
        if (now->lists_every_clip || index == head->leader) {
            step_report(now, each, &own, now->lists_every_clip ? &own_part : part);
            has_reported = true;
        }
        const int next = step_clip(now, each, &own, &own_part);
        if (evens_travel) even_travel(now, each, &own_part, lags[0][i], lags[1][i]);
        if (legs) step_task(now, TASK_NOTE_FEET, next, 0, 0, weight)->legs = legs;
        sum += weight;
        if (part->is_posed)
            pose = step_blend(now, part, pose, next, weight / sum, key_within(part->key, (uint32_t)index));
    }
    if (legs) step_task(now, TASK_PLANT_FEET, pose, 0, 0, 1)->legs = legs;
    if (!has_reported) {
        const graph_clip *leader = &group->clips[head->leader];
        const stretch own = clip_stretch(leader, segment_of(leader, segment_at(played.from)), played);
        step_report(now, leader, &own, part);
    }
    return part->out;
}

progress skel_sync_progress(const sync_group *group, const weighting *blend, float speed, const playhead *head,
                            const ticks *free_clocks) {
    const int heaviest = heaviest_of(group, blend);
    const graph_clip *of = &group->clips[heaviest];
    const double seconds = mean_cycle_seconds(group, blend);
    progress found = {.laps = seconds > 0 ? laps_in(head->played) / group->cycle_segments : 1,
                      .laps_per_second = seconds > 0 ? fabsf(speed) / seconds : 0,
                      .clip = of->clip,
                      .place = of->is_free ? free_clocks[heaviest] : place_of(group, of, head->clock),
                      .duration = of->is_free ? of->clip->duration : (float)seconds,
                      .loops = group->repeat == SKEL_REPEAT_LOOP,
                      .is_backward = head->is_backward,
                      .is_finished = playhead_is_finished(head, group->repeat, (float)seconds)};
    found.last_window = skel_marks_last_window(group->clips[head->leader].clip, head->is_backward);
    return found;
}
