/* Temporary files that do not outlive the process, even if a signal such as Ctrl-C's ends it. For one thread. */
#ifndef SKEL_TOOL_DRAFT_H
#define SKEL_TOOL_DRAFT_H

#include <stdbool.h>

/* Makes a hidden file beside `target`. Returns its descriptor, or -1 with the reason in errno. In either case call
 * draft_end, which is for the latest draft that has not ended. */
int draft_begin(const char *target);

/* Renames the draft to `target`, or removes it if that is NULL or renaming fails. Returns whether it was renamed, and
 * leaves the reason in errno. */
bool draft_end(const char *target);

#endif
