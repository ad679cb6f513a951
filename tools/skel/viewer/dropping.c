#include "dropping.h"

#include "output/json.h"

#include <limits.h>
#include <skel/body.h>

/* Whether `other` is the same character, by the names of its joints. */
static bool has_rig_of(const model *self, const model *other) {
    enum { SAMPLES = 64 };
    const int count = skel_skeleton_joint_count(other->subject.skeleton);
    int votes = 0;
    for (int joint = 0; joint < count; joint += 1 + count / SAMPLES)
        votes += skel_skeleton_find_node(self->subject.skeleton, scene_node_name(&other->subject, joint)) == SKEL_NONE
                     ? -1
                     : 1;
    return votes > 0;
}

/* In no more than its first `most_meshes` meshes. */
static int vertex_count(const model *self, int most_meshes) {
    int count = 0;
    for (int mesh = 0; mesh < most_meshes && mesh < skel_asset_mesh_count(self->subject.asset); mesh++)
        count += skel_mesh_view(skel_asset_mesh(self->subject.asset, mesh)).vertex_count;
    return count;
}

static bool is_humanoid(const model *self) {
    return skel_asset_body_joint(self->subject.asset, SKEL_BODY_HIPS) != SKEL_NONE;
}

edit edit_adding_clips(const model *file) {
    json_t *takes = json_array();
    for (int clip = 0; clip < file->from.count; clip++)
        json_array_append_new(takes, json_text(file->from.clips[clip].take));
    return (edit){EDIT_ADD, NULL, json_pack("{so so}", "file", json_text(file->subject.path), "takes", takes)};
}

/* A file of clips often brings the same mesh along. */
bool edit_for_drop(const model *shown, const model *dropped, bool retargets, edit *out) {
    if (dropped->from.recipe) return false;
    const int meshes = skel_asset_mesh_count(dropped->subject.asset), vertices = vertex_count(dropped, meshes);
    /* Attached parts come after the model's own meshes. */
    const bool is_same = vertices == vertex_count(shown, meshes) && has_rig_of(shown, dropped);
    const bool are_humanoids = is_humanoid(shown) && is_humanoid(dropped);
    if (dropped->from.count && (is_same || (!vertices && (retargets || are_humanoids))))
        *out = edit_adding_clips(dropped);
    else if (vertices && !vertex_count(shown, INT_MAX) && has_rig_of(dropped, shown))
        *out = (edit){EDIT_MODEL, NULL, json_text(dropped->subject.path)};
    else
        return false;
    return true;
}
