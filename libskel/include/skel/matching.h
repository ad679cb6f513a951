/* The search data of a graph's motion matching, for a game that shows or checks what is searched, or that searches by
 * itself. Playing needs none of this: see SKEL_GRAPH_MATCH and docs/matching.md. Nothing here allocates, and threads
 * may share a matcher. */
#ifndef SKEL_MATCHING_H
#define SKEL_MATCHING_H

#include <skel/graph.h>

SKEL_BEGIN_C

/* The most that skel_matcher_feature_count gives. */
#define SKEL_MAX_MATCH_FEATURES 64

/* The search data of one node. It belongs to its graph. */
typedef struct skel_matcher skel_matcher;

/* One for each node of motion matching, in the order of the plan. NULL past the last. */
SKEL_API const skel_matcher *skel_graph_matcher(const skel_graph *graph, int matcher);

/* Frames are numbered through the clips in turn, at about 30 a second. A mirrored copy follows its clip. */
SKEL_API int skel_matcher_frame_count(const skel_matcher *matcher);

/* In order: the trajectory's three places (X, Z) and three headings (sine, cosine), the hips' velocity, and each
 * matched joint's place and velocity. All are weighted, and scaled to whole numbers from 0 to 255. */
SKEL_API int skel_matcher_feature_count(const skel_matcher *matcher);

/* The bytes that it takes, without the clips. */
SKEL_API size_t skel_matcher_size(const skel_matcher *matcher);

/* Where a frame is from. */
typedef struct skel_match_frame {
    const skel_clip *clip; /* of a mirrored copy, one that samples mirrored */
    float seconds;         /* into that clip */
    uint32_t tags;         /* a bit for each, in the order in which the plan first names them */
    bool is_searched;      /* the end of a clip is not */
} skel_match_frame;

/* Also writes the frame's features, unless that is NULL. */
SKEL_API skel_match_frame skel_matcher_frame(const skel_matcher *matcher, int frame, float *features);

/* Of the searched frames with these tags, or else with the most like them, the one with the least sum of squared
 * differences from `features`; of equals, the first. Those are first rounded and held from -256 to 511, and NaN counts
 * as -256. The result is the same on every processor. */
SKEL_API int skel_matcher_search(const skel_matcher *matcher, const float *features, uint32_t tags);

SKEL_END_C

#endif
