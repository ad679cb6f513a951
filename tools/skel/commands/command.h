/* The subcommands, each in the file of its name. */
#ifndef SKEL_TOOL_COMMAND_H
#define SKEL_TOOL_COMMAND_H

#include "scene/scene.h"

typedef struct command {
    const char *name;
    const char *summary;
    const char *arguments;
    const char *files; /* what it makes of its files, or NULL if further ones add their clips to the first */
    const char *help;  /* what --help prints after the options */
    void (*print_more_help)(void); /* before that; may be NULL */

    unsigned option_groups;
    const char *output_extension;    /* what the file of -o must end in */
    const char *other_extensions[4]; /* or one of these, which end with NULL */
    bool needs_output;
    bool takes_folder; /* in place of the model: it then runs on each model there, on all cores */

    /* Sets the import options that the command always needs. May be NULL. */
    void (*prepare)(skel_import_options *import);

    /* `subject` is loaded, and posed at the clip and time that were asked for. Reports its own failures. */
    bool (*run)(const settings *chosen, scene *subject);

    /* In place of `run`, for a command that loads its files itself. */
    exit_status (*start)(const settings *chosen);
} command;

/* Loads the files for the subcommand of `chosen`, and runs it. */
exit_status command_run(const settings *chosen);

extern const command view_command, render_command, pose_command, trace_command, info_command, check_command,
    bake_command, convert_command;

#endif
