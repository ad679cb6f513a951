/* Parses a command's arguments and prints its --help, both from the tables of options. */
#ifndef SKEL_TOOL_OPTIONS_H
#define SKEL_TOOL_OPTIONS_H

#include "commands/command.h"

/* A command takes the options of the groups that it names, and always those of OPTIONS_COMMON. */
enum {
    OPTIONS_COMMON = 0,
    OPTIONS_TIME = 1 << 0,
    OPTIONS_STAGE = 1 << 1,
    OPTIONS_JSON = 1 << 2,
    OPTIONS_OUTPUT = 1 << 3,
    OPTIONS_CHECK = 1 << 4,
    OPTIONS_FILM = 1 << 5,
    OPTIONS_WINDOW = 1 << 6,
    OPTIONS_BAKE = 1 << 7,
    OPTIONS_CONVERT = 1 << 8,
    OPTIONS_TRACE = 1 << 9
};

/* Parses the arguments after argv[0], or reports what is wrong with them. Free `chosen` in either case. */
bool options_parse(const command *subcommand, int argc, char **argv, settings *chosen);

void options_free(settings *chosen);

void options_print_help(const command *subcommand);

#endif
