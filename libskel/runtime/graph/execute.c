/* Carries out a list of tasks. */
#include "clip/derived.h"
#include "graph/task.h"
#include "maths.h"

static void sample(executor *with, const kernel_table *table, const task *job) {
    skel_pose *out = with->slots[job->out];
    if (job->clip->track_count < out->track_count) pose_copy_tracks(with->slots[job->a], out);
    clip_sample(table, job->clip, job->seconds, out);
}

static void model_rotation(const skel_pose *pose, const skel_skeleton *skeleton, int joint, versor out) {
    glm_quat_identity(out);
    for (; joint != SKEL_NONE; joint = parent_of(skeleton, joint)) {
        versor local, below;
        pose_rotation(pose, joint, local);
        glm_quat_copy(out, below);
        glm_quat_mul(local, below, out);
    }
}

/* After the local blend, each joint at which the mask rises is blended again: towards the local rotation that, under
 * its parent as that now is, faces as the layer has it. */
static void blend_in_model_space(executor *with, const task *job) {
    const model_mask *mask = job->model_mask;
    const skel_pose *base = with->slots[job->a], *layer = with->slots[job->b];
    skel_pose *blended = with->slots[2];
    skel_arcs_blend(&with->arcs, job->key, base, &(skel_layer){layer, job->weight, mask->weights}, blended);
    for (int i = 0; i < mask->rise_count && (uint32_t)mask->rises[i] < blended->joint_count; i++) {
        const int joint = mask->rises[i];
        far_joint pair = {.joint = (uint32_t)joint, .weight = job->weight * mask->weights->joints[joint]};
        versor parent, wanted;
        model_rotation(blended, with->skeleton, parent_of(with->skeleton, joint), parent);
        model_rotation(layer, with->skeleton, joint, wanted);
        glm_quat_conjugate(parent, parent);
        glm_quat_mul(parent, wanted, pair.b);
        pose_rotation(base, joint, pair.a);
        skel_arcs_blend_joint(&with->arcs, ~job->key, &pair, blended);
    }
    pose_copy_part(blended, with->slots[job->out]);
}

void skel_tasks_execute(executor *with, task_list tasks, skel_pose *out) {
    const kernel_table *table = kernels();
    skel_pose **slots = with->slots, *const displaced = slots[tasks.result];
    slots[tasks.result] = out;
    for (const task *job = tasks.first; job < tasks.end; job++) {
        switch ((task_kind)job->kind) {
        case TASK_REST:
        case TASK_SAMPLE:
            if (job->kind == TASK_SAMPLE)
                sample(with, table, job);
            else
                pose_reset_part(slots[job->out], with->skeleton);
            if ((uint32_t)job->root.joint < out->joint_count)
                root_take_out(&job->root, with->skeleton, slots[job->out]);
            break;
        case TASK_COPY: pose_copy_part(job->pose, slots[job->out]); break;
        case TASK_BLEND:
            skel_arcs_blend(&with->arcs, job->key, slots[job->a], &(skel_layer){slots[job->b], job->weight, job->mask},
                            slots[job->out]);
            break;
        case TASK_BLEND_MODEL: blend_in_model_space(with, job); break;
        case TASK_ADD: table->add(slots[job->a], &(skel_layer){slots[job->b], 1, NULL}, slots[job->out]); break;
        case TASK_ADD_POSE:
            table->add(slots[job->a], &(skel_layer){job->pose, job->weight, NULL}, slots[job->out]);
            break;
        }
    }
    slots[tasks.result] = displaced;
}
