#include "options.h"

#include "base/text.h"
#include "import/options/load_options.h"
#include "output/json.h"
#include "table.h"
#include "usage.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The two tables as one: the command's options, and then the load's ---- */

static int own_count(void) {
    int count = 0;
    while (option_rows[count].name) count++;
    return count;
}

/* NULL for one of the command's own. */
static const load_option *load_option_of(int id) {
    return id < own_count() ? NULL : &skel_load_options()[id - own_count()];
}

/* Its name is NULL after the last. */
static option_row row_of(int id) {
    static const unsigned groups[] = {
        [USE_ANY] = OPTIONS_COMMON, [USE_OUTPUTS] = OPTIONS_BAKE | OPTIONS_CONVERT, [USE_ASSETS] = OPTIONS_BAKE};
    const load_option *of = load_option_of(id);
    if (!of) return option_rows[id];
    return (option_row){groups[of->use], of->name, of->argument, of->help,
                        .expected = of->name ? of->type->expected : NULL};
}

static void note_as_typed(const load_option *option, const char *value, json_t *typed) {
    char *key = text_format("%s", option->name);
    for (char *dash = key; (dash = strchr(dash, '-'));) *dash = '_';
    json_t *item = option->argument ? json_text(value) : json_true();
    if (option->count_offset && !json_object_get(typed, key)) json_object_set_new(typed, key, json_array());
    if (option->count_offset)
        json_array_append_new(json_object_get(typed, key), item);
    else
        json_object_set_new(typed, key, item);
    free(key);
}

static bool set_option(int id, char *value, settings *chosen) {
    const load_option *of_load = load_option_of(id);
    if (of_load && !of_load->edit) note_as_typed(of_load, value, chosen->typed);
    if (of_load) return skel_load_option_set(of_load, value, &chosen->import);
    const option_row *row = &option_rows[id];
    return row->read(value, row, (char *)chosen + row->offset);
}

static bool takes(const command *subcommand, int id) {
    return row_of(id).group == OPTIONS_COMMON || subcommand->option_groups & row_of(id).group;
}

/* getopt_long returns a long option as this plus its id, which no letter can be mistaken for. */
enum { FIRST_LONG_CODE = 256 };

static int id_of(int code) {
    if (code >= FIRST_LONG_CODE) return code - FIRST_LONG_CODE;
    int id = 0;
    while (option_rows[id].letter != code) id++;
    return id;
}

/* ---- Help ---- */

static void print_option(FILE *stream, option_row row) {
    enum { HELP_COLUMN = 27 };
    int used = fprintf(stream, "  --%s %s", row.name, row.argument ? row.argument : "");
    fprintf(stream, "%*s%s\n", HELP_COLUMN - used, "", row.help);
}

static void print_options(FILE *stream, const command *subcommand) {
    for (int id = 0; row_of(id).name; id++)
        if (takes(subcommand, id) && id != id_of('h')) print_option(stream, row_of(id));
    print_option(stream, row_of(id_of('h')));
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

/* Explains a '?' or ':' from getopt_long. `word` is the argument that it has just finished. */
static bool reject(const command *subcommand, int code, const char *word) {
    if (code == ':')
        return report_error(NULL, "--%s needs a value: %s", row_of(id_of(optopt)).name, row_of(id_of(optopt)).argument);
    if (optopt >= FIRST_LONG_CODE) return report_error(NULL, "--%s takes no value", row_of(id_of(optopt)).name);
    const char letter[] = {'-', (char)optopt, 0};
    report_error(NULL, "%s has no option %s. Its options are:", subcommand->name, optopt ? letter : word);
    print_options(stderr, subcommand);
    return false;
}

static bool read_values(const command *subcommand, int argc, char **argv, const struct option *accepted,
                        settings *chosen) {
    const char *letters = takes(subcommand, id_of('o')) ? ":ho:" : ":h";
    for (int code; (code = getopt_long(argc, argv, letters, accepted, NULL)) != -1;) {
        if (code == '?' || code == ':') return reject(subcommand, code, argv[optind - 1]);
        const int id = id_of(code);
        if (!set_option(id, optarg, chosen))
            return report_error(NULL, "--%s takes %s, not \"%s\"", row_of(id).name, row_of(id).expected, optarg);
    }
    return true;
}

static bool read_options(const command *subcommand, int argc, char **argv, settings *chosen) {
    int count = 0;
    while (row_of(count).name) count++;
    struct option *accepted = NEW(struct option, count + 1), *next = accepted;
    for (int id = 0; id < count; id++)
        if (takes(subcommand, id))
            *next++ = (struct option){row_of(id).name, row_of(id).argument ? required_argument : no_argument, NULL,
                                      FIRST_LONG_CODE + id};
    for (const load_option *each = skel_load_options(); each->name; each++)
        if (each->count_offset && !*option_list(each, &chosen->import)) /* all edits share a list */
            *option_list(each, &chosen->import) = allocate((size_t)argc, each->type->size);
    chosen->cues = NEW(cue, argc);
    chosen->nodes = NEW(const char *, argc);
    const bool is_read = read_values(subcommand, argc, argv, accepted, chosen);
    free(accepted);
    return is_read;
}

bool options_parse(const command *subcommand, int argc, char **argv, settings *chosen) {
    *chosen = (settings){.subcommand = subcommand,
                         .typed = json_object(),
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
    for (const load_option *each = skel_load_options(); each->name; each++) {
        if (!each->count_offset) continue;
        free(*option_list(each, &chosen->import));
        *option_list(each, &chosen->import) = NULL;
    }
    json_decref(chosen->typed);
    free(chosen->cues);
    free((void *)chosen->nodes);
}
