#include "options.h"

#include "base/text.h"
#include "import/options/load_options.h"
#include "output/film.h"
#include "usage.h"
#include "values.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The table; the options of the load have their own, which a recipe shares ---- */

typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_JSON,
    OPTION_STRICT,
    OPTION_INFLUENCE_BUDGET,
    OPTION_LOOPS,
    OPTION_CLIP,
    OPTION_TIME,
    OPTION_SET,
    OPTION_SECONDS,
    OPTION_NODE,
    OPTION_STEP_RATE,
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
    OPTION_DEPFILE,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

#define SHADINGS "material, constant, lambert, phong, blinn, cook-torrance, oren-nayar, gouraud or flat"
#define OVERLAYS "skeleton, axes, names, bind-pose, wireframe, normals, bounds"

typedef struct option_spec {
    unsigned group;
    const char *name;
    const char *argument; /* NULL for a switch */
    const char *help;
    const char *expected; /* what a wrong value is told it should be */
} option_spec;

static const option_spec specs[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {OPTIONS_OUTPUT, "output", "FILE", "the file to write; -o for short", NULL},
    [OPTION_JSON] = {OPTIONS_JSON, "json", NULL, "print one JSON value", NULL},
    [OPTION_STRICT] = {OPTIONS_CHECK, "strict", NULL, "fail on warnings too", NULL},
    [OPTION_INFLUENCE_BUDGET] = {OPTIONS_CHECK, "max-influences", "N", "warn of vertices with more than N joints",
                                 "a whole number above 0"},
    [OPTION_LOOPS] = {OPTIONS_CHECK, "loops", "auto|all|none",
                      "the clips whose ends must meet (default: auto, by name or motion)", "auto, all or none"},
    [OPTION_CLIP] = {OPTIONS_TIME, "clip", "NAME|INDEX",
                     "the clip to play (default: the first that further files add, else the graph, else the first)",
                     NULL},
    [OPTION_TIME] = {OPTIONS_TIME, "time", "SECONDS", "on the file's timeline (default: the clip's start)",
                     "a number of seconds"},
    [OPTION_SET] = {OPTIONS_TIME | OPTIONS_TRACE, "set", "NAME=VALUE[@TIME]",
                    "set a parameter of the graph, from that time on; may be repeated",
                    "a parameter, a value and perhaps a time in seconds, such as speed=1.5 or jump=1@0.5"},
    [OPTION_SECONDS] = {OPTIONS_STAGE | OPTIONS_TRACE, "seconds", "S",
                        "how long a graph plays (default: 2 past the last --set, and 10 in a window)",
                        "a number of seconds from 0 to 3600"},
    [OPTION_NODE] = {OPTIONS_TRACE, "node", "NAME", "also print where this node is; may be repeated", NULL},
    [OPTION_STEP_RATE] = {OPTIONS_TRACE, "fps", "RATE", "updates a second (default: 60)", "a number above 0"},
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
    [OPTION_DEPFILE] = {OPTIONS_BAKE, "depfile", "FILE", "list the files that were read, for make or ninja", NULL},
    [OPTION_HELP] = {OPTIONS_COMMON, "help", NULL, "print this; -h for short", NULL},
};

/* In the order of their enums. */
static const char *const loop_names[] = {"auto", "all", "none", NULL};
static const char *const motion_names[] = {"keyed", "in-place", "travel", NULL};
const char *const shading_names[SKEL_GL_SHADING_COUNT + 1] = {
    "material", "constant", "lambert", "phong", "blinn", "cook-torrance", "oren-nayar", "gouraud", "flat"};

/* Returns false if the value is not what the option expects. */
static bool apply(option_id id, char *value, settings *chosen) {
    switch (id) {
    case OPTION_OUTPUT: chosen->output = value; return true;
    case OPTION_JSON: chosen->json = true; return true;
    case OPTION_STRICT: chosen->strict = true; return true;
    case OPTION_INFLUENCE_BUDGET: return read_count(value, INT_MAX, &chosen->influence_budget);
    case OPTION_LOOPS: return read_choice(value, loop_names, &chosen->loops);
    case OPTION_CLIP: chosen->clip = value; return true;
    case OPTION_TIME: return read_float(value, &chosen->time);
    case OPTION_SET: return read_cue(value, &chosen->cues[chosen->cue_count++]);
    case OPTION_SECONDS: return read_graph_time(value, &chosen->seconds);
    case OPTION_NODE: chosen->nodes[chosen->node_count++] = value; return true;
    case OPTION_STEP_RATE: return read_positive(value, &chosen->steps_per_second);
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
    case OPTION_DEPFILE: chosen->depfile = value; return true;
    case OPTION_HELP: chosen->help = true; return true;
    case OPTION_COUNT: break;
    }
    return false;
}

/* The load's options are numbered on from OPTION_COUNT. */
static const load_option *load_option_of(int id) {
    return &skel_load_options()[id - OPTION_COUNT];
}

/* Its name is NULL after the last. */
static option_spec spec_of(int id) {
    static const unsigned groups[] = {
        [USE_ANY] = OPTIONS_COMMON, [USE_OUTPUTS] = OPTIONS_BAKE | OPTIONS_CONVERT, [USE_ASSETS] = OPTIONS_BAKE};
    if (id < OPTION_COUNT) return specs[id];
    const load_option *of = load_option_of(id);
    return (option_spec){groups[of->use], of->name, of->argument, of->help, of->name ? of->type->expected : NULL};
}

static bool takes(const command *subcommand, int id) {
    return spec_of(id).group == OPTIONS_COMMON || subcommand->option_groups & spec_of(id).group;
}

static void print_option(FILE *stream, option_spec spec) {
    enum { HELP_COLUMN = 27 };
    int used = fprintf(stream, "  --%s %s", spec.name, spec.argument ? spec.argument : "");
    fprintf(stream, "%*s%s\n", HELP_COLUMN - used, "", spec.help);
}

static void print_options(FILE *stream, const command *subcommand) {
    for (int id = 0; spec_of(id).name; id++)
        if (takes(subcommand, id) && id != OPTION_HELP) print_option(stream, spec_of(id));
    print_option(stream, specs[OPTION_HELP]);
}

void options_print_help(const command *subcommand) {
    printf("skel %s: %s\n\n", subcommand->name, subcommand->summary);
    printf("Usage: skel %s %s [OPTION...]\n", subcommand->name, subcommand->arguments);
    printf("%s\n\nOptions:\n", subcommand->files
                                   ? subcommand->files
                                   : "The first FILE is the model or its recipe. Further files add their clips to it.");
    print_options(stdout, subcommand);
    if (subcommand->print_more_help) subcommand->print_more_help();
    printf("\n%s", subcommand->help);
}

/* ---- Parsing ---- */

/* getopt_long returns a long option as this plus its id, which no letter can be mistaken for. */
enum { FIRST_LONG_CODE = 256 };

static int id_of(int code) {
    return code == 'o' ? OPTION_OUTPUT : code == 'h' ? OPTION_HELP : code - FIRST_LONG_CODE;
}

/* Explains a '?' or ':' from getopt_long. `word` is the argument that it has just finished. */
static bool reject(const command *subcommand, int code, const char *word) {
    if (code == ':')
        return report_error(NULL, "--%s needs a value: %s", spec_of(id_of(optopt)).name,
                            spec_of(id_of(optopt)).argument);
    if (optopt >= FIRST_LONG_CODE) return report_error(NULL, "--%s takes no value", spec_of(id_of(optopt)).name);
    const char letter[] = {'-', (char)optopt, 0};
    report_error(NULL, "%s has no option %s. Its options are:", subcommand->name, optopt ? letter : word);
    print_options(stderr, subcommand);
    return false;
}

static bool read_values(const command *subcommand, int argc, char **argv, const struct option *accepted,
                        settings *chosen) {
    const char *letters = takes(subcommand, OPTION_OUTPUT) ? ":ho:" : ":h";
    for (int code; (code = getopt_long(argc, argv, letters, accepted, NULL)) != -1;) {
        if (code == '?' || code == ':') return reject(subcommand, code, argv[optind - 1]);
        const int id = id_of(code);
        if (id < OPTION_COUNT ? !apply((option_id)id, optarg, chosen)
                              : !skel_load_option_set(load_option_of(id), optarg, &chosen->import))
            return report_error(NULL, "--%s takes %s, not \"%s\"", spec_of(id).name, spec_of(id).expected, optarg);
    }
    return true;
}

static bool read_options(const command *subcommand, int argc, char **argv, settings *chosen) {
    int count = 0;
    while (spec_of(count).name) count++;
    struct option *accepted = NEW(struct option, count + 1), *next = accepted;
    for (int id = 0; id < count; id++)
        if (takes(subcommand, id))
            *next++ = (struct option){spec_of(id).name, spec_of(id).argument ? required_argument : no_argument, NULL,
                                      FIRST_LONG_CODE + id};
    for (const load_option *each = skel_load_options(); each->name; each++)
        if (each->count_offset) *option_list(each, &chosen->import) = allocate((size_t)argc, each->type->size);
    chosen->cues = NEW(cue, argc);
    chosen->nodes = NEW(const char *, argc);
    const bool is_read = read_values(subcommand, argc, argv, accepted, chosen);
    free(accepted);
    return is_read;
}

bool options_parse(const command *subcommand, int argc, char **argv, settings *chosen) {
    *chosen = (settings){.subcommand = subcommand,
                         .time = -INFINITY,
                         .width = 1024,
                         .height = 768,
                         .background = {0x34, 0x39, 0x42},
                         .shows_ground = true,
                         .overlays = OVERLAY_TRAIL | OVERLAY_WEIGHTS,
                         .frames_per_second = 30,
                         .steps_per_second = 60,
                         .seconds = -1};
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
    for (const load_option *each = skel_load_options(); each->name; each++)
        if (each->count_offset) free(*option_list(each, &chosen->import));
    free(chosen->cues);
    free((void *)chosen->nodes);
}
