/* ozz-animation's side, used as its samples use it: optimised clips with seek frames, a sampling context for each layer
 * of each character, and a mesh split by influence count. */
#include "peer.h"

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace {

namespace animation = ozz::animation;
namespace offline = ozz::animation::offline;
using ozz::make_span;
using ozz::math::Float3;
using ozz::math::Float4x4;

constexpr float seek_frame_seconds = 0.25f;

/* The vertices that have one number of influences. */
struct Part {
    std::vector<int> vertices;
    std::vector<uint16_t> entries;
    std::vector<float> weights; /* without each vertex's last, which ozz works out */
    std::vector<float> positions, normals, out_positions, out_normals;
    ozz::geometry::SkinningJob job;
};

/* ozz orders joints depth first. Here its numbers are called tracks. */
struct Player {
    const peer_rig *rig;
    ozz::unique_ptr<animation::Skeleton> skeleton;
    std::vector<int> joint_of_track;
    std::vector<ozz::unique_ptr<animation::Animation>> clips;
    std::unique_ptr<animation::SamplingJob::Context[]> contexts;
    std::vector<ozz::math::SoaTransform> poses[PEER_POSE_COUNT];
    std::vector<uint16_t> entry_tracks;
    std::vector<Float4x4> joint_from_mesh, model_from_joint, palettes;
    std::map<uint32_t, Part> parts;

    std::vector<ozz::math::SoaTransform> additive;
    std::vector<ozz::math::SimdFloat4> masks[2];
    int limb[3];
    animation::IKTwoBoneJob two_bone;
    animation::IKAimJob aim;

    std::unique_ptr<animation::SamplingJob::Context[]> layer_contexts;
    std::vector<ozz::math::SoaTransform> layer_poses[4];
    std::optional<peer_posture> posture; /* with tracks for its joints */

    ozz::span<Float4x4> palette(int character) {
        size_t size = peer_palette_size(rig);
        return {palettes.data() + character * size, size};
    }
};

Player &player(void *state) {
    return *static_cast<Player *>(state);
}

/* ---- Conversion ---- */

ozz::math::Transform convert(const skel_transform &from) {
    const float *t = from.translation, *r = from.rotation, *s = from.scale;
    return {Float3(t[0], t[1], t[2]), ozz::math::Quaternion(r[0], r[1], r[2], r[3]), Float3(s[0], s[1], s[2])};
}

void add_children(const peer_rig &rig, int parent, offline::RawSkeleton::Joint::Children &children) {
    for (int joint = parent + 1; joint < rig.joint_count; joint++) {
        if (rig.parents[joint] != parent) continue;
        children.push_back({{}, std::to_string(joint).c_str(), convert(rig.rest[joint])});
        add_children(rig, joint, children.back().children);
    }
}

bool build_skeleton(Player &self) {
    if (self.rig->joint_count > animation::Skeleton::kMaxJoints) return false;
    offline::RawSkeleton raw;
    add_children(*self.rig, SKEL_NONE, raw.roots);
    self.skeleton = offline::SkeletonBuilder()(raw);
    if (!self.skeleton) return false;
    for (const char *name : self.skeleton->joint_names()) self.joint_of_track.push_back(std::stoi(name));
    return true;
}

ozz::unique_ptr<animation::Animation> build_clip(const Player &self, const peer_clip &clip) {
    offline::RawAnimation raw, optimised;
    raw.duration = clip.duration;
    for (int joint : self.joint_of_track) {
        auto &track = raw.tracks.emplace_back();
        for (int frame = 0; frame < clip.frame_count; frame++) {
            float time = peer_frame_time(&clip, frame);
            ozz::math::Transform key = convert(clip.frames[frame * self.rig->joint_count + joint]);
            track.translations.push_back({time, key.translation});
            track.rotations.push_back({time, key.rotation});
            track.scales.push_back({time, key.scale});
        }
    }
    if (!offline::AnimationOptimizer()(raw, *self.skeleton, &optimised)) return nullptr;
    offline::AnimationBuilder builder;
    builder.iframe_interval = seek_frame_seconds;
    return builder(optimised);
}

void build_palettes(Player &self) {
    const peer_rig &rig = *self.rig;
    std::vector<int> track_of_joint(rig.joint_count + 1, rig.joint_count);
    for (int track = 0; track < rig.joint_count; track++) track_of_joint[self.joint_of_track[track]] = track;
    for (int entry = 0; entry < rig.entry_count; entry++) {
        float columns[4][4];
        peer_columns_from_matrix(&rig.joint_from_mesh[entry], columns);
        std::memcpy(&self.joint_from_mesh.emplace_back(), columns, sizeof columns);
        self.entry_tracks.push_back(track_of_joint[rig.entry_joints[entry]]);
    }
    self.model_from_joint.assign(rig.joint_count + 1, Float4x4::identity());
    self.palettes.resize(size_t(peer_palette_size(&rig)) * rig.character_count);
}

void prepare_job(Part &part, uint32_t influences, ozz::span<const Float4x4> palette) {
    part.out_positions.resize(part.positions.size());
    part.out_normals.resize(part.normals.size());
    ozz::geometry::SkinningJob &job = part.job;
    job.vertex_count = int(part.vertices.size());
    job.influences_count = int(influences);
    job.joint_matrices = palette;
    job.joint_indices = make_span(part.entries);
    job.joint_indices_stride = influences * sizeof(uint16_t);
    job.joint_weights = make_span(part.weights);
    job.joint_weights_stride = (influences - 1) * sizeof(float);
    job.in_positions = make_span(part.positions);
    job.in_normals = make_span(part.normals);
    job.out_positions = make_span(part.out_positions);
    job.out_normals = make_span(part.out_normals);
    job.in_positions_stride = job.in_normals_stride = sizeof(float[3]);
    job.out_positions_stride = job.out_normals_stride = sizeof(float[3]);
}

void build_parts(Player &self) {
    const skel_mesh_data &mesh = self.rig->mesh;
    for (int v = 0; v < mesh.vertex_count; v++) {
        uint32_t first = mesh.first_influence[v], end = mesh.first_influence[v + 1];
        Part &part = self.parts[end - first];
        part.vertices.push_back(v);
        part.positions.insert(part.positions.end(), mesh.positions + 3 * v, mesh.positions + 3 * v + 3);
        part.normals.insert(part.normals.end(), mesh.normals + 3 * v, mesh.normals + 3 * v + 3);
        for (uint32_t i = first; i < end; i++) {
            part.entries.push_back(mesh.influences[i].entry);
            if (i + 1 < end) part.weights.push_back(mesh.influences[i].weight);
        }
    }
    for (auto &[influences, part] : self.parts) prepare_job(part, influences, self.palette(0));
}

void *create(const peer_rig *rig) {
    auto self = std::make_unique<Player>();
    self->rig = rig;
    if (!build_skeleton(*self)) return nullptr;
    for (int clip = 0; clip < rig->clip_count; clip++)
        if (!self->clips.emplace_back(build_clip(*self, rig->clips[clip]))) return nullptr;

    self->contexts = std::make_unique<animation::SamplingJob::Context[]>(2 * rig->character_count);
    for (int i = 0; i < 2 * rig->character_count; i++) self->contexts[i].Resize(rig->joint_count);
    for (auto &pose : self->poses) pose.resize(self->skeleton->num_soa_joints());
    build_palettes(*self);
    build_parts(*self);
    return self.release();
}

void destroy(void *state) {
    delete &player(state);
}

size_t clip_bytes(void *state, int clip) {
    return player(state).clips[clip]->size();
}

/* ---- What is timed ---- */

inline void sample_into(Player &self, int clip, float seconds, animation::SamplingJob::Context &context,
                        std::vector<ozz::math::SoaTransform> &out) {
    animation::SamplingJob job;
    job.animation = self.clips[clip].get();
    job.context = &context;
    job.ratio = seconds / job.animation->duration();
    job.output = make_span(out);
    job.Run();
}

void sample(void *state, int character, int clip, float seconds, peer_pose out) {
    Player &self = player(state);
    sample_into(self, clip, seconds, self.contexts[2 * character + out], self.poses[out]);
}

using Layer = animation::BlendingJob::Layer;

inline void blend_layers(Player &self, ozz::span<const Layer> layers, ozz::span<const Layer> additive = {}) {
    animation::BlendingJob job;
    job.layers = layers;
    job.additive_layers = additive;
    job.rest_pose = self.skeleton->joint_rest_poses();
    job.output = make_span(self.poses[PEER_POSE_BLENDED]);
    job.Run();
}

void blend(void *state, float weight) {
    Player &self = player(state);
    const Layer layers[] = {{1 - weight, make_span(self.poses[PEER_POSE_A]), {}},
                            {weight, make_span(self.poses[PEER_POSE_B]), {}}};
    blend_layers(self, layers);
}

void palette(void *state, int character) {
    Player &self = player(state);
    animation::LocalToModelJob job;
    job.skeleton = self.skeleton.get();
    job.input = make_span(self.poses[PEER_POSE_BLENDED]);
    job.output = self.entry_tracks.empty() ? self.palette(character) : make_span(self.model_from_joint);
    job.Run();

    /* In locals, because a store of a vector type may alias anything. */
    Float4x4 *out = self.palette(character).data();
    const Float4x4 *model_from_joint = self.model_from_joint.data(), *joint_from_mesh = self.joint_from_mesh.data();
    for (uint16_t track : self.entry_tracks) *out++ = model_from_joint[track] * *joint_from_mesh++;
}

void skin(void *state) {
    for (auto &[influences, part] : player(state).parts) part.job.Run();
}

/* ---- Results ---- */

void read_lane(const void *planes, int lane, int count, float *out) {
    for (int i = 0; i < count; i++)
        std::memcpy(out + i, static_cast<const float *>(planes) + 4 * i + lane, sizeof *out);
}

void read_pose(void *state, peer_pose pose, skel_transform *joints) {
    Player &self = player(state);
    for (int track = 0; track < self.rig->joint_count; track++) {
        const ozz::math::SoaTransform &four = self.poses[pose][track / 4];
        skel_transform &joint = joints[self.joint_of_track[track]];
        read_lane(&four.translation, track % 4, 3, joint.translation);
        read_lane(&four.rotation, track % 4, 4, joint.rotation);
        read_lane(&four.scale, track % 4, 3, joint.scale);
    }
}

void read_palette(void *state, int character, skel_matrix *out) {
    Player &self = player(state);
    for (int i = 0; i < peer_palette_size(self.rig); i++) {
        float columns[4][4];
        std::memcpy(columns, &self.palette(character)[i], sizeof columns);
        out[self.rig->entry_count ? i : self.joint_of_track[i]] = peer_matrix_from_columns(columns);
    }
}

void read_vertices(void *state, float *positions, float *normals) {
    for (auto &[influences, part] : player(state).parts) {
        for (size_t i = 0; i < part.vertices.size(); i++) {
            std::memcpy(positions + 3 * part.vertices[i], &part.out_positions[3 * i], sizeof(float[3]));
            std::memcpy(normals + 3 * part.vertices[i], &part.out_normals[3 * i], sizeof(float[3]));
        }
    }
}

/* ---- Layers and IK ---- */

void write_lane(void *planes, int lane, int count, const float *values) {
    for (int i = 0; i < count; i++)
        std::memcpy(static_cast<float *>(planes) + 4 * i + lane, values + i, sizeof *values);
}

void write_pose(const Player &self, const skel_transform *joints, std::vector<ozz::math::SoaTransform> &out) {
    out.assign(self.skeleton->num_soa_joints(), ozz::math::SoaTransform::identity());
    for (int track = 0; track < self.rig->joint_count; track++) {
        const skel_transform &joint = joints[self.joint_of_track[track]];
        write_lane(&out[track / 4].translation, track % 4, 3, joint.translation);
        write_lane(&out[track / 4].rotation, track % 4, 4, joint.rotation);
        write_lane(&out[track / 4].scale, track % 4, 3, joint.scale);
    }
}

void prepare_solvers(Player &self, const peer_job *job) {
    animation::LocalToModelJob to_model;
    to_model.skeleton = self.skeleton.get();
    to_model.input = make_span(self.poses[PEER_POSE_BLENDED]);
    to_model.output = make_span(self.model_from_joint);
    to_model.Run();
    self.two_bone.start_joint = self.aim.joint = &self.model_from_joint[self.limb[0]];
    self.two_bone.mid_joint = &self.model_from_joint[self.limb[1]];
    self.two_bone.end_joint = &self.model_from_joint[self.limb[2]];
    /* A positive turn about ozz's axis opens the limb. */
    self.two_bone.mid_axis = -ozz::math::simd_float4::Load3PtrU(job->hinge);
    self.two_bone.pole_vector = self.aim.pole_vector = ozz::math::simd_float4::Load3PtrU(job->pole);
}

/* The weights of what is below the layer, and of the layer. */
void write_masks(Player &self, const float *mask) {
    for (auto &each : self.masks) each.assign(self.skeleton->num_soa_joints(), ozz::math::simd_float4::one());
    for (int track = 0; track < self.rig->joint_count; track++) {
        const float weight = mask[self.joint_of_track[track]], weights[] = {1 - weight, weight};
        for (int i = 0; i < 2; i++) write_lane(&self.masks[i][track / 4], track % 4, 1, &weights[i]);
    }
}

void prepare(void *state, const peer_job *job) {
    Player &self = player(state);
    write_pose(self, job->base, self.poses[PEER_POSE_A]);
    write_pose(self, job->layer, self.poses[PEER_POSE_B]);
    write_pose(self, job->rigid, self.poses[PEER_POSE_BLENDED]);
    write_pose(self, job->additive, self.additive);
    write_masks(self, job->mask);
    for (int track = 0; track < self.rig->joint_count; track++)
        for (int i = 0; i < 3; i++)
            if (job->limb[i] == self.joint_of_track[track]) self.limb[i] = track;
    prepare_solvers(self, job);
}

void run_masked(void *state, const float *) {
    Player &self = player(state);
    const Layer layers[] = {{1, make_span(self.poses[PEER_POSE_A]), make_span(self.masks[0])},
                            {1, make_span(self.poses[PEER_POSE_B]), make_span(self.masks[1])}};
    blend_layers(self, layers);
}

void run_additive(void *state, const float *) {
    Player &self = player(state);
    const Layer base[] = {{1, make_span(self.poses[PEER_POSE_A]), {}}},
                additive[] = {{0.5f, make_span(self.additive), {}}};
    blend_layers(self, base, additive);
}

void run_mix4(void *state, const float *) {
    Player &self = player(state);
    const auto a = make_span(self.poses[PEER_POSE_A]), b = make_span(self.poses[PEER_POSE_B]);
    const Layer layers[] = {{1, a, {}}, {2, b, {}}, {3, a, {}}, {4, b, {}}};
    blend_layers(self, layers);
}

/* A solver gives corrections, which the caller multiplies into the pose. */
inline void correct(Player &self, int track, const ozz::math::SimdQuaternion &correction) {
    ozz::math::SimdFloat4 *planes = &self.poses[PEER_POSE_BLENDED][track / 4].rotation.x;
    ozz::math::SimdQuaternion four[4];
    ozz::math::Transpose4x4(planes, &four->xyzw);
    four[track % 4] = four[track % 4] * correction;
    ozz::math::Transpose4x4(&four->xyzw, planes);
}

void run_two_bone(void *state, const float *target) {
    Player &self = player(state);
    ozz::math::SimdQuaternion corrections[2];
    self.two_bone.target = ozz::math::simd_float4::Load3PtrU(target);
    self.two_bone.start_joint_correction = &corrections[0];
    self.two_bone.mid_joint_correction = &corrections[1];
    self.two_bone.Run();
    for (int i = 0; i < 2; i++) correct(self, self.limb[i], corrections[i]);
}

void run_aim(void *state, const float *target) {
    Player &self = player(state);
    ozz::math::SimdQuaternion correction;
    self.aim.target = ozz::math::simd_float4::Load3PtrU(target);
    self.aim.joint_correction = &correction;
    self.aim.Run();
    correct(self, self.limb[0], correction);
}

/* ---- A whole character: four samples and one blending job ---- */

void renumber(const Player &self, int *joints, int count) {
    const std::vector<int> &all = self.joint_of_track;
    for (int i = 0; i < count; i++) joints[i] = int(std::find(all.begin(), all.end(), joints[i]) - all.begin());
}

void prepare_characters(void *state, const float *mask, const peer_posture *posture) {
    Player &self = player(state);
    if (posture) {
        self.posture = *posture;
        renumber(self, &self.posture->hips, 1);
        renumber(self, self.posture->spine, 4);
        for (int *leg : self.posture->legs) renumber(self, leg, 3);
    }
    write_masks(self, mask);
    self.layer_contexts = std::make_unique<animation::SamplingJob::Context[]>(4 * self.rig->character_count);
    for (int i = 0; i < 4 * self.rig->character_count; i++) self.layer_contexts[i].Resize(self.rig->joint_count);
    for (auto &pose : self.layer_poses) pose.resize(self.skeleton->num_soa_joints());
}

/* ---- Its feet and its head, with the jobs that ozz's samples use for those, and no lock or easing ---- */

namespace simd = ozz::math::simd_float4;
using ozz::math::SimdFloat4;
using ozz::math::SimdQuaternion;

void find_matrices(Player &self, int from, int to) {
    animation::LocalToModelJob job;
    job.skeleton = self.skeleton.get();
    job.input = make_span(self.poses[PEER_POSE_BLENDED]);
    job.output = make_span(self.model_from_joint);
    job.from = from;
    job.to = to;
    job.Run();
}

void plant_foot(Player &self, int side, float rise) {
    const int *leg = self.posture->legs[side];
    const Float4x4 *matrices = self.model_from_joint.data(), level = matrices[leg[2]];
    SimdQuaternion corrections[3];
    animation::IKTwoBoneJob limb;
    limb.start_joint = &matrices[leg[0]];
    limb.mid_joint = &matrices[leg[1]];
    limb.end_joint = &matrices[leg[2]];
    limb.mid_axis = -simd::Load3PtrU(self.posture->hinges[side]);
    limb.pole_vector =
        ozz::math::Cross3(level.cols[3] - limb.start_joint->cols[3], -TransformVector(*limb.mid_joint, limb.mid_axis));
    limb.target = level.cols[3] + simd::Load(0, rise, 0, 0);
    limb.start_joint_correction = &corrections[0];
    limb.mid_joint_correction = &corrections[1];
    limb.Run();
    for (int i = 0; i < 2; i++) correct(self, leg[i], corrections[i]);
    find_matrices(self, leg[0], leg[2]);

    const Float4x4 from_model = Transpose(level);
    animation::IKAimJob sole;
    sole.joint = &matrices[leg[2]];
    sole.forward = ozz::math::Normalize3(from_model.cols[1]);
    sole.up = ozz::math::Normalize3(from_model.cols[2]);
    sole.pole_vector = simd::z_axis();
    sole.target = sole.joint->cols[3] + simd::Load3PtrU(self.posture->normal);
    sole.joint_correction = &corrections[2];
    sole.Run();
    correct(self, leg[2], corrections[2]);
}

/* From the head up, each joint takes its share of what is left. */
void turn_head(Player &self, SimdFloat4 target) {
    const Float4x4 *matrices = self.model_from_joint.data();
    SimdQuaternion correction;
    animation::IKAimJob job;
    job.target = target;
    job.forward = simd::Load3PtrU(self.posture->forward);
    job.up = simd::Load3PtrU(self.posture->up);
    job.joint_correction = &correction;
    for (int i = 3; i >= 0; i--) {
        if (i < 3) {
            const Float4x4 from_below = Invert(matrices[self.posture->spine[i]]) * *job.joint;
            job.forward = ozz::math::Normalize3(TransformVector(from_below, TransformVector(correction, job.forward)));
            job.up = TransformVector(from_below, TransformVector(correction, job.up));
            job.offset = TransformPoint(from_below, TransformVector(correction, job.offset));
        }
        job.joint = &matrices[self.posture->spine[i]];
        job.pole_vector = TransformVector(*job.joint, job.up);
        job.weight = 2.0f / float(i + 2);
        job.Run();
        correct(self, self.posture->spine[i], correction);
    }
}

/* The hips go with the lower foot. Targets move the other way, so that the matrices still hold. */
void take_posture(Player &self) {
    const peer_posture &posture = *self.posture;
    find_matrices(self, animation::Skeleton::kNoParent, animation::Skeleton::kMaxJoints);
    float rises[2];
    for (int side = 0; side < 2; side++)
        rises[side] = -ozz::math::GetZ(self.model_from_joint[posture.legs[side][2]].cols[3]) * posture.normal[2] /
                      posture.normal[1];
    const float drop = std::min(rises[0], rises[1]);
    for (int side = 0; side < 2; side++) plant_foot(self, side, rises[side] - drop);
    turn_head(self, simd::Load3PtrU(posture.target) - simd::Load(0, drop, 0, 0));

    const int parent = self.skeleton->joint_parents()[posture.hips];
    SimdFloat4 move = simd::Load(0, drop, 0, 0);
    if (parent != animation::Skeleton::kNoParent) move = TransformVector(Invert(self.model_from_joint[parent]), move);
    float translation[3];
    ozz::math::SoaFloat3 *planes = &self.poses[PEER_POSE_BLENDED][posture.hips / 4].translation;
    read_lane(planes, posture.hips % 4, 3, translation);
    ozz::math::Store3PtrU(simd::Load3PtrU(translation) + move, translation);
    write_lane(planes, posture.hips % 4, 3, translation);
}

void play_character(void *state, int character, const peer_blend *blend) {
    Player &self = player(state);
    Layer layers[4];
    for (int i = 0; i < 4; i++) {
        sample_into(self, blend->clips[i], blend->seconds[i], self.layer_contexts[4 * character + i],
                    self.layer_poses[i]);
        layers[i] = {i < 3 ? blend->weights[i] : 1, make_span(self.layer_poses[i]), make_span(self.masks[i == 3])};
    }
    blend_layers(self, layers);
    if (self.posture) take_posture(self);
    palette(state, character);
}

} // namespace

const peer_features skel_bench_features = {
    prepare, {run_masked, run_additive, run_mix4, run_two_bone, run_aim}, prepare_characters, play_character};

const peer skel_bench_peer = {"ozz", create,  destroy,      clip_bytes, sample,       read_pose,
                              blend, palette, read_palette, skin,       read_vertices};
