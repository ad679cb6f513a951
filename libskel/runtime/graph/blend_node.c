/* A blend space: clips that play in sync, weighted by a position that one or two parameters give. */
#include "graph/build.h"
#include "graph/inspection.h"
#include "graph/marks.h"
#include "graph/space.h"

/* A clip slower than this share of the fastest one's speed stands. */
static const float standing_share = 0.02f;

/* A velocity is held to so many times the fastest clip's, and a position to so many times the space's size. */
static const float farthest = 1000;

typedef struct blend_node {
    node base;
    sync_group group;
    space space;
    factor speed;
    int32_t axes[2]; /* parameters, or SKEL_NONE */
    float scales[2]; /* from their values to the space's units */

    /* Of a velocity blend. */
    const float (*velocities)[2]; /* of its clips, in m/s; NULL in any other */
    float unit;                   /* of the space, in seconds a metre */
    float most_stride;
    bool goes_every_way;
} blend_node;

typedef struct blend_state {
    playhead head;
    int32_t triangle; /* the last that the position was in */
    ticks free_clocks[];
} blend_state;

/* ---- Playing ---- */

typedef struct setting {
    weighting blend;
    float speed;
    float drift[2];           /* in m/s: what the clips cannot deliver of the velocity */
    float stride, reached[2]; /* the scale of strides, and the clips' own velocity, along which that lies */
} setting;

/* Clips in sync share one cycle, so the blend goes sum(w v T) / sum(w T), where T is a clip's own cycle time. With the
 * weights w = b / T, that is sum(b v), the position itself. A standing clip keeps its weight b, and the gaits share the
 * rest, so their strides shrink by as much. */
static void weigh_by_cycles(const blend_node *self, weighting *blend) {
    float before = 0, after = 0;
    for (int i = 0; i < blend->count; i++) {
        const graph_clip *each = &self->group.clips[blend->indices[i]];
        if (each->is_free) continue;
        before += blend->weights[i];
        after += blend->weights[i] /= cycle_seconds(&self->group, each);
    }
    for (int i = 0; i < blend->count; i++)
        if (!self->group.clips[blend->indices[i]].is_free) blend->weights[i] *= before / after;
}

/* Beyond its clips, a velocity blend plays the outermost faster and with longer strides. Clips whose travels all but
 * cancel would have to race, so that is held to twice what their own speeds would need. */
static float rate_beyond(const blend_node *self, const float at[2], const weighting *blend) {
    float reached[2] = {0, 0}, speeds = 0;
    for (int i = 0; i < blend->count; i++) {
        const float *point = self->space.points[blend->indices[i]];
        for (int k = 0; k < 2; k++) reached[k] += blend->weights[i] * point[k];
        speeds += blend->weights[i] * sqrtf(point[0] * point[0] + point[1] * point[1]);
    }
    const float square = reached[0] * reached[0] + reached[1] * reached[1];
    if (square < 1e-8f) return 1;
    return held_up_to((at[0] * reached[0] + at[1] * reached[1]) / square,
                      fmaxf(2 * sqrtf(at[0] * at[0] + at[1] * at[1]) / speeds, 1));
}

static void meet_velocity(const blend_node *self, const float at[2], float rate, setting *found) {
    if (rate != 1) found->stride = stride_for(rate, self->most_stride);
    const float pace = rate / found->stride;
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < found->blend.count; i++)
            found->reached[k] += found->blend.weights[i] * self->velocities[found->blend.indices[i]][k];
        found->drift[k] = (at[k] / self->unit - pace * found->reached[k]) * found->speed;
    }
    found->speed *= pace;
    weigh_by_cycles(self, &found->blend);
}

static inline setting find_setting(const blend_node *self, const float *parameters, int32_t *hint) {
    float at[2] = {0, 0};
    for (int k = 0; k < 2; k++)
        if (self->axes[k] != SKEL_NONE) at[k] = held_within(parameters[self->axes[k]] * self->scales[k], farthest);
    setting found = {.speed = held_within(factor_value(self->speed, parameters), 1e9f), .stride = 1};
    const bool is_inside = skel_space_inside(&self->space, at, hint, &found.blend);
    if (!is_inside) found.blend = (self->goes_every_way ? skel_space_towards : skel_space_nearest)(&self->space, at);
    if (self->velocities) meet_velocity(self, at, is_inside ? 1 : rate_beyond(self, at, &found.blend), &found);
    return found;
}

static int play(const node *base, void *state, step *now, const share *part) {
    const blend_node *self = (const blend_node *)base;
    blend_state *own = state;
    const setting found = find_setting(self, now->parameters, &own->triangle);
    if (self->velocities)
        ground_add(&now->move, (ground_frame){found.drift[0], 0, found.drift[1], 0},
                   part->mean_weight * fminf(part->seconds, MOST_LAPS));
    const int pose = skel_sync_play(&self->group, &found.blend, found.speed, &own->head, own->free_clocks, now, part);
    if (found.stride != 1 && part->is_posed)
        step_stride(now, self->group.legs, pose, found.stride, found.reached[0], found.reached[1]);
    return pose;
}

static progress find_progress(const node *base, const void *state, const float *parameters) {
    const blend_node *self = (const blend_node *)base;
    const blend_state *own = state;
    const setting found = find_setting(self, parameters, &(int32_t){own->triangle});
    progress come = skel_sync_progress(&self->group, &found.blend, found.speed, &own->head, own->free_clocks);
    come.knows_velocity = self->velocities;
    for (int k = 0; k < 2; k++) come.velocity[k] = found.speed * found.reached[k] + found.drift[k];
    return come;
}

static void start(const node *base, void *state, const float *parameters, const progress *before) {
    const blend_node *self = (const blend_node *)base;
    playhead *head = &((blend_state *)state)->head;
    *head = playhead_at_start(factor_value(self->speed, parameters) < 0);
    for (int i = 0; before && before->loops && i < self->group.clip_count; i++) {
        const graph_clip *each = &self->group.clips[i];
        ticks place;
        if (!each->markers || !skel_marks_align(before->clip, before->place, each->clip, &place)) continue;
        head->clock = skel_sync_clock_at(each, place);
        return;
    }
}

static void pass(const node *base, void *state, saved_state *saved) {
    const blend_node *self = (const blend_node *)base;
    blend_state *own = state;
    pass_playhead(&saved->bytes, &own->head, sync_period(&self->group), self->group.clip_count);
    own->triangle = pass_count(&saved->bytes, own->triangle, INT32_MAX);
    if (pass_count(&saved->bytes, self->group.clip_count, INT32_MAX) != self->group.clip_count) return;
    for (int i = 0; i < self->group.clip_count; i++)
        own->free_clocks[i] = pass_ticks(&saved->bytes, own->free_clocks[i], LAP);
}

void skel_blend_inspect(const node *base, inspection *with, int index, float weight) {
    const blend_node *self = (const blend_node *)base;
    skel_live_node *own = inspected(with, index);
    own->kind = self->velocities ? SKEL_GRAPH_VELOCITY : SKEL_GRAPH_BLEND;
    memcpy(own->axes, self->axes, sizeof own->axes);
    const weighting blend = find_setting(self, with->parameters, &(int32_t){0}).blend;
    for (int i = 0; i < self->group.clip_count; i++) {
        skel_live_node *child = inspected(with, skel_inspection_add(with, index, NULL, 0));
        child->clip = self->group.clips[i].clip;
        for (int k = 0; k < 2; k++) child->at[k] = self->space.points[i][k] / self->scales[k];
        for (int k = 0; k < blend.count; k++)
            if (blend.indices[k] == i) child->weight = weight * blend.weights[k];
    }
}

/* ---- Building ---- */

static void measure_velocity(const graph_clip *of, float out[2]) {
    for (int k = 0; of->path && of->clip->duration > 0 && k < 2; k++)
        out[k] = of->path->lap[2 * k] / of->clip->duration;
}

/* Puts the standing clips at the origin, and takes what little way they make from them. */
static bool place_by_velocity(builder *with, blend_node *self, graph_clip *clips, float (*points)[2]) {
    float fastest = 0;
    for (int i = 0; i < self->group.clip_count; i++) {
        measure_velocity(&clips[i], points[i]);
        fastest = fmaxf(fastest, hypotf(points[i][0], points[i][1]));
    }
    if (!(fastest > 1e-6f && fastest < 1e9f))
        return skel_build_fail(with, "none of its clips travels or is known to walk in place; place them by hand, or "
                                     "bake an earlier release's file again");
    for (int i = 0; i < self->group.clip_count; i++) {
        if (hypotf(points[i][0], points[i][1]) >= standing_share * fastest) continue;
        points[i][0] = points[i][1] = 0;
        clips[i].is_free = true;
        if (!clips[i].path) continue;
        root_path *still = BUILD_NEW(with, root_path, 1);
        float(*frames)[4] = still ? skel_build_allocate(with, 3, sizeof *frames) : NULL;
        if (!frames) return false;
        for (int k = 0; k < 3; k++) path_frame(clips[i].path, LAP / 2, frames[k]);
        *still = (root_path){clips[i].path->joint, 1, .has_fixed_parent = clips[i].path->has_fixed_parent,
                             .parent = clips[i].path->parent, .frames = (const float(*)[4])frames};
        clips[i].path = still;
    }
    self->scales[0] = self->scales[1] = self->unit = 1 / fastest;
    return true;
}

/* The axes may be of unlike things, such as degrees and m/s, so each is measured by its own extent. */
static bool place_by_hand(builder *with, blend_node *self, const skel_graph_node *plan, float (*points)[2]) {
    for (int k = 0; k < 2; k++) {
        float least = INFINITY, most = -INFINITY;
        for (int i = 0; i < plan->child_count; i++) {
            points[i][k] = plan->axes[k] ? plan->children[i].at[k] : 0;
            if (!(fabsf(points[i][k]) < 1e18f))
                return skel_build_fail(with, "the position of \"%s\" is out of range", plan->children[i].clip);
            least = fminf(least, points[i][k]);
            most = fmaxf(most, points[i][k]);
        }
        self->scales[k] = 1 / fmaxf(fmaxf(most - least, 2 * fmaxf(-least, most) / farthest), 1e-18f);
        if (most == least) self->axes[k] = SKEL_NONE;
    }
    return true;
}

/* Whether no half of the compass, give or take 10 degrees, is without a clip: each has another ahead on its left. */
static bool surrounds_origin(float (*points)[2], int count) {
    for (int i = 0; i < count; i++) {
        const float *a = points[i], length = hypotf(a[0], a[1]);
        bool has_next = length == 0;
        for (const float *b = points[0]; !has_next && b < points[count]; b += 2)
            has_next = a[0] * b[1] - a[1] * b[0] > 0.17f * length * hypotf(b[0], b[1]);
        if (!has_next) return false;
    }
    return true;
}

/* A captured walk heads a few degrees off its run, and at the edge of a space, would lose its place to a blend of idle
 * and run. So there each clip is put on the line of the fastest that is within 15 degrees of its own. */
static void line_up(const float (*velocities)[2], int count, float (*points)[2]) {
    for (int i = 0; i < count; i++) {
        const float *own = velocities[i], speed = hypotf(own[0], own[1]);
        float fastest = 0;
        for (const float *other = velocities[0]; other < velocities[count]; other += 2) {
            const float length = hypotf(other[0], other[1]), along = own[0] * other[0] + own[1] * other[1];
            if (length <= fastest || fabsf(along) < 0.966f * speed * length) continue;
            fastest = length;
            for (int k = 0; k < 2; k++) points[i][k] = other[k] * along / (length * length);
        }
    }
}

static bool build_velocities(builder *with, blend_node *self, graph_clip *clips, float (*points)[2]) {
    const int count = self->group.clip_count;
    float(*velocities)[2] = skel_build_allocate(with, count, sizeof *velocities);
    if (!velocities || !place_by_velocity(with, self, clips, velocities)) return false;
    self->velocities = (const float(*)[2])velocities;
    memcpy(points, velocities, (size_t)count * sizeof *points);
    self->goes_every_way = surrounds_origin(points, count);
    if (!self->goes_every_way) line_up(self->velocities, count, points);
    return true;
}

/* One parameter alone is the speed forwards. A rig may rest in a stance with its hips side-on, so where the clips go
 * has a say in the axis. */
static void aim_forwards(builder *with, blend_node *self) {
    float facing[2], fastest[2] = {0, 0};
    skel_build_facing(with, facing);
    for (int i = 0; i < 2 * self->group.clip_count; i++)
        fastest[i % 2] = fmaxf(fastest[i % 2], fabsf(self->velocities[i / 2][i % 2]));
    const bool is_side_on = fabsf(facing[0]) > fabsf(facing[1]);
    const int32_t speed = self->axes[1], axis = is_side_on && fastest[0] > 0.7f * fastest[1] ? 0 : 1;
    self->axes[1] = SKEL_NONE;
    self->axes[axis] = speed;
    if (is_side_on && axis == 1 ? skel_asset_is_left_handed(with->asset) : facing[axis] < 0) self->scales[axis] *= -1;
}

static bool build_space(builder *with, blend_node *self, const skel_graph_node *plan, graph_clip *clips) {
    const bool is_velocity = plan->kind == SKEL_GRAPH_VELOCITY;
    float(*points)[2] = skel_build_allocate(with, plan->child_count, sizeof *points);
    if (!points ||
        !(is_velocity ? build_velocities(with, self, clips, points) : place_by_hand(with, self, plan, points)))
        return false;
    for (int i = 0; i < 2 * plan->child_count; i++) points[i / 2][i % 2] *= self->scales[i % 2];
    if (is_velocity && self->axes[0] == SKEL_NONE) aim_forwards(with, self);

    self->space = (space){.points = (const float(*)[2])points, .point_count = plan->child_count};
    int twins[2];
    return skel_space_build(with, &self->space, twins) ||
           (twins[0] != SKEL_NONE &&
            skel_build_fail(with, "\"%s\" and \"%s\" have the same %s", plan->children[twins[0]].clip,
                            plan->children[twins[1]].clip, is_velocity ? "velocity" : "position"));
}

static node *build(builder *with, const skel_graph_node *plan) {
    blend_node *self = BUILD_NEW(with, blend_node, 1);
    graph_clip *clips =
        self && skel_build_has_children(with, plan, "blend") ? BUILD_NEW(with, graph_clip, plan->child_count) : NULL;
    if (!clips) return NULL;
    const bool is_velocity = plan->kind == SKEL_GRAPH_VELOCITY;
    const needs most = {sizeof(blend_state) + (size_t)plan->child_count * sizeof(ticks), .tasks = 3 * MOST_BLENDED + 2,
                        .passages = MOST_BLENDED, .active_passages = 1, .spare_slots = 2};
    *self = (blend_node){{&skel_blend_node, most, false},
                         {.clips = clips, .clip_count = plan->child_count, .evens_travel = is_velocity},
                         .axes = {SKEL_NONE, SKEL_NONE}};
    if (!skel_build_repeat(with, plan, &self->group.repeat) || !skel_build_factor(with, plan->speed, &self->speed))
        return NULL;
    for (int k = 0; k < 2; k++)
        if ((plan->axes[k] || !plan->axes[!k]) && !skel_build_parameter(with, plan->axes[k], false, &self->axes[k]))
            return NULL;
    for (int i = 0; i < plan->child_count; i++) {
        const skel_graph_node *each = &plan->children[i];
        if (each->kind != SKEL_GRAPH_CLIP || !each->clip)
            return skel_build_fail(with, "a blend takes only clips; a mix takes any nodes"), NULL;
        if (each->repeat || each->speed.parameter || (each->speed.value != 0 && each->speed.value != 1))
            return skel_build_fail(with, "\"%s\" plays in sync with its blend, so it has no speed or repeat of its own",
                                   each->clip),
                   NULL;
        with->is_mirrored ^= each->is_mirrored;
        if (!skel_build_clip(with, each->clip, each->root ? each->root : plan->root, is_velocity, &clips[i]))
            return NULL;
        with->is_mirrored ^= each->is_mirrored;
    }
    if (is_velocity) self->group.repeat = SKEL_REPEAT_LOOP; /* in a one-shot too */
    if (is_velocity && (plan->repeat != SKEL_REPEAT_LOOP || with->layer_plan->is_additive))
        return skel_build_fail(with, "a velocity blend must loop, and cannot be additive"), NULL;
    if (!build_space(with, self, plan, clips) || !skel_sync_build(with, &self->group, clips)) return NULL;
    const bool plants_feet = is_velocity && !plan->lets_feet_slide;
    if (plants_feet && !skel_build_legs(with, clips, plan->child_count, &self->group.legs)) return NULL;
    return skel_build_stride(with, plan, self->group.legs, &self->most_stride) ? &self->base : NULL;
}

const node_kind skel_blend_node = {5, build, start, NULL, play, find_progress, pass};
