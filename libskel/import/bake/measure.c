/* Measures a baked clip against the exact motion, in model space, at the corners of the box that each joint carries. */
#include "bake/decode.h"
#include "bake/frames.h"

/* A joint that carries nothing is measured at this share of the clip's size: 3 cm on a person. */
static const float least_box = 0.017f;

/* Every sample poses every joint that moves, so their number is held to a multiple of what the busiest block needs. */
enum { SAMPLES_PER_FRAME = 7, FEWEST_SAMPLES = 256, MOST_SAMPLES_PER_FRAME = 20 };

typedef LIST(float) time_list;
typedef LIST(uint32_t) joint_list;

/* The frames of a block and the keys of its joints, in seconds from the clip's start. */
static time_list marks_of_block(load *ld, float start, const lane_set *set, const skel_clip *baked, uint32_t block) {
    const timeline *line = &ITEMS(clip_block, baked->blocks)[block].timeline;
    break_list all = {0}, next = {0};
    for (uint32_t i = 0; i < line->times.count; i++)
        breaks_append(ld, &all, (break_point){ITEMS(float, line->times)[i], false});
    for (uint32_t i = 0; i < lanes_in_block(baked->joint_count, block); i++, next.count = 0) {
        const motion *moving = set->lanes[block * LANES + i].motion;
        if (!moving) continue;
        FOR_LIST (const break_point, each, *motion_breaks(moving))
            breaks_append(ld, &next, (break_point){glm_clamp(each->time - start, 0, baked->duration), false});
        breaks_merge(ld, &all, &next);
    }
    time_list marks = {0};
    FOR_LIST (const break_point, each, all) LIST_ADD(ld, marks, each->time);
    LIST_RELEASE(ld, all);
    LIST_RELEASE(ld, next);
    return marks;
}

/* The first of the points that divide the gaps between marks evenly, leaving out one that `after` is close to. */
static double next_sample(const time_list *marks, double after) {
    const int32_t reached = find_key(marks->items, (uint32_t)marks->count, (moment){after, false}, 0);
    if (reached < 0) return marks->items[0];
    for (size_t i = (size_t)reached; i + 1 < marks->count; i++) {
        const double step = ((double)marks->items[i + 1] - marks->items[i]) / SAMPLES_PER_FRAME;
        const double steps = fmax(ceil((after - marks->items[i]) / step + 0.5), 0);
        if (steps <= SAMPLES_PER_FRAME) return marks->items[i] + steps * step;
    }
    return INFINITY;
}

/* Times that fall several times between any two frames or keys, however unevenly those are spread. There are none if
 * that takes too many, as when hundreds of joints each move at a time of their own. */
static time_list sample_times(load *ld, float start, const lane_set *set, const skel_clip *baked) {
    LIST(time_list) marks = {0}; /* of each block that has any */
    time_list times = {0};
    size_t busiest = FEWEST_SAMPLES;
    for (uint32_t i = 0; i < blocks_for(baked->joint_count); i++) {
        const time_list own = marks_of_block(ld, start, set, baked, i);
        if (own.count) LIST_ADD(ld, marks, own);
        if (own.count > busiest) busiest = own.count;
    }
    double time = 0;
    while (time < baked->duration && times.count < MOST_SAMPLES_PER_FRAME * busiest) {
        /* Rounding must not put a sample before the jump that it is meant to follow. */
        LIST_ADD(ld, times, start + nextafterf((float)time, INFINITY));
        double next = time + (double)baked->duration / FEWEST_SAMPLES;
        FOR_LIST (const time_list, each, marks) next = fmin(next, next_sample(each, time));
        time = next;
        load_tick(ld, 20 * marks.count);
    }
    LIST_ADD(ld, times, INFINITY);
    if (time < baked->duration) times.count = 0;
    FOR_LIST (const time_list, each, marks) LIST_RELEASE(ld, *each);
    LIST_RELEASE(ld, marks);
    return times;
}

/* A joint that is being measured. */
typedef struct probe {
    skel_matrix exact, played; /* in model space */
    bool can_err;              /* it or an ancestor moves */
    box carried;
    float radius; /* of that box, from the joint */

    /* The two frames that were decoded last; several samples fall between them. */
    const clip_block *block;
    int32_t frame;
    skel_transform ends[2];
} probe;

static box box_to_probe(const rig *joints, uint32_t joint, float size) {
    const skel_matrix *at_rest = &joints->doc->nodes.items[joints->sources[joint]].model_from_rest;
    const float scale = glm_vec3_norm(in(at_rest->rows[0])),
                half = least_box * size / sqrtf(3) / (scale > 1e-9f ? scale : 1);
    box result = {{{-half, -half, -half}, {half, half, half}}};
    box_merge(&result, &joints->burdens[joint].around);
    return result;
}

static skel_transform played_at(const skel_clip *clip, uint32_t joint, float seconds, probe *own) {
    if (!own->block) return own->ends[0];
    const float *times = ITEMS(float, own->block->timeline.times);
    const int32_t frame = find_key(times, own->block->timeline.times.count - 1, (moment){seconds, false}, own->frame);
    for (uint32_t end = 0; end < 2 && frame != own->frame; end++)
        own->ends[end] = decode_lane(clip, joint, (uint32_t)frame, end);
    own->frame = frame;
    return played_between(&own->ends[0], &own->ends[1],
                          seconds < clip->duration ? (seconds - times[frame]) / (times[frame + 1] - times[frame]) : 1);
}

/* `parent` is NULL for a root. */
static void place_probe(const probe *parent, const skel_transform *exact, const skel_transform *played, probe *own) {
    own->exact = skel_matrix_from_transform(exact);
    own->played = skel_matrix_from_transform(played);
    if (!parent) return;
    own->exact = skel_matrix_multiply(&parent->exact, &own->exact);
    own->played = skel_matrix_multiply(&parent->played, &own->played);
}

/* The larger of `worst` and how far a corner is off. Most samples fall short by a bound that needs no corners. */
static float worse_of(const probe *own, float worst) {
    skel_matrix difference;
    float turned = 0, moved = 0;
    for (int row = 0; row < 3; row++) {
        glm_vec4_sub(in(own->played.rows[row]), in(own->exact.rows[row]), difference.rows[row]);
        turned += glm_vec3_norm2(difference.rows[row]);
        moved += glm_pow2(difference.rows[row][3]);
    }
    if (sqrtf(turned) * own->radius + sqrtf(moved) <= worst) return worst;
    return glm_max(worst, box_add_moved(&(box){0}, &own->carried, &difference));
}

static const probe *parent_of_probe(const rig *joints, const probe *probes, uint32_t joint) {
    return joints->parents[joint] == SKEL_NONE ? NULL : &probes[joints->parents[joint]];
}

/* Constants are stored exactly, so a joint that nothing moves is placed here once. Returns the others. */
static joint_list start_probes(load *ld, const rig *joints, const lane_set *set, const skel_clip *baked,
                               probe *probes) {
    joint_list others = {0};
    const skel_matrix identity = skel_matrix_identity();
    for (uint32_t i = 0; i < joints->joint_count; i++) {
        const probe *parent = parent_of_probe(joints, probes, i);
        probe *own = &probes[i];
        own->can_err = set->lanes[i].motion || (parent && parent->can_err);
        if (!own->can_err) {
            place_probe(parent, &set->constants[i], &set->constants[i], own);
            continue;
        }
        own->carried = box_to_probe(joints, i, set->size);
        own->radius = box_add_moved(&(box){0}, &own->carried, &identity);
        own->block = moving_block(baked, i);
        own->frame = SKEL_NONE;
        own->ends[0] = decode_lane(baked, i, 0, 0);
        LIST_ADD(ld, others, i);
    }
    return others;
}

float measure_error(load *ld, const rig *joints, const doc_clip *clip, const lane_set *set, const skel_clip *baked,
                    float enough) {
    probe *probes = NEW_RAW(ld, probe, joints->joint_count);
    const joint_list moved = start_probes(ld, joints, set, baked, probes);
    const time_list times = sample_times(ld, clip->start, set, baked);
    /* The source's keys were rounded to floats, so its file may have each pose this much sooner or later. */
    const double lead = clip_time_rounding(ld, clip);
    float worst = times.count ? 0 : INFINITY;
    for (size_t sample = 0; sample < times.count && !(worst > enough); sample++) {
        const float time = fminf(times.items[sample], clip->end);
        FOR_LIST (const uint32_t, joint, moved) {
            motion *moving = set->lanes[*joint].motion;
            const skel_transform exact =
                moving ? motion_at(moving, (moment){time + lead, false}) : set->constants[*joint];
            const skel_transform played = played_at(baked, *joint, time - clip->start, &probes[*joint]);
            place_probe(parent_of_probe(joints, probes, *joint), &exact, &played, &probes[*joint]);
            worst = worse_of(&probes[*joint], worst);
        }
        load_tick(ld, 300 * moved.count);
    }
    LIST_RELEASE(ld, times);
    LIST_RELEASE(ld, moved);
    RELEASE(ld, probes, joints->joint_count);
    return worst;
}
