/* Takes a joint's motion out of samples, and adds it up over a step. */
#include "maths.h"
#include "player/player_layout.h"

/* Moves are blended in pieces, so that a long step goes where short ones would. */
enum { PIECES_PER_LAP = 32, PIECES_PER_SECOND = 55, MOST_PIECES = 256 };

void skel_player_set_root(skel_player *player, int joint, unsigned flags) {
    assert(joint >= SKEL_NONE && joint < skel_skeleton_joint_count(player->skeleton));
    player->root = (root_settings){.joint = joint, .flags = flags};
    player->motion = (skel_root_motion){0};
    for (int i = 0; i < player->layer_count * MAX_VOICES; i++)
        memset(player->layers[i / MAX_VOICES].voices[i % MAX_VOICES].notes, 0, sizeof player->layers->voices->notes);
    if (joint == SKEL_NONE) return;
    skel_pose *rest = player->poses[POSE_VOICE];
    skel_pose_reset(rest, player->skeleton);
    const skel_matrix at_rest = skel_pose_world_from_node(rest, player->skeleton, joint, NULL);
    skel_matrix_invert(&at_rest, &player->root.joint_from_rest);
    player->root.rest_height = at_rest.rows[1][3];
}

int skel_player_find_root(skel_player *player, const skel_clip *clip) {
    if (!skel_clip_fits(clip, player->skeleton)) return SKEL_NONE;
    skel_pose *first = player->poses[POSE_VOICE], *last = player->poses[POSE_SECOND];
    skel_clip_sample(clip, 0, first);
    skel_clip_sample(clip, clip->duration, last);
    for (int joint = 0; joint < skel_skeleton_joint_count(player->skeleton); joint++) {
        skel_transform from = skel_pose_joint(first, joint), to = skel_pose_joint(last, joint);
        /* A part of a long take may start far from the origin. */
        skel_transform rest = rest_of(player->skeleton, joint);
        const float bone = glm_min(glm_vec3_norm(from.translation), glm_vec3_norm(rest.translation));
        const float least = 0.05f * bone + 10 * clip->error + 1e-4f;
        if (glm_vec3_distance(from.translation, to.translation) > least) return joint;
    }
    return SKEL_NONE;
}

/* ---- In one sample ---- */

/* The part about Y of the turn from rest. It does not flip when the joint pitches or rolls. */
static float yaw_from_rest(const root_settings *root, const skel_matrix *model_from_joint) {
    const skel_matrix turn = skel_matrix_multiply(model_from_joint, &root->joint_from_rest);
    return atan2f(turn.rows[0][2] - turn.rows[2][0], turn.rows[0][0] + turn.rows[2][2]);
}

static ground_frame take_out(const skel_player *player, skel_pose *pose) {
    const root_settings *root = &player->root;
    const int parent = parent_of(player->skeleton, root->joint);
    skel_transform local = skel_pose_joint(pose, root->joint);
    skel_matrix above =
        parent == SKEL_NONE ? skel_matrix_identity() : skel_pose_world_from_node(pose, player->skeleton, parent, NULL);
    skel_matrix own = skel_matrix_from_transform(&local);
    own = skel_matrix_multiply(&above, &own);
    if (!skel_matrix_invert(&above, &above)) return (ground_frame){0};

    const bool on_ground = root->flags & SKEL_ROOT_GROUND;
    const float yaw = root->flags & SKEL_ROOT_YAW ? yaw_from_rest(root, &own) : 0;
    const ground_frame place = {own.rows[0][3], own.rows[1][3], own.rows[2][3], 0};
    const ground_frame taken = {on_ground ? place.x : 0,
                                root->flags & SKEL_ROOT_HEIGHT ? place.y - root->rest_height : 0,
                                on_ground ? place.z : 0, yaw};
    /* The game turns the model about its origin, so a joint that stays away from there goes the other way round it. */
    const ground_frame left = on_ground ? (ground_frame){0} : ground_turned(place, -yaw);
    vec3 shift = {(float)(left.x - place.x), (float)-taken.y, (float)(left.z - place.z)};
    for (int i = 0; i < 3; i++) local.translation[i] += glm_vec3_dot(above.rows[i], shift);
    if (yaw != 0) {
        versor back, rotation;
        glm_quat(back, skel_matrix_determinant(&above) < 0 ? yaw : -yaw, above.rows[0][1], above.rows[1][1],
                 above.rows[2][1]);
        glm_quat_mul(back, local.rotation, rotation);
        glm_quat_copy(rotation, local.rotation);
    }
    skel_pose_set_joint(pose, root->joint, &local);
    return taken;
}

void skel_root_rest_pose(const skel_player *player, skel_pose *out) {
    skel_pose_reset(out, player->skeleton);
    if (player->root.joint != SKEL_NONE) take_out(player, out);
}

void skel_root_take_out(const skel_player *player, voice *from, int point, ticks at, skel_pose *pose) {
    root_note *notes = from->notes[point % 2];
    notes[1] = notes[0];
    notes[0] = (root_note){at, point + 1, take_out(player, pose)};
}

/* ---- Over a step ---- */

static ground_frame frame_at(const skel_player *player, const voice *in, int point, ticks at) {
    for (const root_note *note = in->notes[point % 2]; note < in->notes[point % 2] + 2; note++)
        if (note->point == point + 1 && note->at == at) return note->frame;
    const skel_clip *clip = in->points[point].clip;
    skel_clip_sample(clip, seconds_into(at, clip->duration), player->poses[POSE_VOICE]);
    return take_out(player, player->poses[POSE_VOICE]);
}

/* Each lap of a loop starts where the one before ended. */
static ground_frame clip_move(const skel_player *player, const voice *in, int point, ticks from, ticks to) {
    from = voice_point_clock(in, point, from);
    to = voice_point_clock(in, point, to);
    const ticks start = place_in_clip(in->repeat, from), end = place_in_clip(in->repeat, to);
    const ticks laps = in->repeat == SKEL_REPEAT_LOOP ? (to - end - (from - start)) / LAP : 0;
    ground_frame arrival = frame_at(player, in, point, end);
    if (laps) {
        const ground_frame back = ground_inverse(frame_at(player, in, point, 0));
        arrival = ground_then(ground_repeated(ground_then(frame_at(player, in, point, LAP), back), laps), arrival);
    }
    return ground_between(frame_at(player, in, point, start), arrival);
}

/* For up to a lap. */
static ground_frame blended_move(const skel_player *player, const voice *in, ticks from, ticks to) {
    const ticks pieces = 1 + llabs(to - from) / (LAP / PIECES_PER_LAP);
    ground_frame sum = {0};
    for (ticks i = 0; i < pieces; i++) {
        const ticks start = from + (to - from) * i / pieces, end = from + (to - from) * (i + 1) / pieces;
        sum = ground_then(sum, ground_blend(clip_move(player, in, in->first, start, end),
                                            clip_move(player, in, in->first + 1, start, end), in->share));
    }
    return sum;
}

static ground_frame voice_move(const skel_player *player, const voice *in, float from_seconds, float to_seconds) {
    const ticks from = voice_clock_after(in, in->clock_before, from_seconds);
    const ticks to = voice_clock_after(in, in->clock_before, to_seconds);
    if (from == to) return (ground_frame){0};
    if (in->share == 0) return clip_move(player, in, in->first, from, to);
    if (in->repeat != SKEL_REPEAT_LOOP)
        return blended_move(player, in, place_in_clip(in->repeat, from), place_in_clip(in->repeat, to));
    const ticks laps = (to - from) / LAP;
    const ground_frame lap = laps ? blended_move(player, in, from, from + LAP) : (ground_frame){0};
    return ground_then(ground_repeated(lap, laps), blended_move(player, in, from + laps * LAP, to));
}

static float weight_at_root(const skel_player *player, const layer_state *of) {
    return of->weight * (of->has_mask ? of->mask->joints[player->root.joint] : 1);
}

/* Between two moments of the step, with the fades as they are half way. */
static ground_frame layers_move(const skel_player *player, float from, float to) {
    ground_frame below = {0};
    for (const layer_state *each = player->layers; each < player->layers + player->layers_in_use; each++) {
        const float weight = weight_at_root(player, each);
        ground_frame move = below;
        for (const voice *in = each->voices; weight > 0 && in < each->voices + each->voice_count; in++) {
            const timer fade = timer_after((timer){in->elapsed_before, in->fade.seconds}, from + (to - from) / 2);
            const bool travels = in->point_count && !voice_is_additive(in);
            move = ground_blend(move, travels ? voice_move(player, in, from, to) : below, fade_weight(fade));
        }
        below = ground_blend(below, move, weight);
    }
    return below;
}

/* How much of the step passes before every fade has ended. */
static float fading_seconds(const skel_player *player, float seconds) {
    float longest = 0;
    for (const layer_state *each = player->layers; each < player->layers + player->layers_in_use; each++)
        for (const voice *in = each->voices; in < each->voices + each->voice_count; in++)
            longest = glm_max(longest, in->fade.seconds - in->elapsed_before);
    return glm_min(longest, seconds);
}

/* Whether the moves of two layers are blended. */
static bool blends_layers(const skel_player *player) {
    for (const layer_state *each = player->layers; each < player->layers + player->layers_in_use; each++) {
        const float weight = weight_at_root(player, each);
        if (each->voice_count && weight > 0 && weight < 1) return true;
    }
    return false;
}

static ground_frame move_in_pieces(const skel_player *player, float from, float to) {
    const int pieces = (int)ceilf(held_up_to((to - from) * PIECES_PER_SECOND, MOST_PIECES));
    ground_frame sum = {0};
    float start = from;
    for (int i = 1; i <= pieces; i++) {
        const float end = i == pieces ? to : from + (to - from) / (float)pieces * (float)i;
        sum = ground_then(sum, layers_move(player, start, end));
        start = end;
    }
    return sum;
}

skel_root_motion skel_root_motion_of_step(skel_player *player, float seconds) {
    const float fading = fading_seconds(player, seconds);
    ground_frame sum = move_in_pieces(player, 0, fading);
    if (fading < seconds)
        sum = ground_then(sum, (blends_layers(player) ? move_in_pieces : layers_move)(player, fading, seconds));
    return (skel_root_motion){{(float)sum.x, (float)sum.y, (float)sum.z}, (float)sum.yaw};
}

skel_root_motion skel_player_root_motion(const skel_player *player) {
    return player->motion;
}

void skel_root_motion_apply(const skel_root_motion *motion, skel_matrix *world_from_model) {
    const float cosine = cosf(motion->yaw), sine = sinf(motion->yaw), *move = motion->translation;
    const skel_matrix step = {{{cosine, 0, sine, move[0]}, {0, 1, 0, move[1]}, {-sine, 0, cosine, move[2]}}};
    *world_from_model = skel_matrix_multiply(world_from_model, &step);
}
