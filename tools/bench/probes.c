#include "probes.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef struct probes {
    vec3 *points;
    int count;
} probes;

/* Three for each matrix, one along each of its axes. Frees the matrices. */
static probes probe_joints(skel_matrix *model_from_joint, int count) {
    probes out = {NEW(vec3, 3 * count), 3 * count};
    for (int i = 0; i < out.count; i++) {
        out.points[i][i % 3] = PEER_PROBE_DISTANCE;
        skel_matrix_apply(&model_from_joint[i / 3], out.points[i], out.points[i]);
    }
    free(model_from_joint);
    return out;
}

static probes probe_pose(const peer_rig *data, const skel_transform *local_pose) {
    skel_matrix *matrices = NEW(skel_matrix, data->joint_count);
    for (int joint = 0; joint < data->joint_count; joint++) {
        int parent = data->parents[joint];
        skel_matrix local = skel_matrix_from_transform(&local_pose[joint]);
        matrices[joint] = parent == SKEL_NONE ? local : skel_matrix_multiply(&matrices[parent], &local);
    }
    return probe_joints(matrices, data->joint_count);
}

static probes read_pose(const peer_rig *data, contender who, peer_pose pose) {
    skel_transform *joints = NEW(skel_transform, data->joint_count);
    who.side->read_pose(who.player, pose, joints);
    probes out = probe_pose(data, joints);
    free(joints);
    return out;
}

static probes read_palette(const peer_rig *data, contender who, int character) {
    int count = peer_palette_size(data);
    skel_matrix *matrices = NEW(skel_matrix, count);
    who.side->read_palette(who.player, character, matrices);
    for (int entry = 0; entry < data->entry_count; entry++) {
        skel_matrix mesh_from_joint;
        skel_matrix_invert(&data->joint_from_mesh[entry], &mesh_from_joint);
        matrices[entry] = skel_matrix_multiply(&matrices[entry], &mesh_from_joint);
    }
    return probe_joints(matrices, count);
}

/* Each vertex, and a point along its normal. */
static probes read_vertices(const peer_rig *data, contender who) {
    int count = data->mesh.vertex_count;
    probes out = {NEW(vec3, 2 * count), 2 * count};
    vec3 *positions = out.points, *tips = out.points + count;
    who.side->read_vertices(who.player, *positions, *tips);
    for (int v = 0; v < count; v++) {
        glm_vec3_scale_as(tips[v], PEER_PROBE_DISTANCE, tips[v]);
        glm_vec3_add(tips[v], positions[v], tips[v]);
    }
    return out;
}

static probes read_output(const peer_rig *data, output what, int character, contender who) {
    switch (what) {
    case OUTPUT_SAMPLED_POSE: return read_pose(data, who, PEER_POSE_A);
    case OUTPUT_BLENDED_POSE: return read_pose(data, who, PEER_POSE_BLENDED);
    case OUTPUT_PALETTE: return read_palette(data, who, character);
    default: return read_vertices(data, who);
    }
}

/* Frees both. NaN is infinitely far from everything. */
static double largest_distance(probes a, probes b) {
    double largest = 0;
    for (int i = 0; i < a.count; i++) {
        double distance = glm_vec3_distance(a.points[i], b.points[i]);
        largest = isnan(distance) ? INFINITY : fmax(largest, distance);
    }
    free(a.points);
    free(b.points);
    return largest;
}

double output_distance(const peer_rig *data, output what, int character, contender a, contender b) {
    return largest_distance(read_output(data, what, character, a), read_output(data, what, character, b));
}

static probes probe_frame(const peer_rig *data, const skel_transform *frames, int frame) {
    return probe_pose(data, frames + (size_t)frame * (size_t)data->joint_count);
}

double sampling_error(const peer_rig *data, contender who) {
    double error = 0;
    for (int i = 0; i < data->clip_count; i++) {
        const peer_clip *clip = &data->clips[i];
        for (int frame = 0; frame < clip->frame_count; frame++) {
            who.side->sample(who.player, 0, i, peer_frame_time(clip, frame), PEER_POSE_A);
            error = fmax(error,
                         largest_distance(read_pose(data, who, PEER_POSE_A), probe_frame(data, clip->frames, frame)));
        }
    }
    return error;
}

static double size_at_rest(const peer_rig *data) {
    probes rest = probe_pose(data, data->rest);
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (int i = 0; i < rest.count; i++) {
        glm_vec3_minv(box[0], rest.points[i], box[0]);
        glm_vec3_maxv(box[1], rest.points[i], box[1]);
    }
    free(rest.points);
    return glm_aabb_size(box);
}

/* How far the file's motion, which libskel plays, strays from a straight line between the frames that peers get. */
static double resampling_error(const rig *source) {
    const peer_rig *data = &source->data;
    double error = 0;
    for (int i = 0; i < data->clip_count; i++) {
        for (int frame = 0; frame + 1 < data->clips[i].frame_count; frame++) {
            probes middle = probe_frame(data, data->clips[i].frames, frame);
            probes next = probe_frame(data, data->clips[i].frames, frame + 1);
            for (int p = 0; p < middle.count; p++) glm_vec3_center(middle.points[p], next.points[p], middle.points[p]);
            free(next.points);
            error = fmax(error, largest_distance(middle, probe_frame(data, source->halfway[i], frame)));
        }
    }
    return error;
}

double allowed_distance(const rig *source) {
    const double for_compression = 0.002 + 0.005 * size_at_rest(&source->data);
    return for_compression + 2 * resampling_error(source);
}
