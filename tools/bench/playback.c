/* The cases that play a rig. Each plans a list of steps, and every side runs that same list. */
#include "probes.h"
#include "race.h"

#include <math.h>
#include <stdlib.h>

enum {
    CROWD_SIZE = 1000,
    STEPS_PER_CLIP = 600, /* ten seconds of play */
    SKIN_STEPS = 4,
    CHECKS_PER_CASE = 32
};

#define TICK_SECONDS (1.0 / 60)

/* ---- Plans: each writes the steps of one pass, and returns how many ---- */

/* Looks random, from 0 to 1, and is the same in every run. */
static double scatter(int index) {
    unsigned short state[3] = {(unsigned short)index, (unsigned short)(index * 31), (unsigned short)(index >> 16)};
    erand48(state);
    return erand48(state);
}

/* Loops a clip and the one after it. The second is half a loop ahead, in case they are the same. */
static step looping_step(const peer_rig *data, int character, int clip, double seconds) {
    step out = {.character = character, .clips = {clip, (clip + 1) % data->clip_count}};
    for (int layer = 0; layer < 2; layer++) {
        double duration = data->clips[out.clips[layer]].duration;
        out.seconds[layer] = (float)fmod(seconds + layer * duration / 2, duration);
    }
    out.weight = (float)(0.5 + 0.3 * sin(seconds));
    return out;
}

static int plan_forward(const peer_rig *data, int pass, step *steps) {
    (void)pass;
    int count = data->clip_count * STEPS_PER_CLIP;
    for (int i = 0; i < count; i++) steps[i] = looping_step(data, 0, i / STEPS_PER_CLIP, i * TICK_SECONDS);
    return count;
}

/* New times in each pass, or the branch predictor would learn them. */
static int plan_seek(const peer_rig *data, int pass, step *steps) {
    int count = data->clip_count * STEPS_PER_CLIP;
    for (int i = 0; i < count; i++) {
        int clip = i / STEPS_PER_CLIP;
        steps[i] = looping_step(data, 0, clip, scatter(pass % 1024 * STEPS_PER_CLIP + i) * data->clips[clip].duration);
    }
    return count;
}

/* A pass is one tick, so that characters carry on from where they were in the pass before. */
static int plan_crowd(const peer_rig *data, int pass, step *steps) {
    for (int i = 0; i < CROWD_SIZE; i++)
        steps[i] = looping_step(data, i, i % data->clip_count, 100 * scatter(i) + pass * TICK_SECONDS);
    return CROWD_SIZE;
}

static int plan_skin(const peer_rig *data, int pass, step *steps) {
    (void)pass;
    for (int i = 0; i < SKIN_STEPS; i++) steps[i] = looping_step(data, 0, 0, 0);
    return SKIN_STEPS;
}

/* ---- What is timed ---- */

static void run_sample(contender who, const step *steps, int count) {
    for (const step *s = steps; s < steps + count; s++)
        who.side->sample(who.player, s->character, s->clips[0], s->seconds[0], PEER_POSE_A);
}

static void run_blend(contender who, const step *steps, int count) {
    for (const step *s = steps; s < steps + count; s++) who.side->blend(who.player, s->weight);
}

static void run_palette(contender who, const step *steps, int count) {
    for (const step *s = steps; s < steps + count; s++) who.side->palette(who.player, s->character);
}

static void run_frame(contender who, const step *steps, int count) {
    for (const step *s = steps; s < steps + count; s++) {
        who.side->sample(who.player, s->character, s->clips[0], s->seconds[0], PEER_POSE_A);
        who.side->sample(who.player, s->character, s->clips[1], s->seconds[1], PEER_POSE_B);
        who.side->blend(who.player, s->weight);
        who.side->palette(who.player, s->character);
    }
}

/* No peer has a call for many characters at once. */
static void run_crowd(contender who, const step *steps, int count) {
    if (who.side->create == libskel_peer.create)
        libskel_update_crowd(who.player, steps, count);
    else
        run_frame(who, steps, count);
}

static void run_skin(contender who, const step *steps, int count) {
    for (const step *s = steps; s < steps + count; s++) who.side->skin(who.player);
}

typedef struct playback_case {
    int (*plan)(const peer_rig *data, int pass, step *steps);
    void (*run)(contender who, const step *steps, int count);
    output writes;
} playback_case;

static const playback_case cases[CASE_LOAD] = {
    [CASE_SAMPLE_FORWARD] = {plan_forward, run_sample, OUTPUT_SAMPLED_POSE},
    [CASE_SAMPLE_SEEK] = {plan_seek, run_sample, OUTPUT_SAMPLED_POSE},
    [CASE_BLEND2] = {plan_forward, run_blend, OUTPUT_BLENDED_POSE},
    [CASE_PALETTE] = {plan_forward, run_palette, OUTPUT_PALETTE},
    [CASE_FRAME] = {plan_forward, run_frame, OUTPUT_PALETTE},
    [CASE_FRAME_MIXED] = {plan_crowd, run_frame, OUTPUT_PALETTE},
    [CASE_FRAME_CROWD] = {plan_crowd, run_crowd, OUTPUT_PALETTE},
    [CASE_SKIN] = {plan_skin, run_skin, OUTPUT_VERTICES},
};

/* ---- Checking and timing ---- */

typedef struct stage {
    const char *model_name;
    const peer_rig *data;
    contender contenders[MAX_SIDES];
    double allowed_distance;
    step *steps;
    case_id current;
} stage;

static bool can_write(contender who, output what) {
    if (!who.player) return false;
    if (what == OUTPUT_VERTICES) return who.side->skin != NULL;
    return what == OUTPUT_SAMPLED_POSE || who.side->blend != NULL;
}

/* Runs a pass piece by piece, beside libskel. It leaves both with the poses and palette that later stages read. */
static void check_agreement(const stage *on, contender other) {
    const playback_case *spec = &cases[on->current];
    const contender both[] = {on->contenders[0], other};
    int count = spec->plan(on->data, 0, on->steps), piece = count / CHECKS_PER_CASE + 1;
    for (int done = 0; done < count; done += piece) {
        const step *steps = on->steps + done;
        if (piece > count - done) piece = count - done;
        for (int i = 0; i < 2; i++) {
            if (spec->writes != OUTPUT_SAMPLED_POSE) run_frame(both[i], steps, 1);
            spec->run(both[i], steps, piece);
        }
        double distance = output_distance(on->data, spec->writes, steps[piece - 1].character, both[0], both[1]);
        if (distance > on->allowed_distance)
            FAIL("%s: %s: %s is %.1f mm from %s, where %.1f mm is allowed", on->model_name, case_names[on->current],
                 other.side->name, 1e3 * distance, both[0].side->name, 1e3 * on->allowed_distance);
    }
}

static double time_pass(void *context, int side, int pass) {
    const stage *on = context;
    const playback_case *spec = &cases[on->current];
    /* The check has played pass 0. A crowd that repeated it would find all its keys cached. */
    int count = spec->plan(on->data, pass + 1, on->steps);
    double start = now_ns();
    spec->run(on->contenders[side], on->steps, count);
    double ns = now_ns() - start;
    return ns / count / (spec->writes == OUTPUT_VERTICES ? on->data->mesh.vertex_count : on->data->joint_count);
}

static void measure_clips(const stage *on, int side, result *out) {
    contender who = on->contenders[side];
    for (int clip = 0; clip < on->data->clip_count; clip++)
        out->figures[FIGURE_CLIP_BYTES][side] += (double)who.side->clip_bytes(who.player, clip);
    out->figures[FIGURE_ERROR][side] = sampling_error(on->data, who);
}

static void run_case(stage *on, double seconds, result *out) {
    output writes = cases[on->current].writes;
    if (writes == OUTPUT_VERTICES && on->data->mesh.vertex_count == 0) return;

    race contest = {.passes_per_turn = 2, .run = time_pass, .context = on};
    for (int side = 0; side < MAX_SIDES; side++) {
        contest.entered[side] = can_write(on->contenders[side], writes);
        if (!contest.entered[side]) continue;
        if (on->current == CASE_SAMPLE_FORWARD) measure_clips(on, side, out);
        check_agreement(on, on->contenders[side]);
    }
    race_run(&contest, seconds, out->figures[FIGURE_NS]);
}

static void run_cases(const settings *options, const rig *source, model *subject) {
    stage on = {.model_name = subject->name,
                .data = &source->data,
                .allowed_distance = allowed_distance(source),
                .steps = NEW(step, CROWD_SIZE + source->data.clip_count * STEPS_PER_CLIP)};
    for (int i = 0; i < options->side_count; i++) {
        const peer *side = &options->sides[i];
        if (!side->create) continue;
        on.contenders[i] = (contender){side, side->create(on.data)};
        if (!on.contenders[i].player) note("%s: %s cannot play it", subject->name, side->name);
    }
    for (on.current = 0; on.current < CASE_LOAD; on.current++)
        if (options->cases[on.current]) run_case(&on, options->seconds, &subject->results[on.current]);

    for (int i = 0; i < options->side_count; i++)
        if (on.contenders[i].player) on.contenders[i].side->destroy(on.contenders[i].player);
    free(on.steps);
}

void bench_playback(const settings *options, model *subject) {
    bool wanted = false;
    for (case_id id = 0; id < CASE_LOAD; id++) wanted |= options->cases[id];
    if (!wanted) return;

    const bool has_crowd = options->cases[CASE_FRAME_MIXED] || options->cases[CASE_FRAME_CROWD];
    rig source = rig_create(subject, has_crowd ? CROWD_SIZE : 1);
    if (source.data.clip_count > 0)
        run_cases(options, &source, subject);
    else
        note("%s: it has no clip to play", subject->name);
    rig_destroy(&source);
}
