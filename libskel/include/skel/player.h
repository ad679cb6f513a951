/* A player: the clocks, transitions and layers of one character, from "play this clip" to its palettes.
 *
 *     skel_player *player = skel_player_create(hero, NULL);
 *     skel_player_play(player, skel_asset_find_clip(hero, "run"), &(skel_play_options){.fade_seconds = 0.2f});
 *     skel_player_update(player, dt);
 *     draw(skel_player_palette(player, 0));
 *
 * Or it plays a graph, and the game only sets parameters:
 *
 *     skel_player *player = skel_player_create(hero, &(skel_player_options){.graph = skel_asset_graph(hero)});
 *     skel_player_set(player, "speed", 1.5f);
 *
 * Each layer plays on top of those below it, and layer 0 on top of the rest pose. An additive clip adds to what is
 * below it, and any other replaces it. Changes show at the next update, which may be of 0 seconds.
 *
 * A player belongs to one thread at a time. Only skel_player_create allocates, and nothing here locks. The asset, and
 * the graph and clips that are played, must outlive the player. */
#ifndef SKEL_PLAYER_H
#define SKEL_PLAYER_H

#include <skel/blend.h>
#include <skel/modifiers.h>

SKEL_BEGIN_C

/* The most points that skel_player_play_blend takes. */
#define SKEL_MAX_BLEND_POINTS 8

/* One character. It belongs to one thread at a time. */
typedef struct skel_player skel_player;

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_player_options {
    int layer_count; /* for skel_player_play, which are numbered on from the graph's. 0: 4, or none with a graph */
    skel_allocator allocator;

    const skel_graph *graph;         /* which must outlive it. NULL: none, even if the asset has one */
    const skel_modifiers *modifiers; /* which must outlive it. NULL: the asset's */
    /* Working memory to share with the other players of one thread, which must outlive them. NULL: its own. */
    skel_crowd *crowd;

    skel_error *error;  /* for why there is no player */
    bool interpolates;  /* keep two more poses, for skel_player_interpolate and skel_detail.pose_seconds */
    bool is_unmodified; /* it has no modifiers at all */

    void *reserved[8];
} skel_player_options;

/* A new player at rest, or NULL if there is no memory, or if the graph, the modifiers or the crowd are for another
 * skeleton. */
SKEL_API skel_player *skel_player_create(const skel_asset *asset, const skel_player_options *options);

/* Accepts NULL. */
SKEL_API void skel_player_free(skel_player *player);

/* The bytes that it has allocated. */
SKEL_API size_t skel_player_size(const skel_player *player);

/* Why the last of its calls that returned false did, or "". The text is constant. */
SKEL_API const char *skel_player_error(const skel_player *player);

/* ---- Playing a graph ---- */

/* Sets a number, or fires a trigger with any value. Returns false if there is no such parameter or the value is not
 * finite. The second form takes the result of skel_graph_find_parameter, and so compares no names. */
SKEL_API bool skel_player_set(skel_player *player, const char *parameter, float value);
SKEL_API bool skel_player_set_parameter(skel_player *player, int parameter, float value);

/* A number's value as the graph last saw it, after smoothing. */
SKEL_API float skel_player_parameter(const skel_player *player, int parameter);

/* Gives a pose parameter a pose of the player's skeleton, other than the player's own. It is not copied, and must last
 * until it is replaced. While it is NULL, its nodes show what is below their layer. */
SKEL_API bool skel_player_set_pose(skel_player *player, const char *parameter, const skel_pose *pose);

/* The state that a layer's machine is in or going to; at `depth` 1, that of the machine in that state, and so on. NULL
 * where there is no machine. */
SKEL_API const char *skel_player_state(const skel_player *player, int layer, int depth);

/* ---- Playing clips, on the layers after the graph's ---- */

/* NULL and a zeroed struct both mean the defaults: cut to a loop on layer 0. */
typedef struct skel_play_options {
    int layer;           /* counted from the graph's first */
    skel_repeat repeat;  /* what the clip does at its end */
    float speed;         /* 0: 1. A negative one plays backwards. */
    float start_seconds; /* 0: the clip's start, or its end when it plays backwards */
    bool keep_phase;     /* start as far into the clip, in proportion, as the one before has come */

    /* How long the transition takes, whatever the speed. Another may interrupt it, and the pose will not jump. */
    float fade_seconds;
    /* Sample only the new clip, and let its difference from the old pose and velocity die away. A cross-fade, which is
     * the default, plays both. */
    bool inertial;
    /* Start an inertial transition from this pose, such as a ragdoll's. If it is moving, also give what it was
     * `earlier_seconds` before. Both are copied. */
    const skel_pose *from, *earlier;
    float earlier_seconds;
    void *reserved[8];
} skel_play_options;

/* Starts a clip, also if it is playing already. Returns false, and changes nothing, if it is NULL or does not fit,
 * or if the layer is the graph's. */
SKEL_API bool skel_player_play(skel_player *player, const skel_clip *clip, const skel_play_options *options);

/* One clip of a blend space. */
typedef struct skel_blend_point {
    const skel_clip *clip; /* which must outlive its playing */
    float position;        /* such as its speed over the ground */
    float phase; /* when looping: the fraction of the clip at which its cycle starts, say with the left foot down */
} skel_blend_point;

/* Plays a blend space: the two points on either side of `position`. They stay in phase, in a cycle whose length is
 * blended too. Returns false unless there are 1 to SKEL_MAX_BLEND_POINTS, at ascending positions, with clips that fit
 * and that are all additive or all not. The points are copied. */
SKEL_API bool skel_player_play_blend(skel_player *player, const skel_blend_point *points, int count, float position,
                                     const skel_play_options *options);

/* Makes a transition to what is below the layer. */
SKEL_API void skel_player_stop(skel_player *player, const skel_play_options *options);

/* These three act on what was last played on a layer, and ignore a number that is not finite. Seeking is held at the
 * clip's ends, and passes no events and no ground. Speed 0 pauses the layer's transitions too. */
SKEL_API void skel_player_seek(skel_player *player, int layer, float seconds);
SKEL_API void skel_player_set_speed(skel_player *player, int layer, float speed);
SKEL_API void skel_player_set_blend_position(skel_player *player, int layer, float position);

/* A layer starts with weight 1 and no mask. The mask is copied, and may be NULL. A layer of the graph takes a weight,
 * which multiplies its own, but no mask. */
SKEL_API void skel_player_set_weight(skel_player *player, int layer, float weight);
SKEL_API void skel_player_set_mask(skel_player *player, int layer, const skel_mask *mask);

/* Of what was last played on a layer, or of the state that it is in or going to. */
typedef struct skel_play_status {
    const skel_clip *clip; /* NULL if it was stopped; the heaviest one of a blend space */
    float seconds;         /* in a blend space, as far into its cycle as `clip` is into itself */
    float duration;        /* of the clip, or of a blend space's cycle */
    float fade;            /* how much of its transition has passed, from 0 to 1 */
    bool finished;         /* it plays once and is at its end */
} skel_play_status;

/* What plays on a layer of the graph, or on one of the player's own. */
SKEL_API skel_play_status skel_player_status(const skel_player *player, int layer);

/* ---- Updating ---- */

/* Moves time on and computes the pose. A step that is negative or not finite counts as 0, and gives false. One step
 * plays at most a million laps of a clip. */
SKEL_API bool skel_player_update(skel_player *player, float seconds);

/* The same with no pose, for a server or a character that is out of sight. States, events and root motion are as
 * skel_player_update gives them. Modifiers wait for the next update. The pose is computed if it is asked for after all.
 */
SKEL_API bool skel_player_advance(skel_player *player, float seconds);

/* Updates `count` players of the crowd's skeleton, from number `first` on, and writes every output as
 * skel_crowd_update does. Tracks, events and root motion are then had from each player. With no outputs, it only
 * advances them. It uses only this crowd's working memory, whichever the players were created with, so any thread may
 * take any range. Returns false for a step as skel_player_update does. */
SKEL_API bool skel_crowd_update_players(skel_crowd *crowd, skel_player *const *players, int first, int count,
                                        float seconds, const skel_crowd_output *outputs, int output_count);

/* The level of detail (LOD) of a player's pose. States, events and root motion never depend on it. */
typedef struct skel_detail {
    float pose_seconds; /* compute a pose only this often, and interpolate. It needs the option `interpolates`. */
    int joint_count;    /* pose at least this many of the joints nearest the root, and leave the others as they are,
                           changes by the game and all. 0: all */
    void *reserved[2];
} skel_detail;

/* Sets the level of detail; NULL is full detail. No change makes the pose jump. Returns false if it needs an option
 * that was not given. */
SKEL_API bool skel_player_set_detail(skel_player *player, const skel_detail *detail);

/* ---- Results: each is the player's own, and holds until the next update ---- */

/* The local pose, to read or to change, as IK does. After a change, matrices and palettes are computed again when next
 * asked for. */
SKEL_API skel_pose *skel_player_pose(skel_player *player);

/* Morph weights and other tracks, as from skel_pose_tracks. */
SKEL_API const float *skel_player_tracks(const skel_player *player);

/* `model_from_joint`, as from skel_pose_to_model. */
SKEL_API const skel_matrix *skel_player_matrices(skel_player *player);

/* The palette of one of the asset's instances. Those with the same skin share one. */
SKEL_API const skel_matrix *skel_player_palette(skel_player *player, int instance);

/* The sum of a named curve over the clips that play, each times its weight. */
SKEL_API float skel_player_curve(skel_player *player, const char *name);

/* ---- Events ---- */

/* A moment of a clip that the game is to be told of. */
typedef struct skel_event {
    const skel_clip *clip; /* the one that it is in */
    float seconds;         /* from the clip's start, held at its ends */
    int id;                /* the game's own */
} skel_event;

/* Gives the player events of the game's own. The array is not copied, so players can share it. It must last until it is
 * replaced. */
SKEL_API void skel_player_set_events(skel_player *player, const skel_event *events, int count);

/* Whether an event is a moment, or one end of a window. */
typedef enum skel_edge { SKEL_EDGE_AT, SKEL_EDGE_BEGIN, SKEL_EDGE_END } skel_edge;

/* What skel_player_next_event reports. */
typedef struct skel_passed_event {
    /* One of the game's. For one that is stored with a clip, it has the id SKEL_NONE and lasts until the next call. */
    const skel_event *event;
    int layer;        /* on which its clip plays */
    float weight;     /* of its clip after the update, from its fade, its layer and those that cover it */
    const char *name; /* of a stored event; "" for one of the game's */
    skel_edge edge;   /* a window that has begun ends, however its clip is left */
    bool is_leaving;  /* its clip is being faded out */
    void *reserved[2];
} skel_passed_event;

/* Writes the next event that the last update passed, or returns false. Each is reported once each time that its clip
 * starts at it or arrives at it, in either direction and in that order: a loop ends one lap before it starts the next,
 * and other events of one moment come as in the array. A blend space reports those of its heaviest clip, and changes
 * clips only where that repeats or skips none. A range or retargeted clip reports its source's, and a layer that cannot
 * be seen reports nothing. Playing and seeking between these calls is safe. */
SKEL_API bool skel_player_next_event(skel_player *player, skel_passed_event *out);

/* Whether a window of that name has begun and not ended. One that fits within an update shows only in its events. */
SKEL_API bool skel_player_is_in_window(const skel_player *player, const char *name);

/* ---- Root motion ---- */

/* From now on, takes the chosen SKEL_ROOT_ `flags` of a joint's motion out of the pose: it stays above the model's
 * origin, faces as at rest, and keeps its height at rest. Leave out the yaw for hips that sway. SKEL_NONE turns this
 * off. What is being faded out keeps the flags that it had. In a graph's layers, each clip has its own choice. */
SKEL_API void skel_player_set_root(skel_player *player, int joint, unsigned flags);

/* The highest joint in the hierarchy that `clip` leaves somewhere else than it found it. SKEL_NONE if there is none,
 * or if the clip is NULL or does not fit. */
SKEL_API int skel_player_find_root(skel_player *player, const skel_clip *clip);

/* A move, in the model's space as it was before, and then a turn about +Y of -pi to pi radians. */
typedef struct skel_root_motion {
    float translation[3]; /* in metres */
    float yaw;            /* from +Z towards +X */
} skel_root_motion;

/* What the last update took out. Clips and layers count as they do in the root's pose, but for additive ones. */
SKEL_API skel_root_motion skel_player_root_motion(const skel_player *player);

/* Moves a character by root motion. However often it is turned, the character keeps its size. */
SKEL_API void skel_root_motion_apply(const skel_root_motion *motion, skel_matrix *world_from_model);

/* For drawing between fixed steps: makes the results those of `fraction`, from 0 to 1, of the way through the last
 * update. `back` may be NULL, and gets the move from where the character is now to where it was then. Returns false
 * without the option `interpolates`. */
SKEL_API bool skel_player_interpolate(skel_player *player, float fraction, skel_root_motion *back);

/* ---- The world ---- */

/* Says where the character is. Its place starts at the origin, and each update moves it by that update's root motion.
 * Returns false, and changes nothing, if the matrix is not finite or flattens space. */
SKEL_API bool skel_player_set_place(skel_player *player, const skel_matrix *world_from_model);
SKEL_API const skel_matrix *skel_player_place(const skel_player *player);

/* The same for a leap that is no movement: springs start again from rest, and feet let go. */
SKEL_API bool skel_player_teleport(skel_player *player, const skel_matrix *world_from_model);

/* `surroundings` is not copied, so players can share it. It must last until it is replaced, and may be NULL. */
SKEL_API void skel_player_set_surroundings(skel_player *player, const skel_surroundings *surroundings, void *user);

/* These steer the modifiers, from the next update on. A target is a point in the world, and a weight runs from 0 to 1.
 * Each returns false, and changes nothing, if the player has no such modifier or the target is not finite.
 *
 * Feet start at weight 1, and the others at 0. Feet and the look-at ease to a new weight, and a chain takes it at once.
 * A NULL target keeps the one before. */
SKEL_API bool skel_player_plant_feet(skel_player *player, float weight);
SKEL_API bool skel_player_look_at(skel_player *player, const float target[3], float weight);
SKEL_API bool skel_player_reach(skel_player *player, const char *chain, const float target[3], float weight);

/* Whether the foot of a leg, from 0 to below skel_modifiers_leg_count, was locked to the ground in the last update. */
SKEL_API bool skel_player_is_planted(const skel_player *player, int leg);

/* ---- Saving ---- */

/* Returns the size of the state, and writes it if `capacity` is that much. It has the parameters, the place, the level
 * of detail, the modifiers with their targets, and every layer's states, clocks, transitions, weight and mask, with
 * clips by name. It has not what skel_player_set_events, skel_player_set_root, skel_player_set_pose and
 * skel_player_set_surroundings were given. */
SKEL_API size_t skel_player_save(const skel_player *player, void *bytes, size_t capacity);

/* Restores a state and its pose, after which the player goes on exactly as the saved one did. `clips` lists those in
 * use that are not the asset's. Returns false, and changes nothing, for damaged bytes or a missing clip.
 *
 * It passes no events, so ask skel_player_is_in_window what is open afterwards.
 *
 * The asset may have been reloaded. A clip of a new length keeps its phase. If the joints or tracks have changed, the
 * player keeps its own masks, and inertial transitions end at once. If the graph has changed, parameters and states
 * are found by name, and what is new starts afresh. So do the modifiers, if their joints have changed. */
SKEL_API bool skel_player_restore(skel_player *player, const void *bytes, size_t size, const skel_clip *const *clips,
                                  int clip_count, skel_error *error);

SKEL_END_C

#endif
