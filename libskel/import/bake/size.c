#include "bake/lane.h"

/* In metres. Anything smaller is a point. */
static const float least_size = 1e-6f;

static int kind_of(const rig *joints, uint32_t joint) {
    return joints->doc->nodes.items[joints->sources[joint]].is_bone ? OF_CHARACTERS : OF_SCENERY;
}

static float longest_side(box of) {
    if (box_is_empty(of)) return 0;
    vec3 sides;
    glm_vec3_sub(of.corners[1], of.corners[0], sides);
    return glm_vec3_max(sides);
}

body_size size_of_joint(const rig *joints, uint32_t joint) {
    const payload *own = &joints->payloads[joint];
    return (body_size){own->at_rest, own->has_vertices ? own->at_rest : box_empty(), {0}};
}

static void join_body(const body_size *part, body_size *to) {
    box_merge(&to->joints, &part->joints);
    box_merge(&to->carried, &part->carried);
    for (int kind = 0; kind < BODY_KINDS; kind++) to->below[kind] = fmaxf(to->below[kind], part->below[kind]);
}

static void add_whole_body(const body_size *body, int kind, float largest[BODY_KINDS]) {
    largest[kind] = fmaxf(largest[kind], longest_side(box_is_empty(body->carried) ? body->joints : body->carried));
    for (int i = 0; i < BODY_KINDS; i++) largest[i] = fmaxf(largest[i], body->below[i]);
}

void size_add_child(const rig *joints, uint32_t child, const body_size *size, body_size *to) {
    if (kind_of(joints, child) == kind_of(joints, (uint32_t)joints->parents[child]))
        join_body(size, to);
    else
        add_whole_body(size, kind_of(joints, child), to->below);
}

typedef struct member {
    uint32_t top; /* the lane at which its body starts */
    bool moves;
    body_size size; /* of that body, if it is the top */
} member;

static void add_member(const lane_set *set, member *members, uint32_t at) {
    const lane *own = &set->lanes[at];
    const member *parent = own->parent == SKEL_NONE ? NULL : &members[own->parent];
    const int kind = kind_of(set->joints, own->index);
    const bool continues = parent && kind_of(set->joints, set->lanes[own->parent].index) == kind &&
                           (kind == OF_CHARACTERS || parent->moves);
    members[at] = (member){
        continues ? parent->top : at, own->motion || (parent && parent->moves), {box_empty(), box_empty(), {0}}};
    if (!members[at].moves) return;
    const body_size size = set->subtrees ? set->subtrees[own->index].size : size_of_joint(set->joints, own->index);
    join_body(&size, &members[members[at].top].size);
}

float size_of_clip(load *ld, const lane_set *set) {
    const rig *joints = set->joints;
    member *members = NEW_RAW(ld, member, set->joint_count);
    float largest[BODY_KINDS] = {0};
    for (uint32_t i = 0; i < set->joint_count; i++) add_member(set, members, i);
    for (uint32_t i = 0; i < set->joint_count; i++)
        if (members[i].top == i) add_whole_body(&members[i].size, kind_of(joints, set->lanes[i].index), largest);
    RELEASE(ld, members, set->joint_count);
    for (size_t i = 0; i < joints->tracks.count; i++)
        if (set->lanes[set->joint_count + i].motion)
            largest[OF_CHARACTERS] = fmaxf(largest[OF_CHARACTERS], longest_side(joints->tracks.items[i].at_rest));
    return largest[OF_CHARACTERS] > least_size ? largest[OF_CHARACTERS]
           : largest[OF_SCENERY] > least_size  ? largest[OF_SCENERY]
                                               : 1;
}
