/* What prepared modifiers hold, and what each character remembers for them. */
#ifndef SKEL_MODIFIERS_LAYOUT_H
#define SKEL_MODIFIERS_LAYOUT_H

#include "pose/pose_layout.h"

#include <skel/ik.h>
#include <skel/modifiers.h>

/* ---- Feet ---- */

/* A point of a foot that may be its lowest. */
typedef struct sole_mark {
    int joint;
    float at[3];  /* in its space */
    float height; /* when it touches the floor */
    float ahead;  /* of the shoe's middle, when that lies flat */
} sole_mark;

enum { MOST_SOLE_MARKS = 12 };

typedef struct leg {
    int hip, knee, foot;
    const char *contact; /* the name that its contacts have in clips */
    float length;        /* from the hip to the ankle, when it is straight */
    float hinge[3];      /* in the knee's space */

    float middle[3], side[3]; /* in the foot's space: of its sole, and the level axis that it rolls about */
    float shoe_length;
    int sole_count;
    sole_mark sole[MOST_SOLE_MARKS];
} leg;

typedef struct feet {
    const leg *legs;
    int leg_count;
    int hips;
    float floor; /* the height that the clips stand on */
    float reach;
    bool locks;
    bool knows_contacts; /* without clips, a foot counts as planted however high it is */
} feet;

/* What the kernel is to do to a foot, in model space as that is before the hips move. */
typedef struct foot_goal {
    float shift[4]; /* of the ankle; and last the weight, at 0 of which the leg is left alone */
    float turn[4];
} foot_goal;

/* Points and directions are in the model's space at the last update, and are carried on so as to stay in the world. */
typedef struct foot_state {
    float contact; /* the share of the clips that have it planted */
    float wait;    /* the mean, over the others, of the seconds until they do */
    foot_goal goal;

    float middle[3];          /* of the sole, as the clips had it */
    float pivot[3], mark;     /* its lowest mark as that was shown, and which it is */
    float support[3];         /* the point whose ground it stands on, or is about to */
    float base[3], normal[3]; /* the plane that it was shown on */
    float side[3];            /* its axis as shown, before the tilt */
    float offset[2], twist;   /* from the clips: along X and Z, and the tangent of half its yaw */
    float spare_slack;        /* how much further the hip could rise than it can in the clips */
    float is_locked;
    float aloft;    /* the seconds since it was planted */
    float stepping; /* the seconds that are left of a step that relieves it */
    float mend;     /* how far it is raised from its clips, to rest on the floor */
    float fit;      /* how far it is moved ahead, to land on a tread */
} foot_state;

typedef struct feet_state {
    float asked, weight;
    float body[3], body_speed; /* a point at the height that the body is heading for */
    float crouch;              /* how far below its feet's mean rise it keeps */
    float uphill[2];           /* how far the feet are moved up a slope, along X and Z */
    float drop[3], lean[4];    /* what is done to the hips, in model space */
} feet_state;

/* ---- The look-at ---- */

typedef struct look_joint {
    int joint;
    float share; /* of the turn, with those above it */
} look_joint;

typedef struct look_at {
    const look_joint *joints;
    int joint_count;
    float forward[3], up[3]; /* in the head's space */
    float yaw[2], pitch[2];  /* the cosine and sine of each limit */
    float smooth_seconds;
    bool is_on_hips; /* the feet carry the head */
} look_at;

typedef struct target_state {
    float point[3]; /* in the world */
    float weight;
} target_state;

typedef struct look_state {
    target_state asked;
    float gaze[3]; /* a unit, in model space */
    float goal[4]; /* from the head to the point that it is to face; and last the weight */
} look_state;

/* ---- Chains ---- */

typedef struct chain {
    const char *name;
    skel_chain_ik ik;
} chain;

typedef struct chain_state {
    target_state asked, goal; /* the second is in model space */
} chain_state;

/* ---- Springs ---- */

#define SPRING_STEP (1.0f / 60)

/* Settings and memory are columns, each with a float for every joint and then LANES of padding. */
enum { SPRING_BONE = 0, SPRING_GRAVITY = 3, SPRING_STIFFNESS = 6, SPRING_DRAG, SPRING_SETTINGS };
enum { SPRING_TAIL = 0, SPRING_WAY = 3, SPRING_TURN = 6, SPRING_TURN_BEFORE = 10, SPRING_MEMORY = 14 };

/* The joints that have the same number of others above them. */
typedef struct spring_tier {
    int first, end;
    bool is_last;
    int collider_count;
    const int32_t *colliders;
    const float *reaches; /* for each of those and each joint: the sum of their radii, or 0 if they do not collide */
} spring_tier;

typedef struct collider {
    int32_t anchor;
    float start[3], axis[3]; /* in its space */
} collider;

/* An anchor is a joint that springs hang from or refer to, as its clips have it. The first is the model itself. */
typedef struct spring_set {
    int joint_count, anchor_count, center_count, collider_count, tier_count;
    uint32_t read_joints, posed_joints; /* the anchors lie among the first so many, and all the joints */
    const int32_t *anchors;
    const int32_t *centers; /* anchors; the first stands for the world */
    const collider *colliders;
    const spring_tier *tiers;

    /* For each joint, tier by tier, and padded. */
    const uint32_t *places;    /* of its first float, in a pose's blocks */
    const int32_t *parents;    /* among the anchors and then these joints */
    const int32_t *centers_of; /* among the centers */
    float *settings;
} spring_set;

static inline float *spring_column(const spring_set *set, float *columns, int index) {
    return columns + (size_t)index * (size_t)(set->joint_count + LANES);
}

typedef struct springs_state {
    float leftover; /* the seconds since the last step */
    float fraction; /* of the way from the step before that to the last, at which they are shown */
    float is_started;
} springs_state;

/* ---- All ---- */

/* A character's state is nothing but floats, and no value of them can do worse than give a wrong, finite pose. After
 * this come a foot_state for each leg, a chain_state for each chain, and then what springs.c lays out. */
typedef struct modifier_state {
    float is_started;
    float waited;                 /* the seconds that have passed without a pose */
    skel_matrix world_from_model; /* at the last update */
    feet_state feet;
    look_state look;
    springs_state springs;
} modifier_state;

struct skel_modifiers {
    const skel_skeleton *skeleton;
    feet feet;
    look_at look;
    const chain *chains;
    int chain_count;
    spring_set springs;

    uint32_t posture_joints; /* feet and the look-at lie among the first so many */
    uint32_t needed_joints;  /* and with them the chains, so these are always posed */
    size_t state_size;       /* the bytes that are saved */
    size_t memory_size;      /* with the scratch after them */
    uint64_t signature;      /* of all that gives the state its meaning */
    skel_graph *memory;      /* an empty graph, which owns all this */
};

static inline size_t foot_offset(int index) {
    return sizeof(modifier_state) + (size_t)index * sizeof(foot_state);
}

static inline foot_state *feet_of(modifier_state *state) {
    return (foot_state *)(state + 1);
}

static inline chain_state *chains_of(const skel_modifiers *with, modifier_state *state) {
    return (chain_state *)(feet_of(state) + with->feet.leg_count);
}

#endif
