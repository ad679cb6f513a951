#include "graph/step.h"

#include "graph/marks.h"

graph_clip skel_graph_clip(const skel_clip *clip) {
    const mark_list events = skel_marks_within(clip, SKEL_MARK_EVENT);
    uint64_t slices = marks_of(clip, SKEL_MARK_WINDOW).count || events.count > 64 ? UINT64_MAX : 0;
    for (int i = 0; i < events.count && slices != UINT64_MAX; i++)
        slices |= (uint64_t)1 << (mark_ticks(&events, events.items[i].from) >> SLICE_BITS) % 64;
    return (graph_clip){.clip = clip,
                        .ticks_per_second = clip->duration > 0 ? (double)LAP / clip->duration : 0,
                        .marked_slices = slices,
                        .is_additive = skel_clip_is_additive(clip),
                        .segment_count = 1};
}

static ground_frame frame_at(const step *now, const graph_clip *of, ticks at) {
    if (!of->path) return skel_root_sample(now->root, now->skeleton, of->clip, at, now->scratch);
    float frame[4];
    path_frame(of->path, at, frame);
    return ground_of(frame);
}

/* Each lap of a loop starts where the one before ended. */
static ground_frame any_move(const step *now, const graph_clip *of, ticks start, ticks laps, ground_frame arrival) {
    if (laps) {
        const ground_frame lap = ground_then(frame_at(now, of, LAP), ground_inverse(frame_at(now, of, 0)));
        arrival = ground_then(ground_repeated(lap, laps), arrival);
    }
    return ground_straightened(ground_between(frame_at(now, of, start), arrival), 1);
}

/* The same where nothing turns, so that moves simply add up. */
static inline ground_frame straight_move(const root_path *path, ticks start, ticks end, ticks laps,
                                         const float *arrival) {
    float from[4];
    path_frame(path, start, from);
    const float whole = (float)laps, played = whole + (float)(end - start) * (1.0f / (float)LAP);
    return (ground_frame){arrival[0] - from[0] + whole * path->lap[0] + played * path->treadmill[0],
                          arrival[1] - from[1] + whole * path->lap[1],
                          arrival[2] - from[2] + whole * path->lap[2] + played * path->treadmill[1], 0};
}

/* Writes the root's frame at the end of the stretch, and adds the way there to the layer's move. */
static inline void follow_root(step *now, const graph_clip *of, const stretch *played, ticks end, float weight,
                               root_taken *taken) {
    const root_path *path = of->path;
    taken->joint = path ? path->joint : now->root->joint;
    taken->parent = path && path->has_fixed_parent ? &path->parent : NULL;
    if (path)
        path_frame(path, end, taken->frame);
    else
        ground_store(frame_at(now, of, end), taken->frame);
    if (played->from == played->to || weight == 0) return;

    const ticks start = place_in_clip(played->repeat, played->from);
    const ticks laps = played->repeat == SKEL_REPEAT_LOOP ? (played->to - end - (played->from - start)) / LAP : 0;
    const ground_frame move = path && !path->turns ? straight_move(path, start, end, laps, taken->frame)
                                                   : any_move(now, of, start, laps, ground_of(taken->frame));
    ground_add(&now->move, move, weight);
    now->blends_moves |= weight != 1 && (!path || path->turns);
}

int skel_step_clip(step *now, const graph_clip *of, const stretch *played, const share *part) {
    const ticks end = place_in_clip(played->repeat, played->to);
    root_taken unused;
    root_taken *taken = &unused;
    if (part->is_posed) {
        const bool lacks_tracks = of->clip->track_count < now->skeleton->tracks.count;
        task *sample = step_task(now, TASK_SAMPLE, of->is_additive ? part->spare : part->out,
                                 lacks_tracks ? step_below(now) : 0, 0, seconds_into(end, of->clip->duration));
        sample->clip = of->clip;
        taken = &sample->root;
        taken->joint = SKEL_NONE;
        if (of->is_additive) step_task(now, TASK_ADD, part->out, step_below(now), part->spare, 1);
    }
    if (of->is_additive) return part->out;
    step_cover(now, part);
    if (of->path || now->root) follow_root(now, of, played, end, part->mean_weight, taken);
    return part->out;
}
