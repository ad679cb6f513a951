/* Lists a player's nodes with their weights. */
#include "graph/inspection.h"
#include "player/player.h"

int skel_inspection_add(inspection *with, int parent, const char *name, float weight) {
    *inspected(with, with->count) =
        (skel_live_node){SKEL_GRAPH_CLIP, parent, name, .weight = weight, .axes = {SKEL_NONE, SKEL_NONE}};
    return with->count++;
}

int skel_node_inspect(const node *self, const void *state, inspection *with, int parent, const char *name,
                      float weight) {
    const int index = skel_inspection_add(with, parent, name, weight);
    if (state) {
        const progress now = node_progress(self, state, with->parameters);
        inspected(with, index)->clip = now.clip;
        inspected(with, index)->phase = (float)laps_in(now.place);
    }
    if (self->kind == &skel_blend_node) skel_blend_inspect(self, with, index, weight);
    if (self->kind == &skel_mix_node) skel_mix_inspect(self, state, with, index, weight);
    if (self->kind == &skel_machine_node) skel_machine_inspect(self, state, with, index, weight);
    return index;
}

int skel_player_inspect(const skel_player *player, skel_live_node *nodes, int capacity) {
    inspection with = {player->parameters, nodes, .capacity = capacity};
    for (int i = 0; i < player->graph->layer_count; i++) {
        const layer *each = layer_at(player, i);
        const float weight = held_up_to(each->weight * factor_value(each->plan->weight, player->parameters), 1);
        skel_node_inspect(each->plan->node, state_of(each, player->state) + 1, &with, SKEL_NONE, each->plan->name,
                          weight);
    }
    return with.count;
}

float skel_player_parameter_target(const skel_player *player, int parameter) {
    assert(parameter >= 0 && parameter < player->parameter_count);
    return player->targets[parameter];
}
