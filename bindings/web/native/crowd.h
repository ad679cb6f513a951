/* The players of one asset, which one call updates. Each struct starts with the words that JavaScript reads and writes
 * in place, in the order of src/shared.ts. */
#ifndef SKEL_WEB_CROWD_H
#define SKEL_WEB_CROWD_H

#include "asset.h"

#include <skel/player.h>

/* A node whose place a player writes in every update. */
typedef struct followed_node {
    float model_from_node[16]; /* by columns */
    int node;
    struct followed_node *next;
} followed_node;

typedef enum placing { PLACE_KEPT, PLACE_MOVED, PLACE_TELEPORTED } placing;

typedef struct web_player {
    float world_from_model[16]; /* by columns */
    placing placed;             /* what JavaScript has done to that since the last update */
    skel_root_motion motion;
    int slot;         /* the number of its record */
    float *tracks;    /* with the overrides */
    float *overrides; /* for each track; NaN leaves it to the clips */
    uint32_t stays;   /* root motion does not move its place */
    skel_player *player;

    struct web_crowd *crowd;
    skel_matrix place_before; /* the update, while it stays */
    bool *is_hidden;          /* for each instance */
    followed_node *followed;
    uint32_t plays_once, has_finished; /* a bit for each of the layers after the graph's */
} web_player;

/* The kinds of event go on from those of skel_edge. */
enum { EDGE_FINISHED = SKEL_EDGE_END + 1 };

typedef struct web_event {
    const web_player *player;
    const char *clip, *name;
    int edge, layer;
    float weight;
    uint32_t is_leaving;
} web_event;

typedef enum ground_kind { GROUND_NONE, GROUND_LEVEL, GROUND_ASKED } ground_kind;

typedef struct web_crowd {
    texel *table;
    int table_height;
    int first_changed_row, used_rows;
    int posed_count; /* the players in these first slots are posed, and the others only advanced */
    web_event *events;
    int event_count;
    ground_kind ground;
    float ground_height, wind[3];

    const web_asset *of;
    skel_player_options options;
    skel_surroundings worlds[2]; /* for players that follow their root motion, and for those that stay */
    int graph_layers;
    int count, capacity, event_capacity;
    web_player **members;
    skel_player **players;      /* theirs */
    skel_crowd_output *outputs; /* room for each instance's, and one more */
    skel_matrix *joints;        /* every player's model_from_joint, once a node has been followed */
    bool *node_shows;           /* scratch */
} web_crowd;

static inline texel *record_of(const web_player *self) {
    const web_asset *of = self->crowd->of;
    return self->crowd->table + of->first_record + self->slot * of->record_size;
}

/* Something that JavaScript has asked of a player. They wait in a queue, so that steering costs no call. */
typedef struct web_command {
    const web_player *player;
    int kind;
    union {
        int index; /* of a parameter or a layer */
        const char *name;
    } of;
    float value;
    float target[3]; /* NaN: none */
} web_command;

/* Returns whether the last one could be obeyed. */
bool web_obey(const web_command *commands, int count);

/* ---- The steps of an update ---- */

/* Brings players into the cache. A step would wait for each line of their memory in turn, and here they arrive
 * together, which saves a large crowd a fifth of its time. */
void web_players_fetch(skel_player *const *players, int count);

void web_crowd_take_world(web_crowd *self);
void web_player_take_place(web_player *self);
void web_player_give_place(web_player *self);

/* Writes all but the palettes. `model_from_joint` is needed only if it follows nodes. */
void web_player_write_results(web_player *self, const skel_matrix *model_from_joint);

/* Writes everything, from the pose that the player has or else computes. */
void web_player_refresh(web_player *self);

#endif
