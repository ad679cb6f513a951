#include "retarget/retarget.h"

#include "allocate.h"
#include "retarget/asset_rig.h"
#include "retarget/matches.h"

#include <assert.h>

static bool play_first_clip(const skel_asset *asset, const skel_allocator *allocator, plan_rig *rig,
                            skel_error *error) {
    skel_pose *pose = skel_pose_create(skel_asset_skeleton(asset), allocator);
    if (!pose) return skel_fail(error, SKEL_ERROR_MEMORY, NULL, "out of memory");
    const skel_clip *clip = skel_asset_clip_count(asset) ? skel_asset_clip(asset, 0) : NULL;
    for (int i = 0; i < (clip ? PLAN_MOMENTS : 1); i++) {
        if (clip) skel_clip_sample(clip, clip->duration * (float)i / (PLAN_MOMENTS - 1), pose);
        skel_rig_play(rig, pose_input(pose));
    }
    skel_pose_free(pose);
    return true;
}

/* By its name, as loosely as other joints are matched. */
static bool find_joint(const skel_retarget *self, bool is_source, const char *name, int32_t *out, skel_error *error) {
    if (!skel_find_joint_loosely(is_source ? self->source : self->target, name, &self->allocator, out, error))
        return false;
    return *out != SKEL_NONE ||
           skel_fail(error, SKEL_ERROR_DATA, NULL, "the %s has no joint \"%s\"", is_source ? "source" : "target", name);
}

static bool match(skel_retarget *self, const skel_retarget_options *options, skel_error *error) {
    retarget_plan *plan = &self->plan;
    clear_matches(self->matches, plan->target.count);
    for (int32_t i = 0, from, to; i < options->pair_count; i++) {
        if (!find_joint(self, true, options->pairs[i].source, &from, error) ||
            !find_joint(self, false, options->pairs[i].target, &to, error))
            return false;
        self->matches[to] = from;
        plan->target.joints[to].is_paired = true;
    }
    /* Two humanoids need have no name in common. */
    skel_error failure;
    if (!skel_match_skeletons(self->target, self->source, plan->source.count, &self->allocator, self->matches,
                              &failure) &&
        (failure.code != SKEL_ERROR_DATA || !is_whole_body(plan->target.body) || !is_whole_body(plan->source.body))) {
        if (error) *error = failure;
        return false;
    }
    for (int32_t i = 0; i < plan->target.count; i++) plan->target.joints[i].match = self->matches[i];
    skel_plan_compare_bodies(plan);
    return true;
}

static bool complete(retarget_plan *plan, skel_error *error) {
    char message[PLAN_MESSAGE_SIZE];
    if (!skel_plan_complete(plan)) return skel_fail(error, SKEL_ERROR_LIMIT, NULL, PLAN_IS_TOO_UNLIKE);
    return !skel_plan_lacks_limbs(plan, message) || skel_fail(error, SKEL_ERROR_DATA, NULL, "%s", message);
}

/* Returns the room for `count` items, and moves on past it. */
static void *take_room(char **room, size_t count, size_t size) {
    *room += count * size;
    return *room - count * size;
}

skel_retarget *skel_retarget_create(const skel_asset *source, const skel_asset *target,
                                    const skel_retarget_options *options, skel_error *error) {
    const skel_retarget_options chosen = options ? *options : (skel_retarget_options){0};
    const skel_skeleton *from = skel_asset_skeleton(source), *to = skel_asset_skeleton(target);
    const size_t joint_count = (size_t)from->joint_count + to->joint_count, blocks = blocks_for(to->joint_count);
    const size_t size = sizeof(skel_retarget) + joint_count * (sizeof(plan_joint) + sizeof(limb_joint)) +
                        blocks * (sizeof(turning_block) + sizeof(pose_block)) +
                        (2 * (size_t)to->joint_count + to->tracks.count) * sizeof(int32_t);
    skel_retarget *self = allocate(&chosen.allocator, size, error);
    if (!self) return NULL;
    self->source = from;
    self->target = to;
    self->allocator = chosen.allocator;
    self->allocated = size;
    char *room = (char *)(self + 1);
    plan_joint *joints = take_room(&room, joint_count, sizeof *joints);
    limb_joint *scratch = take_room(&room, joint_count, sizeof *scratch);
    self->turnings = take_room(&room, blocks, sizeof *self->turnings);
    self->reference.blocks = take_room(&room, blocks, sizeof(pose_block));
    self->others = take_room(&room, to->joint_count, sizeof *self->others);
    self->matches = (int32_t *)room;

    self->plan.source = skel_asset_rig(source, chosen.source_reference, joints);
    self->plan.target = skel_asset_rig(target, chosen.target_reference, joints + from->joint_count);
    skel_asset_add_body(source, &self->plan.source, scratch);
    skel_asset_add_body(target, &self->plan.target, scratch);
    self->plan.align_bones = chosen.align_bones;
    if (!match(self, &chosen, error) || !play_first_clip(source, &self->allocator, &self->plan.source, error) ||
        !play_first_clip(target, &self->allocator, &self->plan.target, error) || !complete(&self->plan, error)) {
        skel_retarget_free(self);
        return NULL;
    }
    skel_retarget_lay_out(self);
    return self;
}

void skel_retarget_free(skel_retarget *retarget) {
    if (retarget) release(retarget->allocator, retarget, retarget->allocated);
}

int skel_retarget_source_joint(const skel_retarget *retarget, int target_joint) {
    assert(target_joint >= 0 && target_joint < retarget->plan.target.count);
    return retarget->plan.target.joints[target_joint].match;
}
