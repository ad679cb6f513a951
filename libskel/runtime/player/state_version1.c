/* Reads the layers of a saved state of version 1, in which each was a stack of requests. */
#include "player/state.h"

static const skel_clip *read_clip(player_state *self) {
    transfer *bytes = &self->base.bytes;
    clip_name name = {.number = pass_count(bytes, 0, INT32_MAX)};
    name.length = (size_t)pass_count(bytes, 0, INT32_MAX);
    name.text = (const char *)bytes->from + bytes->position;
    if (has_bytes(bytes, name.length)) bytes->position += name.length;
    return skel_state_need_clip(self, &name);
}

static void read_entry(player_state *self, entry *out) {
    transfer *bytes = &self->base.bytes;
    request *each = (request *)(out + 1);
    *each = (request){.repeat = (skel_repeat)pass_count(bytes, 0, SKEL_REPEAT_PING_PONG), .root = self->player->root};
    each->head.clock = (ticks)pass_bits(bytes, 0, 6);
    require(bytes, each->head.clock <= period_of(each->repeat), "is damaged");
    each->speed = pass_finite(bytes, 0);
    each->position = pass_finite(bytes, 0);
    out->fade = pass_timer(bytes, (timer){0});
    each->head.is_fresh = pass_bool(bytes, false);

    skel_blend_point points[SKEL_MAX_BLEND_POINTS];
    const int count = pass_count(bytes, 0, SKEL_MAX_BLEND_POINTS);
    for (int i = 0; i < count; i++) {
        points[i].clip = read_clip(self);
        points[i].position = pass_finite(bytes, 0);
        points[i].phase = pass_float(bytes, 0, 0, 1);
    }
    skel_state_accept_points(self, each, points, count);
    if (bytes->failed) return;

    const progress now = skel_request_progress(each);
    each->head.is_backward = each->speed < 0 && now.duration > 0;
    while (each->head.leader + 1 < count && points[each->head.leader].clip != now.clip) each->head.leader++;
}

void skel_state_read_version_1(player_state *self) {
    skel_player *player = self->player;
    transfer *bytes = &self->base.bytes;
    const int first = player->graph->layer_count;
    require(bytes, pass_count(bytes, 0, INT32_MAX) == player->layer_count - first,
            "is of a player with another number of layers");
    for (int i = first; i < player->layer_count && !bytes->failed; i++) {
        entry_stack *stack = requests_of(&player->layers[i], self->state);
        skel_state_pass_layer_settings(self, &player->layers[i]);
        *stack = (entry_stack){.count = pass_count(bytes, 0, MOST_ENTRIES)};
        for (int k = 0; k < stack->count; k++) {
            entry *each = entry_at(&skel_request_machine, stack, k);
            *each = (entry){.serial = stack->next_serial++};
            read_entry(self, each);
        }
    }
    if (!self->is_restoring) return;
    player->arcs.count = 0;
    player->queue.open_count = 0;
    player->detail.has_history = false;
}
