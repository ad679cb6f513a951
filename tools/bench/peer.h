/* What skel-bench asks of each side of a comparison, libskel included.
 *
 * A plug-in is a shared library that exports one `skel_bench_peer`. It converts its input in `create` and its results
 * in the `read_` functions, none of which is timed. It uses libskel's plain structs, and none of its functions. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <skel/asset.h>

SKEL_BEGIN_C

/* Errors are measured at points this many metres from each joint. */
#define PEER_PROBE_DISTANCE 0.03f

typedef struct peer_clip {
    float duration;               /* more than 0 */
    int frame_count;              /* at least 2, evenly spaced from 0 to `duration` */
    const skel_transform *frames; /* all joints of one frame, then of the next; rotations keep their sign */
    const skel_clip *baked;       /* for libskel */
} peer_clip;

/* It outlives whatever is created from it. */
typedef struct peer_rig {
    int joint_count;
    const int *parents; /* SKEL_NONE, or an earlier joint */
    const skel_transform *rest;

    int clip_count;
    const peer_clip *clips;
    int character_count;

    /* Without a skin there are no entries and no vertices, and the palette is the joints' own matrices. */
    int entry_count;
    const int *entry_joints; /* `joint_count` stands for the model itself */
    const skel_matrix *joint_from_mesh;
    skel_mesh_data mesh;

    const skel_asset *asset; /* for libskel */
    skel_instance instance;
} peer_rig;

/* All characters share these three poses as working space. Each has its own palette, and whatever a side caches for
 * playing a clip into PEER_POSE_A and another into PEER_POSE_B. */
typedef enum peer_pose { PEER_POSE_A, PEER_POSE_B, PEER_POSE_BLENDED, PEER_POSE_COUNT } peer_pose;

/* A side leaves NULL the groups of functions that it has no part in. Each of the first three needs those before it. */
typedef struct peer {
    const char *name;

    /* Sampling. `create` returns NULL for a rig that the side cannot play. */
    void *(*create)(const peer_rig *rig);
    void (*destroy)(void *player);
    size_t (*clip_bytes)(void *player, int clip);
    void (*sample)(void *player, int character, int clip, float seconds, peer_pose out);
    void (*read_pose)(void *player, peer_pose pose, skel_transform *joints);

    /* Posing: A and B become the blended pose, and that becomes a character's palette. */
    void (*blend)(void *player, float weight);
    void (*palette)(void *player, int character);
    void (*read_palette)(void *player, int character, skel_matrix *palette);

    /* Skinning, with the palette of character 0. Normals may have any length. */
    void (*skin)(void *player);
    void (*read_vertices)(void *player, float *positions, float *normals);

    /* Loading a model and its further clip files, to indexed triangles. `load` returns NULL on failure. */
    void *(*load)(const char *const *paths, int count);
    size_t (*count_triangles)(void *loaded); /* of the model, once for each instance */
    void (*unload)(void *loaded);
} peer;

SKEL_API extern const peer skel_bench_peer;

/* Layers and IK, for `--case layers`. A plug-in may export these too. Each run writes PEER_POSE_BLENDED. */
typedef enum peer_feature {
    PEER_MASKED,   /* `layer` over `base`, by the mask */
    PEER_ADDITIVE, /* half of `additive` on `base` */
    PEER_MIX4,     /* `base`, `layer`, `base` and `layer`, with the weights 1, 2, 3 and 4 */
    PEER_TWO_BONE, /* this and the next turn the pose in place, given the matrices of `rigid` */
    PEER_AIM,      /* the X axis of the limb's first joint, with its Y towards the pole */
    PEER_FEATURE_COUNT
} peer_feature;

typedef struct peer_job {
    const skel_transform *base, *layer, *additive, *rigid;
    const float *mask;
    int limb[3];
    float hinge[3], pole[3]; /* as in skel_two_bone_ik */
} peer_job;

/* For `--case character`: three clips blended by their weights, and a fourth on top of them under a mask. */
typedef struct peer_blend {
    int clips[4];
    float seconds[4], weights[3];
} peer_blend;

/* For `character_ik`: feet stand on the plane of `normal` through the origin, and the head faces `target`. */
typedef struct peer_posture {
    int hips, legs[2][3];    /* hip, knee and ankle */
    int spine[4];            /* down to the head; they take 1, 2, 3 and 4 tenths of its turn */
    float hinges[2][3];      /* as in skel_two_bone_ik */
    float forward[3], up[3]; /* in the head's space */
    float normal[3], target[3];
} peer_posture;

typedef struct peer_features {
    /* Not timed. It leaves `rigid` in PEER_POSE_BLENDED. */
    void (*prepare)(void *player, const peer_job *job);
    void (*run[PEER_FEATURE_COUNT])(void *player, const float target[3]);

    /* These may be NULL. The first is not timed, and the second writes a character's palette. `posture` may be NULL. */
    void (*prepare_characters)(void *player, const float *mask, const peer_posture *posture);
    void (*play_character)(void *player, int character, const peer_blend *blend);
} peer_features;

SKEL_API extern const peer_features skel_bench_features;

static inline float peer_frame_time(const peer_clip *clip, int frame) {
    return (float)((double)clip->duration * frame / (clip->frame_count - 1));
}

static inline int peer_palette_size(const peer_rig *rig) {
    return rig->entry_count ? rig->entry_count : rig->joint_count;
}

/* To and from the 4x4 matrix, stored column by column, that most libraries use. */

static inline void peer_columns_from_matrix(const skel_matrix *matrix, float columns[4][4]) {
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) columns[column][row] = matrix->rows[row][column];
        columns[column][3] = column == 3 ? 1.0f : 0.0f;
    }
}

static inline skel_matrix peer_matrix_from_columns(float columns[4][4]) {
    skel_matrix matrix;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++) matrix.rows[row][column] = columns[column][row];
    return matrix;
}

SKEL_END_C

#endif
