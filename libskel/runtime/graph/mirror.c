/* Mirrors a node, by giving it the mirror image of each of its clips. Root motion and footfalls are read from the
 * clips, so they follow. */
#include "clip/derived.h"
#include "graph/build.h"
#include "retarget/asset_rig.h"
#include "retarget/twins.h"

typedef struct graph_mirror {
    twins pairs;
    reflection *reflections; /* for each joint that has a twin */
    turning_block *turnings; /* the same for the kernel; NULL if that cannot serve */
} graph_mirror;

/* The kernel needs the source's sample beside the result, and that is on the stack. */
enum { MOST_TURNED_BLOCKS = 16 };

/* ---- Poses ---- */

static skel_transform reflected(const reflection *by, skel_transform twin) {
    const bool is_similar =
        twin.scale[0] == twin.scale[1] && twin.scale[1] == twin.scale[2] && glm_vec3_norm2(twin.shear) == 0;
    if (is_similar && by->before.scale[0] == by->after.scale[0]) {
        const versors before = rotation_of(by->before.rotation);
        glm_quat_copy(after(after(before, rotation_of(twin.rotation)), rotation_of(by->after.rotation)).raw,
                      twin.rotation);
        glm_vec3_copy(
            moved(vector_of(by->before.translation), turned(before, vector_of(twin.translation)), by->before.scale[0])
                .raw,
            twin.translation);
        return twin;
    }
    const skel_matrix first = skel_matrix_from_transform(&by->after), last = skel_matrix_from_transform(&by->before);
    skel_matrix product = skel_matrix_from_transform(&twin);
    product = skel_matrix_multiply(&product, &first);
    product = skel_matrix_multiply(&last, &product);
    return skel_transform_from_matrix(&product, NULL);
}

void skel_mirror_pose(const graph_mirror *mirror, skel_pose *out) {
    for (int joint = 0; joint < (int)out->joint_count; joint++) {
        const int twin = mirror->pairs.nodes[joint];
        if (twin < joint) continue;
        const skel_transform own = reflected(&mirror->reflections[joint], skel_pose_joint(out, twin));
        if (twin != joint) {
            const skel_transform other = reflected(&mirror->reflections[twin], skel_pose_joint(out, joint));
            skel_pose_set_joint(out, twin, &other);
        }
        skel_pose_set_joint(out, joint, &own);
    }
}

/* The kernel leaves each joint its own scale, which must be even, and its twin's too. */
static bool scales_are_symmetric(const graph_mirror *mirror, const skel_pose *pose) {
    bool all = pose->plane_count < PLANES_SHEARED;
    for (int joint = 0; pose->plane_count == PLANES_SCALED && joint < (int)pose->joint_count; joint++) {
        const int twin = mirror->pairs.nodes[joint];
        if (twin == SKEL_NONE) continue;
        const float theirs = *pose_float(pose, twin, PLANE_SCALE);
        for (uint32_t i = PLANE_SCALE; i < PLANE_SHEAR; i++)
            all &= fabsf(*pose_float(pose, joint, i) - theirs) <= 1e-5f * fabsf(theirs);
    }
    return all;
}

static void sample_mirrored(const derived_clip *self, float seconds, skel_pose *out) {
    const graph_mirror *mirror = self->image->mirror;
    _Alignas(ALIGNMENT) pose_block blocks[MOST_TURNED_BLOCKS];
    skel_pose source = *out;
    if (mirror->turnings) source.blocks = blocks;
    skel_clip_sample(self->source, seconds, &source);
    if (mirror->turnings && scales_are_symmetric(mirror, &source)) {
        kernels()->turn(mirror->turnings, &source, &source, out);
        return;
    }
    skel_mirror_pose(mirror, &source);
    out->plane_count = source.plane_count;
    for (uint32_t i = 0; mirror->turnings && i < blocks_for(out->joint_count); i++)
        memcpy(out->blocks[i], blocks[i], source.plane_count * sizeof(plane));
}

/* ---- Building ---- */

/* Joints are breadth first, so siblings are in a row. Each is compared with each. */
static int64_t work_of_pairing(const skel_skeleton *skeleton) {
    int64_t work = 0, siblings = 0;
    for (int joint = 0; joint < (int)skeleton->joint_count; joint++) {
        siblings = joint && parent_of(skeleton, joint) == parent_of(skeleton, joint - 1) ? siblings + 1 : 1;
        work += 500 + 200 * siblings;
    }
    return work;
}

static bool lay_out_turnings(builder *with, graph_mirror *mirror) {
    const uint32_t count = with->graph->skeleton->joint_count;
    if (blocks_for(count) > MOST_TURNED_BLOCKS) return true;
    turning_block *blocks = BUILD_NEW(with, turning_block, blocks_for(count));
    if (!blocks) return false;
    for (uint32_t i = 0; i < count; i++) {
        const reflection *by = &mirror->reflections[i];
        if (mirror->pairs.nodes[i] == SKEL_NONE) continue;
        if (by->before.scale[0] != by->after.scale[0]) return true;
        const skel_matrix carry = skel_matrix_from_transform(&by->before);
        turning_add(blocks, i, (uint32_t)mirror->pairs.nodes[i], by->before.rotation, by->after.rotation, &carry);
    }
    mirror->turnings = blocks;
    return true;
}

static bool find_mirror(builder *with) {
    const uint32_t count = with->graph->skeleton->joint_count;
    if (!skel_build_spend(with, work_of_pairing(with->graph->skeleton))) return false;
    graph_mirror *made = BUILD_NEW(with, graph_mirror, 1);
    plan_joint *joints = made ? BUILD_NEW(with, plan_joint, count) : NULL;
    twin_branch *scratch = joints ? BUILD_NEW(with, twin_branch, count + 1) : NULL;
    if (!scratch || !(made->pairs.nodes = BUILD_NEW(with, int32_t, count)) ||
        !(made->reflections = BUILD_NEW(with, reflection, count)))
        return false;
    const plan_rig rig = skel_asset_rig(with->asset, NULL, joints);
    char message[TWINS_MESSAGE_SIZE];
    if (skel_rig_find_twins(&rig, scratch, &made->pairs, message)) return skel_build_fail(with, "%s", message);
    for (int32_t i = 0; i < rig.count; i++)
        if (made->pairs.nodes[i] != SKEL_NONE) made->reflections[i] = skel_twin_reflection(&made->pairs, joints, i);
    with->mirror = made;
    return lay_out_turnings(with, made);
}

/* Its names are those of the notes, and then the skeleton's, so that a contact can be named after the other foot. */
static const clip_image *image_of_notes(builder *with, const clip_notes *notes) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    const size_t size = (size_t)notes->names.count + skeleton->names.count;
    clip_image *image = BUILD_NEW(with, clip_image, 1);
    char *names = image && skel_build_spend(with, (int64_t)size) ? skel_build_allocate(with, (int64_t)size, 1) : NULL;
    if (!names) return NULL;
    memcpy(names, span_items(&notes->names), notes->names.count);
    memcpy(names + notes->names.count, span_items(&skeleton->names), skeleton->names.count);
    *image = (clip_image){with->mirror, names, {0}, {notes->treadmill[0], notes->treadmill[1]}};
    image->treadmill[with->mirror->pairs.axis / 2] *= -1;
    for (int kind = 0; kind < SKEL_MARK_KIND_COUNT; kind++) {
        const uint32_t count = notes->marks[kind].count;
        image->marks[kind] = ITEMS(stored_mark, notes->marks[kind]);
        if (!count || (kind != SKEL_MARK_SYNC && kind != SKEL_MARK_CONTACT)) continue;
        stored_mark *marks = BUILD_NEW(with, stored_mark, count);
        if (!marks || !skel_build_spend(with, 4 * (int64_t)count * skeleton->nodes.count)) return NULL;
        image->marks[kind] = memcpy(marks, image->marks[kind], count * sizeof *marks);
        for (stored_mark *each = marks; each < marks + count; each++) {
            const int joint = skel_skeleton_find_node(skeleton, names + each->name);
            const int twin = (uint32_t)joint < skeleton->joint_count ? with->mirror->pairs.nodes[joint] : SKEL_NONE;
            if (twin != SKEL_NONE) each->name = notes->names.count + ITEMS(stored_node, skeleton->nodes)[twin].name;
        }
    }
    return image;
}

const skel_clip *skel_build_mirrored(builder *with, const skel_clip *clip) {
    skel_graph *graph = with->graph;
    if (!skel_clip_can_convert(clip, skel_clip_name(clip), graph->skeleton, with->error) ||
        (!with->mirror && !find_mirror(with)))
        return NULL;
    const clip_image *image = image_of_notes(with, &clip_origin(clip).clip->notes);
    used_clip *used = image ? BUILD_NEW(with, used_clip, 1) : NULL;
    derived_clip *made =
        used ? skel_clip_derive(clip, skel_clip_name(clip), NULL, &graph->allocator, with->error) : NULL;
    if (!made) return NULL;
    made->sample = sample_mirrored;
    made->image = image;
    *used = (used_clip){&made->clip, true, graph->clips};
    graph->clips = used;
    return &made->clip;
}
