/* The per-frame work. kernels.c is compiled once for each instruction set, and each build fills one of these tables. */
#ifndef SKEL_KERNELS_H
#define SKEL_KERNELS_H

#include "kernels/search_tree.h"
#include "pose/pose_layout.h"

#include <skel/blend.h>
#include <skel/crowd.h>
#include <skel/dual.h>
#include <skel/ik.h>

/* A batch with more palette entries than this is skinned as if it shared none. */
enum { MOST_SHARED = 40 };

/* What the worst matrix of a palette does besides moving, turning and scaling evenly. */
typedef enum distortion {
    KEEPS_SHAPES, /* no more than rounding does */
    KEEPS_ANGLES, /* too little to turn a normal by a tenth of a degree */
    DISTORTS
} distortion;

/* The arrays that skinning reads and writes, which may be the same ones. */
typedef struct skin_job {
    const skel_mesh *mesh;
    const skel_matrix *palette;
    distortion distortion;
    const float *positions, *normals;
    float *out_positions, *out_normals; /* `out_normals` may be NULL */
} skin_job;

/* As many characters as the kernels' width, with their local poses one after another. */
typedef struct crowd_group {
    const skel_skeleton *skeleton;
    pose_block *poses;
    uint32_t plane_count;
    plane *scratch; /* 12 planes for each joint, and for one more */
    const skel_crowd_output *outputs;
    int output_count;
    size_t first; /* the number of its first character */
} crowd_group;

/* Quaternions whose dot product is nearer to 0 than this are over 120 degrees apart. */
#define FAR_APART 0.5f

/* The two rotations of a joint in a blend. */
typedef struct far_joint {
    uint32_t joint;
    float weight;
    float a[4], b[4];
} far_joint;

static inline far_joint far_joint_of(const skel_pose *base, const skel_layer *layer, uint32_t joint) {
    far_joint pair = {.joint = joint, .weight = layer->weight * (layer->mask ? layer->mask->joints[joint] : 1)};
    pose_rotation(base, (int)joint, pair.a);
    pose_rotation(layer->pose, (int)joint, pair.b);
    return pair;
}

static inline bool is_blended(float weight) {
    return weight > 0 && weight < 1;
}

/* What 16 joints take from those of another pose: the rotation before * r * after, and the translation carry * t. */
typedef struct turning_block {
    uint32_t sources[LANES]; /* where each one's first float is in that pose's blocks */
    plane shares;            /* 1 for a joint that takes anything, and else 0 */
    plane before[4], after[4], carry[12];
    bool is_used, translates;
} turning_block;

static inline void turning_add(turning_block *blocks, uint32_t joint, uint32_t source, const float before[4],
                               const float after[4], const skel_matrix *carry) {
    turning_block *block = &blocks[joint / LANES];
    const uint32_t own = joint % LANES;
    block->sources[own] = source / LANES * PLANES_SHEARED * LANES + source % LANES;
    block->is_used = true;
    block->shares[own] = 1;
    for (int i = 0; i < 4; i++) {
        block->before[i][own] = before[i];
        block->after[i][own] = after[i];
    }
    for (int i = 0; i < 12; i++) {
        block->carry[i][own] = carry->rows[i / 4][i % 4];
        block->translates |= i % 4 < 3 && block->carry[i][own] != 0;
    }
}

/* See modifiers/jobs.h. */
struct posture_job;
struct spring_job;

/* For one character, and for as many as the width, with a bit for each that has met its goal. */
typedef struct ik_kernels {
    bool (*one)(skel_pose *pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint, const void *goal,
                float weight);
    uint32_t (*many)(const skel_ik_batch *all, const skel_skeleton *skeleton, const void *goals);
} ik_kernels;

typedef struct kernel_table {
    const char *name;
    int width;
    /* It samples as many joints as `out` has. */
    void (*sample)(const skel_clip *clip, float seconds, skel_pose *out);
    void (*blend)(const skel_pose *a, const skel_pose *b, float weight, skel_pose *out);
    /* `skin` and `palette` may be NULL. */
    void (*to_model)(const skel_pose *pose, const skel_skeleton *skeleton, const skel_skin *skin, skel_matrix *model,
                     skel_matrix *palette);
    void (*palette)(const skel_skin *skin, const skel_matrix *model, skel_matrix *palette);
    void (*pose_group)(const crowd_group *group);
    distortion (*measure_distortion)(const skel_matrix *palette, uint32_t count);
    ik_kernels two_bone, aim;
    void (*take_posture)(const struct posture_job *job);
    void (*step_springs)(const struct spring_job *job);
    void (*show_springs)(const struct spring_job *job, float fraction);
    void (*skin)(const skin_job *job);
    void (*to_dual)(const skel_matrix *palette, uint32_t count, skel_dual_quat *out);
    void (*skin_dual)(const skin_job *job, const skel_dual_quat *palette);
    void (*mix)(const skel_layer *layers, int count, const skel_skeleton *skeleton, skel_pose *out);
    void (*override)(const skel_pose *base, const skel_layer *layer, skel_pose *out);
    /* The same, which also lists the blended joints that are far apart. Returns the end of the list. */
    far_joint *(*blend_near)(const skel_pose *base, const skel_layer *layer, skel_pose *out, far_joint *far);
    void (*subtract)(const skel_pose *pose, const skel_pose *reference, skel_pose *out);
    void (*add)(const skel_pose *base, const skel_layer *additive, skel_pose *out);
    /* A joint that takes nothing is as in `reference`. Tracks are left alone. */
    void (*turn)(const turning_block *blocks, const skel_pose *reference, const skel_pose *source, skel_pose *out);
    void (*search)(const search_tree *tree, search_job *job);
} kernel_table;

extern const kernel_table skel_kernels_baseline;

#if defined(SKEL_X86_KERNELS)

/* The baseline has SSE4.1. On an older processor, a portable form of the wide type stands in for it. */
extern const kernel_table skel_kernels_sse2, skel_kernels_avx2, skel_kernels_avx512;

/* MSVC's C has no _Atomic unless asked, but on x86-64 it reads and writes what is volatile atomically. */
#if defined(_MSC_VER)
typedef const kernel_table *volatile shared_table;
#else
typedef _Atomic(const kernel_table *) shared_table;
#endif

extern shared_table skel_kernels_in_use;

/* Chooses the widest table, unless one has been chosen. */
const kernel_table *skel_kernels_first_use(void);

static inline const kernel_table *kernels(void) {
    const kernel_table *table = skel_kernels_in_use;
    return table ? table : skel_kernels_first_use();
}

#else

/* With one table there is nothing to choose, and no need of atomics, which C11 leaves optional. */
static inline const kernel_table *kernels(void) {
    return &skel_kernels_baseline;
}

#endif

#endif
