/* Writes a creature whose gait is known by arithmetic, as a glTF file with one clip, and recipes for it. */
#ifndef TEST_STRIDER_H
#define TEST_STRIDER_H

#include "support/folder.h"
#include "support/gltf.h"

enum { MOST_PAIRS = 4 };

/* It is 1.8 m tall. Its joints are "hips", "head", "arm0", "hand0", "arm1" and "hand1", and for each leg N "thighN",
 * "kneeN", "ankleN" and "toeN", with an IK control "controlN". Even numbers are on the side of +X. The hips twist, and
 * arm 0 waves. */
typedef struct strider {
    int pairs;          /* of legs; 0: 1 */
    double period;      /* of one cycle, in seconds; 0: 1 */
    int cycles;         /* 0: 1 */
    double duty;        /* the share of a cycle for which a foot is planted; 0: all of it */
    double phase;       /* the share of a cycle at which leg 0 lands; the others follow evenly */
    double velocity[2]; /* along X and Z */
    bool is_in_place;
    double pause;  /* the seconds at each end of the clip for which it is held still, so that its ends do not meet */
    double hover;  /* how far it is above the ground */
    double jitter; /* how far a planted heel and toe rock up and down */
    uint64_t axes; /* a seed for the way that each joint's axes point; 0: as the model's */
    bool has_no_mesh;
    bool is_posed;    /* it has no bind pose, and its nodes are as in the first frame */
    const char *take; /* NULL: "stride" */
} strider;

void save_strider(const char *path, strider plan);

/* When a leg lands in a cycle, from the clip's start and held within the clip. */
double strider_landing(strider plan, int leg, int cycle);

/* Writes JSON in which ' stands for ". */
void save_json(const char *path, const char *json);

/* Saves that as "hero.json", and loads it. */
posed *load_recipe(const char *json, const skel_import_options *options);

void save_asset(const char *path, const skel_asset *asset);

#define assert_mark(clip, kind, index, ...) check_mark(clip, kind, index, (skel_mark){__VA_ARGS__}, __FILE__, __LINE__)
void check_mark(const skel_clip *clip, skel_mark_kind kind, int index, skel_mark expected, const char *file, int line);

#endif
