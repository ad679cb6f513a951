/* What a player holds, and what its files ask of one another. */
#ifndef SKEL_PLAYER_LAYOUT_H
#define SKEL_PLAYER_LAYOUT_H

#include "player/workspace.h"

#include <assert.h>

/* An inertial transition measures velocities over this long. */
#define DRIFT_SECONDS (1.0f / 120)

/* The part of a layer that a step changes. Its node's memory follows it. */
typedef struct layer_state {
    timer inertia;
} layer_state;

typedef struct layer {
    const graph_layer *plan;
    size_t offset; /* of its layer_state, in the player's state */
    uint32_t key;
    float weight;
    const skel_mask *mask;   /* may be NULL */
    float least_mask_weight; /* of any joint but those above the hips, such as an armature */
    uint32_t shared_joints;  /* after these, the mask gives every joint wholly to this layer */
    bool is_paused;
    skel_mask *own_mask; /* for skel_player_set_mask; NULL in a graph's layer */
    skel_pose *inertia;  /* additive: the offset that a transition starts with, and its drift. May be NULL. */
} layer;

enum { MOST_FOUND_EVENTS = 24 };

/* What the last update passed, and how far the game has read. */
typedef struct event_queue {
    const skel_event *events;
    int event_count;
    passage *room; /* has `most_open` places before it, for the windows that a step closes */
    passage *next, *end;

    /* Where the clips that may have a window open were left. */
    passage *open;
    int open_count, most_open;

    /* Events are found some at a time, in the order of their distance into the passage, and then of their turn. */
    int found_count, read_count;
    bool may_have_more;
    uint32_t turns[MOST_FOUND_EVENTS];
    ticks distances[MOST_FOUND_EVENTS];
    skel_event stored; /* what the game is shown of a clip's own */
} event_queue;

typedef struct detail_state {
    struct {
        float pose_seconds;
        int joint_count;
    } asked;          /* as in skel_detail */
    bool is_plain;    /* the pose is simply the result of each update's tasks */
    bool has_history; /* the last update gave a pose */

    /* The result is a blend of two poses, if the player has them. */
    skel_pose *ends;
    timer between;
    float last_seconds, ahead; /* of the last update; how far beyond it the second pose was taken */

    /* Joints before the first follow their clips, those up to the second are on their way back to them, and the rest
     * are held. Both are whole blocks, or all joints. */
    uint32_t live_joints, posed_joints;
    timer returning;
} detail_state;

typedef struct palette_slot {
    const skel_skin *skin;
    skel_matrix *matrices; /* NULL if the skin itself has them */
    uint64_t version;      /* of the pose that they are for */
} palette_slot;

struct skel_player {
    const skel_skeleton *skeleton;
    workspace *work;
    layer *layers;
    int layers_in_use; /* no layer from here on has been played */
    void *state;       /* every layer_state, with its nodes' memory */

    int parameter_count;
    bool parameters_change; /* some value is not what it has been set to */
    float *parameters, *targets;
    const skel_pose **given;

    bool has_pose, has_tracks; /* if not, they are computed when they are asked for */
    bool is_lent;              /* the game has had the pose, and may change it at any time */
    bool has_new_root, has_decisions;
    float unposed_seconds;
    arc_list arcs;
    skel_root_motion motion;
    skel_matrix world_from_model;
    const skel_surroundings *world; /* may be NULL */
    void *user;
    const skel_modifiers *modifiers; /* may be NULL */
    struct modifier_state *modified;
    const skel_graph *graph; /* never NULL */
    skel_pose pose;
    uint64_t version, matrices_version; /* the first grows whenever the pose may have changed */
    uint64_t fingerprint;               /* of the pose, when the player last looked for changes by the game */
    skel_matrix *model_from_joint;
    palette_slot *palettes;
    const skel_asset *asset;

    root_taken rest_root;
    detail_state detail;
    event_queue queue;
    root_choice root;

    int layer_count;
    needs needs;
    const char *error;
    bool owns_work;
    skel_allocator allocator;
    size_t allocated;
};

#define BAD_STEP "the step is negative or not finite"
#define NO_INTERPOLATION "the player was created without the option `interpolates`"

static inline bool player_fail(skel_player *player, const char *why) {
    player->error = why;
    return false;
}

static inline layer *layer_at(const skel_player *player, int index) {
    assert(index >= 0 && index < player->layer_count);
    return &player->layers[index];
}

/* `state` is the player's, or a copy of it. */
static inline layer_state *state_of(const layer *of, void *state) {
    return (layer_state *)((char *)state + of->offset);
}

static inline void queue_clear(event_queue *queue) {
    queue->next = queue->end = queue->room;
    queue->found_count = queue->read_count = 0;
}

/* ---- layers.c ---- */

/* A walk over a player's layers. */
typedef struct walk {
    void *state;
    float seconds;
    int layer_count;
    bool is_posed;
    bool shows_last_alone; /* with no weight or mask */
    bool lists_every_clip;
    passage *passages; /* may be NULL; gets their end */

    ground_frame moved; /* by the earlier pieces of a long step */

    task_list tasks;
    ground_frame move;
    bool blends_moves;
} walk;

void skel_layers_walk(const skel_player *player, workspace *work, walk *self);

/* A copy of the state of the lowest layers, to walk without moving the player. It lasts until the next is made. */
void *skel_layers_copy_state(const skel_player *player, workspace *work, int layer_count);

void skel_layer_set_mask(const skel_graph *graph, layer *self, const skel_mask *mask);

/* ---- update.c ---- */

/* Holds a step to what can be played, and says whether it was that. */
static inline bool accept_step(float *seconds) {
    const bool is_sound = *seconds >= 0 && *seconds <= FLT_MAX;
    if (!is_sound) *seconds = 0;
    return is_sound;
}

/* Executes tasks that show the player. `seconds` have passed since it last did; with ONLY_A_LOOK it leaves no trace. */
#define ONLY_A_LOOK (-1.0f)
void skel_player_execute(skel_player *player, workspace *work, task_list tasks, float seconds, skel_pose *out);

/* Writes the pose as it will be `ahead` seconds from now; `seconds` as above. */
void skel_player_pose_ahead(skel_player *player, workspace *work, float ahead, float seconds, skel_pose *out);

/* Moves time on, and writes the pose to the player's own or to another. Returns whether that has yet to be modified. */
bool skel_player_update_into(skel_player *player, workspace *work, float seconds, skel_pose *out);

void skel_player_advance_with(skel_player *player, workspace *work, float seconds);

/* ---- world.c ---- */

/* Moves the player's place by the root motion of the step that it has just taken, and then as the game wishes. */
void skel_player_follow_motion(skel_player *player, workspace *work, float seconds);

/* Takes a fresh pose through the player's modifiers, if it has any; `seconds` as for skel_player_execute. */
void skel_player_modify(skel_player *player, workspace *work, float seconds, skel_pose *pose);

/* The same for as many players as the kernels' width, which have the same modifiers. `work` has lanes. */
void skel_players_modify(skel_player *const *players, int count, workspace *work, float seconds, skel_pose *poses);

/* For a player with modifiers. */
void skel_player_note_contacts(skel_player *player, task_list tasks);

/* ---- control.c ---- */

/* Works out again what follows from the requests, after they have been restored. */
void skel_requests_resume(skel_player *player);

/* Gives what was last played on each layer the player's choice of root. */
void skel_requests_take_root(skel_player *player);

/* ---- inertia.c ---- */

/* Keeps the pose that an inertial transition starts from, and what that would have been a moment later. `options` may
 * be NULL. */
void skel_inertia_keep_old(skel_player *player, workspace *work, int index, const skel_play_options *options);

/* Makes up the difference between that and what the layer's nodes now give. */
void skel_inertia_start(skel_player *player, workspace *work, int index, float seconds);

/* ---- events.c ---- */

/* Compares a step's passages with the last one's, to open and close windows where a clip was entered or left. */
void skel_events_follow_windows(event_queue *queue);

/* ---- detail.c ---- */

/* Brings the pose up to date with a step that has been taken. */
void skel_detail_pose(skel_player *player, workspace *work, float seconds);

/* Writes the pose from what the level of detail has kept, as it was so many seconds ago. */
void skel_detail_show(skel_player *player, float seconds_ago);

void skel_detail_review(skel_player *player);

#endif
