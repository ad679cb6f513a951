/* skel-bench: times libskel's public API beside other libraries. */
#include "bench.h"

#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: skel-bench [MODEL [--clips FILE]...]... [--peer PLUGIN]... [--case NAME]... [OPTION]...\n"
    "\n"
    "Times libskel and its peers in turns on the same data, and fails if their results differ.\n"
    "\n"
    "  MODEL          a model file; `character`, the bundled one with its clips; or `generated`, a rig in which\n"
    "                 every channel moves (default: those two). `generated:joints=64,keys=900` sets its size:\n"
    "                   joints=320 legs=3      a spine, with that many legs of 5 joints on each of its own\n"
    "                   clips=1 keys=61        at 30 a second; with moving=N, each clip moves only N joints\n"
    "                   meshes=1 vertices=0    skinned, each with a material and morphs=0 targets\n"
    "                   props=0                static nodes that share a mesh\n"
    "  --write FILE   writes the generated MODEL before it as COLLADA, and times nothing\n"
    "  --clips FILE   adds the clips of a further file to the MODEL before it\n"
    "  --compact      plays clips as `skel bake --compact` writes them\n"
    "  --peer PLUGIN  a shared library to compare with (default: a plain cglm loop)\n"
    "  --case NAME    sample_forward, sample_seek, blend2, palette, frame, frame_mixed, frame_crowd, skin or load\n"
    "                 (default: all); frame_mixed is frame for 1,000 characters in turn, over all the clips\n"
    "                 or, only when named: size, and time to bake, at each peer's error; open, a baked file against\n"
    "                 importing it; threads, 10,000 characters on one thread and on two; layers, for masks,\n"
    "                 additive layers and IK; features, for the player and the rest, each in ns a call; character,\n"
    "                 a graph against the same by hand, for 1 and 1,000, and with feet and a look-at; springs,\n"
    "                 for 100 joints; matching, over all of a model's clips; or draw, for frames of 1 and 1,000\n"
    "                 characters and of 10,000 static nodes\n"
    "  --crowd N      how many characters threads, character and draw take\n"
    "  --seconds S    how long to repeat each case of each model (default: 0.3)\n"
    "  --json         prints a list of {\"case\", \"model\", \"isa\", \"ns\", \"peers\"} in place of the tables\n"
    "\n"
    "SKEL_ISA=baseline|avx2|avx512 makes libskel use a narrower instruction set.\n";

#define WRONG_USAGE(...) (note(__VA_ARGS__), exit(2))

#define CHARACTER_FOLDER SOURCE_FOLDER "/fixtures/character"

static const char *const character_paths[] = {CHARACTER_FOLDER "/character.dae", CHARACTER_FOLDER "/idle.dae",
                                              CHARACTER_FOLDER "/walk.dae", CHARACTER_FOLDER "/run.dae",
                                              CHARACTER_FOLDER "/wave.dae"};

static const char *const default_models[] = {"character", "generated"};
enum { DEFAULT_COUNT = sizeof default_models / sizeof *default_models, LARGEST_CROWD = 10 * 1000 * 1000 };

typedef struct command {
    settings options;
    bool json, has_written, is_compact;
    model *models;
    int model_count;
    const char **paths; /* of all the models, one after the other */
    int path_count;
} command;

static void add_file(command *line, const char *path) {
    model *last = line->model_count > 0 ? &line->models[line->model_count - 1] : NULL;
    if (!last || last->paths != line->paths + line->path_count - last->path_count)
        WRONG_USAGE("--clips %s must follow a model's file", path);
    line->paths[line->path_count++] = path;
    last->path_count++;
}

static void add_model(command *line, const char *name) {
    model *added = &line->models[line->model_count++];
    *added = (model){.name = name};
    const size_t stem = strlen("generated");
    if (strcmp(name, "character") == 0) {
        added->paths = character_paths;
        added->path_count = sizeof character_paths / sizeof *character_paths;
    } else if (strncmp(name, "generated", stem) == 0 && (!name[stem] || name[stem] == ':')) {
        if (!dimensions_parse(name[stem] ? name + stem + 1 : "", &added->generated))
            WRONG_USAGE("%s is no size of a model; see --help", name);
    } else {
        added->paths = line->paths + line->path_count;
        add_file(line, name);
    }
}

static void write_model(command *line, const char *path) {
    if (line->model_count == 0 || line->models[line->model_count - 1].path_count > 0)
        WRONG_USAGE("--write %s must follow a generated model", path);
    FILE *out = fopen(path, "w");
    if (out) generate_model(&line->models[line->model_count - 1].generated, out);
    if (!out || ferror(out) || fclose(out) != 0) FAIL("cannot write %s: %s", path, strerror(errno));
    line->has_written = true;
}

static void add_side(settings *options, peer side) {
    if (options->side_count == MAX_SIDES) WRONG_USAGE("there is room for %d peers", MAX_SIDES - 1);
    options->sides[options->side_count++] = side;
}

/* A second build of a peer, to try other flags or another version, goes by the name of its file. */
static peer open_plugin(settings *options, const char *path) {
    /* dlopen would look for a bare name among the system's libraries, not in this folder. */
    char *full_path = realpath(path, NULL);
    void *library = dlopen(full_path ? full_path : path, RTLD_NOW | RTLD_LOCAL);
    free(full_path);
    const peer *side = library ? dlsym(library, "skel_bench_peer") : NULL;
    if (!side) FAIL("%s", dlerror());

    if (options->side_count < MAX_SIDES) options->features[options->side_count] = dlsym(library, "skel_bench_features");
    peer copy = *side;
    const char *slash = strrchr(path, '/');
    for (int i = 0; i < options->side_count; i++)
        if (strcmp(options->sides[i].name, side->name) == 0) copy.name = slash ? slash + 1 : path;
    return copy;
}

static void add_case(settings *options, const char *name) {
    bool is_known = study_named(name);
    options->studies |= study_named(name);
    for (case_id id = 0; id < CASE_COUNT; id++)
        if (strcmp(name, case_names[id]) == 0) is_known = options->cases[id] = true;
    if (!is_known) WRONG_USAGE("there is no case named %s; see --help", name);
}

static double parse_seconds(const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (end == text || *end || !isfinite(seconds) || seconds < 0) WRONG_USAGE("%s is not a number of seconds", text);
    return seconds;
}

static int parse_crowd(const char *text) {
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < 2 || count > LARGEST_CROWD)
        WRONG_USAGE("a crowd has 2 to %d characters, not %s", LARGEST_CROWD, text);
    return (int)count;
}

static void parse(command *line, int argc, char **argv) {
    static const struct option known[] = {
        {"clips", required_argument, NULL, 'l'}, {"write", required_argument, NULL, 'w'},
        {"peer", required_argument, NULL, 'p'},  {"case", required_argument, NULL, 'c'},
        {"crowd", required_argument, NULL, 'n'}, {"seconds", required_argument, NULL, 's'},
        {"compact", no_argument, NULL, 'k'},     {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},        {0}};
    /* The leading '-' delivers each MODEL in its place, as option 1. */
    for (int option; (option = getopt_long(argc, argv, "-h", known, NULL)) != -1;) {
        switch (option) {
        case 1: add_model(line, optarg); break;
        case 'l': add_file(line, optarg); break;
        case 'w': write_model(line, optarg); break;
        case 'p': add_side(&line->options, open_plugin(&line->options, optarg)); break;
        case 'c': add_case(&line->options, optarg); break;
        case 'n': line->options.crowd = parse_crowd(optarg); break;
        case 's': line->options.seconds = parse_seconds(optarg); break;
        case 'k': line->is_compact = true; break;
        case 'j': line->json = true; break;
        case 'h': fputs(help, stdout); exit(EXIT_SUCCESS);
        default: WRONG_USAGE("see --help");
        }
    }
    while (optind < argc) add_model(line, argv[optind++]);
}

static void fill_in_defaults(command *line) {
    settings *options = &line->options;
    if (line->model_count == 0)
        for (int i = 0; i < DEFAULT_COUNT; i++) add_model(line, default_models[i]);
    for (int i = 0; i < line->model_count; i++) line->models[i].is_compact = line->is_compact;

    bool any_case = options->studies, any_player = false;
    for (case_id id = 0; id < CASE_COUNT; id++) any_case |= options->cases[id];
    for (case_id id = 0; id < CASE_COUNT; id++) options->cases[id] |= !any_case;
    for (int side = 1; side < options->side_count; side++) any_player |= options->sides[side].create != NULL;
    if (!any_player) add_side(options, cglm_peer);
}

int main(int argc, char **argv) {
    command line = {.options = {.seconds = 0.3, .features = {&libskel_features}},
                    .models = NEW(model, argc + DEFAULT_COUNT),
                    .paths = NEW(const char *, argc)};
    add_side(&line.options, libskel_peer);
    parse(&line, argc, argv);
    if (line.has_written) exit(EXIT_SUCCESS);
    fill_in_defaults(&line);
    const char *isa = getenv("SKEL_ISA");
    if (isa && *isa && !skel_isa_select(isa)) WRONG_USAGE("SKEL_ISA is %s, not baseline, avx2 or avx512", isa);

    for (int i = 0; i < line.model_count; i++) bench_load_memory(&line.options, &line.models[i]);
    json_t *findings = json_array();
    for (int i = 0; i < line.model_count; i++) {
        bench_loading(&line.options, &line.models[i]);
        bench_playback(&line.options, &line.models[i]);
        run_studies(&line.options, &line.models[i], findings);
    }
    (line.json ? print_json : print_tables)(&line.options, line.models, line.model_count, findings);
    json_decref(findings);
    free(line.models);
    free(line.paths);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
