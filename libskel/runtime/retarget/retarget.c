#include "retarget.h"

#include "allocate.h"
#include "matches.h"

#include <assert.h>

static void bind_skins(const skel_asset *asset, plan_rig *rig) {
    for (int i = 0; i < skel_asset_instance_count(asset); i++) {
        const skel_instance instance = skel_asset_instance(asset, i);
        if (!skel_asset_mesh(asset, instance.mesh)->influences.count) continue;
        const skel_matrix *inverses = ITEMS(skel_matrix, instance.skin->joint_from_mesh);
        skel_matrix model_from_mesh = instance.skin->model_from_mesh;
        const int count = skel_skin_entry_count(instance.skin);
        for (int entry = 0; entry < count; entry++)
            if (skel_rig_share_joint(rig, skel_skin_joint(instance.skin, entry), &inverses[entry], &model_from_mesh))
                break;
        for (int entry = 0; entry < count; entry++)
            skel_rig_bind(rig, skel_skin_joint(instance.skin, entry), &model_from_mesh, &inverses[entry]);
    }
}

static void add_flesh(const skel_asset *asset, plan_rig *rig) {
    size_t vertices = 0;
    for (int i = 0; i < skel_asset_instance_count(asset); i++)
        vertices += skel_asset_mesh(asset, skel_asset_instance(asset, i).mesh)->vertex_count;
    for (int i = 0; i < skel_asset_instance_count(asset); i++) {
        const skel_instance instance = skel_asset_instance(asset, i);
        const skel_mesh *mesh = skel_asset_mesh(asset, instance.mesh);
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex += flesh_stride(vertices)) {
            const uint32_t *first = mesh->influences.count ? ITEMS(uint32_t, mesh->first_influence) + vertex : NULL;
            if (first && first[0] == first[1]) continue;
            const uint32_t entry = first ? ITEMS(skel_influence, mesh->influences)[*first].entry : 0;
            skel_rig_add_flesh(rig, skel_skin_joint(instance.skin, (int)entry),
                               &ITEMS(skel_matrix, instance.skin->joint_from_mesh)[entry],
                               ITEMS(float, mesh->positions) + 3 * vertex);
        }
    }
}

/* An asset from an earlier release has no body map. */
static void take_body(const skel_asset *asset, plan_rig *rig, limb_joint *scratch) {
    for (int part = 0; part < SKEL_BODY_PARTS; part++)
        rig->body[part] = skel_asset_body_joint(asset, (skel_body_part)part);
    if (skel_asset_is_left_handed(asset)) swap_sides(rig->body);
    if (!is_whole_body(rig->body)) skel_rig_find_body(rig, scratch);
}

static plan_rig rig_of(const skel_asset *asset, const skel_pose *reference, plan_joint *joints, limb_joint *scratch) {
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    plan_rig rig = {.joints = joints, .count = skel_skeleton_joint_count(skeleton), .is_trusted = reference != NULL};
    assert(!reference || reference->joint_count == skeleton->joint_count);
    for (int i = 0; i < rig.count; i++) {
        const skel_node node = skel_skeleton_node(skeleton, i);
        joints[i] = (plan_joint){.name = node.name,
                                 .parent = node.parent,
                                 .is_bone = node.is_bone,
                                 .is_in_rig = true,
                                 .local = reference ? skel_pose_joint(reference, i) : rest_of(skeleton, i)};
    }
    if (!reference) bind_skins(asset, &rig);
    skel_rig_complete(&rig);
    add_flesh(asset, &rig);
    take_body(asset, &rig, scratch);
    return rig;
}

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

    self->plan.source = rig_of(source, chosen.source_reference, joints, scratch);
    self->plan.target = rig_of(target, chosen.target_reference, joints + from->joint_count, scratch);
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
