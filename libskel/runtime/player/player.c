/* A player's memory, its update, and its results. */
#include "allocate.h"
#include "player/player_layout.h"

#include <float.h>

enum { DEFAULT_LAYER_COUNT = 4 };

static size_t count_matrices(const skel_asset *asset) {
    size_t count = skel_asset_skeleton(asset)->joint_count;
    for (int i = 0; i < skel_asset_instance_count(asset); i++)
        count += (size_t)skel_skin_entry_count(skel_asset_instance(asset, i).skin);
    return count;
}

static void lay_out_arrays(skel_player *player) {
    player->layers = (layer_state *)(player + 1);
    player->queue.sweeps = (sweep *)(player->layers + player->layer_count);
    player->palettes = (palette_slot *)(player->queue.sweeps + player->layer_count * MAX_VOICES);
    player->model_from_joint = align_up(player->palettes + player->palette_count);
    skel_matrix *next = player->model_from_joint + player->skeleton->joint_count;
    for (int i = 0; i < player->palette_count; i++) {
        player->palettes[i] = (palette_slot){skel_asset_instance(player->asset, i).skin, next, 0};
        next += skel_skin_entry_count(player->palettes[i].skin);
    }
}

static bool create_poses(skel_player *player) {
    for (int i = 0; i < POSE_COUNT; i++) {
        player->poses[i] = skel_pose_create(player->skeleton, &player->allocator);
        if (!player->poses[i]) return false;
    }
    for (layer_state *each = player->layers; each < player->layers + player->layer_count; each++) {
        each->weight = 1;
        each->mask = skel_mask_create(player->skeleton, 1, &player->allocator);
        each->offset = skel_pose_create(player->skeleton, &player->allocator);
        each->drift = skel_pose_create(player->skeleton, &player->allocator);
        if (!each->mask || !each->offset || !each->drift) return false;
    }
    return true;
}

skel_player *skel_player_create(const skel_asset *asset, const skel_player_options *options) {
    const skel_player_options chosen = options ? *options : (skel_player_options){0};
    assert(chosen.layer_count >= 0);
    const int layer_count = chosen.layer_count ? chosen.layer_count : DEFAULT_LAYER_COUNT;
    const int palette_count = skel_asset_instance_count(asset);
    const size_t size = sizeof(skel_player) + (size_t)layer_count * (sizeof(layer_state) + MAX_VOICES * sizeof(sweep)) +
                        (size_t)palette_count * sizeof(palette_slot) + ALIGNMENT +
                        count_matrices(asset) * sizeof(skel_matrix);
    skel_player *player = allocate(&chosen.allocator, size, NULL);
    if (!player) return NULL;
    *player = (skel_player){.asset = asset,
                            .skeleton = skel_asset_skeleton(asset),
                            .layer_count = layer_count,
                            .version = 1,
                            .palette_count = palette_count,
                            .root.joint = SKEL_NONE,
                            .allocator = chosen.allocator,
                            .allocated = size};
    lay_out_arrays(player);
    if (create_poses(player)) return player;
    skel_player_free(player);
    return NULL;
}

void skel_player_free(skel_player *player) {
    if (!player) return;
    for (int i = 0; i < POSE_COUNT; i++) skel_pose_free(player->poses[i]);
    for (layer_state *each = player->layers; each < player->layers + player->layer_count; each++) {
        skel_mask_free(each->mask);
        skel_pose_free(each->offset);
        skel_pose_free(each->drift);
    }
    release(player->allocator, player, player->allocated);
}

/* ---- Updating ---- */

static void advance(skel_player *player, int index, float seconds) {
    layer_state *self = &player->layers[index];
    self->inertia = timer_after(self->inertia, seconds);
    for (voice *each = self->voices; each < self->voices + self->voice_count; each++) {
        each->clock_before = each->clock;
        each->elapsed_before = each->fade.elapsed;
        each->clock = wrapped(voice_clock_after(each, each->clock, seconds), voice_period(each));
        each->fade = timer_after(each->fade, seconds);
    }
    if (player->queue.event_count) skel_events_note_step(player, index, seconds);
    for (int i = 0; i < self->voice_count; i++) self->voices[i].is_fresh = false;
}

/* Those that are hidden go, and so does a stop that has faded in. */
static void drop_silent_voices(layer_state *self) {
    const int opaque = layer_opaque_voice(self);
    const int count = opaque + (opaque >= 0 && !self->voices[opaque].point_count);
    if (count > 0) layer_drop_voices(self, 0, count);
}

bool skel_player_update(skel_player *player, float seconds) {
    const bool is_sound = seconds >= 0 && seconds <= FLT_MAX;
    if (!is_sound) seconds = 0;
    queue_clear(&player->queue);
    for (int i = 0; i < player->layers_in_use; i++) advance(player, i, seconds);
    pose_player(player);
    if (player->root.joint != SKEL_NONE) player->motion = skel_root_motion_of_step(player, seconds);
    for (int i = 0; i < player->layers_in_use; i++) drop_silent_voices(&player->layers[i]);
    return is_sound;
}

/* ---- Results ---- */

skel_pose *skel_player_pose(skel_player *player) {
    player->version += !player->is_lent;
    player->is_lent = true;
    return player->poses[POSE_RESULT];
}

static bool have_same_joints(const skel_pose *a, const skel_pose *b) {
    bool same = a->plane_count == b->plane_count;
    for (uint32_t block = 0; same && block < blocks_for(a->joint_count); block++)
        same =
            memcmp((const char *)a->blocks[block], (const char *)b->blocks[block], a->plane_count * sizeof(plane)) == 0;
    return same;
}

/* Asking for the pose does not tell when it changes: a call of IK takes the pose and the matrices, in either order. */
static void notice_changes(skel_player *player) {
    if (!player->is_lent || have_same_joints(player->poses[POSE_RESULT], player->poses[POSE_SEEN])) return;
    skel_pose_copy(player->poses[POSE_RESULT], player->poses[POSE_SEEN]);
    player->version++;
}

const float *skel_player_tracks(const skel_player *player) {
    return skel_pose_tracks(player->poses[POSE_RESULT]);
}

const skel_matrix *skel_player_matrices(skel_player *player) {
    notice_changes(player);
    if (player->matrices_version != player->version)
        skel_pose_to_model(player->poses[POSE_RESULT], player->skeleton, player->model_from_joint);
    player->matrices_version = player->version;
    return player->model_from_joint;
}

const skel_matrix *skel_player_palette(skel_player *player, int instance) {
    assert(instance >= 0 && instance < player->palette_count);
    palette_slot *slot = &player->palettes[instance];
    notice_changes(player);
    if (slot->version == player->version || (slot->version && !slot->skin->moves)) return slot->matrices;
    if (player->matrices_version == player->version)
        skel_skin_palette(slot->skin, player->model_from_joint, slot->matrices);
    else
        skel_pose_to_palette(player->poses[POSE_RESULT], player->skeleton, slot->skin, player->model_from_joint,
                             slot->matrices);
    slot->version = player->matrices_version = player->version;
    return slot->matrices;
}
