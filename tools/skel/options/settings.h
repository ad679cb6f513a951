/* What the command line says. */
#ifndef SKEL_TOOL_SETTINGS_H
#define SKEL_TOOL_SETTINGS_H

#include <skel/gl.h>
#include <skel/import.h>

typedef enum exit_status { EXIT_DONE, EXIT_BAD_INPUT, EXIT_USAGE } exit_status;

/* Which clips are held to meet at their ends. */
typedef enum loop_choice { LOOPS_AUTO, LOOPS_ALL, LOOPS_NONE } loop_choice;

/* What becomes of the motion that carries a character along. */
typedef enum motion_choice { MOTION_KEYED, MOTION_IN_PLACE, MOTION_TRAVEL } motion_choice;

enum {
    OVERLAY_SKELETON = 1 << 0,
    OVERLAY_AXES = 1 << 1,
    OVERLAY_NAMES = 1 << 2,
    OVERLAY_BIND_POSE = 1 << 3,
    OVERLAY_WIREFRAME = 1 << 4,
    OVERLAY_NORMALS = 1 << 5,
    OVERLAY_BOUNDS = 1 << 6,
    OVERLAY_CONTACTS = 1 << 7,
    /* These two are of the selection. */
    OVERLAY_TRAIL = 1 << 8,
    OVERLAY_WEIGHTS = 1 << 9
};

enum { LONGEST_GRAPH_SECONDS = 3600 };

/* One --set. */
typedef struct cue {
    const char *name, *value;
    float seconds;
} cue;

typedef struct settings {
    const struct command *subcommand;
    const char *model;
    skel_import_options import; /* with the further files; options_free frees its other lists */
    struct json_t *typed;       /* the load's options as they were typed, under a recipe's keys */
    const char *recipe_text;    /* stands in for the contents of `model`, or NULL */
    const char *output, *depfile;
    bool help, json;
    bool is_folder;            /* `model` and `output` are folders */
    bool is_quiet;             /* warnings are listed in the scene, and not printed */
    bool keeps_keys;           /* the scene is to know where the source files have keys */
    struct json_t *run_inputs; /* the files that a folder's models are made from, or NULL; see inputs.h */

    float time;       /* on the file's timeline; minus infinity for the clip's start */
    const char *clip; /* a name or an index; NULL for the default */

    /* For playing a graph. */
    cue *cues;
    const char **nodes; /* to trace */
    int cue_count, node_count;
    float seconds; /* below 0 for the default */
    float steps_per_second;

    /* For checking. */
    int loops;            /* a loop_choice */
    int influence_budget; /* 0 for none */
    bool strict;

    /* For the stage. */
    uint8_t background[3]; /* sRGB */
    bool scene_lights, back_faces, cpu_skinning, dual_quaternions, shows_ground, follow;
    int width, height;
    int shading; /* a skel_gl_shading */
    int crowd;   /* 0 for one character */
    unsigned overlays;
    int motion;     /* a motion_choice */
    float ui_scale; /* 0: the screen's */
    const char *camera, *select;
    const char *height_map; /* the ground in place of the grid, or NULL */

    /* For rendering. */
    int frames; /* 0: as many as `frames_per_second` gives */
    float frames_per_second;
    int sheet_columns, sheet_rows; /* 0 without a contact sheet */
    bool turntable, transparent;
    int format; /* of a folder's outputs: 0 for the command's first extension, and then its others */
    bool has_angle;
    float yaw, pitch; /* in degrees */
} settings;

/* As --shading takes them, and then NULL. */
extern const char *const shading_names[SKEL_GL_SHADING_COUNT + 1];

#endif
