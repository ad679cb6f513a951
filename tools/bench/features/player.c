/* The player, against the same calls by hand where there are any. */
#include "calls.h"

#include <stdlib.h>

#define FADE_SECONDS (2 * FRAMES_PER_PASS * TICK_SECONDS)

/* ---- The player ---- */

static void start_one(bench *self) {
    skel_player_play(self->player, self->clips[0], NULL);
}

static void start_fade(bench *self) {
    start_one(self);
    skel_player_play(self->player, self->clips[1], &(skel_play_options){.fade_seconds = FADE_SECONDS});
}

static void start_layers(bench *self) {
    start_one(self);
    skel_player_set_mask(self->player, 1, self->mask);
    skel_player_play(self->player, self->clips[1], &(skel_play_options){.layer = 1});
    skel_player_play(self->player, self->additive, &(skel_play_options){.layer = 2});
}

static void start_blend(bench *self) {
    skel_player_play_blend(self->player, (skel_blend_point[]){{self->clips[0], 0, 0}, {self->clips[1], 1, 0}}, 2, 0.4f,
                           NULL);
}

static void start_inertia(bench *self) {
    skel_player_play(self->player, self->clips[1],
                     &(skel_play_options){.fade_seconds = FADE_SECONDS, .inertial = true});
}

static void start_root_motion(bench *self) {
    const int root = skel_player_find_root(self->player, self->clips[1]);
    skel_player_set_root(self->player, root == SKEL_NONE ? 0 : root, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    skel_player_play(self->player, self->clips[1], NULL);
}

static void start_events(bench *self) {
    skel_player_set_events(self->player, self->events, FEW_EVENTS);
    start_one(self);
}

static void start_many_events(bench *self) {
    skel_player_set_events(self->player, self->events, MANY_EVENTS);
    start_one(self);
}

static void player_frame(bench *self) {
    skel_player_update(self->player, TICK_SECONDS);
    if (self->instance == SKEL_NONE)
        skel_player_matrices(self->player);
    else
        skel_player_palette(self->player, self->instance);
}

static void frame_with_events(bench *self) {
    player_frame(self);
    for (skel_passed_event passed; skel_player_next_event(self->player, &passed);) {
    }
}

static void frame_with_root_motion(bench *self) {
    player_frame(self);
    const skel_root_motion motion = skel_player_root_motion(self->player);
    skel_root_motion_apply(&motion, self->model_from_joint);
}

/* As IK does. */
static void frame_with_a_change(bench *self) {
    skel_player_update(self->player, TICK_SECONDS);
    skel_player_matrices(self->player);
    skel_pose_set_joint(skel_player_pose(self->player), 0, &self->data->rest[0]);
    skel_player_matrices(self->player);
    skel_player_tracks(self->player);
}

static void steer(bench *self) {
    skel_player_set_speed(self->player, 0, 1.5f);
    skel_player_set_blend_position(self->player, 0, 0.6f);
    skel_player_set_weight(self->player, 0, 0.9f);
    skel_player_seek(self->player, 0, skel_player_status(self->player, 0).duration / 2);
}

static void play_and_stop(bench *self) {
    start_one(self);
    skel_player_stop(self->player, NULL);
}

static void set_mask(bench *self) {
    skel_player_set_mask(self->player, 1, self->mask);
}

static void find_root(bench *self) {
    skel_player_find_root(self->player, self->clips[0]);
}

static void save_and_restore(bench *self) {
    const size_t size = skel_player_save(self->player, self->floats, self->float_count * sizeof(float));
    if (!skel_player_restore(self->player, self->floats, size, NULL, 0, NULL)) FAIL("a state did not restore");
}

/* ---- The same by hand ---- */

static void sample_next(bench *self, int clip) {
    const float duration = skel_clip_duration(self->clips[clip]), seconds = self->seconds[clip] + TICK_SECONDS;
    self->seconds[clip] = seconds > duration ? seconds - duration : seconds;
    skel_clip_sample(self->clips[clip], self->seconds[clip], self->poses[clip]);
}

static void finish_frame(bench *self) {
    if (self->instance == SKEL_NONE)
        skel_pose_to_model(self->poses[0], self->skeleton, self->model_from_joint);
    else
        skel_pose_to_palette(self->poses[0], self->skeleton, self->data->instance.skin, self->model_from_joint,
                             self->palette);
}

void one_by_hand(bench *self) {
    sample_next(self, 0);
    finish_frame(self);
}

static void fade_by_hand(bench *self) {
    const float fraction = (self->elapsed += TICK_SECONDS) / FADE_SECONDS;
    sample_next(self, 0);
    sample_next(self, 1);
    skel_pose_blend(self->poses[0], self->poses[1], fraction * fraction * (3 - 2 * fraction), self->poses[0]);
    finish_frame(self);
}

static void layers_by_hand(bench *self) {
    sample_next(self, 0);
    sample_next(self, 1);
    skel_pose_override(self->poses[0], &(skel_layer){self->poses[1], 1, self->mask}, self->poses[0]);
    skel_clip_sample(self->additive, self->seconds[1], self->poses[1]);
    skel_pose_add(self->poses[0], &(skel_layer){self->poses[1], 1, NULL}, self->poses[0]);
    finish_frame(self);
}

const feature player_features[] = {
    {"player_clip", {player_frame, one_by_hand}, start_one, 0},
    {"player_fade", {player_frame, fade_by_hand}, start_fade, 0},
    {"player_layers", {player_frame, layers_by_hand}, start_layers, 0},
    {"player_blend", {player_frame}, start_blend, 0},
    {"player_inertial", {player_frame}, start_inertia, 0},
    {"player_root_motion", {frame_with_root_motion}, start_root_motion, 0},
    {"player_events", {frame_with_events}, start_events, 0},
    {"player_1000_events", {frame_with_events}, start_many_events, 0},
    {"player_changed_pose", {frame_with_a_change}, start_one, 0},
    {"play_and_stop", {play_and_stop}, NULL, 0},
    {"start_blend", {start_blend}, NULL, 0},
    {"start_inertial", {start_inertia}, start_one, 0},
    {"steer", {steer}, start_blend, 0},
    {"set_mask", {set_mask}, NULL, 0},
    {"find_root", {find_root}, NULL, 0},
    {"save_and_restore", {save_and_restore}, start_fade, 0},
    {0},
};
