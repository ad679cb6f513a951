/* Compares the ends of a clip. */
#include "maths.h"
#include "motion.h"

#include <stdlib.h>

/* Many exporters leave out a loop's last frame, so a seam has to be clearly wider than the steps beside it. */
static const float SEAM_DEGREES = 3, SEAM_CONTRAST = 2;

/* The joints of a loop end within this share of how far they stray from their start, taken together. At both ends they
 * move at this share of their mean speed, where a one-shot eases out of a pose and back into it. */
static const float LOOP_LIKENESS = 0.25f, LOOP_SPEED = 0.5f;

static const float FRAMES_PER_SECOND = 30;

/* The two ways in which a joint is measured to change, each in the least change that counts. */
enum { TURN, MOVE, WAYS };

typedef struct change {
    float by[WAYS];
} change;

typedef struct trace {
    skel_transform first, last;
    float units[WAYS];         /* from degrees, and from the joint's own lengths */
    vec3s up;                  /* the model's, in the parent's space */
    bool moves_or_rides[WAYS]; /* whether it or an ancestor changes in that way */
    bool has_moved;
    change first_step, last_step, farthest, mean_step;
    float gap; /* in metres: the widest of all that it carries */
} trace;

static change change_between(const trace *of, const skel_transform *a, const skel_transform *b) {
    return (change){{of->units[TURN] * glms_vec3_norm(turn_from(rotation_of(a), rotation_of(b))),
                     of->units[MOVE] * glms_vec3_distance(translation_of(a), translation_of(b))}};
}

static void follow(trace *each, int step, int step_count, skel_transform now) {
    if (!each->has_moved && same_floats((const float *)&now, (const float *)&each->first, sizeof now / sizeof(float)))
        return;
    each->has_moved = true;
    each->last_step = change_between(each, &each->last, &now);
    if (step == 0) each->first_step = each->last_step;
    const change strayed = change_between(each, &each->first, &now);
    for (int way = 0; way < WAYS; way++) {
        each->farthest.by[way] = fmaxf(each->farthest.by[way], strayed.by[way]);
        each->mean_step.by[way] += each->last_step.by[way] / (float)step_count;
    }
    each->last = now;
}

/* `at_start` has just been posed. */
static trace *trace_joints(const survey *of, const skel_matrix *at_start) {
    const flesh *body = of->body;
    trace *traces = NEW(trace, body->joint_count);
    for (int joint = 0; joint < body->joint_count; joint++) {
        const skel_transform first = skel_pose_joint(body->pose, joint);
        /* A row of a rotation is a column of its inverse. */
        const int parent = parent_of(body, joint);
        const float *row = parent == SKEL_NONE ? (vec3){0, 1, 0} : at_start[parent].rows[1];
        traces[joint] = (trace){first,
                                first,
                                {1 / SEAM_DEGREES, unit_of(body, at_start, joint) / (LEAST_SEEN * body->size)},
                                .up = glms_vec3_normalize((vec3s){{row[0], row[1], row[2]}})};
    }
    const float duration = skel_clip_duration(of->clip);
    const int step_count = (int)glm_clamp(roundf(duration * FRAMES_PER_SECOND), 1, MOST_STEPS);
    for (int step = 0; step < step_count; step++) {
        skel_clip_sample(of->clip, duration * (float)(step + 1) / (float)step_count, body->pose);
        for (int joint = 0; joint < body->joint_count; joint++)
            if (body->shows[joint]) follow(&traces[joint], step, step_count, skel_pose_joint(body->pose, joint));
    }
    return traces;
}

/* Turns the last transform about the vertical, to face as the first does. The turn from one to the other is a twist
 * about that axis after a swing, and the twist is the turn's quaternion with its vector projected onto the axis. */
static void take_out_yaw(trace *of) {
    const versors last = rotation_of(&of->last),
                  turn = glms_quat_mul(last, glms_quat_conjugate(rotation_of(&of->first)));
    const vec3s along = glms_vec3_scale(of->up, glms_vec3_dot((vec3s){{turn.x, turn.y, turn.z}}, of->up));
    versors faced = glms_quat_mul(glms_quat_normalize(glms_quat_init(-along.x, -along.y, -along.z, turn.w)), last);
    glm_vec4_ucopy(faced.raw, of->last.rotation);
}

/* The topmost joint that moves carries the character along, and the topmost that turns steers it. Neither is meant to
 * come back. */
static void take_out_travel(const flesh *body, trace *traces) {
    for (int joint = 0; joint < body->joint_count; joint++) {
        trace *each = &traces[joint];
        const int parent = parent_of(body, joint);
        bool rides[WAYS];
        for (int way = 0; way < WAYS; way++) {
            rides[way] = parent != SKEL_NONE && traces[parent].moves_or_rides[way];
            each->moves_or_rides[way] = rides[way] || each->farthest.by[way] >= 1;
        }
        if (!rides[TURN]) take_out_yaw(each);
        if (rides[MOVE]) continue;
        glm_vec3_copy(each->first.translation, each->last.translation);
        each->farthest.by[MOVE] = each->mean_step.by[MOVE] = each->first_step.by[MOVE] = each->last_step.by[MOVE] = 0;
    }
}

static void measure_gaps(const flesh *body, const skel_matrix *at_start, trace *traces) {
    skel_matrix *at_end = NEW(skel_matrix, body->joint_count);
    for (int joint = 0; joint < body->joint_count; joint++) skel_pose_set_joint(body->pose, joint, &traces[joint].last);
    skel_pose_to_model(body->pose, body->skeleton, at_end);
    for (int joint = body->joint_count; joint-- > 0;) {
        float *gap = &traces[joint].gap;
        for (int i = 0; i < body->hulls[joint].count; i++) {
            const vec3s point = body->hulls[joint].points[i];
            *gap = fmaxf(*gap,
                         glms_vec3_distance(point_moved(&at_start[joint], point), point_moved(&at_end[joint], point)));
        }
        if (parent_of(body, joint) != SKEL_NONE)
            traces[parent_of(body, joint)].gap = fmaxf(traces[parent_of(body, joint)].gap, *gap);
    }
    free(at_end);
}

static bool moves_as_a_loop(const trace *traces, int count) {
    float gaps = 0, ranges = 0, first = 0, last = 0, mean = 0;
    for (const trace *each = traces; each < traces + count; each++) {
        if (!each->has_moved) continue;
        const change gap = change_between(each, &each->last, &each->first);
        for (int way = 0; way < WAYS; way++) {
            gaps += gap.by[way];
            ranges += each->farthest.by[way];
            first += each->first_step.by[way];
            last += each->last_step.by[way];
            mean += each->mean_step.by[way];
        }
    }
    return gaps < LOOP_LIKENESS * ranges && fminf(first, last) > LOOP_SPEED * mean;
}

static void add_seam(const flesh *body, const skel_matrix *at_start, int joint, const trace *each, occurrences *found) {
    const change gap = change_between(each, &each->last, &each->first);
    const float least = LEAST_SEEN * body->size;
    for (int way = 0; way < WAYS && each->gap >= least; way++) {
        if (gap.by[way] < 1 || gap.by[way] <= SEAM_CONTRAST * fmaxf(each->first_step.by[way], each->last_step.by[way]))
            continue;
        const float seen = fminf(each->gap, flesh_shift(body, at_start, joint, &each->last));
        if (seen >= least)
            occurrences_add(found, (occurrence){joint, .degrees = way == TURN ? gap.by[TURN] * SEAM_DEGREES : 0,
                                                .metres = way == MOVE ? gap.by[MOVE] * least : 0, .seen = seen});
        return;
    }
}

occurrences find_seams(const survey *of, bool *seems_to_loop) {
    const flesh *body = of->body;
    skel_matrix *at_start = flesh_pose(body, of->clip, 0);
    trace *traces = trace_joints(of, at_start);
    take_out_travel(body, traces);
    measure_gaps(body, at_start, traces);
    *seems_to_loop = moves_as_a_loop(traces, body->joint_count);
    occurrences found = {0};
    for (int joint = 0; joint < body->joint_count; joint++)
        if (traces[joint].has_moved) add_seam(body, at_start, joint, &traces[joint], &found);
    free(traces);
    free(at_start);
    return found;
}
