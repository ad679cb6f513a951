/* A pop is a jump within one frame that the motion around it does not explain. Keys are looked at where they are, since
 * one bad frame of a capture at 120 Hz falls between frames at 30. */
#include "jump_fit.h"
#include "motion.h"

#include <stdlib.h>

/* The least pop, of which a fit may miss a little. */
static const float POP_DEGREES = 25, POP_SHARE_OF_SIZE = 0.08f, FIT_SLACK = 0.9f;

/* In a body that is moving, a jump of less than this share of its size is not seen, as the twitch of a finger is not.
 */
static const float LEAST_SEEN_POP = 0.03f;

/* A pop is this many times as large as what the fit leaves unexplained. Over several frames of a capture, a quick flick
 * can pass for one by chance, so there it must be clearer. Hardly any motion leaves for one frame and comes back. */
static const float POP_CONTRAST = 10, STRAY_CONTRAST = 3.5f, SPREAD_CONTRAST = 40;

/* A blow or a landing stops a limb dead, so in such a clip a pop that stays must be that many times clearer still. */
static const float IMPACT_FACTOR = 3;

/* In degrees. A foot slaps down or pushes off, and its knee gives, by up to this much in a frame. */
static const float LARGEST_LANDING = 90;

/* In seconds: a frame of film is the longest that counts as one, and times that are closer than the last are one. */
static const float LONGEST_FRAME = 1.01f / 24, GRID_STEP = 1.0f / 30, SHORTEST_FRAME = 1.0f / 250;

/* Joints are taken in groups that have no more samples than this. */
enum { MOST_SAMPLES = 1 << 19 };

typedef enum way { TURN, MOVE, WAYS } way;

typedef struct sample {
    versors rotation;
    vec3s translation; /* in metres */
    vec3s steps[WAYS]; /* to the next */
} sample;

typedef struct timeline {
    float *times;
    size_t count;
} timeline;

/* One joint's samples. */
typedef struct trace {
    const survey *of;
    timeline frames;
    int joint;
    const sample *samples;
    skel_keys keys;
    float frame_seconds; /* of the source, or else of our grid */
} trace;

/* ---- Sampling ---- */

static void add_time(timeline *self, float seconds) {
    self->times = with_room(self->times, self->count, sizeof seconds);
    self->times[self->count++] = seconds;
}

/* The keys of all joints, with further times where those are sparse. */
static timeline timeline_of(const survey *of) {
    const float duration = skel_clip_duration(of->clip), longest = fmaxf(GRID_STEP, duration / MOST_STEPS);
    timeline keys = {0}, frames = {0};
    skel_keys last = {0};
    for (int joint = 0; joint < of->body->joint_count; joint++) {
        const skel_keys own = key_list_find(&of->subject->keys, of->clip_index, joint);
        bool is_new = own.count != last.count;
        for (int i = 0; !is_new && i < own.count; i++) is_new = own.times[i] != last.times[i];
        for (int i = 0; is_new && i < own.count; i++) add_time(&keys, own.times[i]);
        if (own.count) last = own;
    }
    add_time(&keys, duration);
    qsort(keys.times, keys.count, sizeof(float), in_order);
    add_time(&frames, 0);
    for (size_t i = 0; i < keys.count; i++) {
        const float from = frames.times[frames.count - 1], gap = keys.times[i] - from;
        const int pieces = gap > LONGEST_FRAME ? (int)ceilf(gap / longest) : gap >= SHORTEST_FRAME;
        for (int k = 1; k <= pieces; k++)
            add_time(&frames, k < pieces ? from + gap * (float)k / (float)pieces : keys.times[i]);
    }
    free(keys.times);
    return frames;
}

/* Joint by joint. The caller frees them. */
static sample *sample_joints(const survey *of, timeline frames, const int *joints, int count) {
    sample *samples = NEW(sample, frames.count * (size_t)count);
    skel_matrix *at_start = flesh_pose(of->body, of->clip, 0);
    float *units = NEW(float, count);
    for (int i = 0; i < count; i++) units[i] = unit_of(of->body, at_start, joints[i]);
    for (size_t frame = 0; frame < frames.count; frame++) {
        skel_clip_sample(of->clip, frames.times[frame], of->body->pose);
        for (int i = 0; i < count; i++) {
            const skel_transform local = skel_pose_joint(of->body->pose, joints[i]);
            samples[(size_t)i * frames.count + frame] =
                (sample){rotation_of(&local), .translation = glms_vec3_scale(translation_of(&local), units[i])};
        }
    }
    for (size_t i = 0; i + 1 < frames.count * (size_t)count; i++) {
        samples[i].steps[TURN] = turn_from(samples[i].rotation, samples[i + 1].rotation);
        samples[i].steps[MOVE] = glms_vec3_sub(samples[i + 1].translation, samples[i].translation);
    }
    free(units);
    free(at_start);
    return samples;
}

/* How far the joint has come at a time, from a frame near it. Steps are summed, so that a spin goes on past 180. */
static vec3s change_until(const trace *self, way how, size_t frame, float seconds) {
    const float *times = self->frames.times;
    const bool is_later = seconds > times[frame];
    vec3s sum = {{0}};
    for (size_t next;
         (is_later ? frame + 1 < self->frames.count && times[frame] < seconds : frame > 0 && times[frame] > seconds);
         frame = next) {
        next = is_later ? frame + 1 : frame - 1;
        const float share = fminf((seconds - times[frame]) / (times[next] - times[frame]), 1);
        sum = glms_vec3_muladds(self->samples[is_later ? frame : next].steps[how], is_later ? share : -share, sum);
    }
    return sum;
}

/* ---- Judging ---- */

/* Whether the source file asks for a jump between two times. */
static bool is_meant(const trace *self, float from, float to) {
    int low = 0, high = self->keys.jump_count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (self->keys.jumps[middle] < from - SHORTEST_FRAME)
            low = middle + 1;
        else
            high = middle;
    }
    return low < self->keys.jump_count && self->keys.jumps[low] <= to + SHORTEST_FRAME;
}

/* Of a jump from one frame to another. The samples around it stop at the clip's ends, and at a jump that is meant. */
static jump_fit fit_between(const trace *self, way how, size_t from, size_t to) {
    const float start = self->frames.times[from], step = self->frames.times[to] - start;
    const float last = skel_clip_duration(self->of->clip) + step / 4;
    series around = {.count = 0};
    for (int i = 1 - SIDE_SAMPLES; i <= SIDE_SAMPLES; i++) {
        const float seconds = start + (float)i * step;
        if (seconds < -step / 4 || seconds > last || is_meant(self, fminf(seconds, start), fmaxf(seconds, start)))
            continue;
        around.values[around.count++] = change_until(self, how, from, seconds);
        around.before += i <= 0;
    }
    const bool has_context = around.count > SIDE_SAMPLES && around.before > 0 && around.before < around.count;
    return has_context ? fit_jump(&around) : (jump_fit){0};
}

/* A joint may jump while the one below it jumps back, so that nothing shows. This is how much the step of anything that
 * it carries differs from the step beside it. */
static float jerk_below(const trace *self, float from, float to) {
    const flesh *body = self->of->body;
    const float first = from >= to - from ? 2 * from - to : from;
    skel_matrix *poses[3];
    for (int i = 0; i < 3; i++) poses[i] = flesh_pose(body, self->of->clip, first + (float)i * (to - from));
    bool *is_carried = flesh_branch(body, self->joint);
    float most = 0;
    for (int joint = self->joint; joint < body->joint_count; joint++) {
        for (int i = 0; is_carried[joint] && i < body->hulls[joint].count; i++) {
            vec3s sum = {{0}};
            for (int k = 0; k < 3; k++)
                sum = glms_vec3_muladds(point_moved(&poses[k][joint], body->hulls[joint].points[i]), k == 1 ? -2 : 1,
                                        sum);
            most = fmaxf(most, glms_vec3_norm(sum));
        }
    }
    free(is_carried);
    for (int i = 0; i < 3; i++) free(poses[i]);
    return most;
}

static float seen_between(const trace *self, float from, float to) {
    const flesh *body = self->of->body;
    skel_clip_sample(self->of->clip, from, body->pose);
    const skel_transform before = skel_pose_joint(body->pose, self->joint);
    skel_matrix *after = flesh_pose(body, self->of->clip, to);
    const float shift = flesh_shift(body, after, self->joint, &before);
    free(after);
    return fminf(shift, jerk_below(self, from, to));
}

/* Whether a step differs by that much from those before and after it. Most steps get no further than this. */
static bool stands_out(const trace *self, way how, size_t from, size_t to, float least) {
    const float *times = self->frames.times, step = times[to] - times[from];
    const vec3s own = change_until(self, how, from, times[to]);
    return glms_vec3_norm(glms_vec3_add(own, change_until(self, how, from, times[from] - step))) >= least &&
           glms_vec3_distance(own, change_until(self, how, to, times[to] + step)) >= least;
}

/* Whether the joint is a foot that comes down or pushes off at about that time, or in a clip with impacts the knee of
 * one that comes down. */
static bool meets_the_ground(const trace *self, float seconds) {
    const flesh *body = self->of->body;
    for (int i = 0; i < skel_clip_mark_count(self->of->clip, SKEL_MARK_CONTACT); i++) {
        const skel_mark contact = skel_clip_mark(self->of->clip, SKEL_MARK_CONTACT, i);
        const bool lands = contact.from_seconds > 0 && fabsf(contact.from_seconds - seconds) <= 1.5f * LONGEST_FRAME;
        const bool leaves = contact.to_seconds < skel_clip_duration(self->of->clip) - SHORTEST_FRAME &&
                            fabsf(contact.to_seconds - seconds) <= 1.5f * LONGEST_FRAME;
        const int joint = lands || leaves ? skel_skeleton_find_node(body->skeleton, contact.name) : SKEL_NONE;
        if (joint == SKEL_NONE) continue;
        if (joint == self->joint || (lands && self->of->meant.has_impacts && parent_of(body, joint) == self->joint))
            return true;
    }
    return false;
}

/* Whether the joint comes back in as long as it took to leave. */
static bool strays(const trace *self, way how, size_t from, size_t to, jump_fit fit) {
    const float *times = self->frames.times;
    size_t back = to;
    while (back + 1 < self->frames.count && times[back] - times[to] < 0.99f * (times[to] - times[from])) back++;
    return fit.held == 1 && stands_out(self, how, to, back, 0.7f * fit.size);
}

static bool is_pop(const trace *self, way how, size_t from, size_t to, jump_fit fit) {
    const float *times = self->frames.times;
    const bool is_spread = to > from + 1 && times[to] - times[from] > 1.5f * self->frame_seconds;
    if (!is_spread && strays(self, how, from, to, fit)) return fit.size >= STRAY_CONTRAST * fit.error;
    if (fit.size < LARGEST_LANDING && how == TURN && meets_the_ground(self, (times[from] + times[to]) / 2))
        return false;
    return fit.size >=
           (is_spread ? SPREAD_CONTRAST : POP_CONTRAST) * (self->of->meant.has_impacts ? IMPACT_FACTOR : 1) * fit.error;
}

/* Returns one with a size of 0 unless a pop starts at that frame. */
static occurrence pop_at(const trace *self, way how, size_t from) {
    const float *times = self->frames.times;
    const float least = FIT_SLACK * (how == TURN ? POP_DEGREES : POP_SHARE_OF_SIZE * self->of->body->size);
    for (size_t to = from + 1; to < self->frames.count && times[to] - times[from] <= LONGEST_FRAME; to++) {
        if (!stands_out(self, how, from, to, 0.8f * least)) continue;
        const jump_fit fit = fit_between(self, how, from, to);
        if (fit.size < least || !is_pop(self, how, from, to, fit)) continue;
        const float back = times[from] + (float)(fit.held + 1) * (times[to] - times[from]);
        return (occurrence){self->joint,
                            (times[from] + times[to]) / 2,
                            fit.held < SIDE_SAMPLES ? back : times[to],
                            how == TURN ? fit.size : 0,
                            how == MOVE ? fit.size : 0,
                            seen_between(self, times[from], times[to])};
    }
    return (occurrence){0};
}

static void add_pops(const trace *self, occurrences *found) {
    float calm_from = 0; /* the way back from a stray key is no further pop */
    for (size_t frame = 0; frame + 1 < self->frames.count; frame++) {
        for (way how = 0; how < WAYS && self->frames.times[frame] >= calm_from; how++) {
            occurrence pop = pop_at(self, how, frame);
            if (pop.seen < LEAST_SEEN_POP * self->of->body->size) continue;
            calm_from = pop.until + LONGEST_FRAME;
            pop.until = pop.seconds;
            occurrences_add(found, pop);
        }
    }
}

occurrences find_pops(const survey *of) {
    occurrences found = {0};
    const timeline frames = timeline_of(of);
    const float rate = skel_clip_frame_rate(of->clip);
    const int group = (int)(MOST_SAMPLES / frames.count) + 1;
    int *joints = NEW(int, of->body->joint_count), joint_count = 0;
    for (int joint = 0; joint < of->body->joint_count; joint++)
        if (of->body->shows[joint] && key_list_find(&of->subject->keys, of->clip_index, joint).count)
            joints[joint_count++] = joint;
    for (int first = 0; first < joint_count; first += group) {
        const int count = group < joint_count - first ? group : joint_count - first;
        sample *samples = sample_joints(of, frames, joints + first, count);
        for (int i = 0; i < count; i++) {
            const int joint = joints[first + i];
            const trace own = {of,
                               frames,
                               joint,
                               samples + (size_t)i * frames.count,
                               key_list_find(&of->subject->keys, of->clip_index, joint),
                               rate > 0 ? 1 / rate : GRID_STEP};
            add_pops(&own, &found);
        }
        free(samples);
    }
    free(joints);
    free(frames.times);
    return found;
}
