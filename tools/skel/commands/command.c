#include "command.h"

#include "scene/inputs.h"

exit_status command_run(const settings *chosen) {
    const command *subcommand = chosen->subcommand;
    if (subcommand->start) return subcommand->start(chosen);
    scene subject;
    exit_status status = scene_open(&subject, chosen);
    if (status == EXIT_DONE &&
        !(inputs_are_spared(&subject, chosen, chosen->output) && inputs_are_spared(&subject, chosen, chosen->depfile)))
        status = EXIT_USAGE;
    if (status == EXIT_DONE && !subcommand->run(chosen, &subject)) status = EXIT_BAD_INPUT;
    scene_close(&subject);
    return status;
}
