/* A node that plays a clip once, and bends its root motion so that windows end where the game says.
 *
 * It remembers nothing but its clock. Each step asks by how much the rest of the window would miss the target, and
 * makes up its own share of that. The last step's share is all, so the window ends on the target however that has
 * moved, and wherever a fade or the game has put the character in the meantime. */
#include "graph/build.h"
#include "graph/marks.h"
#include "graph/playhead.h"

enum { MOST_WARPS = 16, EFFORT_STEPS = 32 };

/* A target is held to so many metres from the character. */
static const double farthest = 1e6;

typedef struct warp {
    ticks from, to;
    int32_t place[3], facing[2];     /* parameters */
    float efforts[EFFORT_STEPS + 1]; /* from 0 to 1: how much of the window's travel is over, at even times */
} warp;

typedef struct warp_node {
    node base;
    graph_clip clip;
    factor speed;
    double forward; /* the yaw of the model's own front */
    int count;
    warp warps[MOST_WARPS]; /* in order */
} warp_node;

/* ---- Playing ---- */

static ground_frame own_move(const warp_node *self, ticks from, ticks to) {
    return skel_step_path_move(&self->clip, &(stretch){from, to, SKEL_REPEAT_ONCE, false, false});
}

static double effort_at(const warp *of, ticks at) {
    const double steps = (double)(at - of->from) / (double)(of->to - of->from) * EFFORT_STEPS;
    const int whole = steps < EFFORT_STEPS ? (int)steps : EFFORT_STEPS - 1;
    return of->efforts[whole] + (steps - whole) * (of->efforts[whole + 1] - of->efforts[whole]);
}

/* From where the move `rest` would end to the target, in the model's space. */
static ground_frame miss_of(const warp_node *self, const warp *of, const float *parameters, world_place here,
                            ground_frame rest) {
    const ground_frame end = place_after(here, rest).frame;
    double gap[3] = {end.x, end.y, end.z};
    const double limit = farthest * here.scale;
    for (int i = 0; i < 3; i++)
        gap[i] = of->place[i] == SKEL_NONE ? 0 : fmax(fmin(parameters[of->place[i]] - gap[i], limit), -limit);
    ground_frame miss = place_sees(&here, gap[0], gap[1], gap[2]);
    const double x = parameter_or_zero(parameters, of->facing[0]), z = parameter_or_zero(parameters, of->facing[1]);
    if (x != 0 || z != 0) miss.yaw = remainder(atan2(x, z) - self->forward - end.yaw, FULL_TURN);
    return miss;
}

/* The clip's move, with `pull` of the correction that falls to it. */
static ground_frame warped_move(const warp_node *self, const step *now, const stretch *played, float pull) {
    ground_frame move = {0};
    ticks at = played->from;
    for (const warp *each = self->warps; each < self->warps + self->count; each++) {
        const ticks from = at > each->from ? at : each->from, to = played->to < each->to ? played->to : each->to;
        if (from >= to) continue;
        move = ground_then(move, own_move(self, at, from));
        const ground_frame miss =
            miss_of(self, each, now->parameters, place_after(step_place(now), move), own_move(self, from, each->to));
        const double left = 1 - effort_at(each, from);
        ground_frame piece = own_move(self, from, to);
        ground_add(&piece, miss, pull * (to < each->to && left > 0 ? 1 - (1 - effort_at(each, to)) / left : 1));
        move = ground_then(move, piece);
        at = to;
    }
    return ground_then(move, own_move(self, at, played->to));
}

/* A state that has been left is not warped. One that fades in has its whole pull from a quarter of its weight on, so
 * that a window may end before the fade does. */
static int play(const node *base, void *state, step *now, const share *part) {
    const warp_node *self = (const warp_node *)base;
    const stretch played = playhead_move_clip(state, &self->clip, SKEL_REPEAT_ONCE,
                                              fmaxf(factor_value(self->speed, now->parameters), 0), part->seconds);
    step_report(now, &self->clip, &played, part);
    share unmoved = *part;
    unmoved.mean_weight = 0;
    const int pose = step_clip(now, &self->clip, &played, &unmoved);
    now->covered_seconds += part->mean_weight * part->seconds;

    const float pull = part->is_leaving ? 0 : 1 / fmaxf(part->mean_weight, 0.25f);
    ground_add(&now->move, ground_straightened(warped_move(self, now, &played, pull), 1), part->mean_weight);
    now->blends_moves = true;
    return pose;
}

static void start(const node *base, void *state, const float *parameters, const progress *before) {
    (void)base, (void)parameters, (void)before;
    *(playhead *)state = playhead_at_start(false);
}

static progress find_progress(const node *base, const void *state, const float *parameters) {
    const warp_node *self = (const warp_node *)base;
    return playhead_progress(state, &self->clip, SKEL_REPEAT_ONCE, fmaxf(factor_value(self->speed, parameters), 0));
}

static void pass(const node *base, void *state, saved_state *saved) {
    (void)base;
    pass_playhead(&saved->bytes, state, LAP, 1);
}

/* ---- Building ---- */

/* The correction is made while the clip itself moves, so feet that stand stay where they are. A little goes by time,
 * eased in and out, which is all of it in a clip that goes nowhere. */
static void measure_efforts(const warp_node *self, warp *of) {
    double sums[EFFORT_STEPS + 1] = {0};
    const ticks length = of->to - of->from;
    for (int i = 0; i < EFFORT_STEPS; i++) {
        const ground_frame move =
            own_move(self, of->from + length * i / EFFORT_STEPS, of->from + length * (i + 1) / EFFORT_STEPS);
        const double by_time =
            fade_weight((timer){(float)i + 1, EFFORT_STEPS}) - fade_weight((timer){(float)i, EFFORT_STEPS});
        sums[i + 1] = sums[i] + hypot(hypot(move.x, move.z), move.y) + 0.3 * fabs(remainder(move.yaw, FULL_TURN)) +
                      0.01 * by_time;
    }
    for (int i = 0; i <= EFFORT_STEPS; i++) of->efforts[i] = (float)(sums[i] / sums[EFFORT_STEPS]);
}

static bool find_window(builder *with, const skel_clip *clip, const char *name, warp *out) {
    const mark_list windows = marks_of(clip, SKEL_MARK_WINDOW);
    nearest_name nearest = {.wanted = name ? name : ""};
    if (!skel_build_spend(with, 64 * (int64_t)windows.count)) return false;
    for (const stored_mark *each = windows.items; each < windows.items + windows.count; each++) {
        out->from = mark_ticks(&windows, each->from);
        out->to = mark_ticks(&windows, each->to);
        if (out->from >= out->to) continue;
        if (strcmp(windows.names + each->name, nearest.wanted) == 0) return true;
        nearest_offer(&nearest, windows.names + each->name);
    }
    return skel_build_fail_to_find(with, "window", &nearest);
}

static bool add_warp(builder *with, warp_node *self, const skel_warp *plan) {
    warp *added = &self->warps[self->count++];
    if (!find_window(with, self->clip.clip, plan->window, added) ||
        !skel_build_numbers(with, plan->to, 3, added->place) ||
        !skel_build_numbers(with, plan->facing, 2, added->facing))
        return false;
    measure_efforts(self, added);
    return added == self->warps || added->from >= added[-1].to ||
           skel_build_fail(with, "the window \"%s\" begins before the one before it has ended", plan->window);
}

static node *build(builder *with, const skel_graph_node *plan) {
    if (plan->warp_count < 1 || plan->warp_count > MOST_WARPS)
        return skel_build_fail(with, "a clip takes 1 to %d warps, and has %d", MOST_WARPS, plan->warp_count), NULL;
    if (plan->repeat == SKEL_REPEAT_PING_PONG || (plan->speed.value < 0 && !plan->speed.parameter) ||
        with->layer_plan->is_additive)
        return skel_build_fail(with, "a warped clip plays once and forwards, and cannot be additive"), NULL;
    warp_node *self = BUILD_NEW(with, warp_node, 1);
    if (!self || !skel_build_factor(with, plan->speed, &self->speed) || !skel_build_hips(with, &(int32_t){0}) ||
        !skel_build_clip(with, plan->clip, plan->root, false, &self->clip))
        return NULL;
    if (self->clip.is_additive) return skel_build_fail(with, "an additive clip cannot be warped"), NULL;
    self->base = (node){&skel_warp_node, playhead_needs(), false};
    self->forward = skel_build_forward(with);
    for (int i = 0; i < plan->warp_count; i++) {
        const size_t outer = skel_build_enter(with, ".warp[%d]", i);
        if (!add_warp(with, self, &plan->warps[i])) return NULL;
        build_leave(with, outer);
    }
    return &self->base;
}

const node_kind skel_warp_node = {6, build, start, NULL, play, find_progress, pass};
