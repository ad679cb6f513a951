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
    for (int i = 0; !of->path && i < 2; i++)
        if (now->root->notes[i].clip == of->clip && now->root->notes[i].at == at) return now->root->notes[i].frame;
    if (!of->path) return skel_root_sample(now->root, now->skeleton, of->clip, at, now->scratch);
    float frame[4];
    path_frame(of->path, at, frame);
    return ground_of(frame);
}

/* Each lap of a loop starts where the one before ended. */
static ground_frame move_between(const step *now, const graph_clip *of, const stretch *played, ground_frame arrival) {
    const ticks start = place_in_clip(played->repeat, played->from), end = place_in_clip(played->repeat, played->to);
    const ticks laps = played->repeat == SKEL_REPEAT_LOOP ? (played->to - end - (played->from - start)) / LAP : 0;
    if (laps) {
        const ground_frame lap = ground_then(frame_at(now, of, LAP), ground_inverse(frame_at(now, of, 0)));
        arrival = ground_then(ground_repeated(lap, laps), arrival);
    }
    return ground_between(frame_at(now, of, start), arrival);
}

ground_frame skel_step_path_move(const graph_clip *of, const stretch *played) {
    if (!of->path) return (ground_frame){0};
    return move_between(NULL, of, played, frame_at(NULL, of, place_in_clip(played->repeat, played->to)));
}

void skel_step_follow_root(step *now, const graph_clip *of, const stretch *played, float weight, root_taken *taken) {
    const root_path *path = of->path;
    const ticks end = place_in_clip(played->repeat, played->to);
    const ground_frame arrival = frame_at(now, of, end);
    if (taken) {
        *taken = (root_taken){
            path ? path->joint : now->root->joint, {0}, path && path->has_fixed_parent ? &path->parent : NULL};
        ground_store(arrival, taken->frame);
    }
    if (played->from == played->to || weight == 0) return;
    ground_add(&now->move, ground_straightened(move_between(now, of, played, arrival), 1), weight);
    now->blends_moves |= weight != 1 && (!path || path->turns);
    if (path) return;
    root_note *notes = now->root->notes;
    if (notes[0].clip != of->clip) notes[1] = notes[0];
    notes[0] = (root_note){of->clip, end, arrival};
}

void skel_step_drop_travel(const root_path *path, const stretch *played, root_taken *taken) {
    float now[4];
    path_frame(path, place_in_clip(played->repeat, played->to), now);
    *taken = (root_taken){path->joint, {now[0] - path->frames[0][0], 0, now[2] - path->frames[0][2], 0}, &path->parent};
}
