/* An animation graph: what a character does with its clips, given a few parameters that the game sets.
 *
 * A recipe's "graph" is baked into its asset (skel_asset_graph). This header describes the same things in C:
 *
 *     const skel_graph_node gaits[] = {{.clip = "idle"}, {.clip = "walk"}, {.clip = "run"}};
 *     const skel_graph_layer body = {
 *         .node = {.kind = SKEL_GRAPH_VELOCITY, .children = gaits, .child_count = 3, .axes = {"x", "z"}}};
 *     const skel_parameter parameters[] = {{.name = "x"}, {.name = "z"}};
 *     const skel_graph_plan plan = {.parameters = parameters, .parameter_count = 2, .layers = &body, .layer_count = 1};
 *     skel_graph *graph = skel_graph_create(hero, &plan, NULL, &error);
 *     skel_player *player = skel_player_create(hero, &(skel_player_options){.graph = graph});
 *
 * Zeroed fields are the defaults. docs/graph.md has the rules of playing. */
#ifndef SKEL_GRAPH_H
#define SKEL_GRAPH_H

#include <skel/asset.h>

SKEL_BEGIN_C

/* What a clip does at its end. */
typedef enum skel_repeat {
    SKEL_REPEAT_LOOP,
    SKEL_REPEAT_ONCE, /* and then holds its last pose */
    SKEL_REPEAT_PING_PONG
} skel_repeat;

/* The parts of a root joint's motion that can be handed to the game. They combine with `|`. */
typedef enum skel_root_flag {
    SKEL_ROOT_GROUND = 1,
    SKEL_ROOT_YAW = 2,
    SKEL_ROOT_HEIGHT = 4,
    SKEL_ROOT_NOTHING = 8 /* for where 0 means the default */
} skel_root_flag;

/* What a parameter holds. */
typedef enum skel_parameter_kind {
    SKEL_PARAMETER_NUMBER,  /* which a condition takes for true unless it is 0 */
    SKEL_PARAMETER_TRIGGER, /* is 1 in the update after it has been set, and else 0 */
    SKEL_PARAMETER_POSE     /* see skel_player_set_pose */
} skel_parameter_kind;

/* An input of the graph, which skel_player_set changes. */
typedef struct skel_parameter {
    const char *name;         /* letters, digits and underscores */
    skel_parameter_kind kind; /* a number by default */
    float value;              /* at first */
    float smooth_seconds;     /* in this time, a number covers 63% of what is left to the value that was set */
    void *reserved[2];
} skel_parameter;

/* A constant, times a parameter if one is named. */
typedef struct skel_factor {
    float value;           /* 0: 1 */
    const char *parameter; /* may be NULL */
} skel_factor;

/* How long a change of state takes. */
typedef struct skel_fade {
    float seconds; /* 0: a cut */
    bool inertial; /* as in skel_play_options */
} skel_fade;

/* A way from one state of a machine to another. */
typedef struct skel_transition {
    const char *from;        /* NULL: any state but `to` */
    const char *to;          /* a state, which may be `from` */
    const char *when;        /* such as "speed > 0.1 and grounded or not alive"; NULL: always */
    float exit;              /* how many laps of `from` must have been played, such as 0.8 */
    skel_fade fade;          /* how long it takes */
    bool is_uninterruptible; /* no other transition of this machine starts until it has ended */
    bool is_unsynced;        /* a loop starts at its beginning, and not in step with the markers of the one before */
    void *reserved[4];
} skel_transition;

/* What a node does. */
typedef enum skel_graph_kind {
    SKEL_GRAPH_CLIP,     /* plays `clip`, or without one shows what is below its layer */
    SKEL_GRAPH_BLEND,    /* blends clips, in sync, by their places `at` along one or two `axes` */
    SKEL_GRAPH_VELOCITY, /* the same, placed by their travel, so as to move at the velocity that the `axes` give */
    SKEL_GRAPH_MIX,      /* mixes any nodes, each on its own clock, in proportion to their `weight` */
    SKEL_GRAPH_MACHINE,  /* a state machine, whose states are any nodes with a `name` */
    SKEL_GRAPH_POSE,     /* shows the pose that the game gives the parameter `pose` */
    SKEL_GRAPH_WARP,     /* plays `clip` once, with its root motion bent by `warps` */
    SKEL_GRAPH_MATCH, /* motion matching: plays whichever part of its clips best follows the velocity of the `axes` */
    SKEL_GRAPH_KIND_COUNT
} skel_graph_kind;

/* Where the character is to be when a window of its clip ends. These name parameters, which are in world space: see
 * skel_player_set_place. What is NULL stays as the clip has it. */
typedef struct skel_warp {
    const char *window;    /* the name of one of the clip's */
    const char *to[3];     /* X, Y and Z of the model's origin */
    const char *facing[2]; /* X and Z of a direction; while that is zero, the clip's own turn is kept */
    void *reserved[2];
} skel_warp;

/* The settings of a node of motion matching; see docs/matching.md. */
typedef struct skel_matching {
    const char *facing[2]; /* parameters: X and Z of a direction in world space. NULL or zero: the way that it goes */
    bool has_mirrored_copies; /* each clip is also searched with left and right exchanged, and is stored only once */
    float lag_seconds;        /* by which the path trails the velocity that is asked for. 0: 0.35 */
    float slack;              /* how far the character may stray from that path, in metres. 0: a fifth of its leg */
    float inertia_seconds;    /* of the inertial transition to what a search has found. 0: 0.3 */

    const char *const *joints; /* up to 8, whose places and velocities are matched. NULL: the feet */
    int joint_count;
    float pose_weight, path_weight, facing_weight; /* 0: 1 */
    void *reserved[4];
} skel_matching;

/* Something that plays. Its kind says which of the other fields count. */
typedef struct skel_graph_node {            /* NOLINT(*.Padding): its fields are grouped by meaning */
    skel_graph_kind kind;                   /* SKEL_GRAPH_CLIP by default */
    const char *clip;                       /* its name */
    const char *pose;                       /* a parameter of the kind SKEL_PARAMETER_POSE */
    const struct skel_graph_node *children; /* what it blends, mixes or searches, or its states */
    int child_count;
    bool is_mirrored; /* its clips and its children's play with left and right exchanged; the rig must be symmetric */

    /* Of a clip or a blend. */
    skel_repeat repeat;
    skel_factor speed; /* how fast it plays */
    unsigned root;     /* SKEL_ROOT_ flags. 0: as the clip's recipe says, or else its travel over the ground */

    /* Of a blend: parameters. The second is NULL for one dimension; a velocity's are X and Z, and either may be.
     * Its second alone is the speed forwards. Motion matching takes a velocity's X and Z in world space. */
    const char *axes[2];
    bool lets_feet_slide; /* a velocity blend saves the time of bending the legs to keep planted feet still */

    /* Of a machine. Of the transitions that could start, the first one does. */
    const char *start;                  /* NULL: the first state */
    const skel_transition *transitions; /* in the order in which they are tried */
    int transition_count;

    /* What it is to its parent. */
    float at[2];        /* its place in a blend */
    skel_factor weight; /* in a mix */
    const char *name;   /* of a state */
    const char *then;   /* the state plays once, and fades out into this one by its end */
    skel_fade fade;     /* into `then` */

    /* Parameters. Motion matching searches the clip while these are true and its other clips' tags are not. */
    const char *const *tags;
    int tag_count;

    /* Of a velocity blend or motion matching: the most that strides are lengthened or shortened by, to meet a speed
     * that the clips do not have. 1 leaves that to their pace alone. 0: 1.3 */
    float stride;

    const skel_warp *warps; /* up to 16, in the order of their windows */
    int warp_count;
    skel_matching matching; /* of SKEL_GRAPH_MATCH */
    void *reserved[8];
} skel_graph_node;

/* A joint with its descendants, or a track. */
typedef struct skel_branch {
    const char *name; /* of the joint or the track */
    float weight;     /* in a mask, from 0 to 1 */
} skel_branch;

/* Each layer plays on top of those before it, and the first on top of the rest pose. */
typedef struct skel_graph_layer {
    skel_graph_node node; /* what it plays */
    const char *name;     /* by which a saved state finds it; NULL: its place */
    skel_factor weight;   /* held from 0 to 1 */

    /* Later branches override earlier ones, and the rest of the body has weight 0. NULL: all of the body. */
    const skel_branch *mask;
    int branch_count;
    bool is_in_model_space; /* the masked joints face as the layer has them, however the joints above are turned */

    bool is_additive;      /* each clip adds its difference from a reference pose */
    const char *reference; /* the clip whose first pose that is; NULL: each clip's own */
    void *reserved[4];
} skel_graph_layer;

/* A whole graph. Clips, joints and parameters are by name. */
typedef struct skel_graph_plan {
    const skel_parameter *parameters; /* which are numbered in this order */
    int parameter_count;
    const skel_graph_layer *layers; /* from the lowest up */
    int layer_count;
    void *reserved[4];
} skel_graph_plan;

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_graph_options {
    /* Clips to look among before the asset's: another asset's, or made ones. They must outlive the graph. */
    const skel_clip *const *clips;
    int clip_count;
    skel_allocator allocator;
    void *reserved[8];
} skel_graph_options;

/* Checks a plan and prepares it for playing, or returns NULL with an error that names the place and the nearest valid
 * name. Nothing of the plan is kept. The graph never changes, so threads may share it; `asset` must outlive it. */
SKEL_API skel_graph *skel_graph_create(const skel_asset *asset, const skel_graph_plan *plan,
                                       const skel_graph_options *options, skel_error *error);

/* Frees a graph from skel_graph_create. Accepts NULL. */
SKEL_API void skel_graph_free(skel_graph *graph);

/* The parameters, in the order of the plan. Their names belong to the graph. */
SKEL_API int skel_graph_parameter_count(const skel_graph *graph);
SKEL_API skel_parameter skel_graph_parameter(const skel_graph *graph, int parameter);

/* The index of a parameter, or SKEL_NONE if there is none of that name. */
SKEL_API int skel_graph_find_parameter(const skel_graph *graph, const char *name);

/* The layers of the plan, without a player's own. */
SKEL_API int skel_graph_layer_count(const skel_graph *graph);

/* A layer's name, or NULL if it has none. */
SKEL_API const char *skel_graph_layer_name(const skel_graph *graph, int layer);

/* The names of the states of a layer's machine. NULL past the last, or if the layer is no machine. */
SKEL_API const char *skel_graph_state_name(const skel_graph *graph, int layer, int state);

SKEL_END_C

#endif
