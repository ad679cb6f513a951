/* Computes a player's pose from its clocks. */
#include "player/player_layout.h"

static inline void sample_point(const skel_player *player, voice *self, int point, float ahead, const skel_pose *below,
                                skel_pose *out) {
    const skel_clip *clip = self->points[point].clip;
    const ticks clock = ahead == 0 ? self->clock : voice_clock_after(self, self->clock, ahead);
    const ticks at = place_in_clip(self->repeat, voice_point_clock(self, point, clock));
    if (clip->track_count < out->track_count) pose_copy_tracks(below, out);
    skel_clip_sample(clip, seconds_into(at, clip->duration), out);
    if (player->root.joint != SKEL_NONE && !skel_clip_is_additive(clip))
        skel_root_take_out(player, self, point, at, out);
}

static inline void sample_voice(const skel_player *player, voice *self, float ahead, const skel_pose *below,
                                skel_pose *out) {
    sample_point(player, self, self->first, ahead, below, out);
    if (self->share == 0) return;
    sample_point(player, self, self->first + 1, ahead, below, player->poses[POSE_SECOND]);
    skel_pose_blend(out, player->poses[POSE_SECOND], self->share, out);
}

/* Returns `below`, or `out` with the voice's pose. */
static inline const skel_pose *voice_pose(const skel_player *player, voice *self, float ahead, const skel_pose *below,
                                          skel_pose *out) {
    if (!self->point_count) return below;
    sample_voice(player, self, ahead, below, out);
    if (voice_is_additive(self)) skel_pose_add(below, &(skel_layer){out, 1, NULL}, out);
    return out;
}

/* A cubic from the offset, with its velocity, to nothing. */
static void add_inertia(const layer_state *self, float ahead, const skel_pose *pose, skel_pose *out) {
    const timer now = timer_after(self->inertia, ahead);
    const float left = 1 - timer_fraction(now);
    skel_pose_add(pose, &(skel_layer){self->offset, 1 - fade_weight(now), NULL}, out);
    skel_pose_add(out, &(skel_layer){self->drift, now.elapsed * left * left / DRIFT_SECONDS, NULL}, out);
}

/* Returns `below`, or `out` with the layer's pose. They may be the same only if the layer does not read `below`. */
static const skel_pose *layer_pose(const skel_player *player, layer_state *self, float ahead, const skel_pose *below,
                                   skel_pose *out) {
    const int opaque = layer_opaque_voice(self);
    const skel_pose *pose = opaque < 0 ? below : voice_pose(player, &self->voices[opaque], ahead, below, out);
    for (voice *each = &self->voices[opaque + 1]; each < self->voices + self->voice_count; each++) {
        const skel_pose *next = voice_pose(player, each, ahead, below, player->poses[POSE_VOICE]);
        skel_pose_blend(pose, next, fade_weight(timer_after(each->fade, ahead)), out);
        pose = out;
    }
    if (timer_is_done(self->inertia)) return pose;
    add_inertia(self, ahead, pose, out);
    return out;
}

static bool hides_all_below(const layer_state *self) {
    if (self->weight < 1 || self->has_mask) return false;
    for (int i = self->voice_count - 1; i >= 0 && self->voices[i].replaces_all; i--)
        if (timer_is_done(self->voices[i].fade)) return true;
    return false;
}

static void apply_layer(const skel_player *player, layer_state *self, float ahead, skel_pose *pose) {
    const bool is_settled = timer_is_done(self->inertia);
    if (self->weight == 0 || (!self->voice_count && is_settled)) return;
    skel_pose *own = player->poses[POSE_LAYER];
    skel_layer top = {own, self->weight, self->has_mask ? self->mask : NULL};
    voice *only = self->voice_count == 1 && is_settled ? self->voices : NULL;
    if (only && timer_is_done(only->fade) && voice_is_additive(only)) {
        sample_voice(player, only, ahead, pose, own);
        skel_pose_add(pose, &top, pose);
    } else {
        top.pose = layer_pose(player, self, ahead, pose, own);
        skel_pose_override(pose, &top, pose);
    }
}

void skel_layers_pose(skel_player *player, int layer_count, float ahead, skel_pose *out) {
    int lowest = layer_count - 1;
    while (lowest >= 0 && !hides_all_below(&player->layers[lowest])) lowest--;
    if (lowest >= 0)
        layer_pose(player, &player->layers[lowest], ahead, out, out);
    else
        skel_root_rest_pose(player, out);
    for (int i = lowest + 1; i < layer_count; i++) apply_layer(player, &player->layers[i], ahead, out);
}

void skel_layer_pose_alone(skel_player *player, int index, float ahead, skel_pose *out) {
    skel_layers_pose(player, index, ahead, player->poses[POSE_BELOW]);
    skel_pose_copy(layer_pose(player, &player->layers[index], ahead, player->poses[POSE_BELOW], out), out);
}
