/* Modifiers: what a player does to its pose after the clips, so that the character meets the world. In their order,
 * they are feet, a look-at, chains and springs.
 *
 * Those of a recipe or a VRM avatar are baked into the asset, and its players have them with no set-up. This header
 * describes the same things in C, and skel/player.h has the calls that steer them:
 *
 *     const skel_modifier_plan plan = {.feet = &(skel_feet_plan){0}, .look = &(skel_look_plan){0}};
 *     skel_modifiers *modifiers = skel_modifiers_create(hero, &plan, NULL, &error);
 *     skel_player *player = skel_player_create(hero, &(skel_player_options){.modifiers = modifiers});
 *
 * Zeroed fields are the defaults, and angles are in radians. docs/modifiers.md has the rules. */
#ifndef SKEL_MODIFIERS_H
#define SKEL_MODIFIERS_H

#include <skel/crowd.h>
#include <skel/graph.h>

SKEL_BEGIN_C

/* The most legs that one character can have. */
#define SKEL_MAX_LEGS 128

/* ---- Plans ---- */

/* The three joints that turn to put a foot in its place. */
typedef struct skel_leg_plan {
    const char *foot;       /* the ankle */
    const char *knee, *hip; /* NULL: the parent of the one before */
    void *reserved[2];
} skel_leg_plan;

/* Feet that meet the ground of skel_surroundings, and are locked to it while they are planted. */
typedef struct skel_feet_plan {
    const skel_leg_plan *legs; /* none: those of the body map, or else those that end in the clips' contacts */
    int leg_count;
    const char *hips; /* the joint that carries the body down; NULL: the one in which the legs meet */
    /* Ground that is further than this above or below the character is ignored, or up to twice this under a foot that
     * is far out. 0: 0.6 of a leg, or of a foot's distance from the origin if that is more */
    float reach;
    bool lets_feet_slide; /* planted feet meet the ground, but are not locked to it */
    void *reserved[4];
} skel_feet_plan;

/* A look-at, whose target skel_player_look_at gives. */
typedef struct skel_look_plan {
    /* From the top of the hierarchy down to the head, each with its share of the turn. None: the body map's. */
    const skel_branch *joints;
    int joint_count;
    float yaw, pitch;     /* how far the head turns from where its clips have it; 0: 75 and 45 degrees */
    float smooth_seconds; /* in this time, the gaze covers about 63% of the way to its target */
    void *reserved[4];
} skel_look_plan;

/* As skel_joint_limit, with `hinge` along the model's axes when it is at rest. */
typedef struct skel_limit_plan {
    const char *joint; /* one that turns in the chain */
    float hinge[3];    /* zero: it turns about any axis */
    float least, most; /* from its rest */
    void *reserved[2];
} skel_limit_plan;

/* Chain IK, whose target skel_player_reach gives. */
typedef struct skel_chain_plan {
    const char *name;              /* NULL: that of `end` */
    const char *top, *end;         /* the first joint that turns, and the one that reaches the target */
    float most;                    /* how far a joint with no limit of its own may turn from its rest; 0: any way */
    const skel_limit_plan *limits; /* for single joints */
    int limit_count;
    void *reserved[4];
} skel_chain_plan;

/* A sphere, or a capsule from `offset` to `tail`. Both are from the node's origin. */
typedef struct skel_collider_plan {
    const char *node;         /* what it moves with */
    float offset[3], tail[3]; /* in metres */
    float radius;             /* the same */
    bool is_capsule;          /* if not, `tail` is unused */
    bool has_node_axes;       /* as in VRM; otherwise they are along the model's axes when it is at rest */
    void *reserved[2];
} skel_collider_plan;

/* It swings so as to point at the next. The numbers are VRM's, and 0 stands for no default. */
typedef struct skel_spring_joint {
    const char *joint; /* the last of a spring may be any node, unless it swings */
    float stiffness;   /* how hard it is pulled back to where its clips have it */
    float drag;        /* from 0 to 1: the part of its speed that it loses in a 60th of a second */
    float gravity[3];  /* in the world, and in the same units as the stiffness */
    float radius;      /* of its tail, against colliders */
    void *reserved[2];
} skel_spring_joint;

/* A strand of hair, a cape or a tail. */
typedef struct skel_spring_plan {    /* NOLINT(*.Padding): each list has its count after it */
    const skel_spring_joint *joints; /* each below the one before */
    int joint_count;
    bool swings_last;     /* the last joint has a tail too, in line with its own bone */
    float tail_length;    /* of that; 0: as long as that bone */
    const char *center;   /* a node whose own motion is not to swing it; NULL: none */
    const int *colliders; /* indices of those of the plan's that it meets */
    int collider_count;
    void *reserved[4];
} skel_spring_plan;

/* All the modifiers of a character. Joints and nodes are by name. */
typedef struct skel_modifier_plan { /* NOLINT(*.Padding): each list has its count after it */
    const skel_feet_plan *feet;     /* NULL: none */
    const skel_look_plan *look;     /* NULL: none */
    const skel_chain_plan *chains;  /* which are solved in this order */
    int chain_count;
    const skel_spring_plan *springs; /* a joint that is in two is the first one's */
    int spring_count;
    const skel_collider_plan *colliders; /* which springs choose among */
    int collider_count;
    void *reserved[8];
} skel_modifier_plan;

/* A plan that has been checked and prepared for one skeleton. */
typedef struct skel_modifiers skel_modifiers;

/* Checks a plan and prepares it, or returns NULL with an error that names the place and the nearest valid name. Nothing
 * of the plan is kept. The result never changes, so threads may share it; `asset` must outlive it. `allocator` may be
 * NULL. */
SKEL_API skel_modifiers *skel_modifiers_create(const skel_asset *asset, const skel_modifier_plan *plan,
                                               const skel_allocator *allocator, skel_error *error);

/* Frees the result of skel_modifiers_create. Accepts NULL. */
SKEL_API void skel_modifiers_free(skel_modifiers *modifiers);

/* Those that the asset was baked with, or NULL. */
SKEL_API const skel_modifiers *skel_asset_modifiers(const skel_asset *asset);

/* How many legs the feet have, or 0. Accepts NULL. */
SKEL_API int skel_modifiers_leg_count(const skel_modifiers *modifiers);

/* In the order in which they act. */
typedef enum skel_modifier_kind {
    SKEL_MODIFIER_LEG,   /* from its hip to its ankle */
    SKEL_MODIFIER_LOOK,  /* down to the head */
    SKEL_MODIFIER_CHAIN, /* down to the joint that reaches */
    SKEL_MODIFIER_SPRING /* one joint that swings, which is its first and its last */
} skel_modifier_kind;

/* What one modifier works on. */
typedef struct skel_modifier {
    skel_modifier_kind kind; /* which says what the joints are */
    const char *name;        /* a chain's, that of a leg's contacts, or else that of its last joint */
    int first, last;         /* joints */
    void *reserved[2];
} skel_modifier;

/* How many legs, look-ats, chains and joints of springs there are in all. Accepts NULL. */
SKEL_API int skel_modifiers_count(const skel_modifiers *modifiers);

/* One of those, from 0 to below that count. Legs come first, so theirs is the index for skel_player_is_planted. The
 * name lasts as long as the modifiers. */
SKEL_API skel_modifier skel_modifiers_item(const skel_modifiers *modifiers, int index);

/* ---- The world around a character ---- */

/* The ground at one point, in the world, whose Y is up. */
typedef struct skel_ground {
    float height;    /* its Y */
    float normal[3]; /* of any length */
} skel_ground;

/* What the game tells the modifiers of its world. Any field may be zero. The calls get the `user` of the character, on
 * the thread that updates it. */
typedef struct skel_surroundings {
    /* Finds the highest ground that is straight above or below `point`, by at most `reach`. Returns false if there is
     * none. Feet act only where there is this call. */
    bool (*find_ground)(void *user, const float point[3], float reach, skel_ground *out);

    /* Is called in each update, when root motion has moved `world_from_model` and before the modifiers go by it. Here
     * the game steers the character, lets it fall and keeps it out of walls. It may read the player's parameters,
     * curves, events and root motion, but not its pose. */
    void (*move)(void *user, float seconds, skel_matrix *world_from_model);

    float wind[3]; /* in m/s */
    void *reserved[4];
} skel_surroundings;

/* Stands the feet of any pose on the ground, with no player: nothing is remembered, so no foot is locked. `crowd` is
 * working memory of the same skeleton. Does not allocate. */
SKEL_API void skel_modifiers_plant(const skel_modifiers *modifiers, skel_crowd *crowd,
                                   const skel_matrix *world_from_model, const skel_surroundings *surroundings,
                                   void *user, skel_pose *local_pose);

SKEL_END_C

#endif
