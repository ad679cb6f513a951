/* Motion matching's search data: for each frame of some clips, where its root is and what its features are.
 *
 *     matcher_build.c     lists the clips, and finds their data in the asset or has it made
 *     match_measure.c     samples the clips: their root paths, whether they loop, and their features
 *     match_index.c       scales the features to bytes, and sorts them into trees
 *     matcher.c           lays the data out, checks it, and searches it */
#ifndef SKEL_MATCHER_H
#define SKEL_MATCHER_H

#include "graph/build.h"
#include "graph/marks.h"

#include <skel/matching.h>

enum { MATCH_FRAMES_PER_SECOND = 30, MOST_MATCHED_JOINTS = 8, MOST_TAGS = 32, MOST_MATCH_FRAMES = 1 << 22 };

/* So many frames at the end of a clip that does not loop are never found, since too little would be left to play. */
enum { UNSEARCHED_FRAMES = 8 };

/* The trajectory is where the root will be at three moments, the last a second from now. */
enum { TRAJECTORY_POINTS = 3 };

/* Where each feature starts. All are as the root sees them. */
enum {
    FEATURE_PLACES = 0,
    FEATURE_HEADINGS = 2 * TRAJECTORY_POINTS,
    FEATURE_POSE = 4 * TRAJECTORY_POINTS, /* the hips' velocity */
    FEATURE_JOINTS = FEATURE_POSE + 3,    /* a place and a velocity for each */
    FEATURES_PER_JOINT = 6
};

/* ---- As it is stored ---- */

typedef struct stored_body {
    float leg;     /* the measure of its lengths, in metres */
    float forward; /* the yaw of the model's own front */
    float side[3]; /* of one that is no humanoid: up x front, in the space of its hips */
} stored_body;

/* These follow it: a stored_source for each clip; x, y, z and yaw of the root for each frame, and for one more; the row
 * of each frame; the frame of each row; the rows; and the boxes of each tree. The plan gives all their counts. */
typedef struct stored_search {
    uint32_t size;   /* with all that */
    uint32_t key[2]; /* a hash of what it was made from */
    stored_body body;
    float steps;                                         /* of a byte, in a difference that costs 1 */
    float scales[MOST_FEATURES], offsets[MOST_FEATURES]; /* from metres and seconds to bytes */
} stored_search;

typedef struct stored_source {
    uint32_t loops;
    uint32_t is_carried; /* some joint above its hips leaves its rest */
    float top_speed;     /* over any one second */
    uint32_t stillest;   /* of its searched frames, the one that is most like a stand */
    float stir;          /* how unlike one that is */
} stored_source;

/* ---- As it is used ---- */

typedef struct match_source {
    graph_clip clip;
    root_path path;
    stored_source found;
    float treadmill[2];
    uint32_t first_frame, set;
    bool may_loop;
} match_source;

/* The clips that have the same tags. */
typedef struct match_set {
    uint32_t tags, first_row;
    float top_speed;
    const match_source *stillest;
    search_tree tree;
} match_set;

struct skel_matcher {
    const skel_matcher *next;
    const skel_asset *asset;
    root_choice hips;
    int32_t feet[MOST_LEGS], foot_count;
    int32_t joints[MOST_MATCHED_JOINTS], tag_parameters[MOST_TAGS];
    float weights[3]; /* of places, headings and the pose */
    uint32_t joint_count, tag_count, source_count, set_count, feature_count, frame_count, row_count;
    match_source *sources;
    match_set *sets; /* and one more, with no boxes, for the frames that are not searched */

    const stored_search *stored;
    const uint32_t *row_of_frame, *frame_of_row;
    const uint8_t *rows;
};

static inline uint32_t frames_in(const match_source *of) {
    return of->path.interval_count + 1;
}

/* From its first on. The last frame of a loop is its first again. */
static inline uint32_t searched_frames_in(const match_source *of) {
    const uint32_t left_out = of->found.loops ? 1 : UNSEARCHED_FRAMES;
    return frames_in(of) > left_out ? frames_in(of) - left_out : 1;
}

/* Where a feature lies among the rows. */
static inline size_t byte_of_row(const skel_matcher *self, uint32_t row, uint32_t feature) {
    return ((size_t)row / LANES * self->feature_count + feature) * LANES + row % LANES;
}

static inline float feature_in_bytes(const stored_search *stored, uint32_t feature, float value) {
    return value * stored->scales[feature] + stored->offsets[feature];
}

/* A stand is as unlike a walk as that is unlike a run, though their speeds differ by far less. So the trajectory's
 * places count by the root of their distance. */
static inline void compress_trajectory(const stored_body *body, float *features) {
    for (float *place = features + FEATURE_PLACES; place < features + FEATURE_HEADINGS; place += 2) {
        const float scale = sqrtf(body->leg / (sqrtf(place[0] * place[0] + place[1] * place[1]) + 0.1f * body->leg));
        place[0] *= scale;
        place[1] *= scale;
    }
}

/* ---- matcher_build.c ---- */

const skel_matcher *skel_matcher_build(builder *with, const skel_graph_node *plan);

/* ---- matcher.c ---- */

/* Returns the size of the data, for which each source's `found` must be known. Points at it, unless `stored` is NULL.
 */
size_t skel_matcher_lay_out(skel_matcher *self, const stored_search *stored);

/* Takes the data of that key from the asset, if that has any. */
bool skel_matcher_read(builder *with, skel_matcher *self, uint64_t key);

const match_source *skel_matcher_source(const skel_matcher *self, uint32_t frame);
uint32_t skel_matcher_nearest_set(const skel_matcher *self, uint32_t tags);

/* Rounds a query in bytes as the kernel needs it. Nothing is barred, and nothing has been found. */
search_job skel_matcher_job(const skel_matcher *self, const float *query);

/* ---- match_measure.c ---- */

/* What a pose shows of the body, in model space. */
typedef struct glance {
    ground_frame root;
    float points[1 + MOST_MATCHED_JOINTS][3]; /* the hips, and the matched joints */
} glance;

glance skel_match_glance(const skel_matcher *self, const stored_body *body, const skel_pose *pose);

/* Writes the features from FEATURE_POSE on, in metres and seconds. `around` are two glances so many seconds apart. */
void skel_match_pose_features(const skel_matcher *self, const glance *now, const glance around[2], float seconds,
                              const float treadmill[2], float *features);

/* All that is measured, before it is scaled and sorted. */
typedef struct match_survey {
    stored_body body;
    float (*path)[4];
    float *features; /* frame by frame */
} match_survey;

/* Also fills in each source's `found`. */
bool skel_match_measure(builder *with, skel_matcher *self, match_survey *out);

/* ---- match_index.c ---- */

/* Measures the clips, and makes the data in the graph's memory. */
bool skel_match_index(builder *with, skel_matcher *self, uint64_t key);

#endif
