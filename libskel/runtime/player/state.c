/* Saves and restores a player. One walk over the state writes it, checks it or reads it, so the three cannot differ.
 * Numbers are little-endian, and nothing depends on an address or on padding. */
#include "checksum.h"
#include "failure.h"
#include "player/player_layout.h"

#include <float.h>

#define STATE_MAGIC 0x3179616c706c6b73u /* "sklplay1" */

typedef enum direction { SAVING, CHECKING, RESTORING } direction;

typedef struct transfer {
    direction way;
    const skel_player *player;
    uint8_t *to; /* NULL to measure only */
    const uint8_t *from;
    size_t position, size;
    const skel_clip *const *clips;
    int clip_count;
    skel_error *error;
    bool failed;

    /* Of the saved skeleton. If that is another, what the state has for each joint is passed over. */
    uint32_t joint_count, track_count;
    bool is_same_skeleton;
} transfer;

static void require(transfer *self, bool condition, const char *otherwise) {
    if (!condition && !self->failed)
        self->failed = !skel_fail(self->error, SKEL_ERROR_FORMAT, NULL, "the saved state %s", otherwise);
}

/* Each of these takes the player's value, and returns the one to go on with. After a failure that is a harmless one. */

static uint64_t pass_bits(transfer *self, uint64_t bits, size_t size) {
    if (self->way == SAVING) {
        for (size_t i = 0; self->to && i < size; i++) self->to[self->position + i] = (uint8_t)(bits >> 8 * i);
    } else {
        require(self, size <= self->size - self->position, "is cut short");
        if (self->failed) return 0;
        bits = 0;
        for (size_t i = 0; i < size; i++) bits |= (uint64_t)self->from[self->position + i] << 8 * i;
    }
    self->position += size;
    return bits;
}

static int pass_count(transfer *self, int value, int most) {
    const uint64_t count = pass_bits(self, (uint64_t)value, most > UINT8_MAX ? 4 : 1);
    require(self, count <= (uint64_t)most, "is damaged");
    return self->failed ? 0 : (int)count;
}

static float pass_float(transfer *self, float value, float least, float most) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (uint32_t)pass_bits(self, bits, sizeof bits);
    memcpy(&value, &bits, sizeof bits);
    require(self, self->way == SAVING || (value >= least && value <= most), "is damaged");
    return value;
}

static timer pass_timer(transfer *self, timer value) {
    value.seconds = pass_float(self, value.seconds, 0, LONGEST_FADE);
    value.elapsed = pass_float(self, value.elapsed, 0, value.seconds);
    return value;
}

/* These lie outside the copy of the layer that is being checked, so only restoring may write them. `values` is NULL to
 * pass over them. */
static void pass_floats(transfer *self, float *values, uint32_t count, float least, float most) {
    for (uint32_t i = 0; i < count && !self->failed; i++) {
        const float value = pass_float(self, values ? values[i] : 0, least, most);
        if (values && self->way == RESTORING) values[i] = value;
    }
}

static void pass_mask(transfer *self, skel_mask *mask) {
    pass_floats(self, self->is_same_skeleton ? mask->joints : NULL, self->joint_count, 0, 1);
    pass_floats(self, self->is_same_skeleton ? mask->tracks : NULL, self->track_count, 0, 1);
}

static void pass_pose(transfer *self, skel_pose *pose) {
    const float most = 1e18f;
    const bool is_kept = self->is_same_skeleton;
    const uint32_t planes = (uint32_t)pass_count(self, (int)pose->plane_count, PLANES_SHEARED);
    require(self, planes == PLANES_RIGID || planes == PLANES_SCALED || planes == PLANES_SHEARED, "is damaged");
    if (is_kept && self->way == RESTORING) pose->plane_count = planes;
    for (uint32_t block = 0; block < blocks_for(self->joint_count) && !self->failed; block++) {
        for (uint32_t i = 0; i < planes; i++) {
            const float limit = i < PLANE_TRANSLATION ? 1.001f : most;
            pass_floats(self, is_kept ? pose->blocks[block][i] : NULL, lanes_in_block(self->joint_count, block), -limit,
                        limit);
        }
    }
    pass_floats(self, is_kept ? skel_pose_tracks(pose) : NULL, self->track_count, -most, most);
}

/* ---- Clips: by name, and by their number in the asset to tell namesakes apart ---- */

static bool is_named(const skel_clip *clip, const char *name, size_t length) {
    return strlen(skel_clip_name(clip)) == length && memcmp(skel_clip_name(clip), name, length) == 0;
}

static const skel_clip *find_clip(const transfer *self, int number, const char *name, size_t length) {
    const skel_asset *asset = self->player->asset;
    const int count = skel_asset_clip_count(asset);
    if (number && number <= count && is_named(skel_asset_clip(asset, number - 1), name, length))
        return skel_asset_clip(asset, number - 1);
    const int choices = number ? count : self->clip_count;
    for (int i = 0; i < choices; i++) {
        const skel_clip *clip = number ? skel_asset_clip(asset, i) : self->clips[i];
        if (is_named(clip, name, length)) return clip;
    }
    return NULL;
}

static void save_clip(transfer *self, const skel_clip *clip) {
    const char *name = skel_clip_name(clip);
    int number = skel_asset_clip_count(self->player->asset);
    while (number && skel_asset_clip(self->player->asset, number - 1) != clip) number--;
    pass_count(self, number, INT32_MAX);
    pass_count(self, (int)strlen(name), INT32_MAX);
    while (*name) pass_bits(self, (uint8_t)*name++, 1);
}

static const skel_clip *read_clip(transfer *self) {
    const int number = pass_count(self, 0, INT32_MAX), length = pass_count(self, 0, INT32_MAX);
    require(self, (size_t)length <= self->size - self->position, "is cut short");
    if (self->failed) return NULL;
    const char *name = (const char *)self->from + self->position;
    self->position += (size_t)length;
    const skel_clip *clip = find_clip(self, number, name, (size_t)length);
    if (!clip)
        self->failed = !skel_fail(self->error, SKEL_ERROR_DATA, NULL,
                                  "the saved state plays \"%.*s\", but there is no such clip", length, name);
    return clip;
}

/* ---- The walk ---- */

static void pass_voice(transfer *self, voice *each) {
    each->repeat = (skel_repeat)pass_count(self, (int)each->repeat, SKEL_REPEAT_PING_PONG);
    const uint64_t clock = pass_bits(self, (uint64_t)each->clock, 6);
    require(self, clock <= (uint64_t)voice_period(each), "is damaged");
    each->clock = (ticks)clock;
    each->speed = pass_float(self, each->speed, -FLT_MAX, FLT_MAX);
    each->position = pass_float(self, each->position, -FLT_MAX, FLT_MAX);
    each->fade = pass_timer(self, each->fade);
    each->is_fresh = pass_count(self, each->is_fresh, 1);
    each->point_count = pass_count(self, each->point_count, SKEL_MAX_BLEND_POINTS);
    for (skel_blend_point *point = each->points; point < each->points + each->point_count; point++) {
        if (self->way == SAVING)
            save_clip(self, point->clip);
        else
            point->clip = read_clip(self);
        point->position = pass_float(self, point->position, -FLT_MAX, FLT_MAX);
        point->phase = pass_float(self, point->phase, 0, 1);
    }
    if (self->way == SAVING) return;
    require(self, skel_points_are_sound(each->points, each->point_count, self->player->skeleton),
            "has clips that cannot play here");
    if (!self->failed) skel_voice_tune(each, self->player->skeleton);
    memset(each->notes, 0, sizeof each->notes);
}

static void pass_layer(transfer *self, layer_state *each) {
    each->weight = pass_float(self, each->weight, 0, 1);
    const bool has_mask = pass_count(self, each->has_mask, 1);
    if (has_mask) pass_mask(self, each->mask);
    if (self->is_same_skeleton) each->has_mask = has_mask;
    each->inertia = pass_timer(self, each->inertia);
    if (!timer_is_done(each->inertia)) {
        pass_pose(self, each->offset);
        pass_pose(self, each->drift);
    }
    if (!self->is_same_skeleton) each->inertia = (timer){0};
    each->voice_count = pass_count(self, each->voice_count, MAX_VOICES);
    for (int i = 0; i < each->voice_count; i++) pass_voice(self, &each->voices[i]);
}

static void pass_skeleton(transfer *self, const skel_skeleton *own) {
    const uint64_t joints = pass_bits(self, own->signature.joints, 8),
                   tracks = pass_bits(self, own->signature.tracks, 8);
    self->joint_count = (uint32_t)pass_count(self, (int)own->joint_count, INT32_MAX);
    self->track_count = (uint32_t)pass_count(self, (int)own->tracks.count, INT32_MAX);
    self->is_same_skeleton = joints == own->signature.joints && tracks == own->signature.tracks &&
                             self->joint_count == own->joint_count && self->track_count == own->tracks.count;
}

/* Of all that has passed. */
static void pass_checksum(transfer *self) {
    const uint8_t *bytes = self->way == SAVING ? self->to : self->from;
    uint64_t sum = HASH_START;
    for (size_t i = 0; bytes && i < self->position; i++) sum = hash_byte(sum, bytes[i]);
    require(self, pass_bits(self, sum, sizeof sum) == sum, "is damaged");
}

/* Returns the size of the state, or 0 on failure. */
static size_t pass_player(transfer self) {
    const skel_player *player = self.player;
    require(&self, pass_bits(&self, STATE_MAGIC, 8) == STATE_MAGIC, "is not from this version of a player");
    pass_skeleton(&self, player->skeleton);
    require(&self, pass_count(&self, player->layer_count, INT32_MAX) == player->layer_count,
            "is of a player with another number of layers");
    for (int i = 0; i < player->layer_count; i++) {
        layer_state copy = player->layers[i];
        pass_layer(&self, &copy);
        if (self.way == RESTORING) player->layers[i] = copy;
    }
    if (self.way != RESTORING) pass_checksum(&self);
    return self.failed ? 0 : self.position;
}

size_t skel_player_save(const skel_player *player, void *bytes, size_t capacity) {
    const size_t size = pass_player((transfer){.way = SAVING, .player = player});
    if (size <= capacity) pass_player((transfer){.way = SAVING, .player = player, .to = bytes});
    return size;
}

bool skel_player_restore(skel_player *player, const void *bytes, size_t size, const skel_clip *const *clips,
                         int clip_count, skel_error *error) {
    transfer reading = {.way = CHECKING,
                        .player = player,
                        .from = bytes,
                        .size = size,
                        .clips = clips,
                        .clip_count = clip_count,
                        .error = error};
    if (!pass_player(reading)) return false;
    reading.way = RESTORING;
    pass_player(reading);
    player->layers_in_use = player->layer_count;
    player->motion = (skel_root_motion){0};
    queue_clear(&player->queue);
    pose_player(player);
    return true;
}
