/* Measures a baked clip against the exact motion, in model space, at the corners of the box that each joint carries. */
#include "bake/decode.h"
#include "bake/frames.h"

/* A joint that carries nothing is measured at this share of the clip's size: 3 cm on a person. */
static const float least_box = 0.017f;

/* Every sample poses every joint, so their number is held to a multiple of what the busiest block needs. */
enum { SAMPLES_PER_FRAME = 7, FEWEST_SAMPLES = 256, MOST_SAMPLES_PER_FRAME = 20 };

typedef LIST(float) time_list;

static skel_transform played_at(const skel_clip *clip, uint32_t joint, float seconds) {
    const clip_block *block = moving_block(clip, joint);
    if (!block) return decode_lane(clip, joint, 0, 0);
    const float *times = ITEMS(float, block->timeline.times);
    const uint32_t frame = (uint32_t)find_key(times, block->timeline.times.count - 1, (moment){seconds, false}, 0);
    const skel_transform a = decode_lane(clip, joint, frame, 0), b = decode_lane(clip, joint, frame, 1);
    return played_between(&a, &b,
                          seconds < clip->duration ? (seconds - times[frame]) / (times[frame + 1] - times[frame]) : 1);
}

/* The frames of a block and the keys of its joints, in seconds from the clip's start. */
static time_list marks_of_block(load *ld, const lane_set *set, const skel_clip *baked, uint32_t block) {
    const timeline *line = &ITEMS(clip_block, baked->blocks)[block].timeline;
    break_list all = {0}, next = {0};
    for (uint32_t i = 0; i < line->times.count; i++)
        breaks_append(ld, &all, (break_point){ITEMS(float, line->times)[i], false});
    for (uint32_t i = 0; i < lanes_in_block(baked->joint_count, block); i++, next.count = 0) {
        const motion *moving = set->lanes[block * LANES + i].motion;
        if (!moving) continue;
        FOR_LIST (const break_point, each, *motion_breaks(moving))
            breaks_append(ld, &next, (break_point){glm_clamp(each->time - baked->start, 0, baked->duration), false});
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
    if (reached < 0) return marks->count ? marks->items[0] : INFINITY;
    for (size_t i = (size_t)reached; i + 1 < marks->count; i++) {
        const double step = ((double)marks->items[i + 1] - marks->items[i]) / SAMPLES_PER_FRAME;
        const double steps = fmax(ceil((after - marks->items[i]) / step + 0.5), 0);
        if (steps <= SAMPLES_PER_FRAME) return marks->items[i] + steps * step;
    }
    return INFINITY;
}

/* Times that fall several times between any two frames or keys, however unevenly those are spread. There are none if
 * that takes too many, as when hundreds of joints each move at a time of their own. */
static time_list sample_times(load *ld, const lane_set *set, const skel_clip *baked) {
    const uint32_t block_count = blocks_for(baked->joint_count);
    time_list *marks = NEW(ld, time_list, block_count), times = {0};
    size_t busiest = FEWEST_SAMPLES;
    for (uint32_t i = 0; i < block_count; i++) {
        marks[i] = marks_of_block(ld, set, baked, i);
        if (marks[i].count > busiest) busiest = marks[i].count;
    }
    double time = 0;
    while (time < baked->duration && times.count < MOST_SAMPLES_PER_FRAME * busiest) {
        /* Rounding must not put a sample before the jump that it is meant to follow. */
        LIST_ADD(ld, times, baked->start + nextafterf((float)time, INFINITY));
        double next = time + (double)baked->duration / FEWEST_SAMPLES;
        for (uint32_t i = 0; i < block_count; i++) next = fmin(next, next_sample(&marks[i], time));
        time = next;
        load_tick(ld, 20 * (size_t)block_count);
    }
    LIST_ADD(ld, times, INFINITY);
    if (time < baked->duration) times.count = 0;
    for (uint32_t i = 0; i < block_count; i++) LIST_RELEASE(ld, marks[i]);
    RELEASE(ld, marks, block_count);
    return times;
}

/* A joint in model space: exactly, and as it is played. */
typedef struct joint_pair {
    skel_matrix matrices[2];
    box probed;
} joint_pair;

static box box_to_probe(const rig *joints, uint32_t joint, float size) {
    const skel_matrix *at_rest = &joints->doc->nodes.items[joints->sources[joint]].model_from_rest;
    const float scale = glm_vec3_norm(in(at_rest->rows[0])),
                half = least_box * size / sqrtf(3) / (scale > 1e-9f ? scale : 1);
    box result = {{{-half, -half, -half}, {half, half, half}}};
    box_merge(&result, &joints->burdens[joint].around);
    return result;
}

float measure_error(load *ld, const rig *joints, const doc_clip *clip, const lane_set *set, const skel_clip *baked) {
    joint_pair *pairs = NEW_RAW(ld, joint_pair, joints->joint_count);
    for (uint32_t i = 0; i < joints->joint_count; i++) pairs[i].probed = box_to_probe(joints, i, set->size);
    time_list times = sample_times(ld, set, baked);
    float worst = times.count ? 0 : INFINITY;
    FOR_LIST (const float, sample, times) {
        const float time = fminf(*sample, clip->end);
        for (uint32_t i = 0; i < joints->joint_count; i++) {
            motion *moving = set->lanes[i].motion;
            const skel_transform locals[2] = {moving ? motion_at(moving, (moment){time, false}) : set->constants[i],
                                              played_at(baked, i, time - clip->start)};
            skel_matrix *own = pairs[i].matrices, difference;
            for (int side = 0; side < 2; side++) {
                own[side] = skel_matrix_from_transform(&locals[side]);
                if (joints->parents[i] != SKEL_NONE)
                    own[side] = skel_matrix_multiply(&pairs[joints->parents[i]].matrices[side], &own[side]);
            }
            for (int row = 0; row < 3; row++) glm_vec4_sub(own[1].rows[row], own[0].rows[row], difference.rows[row]);
            worst = glm_max(worst, box_add_moved(&(box){0}, &pairs[i].probed, &difference));
        }
        load_tick(ld, 300 * (size_t)joints->joint_count);
    }
    LIST_RELEASE(ld, times);
    RELEASE(ld, pairs, joints->joint_count);
    return worst;
}
