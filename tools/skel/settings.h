/* What the command line says. */
#ifndef SKEL_TOOL_SETTINGS_H
#define SKEL_TOOL_SETTINGS_H

#include <skel/gl.h>
#include <skel/import.h>

typedef enum exit_status { EXIT_DONE, EXIT_BAD_INPUT, EXIT_USAGE } exit_status;

/* Which clips are held to meet at their ends. */
typedef enum loop_choice { LOOPS_AUTO, LOOPS_ALL, LOOPS_NONE } loop_choice;

typedef struct settings {
    bool help;
    const char *model;
    bool is_folder;             /* `model` and `output` are folders */
    skel_import_options import; /* with the further files; its lists of folders, cuts and nodes are allocated */

    const char *clip; /* a name or an index; NULL for the first */
    float time;       /* on the file's timeline; minus infinity for the clip's start */

    const char *output, *depfile;
    bool json;

    bool strict;
    loop_choice loops;
    int influence_budget; /* 0 for none */
    bool keeps_keys;      /* the scene is to know where the source files have keys */

    int width, height;
    const char *camera;
    uint8_t background[3];  /* sRGB */
    const char *height_map; /* the ground in place of the grid, or NULL */
    bool scene_lights, back_faces;
    int shading; /* a skel_gl_shading */
    int crowd;   /* 0 for one character */
    bool cpu_skinning, dual_quaternions, grid, skeleton;
} settings;

/* As --shading takes them. */
extern const char *const shading_names[SKEL_GL_SHADING_COUNT];

#endif
