/* ACL's side. It is a codec and no more, so it takes part in sampling alone. It compresses with the settings that it
 * recommends, strips the bind pose, and decompresses with every feature that those do not need compiled out. */
#include "peer.h"

#include <acl/compression/compress.h>
#include <acl/compression/track_array.h>
#include <acl/compression/transform_error_metrics.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include <memory>
#include <vector>

namespace {

/* ACL's default, which it states in centimetres. */
constexpr float precision_metres = 0.0001f;

struct Settings : acl::default_transform_decompression_settings {
    static constexpr acl::compressed_tracks_version16 version_supported() {
        return acl::compressed_tracks_version16::latest;
    }
    static constexpr bool skip_initialize_safety_checks() { return true; }
};

struct Writer : acl::track_writer {
    rtm::qvvf *pose;
    const rtm::qvvf *rest;

    static constexpr acl::default_sub_track_mode get_default_rotation_mode() {
        return acl::default_sub_track_mode::variable;
    }
    static constexpr acl::default_sub_track_mode get_default_translation_mode() { return get_default_rotation_mode(); }
    static constexpr acl::default_sub_track_mode get_default_scale_mode() { return get_default_rotation_mode(); }
    rtm::quatf RTM_SIMD_CALL get_variable_default_rotation(uint32_t joint) const { return rest[joint].rotation; }
    rtm::vector4f RTM_SIMD_CALL get_variable_default_translation(uint32_t joint) const {
        return rest[joint].translation;
    }
    rtm::vector4f RTM_SIMD_CALL get_variable_default_scale(uint32_t joint) const { return rest[joint].scale; }

    void RTM_SIMD_CALL write_rotation(uint32_t joint, rtm::quatf_arg0 value) { pose[joint].rotation = value; }
    void RTM_SIMD_CALL write_translation(uint32_t joint, rtm::vector4f_arg0 value) { pose[joint].translation = value; }
    void RTM_SIMD_CALL write_scale(uint32_t joint, rtm::vector4f_arg0 value) { pose[joint].scale = value; }
};

struct Clip {
    acl::compressed_tracks *tracks = nullptr;
    acl::decompression_context<Settings> context; /* it caches no keys, so characters can share it */
};

rtm::qvvf converted(const skel_transform &transform) {
    return rtm::qvv_set(rtm::quat_normalize(rtm::quat_load(transform.rotation)),
                        rtm::vector_load3(transform.translation), rtm::vector_load3(transform.scale));
}

struct Player {
    acl::ansi_allocator allocator;
    std::vector<Clip> clips;
    std::vector<rtm::qvvf> rest, poses[PEER_POSE_COUNT];

    explicit Player(const peer_rig &rig) : clips(rig.clip_count) {
        for (auto &pose : poses) pose.resize(rig.joint_count);
        for (int joint = 0; joint < rig.joint_count; joint++) rest.push_back(converted(rig.rest[joint]));
    }

    ~Player() {
        for (Clip &clip : clips)
            if (clip.tracks) allocator.deallocate(clip.tracks, clip.tracks->get_size());
    }
};

Player &player(void *state) {
    return *static_cast<Player *>(state);
}

acl::track_qvvf make_track(acl::iallocator &allocator, const peer_rig &rig, const peer_clip &clip, int joint) {
    acl::track_desc_transformf description;
    description.output_index = joint;
    description.parent_index = rig.parents[joint] == SKEL_NONE ? acl::k_invalid_track_index : rig.parents[joint];
    description.precision = precision_metres;
    description.shell_distance = PEER_PROBE_DISTANCE;
    description.default_value = converted(rig.rest[joint]);

    float rate = float(clip.frame_count - 1) / clip.duration;
    auto track = acl::track_qvvf::make_reserve(description, allocator, clip.frame_count, rate);
    for (int frame = 0; frame < clip.frame_count; frame++)
        track[frame] = converted(clip.frames[frame * rig.joint_count + joint]);
    return track;
}

bool compress(acl::iallocator &allocator, const peer_rig &rig, const peer_clip &clip, Clip &out) {
    acl::track_array_qvvf tracks(allocator, rig.joint_count);
    for (int joint = 0; joint < rig.joint_count; joint++) tracks[joint] = make_track(allocator, rig, clip, joint);

    acl::qvvf_matrix3x4f_transform_error_metric metric; /* poses are composed as matrices here */
    acl::compression_settings settings = acl::get_default_compression_settings();
    settings.error_metric = &metric;
    acl::output_stats stats;
    return acl::compress_track_list(allocator, tracks, settings, out.tracks, stats).empty() &&
           out.context.initialize(*out.tracks);
}

void *create(const peer_rig *rig) {
    auto self = std::make_unique<Player>(*rig);
    for (int clip = 0; clip < rig->clip_count; clip++)
        if (!compress(self->allocator, *rig, rig->clips[clip], self->clips[clip])) return nullptr;
    return self.release();
}

void destroy(void *state) {
    delete &player(state);
}

size_t clip_bytes(void *state, int clip) {
    return player(state).clips[clip].tracks->get_size();
}

void sample(void *state, int, int clip, float seconds, peer_pose out) {
    Player &self = player(state);
    Writer writer;
    writer.pose = self.poses[out].data();
    writer.rest = self.rest.data();
    self.clips[clip].context.seek(seconds, acl::sample_rounding_policy::none);
    self.clips[clip].context.decompress_tracks(writer);
}

void read_pose(void *state, peer_pose pose, skel_transform *joints) {
    for (const rtm::qvvf &joint : player(state).poses[pose]) {
        rtm::quat_store(joint.rotation, joints->rotation);
        rtm::vector_store3(joint.translation, joints->translation);
        rtm::vector_store3(joint.scale, joints->scale);
        joints++;
    }
}

} // namespace

const peer skel_bench_peer = {"acl", create, destroy, clip_bytes, sample, read_pose};
