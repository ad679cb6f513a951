/* The one part of the binding that looks inside the runtime. */
#include "crowd.h"

#include "player/player.h"

/* The second is enough for a blend of clips on the first layer. */
enum { CACHE_LINE = 64, MOST_STATE = 11 * CACHE_LINE };

/* WebAssembly has no prefetch, so these are loads. */
static void fetch(const volatile void *memory, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE) (void)((const volatile char *)memory)[at];
}

void web_players_fetch(skel_player *const *players, int count) {
    for (int i = 0; i < count; i++) {
        const skel_player *player = players[i];
        fetch(player, sizeof *player);
        fetch(player->layers, 1);
        fetch(player->state, player->needs.state_size < MOST_STATE ? (size_t)player->needs.state_size : MOST_STATE);
    }
}
