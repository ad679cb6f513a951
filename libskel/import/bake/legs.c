#include "bake/legs.h"

#include "document/bind_pose.h"

/* About this many vertices show a model's shape. With more feet than this, it is a crowd or scenery. */
enum { POINTS_LOOKED_AT = 8192, MOST_FEET = 128 };

/* Shares of the height from which a limb hangs. A sole is below the first, and an ankle, but no knee, below the second.
 */
static const float highest_sole = 0.15f, highest_ankle = 0.36f;

/* Without skin there is no bind pose, and the rest pose may be in the middle of a stride. */
static const float highest_bare_sole = 0.3f;

/* Shares of the body's height: a leg hangs from at least the first, and has no part above the second. */
static const float lowest_hip = 0.2f, highest_foot = 0.75f;

/* One joint, standing. */
typedef struct part {
    skel_matrix model;
    box own, branch; /* the vertices that it moves most, or else its origin; and all of those from it down */
    float hip;       /* the height of the highest joint from it up */
    float crown;     /* and of the highest that counts from it down */
    bool has_branch; /* something below it counts */
    int32_t toe;     /* of an ankle: its lowest end, plus one */
} part;

typedef struct body {
    const rig *joints;
    part *parts;
    bool has_skin;
    float ground, height;
} body;

static float height_of(const part *joint) {
    return joint->model.rows[1][3];
}

static float bottom_of(const box *of) {
    return of->corners[0][1];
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
    const bool uses_bind_pose = is_bound_upright(joints->doc, bound);
    for (uint32_t i = 0; i < joints->joint_count; i++) {
        const uint32_t node = joints->sources[i];
        part *own = &self->parts[i];
        *own = (part){uses_bind_pose ? bound[node].model : joints->doc->nodes.items[node].model_from_rest, box_empty(),
                      box_empty(), .crown = -INFINITY};
        own->hip =
            fmaxf(height_of(own), joints->parents[i] == SKEL_NONE ? -INFINITY : self->parts[joints->parents[i]].hip);
    }
}

static void add_skin(body *self, const doc_instance *instance, size_t stride) {
    const doc_mesh *mesh = self->joints->doc->meshes.items[instance->mesh];
    for (size_t vertex = 0; vertex < mesh->vertex_points.count; vertex += stride) {
        const uint32_t point = mesh->vertex_points.items[vertex];
        const uint32_t heaviest = mesh->first_influence ? mesh->influences[mesh->first_influence[point]].entry : 0;
        const fixed_node attached = rig_attach(self->joints, &instance->entries[heaviest]);
        if (attached.joint == SKEL_NONE) continue;
        vec3 at;
        skel_matrix_apply(&attached.joint_from_node, mesh->points[point], at);
        skel_matrix_apply(&self->parts[attached.joint].model, at, at);
        box_add(&self->parts[attached.joint].own, at);
        self->has_skin = true;
    }
}

/* A moving prop is no part of a body that has bones. */
static void add_flesh(load *ld, body *self) {
    const document *doc = self->joints->doc;
    size_t vertices = 0;
    FOR_LIST (const doc_instance, instance, doc->instances)
        vertices += doc->meshes.items[instance->mesh]->vertex_points.count;
    FOR_LIST (const doc_instance, instance, doc->instances)
        if (!doc->nodes.items[instance->node].is_hidden) add_skin(self, instance, (vertices / POINTS_LOOKED_AT) | 1);
    load_tick(ld, 100 * (POINTS_LOOKED_AT + doc->instances.count));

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
        if (box_is_empty(&own->branch)) continue;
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
}

/* ---- Its feet ---- */

/* An IK control hangs from the root, on the ground. So may a foot, but then it carries skin. */
static bool is_sole(const body *self, const part *end) {
    const float hip = end->hip - self->ground, sole = bottom_of(&end->own) - self->ground;
    if (end->has_branch || box_is_empty(&end->own) || !(self->height > 0)) return false;
    if (end->own.corners[1][1] - self->ground > highest_foot * self->height) return false;
    if (self->has_skin) return sole < highest_sole * fmaxf(hip, lowest_hip * self->height);
    return hip > lowest_hip * self->height && sole < highest_bare_sole * hip;
}

static int32_t ankle_above(const body *self, int32_t joint) {
    const float highest = self->ground + highest_ankle * (self->parts[joint].hip - self->ground);
    for (int32_t parent; (parent = self->joints->parents[joint]) != SKEL_NONE && self->parts[parent].crown < highest;)
        joint = parent;
    return joint;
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
    if (!box_is_empty(&own->own) && skel_matrix_invert(&own->model, &joint_from_model)) {
        bottom_centre(&own->own, at);
        skel_matrix_apply(&joint_from_model, at, point.offset);
    }
    if (self->has_skin) point.height = at[1] - bottom_of(&self->parts[ankle].branch);
    return point;
}

static void add_feet(load *ld, const body *self, legs *found) {
    int32_t ankles[MOST_FEET], count = 0;
    for (int32_t i = 0; i < (int32_t)self->joints->joint_count; i++) {
        if (!is_sole(self, &self->parts[i])) continue;
        const int32_t joint = ankle_above(self, i);
        part *ankle = &self->parts[joint];
        if (!ankle->toe && count == MOST_FEET) return;
        if (!ankle->toe) ankles[count++] = joint;
        if (!ankle->toe || bottom_of(&self->parts[i].own) < bottom_of(&self->parts[ankle->toe - 1].own))
            ankle->toe = i + 1;
    }
    for (int32_t i = 0; i < count; i++) {
        const part *ankle = &self->parts[ankles[i]];
        bool is_foot = true;
        for (int32_t k = 0; k < count; k++) is_foot &= !stands_on(&ankle->branch, &self->parts[ankles[k]].branch);
        found->length = fmaxf(found->length, ankle->hip - self->ground);
        const foot made = {ankles[i],
                           {point_under(self, ankles[i], ankles[i]), point_under(self, ankle->toe - 1, ankles[i])}};
        if (is_foot) LIST_ADD(ld, found->feet, made);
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
    add_feet(ld, &self, &found);
    found.length = fmaxf(found.length, lowest_hip * self.height);
    found.has_skin = self.has_skin;
    found.stands_on_origin = fabsf(self.ground) < highest_sole * found.length;
    found.feet.items = load_end_scratch(ld, begun, found.feet.items, found.feet.count * sizeof(foot));
    found.feet.capacity = found.feet.count;
    return found;
}
