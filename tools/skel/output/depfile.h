/* The file of --depfile, which tells make or ninja what an output was made from. */
#ifndef SKEL_TOOL_DEPFILE_H
#define SKEL_TOOL_DEPFILE_H

#include "base/paths.h"

/* Whether writing it would lose nothing: a forgotten name, as in `--depfile walk.dae`, takes a model's. Reports why
 * not. */
bool depfile_may_be_written(const char *path, const char *target);

bool depfile_write(const char *path, const char *target, path_list files);

#endif
