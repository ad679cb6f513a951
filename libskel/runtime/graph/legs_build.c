/* Finds the legs of some clips: their feet, and the hip and knee above each. */
#include "graph/build.h"
#include "graph/marks.h"
#include "maths.h"

#include <skel/body.h>

enum { LONGEST_LEG = 5, PROBES = 8 };

static void add_feet(const skel_skeleton *skeleton, const skel_clip *clip, leg_list *legs) {
    const mark_list contacts = marks_of(clip, SKEL_MARK_CONTACT);
    for (int i = 0; i < contacts.count && i < 2 * MOST_LEGS && legs->count < MOST_LEGS; i++) {
        const int foot = skel_skeleton_find_node(skeleton, contacts.names + contacts.items[i].name);
        bool is_new = foot != SKEL_NONE && foot < skel_skeleton_joint_count(skeleton);
        for (int k = 0; is_new && k < legs->count; k++)
            is_new = !is_above(skeleton, foot, legs->limbs[k].end) && !is_above(skeleton, legs->limbs[k].end, foot);
        if (is_new) legs->limbs[legs->count++].end = foot;
    }
}

/* The joints above a foot that carry no other, from the foot up. */
static int find_chain(const skel_skeleton *skeleton, const leg_list *legs, int foot, int chain[LONGEST_LEG]) {
    int length = 0;
    for (int joint = parent_of(skeleton, foot); joint != SKEL_NONE && length < LONGEST_LEG;
         joint = parent_of(skeleton, joint)) {
        for (int i = 0; i < legs->count; i++)
            if (legs->limbs[i].end != foot && is_above(skeleton, joint, legs->limbs[i].end)) return length;
        chain[length++] = joint;
    }
    return legs->count == 1 && length > 2 ? 2 : length;
}

static void sample_probe(const skel_clip *gait, int probe, skel_pose *out) {
    skel_clip_sample(gait, gait->duration * (float)probe / PROBES, out);
}

/* The hip and the knee are the two that turn most in a gait, which twist bones between them do not. Every probe
 * is compared with every other, so legs that are built alike choose alike, wherever the clip starts in their steps. */
static bool find_hip_and_knee(builder *with, const skel_clip *gait, const int *chain, int length,
                              skel_two_bone_ik *limb) {
    versor rotations[PROBES][LONGEST_LEG];
    float turns[LONGEST_LEG] = {0};
    for (int probe = 0; probe < PROBES; probe++) {
        sample_probe(gait, probe, with->poses[0]);
        for (int i = 0; i < length; i++) {
            pose_rotation(with->poses[0], chain[i], rotations[probe][i]);
            for (int earlier = 0; earlier < probe; earlier++)
                turns[i] += 1 - fabsf(glm_quat_dot(rotations[earlier][i], rotations[probe][i]));
        }
    }
    int most = 0, next = SKEL_NONE;
    for (int i = 1; i < length; i++) most = turns[i] > turns[most] ? i : most;
    for (int i = 0; i < length; i++) next = i != most && (next == SKEL_NONE || turns[i] > turns[next]) ? i : next;
    if (next == SKEL_NONE) return false;
    limb->middle = chain[most < next ? most : next];
    limb->upper = chain[most < next ? next : most];
    return true;
}

static void probe_hinge(const skel_pose *pose, const skel_skeleton *skeleton, skel_two_bone_ik *limb) {
    skel_matrix knee_from_model = skel_pose_world_from_node(pose, skeleton, limb->middle, NULL);
    if (!skel_matrix_invert(&knee_from_model, &knee_from_model)) return;
    vec3 ends[2], axis;
    for (int i = 0; i < 2; i++) {
        const skel_matrix end =
            skel_pose_world_from_node(pose, skeleton, i ? limb->upper : limb->end, &knee_from_model);
        glm_vec3_normalize_to((vec3){end.rows[0][3], end.rows[1][3], end.rows[2][3]}, ends[i]);
    }
    glm_vec3_cross(ends[0], ends[1], axis);
    if (glm_vec3_norm2(axis) > glm_vec3_norm2(limb->hinge)) glm_vec3_copy(axis, limb->hinge);
}

bool skel_build_hinge(builder *with, const skel_clip *gait, skel_two_bone_ik *limb) {
    if (!gait) skel_pose_reset(with->poses[0], with->graph->skeleton);
    for (int probe = 0; probe < (gait ? PROBES : 1); probe++) {
        if (gait) sample_probe(gait, probe, with->poses[0]);
        probe_hinge(with->poses[0], with->graph->skeleton, limb);
    }
    return glm_vec3_norm(limb->hinge) > 0.1f;
}

/* The farthest of the foot's children, or else the foot itself. */
static void find_toe(const skel_skeleton *skeleton, int foot, vec3 out) {
    for (int joint = foot + 1; joint < skel_skeleton_joint_count(skeleton); joint++) {
        skel_transform rest = rest_of(skeleton, joint);
        if (parent_of(skeleton, joint) == foot && glm_vec3_norm2(rest.translation) > glm_vec3_norm2(out))
            glm_vec3_copy(rest.translation, out);
    }
}

bool skel_build_stride(builder *with, const skel_graph_node *plan, const leg_list *legs, float *out) {
    *out = !legs ? 1 : plan->stride == 0 ? 1.3f : plan->stride;
    return plan->stride == 0 || (plan->stride >= 1 && plan->stride <= 4) ||
           skel_build_fail(with, "the stride is a factor from 1 to 4, and cannot be %g", plan->stride);
}

/* ---- Feet ---- */

/* For capture whose rest pose does not stand: the joints that are low in a pose, each at the end of a long bone. */
static void add_low_joints(const skel_skeleton *skeleton, const skel_matrix *model, int hips, leg_list *legs) {
    const float height = model[hips].rows[1][3];
    for (int joint = hips + 1; joint < skel_skeleton_joint_count(skeleton) && legs->count < MOST_LEGS; joint++) {
        if (!is_above(skeleton, hips, joint)) continue;
        vec3 own, above;
        skel_matrix_apply(&model[joint], GLM_VEC3_ZERO, own);
        skel_matrix_apply(&model[parent_of(skeleton, joint)], GLM_VEC3_ZERO, above);
        if (!(own[1] < 0.4f * height && glm_vec3_distance(own, above) > 0.25f * height)) continue;
        int leg = 0;
        while (leg < legs->count && !is_above(skeleton, legs->limbs[leg].end, joint)) leg++;
        legs->limbs[leg].end = joint;
        legs->count += leg == legs->count;
    }
}

int skel_build_feet(builder *with, const skel_clip *gait, int hips, int32_t feet[MOST_LEGS]) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    feet[0] = skel_asset_body_joint(with->asset, SKEL_BODY_LEFT_FOOT);
    feet[1] = skel_asset_body_joint(with->asset, SKEL_BODY_RIGHT_FOOT);
    leg_list found = {0};
    add_feet(skeleton, gait, &found);
    if (found.count <= 2 && feet[0] != SKEL_NONE && feet[1] != SKEL_NONE) return 2;
    if (!found.count) {
        skel_matrix *model = BUILD_NEW(with, skel_matrix, skeleton->joint_count);
        if (!model || !skel_build_spend(with, 256 * (int64_t)skeleton->joint_count)) return SKEL_NONE;
        skel_clip_sample(gait, 0, with->poses[0]);
        skel_pose_to_model(with->poses[0], skeleton, model);
        add_low_joints(skeleton, model, hips, &found);
    }
    for (int i = 0; i < found.count; i++) feet[i] = found.limbs[i].end;
    return found.count;
}

/* ---- Legs ---- */

/* `feet` has only the ends of its limbs. */
static bool build_legs(builder *with, const skel_clip *gait, leg_list *feet, const leg_list **out) {
    skel_graph *graph = with->graph;
    const skel_skeleton *skeleton = graph->skeleton;
    leg_list *legs = BUILD_NEW(with, leg_list, 1);
    if (!legs || !skel_build_spend(with, 4 * (int64_t)MOST_LEGS * skeleton->nodes.count)) return false;
    for (int i = 0; i < feet->count; i++) {
        int chain[LONGEST_LEG];
        skel_two_bone_ik *limb = &feet->limbs[i];
        const int length = find_chain(skeleton, feet, limb->end, chain);
        if (!find_hip_and_knee(with, gait, chain, length, limb) || !skel_build_hinge(with, gait, limb)) continue;
        find_toe(skeleton, limb->end, legs->toes[legs->count]);
        const int above = parent_of(skeleton, limb->upper);
        legs->hips = legs->count ? common_ancestor(skeleton, legs->hips, above) : above;
        legs->limbs[legs->count++] = *limb;
        legs->joint_count = (uint32_t)larger(legs->joint_count, (uint32_t)limb->end + 1);
    }
    graph->leg_joints = (uint32_t)larger(graph->leg_joints, legs->joint_count);
    *out = legs->count ? legs : NULL;
    return true;
}

bool skel_build_legs(builder *with, const graph_clip *clips, int clip_count, const leg_list **out) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    leg_list feet = {0};
    const skel_clip *gait = NULL;
    if (!skel_build_spend(with, (int64_t)clip_count * skeleton->nodes.count)) return false;
    for (const graph_clip *each = clips; each < clips + clip_count; each++) {
        if (each->is_free) continue;
        add_feet(skeleton, each->clip, &feet);
        if (!gait && feet.count) gait = each->clip;
    }
    return build_legs(with, gait, &feet, out);
}

bool skel_build_legs_above(builder *with, const skel_clip *gait, const int32_t *feet, int count, const leg_list **out) {
    leg_list ends = {.count = count};
    for (int i = 0; i < count; i++) ends.limbs[i].end = feet[i];
    return build_legs(with, gait, &ends, out);
}
