/* libskel's own side, through its public API. */
#include "bench.h"

#include <skel/blend.h>
#include <skel/crowd.h>
#include <skel/ik.h>
#include <skel/import.h>
#include <stdlib.h>
#include <string.h>

typedef struct player {
    const peer_rig *rig;
    const skel_skeleton *skeleton;
    skel_pose *poses[PEER_POSE_COUNT];
    skel_crowd *crowd;
    skel_character *characters;
    skel_matrix *model_from_joint;
    skel_matrix *palettes;
    size_t palette_size;
    float *positions, *normals;

    skel_pose *additive;
    skel_mask *mask;
    skel_two_bone_ik limb;
    skel_aim_ik aim;
} player;

static void *create(const peer_rig *rig) {
    player *self = NEW(player, 1);
    *self = (player){.rig = rig,
                     .skeleton = skel_asset_skeleton(rig->asset),
                     .model_from_joint = NEW(skel_matrix, rig->joint_count),
                     .palette_size = (size_t)peer_palette_size(rig),
                     .positions = NEW(float, 3 * rig->mesh.vertex_count),
                     .normals = NEW(float, 3 * rig->mesh.vertex_count)};
    self->palettes = NEW(skel_matrix, self->palette_size * (size_t)rig->character_count);
    self->characters = NEW(skel_character, rig->character_count);
    self->crowd = checked(skel_crowd_create(self->skeleton, NULL));
    for (int i = 0; i < PEER_POSE_COUNT; i++) self->poses[i] = checked(skel_pose_create(self->skeleton, NULL));
    return self;
}

static void destroy(void *state) {
    player *self = state;
    for (int i = 0; i < PEER_POSE_COUNT; i++) skel_pose_free(self->poses[i]);
    skel_crowd_free(self->crowd);
    free(self->characters);
    skel_pose_free(self->additive);
    skel_mask_free(self->mask);
    free(self->model_from_joint);
    free(self->palettes);
    free(self->positions);
    free(self->normals);
    free(self);
}

static size_t clip_bytes(void *state, int clip) {
    player *self = state;
    return skel_clip_size(self->rig->clips[clip].baked);
}

static void sample(void *state, int character, int clip, float seconds, peer_pose out) {
    (void)character;
    player *self = state;
    skel_clip_sample(self->rig->clips[clip].baked, seconds, self->poses[out]);
}

static void read_pose(void *state, peer_pose pose, skel_transform *joints) {
    player *self = state;
    for (int joint = 0; joint < self->rig->joint_count; joint++)
        joints[joint] = skel_pose_joint(self->poses[pose], joint);
}

static void blend(void *state, float weight) {
    player *self = state;
    skel_pose_blend(self->poses[PEER_POSE_A], self->poses[PEER_POSE_B], weight, self->poses[PEER_POSE_BLENDED]);
}

static skel_matrix *palette_of(const player *self, int character) {
    return self->palettes + (size_t)character * self->palette_size;
}

static void palette(void *state, int character) {
    player *self = state;
    const skel_pose *pose = self->poses[PEER_POSE_BLENDED];
    const skel_skin *skin = self->rig->instance.skin;
    if (skin)
        skel_pose_to_palette(pose, self->skeleton, skin, self->model_from_joint, palette_of(self, character));
    else
        skel_pose_to_model(pose, self->skeleton, palette_of(self, character));
}

void libskel_update_crowd(void *state, const step *steps, int count) {
    player *self = state;
    const peer_clip *clips = self->rig->clips;
    for (const step *s = steps; s < steps + count; s++)
        self->characters[s->character] = (skel_character){
            {clips[s->clips[0]].baked, clips[s->clips[1]].baked}, {s->seconds[0], s->seconds[1]}, s->weight};
    const skel_crowd_output output = {self->rig->instance.skin, self->palettes, self->palette_size};
    skel_crowd_update(self->crowd, self->characters, steps->character, count, &output, 1);
}

static void read_palette(void *state, int character, skel_matrix *out) {
    player *self = state;
    memcpy(out, palette_of(self, character), self->palette_size * sizeof *out);
}

static void skin(void *state) {
    player *self = state;
    const skel_mesh *mesh = skel_asset_mesh(self->rig->asset, self->rig->instance.mesh);
    skel_mesh_skin(mesh, palette_of(self, 0), NULL, self->positions, self->normals);
}

static void read_vertices(void *state, float *positions, float *normals) {
    player *self = state;
    size_t bytes = (size_t)self->rig->mesh.vertex_count * sizeof(float[3]);
    memcpy(positions, self->positions, bytes);
    memcpy(normals, self->normals, bytes);
}

static void *load(const char *const *paths, int count) {
    skel_error error;
    skel_asset *asset =
        skel_import(paths[0], &(skel_import_options){.clip_files = paths + 1, .clip_file_count = count - 1}, &error);
    if (!asset) note("%s", error.message);
    return asset;
}

static size_t count_triangles(void *asset) {
    size_t count = 0;
    for (int i = 0; i < skel_asset_instance_count(asset); i++) {
        skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(asset, skel_asset_instance(asset, i).mesh));
        for (const skel_part *part = mesh.parts; part < mesh.parts + mesh.part_count; part++)
            if (part->primitive == SKEL_PRIMITIVE_TRIANGLES) count += part->index_count / 3;
    }
    return count;
}

static void unload(void *asset) {
    skel_asset_free(asset);
}

const peer libskel_peer = {
    .name = "skel",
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
    .load = load,
    .count_triangles = count_triangles,
    .unload = unload,
};

/* ---- Layers and IK ---- */

static void write_pose(const player *self, const skel_transform *joints, skel_pose *out) {
    for (int joint = 0; joint < self->rig->joint_count; joint++) skel_pose_set_joint(out, joint, &joints[joint]);
}

skel_two_bone_ik libskel_limb(const peer_job *job, const float target[3]) {
    skel_two_bone_ik limb = {job->limb[0], job->limb[1], job->limb[2], .target = {target[0], target[1], target[2]}};
    memcpy(limb.hinge, job->hinge, sizeof job->hinge);
    memcpy(limb.pole, job->pole, sizeof job->pole);
    return limb;
}

skel_aim_ik libskel_aim(const peer_job *job, const float target[3]) {
    return (skel_aim_ik){job->limb[0],
                         {target[0], target[1], target[2]},
                         {1, 0, 0},
                         {0, 1, 0},
                         {job->pole[0], job->pole[1], job->pole[2]}};
}

static void prepare(void *state, const peer_job *job) {
    player *self = state;
    if (!self->mask) {
        self->mask = checked(skel_mask_create(self->skeleton, 0, NULL));
        self->additive = checked(skel_pose_create(self->skeleton, NULL));
    }
    write_pose(self, job->base, self->poses[PEER_POSE_A]);
    write_pose(self, job->layer, self->poses[PEER_POSE_B]);
    write_pose(self, job->rigid, self->poses[PEER_POSE_BLENDED]);
    write_pose(self, job->additive, self->additive);
    for (int joint = 0; joint < self->rig->joint_count; joint++)
        skel_mask_set_joint(self->mask, joint, job->mask[joint]);
    skel_pose_to_model(self->poses[PEER_POSE_BLENDED], self->skeleton, self->model_from_joint);
    self->limb = libskel_limb(job, (float[3]){0});
    self->aim = libskel_aim(job, (float[3]){0});
}

static void run_masked(void *state, const float target[3]) {
    (void)target;
    player *self = state;
    skel_pose_override(self->poses[PEER_POSE_A], &(skel_layer){self->poses[PEER_POSE_B], 1, self->mask},
                       self->poses[PEER_POSE_BLENDED]);
}

static void run_additive(void *state, const float target[3]) {
    (void)target;
    player *self = state;
    skel_pose_add(self->poses[PEER_POSE_A], &(skel_layer){self->additive, 0.5f, NULL}, self->poses[PEER_POSE_BLENDED]);
}

static void run_mix4(void *state, const float target[3]) {
    (void)target;
    player *self = state;
    const skel_pose *a = self->poses[PEER_POSE_A], *b = self->poses[PEER_POSE_B];
    const skel_layer layers[] = {{a, 1, NULL}, {b, 2, NULL}, {a, 3, NULL}, {b, 4, NULL}};
    skel_pose_mix(layers, 4, self->skeleton, self->poses[PEER_POSE_BLENDED]);
}

static void run_two_bone(void *state, const float target[3]) {
    player *self = state;
    memcpy(self->limb.target, target, sizeof self->limb.target);
    skel_ik_two_bone(self->poses[PEER_POSE_BLENDED], self->skeleton, self->model_from_joint, &self->limb, 1);
}

static void run_aim(void *state, const float target[3]) {
    player *self = state;
    memcpy(self->aim.target, target, sizeof self->aim.target);
    skel_ik_aim(self->poses[PEER_POSE_BLENDED], self->skeleton, self->model_from_joint, &self->aim, 1);
}

const peer_features libskel_features = {
    prepare, {run_masked, run_additive, run_mix4, run_two_bone, run_aim}, NULL, NULL};
