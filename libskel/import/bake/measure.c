/* Measures a baked clip against the exact motion, in model space, at the corners of the box that each joint carries. */
#include "bake/decode.h"
#include "bake/frames.h"

/* A joint that carries nothing is measured at this share of the clip's size: 3 cm on a person. */
static const float least_box = 0.017f;

enum { SAMPLES_PER_FRAME = 4, FEWEST_SAMPLES = 256 };

static skel_transform played_at(const skel_clip *clip, uint32_t joint, float seconds) {
    const clip_block *block = moving_block(clip, joint);
    if (!block) return decode_lane(clip, joint, 0, 0);
    const float *times = ITEMS(float, block->timeline.times);
    const uint32_t frame = (uint32_t)find_key(times, block->timeline.times.count - 1, (moment){seconds, false}, 0);
    const skel_transform a = decode_lane(clip, joint, frame, 0), b = decode_lane(clip, joint, frame, 1);
    return played_between(&a, &b,
                          seconds < clip->duration ? (seconds - times[frame]) / (times[frame + 1] - times[frame]) : 1);
}

/* Enough to fall several times between any two frames or keys, if those are evenly spread. */
static size_t sample_count(const rig *joints, const lane_set *set, const skel_clip *baked) {
    size_t most = FEWEST_SAMPLES / SAMPLES_PER_FRAME;
    for (uint32_t i = 0; i < joints->joint_count; i++) {
        const size_t frame_count = ITEMS(clip_block, baked->blocks)[i / LANES].timeline.times.count;
        const size_t break_count = set->lanes[i].motion ? motion_breaks(set->lanes[i].motion)->count : 0;
        most = frame_count > most ? frame_count : most;
        most = break_count > most ? break_count : most;
    }
    return SAMPLES_PER_FRAME * most;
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
    float worst = 0;
    const size_t count = sample_count(joints, set, baked);
    for (size_t sample = 0; sample <= count; sample++) {
        const float time = (float)(clip->start + ((double)clip->end - clip->start) * (double)sample / (double)count);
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
    RELEASE(ld, pairs, joints->joint_count);
    return worst;
}
