/* Races masks, additive layers and IK. Every side gets the same poses, and must give the same result. */
#include "probes.h"
#include "race.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { TARGET_COUNT = 16, CALLS_PER_PASS = 1024, BATCH_SIZE = 64 };

static const char *const feature_names[PEER_FEATURE_COUNT] = {"blend_masked", "blend_additive", "blend4", "ik_two_bone",
                                                              "ik_aim"};

typedef struct contest {
    const settings *options;
    contender contenders[MAX_SIDES];
    peer_job job;
    vec3 targets[TARGET_COUNT];
    peer_feature current;

    /* libskel's, when it solves for many characters. The peers have no such call. */
    const skel_skeleton *skeleton;
    skel_ik_batch batch;
    skel_two_bone_ik limbs[BATCH_SIZE];
    skel_aim_ik aims[BATCH_SIZE];
} contest;

/* The three joints in a row whose shorter bone is longest. Returns false if there are none. */
static bool choose_limb(const peer_rig *data, peer_job *job) {
    float longest = 0;
    for (int end = 0; end < data->joint_count; end++) {
        const int middle = data->parents[end], upper = middle == SKEL_NONE ? SKEL_NONE : data->parents[middle];
        if (upper == SKEL_NONE) continue;
        const float length = fminf(glm_vec3_norm((float *)job->rigid[middle].translation),
                                   glm_vec3_norm((float *)job->rigid[end].translation));
        if (length <= longest) continue;
        longest = length;
        memcpy(job->limb, (int[]){upper, middle, end}, sizeof job->limb);
    }
    return longest > 0;
}

static skel_matrix model_from(const peer_rig *data, const skel_transform *pose, int joint) {
    if (joint == SKEL_NONE) return skel_matrix_identity();
    const skel_matrix above = model_from(data, pose, data->parents[joint]),
                      local = skel_matrix_from_transform(&pose[joint]);
    return skel_matrix_multiply(&above, &local);
}

/* Gives the limb a hinge at a right angle, and targets all round it and within reach. */
static void plan_limb(const peer_rig *data, contest *of, skel_transform *rigid) {
    peer_job *job = &of->job;
    skel_transform *middle = &rigid[job->limb[1]], *end = &rigid[job->limb[2]];
    const float upper = glm_vec3_norm(middle->translation), lower = glm_vec3_norm(end->translation);
    *middle = *end = skel_transform_identity();
    middle->translation[0] = upper;
    end->translation[1] = lower;
    job->hinge[2] = job->pole[1] = 1;
    const skel_matrix top = model_from(data, rigid, job->limb[0]);
    for (int i = 0; i < TARGET_COUNT; i++) {
        vec3 direction = {cosf((float)i), 0.5f * sinf(3.0f * (float)i), sinf((float)i)};
        glm_vec3_scale_as(direction, fmaxf(upper, lower) + fminf(upper, lower) * 0.8f * cosf(5.0f * (float)i),
                          direction);
        for (int k = 0; k < 3; k++) of->targets[i][k] = top.rows[k][3] + direction[k];
    }
}

/* `poses` has room for two. The additive one has no scale, which sides combine in different ways. */
static bool plan_job(const peer_rig *data, contest *of, skel_transform *poses, float *mask) {
    const peer_clip *last = &data->clips[data->clip_count - 1];
    skel_transform *rigid = poses, *additive = poses + data->joint_count;
    of->job = (peer_job){.base = data->clips[0].frames,
                         .layer = last->frames + last->frame_count / 2 * data->joint_count,
                         .additive = additive,
                         .rigid = rigid,
                         .mask = mask};
    for (int joint = 0; joint < data->joint_count; joint++) {
        rigid[joint] = additive[joint] = skel_transform_identity();
        memcpy(&rigid[joint], &of->job.base[joint], offsetof(skel_transform, scale));
        additive[joint].rotation[joint % 3] = sinf(0.1f);
        additive[joint].rotation[3] = cosf(0.1f);
        additive[joint].translation[0] = 0.01f;
        mask[joint] = (float)(joint % 3) / 2;
    }
    if (!choose_limb(data, &of->job)) return false;
    plan_limb(data, of, rigid);
    return true;
}

static void check_agreement(const contest *of, const rig *source, const char *model_name, int side) {
    const int both[] = {0, side};
    for (int target = 0; target < TARGET_COUNT; target++) {
        for (int i = 0; i < 2; i++) {
            of->options->features[both[i]]->prepare(of->contenders[both[i]].player, &of->job);
            of->options->features[both[i]]->run[of->current](of->contenders[both[i]].player, of->targets[target]);
        }
        const double distance =
            output_distance(&source->data, OUTPUT_BLENDED_POSE, 0, of->contenders[0], of->contenders[side]);
        if (distance > allowed_distance(source))
            FAIL("%s: %s: %s is %.1f mm from libskel", model_name, feature_names[of->current],
                 of->contenders[side].side->name, 1e3 * distance);
    }
}

static double time_batches(const contest *of) {
    const double start = now_ns();
    for (int i = 0; i < CALLS_PER_PASS; i += BATCH_SIZE) {
        if (of->current == PEER_TWO_BONE)
            skel_ik_two_bone_batch(&of->batch, of->skeleton, of->limbs, NULL);
        else
            skel_ik_aim_batch(&of->batch, of->skeleton, of->aims, NULL);
    }
    return (now_ns() - start) / CALLS_PER_PASS;
}

static double time_calls(void *context, int side, int pass) {
    (void)pass;
    const contest *of = context;
    if (side == 0 && of->batch.count) return time_batches(of);
    of->options->features[side]->prepare(of->contenders[side].player, &of->job);
    const double start = now_ns();
    for (int i = 0; i < CALLS_PER_PASS; i++)
        of->options->features[side]->run[of->current](of->contenders[side].player, of->targets[i % TARGET_COUNT]);
    return (now_ns() - start) / CALLS_PER_PASS;
}

static void run_batches(contest *of, const race *heat, const char *const *names, const model *subject,
                        json_t *findings) {
    const peer_job *job = &of->job;
    const size_t joint_count = (size_t)skel_skeleton_joint_count(of->skeleton);
    skel_pose *poses[BATCH_SIZE];
    skel_matrix *matrices = NEW(skel_matrix, BATCH_SIZE * joint_count);
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        poses[i] = checked(skel_pose_create(of->skeleton, NULL));
        for (int joint = 0; joint < (int)joint_count; joint++) skel_pose_set_joint(poses[i], joint, &job->rigid[joint]);
        skel_pose_to_model(poses[i], of->skeleton, matrices + i * joint_count);
        of->limbs[i] = libskel_limb(job, of->targets[i % TARGET_COUNT]);
        of->aims[i] = libskel_aim(job, of->targets[i % TARGET_COUNT]);
    }
    of->batch = (skel_ik_batch){poses, matrices, joint_count, .count = BATCH_SIZE};
    for (of->current = PEER_TWO_BONE; of->current <= PEER_AIM; of->current++) {
        double ns[MAX_SIDES];
        race_run(heat, of->options->seconds, ns);
        add_finding(findings, of->current == PEER_AIM ? "ik_aim_batch" : "ik_two_bone_batch", subject,
                    race_figures(heat, names, ns));
    }
    of->batch = (skel_ik_batch){0};
    for (int i = 0; i < BATCH_SIZE; i++) skel_pose_free(poses[i]);
    free(matrices);
}

static void run_features(contest *of, const rig *source, const model *subject, json_t *findings) {
    race heat = {.passes_per_turn = 2, .run = time_calls, .context = of};
    const char *names[MAX_SIDES];
    for (int side = 0; side < of->options->side_count; side++) {
        const peer *each = &of->options->sides[side];
        if (side == 0 || of->options->features[side])
            of->contenders[side] = (contender){each, each->create(&source->data)};
        heat.entered[side] = of->contenders[side].player != NULL;
        names[side] = each->name;
    }
    for (of->current = 0; of->current < PEER_FEATURE_COUNT; of->current++) {
        double ns[MAX_SIDES];
        for (int side = 1; side < MAX_SIDES; side++)
            if (heat.entered[side]) check_agreement(of, source, subject->name, side);
        race_run(&heat, of->options->seconds, ns);
        add_finding(findings, feature_names[of->current], subject, race_figures(&heat, names, ns));
    }
    run_batches(of, &heat, names, subject, findings);
    for (int side = 0; side < MAX_SIDES; side++)
        if (heat.entered[side]) of->contenders[side].side->destroy(of->contenders[side].player);
}

void study_layers(const settings *options, const model *subject, json_t *findings) {
    rig source = rig_create(subject, 1);
    skel_transform *poses = NEW(skel_transform, 2 * source.data.joint_count);
    float *mask = NEW(float, source.data.joint_count);
    contest of = {.options = options, .skeleton = skel_asset_skeleton(source.data.asset)};
    if (source.data.clip_count && plan_job(&source.data, &of, poses, mask))
        run_features(&of, &source, subject, findings);
    else
        note("%s: it has no clip or no limb", subject->name);
    free(mask);
    free(poses);
    rig_destroy(&source);
}
