#include "recording.h"

#include "base/allocate.h"

#include <math.h>
#include <stdlib.h>

/* Slow motion on a fast screen has more updates than this in RECORDED_SECONDS, and then keeps fewer seconds. */
enum { MOST_FRAMES = 4096 };

/* In seconds. Times this close are the same but for rounding. */
static const double SLACK = 1e-4;

typedef struct frame {
    double seconds; /* since the recording began */
    moment seen;
    skel_matrix world_from_model;
    void *state;
    size_t size;
} frame;

struct recording {
    frame ring[MOST_FRAMES];
    int first, count;
};

static frame *frame_at(const recording *self, int index) {
    return (frame *)&self->ring[(self->first + index) % MOST_FRAMES];
}

static double origin(const recording *self) {
    return frame_at(self, 0)->seconds;
}

static void drop_newest(recording *self) {
    free(frame_at(self, --self->count)->state);
}

static void drop_oldest(recording *self) {
    free(frame_at(self, 0)->state);
    self->first = (self->first + 1) % MOST_FRAMES;
    self->count--;
}

static moment observe(const graph_run *run) {
    moment seen = {0};
    for (int i = 0; i < RECORDED_LAYERS && i < skel_graph_layer_count(skel_asset_graph(run->asset)); i++) {
        const skel_clip *heaviest = skel_player_status(run->player, i).clip;
        seen.states[i] = skel_player_state(run->player, i, 0);
        if (!seen.states[i] && heaviest) seen.states[i] = skel_clip_name(heaviest);
    }
    for (skel_passed_event passed; !seen.event && skel_player_next_event(run->player, &passed);)
        if (passed.edge != SKEL_EDGE_END) seen.event = passed.name;
    return seen;
}

static void record(recording *self, const graph_run *run, double seconds) {
    frame made = {seconds, observe(run), run->world_from_model, .size = skel_player_save(run->player, NULL, 0)};
    made.state = allocate(made.size, 1);
    skel_player_save(run->player, made.state, made.size);
    if (self->count && seconds < frame_at(self, self->count - 1)->seconds + SLACK) {
        if (!made.seen.event) made.seen.event = frame_at(self, self->count - 1)->seen.event;
        drop_newest(self);
    }
    while (self->count == MOST_FRAMES || (self->count && seconds - origin(self) > RECORDED_SECONDS + SLACK))
        drop_oldest(self);
    *frame_at(self, self->count++) = made;
}

static void set_to_newest(const recording *self, graph_run *run) {
    run->next_cue = run->cue_count;
    run->seconds = frame_at(self, self->count - 1)->seconds - origin(self);
    run->duration = (float)run->seconds;
}

recording *recording_begin(graph_run *run) {
    recording *self = NEW(recording, 1);
    const double now = run->seconds, rate = run->steps_per_second;
    for (int step = (int)fmax(ceil((now - RECORDED_SECONDS) * rate), 0); step / rate < now - SLACK; step++) {
        graph_run_seek(run, step / rate);
        record(self, run, step / rate);
    }
    graph_run_seek(run, now);
    record(self, run, now);
    set_to_newest(self, run);
    return self;
}

recording *recording_resume(graph_run *run, const graph_run *old) {
    recording *self = NEW(recording, 1);
    const size_t size = skel_player_save(old->player, NULL, 0);
    void *state = allocate(size, 1);
    skel_player_save(old->player, state, size);
    if (skel_player_restore(run->player, state, size, NULL, 0, NULL)) run->world_from_model = old->world_from_model;
    free(state);
    record(self, run, 0);
    set_to_newest(self, run);
    return self;
}

void recording_free(recording *self) {
    while (self && self->count) drop_newest(self);
    free(self);
}

void recording_seek(const recording *self, graph_run *run, float seconds) {
    int low = 0;
    for (int high = self->count; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(frame_at(self, middle)->seconds - origin(self) < seconds + SLACK ? &low : &high) = middle;
    }
    const frame *before = frame_at(self, low);
    skel_player_restore(run->player, before->state, before->size, NULL, 0, NULL);
    run->world_from_model = before->world_from_model;
    run->next_cue = run->cue_count;
    run->seconds = before->seconds - origin(self);
    if (seconds > run->seconds + SLACK) graph_run_step_to(run, seconds);
}

void recording_play(recording *self, graph_run *run, float seconds) {
    const double start = origin(self) + run->seconds;
    while (self->count > 1 && frame_at(self, self->count - 1)->seconds > start + SLACK) drop_newest(self);
    const int steps = (int)fmax(ceil((seconds - SLACK) * run->steps_per_second), 1);
    for (int step = 1; step <= steps; step++) {
        graph_run_step_to(run, run->seconds + (double)seconds / steps);
        record(self, run, start + (double)seconds * step / steps);
    }
    set_to_newest(self, run);
}

int recording_length(const recording *self) {
    return self->count;
}

moment recording_moment(const recording *self, int index) {
    moment seen = frame_at(self, index)->seen;
    seen.seconds = (float)(frame_at(self, index)->seconds - origin(self));
    return seen;
}
