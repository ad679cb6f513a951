/* Motion matching: plays one clip at a time, and now and then searches all for the frame that is most like the present
 * pose and that goes on most like the path.
 *
 * No clip goes exactly along the path. The difference is made up first by pace and stride, which keep the feet planted,
 * then by steering while the character is on the move, and past the slack by pulling it along. */
#include "graph/matcher.h"
#include "graph/playhead.h"
#include "graph/steering.h"

static const float search_seconds = 0.1f;

/* By so much a frame must beat the one that is playing. */
static const float cost_of_jump = 1;

/* Frames of its own clip that are never jumped to: a jump back would stutter, and one just ahead gain nothing. */
enum { BARRED_BEFORE = 20, BARRED_AFTER = 6 };

/* In so many seconds, 63% of each gap is closed. */
static const float rate_seconds = 0.12f, place_seconds = 0.3f, yaw_seconds = 0.15f, standing_yaw_seconds = 1;

static const float slowest_rate = 0.5f, fastest_rate = 3, yaw_slack = 1;

/* In m/s. It keeps the arithmetic finite, as does the limit on what is restored. */
static const double fastest_stick = 1e4;
static const float largest_saved = 1e18f;

typedef struct match_node {
    node base;
    const skel_matcher *matcher;
    const leg_list *legs;
    int32_t velocity[2], facing[2]; /* parameters */
    float lag_seconds, slack, inertia_seconds, most_stride;
} match_node;

typedef struct match_state {
    playhead head;
    uint32_t source;
    bool has_begun;
    float until_search;
    float rate;     /* the character's speed over the clip's */
    float pause;    /* from 0 to 1: how far the clip has been brought to a halt */
    float drift[3]; /* in X, Z and yaw: what is left of the velocity's jump at a change of clips */
    steering path;

    /* What was playing before. It is needed only within the update that starts the node, and so is not saved. */
    const skel_clip *before;
    float before_seconds;
    bool knows_velocity;
} match_state;

/* ---- Where it is ---- */

static const match_source *source_of(const match_node *self, const match_state *own) {
    return &self->matcher->sources[own->source];
}

static uint8_t repeat_of(const match_source *source) {
    return source->found.loops ? SKEL_REPEAT_LOOP : SKEL_REPEAT_ONCE;
}

/* Within its clip. */
static uint32_t nearest_frame(const match_source *source, ticks clock) {
    const uint32_t frame = (uint32_t)((clock * source->path.interval_count + LAP / 2) >> LAP_BITS);
    return source->found.loops ? frame % source->path.interval_count : frame;
}

/* With the way that a clip played in place only pretends to go. */
static ground_frame move_of(const match_source *source, const stretch *played) {
    ground_frame move = skel_step_path_move(&source->clip, played);
    move.yaw = remainder(move.yaw, FULL_TURN);
    if (source->treadmill[0] == 0 && source->treadmill[1] == 0) return move;
    float start[4];
    path_frame(&source->path, played->from, start);
    ground_frame pretended = ground_turned((ground_frame){source->treadmill[0], 0, source->treadmill[1], 0}, -start[3]);
    pretended.yaw = 0;
    ground_add(&move, pretended, laps_in(played->to - played->from) * source->clip.clip->duration);
    return move;
}

static ground_frame clip_velocity(const match_source *source, ticks clock) {
    const ticks interval = LAP / source->path.interval_count, from = clock < LAP - interval ? clock : LAP - interval;
    const double seconds = fmax(laps_in(interval) * source->clip.clip->duration, 1e-3);
    ground_frame velocity = {0};
    ground_add(&velocity, move_of(source, &(stretch){from, from + interval, SKEL_REPEAT_ONCE, false, false}),
               1 / seconds);
    return velocity;
}

/* From 0 for a stand to 1 for a walk. */
static float how_moving(const match_node *self, ground_frame velocity) {
    return held_up_to((float)hypot(velocity.x, velocity.z) / (0.4f * self->matcher->stored->body.leg) - 0.25f, 1);
}

static float pace_of(const match_node *self, const match_state *own) {
    return (1 - own->pause) * own->rate / stride_for(own->rate, self->most_stride);
}

/* ---- Searching ---- */

static stick read_stick(const match_node *self, const float *parameters, const world_place *place) {
    const ground_frame way = place_sees(place, parameters[self->velocity[0]], 0, parameters[self->velocity[1]]);
    const double speed = hypot(way.x, way.z), held = speed > fastest_stick ? fastest_stick / speed : 1;
    ground_frame front = place_sees(place, parameter_or_zero(parameters, self->facing[0]), 0,
                                    parameter_or_zero(parameters, self->facing[1]));
    if (front.x == 0 && front.z == 0 && speed > 0.02 * self->matcher->stored->body.leg) front = way;
    return (stick){{way.x * held, way.z * held},
                   atan2(front.x, front.z) - self->matcher->stored->body.forward,
                   front.x != 0 || front.z != 0};
}

static uint32_t wanted_set(const skel_matcher *matcher, const float *parameters) {
    uint32_t tags = 0;
    for (uint32_t i = 0; i < matcher->tag_count; i++)
        tags |= (uint32_t)(parameters[matcher->tag_parameters[i]] != 0) << i;
    return skel_matcher_nearest_set(matcher, tags);
}

/* Writes the trajectory's features. One that is faster than any clip is slowed to the fastest, or else the least gain
 * in speed would outweigh any pose. */
static void foresee(const match_node *self, steering path, const stick *goal, const match_set *set, float *query) {
    /* A character that is to stand does not shuffle to be just on the path. */
    const float moving = how_moving(self, (ground_frame){goal->velocity[0], 0, goal->velocity[1], 0});
    for (int i = 0; i < 2; i++) path.place[i] *= moving;
    for (int i = 0; i < TRAJECTORY_POINTS; i++) {
        const steering then = steering_after(path, goal, self->lag_seconds, (float)(i + 1) / TRAJECTORY_POINTS);
        memcpy(query + FEATURE_PLACES + 2 * i, then.place, sizeof then.place);
        query[FEATURE_HEADINGS + 2 * i] = sinf(then.yaw);
        query[FEATURE_HEADINGS + 2 * i + 1] = cosf(then.yaw);
    }
    const float speed = hypotf(query[FEATURE_HEADINGS - 2], query[FEATURE_HEADINGS - 1]);
    for (uint32_t i = 0; speed > set->top_speed && i < FEATURE_HEADINGS; i++) query[i] *= set->top_speed / speed;
    compress_trajectory(&self->matcher->stored->body, query);
    for (uint32_t i = 0; i < FEATURE_POSE; i++) query[i] = feature_in_bytes(self->matcher->stored, i, query[i]);
}

static void go_to(const match_node *self, match_state *own, uint32_t frame) {
    const match_source *source = skel_matcher_source(self->matcher, frame);
    own->source = (uint32_t)(source - self->matcher->sources);
    own->head.clock = LAP * (frame - source->first_frame) / source->path.interval_count;
    own->head.is_fresh = true;
}

/* A pose's velocities as they are shown, so that a walk that is hurried along is more like a run. */
static void hurry(const skel_matcher *matcher, float rate, float *query) {
    for (uint32_t i = FEATURE_POSE; rate > 1 && i < matcher->feature_count; i++)
        if ((i - FEATURE_POSE) % FEATURES_PER_JOINT < 3)
            query[i] += (rate - 1) * (query[i] - matcher->stored->offsets[i]);
}

/* Returns UINT32_MAX if it is best to play on. */
static uint32_t find_better(const match_node *self, const match_state *own, const stick *goal, uint32_t set) {
    const skel_matcher *matcher = self->matcher;
    const match_source *source = source_of(self, own);
    const uint32_t frame = nearest_frame(source, own->head.clock);
    float now[MOST_FEATURES], query[MOST_FEATURES];
    skel_matcher_frame(matcher, (int)(source->first_frame + frame), now);

    /* The further it has halted, the more it looks for the best stand that there is, and not for the pose that it is
     * in. */
    const match_source *stillest = matcher->sets[set].stillest;
    skel_matcher_frame(matcher, (int)(stillest->first_frame + stillest->found.stillest), query);
    for (uint32_t i = FEATURE_POSE; i < matcher->feature_count; i++)
        query[i] = now[i] + own->pause * (query[i] - now[i]);
    hurry(matcher, own->rate, query);
    foresee(self, own->path, goal, &matcher->sets[set], query);

    search_job job = skel_matcher_job(matcher, query);
    const uint32_t first = frame > BARRED_BEFORE ? frame - BARRED_BEFORE : 0, end = frame + BARRED_AFTER;
    job.first_barred = source->first_frame + first;
    job.barred_count = (end < frames_in(source) ? end : frames_in(source)) - first;
    const bool may_stay = source->set == set && frame < searched_frames_in(source);
    if (may_stay) {
        job.cost = -cost_of_jump * matcher->stored->steps * matcher->stored->steps;
        for (uint32_t i = 0; i < matcher->feature_count; i++)
            job.cost += (job.query[i] - now[i]) * (job.query[i] - now[i]);
    }
    if (job.cost > 0) kernels()->search(&matcher->sets[set].tree, &job);
    return job.frame != UINT32_MAX || may_stay ? job.frame : source->first_frame;
}

static void decide(const node *base, void *state, decision *choice) {
    const match_node *self = (const match_node *)base;
    match_state *own = state;
    if (!own->has_begun || own->until_search > choice->seconds / 2) return;
    own->until_search = search_seconds;
    const world_place place = place_of_model(choice->world_from_model);
    const stick goal = read_stick(self, choice->parameters, &place);
    const uint32_t frame = find_better(self, own, &goal, wanted_set(self->matcher, choice->parameters));
    if (frame == UINT32_MAX) return;

    const ground_frame before = clip_velocity(source_of(self, own), own->head.clock);
    ground_frame jump = {0};
    ground_add(&jump, before, (1 - own->pause) * own->rate);
    choice->keep_pose(choice);
    go_to(self, own, frame);

    /* A clip that is nearer to the character's speed than the one before is hurried or held back that much less. */
    const ground_frame after = clip_velocity(source_of(self, own), own->head.clock);
    const float even_rate = own->rate * (float)(hypot(before.x, before.z) / fmax(hypot(after.x, after.z), 1e-6));
    own->rate = fminf(fmaxf(even_rate, fminf(own->rate, 1)), fmaxf(own->rate, 1));
    choice->start_inertia(choice, self->inertia_seconds);
    ground_add(&jump, after, (own->pause - 1) * own->rate);
    own->drift[0] += (float)jump.x;
    own->drift[1] += (float)jump.z;
    own->drift[2] += (float)jump.yaw;
}

/* The first search starts from the pose and the velocity of the state before. With none, it starts from a stand in
 * the first clip's first pose. */
static void begin(const match_node *self, match_state *own, const step *now, const stick *goal) {
    const skel_matcher *matcher = self->matcher;
    const skel_clip *clip = own->before ? own->before : matcher->sources->clip.clip;
    const float seconds = own->before ? fminf(1.0f / MATCH_FRAMES_PER_SECOND, clip->duration) : 0;
    const float from = held_up_to(own->before_seconds, clip->duration - seconds);
    glance around[2];
    for (int i = 0; i < 2; i++) {
        skel_clip_sample(clip, from + (float)i * seconds, now->scratch);
        around[i] = skel_match_glance(matcher, &matcher->stored->body, now->scratch);
    }
    float query[MOST_FEATURES];
    skel_match_pose_features(matcher, around, around, seconds, own->before ? treadmill_of(clip) : (float[2]){0}, query);
    for (int i = 0; !own->knows_velocity && i < 2; i++) own->path.velocity[i] = query[FEATURE_POSE + 2 * i];
    for (uint32_t i = FEATURE_POSE; i < matcher->feature_count; i++)
        query[i] = feature_in_bytes(matcher->stored, i, query[i]);

    const match_set *set = &matcher->sets[wanted_set(matcher, now->parameters)];
    foresee(self, own->path, goal, set, query);
    go_to(self, own, (uint32_t)skel_matcher_search(matcher, query, set->tags));
    own->has_begun = true;
    own->before = NULL;
    own->knows_velocity = false;
    own->until_search = search_seconds;
}

/* ---- Playing ---- */

static double closed_in(float seconds, float time_constant) {
    return 1 - exp(-(double)seconds / time_constant);
}

/* The rate at which the clip would keep up with the path, along its own way. */
static float wanted_rate(const match_node *self, const steering *path, ground_frame velocity) {
    const float moving = how_moving(self, velocity);
    if (moving == 0) return 1;
    const double along = (path->velocity[0] + path->place[0] / place_seconds) * velocity.x +
                         (path->velocity[1] + path->place[1] / place_seconds) * velocity.z;
    const double rate = along / (velocity.x * velocity.x + velocity.z * velocity.z);
    return 1 + moving * ((float)fmin(fmax(rate, slowest_rate), fastest_rate) - 1);
}

/* Clips may have no stand to stay in. The character then halts where the search has left it, and does not tread on the
 * spot. */
static bool would_walk_off(const match_node *self, const match_state *own) {
    if (how_moving(self, velocity_of(&own->path)) > 0) return false;
    const match_source *source = source_of(self, own);
    const ticks ahead = rounded_ticks(source->clip.ticks_per_second), clock = own->head.clock;
    const ticks to = source->found.loops ? clock + ahead : held_in_lap(clock + ahead);
    return how_moving(self, move_of(source, &(stretch){clock, to, repeat_of(source), false, false})) > 0.5f;
}

/* Adds to a move what takes the character towards the path, which is where it will be after the step. */
static void steer(const match_node *self, const steering *path, float moving, float seconds, ground_frame *move) {
    const double x = path->place[0] - move->x, z = path->place[1] - move->z, gap = hypot(x, z);
    const double pull = fmax(moving * closed_in(seconds, place_seconds), gap > self->slack ? 1 - self->slack / gap : 0);
    const double yaw = remainder(path->yaw - move->yaw, FULL_TURN);
    moving = fmaxf(moving, how_moving(self, velocity_of(path)));
    const double turn = fmax(fmax(moving * closed_in(seconds, yaw_seconds), closed_in(seconds, standing_yaw_seconds)),
                             fabs(yaw) > yaw_slack ? 1 - yaw_slack / fabs(yaw) : 0);
    ground_add(move, (ground_frame){pull * x, 0, pull * z, turn * yaw}, 1);
}

static void add_drift(const match_node *self, match_state *own, float seconds, ground_frame *move) {
    const float time_constant = self->inertia_seconds / 3, closed = (float)closed_in(seconds, time_constant);
    ground_add(move, (ground_frame){own->drift[0], 0, own->drift[1], own->drift[2]}, closed * time_constant);
    for (int i = 0; i < 3; i++) own->drift[i] = fabsf(own->drift[i]) > 1e-6f ? own->drift[i] * (1 - closed) : 0;
}

static void record_pose(const match_source *source, const stretch *played, step *now, const share *part) {
    root_taken *taken = step_sample(now, &source->clip, played, part);
    if (source->found.is_carried) taken = &step_task(now, TASK_TAKE_ROOT, part->out, 0, 0, 1)->root;
    *taken = (root_taken){.joint = source->path.joint};
    path_frame(&source->path, place_in_clip(played->repeat, played->to), taken->frame);
}

static int play(const node *base, void *state, step *now, const share *part) {
    const match_node *self = (const match_node *)base;
    match_state *own = state;
    const world_place place = step_place(now);
    const stick goal = read_stick(self, now->parameters, &place);
    if (!own->has_begun) begin(self, own, now, &goal);

    const match_source *source = source_of(self, own);
    const float seconds = fminf(part->seconds, MOST_LAPS);
    const ground_frame velocity = clip_velocity(source, own->head.clock);
    own->rate += (float)closed_in(seconds, rate_seconds) * (wanted_rate(self, &own->path, velocity) - own->rate);
    own->rate = fminf(fmaxf(own->rate, slowest_rate), fastest_rate);
    const float moving = how_moving(self, velocity), stride = stride_for(own->rate, self->most_stride);
    const bool pauses = goal.velocity[0] == 0 && goal.velocity[1] == 0 && would_walk_off(self, own);
    own->pause += (float)closed_in(seconds, rate_seconds) * ((float)pauses - own->pause);
    if (!pauses && own->pause < 1e-4f) own->pause = 0;
    const stretch played =
        playhead_move_clip(&own->head, &source->clip, repeat_of(source), pace_of(self, own), seconds);
    step_report(now, &source->clip, &played, part);
    step_cover(now, part);
    if (part->is_posed) {
        record_pose(source, &played, now, part);
        step_stride(now, self->legs, part->out, 1 + moving * (stride - 1), (float)velocity.x, (float)velocity.z);
    }
    if (seconds == 0) return part->out;

    ground_frame move = move_of(source, &played);
    ground_add(&move, (ground_frame){move.x, 0, move.z, 0}, moving * (stride - 1));
    add_drift(self, own, seconds, &move);
    own->path = steering_after(own->path, &goal, self->lag_seconds, seconds);
    steer(self, &own->path, moving * (1 - own->pause), seconds, &move);
    own->path = steering_seen_after(own->path, move);
    own->until_search = held_up_to(own->until_search - seconds, search_seconds);
    ground_add(&now->move, ground_straightened(move, 1), part->mean_weight);
    return part->out;
}

static void start(const node *base, void *state, const float *parameters, const progress *before) {
    (void)base, (void)parameters;
    match_state *own = state;
    own->head = playhead_at_start(false);
    own->rate = 1;
    if (!before || !before->clip || skel_clip_is_additive(before->clip)) return;
    own->before = before->clip;
    own->knows_velocity = before->knows_velocity;
    for (int i = 0; i < 2; i++) own->path.velocity[i] = held_within(before->velocity[i], (float)fastest_stick);
    own->before_seconds = seconds_into(before->place, before->clip->duration);
}

/* It has no end, and what follows it may start in step with its feet. */
static progress find_progress(const node *base, const void *state, const float *parameters) {
    (void)parameters;
    const match_node *self = (const match_node *)base;
    const match_state *own = state;
    progress come = playhead_progress(&own->head, &source_of(self, own)->clip, SKEL_REPEAT_LOOP, pace_of(self, own));
    come.knows_velocity = true;
    memcpy(come.velocity, own->path.velocity, sizeof come.velocity);
    return come;
}

/* If the clips have changed since, the path is kept, and the node searches afresh. */
static void pass(const node *base, void *state, saved_state *saved) {
    const skel_matcher *matcher = ((const match_node *)base)->matcher;
    match_state *own = state;
    transfer *bytes = &saved->bytes;
    const bool has_same_clips = pass_word(bytes, matcher->stored->key[0]) == matcher->stored->key[0];
    own->source = pass_word(bytes, own->source);
    own->has_begun = pass_bool(bytes, own->has_begun);
    if (!has_same_clips || own->source >= matcher->source_count) own->source = own->has_begun = false;
    pass_playhead(bytes, &own->head, LAP, 1);
    own->until_search = pass_float(bytes, own->until_search, 0, search_seconds);
    own->rate = pass_float(bytes, own->rate, slowest_rate, fastest_rate);
    own->pause = pass_float(bytes, own->pause, 0, 1);
    steering *path = &own->path;
    float *const numbers[] = {
        own->drift,         own->drift + 1,     own->drift + 2,         path->place, path->place + 1, path->velocity,
        path->velocity + 1, path->acceleration, path->acceleration + 1, &path->yaw,  &path->yaw_rate};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        *numbers[i] = pass_float(bytes, *numbers[i], -largest_saved, largest_saved);
}

/* ---- Building ---- */

static bool take_setting(builder *with, const char *name, float value, float usual, float least, float *out) {
    *out = value == 0 ? usual : fmaxf(value, least);
    return (value >= 0 && value <= 1000) ||
           skel_build_fail(with, "the %s is from 0 to 1000, and cannot be %g", name, value);
}

/* The legs are found in the fastest clip, where the knees bend most. */
static bool find_legs(builder *with, match_node *self) {
    const match_source *fastest = self->matcher->sources;
    for (const match_source *each = fastest; each < self->matcher->sources + self->matcher->source_count; each++)
        if (each->found.top_speed > fastest->found.top_speed) fastest = each;
    return skel_build_legs_above(with, fastest->clip.clip, self->matcher->feet, self->matcher->foot_count, &self->legs);
}

static node *build(builder *with, const skel_graph_node *plan) {
    const skel_matching *settings = &plan->matching;
    match_node *self = BUILD_NEW(with, match_node, 1);
    if (!self) return NULL;
    if (!plan->axes[0] || !plan->axes[1])
        return skel_build_fail(with, "motion matching needs the parameters of a velocity's X and Z"), NULL;
    self->base = (node){&skel_match_node, {sizeof(match_state), .tasks = 3, .passages = 1, .active_passages = 1}, true};
    with->layer->has_inertia = true;
    const bool is_built =
        skel_build_numbers(with, plan->axes, 2, self->velocity) &&
        skel_build_numbers(with, settings->facing, 2, self->facing) &&
        take_setting(with, "lag", settings->lag_seconds, 0.35f, 0.01f, &self->lag_seconds) &&
        take_setting(with, "inertia", settings->inertia_seconds, 0.3f, 1e-3f, &self->inertia_seconds) &&
        (self->matcher = skel_matcher_build(with, plan)) &&
        take_setting(with, "slack", settings->slack, 0.2f * self->matcher->stored->body.leg, 0, &self->slack) &&
        find_legs(with, self) && skel_build_stride(with, plan, self->legs, &self->most_stride);
    return is_built ? &self->base : NULL;
}

const node_kind skel_match_node = {7, build, start, decide, play, find_progress, pass};
