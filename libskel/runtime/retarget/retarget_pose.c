#include "retarget/matches.h"
#include "retarget/retarget.h"

#include <assert.h>

/* ---- Laying out ---- */

static bool only_turns(const retarget_plan *plan, const plan_joint *joint) {
    return !plan->is_same_rig && plan->source.joints[joint->match].parent == joint->base;
}

void skel_retarget_lay_out(skel_retarget *self) {
    const retarget_plan *plan = &self->plan;
    self->reference.joint_count = self->target->joint_count;
    self->reference.tracks = (plane *)self->reference.blocks;
    pose_reset_part(&self->reference, self->target);
    for (int32_t i = 0; i < plan->target.count; i++) {
        const plan_joint *joint = &plan->target.joints[i];
        skel_pose_set_joint(&self->reference, i, &joint->local);
        if (joint->match == SKEL_NONE || joint->slot != SKEL_NONE) continue;
        if (only_turns(plan, joint))
            turning_add(self->turnings, (uint32_t)i, (uint32_t)joint->match, joint->before.raw, joint->after.raw,
                        &joint->carry);
        else
            self->others[self->other_count++] = i;
    }
}

/* ---- Converting ---- */

static void convert_body(const body_plan *plan, const skel_pose *source, skel_pose *out) {
    rigid theirs[MOST_BODY_SLOTS], ours[MOST_BODY_SLOTS];
    for (int i = 1; i < plan->source_count; i++) {
        const float *at = pose_float(source, plan->sources[i].joint, 0);
        theirs[i] = (rigid){{{at[0], at[LANES], at[2 * LANES], at[3 * LANES]}},
                            ALONG(at[4 * LANES], at[5 * LANES], at[6 * LANES])};
    }
    skel_body_pose(plan, theirs, ours);
    for (int i = 1; i < plan->target_count; i++) {
        float *at = pose_float(out, plan->targets[i].joint, 0);
        for (int k = 0; k < 4; k++) at[k * LANES] = ours[i].rotation.raw[k];
        for (int k = 0; k < 3; k++) at[(PLANE_TRANSLATION + k) * LANES] = ours[i].translation.raw[k];
    }
}

void skel_retarget_pose(const skel_retarget *retarget, const skel_pose *source_pose, skel_pose *out) {
    assert(source_pose != out && source_pose->joint_count == retarget->source->joint_count);
    assert(source_pose->track_count == retarget->source->tracks.count &&
           out->joint_count == retarget->target->joint_count);
    kernels()->turn(retarget->turnings, &retarget->reference, source_pose, out);
    if (retarget->plan.has_bodies) convert_body(&retarget->plan.body, source_pose, out);
    for (int i = 0; i < retarget->other_count; i++) {
        const skel_transform local = skel_plan_apply(&retarget->plan, retarget->others[i], pose_input(source_pose));
        skel_pose_set_joint(out, retarget->others[i], &local);
    }
    skel_copy_matched_tracks(retarget->target, retarget->matches, (const float *)source_pose->tracks,
                             skel_pose_tracks(out));
}
