/* A clip: one animation of a whole skeleton. It belongs to its asset and never changes. */
#ifndef SKEL_CLIP_H
#define SKEL_CLIP_H

#include <skel/pose.h>

SKEL_BEGIN_C

/* From skel_asset_clip, or made from another clip. */
typedef struct skel_clip skel_clip;

/* By which skel_asset_find_clip finds it, and a player saves it. */
SKEL_API const char *skel_clip_name(const skel_clip *clip);

/* In seconds; 0 for a clip of one key. */
SKEL_API float skel_clip_duration(const skel_clip *clip);

/* Where the clip's time 0 lies on the timeline of its file, in seconds. */
SKEL_API float skel_clip_start(const skel_clip *clip);

/* How far any joint or vertex can be from where the source file has it, in metres. It is a cautious bound, unless the
 * clip was baked with `measure`, `optimize` or `compact`; it stays one where hundreds of joints have key times of their
 * own. */
SKEL_API float skel_clip_error(const skel_clip *clip);

/* The bytes that the clip takes in its asset. */
SKEL_API size_t skel_clip_size(const skel_clip *clip);

/* Whether the clip plays on `skeleton`, which may be another asset's. It does if their joints have the same names,
 * parents and handedness, and the clip has the same tracks or none. NULL fits nothing. */
SKEL_API bool skel_clip_fits(const skel_clip *clip, const skel_skeleton *skeleton);

/* Writes the local pose at `seconds` from the clip's start, held at its ends; NaN counts as 0. `out` is a pose of a
 * skeleton that the clip fits. Any time costs the same, in any order. Does not allocate; threads may share `clip`. */
SKEL_API void skel_clip_sample(const skel_clip *clip, float seconds, skel_pose *out);

/* ---- What bake has found out about a clip, or a recipe has said ----
 *
 * A clip that is made from another plays that one's events and curves, but lists none of its own. */

/* Of its source, in frames a second; 0 if that has no even rate. */
SKEL_API float skel_clip_frame_rate(const skel_clip *clip);

/* For a gait that is played in place: the velocity, in m/s along X and Z, at which its planted feet would stand still.
 * It is zero for a clip that travels or stands. */
SKEL_API void skel_clip_treadmill(const skel_clip *clip, float velocity[2]);

/* What a mark on a clip's timeline is for. */
typedef enum skel_mark_kind {
    SKEL_MARK_EVENT,   /* a moment that a player reports */
    SKEL_MARK_WINDOW,  /* a stretch whose beginning and end a player reports */
    SKEL_MARK_SYNC,    /* a moment that blended clips reach together; by default, each contact's beginning */
    SKEL_MARK_CONTACT, /* a stretch in which the joint of that name is planted */
    SKEL_MARK_KIND_COUNT
} skel_mark_kind;

/* A named moment or stretch of a clip. */
typedef struct skel_mark {
    const char *name; /* several marks may have the same */
    /* From the clip's start, and the same for a moment. A contact that ends before it begins lasts across the loop. */
    float from_seconds, to_seconds;
} skel_mark;

/* Those of one kind are in the order in which they begin. */
SKEL_API int skel_clip_mark_count(const skel_clip *clip, skel_mark_kind kind);
SKEL_API skel_mark skel_clip_mark(const skel_clip *clip, skel_mark_kind kind, int mark);

/* One point of a curve. */
typedef struct skel_curve_key {
    float seconds, value; /* a time from the clip's start, and the curve's value then */
} skel_curve_key;

/* A number for the game that changes over a clip, linearly between its keys. See skel_player_curve. */
typedef struct skel_curve {
    const char *name;           /* as the recipe has it */
    const skel_curve_key *keys; /* in order of time */
    int key_count;
} skel_curve;

/* The clip's curves, which last as long as it does. */
SKEL_API int skel_clip_curve_count(const skel_clip *clip);
SKEL_API skel_curve skel_clip_curve(const skel_clip *clip, int curve);

/* ---- Clips made from others ----
 *
 * Each plays through `clip`, which must outlive it, and holds no keys of its own. `name` is copied; a player saves
 * clips by their names. `allocator` may be NULL. Each fails if `clip` is NULL, as from skel_asset_find_clip. */

/* The part of `clip` between two of its times, which are held at its ends. */
SKEL_API skel_clip *skel_clip_create_range(const skel_clip *clip, const char *name, float from_seconds,
                                           float to_seconds, const skel_allocator *allocator, skel_error *error);

/* A clip whose samples are additive poses, for skel_pose_add. `reference` is copied; NULL means the clip's first pose.
 * Also fails if `clip` does not fit or is additive already. */
SKEL_API skel_clip *skel_clip_create_additive(const skel_clip *clip, const char *name, const skel_skeleton *skeleton,
                                              const skel_pose *reference, const skel_allocator *allocator,
                                              skel_error *error);

/* Whether its samples are additive poses. */
SKEL_API bool skel_clip_is_additive(const skel_clip *clip);

/* Frees a clip that was made from another. Accepts NULL. */
SKEL_API void skel_clip_free(skel_clip *clip);

SKEL_END_C

#endif
