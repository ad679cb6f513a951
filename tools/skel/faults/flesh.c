#include "flesh.h"

#include "base/allocate.h"

#include <skel/body.h>
#include <stdlib.h>

/* A vertex counts for its heaviest joint, and for any with this weight. */
static const float least_weight = 0.3f;

/* About this many vertices show a model's shape. */
enum { VERTICES_LOOKED_AT = 20000 };

static void hull_add(hull *self, vec3s point) {
    for (int i = 0; i < HULL_POINTS; i++) {
        const float sign = i & 1 ? 1 : -1;
        vec3s way = {{sign, i & 2 ? 1 : -1, i & 4 ? 1 : -1}};
        for (int axis = 0; i >= 8 && axis < 3; axis++) way.raw[axis] = axis == (i - 8) / 2 ? sign : 0;
        if (!self->count || glms_vec3_dot(point, way) > glms_vec3_dot(self->points[i], way)) self->points[i] = point;
    }
    self->count = HULL_POINTS;
}

/* A track may show a node that is hidden at rest. */
static bool *hidden_nodes(const skel_skeleton *skeleton) {
    bool *is_hidden = NEW(bool, skel_skeleton_node_count(skeleton));
    for (int i = 0; i < skel_skeleton_node_count(skeleton); i++)
        is_hidden[i] = !skel_skeleton_node(skeleton, i).visible;
    for (int i = 0; i < skel_skeleton_track_count(skeleton); i++) {
        const skel_track track = skel_skeleton_track(skeleton, i);
        if (track.kind == SKEL_TRACK_VISIBILITY && track.owner != SKEL_NONE) is_hidden[track.owner] = false;
    }
    for (int i = 0; i < skel_skeleton_node_count(skeleton); i++) {
        const int parent = skel_skeleton_node(skeleton, i).parent;
        is_hidden[i] |= parent != SKEL_NONE && is_hidden[parent];
    }
    return is_hidden;
}

static void add_vertex(flesh *self, const skel_skin *skin, uint32_t entry, const float *position) {
    const int joint = skel_skin_joint(skin, (int)entry);
    const skel_matrix joint_from_mesh = skel_skin_joint_from_mesh(skin, (int)entry);
    if (joint != SKEL_NONE)
        hull_add(&self->hulls[joint], point_moved(&joint_from_mesh, (vec3s){{position[0], position[1], position[2]}}));
}

static void add_mesh(flesh *self, const skel_skin *skin, skel_mesh_data mesh, int stride) {
    for (int v = 0; v < mesh.vertex_count; v += stride) {
        const float *position = mesh.positions + 3 * (size_t)v;
        if (!mesh.influences) add_vertex(self, skin, 0, position);
        for (uint32_t i = mesh.influences ? mesh.first_influence[v] : 0;
             mesh.influences && i < mesh.first_influence[v + 1]; i++)
            if (i == mesh.first_influence[v] || mesh.influences[i].weight >= least_weight)
                add_vertex(self, skin, mesh.influences[i].entry, position);
    }
}

/* Returns whether any joint has got a hull. */
static bool add_meshes(flesh *self, const skel_asset *asset) {
    bool *is_hidden = hidden_nodes(self->skeleton), has_skin = false;
    for (int i = 0; i < skel_asset_instance_count(asset); i++) {
        const skel_instance instance = skel_asset_instance(asset, i);
        const skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(asset, instance.mesh));
        if (!is_hidden[instance.node] && skel_skin_moves(instance.skin))
            add_mesh(self, instance.skin, mesh, (mesh.vertex_count / VERTICES_LOOKED_AT) | 1);
    }
    free(is_hidden);
    for (int joint = 0; joint < self->joint_count; joint++) has_skin |= self->hulls[joint].count > 0;
    return has_skin;
}

static void add_place(flesh *self, const skel_matrix *at_rest, int joint, vec3s in_model) {
    skel_matrix joint_from_model;
    if (joint != SKEL_NONE && skel_matrix_invert(&at_rest[joint], &joint_from_model))
        hull_add(&self->hulls[joint], point_moved(&joint_from_model, in_model));
}

static vec3s node_at_rest(const flesh *self, const skel_matrix *at_rest, int node) {
    const skel_matrix model_from_node = skel_skeleton_model_from_node(self->skeleton, node, at_rest);
    return matrix_column(&model_from_node, 3);
}

static void add_bones(flesh *self, const skel_matrix *at_rest, int hips) {
    /* A capture may start metres from the root above its hips, and the way there is no part of the body. */
    bool *is_in_body = hips != SKEL_NONE && hips < self->joint_count ? flesh_branch(self, hips) : NULL;
    for (int i = 0; i < skel_skeleton_node_count(self->skeleton); i++) {
        const skel_node node = skel_skeleton_node(self->skeleton, i);
        if (is_in_body && (node.joint == SKEL_NONE || !is_in_body[node.joint])) continue;
        add_place(self, at_rest, node.joint, node_at_rest(self, at_rest, i));
        if (node.joint == i && i != hips && node.parent != SKEL_NONE &&
            skel_skeleton_node(self->skeleton, node.parent).is_bone)
            add_place(self, at_rest, node.parent, node_at_rest(self, at_rest, i));
    }
    free(is_in_body);
}

/* Gives a node that has no shape of its own that of a ball. */
static void add_ball(flesh *self, const skel_matrix *at_rest, int node, float radius) {
    for (int i = 0; i < 6; i++) {
        vec3s at = node_at_rest(self, at_rest, node);
        at.raw[i / 2] += i & 1 ? radius : -radius;
        add_place(self, at_rest, skel_skeleton_node(self->skeleton, node).joint, at);
    }
}

/* Of what the last bone of a chain carries: a head is larger than a fingertip, and so is the bone before it. */
static float tip_radius(const flesh *self, const skel_matrix *at_rest, int joint) {
    const int parent = parent_of(self, joint);
    const float bone = parent == SKEL_NONE
                           ? 0
                           : glms_vec3_distance(matrix_column(&at_rest[joint], 3), matrix_column(&at_rest[parent], 3));
    return fminf(self->size / 20, bone > 0 ? bone / 2 : INFINITY);
}

static float size_of(const flesh *self, const skel_matrix *at_rest) {
    box all = box_empty();
    for (int joint = 0; joint < self->joint_count; joint++)
        for (int i = 0; i < self->hulls[joint].count; i++)
            box_add(&all, point_moved(&at_rest[joint], self->hulls[joint].points[i]));
    const float size = glms_vec3_max(glms_vec3_sub(all.max, all.min));
    return size > 0 ? size : 1;
}

flesh flesh_of(const skel_asset *asset) {
    flesh self = {.skeleton = skel_asset_skeleton(asset)};
    self.joint_count = skel_skeleton_joint_count(self.skeleton);
    self.hulls = NEW(hull, self.joint_count);
    self.shows = NEW(bool, self.joint_count);
    self.pose = allocated(skel_pose_create(self.skeleton, NULL));
    skel_matrix *at_rest = NEW(skel_matrix, self.joint_count);
    skel_pose_to_model(self.pose, self.skeleton, at_rest);

    const bool has_skin = add_meshes(&self, asset);
    if (!has_skin) add_bones(&self, at_rest, skel_asset_body_joint(asset, SKEL_BODY_HIPS));
    self.size = size_of(&self, at_rest);
    /* A camera or a light moves the whole picture. */
    for (int i = 0; i < skel_asset_camera_count(asset); i++)
        add_ball(&self, at_rest, skel_asset_camera(asset, i)->node, self.size / 2);
    for (int i = 0; i < skel_asset_light_count(asset); i++)
        add_ball(&self, at_rest, skel_asset_light(asset, i)->node, self.size / 2);
    for (int joint = self.joint_count; joint-- > 0;) {
        const hull *own = &self.hulls[joint];
        if (!has_skin && own->count && !self.shows[joint] && glms_vec3_eqv(own->points[0], own->points[7]))
            add_ball(&self, at_rest, joint, tip_radius(&self, at_rest, joint));
        self.shows[joint] |= own->count > 0;
        if (parent_of(&self, joint) != SKEL_NONE) self.shows[parent_of(&self, joint)] |= self.shows[joint];
    }
    free(at_rest);
    return self;
}

void flesh_free(flesh *self) {
    free(self->hulls);
    free(self->shows);
    skel_pose_free(self->pose);
}

skel_matrix *flesh_pose(const flesh *self, const skel_clip *clip, float seconds) {
    skel_matrix *model_from_joint = NEW(skel_matrix, self->joint_count);
    skel_clip_sample(clip, seconds, self->pose);
    skel_pose_to_model(self->pose, self->skeleton, model_from_joint);
    return model_from_joint;
}

bool *flesh_branch(const flesh *self, int top) {
    bool *is_in = NEW(bool, self->joint_count);
    is_in[top] = true;
    for (int joint = top + 1; joint < self->joint_count; joint++)
        is_in[joint] = parent_of(self, joint) != SKEL_NONE && is_in[parent_of(self, joint)];
    return is_in;
}

/* With M the joint's matrix and P its parent's, all that it carries would go through P * other * M^-1. */
float flesh_shift(const flesh *self, const skel_matrix *model_from_joint, int joint, const skel_transform *other) {
    skel_matrix undo, move = skel_matrix_from_transform(other);
    if (!skel_matrix_invert(&model_from_joint[joint], &undo)) return 0;
    move = skel_matrix_multiply(&move, &undo);
    if (parent_of(self, joint) != SKEL_NONE)
        move = skel_matrix_multiply(&model_from_joint[parent_of(self, joint)], &move);
    bool *is_carried = flesh_branch(self, joint);
    float farthest = 0;
    for (int below = joint; below < self->joint_count; below++) {
        for (int i = 0; is_carried[below] && i < self->hulls[below].count; i++) {
            const vec3s at = point_moved(&model_from_joint[below], self->hulls[below].points[i]);
            farthest = fmaxf(farthest, glms_vec3_distance(at, point_moved(&move, at)));
        }
    }
    free(is_carried);
    return farthest;
}
