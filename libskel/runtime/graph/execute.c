/* Carries out a list of tasks. */
#include "clip/derived.h"
#include "graph/task.h"
#include "pose/rotations.h"

/* After the local blend, each joint at which the mask rises is blended again: towards the local rotation that, under
 * its parent as that now is, faces as the layer has it. */
static void blend_in_model_space(executor *with, const kernel_table *table, const task *job, skel_pose *out) {
    const model_mask *mask = job->model_mask;
    const skel_pose *base = with->slots[job->a], *layer = with->slots[job->b];
    skel_pose *blended = with->slots[2];
    blended->joint_count = out->joint_count;
    arcs_blend(&with->arcs, table, job->key, base, &(skel_layer){layer, job->weight, mask->weights}, blended);
    for (int i = 0; i < mask->rise_count && (uint32_t)mask->rises[i] < blended->joint_count; i++) {
        const int joint = mask->rises[i];
        far_joint pair = {.joint = (uint32_t)joint, .weight = job->weight * mask->weights->joints[joint]};
        versor wanted;
        model_rotation(layer, with->skeleton, joint, wanted);
        local_rotation_for(blended, with->skeleton, joint, wanted, pair.b);
        pose_rotation(base, joint, pair.a);
        skel_arcs_blend_joint(&with->arcs, ~job->key, &pair, blended);
    }
    pose_copy_part(blended, out);
}

static void execute_other(executor *with, const kernel_table *table, const task *job, skel_pose *out) {
    skel_pose *const *slots = with->slots;
    switch (job->kind) {
    case TASK_REST: pose_reset_part(out, with->skeleton); break;
    case TASK_COPY: pose_copy_part(job->pose, out); break;
    case TASK_BLEND_MODEL: blend_in_model_space(with, table, job, out); break;
    case TASK_NOTE_FEET: skel_legs_note(job->legs, with->skeleton, out, job->weight, &with->feet); break;
    case TASK_PLANT_FEET: skel_legs_plant(job->legs, with->skeleton, &with->feet, out); break;
    case TASK_SCALE_STRIDE:
        skel_legs_scale_stride(job->legs, with->skeleton, job->stride, with->feet.model_from_joint, out);
        break;
    case TASK_TAKE_ROOT: skel_root_take_out_below(&job->root, with->skeleton, out); break;
    case TASK_ADD: table->add(slots[job->a], &(skel_layer){slots[job->b], 1, NULL}, out); break;
    default: table->add(slots[job->a], &(skel_layer){job->pose, job->weight, NULL}, out);
    }
}

/* The joints that a blend into b leaves as they are must have as many planes as those that it writes. */
static void match_planes(const skel_pose *base, skel_pose *out, uint32_t joint_count) {
    out->joint_count = joint_count;
    if (base->plane_count > out->plane_count) extend_planes(out, base->plane_count);
}

void skel_tasks_execute(executor *with, task_list tasks, skel_pose *result) {
    const kernel_table *table = kernels();
    const uint32_t joint_count = result->joint_count;
    skel_pose **slots = with->slots, *const displaced = slots[tasks.result];
    slots[tasks.result] = result;
    for (const task *job = tasks.first; job < tasks.end; job++) {
        skel_pose *out = slots[job->out];
        if (job->joint_count < joint_count && (job->kind == TASK_BLEND || job->kind == TASK_BLEND_MODEL) &&
            job->out == job->b)
            match_planes(slots[job->a], out, joint_count);
        out->joint_count = job->joint_count < joint_count ? job->joint_count : joint_count;
        if (job->kind == TASK_SAMPLE) {
            if (job->clip->track_count < out->track_count) pose_copy_tracks(slots[job->a], out);
            clip_sample(table, job->clip, job->seconds, out);
        } else if (job->kind == TASK_BLEND) {
            arcs_blend(&with->arcs, table, job->key, slots[job->a],
                       &(skel_layer){slots[job->b], job->weight, job->mask}, out);
        } else {
            execute_other(with, table, job, out);
        }
        if (job->kind <= TASK_SAMPLE && (uint32_t)job->root.joint < out->joint_count)
            root_take_out(&job->root, with->skeleton, out);
    }
    result->joint_count = joint_count;
    slots[tasks.result] = displaced;
}
