/* A foot slides if all of it moves over the ground while it stands on it. One that rolls or pivots has a point at rest.
 *
 * It stands in the clip's contacts. Since those are found where it is slow, it also stands wherever it stays flat on
 * the floor for a while. Animators do drag feet on purpose, so not every such move is a fault: see is_at_fault. */
#include "motion.h"

#include <skel/body.h>

#include <stdlib.h>

/* The least slide, as a share of the model's size. */
static const float SLIDE_SHARE = 0.06f;

/* How far above their heights in a stance sole and ankle are flat. The first is a share of the model's size, since a
 * cartoon's stiff boot rocks by more than its short legs would suggest. The second is one of its stature. */
static const float FLAT_SOLE = 0.008f, FLAT_ANKLE = 0.015f;

/* No foot strays so far in a clip that is played in place. */
static const float FAR_SHARE = 0.7f;

/* In statures a second. A foot is at rest below the first, is dragged above the second, skims the floor in its swing
 * above the third, and pops above the last. */
static const float RESTING_SPEED = 0.06f, DRAGGING_SPEED = 0.1f, SWINGING_SPEED = 1, POPPING_SPEED = 3;

/* A body whose height changes by more than this share in a stance falls or gets up. */
static const float MOST_COLLAPSE = 0.45f;

/* A foot that swings is flat and low for less than this, in seconds. */
static const float SHORTEST_STANCE = 0.25f;

static const float STEPS_PER_SECOND = 30;

typedef struct foot_step {
    float sole, ankle; /* heights */
    vec2s place;       /* of the ankle */
    vec2s slip;        /* of the point that moves least, since the step before */
    bool is_in_contact, stands;
} foot_step;

typedef struct foot {
    int joint;
    vec3s *points; /* in model space, at the latest step */
    int *joints;   /* whose hulls they are */
    int joint_count;
    foot_step *steps;
} foot;

typedef struct walk {
    const survey *of;
    foot *feet;
    size_t foot_count;
    int step_count;
    float step_seconds, stature;
    float *crowns; /* for each step, the height of the highest joint that shows */
    bool knows_ground, has_treadmill;
} walk;

/* ---- The feet ---- */

static foot *foot_at(walk *self, int joint) {
    const flesh *body = self->of->body;
    if (joint == SKEL_NONE || joint >= body->joint_count || !body->shows[joint]) return NULL;
    for (size_t i = 0; i < self->foot_count; i++)
        if (self->feet[i].joint == joint) return &self->feet[i];
    foot made = {joint, .steps = NEW(foot_step, self->step_count + 1)};
    bool *is_in_foot = flesh_branch(body, joint);
    for (int below = joint; below < body->joint_count; below++) {
        if (!is_in_foot[below] || !body->hulls[below].count) continue;
        made.joints = with_room(made.joints, (size_t)made.joint_count, sizeof below);
        made.joints[made.joint_count++] = below;
    }
    free(is_in_foot);
    made.points = NEW(vec3s, made.joint_count * HULL_POINTS);
    self->feet = with_room(self->feet, self->foot_count, sizeof made);
    self->feet[self->foot_count] = made;
    return &self->feet[self->foot_count++];
}

static void add_contact(walk *self, skel_mark contact) {
    foot *planted = foot_at(self, skel_skeleton_find_node(self->of->body->skeleton, contact.name));
    const int first = (int)ceilf(contact.from_seconds / self->step_seconds - 0.01f), count = self->step_count + 1;
    const int last = (int)floorf(contact.to_seconds / self->step_seconds + 0.01f) +
                     (contact.to_seconds < contact.from_seconds ? count : 0);
    for (int step = first; planted && step <= last; step++) planted->steps[step % count].is_in_contact = true;
}

static void follow_foot(const walk *self, foot *each, const skel_matrix *model_from_joint, int step, vec2s ground) {
    foot_step *now = &each->steps[step];
    now->sole = INFINITY;
    now->ankle = model_from_joint[each->joint].rows[1][3];
    now->place = (vec2s){{model_from_joint[each->joint].rows[0][3], model_from_joint[each->joint].rows[2][3]}};
    vec2s sum = {{0}};
    const int count = each->joint_count * HULL_POINTS;
    for (int i = 0; i < count; i++) {
        const int joint = each->joints[i / HULL_POINTS];
        const vec3s at = point_moved(&model_from_joint[joint], self->of->body->hulls[joint].points[i % HULL_POINTS]);
        const vec2s slip = glms_vec2_sub((vec2s){{at.x - each->points[i].x, at.z - each->points[i].z}}, ground);
        if (i == 0 || glms_vec2_norm2(slip) < glms_vec2_norm2(now->slip)) now->slip = slip;
        sum = glms_vec2_muladds(slip, 1 / (float)count, sum);
        now->sole = fminf(now->sole, at.y);
        each->points[i] = at;
    }
    if (glms_vec2_norm2(sum) < glms_vec2_norm2(now->slip)) now->slip = sum;
    if (step == 0) now->slip = GLMS_VEC2_ZERO;
}

static float crown_of(const flesh *body, const skel_matrix *model_from_joint) {
    float highest = -INFINITY;
    for (int joint = 0; joint < body->joint_count; joint++)
        if (body->hulls[joint].count) highest = fmaxf(highest, model_from_joint[joint].rows[1][3]);
    return highest;
}

/* Whether every foot ends somewhere else, or goes far on the way. */
static bool travels(const walk *self) {
    bool all_go = true;
    for (const foot *each = self->feet; each < self->feet + self->foot_count; each++) {
        float distance = 0, farthest = 0;
        for (int step = 0; step <= self->step_count; step++) {
            distance = glms_vec2_distance(each->steps[step].place, each->steps[0].place) / self->of->body->size;
            farthest = fmaxf(farthest, distance);
        }
        all_go &= distance > SLIDE_SHARE || farthest > FAR_SHARE;
    }
    return all_go;
}

/* Whether the feet mostly keep to the treadmill in their contacts, as those of a gait do. */
static bool keeps_pace(const walk *self, vec2s ground) {
    int balance = 0;
    for (const foot *each = self->feet; each < self->feet + self->foot_count; each++)
        for (int step = 1; step <= self->step_count; step++)
            if (each->steps[step].is_in_contact)
                balance += glms_vec2_norm(each->steps[step].slip) < glms_vec2_norm(ground) / 3 ? 1 : -1;
    return balance > 0;
}

/* A game may move or turn a clip that plays in place in any way, unless that is a gait. */
static void follow_feet(walk *self) {
    const flesh *body = self->of->body;
    vec2s ground;
    skel_clip_treadmill(self->of->clip, ground.raw);
    ground = glms_vec2_scale(ground, -self->step_seconds);
    for (int step = 0; step <= self->step_count; step++) {
        skel_matrix *posed = flesh_pose(body, self->of->clip, (float)step * self->step_seconds);
        for (size_t i = 0; i < self->foot_count; i++) follow_foot(self, &self->feet[i], posed, step, ground);
        self->crowns[step] = crown_of(body, posed);
        free(posed);
    }
    self->has_treadmill = !glms_vec2_eq(ground, 0);
    self->knows_ground = self->has_treadmill ? keeps_pace(self, ground) : travels(self);
}

static float speed_of(const walk *self, const foot_step *step) {
    return glms_vec2_norm(step->slip) / (self->step_seconds * self->stature);
}

/* ---- Stances ---- */

/* The mean heights in its contacts. Without any, they are its lowest, if that is on the floor. */
static foot_step stance_of(const walk *self, const foot *each) {
    foot_step sum = {0}, lowest = each->steps[0];
    int count = 0;
    for (const foot_step *step = each->steps; step <= each->steps + self->step_count; step++) {
        if (step->sole < lowest.sole) lowest = *step;
        if (!step->is_in_contact) continue;
        sum.sole += step->sole;
        sum.ankle += step->ankle;
        count++;
    }
    if (count) return (foot_step){.sole = sum.sole / (float)count, .ankle = sum.ankle / (float)count};
    return fabsf(lowest.sole) < 2 * FLAT_ANKLE * self->stature ? lowest : (foot_step){.sole = -INFINITY};
}

static bool others_are_lifted(const walk *self, const foot *own, int step) {
    bool are_lifted = self->foot_count > 1;
    for (const foot *other = self->feet; other < self->feet + self->foot_count; other++)
        are_lifted &=
            other == own || other->steps[step].ankle > own->steps[step].ankle + 3 * FLAT_ANKLE * self->stature;
    return are_lifted;
}

/* A foot that is fast only skims the floor, unless there is no other to stand on. */
static bool is_flat(const walk *self, const foot *each, int step, const foot_step *stance) {
    const foot_step *now = &each->steps[step];
    const float sole = (now->sole - stance->sole) / self->of->body->size;
    const float ankle = (now->ankle - stance->ankle) / self->stature;
    return sole <= FLAT_SOLE && sole >= -2 * FLAT_SOLE && ankle <= FLAT_ANKLE &&
           (speed_of(self, now) < SWINGING_SPEED || others_are_lifted(self, each, step));
}

static void find_stances(const walk *self, foot *each) {
    const foot_step stance = stance_of(self, each);
    foot_step *steps = each->steps;
    for (int first = 0, end; first <= self->step_count; first = end + 1) {
        for (end = first; end <= self->step_count && !steps[end].is_in_contact; end++)
            if (!is_flat(self, each, end, &stance)) break;
        const bool is_in_contact = end <= self->step_count && steps[end].is_in_contact;
        const bool is_between = is_in_contact && first > 0 && steps[first - 1].is_in_contact;
        for (int step = first; step < end; step++)
            steps[step].stands = is_between || (float)(end - first) * self->step_seconds >= SHORTEST_STANCE;
        if (is_in_contact) steps[end].stands = true;
    }
}

/* ---- Slides ---- */

/* A way over the ground. Its length is that between its farthest places, so jitter adds nothing. */
typedef struct track {
    vec2s at, low, high;
} track;

static void track_add(track *self, vec2s slip) {
    self->at = glms_vec2_add(self->at, slip);
    self->low = glms_vec2_minv(self->low, self->at);
    self->high = glms_vec2_maxv(self->high, self->at);
}

/* A foot must not slip while it bears the body, which it does while no other is at rest. Beside one that is, it may be
 * dragged to a new place, but must not creep within its contact. */
static bool is_at_fault(const walk *self, const foot *own, int step) {
    bool has_support = false;
    for (const foot *other = self->feet; other < self->feet + self->foot_count; other++)
        has_support |= other != own && other->steps[step].stands && speed_of(self, &other->steps[step]) < RESTING_SPEED;
    if (!has_support) return self->knows_ground;
    return own->steps[step].is_in_contact && speed_of(self, &own->steps[step]) < DRAGGING_SPEED;
}

/* The median, since the sole is higher while it lands and leaves. */
static float level_of(const foot *each, int first, int end) {
    float *soles = NEW(float, end - first);
    for (int step = first; step < end; step++) soles[step - first] = each->steps[step].sole;
    qsort(soles, (size_t)(end - first), sizeof *soles, in_order);
    const float level = soles[(end - first - 1) / 2];
    free(soles);
    return level;
}

/* A foot that climbs, lands or takes off is not on level ground. */
static bool is_down(const walk *self, const foot_step *step, float level) {
    return fabsf(step->sole - level) <= 3 * FLAT_SOLE * self->of->body->size;
}

static bool collapses(const walk *self, const foot *each, int first, int end) {
    float lowest = INFINITY, highest = -INFINITY;
    for (int step = first; step < end; step++) {
        lowest = fminf(lowest, self->crowns[step]);
        highest = fmaxf(highest, self->crowns[step]);
    }
    return highest - lowest > MOST_COLLAPSE * (highest - each->steps[first].sole);
}

static void judge_slip(const walk *self, const foot *each, int first, int end, occurrences *found) {
    track whole = {0}, faulty = {0};
    for (int step = first + 1; step < end; step++) {
        if (speed_of(self, &each->steps[step]) > POPPING_SPEED) continue;
        track_add(&whole, each->steps[step].slip);
        if (is_at_fault(self, each, step)) track_add(&faulty, each->steps[step].slip);
    }
    /* It may go on sliding once the other foot is down, but most of the way must be at fault. */
    const float metres = glms_vec2_distance(whole.low, whole.high);
    if (fminf(metres, 1.5f * glms_vec2_distance(faulty.low, faulty.high)) >= SLIDE_SHARE * self->of->body->size)
        occurrences_add(found, (occurrence){each->joint, (float)first * self->step_seconds,
                                            (float)(end - 1) * self->step_seconds, 0, metres, metres});
}

/* Small hops within one contact part it, and do not add up to a slide. */
static void judge_stance(const walk *self, const foot *each, int first, int end, occurrences *found) {
    if (collapses(self, each, first, end)) return;
    const float level = level_of(each, first, end);
    for (int from = first, to; from < end; from = to) {
        for (to = from + 1; to < end && is_down(self, &each->steps[to], level);) to++;
        judge_slip(self, each, from, to, found);
    }
}

static occurrences slides_of(walk *self) {
    occurrences found = {0};
    follow_feet(self);
    /* A lunge can pass for a gait, and then no velocity of the ground is right. */
    if (self->has_treadmill && (!self->knows_ground || self->of->meant.has_impacts)) return found;
    for (size_t i = 0; i < self->foot_count; i++) find_stances(self, &self->feet[i]);
    for (const foot *each = self->feet; each < self->feet + self->foot_count; each++) {
        for (int first = 0, end; first <= self->step_count; first = end + 1) {
            for (end = first; end <= self->step_count && each->steps[end].stands;) end++;
            if (end > first) judge_stance(self, each, first, end, &found);
        }
    }
    return found;
}

/* A large head makes no step higher or faster, so a character with short legs counts as a person with those legs. */
static float stature_of(const survey *of) {
    static const skel_body_part parts[] = {SKEL_BODY_LEFT_UPPER_LEG, SKEL_BODY_LEFT_LOWER_LEG, SKEL_BODY_LEFT_FOOT};
    skel_matrix *posed = flesh_pose(of->body, of->clip, 0);
    float leg = 0;
    for (int i = 0; i < 2; i++) {
        const int above = skel_asset_body_joint(of->subject->asset, parts[i]);
        const int below = skel_asset_body_joint(of->subject->asset, parts[i + 1]);
        const bool has_bone =
            above != SKEL_NONE && below != SKEL_NONE && above < of->body->joint_count && below < of->body->joint_count;
        leg +=
            has_bone ? glms_vec3_distance(matrix_column(&posed[above], 3), matrix_column(&posed[below], 3)) : INFINITY;
    }
    free(posed);
    return leg > 0 ? fminf(2.3f * leg, of->body->size) : of->body->size;
}

occurrences find_slides(const survey *of) {
    const float duration = skel_clip_duration(of->clip);
    if (duration <= 0) return (occurrences){0};
    walk self = {of, .step_count = (int)glm_clamp(roundf(duration * STEPS_PER_SECOND), 1, MOST_STEPS)};
    self.stature = stature_of(of);
    self.step_seconds = duration / (float)self.step_count;
    for (int i = 0; i < skel_clip_mark_count(of->clip, SKEL_MARK_CONTACT); i++)
        add_contact(&self, skel_clip_mark(of->clip, SKEL_MARK_CONTACT, i));
    foot_at(&self, skel_asset_body_joint(of->subject->asset, SKEL_BODY_LEFT_FOOT));
    foot_at(&self, skel_asset_body_joint(of->subject->asset, SKEL_BODY_RIGHT_FOOT));
    self.crowns = NEW(float, self.step_count + 1);
    const occurrences found = self.foot_count ? slides_of(&self) : (occurrences){0};
    for (size_t i = 0; i < self.foot_count; i++) {
        free(self.feet[i].points);
        free(self.feet[i].joints);
        free(self.feet[i].steps);
    }
    free(self.feet);
    free(self.crowns);
    return found;
}
