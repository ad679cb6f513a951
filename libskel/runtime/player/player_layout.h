/* What a player holds, and what its files ask of one another. */
#ifndef SKEL_PLAYER_LAYOUT_H
#define SKEL_PLAYER_LAYOUT_H

#include "player/voice.h"

#include <assert.h>

enum { MAX_VOICES = 4 };

/* Longer transitions are cut to this many seconds, which keeps their arithmetic finite. */
#define LONGEST_FADE 1e6f

/* An inertial transition measures velocities over this long. */
#define DRIFT_SECONDS (1.0f / 120)

/* Each voice fades in over the blend of those before it, and the first over what is below the layer. */
typedef struct layer_state {
    int voice_count;
    float weight;
    bool has_mask;
    timer inertia;
    skel_mask *mask;
    skel_pose *offset, *drift; /* additive: what an inertial transition starts with, and how that then changes */
    voice voices[MAX_VOICES];
} layer_state;

/* The stretch of a clip that the last update played. */
typedef struct sweep {
    const skel_clip *clip;
    skel_repeat repeat;
    ticks from, to;
    bool includes_start, is_backward;
    int layer;
    float weight;
} sweep;

typedef struct event_queue {
    const skel_event *events;
    int event_count;
    sweep *sweeps; /* MAX_VOICES for each layer_state */
    int sweep_count, current;
    ticks last_distance; /* of the last event that was reported from the current sweep, or -1 */
    int64_t last_turn;   /* its place among the events of that moment */
} event_queue;

typedef struct root_settings {
    int joint; /* SKEL_NONE if there is no root motion */
    unsigned flags;
    skel_matrix joint_from_rest;
    float rest_height;
} root_settings;

typedef struct palette_slot {
    const skel_skin *skin;
    skel_matrix *matrices;
    uint64_t version; /* of the pose that they are for */
} palette_slot;

enum {
    POSE_RESULT,
    POSE_SEEN, /* the result as it was when the player last looked for changes by the game */
    POSE_LAYER,
    POSE_VOICE,
    POSE_SECOND, /* of a blend space */
    POSE_BELOW,  /* this and the next three are for starting an inertial transition */
    POSE_OLD,
    POSE_OLD_AHEAD,
    POSE_FURTHER_AHEAD,
    POSE_COUNT
};

struct skel_player {
    const skel_asset *asset;
    const skel_skeleton *skeleton;
    int layer_count, layers_in_use; /* no layer from `layers_in_use` on has been played */
    layer_state *layers;
    skel_pose *poses[POSE_COUNT];

    uint64_t version, matrices_version; /* the first grows whenever the pose may have changed */
    bool is_lent;                       /* the game has had the pose, and may change it at any time */
    skel_matrix *model_from_joint;
    palette_slot *palettes;
    int palette_count;

    event_queue queue;
    root_settings root;
    skel_root_motion motion;

    skel_allocator allocator;
    size_t allocated;
};

static inline layer_state *layer_at(const skel_player *player, int index) {
    assert(index >= 0 && index < player->layer_count);
    return &player->layers[index];
}

/* The last voice that has faded in, and so hides those before it; else -1. */
static inline int layer_opaque_voice(const layer_state *of) {
    int index = of->voice_count - 1;
    while (index >= 0 && !timer_is_done(of->voices[index].fade)) index--;
    return index;
}

/* The share of the layer's pose that comes from a voice. */
static inline float layer_voice_weight(const layer_state *of, int index) {
    float weight = fade_weight(of->voices[index].fade);
    for (int later = index + 1; later < of->voice_count; later++) weight *= 1 - fade_weight(of->voices[later].fade);
    return weight;
}

static inline void layer_drop_voices(layer_state *of, int first, int count) {
    of->voice_count -= count;
    memmove(of->voices + first, of->voices + first + count, (size_t)(of->voice_count - first) * sizeof(voice));
}

/* ---- layers.c ---- */

/* Writes the pose of the lowest `layer_count` layers, as it will be `ahead` seconds from now. */
void skel_layers_pose(skel_player *player, int layer_count, float ahead, skel_pose *out);

/* Writes a layer's pose before its weight and mask. */
void skel_layer_pose_alone(skel_player *player, int index, float ahead, skel_pose *out);

/* Brings the result up to date with the clocks. */
static inline void pose_player(skel_player *player) {
    player->version++;
    skel_layers_pose(player, player->layers_in_use, 0, player->poses[POSE_RESULT]);
}

/* ---- inertia.c ---- */

/* Keeps the pose that an inertial transition starts from, and what that would have been a moment later. */
void skel_inertia_keep_old(skel_player *player, const skel_play_options *options);

/* Makes up the difference between that and what the layer's voices now give. */
void skel_inertia_start(skel_player *player, int index, float seconds);

/* ---- root.c ---- */

/* Takes the root's motion out of a sample of one of a voice's clips. */
void skel_root_take_out(const skel_player *player, voice *from, int point, ticks at, skel_pose *pose);

/* Writes the rest pose, with the root's place taken out. */
void skel_root_rest_pose(const skel_player *player, skel_pose *out);

/* The motion of the step that the clocks have just taken. */
skel_root_motion skel_root_motion_of_step(skel_player *player, float seconds);

/* ---- events.c ---- */

/* Notes what a layer's voices played in the step that their clocks have just taken. */
void skel_events_note_step(skel_player *player, int index, float seconds);

static inline void queue_clear(event_queue *queue) {
    queue->sweep_count = queue->current = 0;
    queue->last_distance = -1;
}

#endif
