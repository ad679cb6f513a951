/* A recipe: the JSON file that says what a character is made of. docs/recipe.md has its keys. */
#ifndef SKEL_RECIPE_H
#define SKEL_RECIPE_H

#include "document/notes.h"
#include "load/input.h"
#include "recipe/field.h"

#include <skel/modifiers.h>

typedef const char *file_path;
typedef LIST(file_path) path_list;

typedef struct recipe {
    field root;
    const char *text;
    const char *model;
    /* The files of its clips, each once and without the model. They are the first of the load's clip files. */
    path_list files;
    LIST(field) settings;       /* for each of those: the entry that says how to retarget it, if any does */
    struct clip_entry *entries; /* for each of "clips"; NULL without that key */
} recipe;

/* If the file is a recipe, adds its options and files to the load's. Else returns NULL, and leaves `*from` ready for
 * its reader. `asked` has the options as the caller gave them. */
const recipe *recipe_open(input **from, const skel_import_options *asked);

/* ---- options.c ---- */

/* The keys of the load options, and then NULL. */
const char *const *recipe_option_keys(load *ld);

void recipe_add_options(field root, const skel_import_options *asked);

/* ---- paths.c ---- */

/* The path that a field names, as the load's file system knows it. */
const char *recipe_path(field of);

/* The same, where there must be such a file, and its name may have wildcards. They come in order. */
path_list recipe_paths(field of, bool *has_wildcards);

/* ---- clips.c ---- */

void recipe_list_files(recipe *self);

/* Replaces the document's clips by those that the recipe lists. Those of the model end at ends[0], and those of each
 * file at the next. */
void recipe_choose_clips(const recipe *self, document *model, const size_t *ends);

/* ---- notes.c ---- */

extern const char *const recipe_note_keys[];

/* Puts what an entry of "clips" says in place of what the clip's notes did. */
void recipe_add_notes(field entry, document *model, doc_clip *clip);

/* ---- retargeting.c ---- */

extern const char *const recipe_retarget_keys[];

/* Applies the "body" of the recipe or of an entry, if it has one. */
void recipe_correct_body(field owner, document *doc);

/* Makes an entry the one with a file's settings, if it has any. Fails if another has. */
void recipe_note_settings(field entry, field *of_file);

/* The load's settings, with those of an entry over them. */
skel_import_retargeting recipe_settings(field entry, skel_import_retargeting all);

/* ---- graph.c ---- */

/* Gives the document the recipe's graph, if that has one. */
void recipe_add_graph(const recipe *self, document *model);

/* ---- modifiers.c ---- */

/* Puts the recipe's modifiers in the plan, each in place of its kind. */
void recipe_change_modifiers(const recipe *self, const document *model, skel_modifier_plan *plan);

#endif
