/* The loop that a game would write for itself with cglm: uncompressed frames, one joint at a time. */
#include "bench.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

typedef struct local_transform {
    versor rotation;
    vec3 translation, scale;
} local_transform;

typedef struct player {
    const peer_rig *rig;
    local_transform **clips;
    local_transform *poses[PEER_POSE_COUNT];
    mat4 *joint_from_mesh;
    mat4 *model_from_joint; /* with the identity after the last joint */
    mat4 *palettes;
    vec3 *positions, *normals;
} player;

static size_t key_count(const peer_rig *rig, int clip) {
    return (size_t)rig->clips[clip].frame_count * (size_t)rig->joint_count;
}

static local_transform *convert_clip(const peer_rig *rig, int clip) {
    local_transform *keys = NEW(local_transform, key_count(rig, clip));
    for (size_t i = 0; i < key_count(rig, clip); i++) {
        skel_transform key = rig->clips[clip].frames[i];
        glm_vec4_ucopy(key.rotation, keys[i].rotation);
        glm_vec3_copy(key.translation, keys[i].translation);
        glm_vec3_copy(key.scale, keys[i].scale);
    }
    return keys;
}

static void *create(const peer_rig *rig) {
    player *self = NEW(player, 1);
    *self = (player){.rig = rig,
                     .clips = NEW(local_transform *, rig->clip_count),
                     .joint_from_mesh = NEW(mat4, rig->entry_count),
                     .model_from_joint = NEW(mat4, rig->joint_count + 1),
                     .palettes = NEW(mat4, peer_palette_size(rig) * rig->character_count),
                     .positions = NEW(vec3, rig->mesh.vertex_count),
                     .normals = NEW(vec3, rig->mesh.vertex_count)};
    for (int clip = 0; clip < rig->clip_count; clip++) self->clips[clip] = convert_clip(rig, clip);
    for (int i = 0; i < PEER_POSE_COUNT; i++) self->poses[i] = NEW(local_transform, rig->joint_count);
    for (int entry = 0; entry < rig->entry_count; entry++)
        peer_columns_from_matrix(&rig->joint_from_mesh[entry], self->joint_from_mesh[entry]);
    glm_mat4_identity(self->model_from_joint[rig->joint_count]);
    return self;
}

static void destroy(void *state) {
    player *self = state;
    for (int clip = 0; clip < self->rig->clip_count; clip++) free(self->clips[clip]);
    for (int i = 0; i < PEER_POSE_COUNT; i++) free(self->poses[i]);
    free(self->clips);
    free(self->joint_from_mesh);
    free(self->model_from_joint);
    free(self->palettes);
    free(self->positions);
    free(self->normals);
    free(self);
}

static size_t clip_bytes(void *state, int clip) {
    player *self = state;
    return key_count(self->rig, clip) * sizeof(local_transform);
}

static void mix(local_transform *a, local_transform *b, float weight, int count, local_transform *out) {
    for (int i = 0; i < count; i++) {
        glm_quat_nlerp(a[i].rotation, b[i].rotation, weight, out[i].rotation);
        glm_vec3_lerp(a[i].translation, b[i].translation, weight, out[i].translation);
        glm_vec3_lerp(a[i].scale, b[i].scale, weight, out[i].scale);
    }
}

static void sample(void *state, int character, int clip, float seconds, peer_pose out) {
    (void)character;
    player *self = state;
    int count = self->rig->joint_count;
    float intervals = (float)(self->rig->clips[clip].frame_count - 1);
    float position = seconds / self->rig->clips[clip].duration * intervals;
    int frame = (int)glm_min(position, intervals - 1);
    local_transform *before = self->clips[clip] + frame * count;
    mix(before, before + count, position - (float)frame, count, self->poses[out]);
}

static void read_pose(void *state, peer_pose pose, skel_transform *joints) {
    player *self = state;
    for (int i = 0; i < self->rig->joint_count; i++) {
        glm_vec4_ucopy(self->poses[pose][i].rotation, joints[i].rotation);
        glm_vec3_copy(self->poses[pose][i].translation, joints[i].translation);
        glm_vec3_copy(self->poses[pose][i].scale, joints[i].scale);
    }
}

static void blend(void *state, float weight) {
    player *self = state;
    mix(self->poses[PEER_POSE_A], self->poses[PEER_POSE_B], weight, self->rig->joint_count,
        self->poses[PEER_POSE_BLENDED]);
}

static mat4 *palette_of(const player *self, int character) {
    return self->palettes + character * peer_palette_size(self->rig);
}

static void palette(void *state, int character) {
    player *self = state;
    const peer_rig *rig = self->rig;
    mat4 *out = palette_of(self, character), *matrices = rig->entry_count ? self->model_from_joint : out;
    for (int i = 0; i < rig->joint_count; i++) {
        local_transform *joint = &self->poses[PEER_POSE_BLENDED][i];
        mat4 local;
        glm_quat_mat4(joint->rotation, local);
        glm_scale(local, joint->scale);
        glm_vec3_copy(joint->translation, local[3]);
        if (rig->parents[i] == SKEL_NONE)
            glm_mat4_copy(local, matrices[i]);
        else
            glm_mul(matrices[rig->parents[i]], local, matrices[i]);
    }
    for (int i = 0; i < rig->entry_count; i++)
        glm_mul(matrices[rig->entry_joints[i]], self->joint_from_mesh[i], out[i]);
}

static void read_palette(void *state, int character, skel_matrix *out) {
    player *self = state;
    for (int i = 0; i < peer_palette_size(self->rig); i++)
        out[i] = peer_matrix_from_columns(palette_of(self, character)[i]);
}

static void skin(void *state) {
    player *self = state;
    const skel_mesh_data *mesh = &self->rig->mesh;
    vec3 *positions = (vec3 *)mesh->positions, *normals = (vec3 *)mesh->normals;
    for (int v = 0; v < mesh->vertex_count; v++) {
        mat4 blended = GLM_MAT4_ZERO_INIT;
        for (uint32_t i = mesh->first_influence[v]; i < mesh->first_influence[v + 1]; i++) {
            skel_influence influence = mesh->influences[i];
            for (int column = 0; column < 4; column++)
                glm_vec4_muladds(self->palettes[influence.entry][column], influence.weight, blended[column]);
        }
        glm_mat4_mulv3(blended, positions[v], 1, self->positions[v]);
        glm_mat4_mulv3(blended, normals[v], 0, self->normals[v]);
        glm_vec3_normalize(self->normals[v]);
    }
}

static void read_vertices(void *state, float *positions, float *normals) {
    player *self = state;
    size_t bytes = (size_t)self->rig->mesh.vertex_count * sizeof(vec3);
    memcpy(positions, self->positions, bytes);
    memcpy(normals, self->normals, bytes);
}

const peer cglm_peer = {
    .name = "cglm",
    .create = create,
    .destroy = destroy,
    .clip_bytes = clip_bytes,
    .sample = sample,
    .read_pose = read_pose,
    .blend = blend,
    .palette = palette,
    .read_palette = read_palette,
    .skin = skin,
    .read_vertices = read_vertices,
};
