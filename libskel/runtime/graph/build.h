/* Makes a graph from its plan, and checks it on the way. A function that fails has reported why. */
#ifndef SKEL_BUILD_H
#define SKEL_BUILD_H

#include "graph/graph.h"
#include "graph/stored.h"
#include "nearest.h"

enum { LONGEST_PARAMETER = 127, DEEPEST_NODE = 12, MOST_CHILDREN = 1024 };

struct builder {
    skel_graph *graph;
    const skel_asset *asset;
    const skel_graph_options *options;
    const char *path; /* of the file, for messages */
    skel_error *error;
    char place[256]; /* "graph.layers[0].states.move" */
    int depth;
    int64_t work_left; /* which bounds the time that any plan can take */
    skel_pose *poses[2];

    graph_layer *layer;
    const skel_graph_layer *layer_plan;
    bool plays_once;  /* the node is, or is mixed into, a state with `then` */
    bool is_mirrored; /* an odd number of the nodes from it up are */

    exact_sampler *sampler; /* bake's; NULL in any other build */

    const struct graph_mirror *mirror; /* mirror.c's */
    struct root_search *roots;         /* paths.c's */
};

/* Zeroed memory that lasts as long as the graph, or NULL. */
void *skel_build_allocate(builder *with, int64_t count, size_t size);
#define BUILD_NEW(with, type, count) ((type *)skel_build_allocate(with, count, sizeof(type)))

const char *skel_build_text(builder *with, const char *text);

/* Returns false. */
bool skel_build_fail(builder *with, const char *format, ...) PRINTF_LIKE(2);
bool skel_build_fail_to_find(builder *with, const char *what, const nearest_name *nearest);

/* Counts roughly so many small steps of work, and fails if there have been too many. */
bool skel_build_spend(builder *with, int64_t work);

/* Adds to the place. Returns what build_leave takes to undo that. */
size_t skel_build_enter(builder *with, const char *format, ...) PRINTF_LIKE(2);

static inline void build_leave(builder *with, size_t outer) {
    with->place[outer] = '\0';
}

/* Sets up a builder with an empty graph, and finishes it: with a plan, or with NULL after a failure. */
bool skel_build_begin(builder *with, const skel_asset *asset, const skel_graph_options *options, const char *path,
                      skel_error *error);
skel_graph *skel_build_end(builder *with, const skel_graph_plan *plan);

/* ---- What nodes have in common ---- */

const node *skel_build_node(builder *with, const skel_graph_node *plan, bool plays_once);
bool skel_build_has_children(builder *with, const skel_graph_node *plan, const char *what);
bool skel_build_parameter(builder *with, const char *name, bool is_pose, int32_t *out);
/* Numbers, each of which may be NULL and is then SKEL_NONE. */
bool skel_build_numbers(builder *with, const char *const *names, int count, int32_t *out);
bool skel_build_joint(builder *with, const char *name, int32_t *out);
bool skel_build_factor(builder *with, skel_factor plan, factor *out);
bool skel_build_repeat(builder *with, const skel_graph_node *plan, skel_repeat *out);

/* `wants_steady` asks for the path that a velocity blend needs: see skel_build_path. */
bool skel_build_clip(builder *with, const char *name, unsigned root_parts, bool wants_steady, graph_clip *out);

/* The mirror image of a clip, which the graph owns; or NULL (mirror.c). */
const skel_clip *skel_build_mirrored(builder *with, const skel_clip *clip);

/* Turns a sample of a mirror image's source into its own. */
void skel_mirror_pose(const struct graph_mirror *mirror, skel_pose *out);

/* Writes NULL for a clip with no root motion. A steady path is a straight line at an even pace, which leaves the sway
 * in the pose, and it adds the way of a clip that is played in place (paths.c). */
bool skel_build_path(builder *with, const skel_clip *clip, unsigned parts, bool wants_steady, const root_path **out);

/* The joint that carries the body, or SKEL_NONE if there are no joints. The graph then has root motion (paths.c). */
bool skel_build_hips(builder *with, int32_t *out);

/* The way that the model faces at rest, in X and Z, of any length (facing.c). */
void skel_build_facing(builder *with, float out[2]);

/* The same for any pose of a humanoid, from its hips or from its shoulders. Returns false for any other asset. */
bool skel_pose_facing(const skel_asset *asset, const skel_pose *pose, bool of_shoulders, float out[2]);

/* The yaw from +Z of the axis that it faces. It is X only for hips that are squarely so, and not in a stance. */
double skel_build_forward(builder *with);

/* Keeps the axis of a knee's sharpest bend so far in `limb->hinge`, with that bend's sine for its length. It looks
 * through a gait, or with NULL at the rest pose. Returns whether that is 6 degrees, below which it does not tell. */
bool skel_build_hinge(builder *with, const skel_clip *gait, skel_two_bone_ik *limb);

/* A humanoid's feet, or those with contacts in a clip, or the lowest limbs' ends. Returns how many, or SKEL_NONE on
 * failure (legs_build.c). */
int skel_build_feet(builder *with, const skel_clip *gait, int hips, int32_t feet[MOST_LEGS]);

/* The most that a node scales strides by, which is 1 if `legs` is NULL. */
bool skel_build_stride(builder *with, const skel_graph_node *plan, const leg_list *legs, float *out);

/* Writes NULL if the clips have no contacts at the end of a leg that can be bent (legs_build.c). */
bool skel_build_legs(builder *with, const graph_clip *clips, int clip_count, const leg_list **out);
bool skel_build_legs_above(builder *with, const skel_clip *gait, const int32_t *feet, int count, const leg_list **out);

/* Either may be SKEL_NONE, and so may the result. */
static inline int common_ancestor(const skel_skeleton *skeleton, int a, int b) {
    while (a != SKEL_NONE && !is_above(skeleton, a, b)) a = parent_of(skeleton, a);
    return a;
}

/* The letters that may name a parameter; any beyond ASCII may. */
static inline size_t name_length(const char *text) {
    size_t length = 0;
    while ((text[length] & 0x80) || text[length] == '_' || (text[length] >= '0' && text[length] <= '9') ||
           (without_case(text[length]) >= 'a' && without_case(text[length]) <= 'z'))
        length++;
    return length;
}

#endif
