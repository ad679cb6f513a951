#include "retarget/asset_rig.h"

#include "pose/pose_layout.h"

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
void skel_asset_add_body(const skel_asset *asset, plan_rig *rig, limb_joint *scratch) {
    add_flesh(asset, rig);
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++)
        rig->body[part] = skel_asset_body_joint(asset, (skel_body_part)part);
    if (skel_asset_is_left_handed(asset)) swap_sides(rig->body);
    if (!is_whole_body(rig->body)) skel_rig_find_body(rig, scratch);
}

plan_rig skel_asset_rig(const skel_asset *asset, const skel_pose *reference, plan_joint *joints) {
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
    return rig;
}
