/* The size of what a clip moves.
 *
 * One box around it all would let a bird on the horizon, or a turning sky, loosen the tolerance of the character in
 * front. So it is measured body by body, and characters count before scenery. A body is a skeleton, a mesh that morphs,
 * or any other moving node with the nodes below it. */
#include "bake/lane.h"

/* In metres. Anything smaller is a point. */
static const float least_size = 1e-6f;

typedef struct body {
    int32_t top; /* of the body that a joint belongs to */
    bool moves, is_skeleton;
    box joints, carried; /* at its top: around its moving joints, and around those of them that carry vertices */
} body;

static float longest_side(const box *of) {
    if (box_is_empty(*of)) return 0;
    vec3 sides;
    glm_vec3_sub(in(of->corners[1]), in(of->corners[0]), sides);
    return glm_vec3_max(sides);
}

static void join_body(const rig *joints, const lane *lanes, body *bodies, uint32_t joint) {
    const body *parent = joints->parents[joint] == SKEL_NONE ? NULL : &bodies[joints->parents[joint]];
    body *own = &bodies[joint];
    *own = (body){.moves = lanes[joint].motion || (parent && parent->moves),
                  .is_skeleton = joints->doc->nodes.items[joints->sources[joint]].is_bone,
                  .joints = box_empty(),
                  .carried = box_empty()};
    const bool continues = parent && parent->is_skeleton == own->is_skeleton && (own->is_skeleton || parent->moves);
    own->top = continues ? parent->top : (int32_t)joint;
    if (!own->moves) return;
    const payload *carried = &joints->payloads[joint];
    box_merge(&bodies[own->top].joints, &carried->at_rest);
    if (carried->has_vertices) box_merge(&bodies[own->top].carried, &carried->at_rest);
}

float size_of_clip(load *ld, const rig *joints, const lane *lanes) {
    body *bodies = NEW_RAW(ld, body, joints->joint_count);
    for (uint32_t i = 0; i < joints->joint_count; i++) join_body(joints, lanes, bodies, i);
    float of_characters = 0, of_scenery = 0;
    for (const body *each = bodies; each < bodies + joints->joint_count; each++) {
        float *largest = each->is_skeleton ? &of_characters : &of_scenery;
        *largest = fmaxf(*largest, longest_side(box_is_empty(each->carried) ? &each->joints : &each->carried));
    }
    RELEASE(ld, bodies, joints->joint_count);
    for (size_t i = 0; i < joints->tracks.count; i++)
        if (lanes[joints->joint_count + i].motion)
            of_characters = fmaxf(of_characters, longest_side(&joints->tracks.items[i].at_rest));
    return of_characters > least_size ? of_characters : of_scenery > least_size ? of_scenery : 1;
}
