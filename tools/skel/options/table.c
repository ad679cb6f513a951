#include "table.h"

#include "options.h"
#include "output/film.h"
#include "values.h"

#include <float.h>
#include <limits.h>

#define SHADINGS "material, constant, lambert, phong, blinn, cook-torrance, oren-nayar, gouraud or flat"
#define OVERLAYS "skeleton, axes, names, bind-pose, wireframe, normals, bounds, contacts"
#define FORMATS "png, webp, gif or mp4"
#define SIDES "front, left, back, right or top"

const char *const shading_names[SKEL_GL_SHADING_COUNT + 1] = {
    "material", "constant", "lambert", "phong", "blinn", "cook-torrance", "oren-nayar", "gouraud", "flat"};

enum { LARGEST_PICTURE = 8192 };

#define INTO(field) .offset = offsetof(settings, field)
#define WORDS(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define SWITCH(field) .read = read_switch, INTO(field)
#define TEXT(field) .read = read_text, INTO(field)
#define INTEGER(field, limit) .read = read_integer, INTO(field), .most = (limit)
#define NUMBER(field, low, high) .read = read_bounded, INTO(field), .least = (low), .most = (high)
#define RATE(field) "a number above 0", NUMBER(field, FLT_TRUE_MIN, FLT_MAX)
#define CHOICE(field, ...) .read = read_choice, INTO(field), WORDS(__VA_ARGS__)
#define EITHER(field, no, yes) no " or " yes, .read = read_either, INTO(field), WORDS(no, yes)
#define SIZE(first_field) .read = read_size, INTO(first_field), .most = LARGEST_PICTURE

const option_row option_rows[] = {
    {OPTIONS_OUTPUT, "output", "FILE", "the file to write; -o for short", TEXT(output), .letter = 'o'},
    {OPTIONS_JSON, "json", NULL, "print one JSON value", SWITCH(json)},

    {OPTIONS_CHECK, "strict", NULL, "fail on warnings too", SWITCH(strict)},
    {OPTIONS_CHECK, "max-influences", "N", "warn of vertices with more than N joints", "a whole number above 0",
     INTEGER(influence_budget, INT_MAX)},
    {OPTIONS_CHECK, "loops", "auto|all|none", "the clips whose ends must meet (default: auto, by name or motion)",
     "auto, all or none", CHOICE(loops, "auto", "all", "none")},

    {OPTIONS_TIME, "clip", "NAME|INDEX",
     "the clip to play (default: the first that further files add, else the graph, else the first)", TEXT(clip)},
    {OPTIONS_TIME, "time", "SECONDS", "on the file's timeline (default: the clip's start)", "a number of seconds",
     NUMBER(time, -FLT_MAX, FLT_MAX)},
    {OPTIONS_TIME | OPTIONS_TRACE, "set", "NAME=VALUE[@TIME]",
     "set a parameter of the graph, from that time on; may be repeated",
     "a parameter, a value and perhaps a time in seconds, such as speed=1.5 or jump=1@0.5", read_cue,
     .most = LONGEST_GRAPH_SECONDS},
    {OPTIONS_STAGE | OPTIONS_TRACE, "seconds", "S",
     "how long a graph plays (default: 2 past the last --set, and 10 in a window)",
     "a number of seconds from 0 to 3600", NUMBER(seconds, 0, LONGEST_GRAPH_SECONDS)},
    {OPTIONS_TRACE, "node", "NAME", "also print where this node is; may be repeated", .read = read_node},
    {OPTIONS_TRACE, "fps", "RATE", "updates a second (default: 60)", RATE(steps_per_second)},

    {OPTIONS_STAGE, "size", "WxH", "in pixels (default: 1024x768, and 1280x800 for a window)",
     "a size such as 800x600, up to 8192x8192", SIZE(width)},
    {OPTIONS_STAGE, "camera", "NAME", "a node with a camera (default: frame the model)", TEXT(camera)},
    {OPTIONS_STAGE, "background", "RRGGBB", "a colour in hexadecimal (default: 343942)",
     "six hexadecimal digits, such as ffffff", read_color, INTO(background)},
    {OPTIONS_STAGE, "ground", "grid|none|IMAGE", "a floor, or hills from a height map (default: grid)",
     "grid or none, or the file of a height map", read_ground, WORDS("none", "grid")},
    {OPTIONS_STAGE, "lights", "studio|scene", "scene: the file's own (default: studio)",
     EITHER(scene_lights, "studio", "scene")},
    {OPTIONS_STAGE, "shading", "MODEL", SHADINGS, SHADINGS, read_choice, INTO(shading), .choices = shading_names},
    {OPTIONS_STAGE, "back-faces", NULL, "draw them even where a material is not double-sided", SWITCH(back_faces)},
    {OPTIONS_STAGE, "crowd", "N", "show N characters, each at its own time", "a count from 1 to 100000",
     INTEGER(crowd, 100000)},
    {OPTIONS_STAGE, "skeleton", NULL, "show the bones, as a file with no mesh always does", .read = read_skeleton},
    {OPTIONS_STAGE, "overlay", "NAME,...", "any of " OVERLAYS, "names with commas between them: " OVERLAYS, read_flags,
     INTO(overlays), WORDS("skeleton", "axes", "names", "bind-pose", "wireframe", "normals", "bounds", "contacts")},
    {OPTIONS_STAGE, "select", "NODE", "show a node's outline, axes, trail and weights", TEXT(select)},
    {OPTIONS_STAGE, "motion", "MODE", "root motion: keyed, in-place, or travel on from loop to loop (default: keyed)",
     "keyed, in-place or travel", CHOICE(motion, "keyed", "in-place", "travel")},
    {OPTIONS_STAGE, "follow", NULL, "move the camera with the character", SWITCH(follow)},
    {OPTIONS_STAGE, "skinning", "gpu|cpu", "where vertices are skinned (default: gpu)",
     EITHER(cpu_skinning, "gpu", "cpu")},
    {OPTIONS_STAGE, "dual-quaternions", NULL, "skin with them, so that twisted limbs keep their volume",
     SWITCH(dual_quaternions)},
    {OPTIONS_WINDOW, "ui-scale", "FACTOR", "the size of text and panels (default: by the screen's DPI)",
     "a number from 0.5 to 4", NUMBER(ui_scale, 0.5, 4)},

    {OPTIONS_FILM, "frames", "N", "write N frames, evenly spaced", "a whole number from 1 to 10000",
     INTEGER(frames, MOST_FRAMES)},
    {OPTIONS_FILM, "fps", "RATE", "frames a second, where --frames is not given (default: 30)",
     RATE(frames_per_second)},
    {OPTIONS_FILM, "sheet", "COLSxROWS", "divide the picture into a contact sheet of the clip", "a grid such as 4x3",
     SIZE(sheet_columns)},
    {OPTIONS_FILM, "angle", "YAW[,PITCH]", "look from there, in degrees, or from the " SIDES,
     "degrees such as 45,20, with a pitch from -90 to 90, or " SIDES, read_angle,
     WORDS("front", "left", "back", "right", "top")},
    {OPTIONS_FILM, "turntable", NULL, "go round the model once; with --time, round that pose", SWITCH(turntable)},
    {OPTIONS_FILM, "transparent", NULL, "leave the background clear", SWITCH(transparent)},
    {OPTIONS_FILM, "format", "NAME", "what a folder's models become: " FORMATS " (default: png)", FORMATS,
     CHOICE(format, "png", "webp", "gif", "mp4")},

    {OPTIONS_BAKE, "depfile", "FILE", "list the files that were read, for make or ninja", TEXT(depfile)},
    {OPTIONS_COMMON, "help", NULL, "print this; -h for short", SWITCH(help), .letter = 'h'},
    {0}};
