/* Measures clips for motion matching.
 *
 * Capture has no root: its hips sway and twist with each step. So the root's path is that of the hips over the ground,
 * facing as hips and shoulders do, and smoothed. What the smoothing takes from the path stays in the pose. */
#include "allocate.h"
#include "graph/matcher.h"
#include "maths.h"

/* How far the smoothing reaches each way, in frames. Hips twist once in a stride, which takes about a second. */
enum { PLACE_RADIUS = 12, YAW_RADIUS = 18 };

/* Whatever a broken clip says, no length or speed is taken to be larger. */
static const float farthest = 1e6f;

static float moderate(double value) {
    return fabs(value) <= farthest ? (float)value : 0;
}

/* ---- One pose ---- */

/* From +Z. */
static double heading_of(const skel_matcher *self, const stored_body *body, const skel_pose *pose) {
    vec2 hips, shoulders;
    if (skel_pose_facing(self->asset, pose, false, hips) && skel_pose_facing(self->asset, pose, true, shoulders)) {
        glm_vec2_normalize(hips);
        glm_vec2_normalize(shoulders);
        return atan2((double)hips[0] + shoulders[0], (double)hips[1] + shoulders[1]);
    }
    skel_matrix own = skel_pose_world_from_node(pose, skel_asset_skeleton(self->asset), self->hips.joint, NULL);
    return atan2(-(double)glm_vec3_dot(own.rows[2], in(body->side)), (double)glm_vec3_dot(own.rows[0], in(body->side)));
}

glance skel_match_glance(const skel_matcher *self, const stored_body *body, const skel_pose *pose) {
    const skel_skeleton *skeleton = skel_asset_skeleton(self->asset);
    glance seen = {.root.yaw = moderate(heading_of(self, body, pose) - body->forward)};
    for (uint32_t i = 0; i <= self->joint_count; i++) {
        const skel_matrix at =
            skel_pose_world_from_node(pose, skeleton, i ? self->joints[i - 1] : self->hips.joint, NULL);
        for (int k = 0; k < 3; k++) seen.points[i][k] = moderate(at.rows[k][3]);
    }
    const ground_frame home =
        ground_turned((ground_frame){self->hips.home[0], 0, self->hips.home[2], 0}, seen.root.yaw);
    seen.root.x = moderate(seen.points[0][0] - home.x);
    seen.root.z = moderate(seen.points[0][2] - home.z);
    return seen;
}

static void store_vector(ground_frame vector, float *out) {
    out[0] = moderate(vector.x), out[1] = moderate(vector.y), out[2] = moderate(vector.z);
}

static ground_frame point_of(const glance *of, uint32_t index) {
    return (ground_frame){of->points[index][0], of->points[index][1], of->points[index][2], 0};
}

void skel_match_pose_features(const skel_matcher *self, const glance *now, const glance around[2], float seconds,
                              const float treadmill[2], float *features) {
    for (uint32_t i = 0; i <= self->joint_count; i++) {
        float *velocity = features + FEATURE_POSE + FEATURES_PER_JOINT * i;
        ground_frame way = {treadmill[0], 0, treadmill[1], 0};
        for (int end = 0; seconds > 0 && end < 2; end++)
            ground_add(&way, point_of(&around[end], i), (end ? 1.0 : -1.0) / seconds);
        store_vector(ground_turned(way, -now->root.yaw), velocity);
        if (i) store_vector(ground_between(now->root, point_of(now, i)), velocity - 3);
    }
}

/* ---- One clip ---- */

typedef struct measuring {
    builder *with;
    skel_matcher *matcher;
    match_survey *survey;

    match_source *source;
    int intervals;
    glance *glances; /* for each frame; their yaw is unwrapped */
    float (*path)[4];
} measuring;

static void read_pose(const builder *with, const skel_clip *clip, float seconds, skel_pose *out) {
    if (!with->sampler) {
        skel_clip_sample(clip, seconds, out);
        return;
    }
    with->sampler->sample(with->sampler, clip_origin(clip).clip, seconds, out);
    if (image_of(clip)) skel_mirror_pose(image_of(clip)->mirror, out);
}

/* To 3.6 degrees. */
static bool are_turned_alike(skel_transform a, skel_transform b) {
    return fabsf(glm_quat_dot(a.rotation, b.rotation)) > 0.9995f;
}

static void note_carrier(measuring *self, const skel_pose *pose) {
    const skel_skeleton *skeleton = self->with->graph->skeleton;
    for (int joint = self->matcher->hips.joint; (joint = parent_of(skeleton, joint)) != SKEL_NONE;) {
        skel_transform now = skel_pose_joint(pose, joint), rest = rest_of(skeleton, joint);
        self->source->found.is_carried |=
            !are_turned_alike(now, rest) || glm_vec3_distance(now.translation, rest.translation) > 1e-3f;
    }
}

/* Leaves the first pose and the last in the builder's two. */
static void glance_through(measuring *self) {
    const skel_clip *clip = self->source->clip.clip;
    for (int i = 0; i <= self->intervals; i++) {
        skel_pose *pose = self->with->poses[i > 0];
        read_pose(self->with, clip, seconds_into(LAP * i / self->intervals, clip->duration), pose);
        note_carrier(self, pose);
        glance *each = &self->glances[i];
        *each = skel_match_glance(self->matcher, &self->survey->body, pose);
        if (i) each->root.yaw = each[-1].root.yaw + remainder(each->root.yaw - each[-1].root.yaw, FULL_TURN);
    }
}

/* A turn counts as the way that the feet go round. */
static double way_between(const measuring *self, ground_frame a, ground_frame b) {
    return hypot(b.x - a.x, b.z - a.z) + 0.3 * self->survey->body.leg * fabs(b.yaw - a.yaw);
}

/* A loop ends in the pose that it starts in. So does a step or a turn from a stand to a stand, which is no loop: it
 * gets somewhere, but is not on its way at its ends. */
static bool is_loop(const measuring *self) {
    const glance *first = self->glances, *last = first + self->intervals;
    skel_pose *const *poses = self->with->poses;
    for (int joint = self->matcher->hips.joint + 1; joint < (int)poses[0]->joint_count; joint++)
        if (!are_turned_alike(skel_pose_joint(poses[0], joint), skel_pose_joint(poses[1], joint))) return false;
    for (uint32_t i = 0; i <= self->matcher->joint_count; i++) {
        const ground_frame a = ground_between(first->root, point_of(first, i)),
                           b = ground_between(last->root, point_of(last, i));
        if (hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y) > 0.03 * self->survey->body.leg) return false;
    }
    const double whole = way_between(self, first->root, last->root);
    return whole < 0.1 * self->survey->body.leg ||
           fmin(way_between(self, first->root, first[1].root), way_between(self, last[-1].root, last->root)) >
               0.4 * whole / self->intervals;
}

/* Any frame of a path that goes on lap after lap. Its yaw stays unwrapped. */
static ground_frame in_laps(const measuring *self, bool is_smoothed, int frame) {
    const int count = self->intervals, laps = (frame < 0 ? frame - count + 1 : frame) / count;
    const int indices[] = {0, count, frame - laps * count};
    ground_frame at[3];
    for (int i = 0; i < 3; i++)
        at[i] = is_smoothed ? ground_of(self->path[indices[i]]) : self->glances[indices[i]].root;
    if (!laps) return at[2];
    ground_frame found = ground_then(ground_repeated(ground_then(at[1], ground_inverse(at[0])), laps), at[2]);
    found.yaw = at[2].yaw + laps * (at[1].yaw - at[0].yaw);
    return found;
}

/* The value at a frame of the line that best fits those around it, the nearer the more. Unlike a mean, that does not
 * slow down at the ends of a clip. By weighted least squares over offsets t, it is
 * (sum(t t) sum(v) - sum(t) sum(t v)) / (sum(t t) sum(1) - sum(t)^2). */
static ground_frame smoothed(const measuring *self, int frame, int radius) {
    double ones = 0, times = 0, squares = 0;
    ground_frame values = {0}, moments = {0}, fitted = {0};
    for (int t = 1 - radius; t < radius; t++) {
        const bool is_within = frame + t >= 0 && frame + t <= self->intervals;
        if (!is_within && !self->source->found.loops) continue;
        const ground_frame value = is_within ? self->glances[frame + t].root : in_laps(self, false, frame + t);
        const double nearness = 1 - (double)(t * t) / (radius * radius), weight = nearness * nearness;
        ones += weight, times += weight * t, squares += weight * t * t;
        ground_add(&values, value, weight);
        ground_add(&moments, value, weight * t);
    }
    const double determinant = squares * ones - times * times;
    ground_add(&fitted, values, squares / determinant);
    ground_add(&fitted, moments, -times / determinant);
    return fitted;
}

/* A loop that keeps near a straight line at an even pace is given that line. It faces as it was made to, with its hips
 * turned as they are in a sidestep or a stance, unless it heads right across the model. */
static void straighten_gait(const measuring *self) {
    const int count = self->intervals;
    ground_frame way = ground_of(self->path[count]), start = {0};
    ground_add(&way, ground_of(self->path[0]), -1);
    if (fabs(way.yaw) > 0.02) return;
    way.yaw = 0;
    for (int i = 0; i < count; i++) {
        ground_add(&start, ground_of(self->path[i]), 1.0 / count);
        ground_add(&start, way, -(double)i / count / count);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i <= count; i++) {
            ground_frame on_line = start;
            ground_add(&on_line, way, (double)i / count);
            if (pass) ground_store(on_line, self->path[i]);
            if (way_between(self, on_line, ground_of(self->path[i])) > 0.15 * self->survey->body.leg) return;
        }
        if (cos(start.yaw) > 0.4) start.yaw = 0;
    }
}

/* Where the root is so many frames after one. Past the end of a clip, it goes straight on as it was going. */
static ground_frame root_ahead(const measuring *self, int frame, int ahead) {
    const int last = self->intervals, beyond = frame + ahead - last;
    if (self->source->found.loops) return in_laps(self, true, frame + ahead);
    if (beyond <= 0) return ground_of(self->path[frame + ahead]);
    const float *end = self->path[last], *before = self->path[last - 1];
    return (ground_frame){end[0] + (double)beyond * (end[0] - before[0]), 0,
                          end[2] + (double)beyond * (end[2] - before[2]), end[3]};
}

static void write_features(const measuring *self, int frame, float *features) {
    match_source *source = self->source;
    const float interval = source->clip.clip->duration / (float)self->intervals;
    glance now = self->glances[frame];
    now.root = ground_of(self->path[frame]);
    const int before = frame > 0 ? frame - 1 : 0, after = frame < self->intervals ? frame + 1 : frame;
    skel_match_pose_features(self->matcher, &now, (glance[]){self->glances[before], self->glances[after]},
                             (float)(after - before) * interval, source->treadmill, features);
    for (int i = 0; i < TRAJECTORY_POINTS; i++) {
        const float seconds = (float)(i + 1) / TRAJECTORY_POINTS;
        ground_frame then = root_ahead(self, frame, interval > 1e-3f ? (int)(seconds / interval + 0.5f) : 0);
        ground_add(&then, (ground_frame){source->treadmill[0], 0, source->treadmill[1], 0}, seconds);
        then = ground_between(now.root, then);
        features[FEATURE_PLACES + 2 * i] = moderate(then.x);
        features[FEATURE_PLACES + 2 * i + 1] = moderate(then.z);
        features[FEATURE_HEADINGS + 2 * i] = moderate(sin(then.yaw));
        features[FEATURE_HEADINGS + 2 * i + 1] = moderate(cos(then.yaw));
    }
}

static void note_speeds(const measuring *self, uint32_t frame, float *features) {
    stored_source *found = &self->source->found;
    const float speed = glm_vec2_norm(features + FEATURE_HEADINGS - 2);
    found->top_speed = fmaxf(found->top_speed, speed);
    float stir = 3 * speed + self->survey->body.leg * (1 - features[FEATURE_POSE - 1]);
    for (uint32_t i = FEATURE_POSE; i < self->matcher->feature_count; i += FEATURES_PER_JOINT)
        stir += glm_vec3_norm(features + i);
    if (frame && (frame >= searched_frames_in(self->source) || stir >= found->stir)) return;
    found->stillest = frame;
    found->stir = stir;
}

static void measure_source(measuring *self, match_source *source) {
    self->source = source;
    self->intervals = (int)source->path.interval_count;
    self->path = self->survey->path + source->first_frame;
    glance_through(self);
    source->found.loops = source->may_loop && is_loop(self);
    for (int i = 0; i <= self->intervals; i++) {
        ground_frame root = smoothed(self, i, PLACE_RADIUS);
        root.yaw = smoothed(self, i, YAW_RADIUS).yaw;
        ground_store(root, self->path[i]);
    }
    if (source->found.loops) straighten_gait(self);
    for (uint32_t i = 0; i < frames_in(source); i++) {
        float *features = self->survey->features + (size_t)(source->first_frame + i) * self->matcher->feature_count;
        write_features(self, (int)i, features);
        note_speeds(self, i, features);
    }
}

/* ---- All clips ---- */

static skel_matrix hips_in(const builder *with, const skel_matcher *matcher, const skel_clip *clip, float seconds) {
    read_pose(with, clip, seconds, with->poses[0]);
    return skel_pose_world_from_node(with->poses[0], with->graph->skeleton, matcher->hips.joint, NULL);
}

/* Adds up x `front` to a sum in the space of the hips. */
static void add_side(const skel_matrix *hips_from_model, float front_x, float front_z, vec3 sum) {
    for (int i = 0; i < 3; i++)
        sum[i] += moderate(hips_from_model->rows[i][0] * front_z - hips_from_model->rows[i][2] * front_x);
}

/* Hips face forwards at rest. But a capture's rest pose may lie on its side, and then they face the way that they
 * mostly go. */
static void find_side(const builder *with, const skel_matcher *matcher, stored_body *out) {
    vec3 by_travel = {0};
    bool rests_upright = false;
    for (const match_source *each = matcher->sources; each < matcher->sources + matcher->source_count; each++) {
        const skel_clip *clip = each->clip.clip;
        const skel_matrix from = hips_in(with, matcher, clip, clip->duration / 2),
                          to = hips_in(with, matcher, clip, fminf(clip->duration / 2 + 0.5f, clip->duration)),
                          turn = skel_matrix_multiply(&from, &matcher->hips.joint_from_ahead);
        rests_upright |= turn.rows[1][1] > 0.7f * glm_vec3_norm(in(turn.rows[1]));
        skel_matrix inverse;
        if (skel_matrix_invert(&from, &inverse))
            add_side(&inverse, to.rows[0][3] - from.rows[0][3], to.rows[2][3] - from.rows[2][3], by_travel);
    }
    if (rests_upright || glm_vec3_norm(by_travel) == 0)
        add_side(&matcher->hips.joint_from_ahead, sinf(out->forward), cosf(out->forward), out->side);
    else
        glm_vec3_normalize_to(by_travel, out->side);
}

/* From how each clip starts. A model faces along X only if most of its clips do too. */
static void measure_body(builder *with, const skel_matcher *matcher, stored_body *out) {
    out->forward = (float)skel_build_forward(with);
    find_side(with, matcher, out);
    double agreement = 0, leg = 0;
    for (uint32_t i = 0; i < matcher->source_count; i++) {
        read_pose(with, matcher->sources[i].clip.clip, 0, with->poses[0]);
        glance seen = skel_match_glance(matcher, out, with->poses[0]);
        float longest = matcher->joint_count ? 0 : fabsf(seen.points[0][1]);
        for (uint32_t k = 1; k <= matcher->joint_count; k++)
            longest = fmaxf(longest, glm_vec3_distance(seen.points[0], seen.points[k]));
        leg += (double)longest / matcher->source_count;
        agreement += cos(seen.root.yaw) / matcher->source_count;
    }
    if (fabsf(sinf(out->forward)) > 0.5f && agreement < 0.5)
        out->forward = skel_asset_is_left_handed(with->asset) ? (float)(FULL_TURN / 2) : 0;
    out->leg = leg > 1e-4 ? (float)leg : 1;
}

bool skel_match_measure(builder *with, skel_matcher *self, match_survey *out) {
    uint32_t longest = 0;
    for (uint32_t i = 0; i < self->source_count; i++) longest = (uint32_t)larger(longest, frames_in(&self->sources[i]));
    measuring work = {with, self, out,
                      .glances = allocate(&with->graph->allocator, longest * sizeof(glance), with->error)};
    if (!work.glances) return false;
    measure_body(with, self, &out->body);
    for (uint32_t i = 0; i < self->source_count; i++) measure_source(&work, &self->sources[i]);
    release(with->graph->allocator, work.glances, longest * sizeof(glance));
    return true;
}
