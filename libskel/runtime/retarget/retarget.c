#include <skel/retarget.h>

#include "allocate.h"
#include "derived.h"
#include "matches.h"
#include "retarget_plan.h"

#include <assert.h>

/* A retargeted clip is shared by threads, so it samples its source on the stack. */
enum { STACK_PLANES = 32 * 1024 / sizeof(plane) };

struct skel_retarget {
    const skel_skeleton *source, *target;
    retarget_plan plan;
    int32_t *matches; /* for the target's joints, and then for its tracks */
    skel_allocator allocator;
    size_t allocated;
};

static plan_rig rig_of(const skel_asset *asset, const skel_pose *reference, plan_joint *joints) {
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    plan_rig rig = {.joints = joints, .count = skel_skeleton_joint_count(skeleton), .is_trusted = reference != NULL};
    assert(!reference || reference->joint_count == skeleton->joint_count);
    for (int i = 0; i < rig.count; i++) {
        joints[i].parent = parent_of(skeleton, i);
        joints[i].local = reference ? skel_pose_joint(reference, i) : rest_of(skeleton, i);
    }
    for (int i = 0; !reference && i < skel_asset_instance_count(asset); i++) {
        const skel_instance instance = skel_asset_instance(asset, i);
        if (!skel_asset_mesh(asset, instance.mesh)->influences.count) continue;
        for (int entry = 0; entry < skel_skin_entry_count(instance.skin); entry++)
            skel_plan_bind(&rig, skel_skin_joint(instance.skin, entry), &instance.skin->model_from_mesh,
                           &ITEMS(skel_matrix, instance.skin->joint_from_mesh)[entry]);
    }
    return rig;
}

static skel_transform joint_of_pose(const void *pose, int joint) {
    return skel_pose_joint(pose, joint);
}

static bool play_first_clip(const skel_asset *asset, const skel_allocator *allocator, plan_rig *rig,
                            skel_error *error) {
    skel_pose *pose = skel_pose_create(skel_asset_skeleton(asset), allocator);
    if (!pose) return skel_fail(error, SKEL_ERROR_MEMORY, NULL, "out of memory");
    const skel_clip *clip = skel_asset_clip_count(asset) ? skel_asset_clip(asset, 0) : NULL;
    for (int i = 0; i < (clip ? PLAN_MOMENTS : 1); i++) {
        if (clip) skel_clip_sample(clip, clip->duration * (float)i / (PLAN_MOMENTS - 1), pose);
        skel_plan_play(rig, (plan_input){joint_of_pose, pose});
    }
    skel_pose_free(pose);
    return true;
}

static bool find_joint(const skel_skeleton *skeleton, const char *side, const char *name, int *out, skel_error *error) {
    *out = SKEL_NONE;
    for (int i = 0; i < skel_skeleton_joint_count(skeleton); i++) {
        const skel_node each = skel_skeleton_node(skeleton, i);
        if (strcmp(each.name, name) != 0) continue;
        if (*out == SKEL_NONE || each.is_bone) *out = i;
        if (each.is_bone) break;
    }
    return *out != SKEL_NONE || skel_fail(error, SKEL_ERROR_DATA, NULL, "the %s has no joint \"%s\"", side, name);
}

static bool match(skel_retarget *self, const skel_retarget_options *options, skel_error *error) {
    clear_matches(self->matches, skel_skeleton_joint_count(self->target));
    for (int i = 0, from, to; i < options->pair_count; i++) {
        if (!find_joint(self->source, "source", options->pairs[i].source, &from, error) ||
            !find_joint(self->target, "target", options->pairs[i].target, &to, error))
            return false;
        self->matches[to] = from;
    }
    return skel_match_skeletons(self->target, self->source, skel_skeleton_joint_count(self->source), &self->allocator,
                                self->matches, error);
}

skel_retarget *skel_retarget_create(const skel_asset *source, const skel_asset *target,
                                    const skel_retarget_options *options, skel_error *error) {
    const skel_retarget_options chosen = options ? *options : (skel_retarget_options){0};
    const skel_skeleton *from = skel_asset_skeleton(source), *to = skel_asset_skeleton(target);
    const size_t joint_count = (size_t)from->joint_count + to->joint_count;
    const size_t size = sizeof(skel_retarget) + joint_count * sizeof(plan_joint) +
                        ((size_t)to->joint_count + to->tracks.count) * sizeof(int32_t);
    skel_retarget *self = allocate(&chosen.allocator, size, error);
    if (!self) return NULL;
    plan_joint *joints = (plan_joint *)(self + 1);
    *self = (skel_retarget){from,
                            to,
                            {.source = rig_of(source, chosen.source_reference, joints),
                             .target = rig_of(target, chosen.target_reference, joints + from->joint_count),
                             .align_bones = chosen.align_bones},
                            (int32_t *)(joints + joint_count),
                            chosen.allocator,
                            size};
    if (!match(self, &chosen, error) || !play_first_clip(source, &self->allocator, &self->plan.source, error) ||
        !play_first_clip(target, &self->allocator, &self->plan.target, error)) {
        skel_retarget_free(self);
        return NULL;
    }
    for (uint32_t i = 0; i < to->joint_count; i++) self->plan.target.joints[i].match = self->matches[i];
    if (skel_plan_complete(&self->plan)) return self;
    skel_fail(error, SKEL_ERROR_LIMIT, NULL, PLAN_IS_TOO_UNLIKE);
    skel_retarget_free(self);
    return NULL;
}

void skel_retarget_free(skel_retarget *retarget) {
    if (retarget) release(retarget->allocator, retarget, retarget->allocated);
}

int skel_retarget_source_joint(const skel_retarget *retarget, int target_joint) {
    assert(target_joint >= 0 && target_joint < retarget->plan.target.count);
    return retarget->matches[target_joint];
}

void skel_retarget_pose(const skel_retarget *retarget, const skel_pose *source_pose, skel_pose *out) {
    assert(source_pose != out && source_pose->joint_count == retarget->source->joint_count);
    assert(source_pose->track_count == retarget->source->tracks.count);
    skel_pose_reset(out, retarget->target);
    for (int joint = 0; joint < retarget->plan.target.count; joint++) {
        const skel_transform local = skel_plan_apply(&retarget->plan, joint, (plan_input){joint_of_pose, source_pose});
        skel_pose_set_joint(out, joint, &local);
    }
    skel_copy_matched_tracks(retarget->target, retarget->matches, (const float *)source_pose->tracks,
                             skel_pose_tracks(out));
}

/* ---- Clips ---- */

static size_t planes_for_joints(const skel_skeleton *skeleton) {
    return (size_t)blocks_for(skeleton->joint_count) * PLANES_SHEARED;
}

static void sample_retargeted(const derived_clip *self, float seconds, skel_pose *out) {
    const skel_skeleton *skeleton = self->retarget->source;
    _Alignas(ALIGNMENT) plane planes[STACK_PLANES];
    skel_pose pose = {.blocks = (pose_block *)planes,
                      .tracks = planes + planes_for_joints(skeleton),
                      .joint_count = skeleton->joint_count,
                      .track_count = skeleton->tracks.count};
    if (self->source->track_count < pose.track_count) skel_pose_reset(&pose, skeleton);
    skel_clip_sample(self->source, seconds, &pose);
    skel_retarget_pose(self->retarget, &pose, out);
}

static bool fits_the_stack(const skel_skeleton *source, skel_error *error) {
    if (planes_for_joints(source) + blocks_for(source->tracks.count) > STACK_PLANES)
        return skel_fail(
            error, SKEL_ERROR_LIMIT, NULL,
            "a pose of %u joints is past the limit of 32 KiB for a retargeted clip; retarget it when baking",
            source->joint_count);
    return true;
}

skel_clip *skel_clip_create_retargeted(const skel_clip *clip, const char *name, const skel_retarget *retarget,
                                       skel_error *error) {
    if (!skel_clip_can_convert(clip, name, retarget->source, error) || !fits_the_stack(retarget->source, error))
        return NULL;
    derived_clip *made = skel_clip_derive(clip, name, retarget->target, &retarget->allocator, error);
    if (!made) return NULL;
    made->sample = sample_retargeted;
    made->retarget = retarget;
    return &made->clip;
}
