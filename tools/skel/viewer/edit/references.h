/* The places in which a recipe names one of its clips. */
#ifndef SKEL_TOOL_REFERENCES_H
#define SKEL_TOOL_REFERENCES_H

#include <jansson.h>
#include <skel/asset.h>

/* In mirror images and the graph. A state, parameter or joint of the same name stays. */
void references_rename(json_t *recipe, const skel_asset *asset, const char *old, const char *name);

#endif
