/* The part of `skel info` that is not the model: the marks and curves of its clips, its graph and its credit. */
#ifndef SKEL_TOOL_INFO_NOTES_H
#define SKEL_TOOL_INFO_NOTES_H

#include <skel/asset.h>

#include <jansson.h>

/* Adds an array of rows for each to an object. */
void info_add_notes(json_t *description, const skel_asset *asset);

#endif
