#include "player/request.h"

#include "player/state.h"

const char *skel_request_find_fault(const skel_blend_point *points, int count, const skel_skeleton *skeleton) {
    for (int i = 0; i < count; i++) {
        const skel_blend_point *point = &points[i];
        if (!point->clip) return "the clip is NULL, as skel_asset_find_clip gives for a name that it lacks";
        if (!skel_clip_fits(point->clip, skeleton))
            return "the clip is for another skeleton; skel_asset_find_clip_for says how";
        if (!(point->phase >= 0 && point->phase <= 1)) return "a phase is not from 0 to 1";
        if (!isfinite(point->position) || (i > 0 && point->position <= point[-1].position))
            return "the positions do not ascend";
        if (skel_clip_is_additive(point->clip) != skel_clip_is_additive(points[0].clip))
            return "only some of the clips are additive";
    }
    return NULL;
}

void skel_request_set_points(request *self, const skel_blend_point *points, int count) {
    self->count = count;
    for (int i = 0; i < count; i++) {
        self->clips[i] = skel_graph_clip(points[i].clip);
        self->clips[i].phase = self->repeat == SKEL_REPEAT_LOOP ? (ticks)(points[i].phase * (float)LAP) : 0;
        self->positions[i] = points[i].position;
    }
}

static sync_group group_of(const request *self) {
    return (sync_group){self->clips, self->count, self->repeat, 1, 1, NULL, false};
}

/* The two points on either side of the position. */
static weighting weighting_of(const request *self) {
    int first = 0;
    while (first + 1 < self->count && self->positions[first + 1] <= self->position) first++;
    const float *ends = &self->positions[first];
    const float second =
        first + 1 < self->count ? (float)(((double)self->position - ends[0]) / ((double)ends[1] - ends[0])) : 0;
    if (second <= 0 || second >= 1) return (weighting){1, {first + (second >= 1)}, {1}};
    return (weighting){2, {first, first + 1}, {1 - second, second}};
}

static int play_blend(request *self, step *now, const share *part) {
    const sync_group group = group_of(self);
    const weighting blend = weighting_of(self);
    return skel_sync_play(&group, &blend, self->speed, &self->head, NULL, now, part);
}

static int play(const node *base, void *state, step *now, const share *part) {
    (void)base;
    request *self = state;
    if (!self->count) return part->is_posed ? step_below(now) : now->below;
    now->root = self->root.joint == SKEL_NONE ? NULL : &self->root;
    return self->count == 1 ? playhead_play(&self->head, self->clips, self->repeat, self->speed, now, part)
                            : play_blend(self, now, part);
}

progress skel_request_progress(const request *self) {
    if (!self->count) return (progress){0};
    const sync_group group = group_of(self);
    const weighting blend = weighting_of(self);
    return skel_sync_progress(&group, &blend, self->speed, &self->head, NULL);
}

static progress find_progress(const node *base, const void *state, const float *parameters) {
    (void)base, (void)parameters;
    return skel_request_progress(state);
}

static void start(const node *base, void *state, const float *parameters, const progress *before) {
    (void)base, (void)parameters, (void)before;
    ((request *)state)->root.joint = SKEL_NONE;
}

static void pass(const node *base, void *state, saved_state *saved) {
    (void)base;
    skel_state_pass_request((player_state *)saved, state);
}

static const node_kind request_kind = {6, NULL, start, NULL, play, find_progress, pass};

enum { TASKS = 5, PASSAGES = 2, SPARE_SLOTS = 2 };

static const node request_node = {&request_kind, {sizeof(request), TASKS, PASSAGES, 1, SPARE_SLOTS}, false};

const machine_node skel_request_machine = {
    {&skel_machine_node, MACHINE_NEEDS(sizeof(request), TASKS, PASSAGES, 1, SPARE_SLOTS), false},
    .stride = sizeof(entry) + sizeof(request),
    .state_count = 1,
    .start = SKEL_NONE,
    .states = &(const machine_state){&request_node, NULL, SKEL_NONE, SKEL_NONE},
    .first_from_any = SKEL_NONE};

const graph_layer skel_request_layer = {&skel_request_machine.base, .weight = {1, SKEL_NONE}, .has_inertia = true};
