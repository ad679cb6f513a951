/* A player: the clocks, transitions and layers of one character, from "play this clip" to its palettes.
 *
 *     skel_player *player = skel_player_create(hero, NULL);
 *     skel_player_play(player, skel_asset_find_clip(hero, "run"), &(skel_play_options){.fade_seconds = 0.2f});
 *     skel_player_update(player, dt);
 *     draw(skel_player_palette(player, 0));
 *
 * Each layer plays on top of those below it, and layer 0 on top of the rest pose. An additive clip adds to what is
 * below it, and any other replaces it. Changes show at the next update, which may be of 0 seconds.
 *
 * A player belongs to one thread at a time. Only skel_player_create allocates, and nothing here locks. The asset, and
 * the clips that are played, must outlive the player. */
#ifndef SKEL_PLAYER_H
#define SKEL_PLAYER_H

#include <skel/asset.h>
#include <skel/blend.h>

SKEL_BEGIN_C

#define SKEL_MAX_BLEND_POINTS 8

typedef struct skel_player skel_player;

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_player_options {
    int layer_count; /* 0: 4 */
    skel_allocator allocator;
} skel_player_options;

/* A new player at rest, or NULL if there is no memory. */
SKEL_API skel_player *skel_player_create(const skel_asset *asset, const skel_player_options *options);

/* Accepts NULL. */
SKEL_API void skel_player_free(skel_player *player);

/* ---- Playing ---- */

typedef enum skel_repeat {
    SKEL_REPEAT_LOOP,
    SKEL_REPEAT_ONCE, /* and then holds its last pose */
    SKEL_REPEAT_PING_PONG
} skel_repeat;

/* NULL and a zeroed struct both mean the defaults: cut to a loop on layer 0. */
typedef struct skel_play_options {
    int layer;
    skel_repeat repeat;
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
} skel_play_options;

/* Starts a clip, also if it is playing already. Returns false, and changes nothing, if it is NULL or does not fit. */
SKEL_API bool skel_player_play(skel_player *player, const skel_clip *clip, const skel_play_options *options);

/* One clip of a blend space. */
typedef struct skel_blend_point {
    const skel_clip *clip;
    float position; /* such as its speed over the ground */
    float phase;    /* when looping: the fraction of the clip at which its cycle starts, say with the left foot down */
} skel_blend_point;

/* Plays a blend space: the two points on either side of `position`. They stay in phase, in a cycle whose length is
 * blended too. Returns false unless there are 1 to SKEL_MAX_BLEND_POINTS, at ascending positions, with clips that fit
 * and that are all additive or all not. The points are copied. */
SKEL_API bool skel_player_play_blend(skel_player *player, const skel_blend_point *points, int count, float position,
                                     const skel_play_options *options);

/* Makes a transition to what is below the layer. */
SKEL_API void skel_player_stop(skel_player *player, const skel_play_options *options);

/* These three act on what was last played on a layer, and ignore a number that is not finite. Seeking is held at the
 * clip's ends, and passes no events and no ground. */
SKEL_API void skel_player_seek(skel_player *player, int layer, float seconds);
SKEL_API void skel_player_set_speed(skel_player *player, int layer, float speed);
SKEL_API void skel_player_set_blend_position(skel_player *player, int layer, float position);

/* A layer starts with weight 1 and no mask. The mask is copied, and may be NULL. */
SKEL_API void skel_player_set_weight(skel_player *player, int layer, float weight);
SKEL_API void skel_player_set_mask(skel_player *player, int layer, const skel_mask *mask);

/* Of what was last played on a layer. */
typedef struct skel_play_status {
    const skel_clip *clip;   /* NULL if it was stopped; the heaviest one of a blend space */
    float seconds, duration; /* in a blend space, of its cycle */
    float fade;              /* how much of its transition has passed, from 0 to 1 */
    bool finished;           /* it plays once and is at its end */
} skel_play_status;

SKEL_API skel_play_status skel_player_status(const skel_player *player, int layer);

/* Moves time on and computes the pose. A step that is negative or not finite counts as 0, and gives false. One step
 * plays at most a million laps of a clip. */
SKEL_API bool skel_player_update(skel_player *player, float seconds);

/* ---- Results: each is the player's own, and holds until the next update ---- */

/* The local pose, to read or to change, as IK does. After a change, matrices and palettes are computed again when next
 * asked for. */
SKEL_API skel_pose *skel_player_pose(skel_player *player);

/* Morph weights and other tracks, as from skel_pose_tracks. */
SKEL_API const float *skel_player_tracks(const skel_player *player);

/* `model_from_joint`, as from skel_pose_to_model. */
SKEL_API const skel_matrix *skel_player_matrices(skel_player *player);

/* The palette of one of the asset's instances. */
SKEL_API const skel_matrix *skel_player_palette(skel_player *player, int instance);

/* ---- Events ---- */

typedef struct skel_event {
    const skel_clip *clip;
    float seconds; /* from the clip's start, held at its ends */
    int id;        /* the game's own */
} skel_event;

/* The array is not copied, so players can share it. It must last until it is replaced. */
SKEL_API void skel_player_set_events(skel_player *player, const skel_event *events, int count);

typedef struct skel_passed_event {
    const skel_event *event;
    int layer;
    float weight; /* of its clip after the update, from its fade and its layer: less than 1 in a cross-fade */
} skel_passed_event;

/* Writes the next event that the last update passed, or returns false. Each is reported once each time that its clip
 * starts at it or arrives at it, in either direction and in that order: a loop ends one lap before it starts the next,
 * and other events of one moment come as in the array. A blend space reports those of its heaviest clip. Playing and
 * seeking between these calls is safe. Each call looks through the whole array. */
SKEL_API bool skel_player_next_event(skel_player *player, skel_passed_event *out);

/* ---- Root motion ---- */

enum { SKEL_ROOT_GROUND = 1, SKEL_ROOT_YAW = 2, SKEL_ROOT_HEIGHT = 4 };

/* From now on, takes the chosen SKEL_ROOT_ `flags` of a joint's motion out of the pose: it stays above the model's
 * origin, faces as at rest, and keeps its height at rest. Leave out the yaw for hips that sway. SKEL_NONE turns this
 * off. */
SKEL_API void skel_player_set_root(skel_player *player, int joint, unsigned flags);

/* The highest joint in the hierarchy that `clip` leaves somewhere else than it found it. SKEL_NONE if there is none,
 * or if the clip is NULL or does not fit. */
SKEL_API int skel_player_find_root(skel_player *player, const skel_clip *clip);

/* A move, in the model's space as it was before, and then a turn about +Y of -pi to pi radians. */
typedef struct skel_root_motion {
    float translation[3];
    float yaw;
} skel_root_motion;

/* What the last update took out. Clips and layers count as they do in the root's pose, but for additive ones. */
SKEL_API skel_root_motion skel_player_root_motion(const skel_player *player);

/* Moves a character by it. */
SKEL_API void skel_root_motion_apply(const skel_root_motion *motion, skel_matrix *world_from_model);

/* ---- Saving ---- */

/* Returns the size of the state, and writes it if `capacity` is that much. It has every layer's clocks, transitions,
 * weight and mask, with clips by name, and not what skel_player_set_events and skel_player_set_root were given. */
SKEL_API size_t skel_player_save(const skel_player *player, void *bytes, size_t capacity);

/* Restores a state and its pose, after which the player goes on exactly as the saved one did. `clips` lists those in
 * use that are not the asset's. Returns false, and changes nothing, for damaged bytes or a missing clip.
 *
 * The asset may have been reloaded. A clip of a new length keeps its phase. If the joints or tracks have changed, the
 * player keeps its own masks, and inertial transitions end at once. */
SKEL_API bool skel_player_restore(skel_player *player, const void *bytes, size_t size, const skel_clip *const *clips,
                                  int clip_count, skel_error *error);

SKEL_END_C

#endif
