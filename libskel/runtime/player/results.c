/* What a player gives the game. Each result is computed when it is first asked for. */
#include "asset/checksum.h"
#include "clip/derived.h"
#include "player/player.h"

static skel_pose *pose_of(skel_player *player) {
    if (!player->has_pose) {
        skel_player_pose_ahead(player, player->work, 0, player->unposed_seconds, &player->pose);
        skel_player_modify(player, player->work, ONLY_A_LOOK, &player->pose);
    }
    player->has_pose = player->has_tracks = true;
    return &player->pose;
}

skel_pose *skel_player_pose(skel_player *player) {
    player->version += !player->is_lent;
    player->is_lent = true;
    return pose_of(player);
}

const float *skel_player_tracks(const skel_player *player) {
    return (const float *)(player->has_tracks ? &player->pose : pose_of((skel_player *)player))->tracks;
}

/* A copy to compare with would take a quarter of a player's memory. */
static uint64_t fingerprint_of(const skel_pose *pose) {
    line_sums sums = {{0}, {0}};
    for (uint32_t block = 0; block < blocks_for(pose->joint_count); block++)
        add_lines(&sums, pose->blocks[block], pose->plane_count);
    return hash_of_sums(&sums);
}

/* Asking for the pose does not tell when it changes: a call of IK takes the pose and the matrices, in either order. */
static inline void notice_changes(skel_player *player) {
    pose_of(player);
    if (!player->is_lent) return;
    const uint64_t fingerprint = fingerprint_of(&player->pose);
    player->version += fingerprint != player->fingerprint;
    player->fingerprint = fingerprint;
}

const skel_matrix *skel_player_matrices(skel_player *player) {
    notice_changes(player);
    if (player->matrices_version != player->version)
        skel_pose_to_model(&player->pose, player->skeleton, player->model_from_joint);
    player->matrices_version = player->version;
    return player->model_from_joint;
}

const skel_matrix *skel_player_palette(skel_player *player, int instance) {
    assert(instance >= 0 && (uint32_t)instance < player->asset->block->instances.count);
    palette_slot *slot = &player->palettes[player->asset->first_with_skin[instance]];
    if (!slot->matrices) return ITEMS(skel_matrix, slot->skin->joint_from_mesh);
    notice_changes(player);
    if (slot->version == player->version || (slot->version && !slot->skin->moves)) return slot->matrices;
    if (player->matrices_version == player->version)
        kernels()->palette(slot->skin, player->model_from_joint, slot->matrices);
    else
        kernels()->to_model(&player->pose, player->skeleton, slot->skin, player->model_from_joint, slot->matrices);
    slot->version = player->matrices_version = player->version;
    return slot->matrices;
}

/* ---- Curves ---- */

static float curve_at(skel_curve curve, float seconds) {
    int low = 0;
    for (int high = curve.key_count; high - low > 1;)
        *(curve.keys[(low + high) / 2].seconds <= seconds ? &low : &high) = (low + high) / 2;
    const skel_curve_key *key = &curve.keys[low];
    if (low + 1 == curve.key_count || seconds <= key->seconds) return key->value;
    return key->value + (key[1].value - key->value) * (seconds - key->seconds) / (key[1].seconds - key->seconds);
}

float skel_player_curve(skel_player *player, const char *name) {
    workspace *work = player->work;
    walk look = {skel_layers_copy_state(player, work, player->layers_in_use), 0, player->layers_in_use,
                 .lists_every_clip = true, .passages = work->passages};
    skel_layers_walk(player, work, &look);
    float sum = 0;
    for (const passage *each = work->passages; each < look.passages; each++) {
        const clip_origin_of origin = clip_origin(each->clip);
        const float seconds = seconds_into(place_in_clip(each->played.repeat, each->played.to), each->clip->duration);
        for (int i = 0; i < skel_clip_curve_count(origin.clip); i++) {
            const skel_curve curve = skel_clip_curve(origin.clip, i);
            if (strcmp(curve.name, name) == 0) sum += each->weight * curve_at(curve, origin.offset + seconds);
        }
    }
    return sum;
}
