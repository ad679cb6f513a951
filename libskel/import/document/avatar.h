/* The section that holds what a VRM file says of its avatar, as JSON that names nodes and never numbers them. */
#ifndef SKEL_AVATAR_H
#define SKEL_AVATAR_H

#include "document/document.h"

#define SECTION_AVATAR "AVTR"

/* Whether a member of this name refers to a node, wherever it is. */
bool is_avatar_node_key(const char *key);

/* The names of the nodes that the document's avatar refers to. It is empty if there is no avatar. */
map avatar_node_names(load *ld, const document *doc);

#endif
