/* Starts, stops and steers what the layers play. */
#include "player/player_layout.h"

#include <math.h>

/* What was last played on a layer, or NULL if that was nothing. */
static voice *newest_voice(const skel_player *player, int index) {
    layer_state *self = layer_at(player, index);
    voice *last = self->voice_count ? &self->voices[self->voice_count - 1] : NULL;
    return last && last->point_count ? last : NULL;
}

/* ---- Transitions ---- */

static void drop_faintest_voice(layer_state *self) {
    int faintest = 0;
    for (int i = 1; i < self->voice_count; i++)
        if (layer_voice_weight(self, i) < layer_voice_weight(self, faintest)) faintest = i;
    if (faintest == 0 && timer_is_done(self->voices[0].fade)) self->voices[1].fade = (timer){0};
    layer_drop_voices(self, faintest, 1);
}

static void make_transition(skel_player *player, voice *next, const skel_play_options *options) {
    layer_state *self = layer_at(player, options->layer);
    const float seconds = held_up_to(options->fade_seconds, LONGEST_FADE);
    const bool cross_fades = seconds > 0 && !options->inertial && !options->from;
    /* A cross-fade with no room takes the place of the faintest voice, and inertia hides the loss. */
    const bool is_inertial = seconds > 0 && (!cross_fades || self->voice_count == MAX_VOICES);
    if (is_inertial) skel_inertia_keep_old(player, options);
    if (!cross_fades) {
        self->voice_count = 0;
        self->inertia = (timer){0};
    }
    if (self->voice_count == MAX_VOICES) drop_faintest_voice(self);
    next->fade.seconds = cross_fades ? seconds : 0;
    self->voices[self->voice_count++] = *next;
    if (player->layers_in_use <= options->layer) player->layers_in_use = options->layer + 1;
    if (is_inertial) skel_inertia_start(player, options->layer, seconds);
}

static ticks starting_clock(const skel_player *player, const voice *next, const skel_play_options *options) {
    const voice *before = newest_voice(player, options->layer);
    if (options->keep_phase && before)
        return before->repeat == next->repeat ? before->clock : place_in_clip(before->repeat, before->clock);
    if (options->start_seconds == 0 && next->ticks_per_second < 0) return LAP;
    return ticks_into(options->start_seconds, next->duration);
}

static void start(skel_player *player, const skel_blend_point *points, int count, float position,
                  const skel_play_options *options) {
    const skel_play_options chosen = options ? *options : (skel_play_options){0};
    assert((unsigned)chosen.repeat <= SKEL_REPEAT_PING_PONG);
    voice next = {.speed = chosen.speed != 0 && isfinite(chosen.speed) ? chosen.speed : 1,
                  .position = isfinite(position) ? position : 0,
                  .repeat = chosen.repeat,
                  .is_fresh = true,
                  .point_count = count};
    for (int i = 0; i < count; i++) next.points[i] = points[i];
    skel_voice_tune(&next, player->skeleton);
    next.clock = starting_clock(player, &next, &chosen);
    make_transition(player, &next, &chosen);
}

bool skel_player_play_blend(skel_player *player, const skel_blend_point *points, int count, float position,
                            const skel_play_options *options) {
    if (count < 1 || count > SKEL_MAX_BLEND_POINTS || !skel_points_are_sound(points, count, player->skeleton))
        return false;
    start(player, points, count, position, options);
    return true;
}

bool skel_player_play(skel_player *player, const skel_clip *clip, const skel_play_options *options) {
    return skel_player_play_blend(player, &(skel_blend_point){.clip = clip}, 1, 0, options);
}

void skel_player_stop(skel_player *player, const skel_play_options *options) {
    start(player, NULL, 0, 0, options);
}

/* ---- Steering ---- */

void skel_player_seek(skel_player *player, int layer, float seconds) {
    voice *self = newest_voice(player, layer);
    if (!self || !isfinite(seconds)) return;
    const ticks at = ticks_into(seconds, self->duration);
    self->clock = self->clock > LAP ? 2 * LAP - at : at;
    self->is_fresh = true;
}

void skel_player_set_speed(skel_player *player, int layer, float speed) {
    voice *self = newest_voice(player, layer);
    if (!self || !isfinite(speed)) return;
    self->speed = speed;
    skel_voice_tune(self, player->skeleton);
}

void skel_player_set_blend_position(skel_player *player, int layer, float position) {
    voice *self = newest_voice(player, layer);
    if (!self || !isfinite(position)) return;
    self->position = position;
    skel_voice_tune(self, player->skeleton);
}

void skel_player_set_weight(skel_player *player, int layer, float weight) {
    layer_at(player, layer)->weight = held_up_to(weight, 1);
}

void skel_player_set_mask(skel_player *player, int layer, const skel_mask *mask) {
    skel_mask *own = layer_at(player, layer)->mask;
    player->layers[layer].has_mask = mask != NULL;
    if (!mask) return;
    assert(mask->joint_count == own->joint_count && mask->track_count == own->track_count);
    memcpy(own->joints, mask->joints, mask->joint_count * sizeof(float));
    memcpy(own->tracks, mask->tracks, mask->track_count * sizeof(float));
}

skel_play_status skel_player_status(const skel_player *player, int layer) {
    const layer_state *self = layer_at(player, layer);
    skel_play_status status = {.fade = timer_fraction(self->inertia)};
    if (self->voice_count) status.fade = fminf(status.fade, timer_fraction(self->voices[self->voice_count - 1].fade));
    const voice *newest = newest_voice(player, layer);
    if (!newest) return status;
    const ticks at = place_in_clip(newest->repeat, newest->clock);
    status.clip = newest->points[voice_heaviest_point(newest)].clip;
    status.duration = newest->duration;
    status.seconds = seconds_into(at, newest->duration);
    status.finished =
        newest->repeat == SKEL_REPEAT_ONCE && (newest->duration == 0 || at == (newest->speed < 0 ? 0 : LAP));
    return status;
}
