/* What a game writes around a library that only samples and blends: sync, root motion and events, each in the fewest
 * operations that this one case allows. */
#include "cast.h"

static int first_gait(const cast *of, int character) {
    return GAITS * (character % of->state_count);
}

/* As a fraction of its clip. */
static float segment_length(const float markers[2], int segment) {
    return segment ? 1 - (markers[1] - markers[0]) : markers[1] - markers[0];
}

static float seconds_in(const cast *of, int clip, const actor *self) {
    const float *markers = of->markers[clip];
    const float fraction = markers[self->segment] + self->fraction * segment_length(markers, self->segment);
    return (fraction < 1 ? fraction : fraction - 1) * of->source.data.clips[clip].duration;
}

actor actor_create(const cast *of, int character) {
    actor self = {0};
    for (int i = 0; i < GAITS; i++) self.seconds[i] = seconds_in(of, first_gait(of, character) + i, &self);
    return self;
}

static void add_place(const cast *of, int index, float seconds, float weight, float sum[3]) {
    const peer_clip *clip = &of->source.data.clips[index];
    const float along = seconds / clip->duration * (float)(clip->frame_count - 1);
    const float *from = of->paths[index][(int)along], *to = of->paths[index][(int)along + 1],
                fraction = along - (float)(int)along;
    for (int i = 0; i < 3; i++) sum[i] += weight * (from[i] + fraction * (to[i] - from[i]));
}

static int count_events(const cast *of, int clip, float from, float to) {
    int count = 0;
    for (const float *at = of->events[clip]; at < of->events[clip] + 2; at++)
        count += from <= to ? *at > from && *at <= to : *at > from || *at <= to;
    return count;
}

static void move_phase(const cast *of, int first, const float *weights, float seconds, actor *self) {
    for (;;) {
        float length = 0;
        for (int i = 0; i < GAITS; i++)
            length += weights[i] * of->source.data.clips[first + i].duration *
                      segment_length(of->markers[first + i], self->segment);
        self->fraction += seconds / length;
        if (self->fraction < 1) return;
        seconds = (self->fraction - 1) * length;
        self->fraction = 0;
        self->segment = !self->segment;
    }
}

void actor_update(const cast *of, int character, const float at[2], float seconds, actor *self, peer_blend *blend,
                  outcome *sum) {
    const int first = first_gait(of, character), layer = GAITS * of->state_count;
    *blend = (peer_blend){.weights = {1 - at[0] - at[1], at[0], at[1]}};
    move_phase(of, first, blend->weights, seconds, self);
    float move[3] = {0};
    int heaviest = 0;
    for (int i = 0; i < GAITS; i++) heaviest = blend->weights[i] > blend->weights[heaviest] ? i : heaviest;
    for (int i = 0; i < GAITS; i++) {
        const int clip = blend->clips[i] = first + i;
        const float before = self->seconds[i], now = blend->seconds[i] = self->seconds[i] = seconds_in(of, clip, self);
        add_place(of, clip, before, -blend->weights[i], move);
        add_place(of, clip, now, blend->weights[i], move);
        if (now < before) add_place(of, clip, of->source.data.clips[clip].duration, blend->weights[i], move);
        if (i == heaviest) sum->event_count += count_events(of, clip, before, now);
    }
    for (int i = 0; i < 3; i++) sum->travelled[i] += move[i];

    const float before = self->layer_seconds, duration = of->source.data.clips[layer].duration;
    for (self->layer_seconds += seconds; self->layer_seconds > duration;) self->layer_seconds -= duration;
    sum->event_count += count_events(of, layer, before, self->layer_seconds);
    blend->clips[GAITS] = layer;
    blend->seconds[GAITS] = self->layer_seconds;
}
