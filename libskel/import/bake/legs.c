#include "bake/legs.h"

#include "evaluate/bind_pose.h"

/* With more feet than this, a model is a crowd or scenery. */
enum { MOST_FEET = 128 };

/* Shares of the height from which a limb hangs. In a bind pose, a sole is below the first and the hem of a cloak is
 * not; any other pose may be in the middle of a stride. An ankle is below the last, and a knee is not. */
static const float highest_bound_sole = 0.06f, highest_sole = 0.3f, highest_ankle = 0.36f;

/* Shares of the body's height: a leg hangs from at least the first, and has no part above the second. */
static const float lowest_hip = 0.2f, highest_foot = 0.75f;

/* One joint, standing. */
typedef struct part {
    skel_matrix model;
    box own, branch; /* the vertices that it moves most, or else its origin; and all of those from it down */
    float hip;       /* the height of the highest joint from it up */
    float crown;     /* and of the highest that counts from it down */
    float reach;     /* the length of the bones that lead to it */
    int32_t depth;   /* and their number */
    bool is_sole;
    bool has_branch; /* something below it counts */
    int32_t toe;     /* of an ankle: its lowest end, plus one */
} part;

typedef struct body {
    const rig *joints;
    part *parts;
    bool has_skin, is_bound;
    float ground, height;
} body;

static float height_of(const part *joint) {
    return joint->model.rows[1][3];
}

static float bottom_of(const box *of) {
    return of->corners[0][1];
}

static float distance_between(const part *a, const part *b) {
    vec3 way;
    for (int i = 0; i < 3; i++) way[i] = a->model.rows[i][3] - b->model.rows[i][3];
    return glm_vec3_norm(way);
}

/* ---- The standing body ---- */

/* Some exporters bind a model lying down, and stand it up with a node. */
static bool is_bound_upright(const document *doc, const plan_joint *bound) {
    float along = 0, across = 0;
    for (size_t i = 0; i < doc->nodes.count; i++) {
        if (!bound[i].is_bound) continue;
        const float *at_bind = bound[i].model.rows[1], *at_rest = doc->nodes.items[i].model_from_rest.rows[1];
        along += glm_vec3_dot(in(at_bind), in(at_rest));
        across += glm_vec3_norm(in(at_bind)) * glm_vec3_norm(in(at_rest));
    }
    return along > 0.5f * across;
}

static void stand_up(load *ld, body *self) {
    const rig *joints = self->joints;
    const plan_joint *bound = document_bind_pose(ld, joints->doc);
    self->is_bound = is_bound_upright(joints->doc, bound);
    for (uint32_t i = 0; i < joints->joint_count; i++) {
        const uint32_t node = joints->sources[i];
        part *own = &self->parts[i];
        *own = (part){self->is_bound ? bound[node].model : joints->doc->nodes.items[node].model_from_rest, box_empty(),
                      box_empty(), .crown = -INFINITY};
        own->hip = height_of(own);
        if (joints->parents[i] == SKEL_NONE) continue;
        const part *parent = &self->parts[joints->parents[i]];
        own->hip = fmaxf(own->hip, parent->hip);
        own->reach = parent->reach + distance_between(own, parent);
        own->depth = parent->depth + 1;
    }
}

static void add_vertex(void *context, const doc_entry *heaviest, const float *point) {
    body *self = context;
    const fixed_node attached = rig_attach(self->joints, heaviest);
    if (attached.joint == SKEL_NONE) return;
    vec3 at;
    skel_matrix_apply(&attached.joint_from_node, point, at);
    skel_matrix_apply(&self->parts[attached.joint].model, at, at);
    box_add(&self->parts[attached.joint].own, (vec3s){{at[0], at[1], at[2]}});
    self->has_skin = true;
}

/* A moving prop is no part of a body that has bones. */
static void add_flesh(load *ld, body *self) {
    const document *doc = self->joints->doc;
    document_visit_flesh(ld, doc, add_vertex, self);

    bool *is_in_body = NEW(ld, bool, self->joints->joint_count), has_bones = false;
    FOR_LIST (const doc_node, node, doc->nodes) has_bones |= node->is_bone;
    for (uint32_t i = 0; i < self->joints->joint_count; i++) {
        const int32_t parent = self->joints->parents[i];
        const bool is_bone = doc->nodes.items[self->joints->sources[i]].is_bone;
        is_in_body[i] = !has_bones || is_bone || (self->has_skin && parent != SKEL_NONE && is_in_body[parent]);
        part *own = &self->parts[i];
        if (!self->has_skin) box_add_moved(&own->own, &(box){0}, &own->model);
        if (!is_in_body[i]) own->own = box_empty();
    }
}

static void measure(body *self) {
    box all = box_empty();
    for (uint32_t i = self->joints->joint_count; i-- > 0;) {
        part *own = &self->parts[i];
        box_merge(&own->branch, &own->own);
        if (box_is_empty(own->branch)) continue;
        box_merge(&all, &own->own);
        own->crown = fmaxf(own->crown, height_of(own));
        if (self->joints->parents[i] == SKEL_NONE) continue;
        part *parent = &self->parts[self->joints->parents[i]];
        box_merge(&parent->branch, &own->branch);
        parent->crown = fmaxf(parent->crown, own->crown);
        parent->has_branch = true;
    }
    self->ground = bottom_of(&all);
    self->height = all.corners[1][1] - self->ground;
    /* What is a little below the origin is the point of a weapon, in the floor. */
    if (self->ground < 0 && self->ground > -lowest_hip * self->height) self->ground = 0;
}

/* ---- Its feet ---- */

/* An IK control hangs from the root, on the ground. So may a foot, but then it carries skin. */
static bool is_sole(const body *self, const part *end) {
    const float hip = end->hip - self->ground, sole = bottom_of(&end->own) - self->ground;
    if (end->has_branch || box_is_empty(end->own) || !(self->height > 0)) return false;
    if (end->own.corners[1][1] - self->ground > highest_foot * self->height) return false;
    if (!self->has_skin) return hip > lowest_hip * self->height && sole < highest_sole * hip;
    return sole < (self->is_bound ? highest_bound_sole : highest_sole) * fmaxf(hip, lowest_hip * self->height);
}

static float ankle_limit(const body *self, const part *end) {
    return highest_ankle * fmaxf(end->hip - self->ground, lowest_hip * self->height);
}

/* In a stride, a foot may be up in the air, so its joints are told by how near they are to its end. */
static int32_t ankle_above(const body *self, int32_t joint) {
    const part *end = &self->parts[joint];
    const float limit = ankle_limit(self, end), highest = (self->is_bound ? self->ground : height_of(end)) + limit;
    for (int32_t above; (above = self->joints->parents[joint]) != SKEL_NONE; joint = above) {
        const part *parent = &self->parts[above];
        if (!(parent->crown < highest) || (!self->is_bound && distance_between(parent, end) > limit)) break;
    }
    return joint;
}

static bool is_ankle(const body *self, const part *joint) {
    return !self->is_bound || height_of(joint) < self->ground + ankle_limit(self, joint);
}

/* The end of a leg that is lifted high is known by the other leg, which is built alike. */
static bool is_lifted_sole(const body *self, const part *end, const part *sole) {
    return !self->is_bound && !end->has_branch && !box_is_empty(end->own) && end->depth == sole->depth &&
           fabsf(end->reach - sole->reach) < 0.01f * (sole->hip - self->ground);
}

static void find_soles(body *self) {
    const part *lowest = NULL, *end = self->parts + self->joints->joint_count;
    for (part *each = self->parts; each < end; each++) {
        each->is_sole = is_sole(self, each);
        if (each->is_sole && (!lowest || bottom_of(&each->own) < bottom_of(&lowest->own))) lowest = each;
    }
    for (part *each = self->parts; lowest && each < end; each++) each->is_sole |= is_lifted_sole(self, each, lowest);
}

static void bottom_centre(const box *of, vec3 out) {
    glm_vec3_center(in(of->corners[0]), in(of->corners[1]), out);
    out[1] = bottom_of(of);
}

/* Whether a limb ends on top of a foot that is not its child, as a shin does where the foot is an IK target. */
static bool stands_on(const box *limb, const box *below) {
    vec3 end;
    bottom_centre(limb, end);
    const float thickness = below->corners[1][1] - bottom_of(below);
    return end[1] > bottom_of(below) + 0.1f * thickness && end[0] >= below->corners[0][0] &&
           end[0] <= below->corners[1][0] && end[2] >= below->corners[0][2] && end[2] <= below->corners[1][2];
}

static sole_point point_under(const body *self, int32_t joint, int32_t ankle) {
    const part *own = &self->parts[joint];
    sole_point point = {.joint = joint};
    skel_matrix joint_from_model;
    vec3 at = {0, height_of(own), 0};
    if (!box_is_empty(own->own) && skel_matrix_invert(&own->model, &joint_from_model)) {
        bottom_centre(&own->own, at);
        skel_matrix_apply(&joint_from_model, at, point.offset);
    }
    if (self->has_skin) point.height = at[1] - bottom_of(&self->parts[ankle].branch);
    return point;
}

static void add_feet(load *ld, const body *self, legs *found) {
    int32_t ankles[MOST_FEET], count = 0;
    for (int32_t i = 0; i < (int32_t)self->joints->joint_count; i++) {
        if (!self->parts[i].is_sole) continue;
        const int32_t joint = ankle_above(self, i);
        part *ankle = &self->parts[joint];
        if (!ankle->toe && count == MOST_FEET) return;
        if (!ankle->toe) ankles[count++] = joint;
        if (!ankle->toe || bottom_of(&self->parts[i].own) < bottom_of(&self->parts[ankle->toe - 1].own))
            ankle->toe = i + 1;
    }
    /* A leg may be one stiff piece from the hip down. Beside true ankles, such a piece is a sword or a shin. */
    bool has_ankles = false;
    for (int32_t i = 0; i < count; i++) has_ankles |= is_ankle(self, &self->parts[ankles[i]]);
    for (int32_t i = 0; i < count; i++) {
        const part *ankle = &self->parts[ankles[i]];
        bool is_foot = !has_ankles || is_ankle(self, ankle);
        for (int32_t k = 0; k < count; k++) is_foot &= !stands_on(&ankle->branch, &self->parts[ankles[k]].branch);
        if (!is_foot) continue;
        found->length = fmaxf(found->length, ankle->hip - self->ground);
        const foot made = {ankles[i],
                           {point_under(self, ankles[i], ankles[i]), point_under(self, ankle->toe - 1, ankles[i])}};
        LIST_ADD(ld, found->feet, made);
    }
}

legs legs_of(load *ld, const rig *joints) {
    legs found = {.forward = joints->doc->is_left_handed ? -1 : 1};
    if (!joints->doc->clips.count) return found;
    const scratch_mark begun = load_begin_scratch(ld);
    body self = {.joints = joints, .parts = NEW_RAW(ld, part, joints->joint_count)};
    stand_up(ld, &self);
    add_flesh(ld, &self);
    measure(&self);
    find_soles(&self);
    add_feet(ld, &self, &found);
    found.length = fmaxf(found.length, lowest_hip * self.height);
    found.has_skin = self.has_skin;
    found.stands_on_origin = fabsf(self.ground) < 2 * highest_bound_sole * found.length;
    found.feet.items = load_end_scratch(ld, begun, found.feet.items, found.feet.count * sizeof(foot));
    found.feet.capacity = found.feet.count;
    return found;
}
