/* A node that plays one clip. */
#include "graph/build.h"
#include "graph/marks.h"
#include "graph/playhead.h"

typedef struct clip_node {
    node base;
    graph_clip clip;
    skel_repeat repeat;
    factor speed;
} clip_node;

static node *build(builder *with, const skel_graph_node *plan) {
    clip_node *self = BUILD_NEW(with, clip_node, 1);
    if (!self || !skel_build_repeat(with, plan, &self->repeat) || !skel_build_factor(with, plan->speed, &self->speed) ||
        !skel_build_clip(with, plan->clip, plan->root, false, &self->clip))
        return NULL;
    self->base = (node){&skel_clip_node, playhead_needs(), false};
    return &self->base;
}

static void start(const node *base, void *state, const float *parameters, const progress *before) {
    const clip_node *self = (const clip_node *)base;
    playhead *head = state;
    *head = playhead_at_start(self->clip.ticks_per_second * factor_value(self->speed, parameters) < 0);
    if (before && before->loops && self->repeat == SKEL_REPEAT_LOOP)
        skel_marks_align(before->clip, before->place, self->clip.clip, &head->clock);
}

static int play(const node *base, void *state, step *now, const share *part) {
    const clip_node *self = (const clip_node *)base;
    return playhead_play(state, &self->clip, self->repeat, factor_value(self->speed, now->parameters), now, part);
}

static progress find_progress(const node *base, const void *state, const float *parameters) {
    const clip_node *self = (const clip_node *)base;
    return playhead_progress(state, &self->clip, self->repeat, factor_value(self->speed, parameters));
}

static void pass(const node *base, void *state, saved_state *saved) {
    pass_playhead(&saved->bytes, state, period_of(((const clip_node *)base)->repeat), 1);
}

const node_kind skel_clip_node = {1, build, start, NULL, play, find_progress, pass};
