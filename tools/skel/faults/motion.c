#include "motion.h"

#include "base/allocate.h"
#include "scene/box.h"

#include <stdlib.h>

static const float FRAMES_PER_SECOND = 30;

/* Past this, a clip is looked at in longer steps. */
static const float MOST_FRAMES = 1e5f;

/* A pop is a step of at least this size, and this many times the largest of those around it. */
static const float POP_DEGREES = 25, POP_SHARE_OF_RIG = 0.08f, POP_CONTRAST = 6;

/* Many exporters leave out a loop's last frame, so a seam has to be clearly wider than the steps beside it. */
static const float SEAM_DEGREES = 3, SEAM_SHARE_OF_RIG = 0.01f, SEAM_CONTRAST = 2;

/* The joints of a loop end within this share of how far they stray from their start, taken together. */
static const float LOOP_LIKENESS = 0.25f;

/* Keys do not fall on our frames, so one bad key can spoil POP_STEPS steps. Each side has CALM_STEPS. */
enum { POP_STEPS = 3, CALM_STEPS = 3, WINDOW = POP_STEPS + 2 * CALM_STEPS };

/* The two ways in which a joint is measured to change, in degrees and in metres. */
enum { TURN, MOVE, WAYS };

typedef struct change {
    float by[WAYS];
} change;

typedef struct trace {
    skel_transform first, last;
    float parent_scale;
    vec3s up;                  /* the model's, in the parent's space */
    bool moves_or_rides[WAYS]; /* whether it or an ancestor changes in that way */
    change steps[WINDOW];      /* the latest, as a ring */
    change first_step, last_step, farthest;
    skel_keys keys;
    int next_jump; /* the first of the keys' jumps that is not yet behind */
    int calm_from; /* the first step that is not part of the last pop */
} trace;

typedef struct survey {
    int joint_count, step_count;
    float step_seconds, rig_size;
    trace *traces;
    joint_faults *out;
} survey;

static change change_between(const trace *of, skel_transform a, skel_transform b) {
    /* The chord keeps its precision at small angles, where a dot product has none. */
    vec4s p, q;
    glm_vec4_ucopy(a.rotation, p.raw);
    glm_vec4_ucopy(b.rotation, q.raw);
    const float chord = fminf(glms_vec4_distance(p, q), glms_vec4_distance(p, glms_vec4_negate(q)));
    return (change){
        {glm_deg(4 * asinf(chord / 2)), of->parent_scale * glm_vec3_distance(a.translation, b.translation)}};
}

static jump jump_of(int way, float size, float least, float seconds) {
    return (jump){seconds, way == TURN ? size : 0, way == MOVE ? size : 0, size / least};
}

/* Whether the source file asks for a jump within a step. One that falls on a frame may show on either side of it. */
static bool is_meant(const survey *self, trace *each, int step) {
    const float from = ((float)step - 0.1f) * self->step_seconds, to = ((float)step + 1.1f) * self->step_seconds;
    while (each->next_jump < each->keys.jump_count && each->keys.jumps[each->next_jump] < from) each->next_jump++;
    return each->next_jump < each->keys.jump_count && each->keys.jumps[each->next_jump] <= to;
}

/* Judges the steps in the middle of the window that ends with step `newest`. Steps outside the clip are zero. */
static void look_for_pop(const survey *self, int joint, int newest) {
    trace *each = &self->traces[joint];
    const int first = newest - CALM_STEPS - POP_STEPS + 1;
    for (int way = 0; way < WAYS && first + POP_STEPS > each->calm_from; way++) {
        float peak = 0, around = 0;
        int peak_step = 0;
        for (int step = newest; step > newest - WINDOW && step >= 0; step--) {
            const float size = each->steps[step % WINDOW].by[way];
            if (step < first || step >= first + POP_STEPS) {
                around = fmaxf(around, size);
            } else if (size >= peak) {
                peak = size;
                peak_step = step;
            }
        }
        const float least = way == TURN ? POP_DEGREES : POP_SHARE_OF_RIG * self->rig_size;
        if (peak < least || peak < POP_CONTRAST * around || peak_step < each->calm_from) continue;
        const jump pop = jump_of(way, peak, least, ((float)peak_step + 0.5f) * self->step_seconds);
        joint_faults *faults = &self->out[joint];
        faults->pop_count++;
        if (pop.severity > faults->worst_pop.severity) faults->worst_pop = pop;
        each->calm_from = first + POP_STEPS + CALM_STEPS;
    }
}

static void follow(const survey *self, trace *each, int step, skel_transform now) {
    each->last_step = change_between(each, each->last, now);
    each->steps[step % WINDOW] = is_meant(self, each, step) ? (change){0} : each->last_step;
    if (step == 0) each->first_step = each->last_step;
    const change strayed = change_between(each, each->first, now);
    for (int way = 0; way < WAYS; way++) each->farthest.by[way] = fmaxf(each->farthest.by[way], strayed.by[way]);
    each->last = now;
}

static void begin(survey *self, const skel_pose *pose, const skel_skeleton *skeleton) {
    skel_matrix *model_from_joint = NEW(skel_matrix, self->joint_count);
    skel_pose_to_model(pose, skeleton, model_from_joint);
    box extent = box_empty();
    for (int joint = 0; joint < self->joint_count; joint++) {
        trace *each = &self->traces[joint];
        const int parent = skel_skeleton_node(skeleton, joint).parent;
        each->first = each->last = skel_pose_joint(pose, joint);
        each->parent_scale = parent == SKEL_NONE ? 1 : cbrtf(fabsf(skel_matrix_determinant(&model_from_joint[parent])));
        /* A row of a rotation is a column of its inverse. */
        const float *row = parent == SKEL_NONE ? (vec3){0, 1, 0} : model_from_joint[parent].rows[1];
        each->up = glms_vec3_normalize((vec3s){{row[0], row[1], row[2]}});
        box_add(&extent, matrix_column(&model_from_joint[joint], 3));
    }
    self->rig_size = box_radius(extent) > 0 ? 2 * box_radius(extent) : 1;
    free(model_from_joint);
}

/* The last transform, turned about the vertical to face as the first does. The turn from one to the other is a twist
 * about that axis after a swing, and the twist is the turn's quaternion with its vector projected onto the axis. */
static skel_transform without_yaw(const trace *of) {
    skel_transform faced = of->last;
    versors first, last;
    glm_vec4_ucopy(faced.rotation, last.raw);
    glm_vec4_ucopy((float *)of->first.rotation, first.raw);
    const versors turn = glms_quat_mul(last, glms_quat_conjugate(first));
    const vec3s along = glms_vec3_scale(of->up, glms_vec3_dot((vec3s){{turn.x, turn.y, turn.z}}, of->up));
    const versors untwist = glms_quat_normalize(glms_quat_init(-along.x, -along.y, -along.z, turn.w));
    versors untwisted = glms_quat_mul(untwist, last);
    glm_vec4_ucopy(untwisted.raw, faced.rotation);
    return faced;
}

static bool find_seams(const survey *self, const skel_skeleton *skeleton) {
    float gaps = 0, ranges = 0;
    for (int joint = 0; joint < self->joint_count; joint++) {
        trace *each = &self->traces[joint];
        const int parent = skel_skeleton_node(skeleton, joint).parent;
        const float least[WAYS] = {SEAM_DEGREES, SEAM_SHARE_OF_RIG * self->rig_size};
        bool rides[WAYS];
        for (int way = 0; way < WAYS; way++) {
            rides[way] = parent != SKEL_NONE && self->traces[parent].moves_or_rides[way];
            each->moves_or_rides[way] = rides[way] || each->farthest.by[way] >= least[way];
        }

        /* The topmost joint that moves carries the character along, and the topmost that turns steers it. Neither is
         * meant to come back. */
        const change gap = change_between(each, rides[TURN] ? each->last : without_yaw(each), each->first);
        for (int way = 0; way < (rides[MOVE] ? WAYS : MOVE); way++) {
            gaps += gap.by[way] / least[way];
            ranges += each->farthest.by[way] / least[way];
            const jump seam = jump_of(way, gap.by[way], least[way], 0);
            if (seam.severity >= fmaxf(1, self->out[joint].seam.severity) &&
                gap.by[way] > SEAM_CONTRAST * fmaxf(each->first_step.by[way], each->last_step.by[way]))
                self->out[joint].seam = seam;
        }
    }
    return gaps < LOOP_LIKENESS * ranges;
}

bool motion_survey(const scene *subject, int clip_index, joint_faults *out) {
    const skel_clip *clip = skel_asset_clip(subject->asset, clip_index);
    const skel_skeleton *skeleton = subject->skeleton;
    survey self = {.joint_count = skel_skeleton_joint_count(skeleton), .out = out};
    self.step_count = (int)glm_clamp(roundf(skel_clip_duration(clip) * FRAMES_PER_SECOND), 1, MOST_FRAMES);
    self.step_seconds = skel_clip_duration(clip) / (float)self.step_count;
    self.traces = NEW(trace, self.joint_count);
    skel_pose *pose = allocated(skel_pose_create(skeleton, NULL));
    skel_clip_sample(clip, 0, pose);
    begin(&self, pose, skeleton);
    for (int joint = 0; joint < self.joint_count; joint++)
        self.traces[joint].keys = key_list_find(&subject->keys, clip_index, joint);

    /* A clip that is hardly longer than a pop has no calm to set one against. */
    const bool can_pop = self.step_count >= WINDOW;
    for (int step = 0; step < self.step_count + CALM_STEPS; step++) {
        skel_clip_sample(clip, (float)(step + 1) * self.step_seconds, pose);
        for (int joint = 0; joint < self.joint_count; joint++) {
            if (step < self.step_count)
                follow(&self, &self.traces[joint], step, skel_pose_joint(pose, joint));
            else
                self.traces[joint].steps[step % WINDOW] = (change){0};
            if (can_pop) look_for_pop(&self, joint, step);
        }
    }
    const bool seems_to_loop = find_seams(&self, skeleton);
    skel_pose_free(pose);
    free(self.traces);
    return seems_to_loop;
}
