#include "options.h"

#include "film.h"
#include "text.h"
#include "usage.h"
#include "values.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The table ---- */

typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_JSON,
    OPTION_STRICT,
    OPTION_INFLUENCE_BUDGET,
    OPTION_LOOPS,
    OPTION_CLIP,
    OPTION_TIME,
    OPTION_SIZE,
    OPTION_CAMERA,
    OPTION_BACKGROUND,
    OPTION_GROUND,
    OPTION_LIGHTS,
    OPTION_SHADING,
    OPTION_BACK_FACES,
    OPTION_CROWD,
    OPTION_SKELETON,
    OPTION_OVERLAY,
    OPTION_SELECT,
    OPTION_MOTION,
    OPTION_FOLLOW,
    OPTION_SKINNING,
    OPTION_DUAL_QUATERNIONS,
    OPTION_UI_SCALE,
    OPTION_FRAMES,
    OPTION_FPS,
    OPTION_SHEET,
    OPTION_TURNTABLE,
    OPTION_TRANSPARENT,
    OPTION_FORMAT,
    OPTION_COMPACT,
    OPTION_CLIPS_ONLY,
    OPTION_MAX_INFLUENCES,
    OPTION_DROP_UNUSED,
    OPTION_KEEP,
    OPTION_LEFT_HANDED,
    OPTION_DEPFILE,
    OPTION_CUT,
    OPTION_ATTACH,
    OPTION_RETARGET,
    OPTION_PAIR,
    OPTION_REFERENCE,
    OPTION_ALIGN_BONES,
    OPTION_UNIT,
    OPTION_UP,
    OPTION_FACING,
    OPTION_ANGLES_AS_WRITTEN,
    OPTION_COMPENSATE_SCALE,
    OPTION_CREASE,
    OPTION_TOLERANCE,
    OPTION_IMAGES,
    OPTION_MEMORY_LIMIT,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

#define SHADINGS "material, constant, lambert, phong, blinn, cook-torrance, oren-nayar, gouraud or flat"
#define OVERLAYS "skeleton, axes, names, bind-pose, wireframe, normals, bounds"
#define AXES "x, y, z, -x, -y or -z"

static const struct option_spec {
    unsigned group;
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *help;
    const char *expected; /* what a wrong value is told it should be */
} specs[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {OPTIONS_OUTPUT, "output", "FILE", "the file to write; -o for short", NULL},
    [OPTION_JSON] = {OPTIONS_JSON, "json", NULL, "print one JSON value", NULL},
    [OPTION_STRICT] = {OPTIONS_CHECK, "strict", NULL, "fail on warnings too", NULL},
    [OPTION_INFLUENCE_BUDGET] = {OPTIONS_CHECK, "max-influences", "N", "warn of vertices with more than N joints",
                                 "a whole number above 0"},
    [OPTION_LOOPS] = {OPTIONS_CHECK, "loops", "auto|all|none",
                      "the clips whose ends must meet (default: auto, by name or motion)", "auto, all or none"},
    [OPTION_CLIP] = {OPTIONS_TIME, "clip", "NAME|INDEX",
                     "the clip to play (default: the first that further files add, else the first)", NULL},
    [OPTION_TIME] = {OPTIONS_TIME, "time", "SECONDS", "on the file's timeline (default: the clip's start)",
                     "a number of seconds"},
    [OPTION_SIZE] = {OPTIONS_STAGE, "size", "WxH", "in pixels (default: 1024x768, and 1280x800 for a window)",
                     "a size such as 800x600, up to 8192x8192"},
    [OPTION_CAMERA] = {OPTIONS_STAGE, "camera", "NAME", "a node with a camera (default: frame the model)", NULL},
    [OPTION_BACKGROUND] = {OPTIONS_STAGE, "background", "RRGGBB", "a colour in hexadecimal (default: 343942)",
                           "six hexadecimal digits, such as ffffff"},
    [OPTION_GROUND] = {OPTIONS_STAGE, "ground", "grid|none|IMAGE",
                       "a floor, or hills from a height map (default: grid)",
                       "grid or none, or the file of a height map"},
    [OPTION_LIGHTS] = {OPTIONS_STAGE, "lights", "studio|scene", "scene: the file's own (default: studio)",
                       "studio or scene"},
    [OPTION_SHADING] = {OPTIONS_STAGE, "shading", "MODEL", SHADINGS, SHADINGS},
    [OPTION_BACK_FACES] = {OPTIONS_STAGE, "back-faces", NULL, "draw them even where a material is not double-sided",
                           NULL},
    [OPTION_CROWD] = {OPTIONS_STAGE, "crowd", "N", "show N characters, each at its own time",
                      "a count from 1 to 100000"},
    [OPTION_DUAL_QUATERNIONS] = {OPTIONS_STAGE, "dual-quaternions", NULL,
                                 "skin with them, so that twisted limbs keep their volume", NULL},
    [OPTION_SKELETON] = {OPTIONS_STAGE, "skeleton", NULL, "show the bones, as a file with no mesh always does", NULL},
    [OPTION_OVERLAY] = {OPTIONS_STAGE, "overlay", "NAME,...", "any of " OVERLAYS,
                        "names with commas between them: " OVERLAYS},
    [OPTION_SELECT] = {OPTIONS_STAGE, "select", "NODE", "show a node's outline, axes, trail and weights", NULL},
    [OPTION_MOTION] = {OPTIONS_STAGE, "motion", "MODE",
                       "root motion: keyed, in-place, or travel on from loop to loop (default: keyed)",
                       "keyed, in-place or travel"},
    [OPTION_FOLLOW] = {OPTIONS_STAGE, "follow", NULL, "move the camera with the character", NULL},
    [OPTION_SKINNING] = {OPTIONS_STAGE, "skinning", "gpu|cpu", "where vertices are skinned (default: gpu)",
                         "gpu or cpu"},
    [OPTION_UI_SCALE] = {OPTIONS_WINDOW, "ui-scale", "FACTOR",
                         "the size of text and panels (default: by the screen's DPI)", "a number from 0.5 to 4"},
    [OPTION_FRAMES] = {OPTIONS_FILM, "frames", "N", "write N frames, evenly spaced", "a whole number from 1 to 10000"},
    [OPTION_FPS] = {OPTIONS_FILM, "fps", "RATE", "frames a second, where --frames is not given (default: 30)",
                    "a number above 0"},
    [OPTION_SHEET] = {OPTIONS_FILM, "sheet", "COLSxROWS", "divide the picture into a contact sheet of the clip",
                      "a grid such as 4x3"},
    [OPTION_TURNTABLE] = {OPTIONS_FILM, "turntable", NULL, "go round the model once; with --time, round that pose",
                          NULL},
    [OPTION_TRANSPARENT] = {OPTIONS_FILM, "transparent", NULL, "leave the background clear", NULL},
    [OPTION_FORMAT] = {OPTIONS_FILM, "format", "png|webp", "what a folder's models become (default: png)",
                       "png or webp"},
    [OPTION_COMPACT] = {OPTIONS_BAKE, "compact", NULL, "take longer, to make clips as small as the tolerance allows",
                        NULL},
    [OPTION_CLIPS_ONLY] = {OPTIONS_BAKE, "clips-only", NULL,
                           "write only the clips of the further files, for a shipped model", NULL},
    [OPTION_MAX_INFLUENCES] = {OPTIONS_BAKE | OPTIONS_CONVERT, "max-influences", "N",
                               "keep only each vertex's N heaviest joints", "a whole number above 0"},
    [OPTION_DROP_UNUSED] = {OPTIONS_BAKE, "drop-unused", NULL, "drop nodes that carry no vertex, light or camera",
                            NULL},
    [OPTION_KEEP] = {OPTIONS_BAKE, "keep", "NODE", "a node that --drop-unused must keep; may be repeated", NULL},
    [OPTION_LEFT_HANDED] = {OPTIONS_BAKE, "left-handed", NULL, "for Direct3D: Z negated, and clockwise front faces",
                            NULL},
    [OPTION_DEPFILE] = {OPTIONS_BAKE, "depfile", "FILE", "list the files that were read, for make or ninja", NULL},
    [OPTION_CUT] = {OPTIONS_COMMON, "cut", "NAME=FROM:TO",
                    "make a clip of part of the take of that name, else of the longest; may be repeated",
                    "a name and times in seconds, such as walk=0:1.2 or walk=TAKE@0:1.2"},
    [OPTION_ATTACH] = {OPTIONS_COMMON, "attach", "FILE", "add a skinned piece, such as armour; may be repeated", NULL},
    [OPTION_RETARGET] = {OPTIONS_COMMON, "retarget", NULL, "convert the further files' clips to the model's rig", NULL},
    [OPTION_PAIR] = {OPTIONS_COMMON, "pair", "FROM=TO",
                     "retarget a clip's joint to one of the model's; may be repeated",
                     "two names of joints, such as LeftArm=upper_arm_l"},
    [OPTION_REFERENCE] = {OPTIONS_COMMON, "reference", "FILE",
                          "retarget from this file's bind pose, not the clips' own", NULL},
    [OPTION_ALIGN_BONES] = {OPTIONS_COMMON, "align-bones", NULL, "retarget between a T pose and an A pose", NULL},
    [OPTION_UNIT] = {OPTIONS_COMMON, "unit", "METRES", "the length of one unit, in place of the file's",
                     "a length above 0, such as 0.01 for centimetres"},
    [OPTION_UP] = {OPTIONS_COMMON, "up", "AXIS", "the file's axis that points up: " AXES, AXES},
    [OPTION_FACING] = {OPTIONS_COMMON, "facing", "AXIS", "the file's axis that the model faces; it is turned to +Z",
                       AXES},
    [OPTION_ANGLES_AS_WRITTEN] = {OPTIONS_COMMON, "angles-as-written", NULL,
                                  "interpolate Euler angles one by one, and never slerp", NULL},
    [OPTION_COMPENSATE_SCALE] = {OPTIONS_COMMON, "compensate-scale", NULL,
                                 "joints do not inherit their parent's scale, as in Maya", NULL},
    [OPTION_CREASE] = {OPTIONS_COMMON, "crease", "DEGREES", "missing normals keep sharper edges hard (default: 60)",
                       "an angle from 0 to 180"},
    [OPTION_TOLERANCE] = {OPTIONS_COMMON, "tolerance", "METRES",
                          "how far baking may move a vertex (default: size / 10,000)", "a length above 0"},
    [OPTION_IMAGES] = {OPTIONS_COMMON, "images", "FOLDER", "also look for textures here; may be repeated", NULL},
    [OPTION_MEMORY_LIMIT] = {OPTIONS_COMMON, "memory-limit", "BYTES", "the most that loading may use (default: 2G)",
                             "a size such as 512M or 4G"},
    [OPTION_HELP] = {OPTIONS_COMMON, "help", NULL, "print this; -h for short", NULL},
};

/* In the order of their enums. */
static const char *const loop_names[] = {"auto", "all", "none", NULL};
static const char *const motion_names[] = {"keyed", "in-place", "travel", NULL};
const char *const shading_names[SKEL_GL_SHADING_COUNT + 1] = {
    "material", "constant", "lambert", "phong", "blinn", "cook-torrance", "oren-nayar", "gouraud", "flat"};

/* Each of these options implies --retarget. */
static bool apply_retargeting(option_id id, char *value, skel_import_retargeting *retarget) {
    retarget->enabled = true;
    retarget->align_bones |= id == OPTION_ALIGN_BONES;
    if (id == OPTION_REFERENCE) retarget->reference_file = value;
    if (id != OPTION_PAIR) return true;
    char *equals = strchr(value, '=');
    if (!equals || equals == value || !equals[1]) return false;
    *equals = '\0';
    ((skel_joint_pair *)retarget->pairs)[retarget->pair_count++] = (skel_joint_pair){value, equals + 1};
    return true;
}

/* Returns false if the value is not what the option expects. */
static bool apply(option_id id, char *value, settings *chosen) {
    skel_import_options *import = &chosen->import;
    switch (id) {
    case OPTION_OUTPUT: chosen->output = value; return true;
    case OPTION_JSON: chosen->json = true; return true;
    case OPTION_STRICT: chosen->strict = true; return true;
    case OPTION_INFLUENCE_BUDGET: return read_count(value, INT_MAX, &chosen->influence_budget);
    case OPTION_LOOPS: return read_choice(value, loop_names, &chosen->loops);
    case OPTION_CLIP: chosen->clip = value; return true;
    case OPTION_TIME: return read_float(value, &chosen->time);
    case OPTION_SIZE: return read_size(value, &chosen->width, &chosen->height);
    case OPTION_CAMERA: chosen->camera = value; return true;
    case OPTION_BACKGROUND: return read_color(value, chosen->background);
    case OPTION_GROUND: return read_ground(value, chosen);
    case OPTION_LIGHTS: return read_either(value, "studio", "scene", &chosen->scene_lights);
    case OPTION_SHADING: return read_choice(value, shading_names, &chosen->shading);
    case OPTION_BACK_FACES: chosen->back_faces = true; return true;
    case OPTION_CROWD: return read_count(value, 100000, &chosen->crowd);
    case OPTION_DUAL_QUATERNIONS: chosen->dual_quaternions = true; return true;
    case OPTION_SKELETON: chosen->overlays |= OVERLAY_SKELETON; return true;
    case OPTION_OVERLAY: return read_overlays(value, &chosen->overlays);
    case OPTION_SELECT: chosen->select = value; return true;
    case OPTION_MOTION: return read_choice(value, motion_names, &chosen->motion);
    case OPTION_FOLLOW: chosen->follow = true; return true;
    case OPTION_SKINNING: return read_either(value, "gpu", "cpu", &chosen->cpu_skinning);
    case OPTION_UI_SCALE:
        return read_float(value, &chosen->ui_scale) && chosen->ui_scale >= 0.5f && chosen->ui_scale <= 4;
    case OPTION_FRAMES: return read_count(value, MOST_FRAMES, &chosen->frames);
    case OPTION_FPS: return read_positive(value, &chosen->frames_per_second);
    case OPTION_SHEET: return read_size(value, &chosen->sheet_columns, &chosen->sheet_rows);
    case OPTION_TURNTABLE: chosen->turntable = true; return true;
    case OPTION_TRANSPARENT: chosen->transparent = true; return true;
    case OPTION_FORMAT: return read_either(value, "png", "webp", &chosen->webp);
    case OPTION_COMPACT: import->compact = true; return true;
    case OPTION_CLIPS_ONLY: import->clips_only = true; return true;
    case OPTION_MAX_INFLUENCES: return read_count(value, INT_MAX, &import->max_influences);
    case OPTION_DROP_UNUSED: import->drop_unused_nodes = true; return true;
    case OPTION_KEEP: ((const char **)import->kept_nodes)[import->kept_node_count++] = value; return true;
    case OPTION_LEFT_HANDED: import->hand = SKEL_HAND_LEFT; return true;
    case OPTION_DEPFILE: chosen->depfile = value; return true;
    case OPTION_CUT: return read_cut(value, (skel_cut *)&import->cuts[import->cut_count++]);
    case OPTION_ATTACH: ((const char **)import->attached_files)[import->attached_file_count++] = value; return true;
    case OPTION_RETARGET:
    case OPTION_PAIR:
    case OPTION_REFERENCE:
    case OPTION_ALIGN_BONES: return apply_retargeting(id, value, &import->retarget);
    case OPTION_UNIT: return read_positive(value, &import->unit);
    case OPTION_UP: return read_axis(value, &import->up);
    case OPTION_FACING: return read_axis(value, &import->facing);
    case OPTION_ANGLES_AS_WRITTEN: import->angles_as_written = true; return true;
    case OPTION_COMPENSATE_SCALE: import->compensate_scale = true; return true;
    case OPTION_CREASE: return read_crease(value, &import->crease_degrees);
    case OPTION_TOLERANCE: return read_positive(value, &import->tolerance);
    case OPTION_IMAGES: ((const char **)import->image_folders)[import->image_folder_count++] = value; return true;
    case OPTION_MEMORY_LIMIT: return read_bytes(value, &import->memory_limit);
    case OPTION_HELP: chosen->help = true; return true;
    case OPTION_COUNT: break;
    }
    return false;
}

static bool takes(const command *subcommand, int id) {
    return specs[id].group == OPTIONS_COMMON || subcommand->option_groups & specs[id].group;
}

static void print_options(FILE *stream, const command *subcommand) {
    enum { HELP_COLUMN = 27 };
    for (int id = 0; id < OPTION_COUNT; id++) {
        if (!takes(subcommand, id)) continue;
        int used = fprintf(stream, "  --%s %s", specs[id].name, specs[id].argument ? specs[id].argument : "");
        fprintf(stream, "%*s%s\n", HELP_COLUMN - used, "", specs[id].help);
    }
}

void options_print_help(const command *subcommand) {
    printf("skel %s: %s\n\n", subcommand->name, subcommand->summary);
    printf("Usage: skel %s %s [OPTION...]\n", subcommand->name, subcommand->arguments);
    printf("%s\n\nOptions:\n",
           subcommand->files ? subcommand->files : "The first FILE is the model. Further files add their clips to it.");
    print_options(stdout, subcommand);
    if (subcommand->print_more_help) subcommand->print_more_help();
    printf("\n%s", subcommand->help);
}

/* ---- Parsing ---- */

/* getopt_long returns a long option as this plus its id, which no letter can be mistaken for. */
enum { FIRST_LONG_CODE = 256 };

static option_id id_of(int code) {
    return code == 'o' ? OPTION_OUTPUT : code == 'h' ? OPTION_HELP : (option_id)(code - FIRST_LONG_CODE);
}

/* Explains a '?' or ':' from getopt_long. `word` is the argument that it has just finished. */
static bool reject(const command *subcommand, int code, const char *word) {
    if (code == ':')
        return report_error(NULL, "--%s needs a value: %s", specs[id_of(optopt)].name, specs[id_of(optopt)].argument);
    if (optopt >= FIRST_LONG_CODE) return report_error(NULL, "--%s takes no value", specs[id_of(optopt)].name);
    const char letter[] = {'-', (char)optopt, 0};
    report_error(NULL, "%s has no option %s. Its options are:", subcommand->name, optopt ? letter : word);
    print_options(stderr, subcommand);
    return false;
}

static bool read_options(const command *subcommand, int argc, char **argv, settings *chosen) {
    struct option accepted[OPTION_COUNT + 1] = {0}, *next = accepted;
    for (int id = 0; id < OPTION_COUNT; id++)
        if (takes(subcommand, id))
            *next++ = (struct option){specs[id].name, specs[id].argument ? required_argument : no_argument, NULL,
                                      FIRST_LONG_CODE + id};
    const char *letters = takes(subcommand, OPTION_OUTPUT) ? ":ho:" : ":h";
    chosen->import.image_folders = NEW(const char *, argc);
    chosen->import.kept_nodes = NEW(const char *, argc);
    chosen->import.attached_files = NEW(const char *, argc);
    chosen->import.retarget.pairs = NEW(skel_joint_pair, argc);
    chosen->import.cuts = NEW(skel_cut, argc);

    for (int code; (code = getopt_long(argc, argv, letters, accepted, NULL)) != -1;) {
        if (code == '?' || code == ':') return reject(subcommand, code, argv[optind - 1]);
        option_id id = id_of(code);
        if (!apply(id, optarg, chosen))
            return report_error(NULL, "--%s takes %s, not \"%s\"", specs[id].name, specs[id].expected, optarg);
    }
    return true;
}

bool options_parse(const command *subcommand, int argc, char **argv, settings *chosen) {
    *chosen = (settings){.subcommand = subcommand,
                         .time = -INFINITY,
                         .width = 1024,
                         .height = 768,
                         .background = {0x34, 0x39, 0x42},
                         .shows_ground = true,
                         .overlays = OVERLAY_TRAIL | OVERLAY_WEIGHTS,
                         .frames_per_second = 30};
    const bool has_window = subcommand->option_groups & OPTIONS_WINDOW;
    if (has_window) chosen->width = chosen->height = 0; /* it depends on the screen */
    if (!read_options(subcommand, argc, argv, chosen)) return false;
    if (chosen->help) return true;
    if (optind >= argc && !has_window)
        return report_error(NULL, "a file is needed: skel %s %s", subcommand->name, subcommand->arguments);
    chosen->model = argv[optind];
    chosen->import.clip_files = (const char *const *)argv + optind + 1;
    chosen->import.clip_file_count = chosen->model ? argc - optind - 1 : 0;
    if (subcommand->prepare) subcommand->prepare(&chosen->import);
    /* Pictures are drawn right-handed. */
    if (subcommand->option_groups & OPTIONS_STAGE) chosen->import.hand = SKEL_HAND_RIGHT;
    chosen->is_folder = subcommand->takes_folder && is_folder(chosen->model);
    return usage_is_right(subcommand, chosen);
}

void options_free(settings *chosen) {
    free((void *)chosen->import.image_folders);
    free((void *)chosen->import.kept_nodes);
    free((void *)chosen->import.attached_files);
    free((void *)chosen->import.retarget.pairs);
    free((void *)chosen->import.cuts);
}
