/* Saves and restores a player. */
#include "player/state.h"

#include "asset/checksum.h"
#include "modifiers/modify.h"

#define STATE_MAGIC 0x0079616c706c6b73u /* "sklplay", and then the version as a digit */
enum { STATE_VERSION = 3 };

/* ---- What lies outside the nodes' memory, and so is written only when restoring ---- */

/* `values` is NULL to pass over them. */
static void pass_floats(player_state *self, float *values, uint32_t count, float least, float most) {
    for (uint32_t i = 0; i < count && !self->base.bytes.failed; i++) {
        const float value = pass_float(&self->base.bytes, values ? values[i] : 0, least, most);
        if (values && self->is_restoring) values[i] = value;
    }
}

/* `pose` may be NULL. */
static void pass_pose(player_state *self, skel_pose *pose) {
    const float most = 1e18f;
    transfer *bytes = &self->base.bytes;
    if (!self->is_same_skeleton) pose = NULL;
    const uint32_t planes = (uint32_t)pass_count(bytes, pose ? (int)pose->plane_count : 0, PLANES_SHEARED);
    require(bytes, planes == PLANES_RIGID || planes == PLANES_SCALED || planes == PLANES_SHEARED, "is damaged");
    if (pose && self->is_restoring) pose->plane_count = planes;
    for (uint32_t block = 0; block < blocks_for(self->joint_count) && !bytes->failed; block++) {
        for (uint32_t i = 0; i < planes; i++) {
            const float limit = i < PLANE_TRANSLATION ? 1.001f : most;
            pass_floats(self, pose ? pose->blocks[block][i] : NULL, lanes_in_block(self->joint_count, block), -limit,
                        limit);
        }
    }
    pass_floats(self, pose ? skel_pose_tracks(pose) : NULL, self->track_count, -most, most);
}

void skel_state_pass_layer_settings(player_state *self, layer *of) {
    transfer *bytes = &self->base.bytes;
    pass_floats(self, of ? &of->weight : NULL, 1, 0, 1);

    skel_mask *mask = of && self->is_same_skeleton ? of->own_mask : NULL;
    const bool has_mask = pass_bool(bytes, mask && of->mask);
    if (has_mask) pass_floats(self, mask ? mask->joints : NULL, self->joint_count, 0, 1);
    if (has_mask) pass_floats(self, mask ? mask->tracks : NULL, self->track_count, 0, 1);
    if (mask && self->is_restoring) skel_layer_set_mask(self->player->graph, of, has_mask ? mask : NULL);

    skel_pose *poses = of && self->is_same_skeleton ? of->inertia : NULL;
    const timer inertia = pass_timer(bytes, of ? state_of(of, self->state)->inertia : (timer){0});
    for (int i = 0; i < 2 && !timer_is_done(inertia); i++) pass_pose(self, poses ? &poses[i] : NULL);
    if (of) state_of(of, self->state)->inertia = poses ? inertia : (timer){0};
}

/* ---- Requests ---- */

static clip_name pass_clip_name(player_state *self, const skel_clip *clip) {
    transfer *bytes = &self->base.bytes;
    clip_name name = bytes->from ? (clip_name){0} : skel_state_name_clip(self, clip);
    name.text = pass_text(bytes, name.text);
    if (!name.text) name.text = "";
    name.length = strlen(name.text);
    name.number = pass_count(bytes, name.number, INT32_MAX);
    name.making = pass_word(bytes, name.making);
    name.contents = pass_word(bytes, name.contents);
    return name;
}

void skel_state_accept_points(player_state *self, request *each, const skel_blend_point *points, int count) {
    transfer *bytes = &self->base.bytes;
    require(bytes, bytes->failed || !skel_request_find_fault(points, count, self->player->skeleton),
            "has clips that cannot play here");
    skel_request_set_points(each, points, bytes->failed ? 0 : count);
}

/* The newest request of each layer takes the player's root at the next update. */
static void pass_root(player_state *self, root_choice *root) {
    const skel_player *player = self->player;
    const int joint = pass_count(&self->base.bytes, root->joint + 1, INT32_MAX) - 1;
    const unsigned parts = pass_word(&self->base.bytes, root->parts);
    if (!self->is_restoring) return;
    const bool is_own = self->is_same_skeleton && joint < (int)self->joint_count &&
                        (joint != player->root.joint || parts != player->root.parts);
    *root = is_own ? skel_root_choose(player->skeleton, joint, parts, &player->work->poses[WORK_ROOT]) : player->root;
}

void skel_state_pass_request(player_state *self, request *each) {
    transfer *bytes = &self->base.bytes;
    const int count = pass_count(bytes, each->count, SKEL_MAX_BLEND_POINTS);
    each->repeat = (skel_repeat)pass_count(bytes, (int)each->repeat, SKEL_REPEAT_PING_PONG);
    each->speed = pass_finite(bytes, each->speed);
    each->position = pass_finite(bytes, each->position);
    pass_playhead(bytes, &each->head, period_of(each->repeat), count);
    pass_root(self, &each->root);
    skel_blend_point points[SKEL_MAX_BLEND_POINTS];
    for (int i = 0; i < count; i++) {
        const clip_name name = pass_clip_name(self, each->clips[i].clip);
        points[i].clip = bytes->from ? skel_state_need_clip(self, &name) : NULL;
        points[i].position = pass_finite(bytes, each->positions[i]);
        points[i].phase = pass_float(bytes, (float)laps_in(each->clips[i].phase), 0, 1);
    }
    if (bytes->from) skel_state_accept_points(self, each, points, count);
}

/* ---- Parameters and layers ---- */

static void pass_parameters(player_state *self) {
    skel_player *player = self->player;
    transfer *bytes = &self->base.bytes;
    const skel_parameter *all = player->graph->parameters;
    for (int i = 0; self->is_restoring && i < player->parameter_count; i++)
        player->parameters[i] = player->targets[i] = all[i].value;
    for (int i = 0, count = pass_count(bytes, player->parameter_count, INT32_MAX); i < count && !bytes->failed; i++) {
        const char *name = pass_text(bytes, bytes->from ? NULL : all[i].name);
        const bool is_in_place = name && i < player->parameter_count && strcmp(all[i].name, name) == 0;
        const int index = is_in_place ? i : name ? skel_graph_find_parameter(player->graph, name) : SKEL_NONE;
        pass_floats(self, index == SKEL_NONE ? NULL : &player->parameters[index], 1, -FLT_MAX, FLT_MAX);
        pass_floats(self, index == SKEL_NONE ? NULL : &player->targets[index], 1, -FLT_MAX, FLT_MAX);
    }
}

/* The graph's layer of that name, or else the one in that place if it has no name either; or NULL. */
static layer *find_layer(const skel_player *player, int index, const char *name) {
    const skel_graph *graph = player->graph;
    for (int k = 0; k < graph->layer_count && (name || !k); k++) {
        const int i = name ? (index + k) % graph->layer_count : index;
        const char *own = i < graph->layer_count ? graph->layers[i].name : "";
        if (name && own ? strcmp(name, own) == 0 : name == own) return &player->layers[i];
    }
    return NULL;
}

static void pass_layer(player_state *self, layer *of) {
    skel_state_pass_layer_settings(self, of);
    pass_node(of ? of->plan->node : NULL, of ? state_of(of, self->state) + 1 : NULL, &self->base);
}

static void pass_layers(player_state *self) {
    skel_player *player = self->player;
    transfer *bytes = &self->base.bytes;
    const int own_count = player->graph->layer_count, further = player->layer_count - own_count;
    for (layer *each = player->layers; self->is_restoring && each < player->layers + own_count; each++) {
        each->weight = 1;
        state_of(each, self->state)->inertia = (timer){0};
        node_start(each->plan->node, state_of(each, self->state) + 1, player->parameters, NULL);
    }
    for (int i = 0, count = pass_count(bytes, own_count, INT32_MAX); i < count && !bytes->failed; i++)
        pass_layer(self, find_layer(player, i, pass_text(bytes, bytes->from ? NULL : player->graph->layers[i].name)));
    require(bytes, pass_count(bytes, further, INT32_MAX) == further, "is of a player with another number of layers");
    for (int i = 0; i < further && !bytes->failed; i++) pass_layer(self, &player->layers[own_count + i]);
}

/* ---- What is remembered of the last update ---- */

static void pass_open_windows(player_state *self) {
    event_queue *queue = &self->player->queue;
    transfer *bytes = &self->base.bytes;
    const int count = pass_count(bytes, queue->open_count, INT32_MAX);
    if (self->is_restoring) queue->open_count = 0;
    for (int i = 0; i < count && !bytes->failed; i++) {
        passage each = bytes->from
                           ? (passage){.played.repeat = SKEL_REPEAT_ONCE, .is_leaving = true, .windows = WINDOWS_CLOSE}
                           : queue->open[i];
        const clip_name name = pass_clip_name(self, each.clip);
        each.played.from = each.played.to = pass_ticks(bytes, each.played.to, LAP);
        each.weight = pass_finite(bytes, each.weight);
        each.key = pass_word(bytes, each.key);
        each.layer = pass_count(bytes, each.layer, INT32_MAX);
        if (self->is_restoring && queue->open_count < queue->most_open && each.layer < self->player->layer_count &&
            (each.clip = skel_state_find_clip(self, &name)))
            queue->open[queue->open_count++] = each;
    }
}

static void pass_arcs(player_state *self) {
    skel_player *player = self->player;
    transfer *bytes = &self->base.bytes;
    const int count = pass_count(bytes, (int)player->arcs.count, INT32_MAX);
    const bool is_kept = self->is_restoring && self->is_same_skeleton;
    require(bytes, !self->is_same_skeleton || (uint32_t)count <= most_arcs(player->skeleton), "is damaged");
    for (int i = 0; i < count && !bytes->failed; i++) {
        arc each = bytes->from ? (arc){0} : player->arcs.items[i];
        each.key = pass_word(bytes, each.key);
        each.joint = pass_word(bytes, each.joint);
        for (int k = 0; k < 4; k++) each.turn[k] = (int8_t)(pass_count(bytes, each.turn[k] + 128, UINT8_MAX) - 128);
        for (int k = 0; k < 3; k++) each.detour[k] = pass_float(bytes, each.detour[k], -4, 4);
        if (is_kept) player->arcs.items[i] = each;
    }
    if (self->is_restoring) player->arcs.count = is_kept ? (uint32_t)count : 0;
    pass_floats(self, &player->unposed_seconds, 1, 0, 1);
}

static void pass_detail(player_state *self) {
    skel_player *player = self->player;
    transfer *bytes = &self->base.bytes;
    detail_state detail = player->detail;
    detail.asked.pose_seconds = pass_float(bytes, detail.asked.pose_seconds, 0, LONGEST_FADE);
    detail.asked.joint_count = pass_count(bytes, detail.asked.joint_count, INT32_MAX);
    detail.between = pass_timer(bytes, detail.between);
    detail.last_seconds = pass_float(bytes, detail.last_seconds, 0, LONGEST_FADE);
    detail.ahead = pass_float(bytes, detail.ahead, 0, LONGEST_FADE);
    detail.live_joints = pass_word(bytes, detail.live_joints);
    detail.posed_joints = pass_word(bytes, detail.posed_joints);
    require(bytes, detail.live_joints % LANES == 0 || detail.live_joints == self->joint_count, "is damaged");
    detail.returning = pass_timer(bytes, detail.returning);
    detail.has_history = pass_bool(bytes, detail.has_history);

    const int own_count = detail.ends ? 2 : 1;
    const int count = pass_count(bytes, detail.has_history && !detail.is_plain ? own_count : 0, 2);
    for (int i = 0; i < count; i++)
        pass_pose(self, count != own_count ? NULL : detail.ends ? &detail.ends[i] : &player->pose);
    if (!self->is_restoring) return;
    if (!self->is_same_skeleton) detail.live_joints = detail.posed_joints = player->skeleton->joint_count;
    player->has_pose = self->is_same_skeleton && count == own_count;
    detail.has_history &= player->has_pose || (!count && !detail.ends && self->is_same_skeleton);
    player->detail = detail;
}

/* Modifiers are safe whatever their floats, so those pass as bits. */
static void pass_world(player_state *self) {
    skel_player *player = self->player;
    transfer *bytes = &self->base.bytes;
    pass_floats(self, (float *)&player->world_from_model, 12, -FLT_MAX, FLT_MAX);
    const skel_modifiers *own = player->modifiers;
    const size_t own_count = own ? own->state_size / sizeof(uint32_t) : 0,
                 count = pass_word(bytes, (uint32_t)own_count);
    const bool is_own =
        count && pass_bits(bytes, own ? own->signature : 0, 8) == (own ? own->signature : 0) && count == own_count;
    for (size_t i = 0; i < count && !bytes->failed; i++) {
        uint32_t bits = 0;
        if (is_own) memcpy(&bits, (float *)player->modified + i, sizeof bits);
        bits = pass_word(bytes, bits);
        if (is_own && self->is_restoring) memcpy((float *)player->modified + i, &bits, sizeof bits);
    }
}

/* ---- The whole ---- */

static void pass_skeleton(player_state *self, const skel_skeleton *own) {
    transfer *bytes = &self->base.bytes;
    const uint64_t joints = pass_bits(bytes, own->signature.joints, 8),
                   tracks = pass_bits(bytes, own->signature.tracks, 8);
    self->joint_count = (uint32_t)pass_count(bytes, (int)own->joint_count, INT32_MAX);
    self->track_count = (uint32_t)pass_count(bytes, (int)own->tracks.count, INT32_MAX);
    self->is_same_skeleton = joints == own->signature.joints && tracks == own->signature.tracks &&
                             self->joint_count == own->joint_count && self->track_count == own->tracks.count;
}

/* Of all that has passed. */
static void pass_checksum(transfer *bytes) {
    const uint8_t *all = bytes->from ? bytes->from : bytes->to;
    const uint64_t sum = hash_memory(HASH_START, all, all ? bytes->position : 0);
    require(bytes, pass_bits(bytes, sum, sizeof sum) == sum, "is damaged");
}

/* Returns the size of the state, or 0 on failure. */
static size_t pass_player(player_state self) {
    transfer *bytes = &self.base.bytes;
    self.base.parameters = self.player->parameters;
    const bool is_state = pass_bits(bytes, STATE_MAGIC, 7) == STATE_MAGIC;
    const int version = pass_count(bytes, '0' + STATE_VERSION, UINT8_MAX) - '0';
    require(bytes, is_state && version >= 1 && version <= STATE_VERSION,
            "is not from a player, or from that of a later libskel");
    pass_skeleton(&self, self.player->skeleton);
    if (version == 1) {
        skel_state_read_version_1(&self);
    } else {
        pass_parameters(&self);
        pass_layers(&self);
        pass_open_windows(&self);
        pass_arcs(&self);
        pass_detail(&self);
    }
    if (version >= 3) pass_world(&self);
    if (!self.is_restoring) pass_checksum(bytes);
    return bytes->failed ? 0 : bytes->position;
}

/* Saving writes each value of the nodes' memory back as it was. */
size_t skel_player_save(const skel_player *player, void *bytes, size_t capacity) {
    player_state saving = {.player = (skel_player *)player, .state = player->state};
    const size_t size = pass_player(saving);
    saving.base.bytes.to = bytes;
    if (size <= capacity) pass_player(saving);
    return size;
}

bool skel_player_restore(skel_player *player, const void *bytes, size_t size, const skel_clip *const *clips,
                         int clip_count, skel_error *error) {
    player_state reading = {
        .base.bytes = {.from = bytes ? bytes : "", .size = size, .subject = "the saved state", .error = error},
        .player = player,
        .state = skel_layers_copy_state(player, player->work, player->layer_count),
        .clips = clips,
        .clip_count = clip_count};
    if (!pass_player(reading))
        return player_fail(player, "the saved state cannot be restored; the call's skel_error says why");
    reading.state = player->state;
    reading.is_restoring = true;
    player->has_pose = false;
    if (player->modifiers) skel_modifiers_start(player->modifiers, player->modified);
    pass_player(reading);

    skel_requests_resume(player);
    skel_detail_review(player);
    player->parameters_change = true;
    player->motion = (skel_root_motion){0};
    player->version++;
    queue_clear(&player->queue);
    if (!player->has_pose) {
        skel_player_pose_ahead(player, player->work, 0, ONLY_A_LOOK, &player->pose);
        skel_player_modify(player, player->work, ONLY_A_LOOK, &player->pose);
    } else if (player->detail.ends) {
        skel_detail_show(player, 0);
    }
    player->has_pose = player->has_tracks = true;
    return true;
}
