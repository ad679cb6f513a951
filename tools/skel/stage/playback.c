#include "playback.h"

#include "base/allocate.h"

#include <stdlib.h>

/* In frames. A time this close to a frame is on it, and only rounding says otherwise. */
static const float SLACK = 0.02f;

/* Keys that are evenly spaced but fewer than this a second are key poses, and not frames. */
static const float LEAST_FRAME_RATE = 8, USUAL_FRAME_RATE = 30;

/* In seconds. A window that was not drawn for longer has not been played meanwhile. */
static const float LONGEST_LIVE_STEP = 1;

/* In radians. A root that ends a clip turned by less than this only sways, which stays in the pose. */
static const float LEAST_TURN = 0.2f;

static bool blends(const playback *self) {
    return self->controls.partner != SKEL_NONE && self->controls.partner != self->subject->clip;
}

/* A blend has a length of its own, but the timeline is that of the chosen clip. */
static float player_seconds_per_second(const playback *self) {
    const float duration = scene_duration(self->subject);
    return duration > 0 ? skel_player_status(self->player, 0).duration / duration : 1;
}

static void start(playback *self, skel_play_options options) {
    const scene *subject = self->subject;
    if (blends(self)) {
        const skel_blend_point points[] = {{scene_clip(subject), 0, 0},
                                           {skel_asset_clip(subject->asset, self->controls.partner), 1, 0}};
        skel_player_play_blend(self->player, points, 2, self->controls.partner_weight, &options);
    } else {
        skel_player_play(self->player, scene_clip(subject), &options);
    }
}

static skel_play_options as_set(const playback *self) {
    const playback_controls *set = &self->controls;
    return (skel_play_options){.repeat = set->repeat, .speed = set->is_reversed ? -set->speed : set->speed};
}

static void start_at(playback *self, skel_play_options options, float seconds) {
    start(self, options);
    skel_player_seek(self->player, 0, seconds * player_seconds_per_second(self));
}

static void update(playback *self, float elapsed) {
    skel_player_update(self->player, elapsed);
    const skel_root_motion motion = skel_player_root_motion(self->player);
    if (self->controls.motion == MOTION_TRAVEL) skel_root_motion_apply(&motion, &self->travelled);
}

static void hold_tracks(playback *self) {
    scene *subject = self->subject;
    for (int track = 0; track < skel_skeleton_track_count(subject->skeleton); track++)
        if (!isnan(self->held_tracks[track])) skel_pose_tracks(subject->pose)[track] = self->held_tracks[track];
}

static void show(playback *self) {
    scene *subject = self->subject;
    skel_pose_copy(skel_player_pose(self->player), subject->pose);
    hold_tracks(self);

    /* Only the character travels: its scenery stays. */
    if (self->controls.motion == MOTION_TRAVEL && self->root != SKEL_NONE) {
        const skel_matrix in_place = skel_player_matrices(self->player)[self->root];
        const skel_placed_joint root = {self->root, skel_matrix_multiply(&self->travelled, &in_place)};
        skel_pose_place_joints(subject->pose, subject->skeleton, &root, 1, subject->model_from_joint);
    } else {
        skel_pose_to_model(subject->pose, subject->skeleton, subject->model_from_joint);
    }
}

/* One root serves all clips, so that it holds through a fade between one that travels and one that does not. */
static int find_root(const playback *self) {
    int root = SKEL_NONE;
    for (int clip = 0; clip < skel_asset_clip_count(self->subject->asset); clip++) {
        const int found = skel_player_find_root(self->player, skel_asset_clip(self->subject->asset, clip));
        if (found != SKEL_NONE && (root == SKEL_NONE || found < root)) root = found;
    }
    return root;
}

static bool clip_turns(const playback *self) {
    const scene *subject = self->subject;
    skel_player *trial = allocated(skel_player_create(subject->asset, &(skel_player_options){.layer_count = 1}));
    skel_player_set_root(trial, self->root, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    skel_player_play(trial, scene_clip(subject), &(skel_play_options){.repeat = SKEL_REPEAT_ONCE});
    skel_player_update(trial, scene_duration(subject));
    const bool turns = fabsf(skel_player_root_motion(trial).yaw) > LEAST_TURN;
    skel_player_free(trial);
    return turns;
}

static void take_out_root(playback *self) {
    const bool takes = self->controls.motion != MOTION_KEYED && self->root != SKEL_NONE && scene_clip(self->subject);
    skel_player_set_root(self->player, takes ? self->root : SKEL_NONE,
                         SKEL_ROOT_GROUND | (takes && clip_turns(self) ? SKEL_ROOT_YAW : 0));
    if (self->controls.motion != MOTION_TRAVEL) self->travelled = skel_matrix_identity();
}

static playback at_rest(scene *subject, playback_controls controls) {
    const int track_count = skel_skeleton_track_count(subject->skeleton);
    const playback self = {subject, controls, NEW(float, track_count),
                           allocated(skel_player_create(subject->asset, &(skel_player_options){.layer_count = 1})),
                           .travelled = skel_matrix_identity()};
    for (int track = 0; track < track_count; track++) self.held_tracks[track] = NAN;
    return self;
}

void playback_open(playback *self, scene *subject, motion_choice motion) {
    *self =
        at_rest(subject,
                (playback_controls){
                    .speed = 1, .motion = motion, .fade_seconds = 0.25f, .partner = SKEL_NONE, .partner_weight = 0.5f});
    self->root = find_root(self);
    playback_apply(self);
}

playback playback_borrow(const playback *self, scene *copy) {
    playback borrowed = at_rest(copy, self->controls);
    borrowed.root = self->root;
    borrowed.travelled = self->travelled;
    borrowed.tape = self->tape;
    if (self->tape) copy->run->seconds = -1; /* its player is not where the recording has that time */
    playback_apply(&borrowed);
    return borrowed;
}

void playback_return(playback *copy) {
    skel_player_free(copy->player);
    free(copy->held_tracks);
}

void playback_close(playback *self) {
    playback_return(self);
    recording_free(self->tape);
}

static void cut_to(playback *self, float seconds) {
    if (scene_plays_graph(self->subject)) {
        self->subject->stays = self->controls.motion == MOTION_IN_PLACE;
        graph_run *run = self->subject->run;
        if (self->tape && seconds != (float)run->seconds) recording_seek(self->tape, run, seconds);
        scene_seek(self->subject, seconds);
        hold_tracks(self);
        return;
    }
    self->subject->seconds = seconds;
    start_at(self, as_set(self), seconds);
    const skel_matrix origin = skel_matrix_identity();
    skel_player_teleport(self->player, &origin); /* or springs would show where it has come from */
    update(self, 0);
    show(self);
}

void playback_apply(playback *self) {
    take_out_root(self);
    cut_to(self, self->subject->seconds);
}

static float beginning(const playback *self) {
    return self->controls.is_reversed ? scene_duration(self->subject) : 0;
}

/* ---- A graph that is played live ---- */

void playback_go_live(playback *self) {
    if (self->tape) return;
    self->film_seconds = self->subject->run->duration;
    self->tape = recording_begin(self->subject->run);
    cut_to(self, self->subject->run->duration);
}

static void end_live(playback *self) {
    if (!self->tape) return;
    recording_free(self->tape);
    self->tape = NULL;
    self->subject->run->duration = self->film_seconds;
    self->subject->run->seconds = INFINITY; /* so that any time is reached by starting again */
}

static void play_live(playback *self, float seconds) {
    recording_play(self->tape, self->subject->run, seconds);
    cut_to(self, self->subject->run->duration);
}

void playback_set_parameter(playback *self, int parameter, float value) {
    playback_go_live(self);
    skel_player_set_parameter(self->subject->run->player, parameter, value);
    play_live(self, 0);
}

/* Through what is recorded, and then on from its end. */
static void advance_live(playback *self, float seconds) {
    const float target = self->subject->seconds + seconds, end = scene_duration(self->subject);
    cut_to(self, glm_clamp(target, 0, end));
    if (target > end) play_live(self, fminf(target - end, LONGEST_LIVE_STEP));
    self->controls.is_paused |= target < 0;
}

/* ---- Playing ---- */

void playback_play(playback *self, int clip) {
    end_live(self);
    skel_play_options options = as_set(self);
    options.fade_seconds = self->controls.is_paused ? 0 : self->controls.fade_seconds;
    self->subject->clip = clip;
    self->subject->seconds = beginning(self);
    take_out_root(self);
    if (scene_plays_graph(self->subject)) {
        cut_to(self, self->subject->seconds);
        return;
    }
    start(self, options);
    update(self, 0);
    show(self);
}

void playback_toggle(playback *self) {
    self->controls.is_paused = !self->controls.is_paused;
    const scene *subject = self->subject;
    const bool is_over = scene_plays_graph(subject)
                             ? fabsf(subject->seconds - beginning(self)) >= scene_duration(subject)
                             : skel_player_status(self->player, 0).finished;
    if (!self->controls.is_paused && is_over && !self->tape) cut_to(self, beginning(self));
}

bool playback_is_moving(const playback *self) {
    const bool fades = scene_clip(self->subject) && skel_player_status(self->player, 0).fade < 1;
    return !self->controls.is_paused && (scene_duration(self->subject) > 0 || fades || self->tape);
}

/* A run of the graph is played as a film of it would be, but never to and fro. */
static void advance_graph(playback *self, float elapsed) {
    const playback_controls *set = &self->controls;
    const float duration = scene_duration(self->subject);
    const float seconds = self->subject->seconds + elapsed * (set->is_reversed ? -set->speed : set->speed);
    const bool is_over = seconds < 0 || seconds > duration;
    self->controls.is_paused = is_over && set->repeat == SKEL_REPEAT_ONCE;
    cut_to(self, is_over && !set->is_paused ? seconds - duration * floorf(seconds / duration) : seconds);
}

void playback_advance(playback *self, float elapsed) {
    if (!playback_is_moving(self)) return;
    if (self->tape) {
        advance_live(self, elapsed * (self->controls.is_reversed ? -self->controls.speed : self->controls.speed));
        return;
    }
    if (scene_plays_graph(self->subject)) {
        advance_graph(self, elapsed);
        return;
    }
    update(self, elapsed);
    const skel_play_status status = skel_player_status(self->player, 0);
    self->subject->seconds = fminf(status.seconds / player_seconds_per_second(self), scene_duration(self->subject));
    self->controls.is_paused = status.finished && status.fade >= 1;
    show(self);
}

void playback_seek(playback *self, float seconds) {
    seconds = fminf(fmaxf(seconds, 0), scene_duration(self->subject));
    /* A seek passes no ground, so a travelling character is played there. */
    const float way = seconds - self->subject->seconds;
    if (self->controls.motion == MOTION_TRAVEL && way != 0 && scene_clip(self->subject)) {
        start_at(self, (skel_play_options){.repeat = SKEL_REPEAT_ONCE, .speed = copysignf(1, way)},
                 self->subject->seconds);
        update(self, fabsf(way) * player_seconds_per_second(self));
    }
    cut_to(self, seconds);
}

float playback_frame_rate(const playback *self) {
    if (scene_plays_graph(self->subject)) return (float)self->subject->run->steps_per_second;
    const float own = scene_clip(self->subject) ? skel_clip_frame_rate(scene_clip(self->subject)) : 0;
    return own >= LEAST_FRAME_RATE ? own : USUAL_FRAME_RATE;
}

void playback_step(playback *self, int direction) {
    const float rate = playback_frame_rate(self), duration = scene_duration(self->subject);
    const float frame = self->subject->seconds * rate, last = duration * rate;
    self->controls.is_paused = true;
    if (self->tape)
        advance_live(self, (float)direction / rate);
    else if (direction < 0 ? frame < SLACK : frame > last - SLACK)
        cut_to(self, direction < 0 ? duration : 0);
    else
        playback_seek(self, (direction < 0 ? ceilf(frame - SLACK) - 1 : floorf(frame + SLACK) + 1) / rate);
}

vec3s playback_position(const playback *self) {
    if (scene_plays_graph(self->subject))
        return self->subject->stays
                   ? GLMS_VEC3_ZERO
                   : glms_vec3_mul(matrix_column(&self->subject->run->world_from_model, 3), (vec3s){{1, 0, 1}});
    if (self->root == SKEL_NONE) return GLMS_VEC3_ZERO;
    vec3s position = matrix_column(&self->subject->model_from_joint[self->root], 3);
    position.y = 0;
    return position;
}
