/* The skel command: picks a subcommand, loads its files and runs it. */
#include "base/text.h"
#include "commands/folder.h"
#include "options/options.h"
#include "output/json.h"
#include "output/output.h"
#include "scene/images.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {&view_command,  &render_command,  &pose_command,
                                          &trace_command, &info_command,    &check_command,
                                          &bake_command,  &convert_command, NULL};

static void print_commands(FILE *stream) {
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  skel %-8s%-22s%s\n", commands[i]->name, commands[i]->arguments, commands[i]->summary);
}

static void print_usage(FILE *stream) {
    fputs("skel plays skeletal animation from glTF, VRM, FBX, BVH and COLLADA files, also zipped.\n\n", stream);
    print_commands(stream);
    fputs("\nThe first FILE is the model, or a recipe (.json) that names it with its clips and graph.\n"
          "Further files add their clips to it.\n"
          "`skel FILE` is `skel view FILE`, and `skel COMMAND --help` lists a command's options.\n"
          "Exit status: 0 done, 1 bad input or a failed check, 2 wrong usage.\n",
          stream);
}

static bool select_instruction_set(void) {
    const char *name = getenv("SKEL_ISA");
    return !name || !*name || skel_isa_select(name) ||
           report_error(NULL, "SKEL_ISA takes baseline, avx2 or avx512, not \"%s\"", name);
}

static exit_status run(const command *subcommand, int argc, char **argv) {
    settings chosen;
    exit_status status = EXIT_DONE;
    if (!options_parse(subcommand, argc, argv, &chosen) || !select_instruction_set())
        status = EXIT_USAGE;
    else if (chosen.help)
        options_print_help(subcommand);
    else if (chosen.is_folder)
        status = folder_run(&chosen, command_run);
    else
        status = command_run(&chosen);
    options_free(&chosen);
    return status;
}

static exit_status dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    const char *first = argv[1];
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (strcmp(first, "--version") == 0) {
        puts("skel " SKEL_VERSION);
        return EXIT_DONE;
    }
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(first, commands[i]->name) == 0) return run(commands[i], argc - 1, argv + 1);

    /* A bare word that names no file is more likely a mistyped command than a missing model. */
    if (*first == '-' || strpbrk(first, "./") || access(first, F_OK) == 0) return run(&view_command, argc, argv);
    report_error(NULL, "there is no command or file \"%s\". The commands are:", first);
    print_commands(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    /* A closed pipe or a full quota then fails a write, which is reported, instead of ending the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_start();
    images_start();
    exit_status status = dispatch(argc, argv);
    return output_flush(stdout, "standard output") ? (int)status : EXIT_BAD_INPUT;
}
