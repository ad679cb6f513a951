/* A player in the world: its place, its surroundings, and the targets of its modifiers. */
#include "modifiers/modify.h"
#include "player/player.h"

static bool is_place(const skel_matrix *matrix) {
    return isnormal(skel_matrix_determinant(matrix)) &&
           isfinite(matrix->rows[0][3] + matrix->rows[1][3] + matrix->rows[2][3]);
}

bool skel_player_set_place(skel_player *player, const skel_matrix *world_from_model) {
    if (!is_place(world_from_model)) return player_fail(player, "the place is not finite, or flattens space");
    player->world_from_model = *world_from_model;
    return true;
}

bool skel_player_teleport(skel_player *player, const skel_matrix *world_from_model) {
    if (!skel_player_set_place(player, world_from_model)) return false;
    if (player->modifiers) player->modified->is_started = 0;
    return true;
}

const skel_matrix *skel_player_place(const skel_player *player) {
    return &player->world_from_model;
}

void skel_player_set_surroundings(skel_player *player, const skel_surroundings *world, void *user) {
    player->world = world;
    player->user = user;
}

void skel_player_follow_motion(skel_player *player, workspace *work, float seconds) {
    skel_matrix moved = player->world_from_model;
    skel_root_motion_apply(&player->motion, &moved);
    if (player->world && player->world->move) {
        /* The game may ask for a curve, while another thread uses the crowd that the player was created with. */
        workspace *own = player->work;
        player->work = work;
        player->world->move(player->user, seconds, &moved);
        player->work = own;
    }
    if (is_place(&moved)) player->world_from_model = moved;
}

/* ---- Steering the modifiers ---- */

static bool set_target(skel_player *player, const float *point, float weight, target_state *out) {
    if (point && !isfinite(glm_vec3_norm2(in(point)))) return player_fail(player, "the target is not finite");
    if (point) memcpy(out->point, point, sizeof out->point);
    out->weight = held_up_to(weight, 1);
    return true;
}

bool skel_player_plant_feet(skel_player *player, float weight) {
    if (!skel_modifiers_leg_count(player->modifiers)) return player_fail(player, "the player's modifiers have no feet");
    player->modified->feet.asked = held_up_to(weight, 1);
    return true;
}

bool skel_player_look_at(skel_player *player, const float target[3], float weight) {
    if (!player->modifiers || !player->modifiers->look.joint_count)
        return player_fail(player, "the player's modifiers have no look-at");
    return set_target(player, target, weight, &player->modified->look.asked);
}

bool skel_player_reach(skel_player *player, const char *name, const float target[3], float weight) {
    const skel_modifiers *with = player->modifiers;
    for (int i = 0; with && i < with->chain_count; i++)
        if (strcmp(with->chains[i].name, name) == 0)
            return set_target(player, target, weight, &chains_of(with, player->modified)[i].asked);
    return player_fail(player, "the player's modifiers have no chain of that name");
}

bool skel_player_is_planted(const skel_player *player, int index) {
    assert(index >= 0 && index < skel_modifiers_leg_count(player->modifiers));
    return feet_of(player->modified)[index].is_locked == 1;
}

/* ---- Running them ---- */

static subject subject_of(skel_player *player, float seconds, skel_pose *pose) {
    return (subject){player->modified,
                     pose,
                     &player->world_from_model,
                     player->world,
                     player->user,
                     seconds,
                     .is_only_shown = seconds == ONLY_A_LOOK,
                     .is_ahead = player->detail.asked.pose_seconds > 0};
}

void skel_player_modify(skel_player *player, workspace *work, float seconds, skel_pose *pose) {
    if (!player->modifiers) return;
    subject only = subject_of(player, seconds, pose);
    skel_modify(player->modifiers, &only, 1, work->executor.feet.model_from_joint);
}

void skel_players_modify(skel_player *const *players, int count, workspace *work, float seconds, skel_pose *poses) {
    subject subjects[LANES];
    for (int i = 0; i < count; i++) subjects[i] = subject_of(players[i], seconds, &poses[i]);
    skel_modify(players[0]->modifiers, subjects, count, (skel_matrix *)work->lane_scratch);
}

void skel_player_note_contacts(skel_player *player, task_list tasks) {
    skel_feet_note_contacts(&player->modifiers->feet, tasks, feet_of(player->modified));
}
