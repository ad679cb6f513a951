/* A copy of a loaded model's recipe, to be changed clip by clip. It finds or makes the entry of each, and spells out no
 * more of the recipe than a change needs. */
#ifndef SKEL_TOOL_REVISION_H
#define SKEL_TOOL_REVISION_H

#include "origins.h"

typedef struct revision {
    json_t *recipe;
    const char *path; /* from whose folder its paths start */
    const skel_asset *asset;
    const origins *from;
    json_t **entries, **groups; /* for each clip: its own entry, and the one that lists it among many; or NULL */
} revision;

/* `loaded_path` is the file that was loaded, and `options` are those of the command line, or NULL. Both they and the
 * further files become part of the recipe, which then gives the asset by itself. */
revision revision_begin(const skel_asset *asset, const origins *from, const char *loaded_path, json_t *options,
                        const char *path);

/* Returns the recipe, for the caller to release. */
json_t *revision_end(revision *self);

/* The array of "clips", in which every clip is listed from then on. */
json_t *revision_clips(revision *self);

/* The clip's own entry. The first leaves the clip in a wildcard that lists it. The second replaces that by its clips,
 * so that the entry alone says whether, where and under what name the asset has it. */
json_t *revision_entry(revision *self, int clip);
json_t *revision_only_entry(revision *self, int clip);

/* Takes the entry out, and hands the settings of its file on to another that names that. Mirror images stay. */
void revision_remove(revision *self, int clip);

/* A copy that can stand beside it, under another name. */
json_t *revision_copy(revision *self, int clip, const char *name);

void revision_name(revision *self, int clip, const char *name);

/* In seconds on the file's timeline. Events and the like stay at their moments of the motion. */
void revision_trim(revision *self, int clip, double from, double to);

#endif
