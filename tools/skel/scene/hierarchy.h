/* A skeleton's nodes in the order of an outline. Its own order has the joints first. */
#ifndef SKEL_TOOL_HIERARCHY_H
#define SKEL_TOOL_HIERARCHY_H

#include <skel/skeleton.h>

typedef struct hierarchy_row {
    int node, depth;
    bool has_children;
} hierarchy_row;

/* One row for each node, with its descendants right after it. The caller frees them. */
hierarchy_row *hierarchy_rows(const skel_skeleton *skeleton);

#endif
