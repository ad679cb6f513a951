/* Which options make sense together. */
#ifndef SKEL_TOOL_USAGE_H
#define SKEL_TOOL_USAGE_H

#include "commands/command.h"

/* Reports the first thing that is wrong. */
bool usage_is_right(const command *subcommand, const settings *chosen);

#endif
