#include "dialog.h"

#include "base/text.h"
#include "edit/lists.h"
#include "edit/recipe_paths.h"
#include "editing.h"
#include "output/json.h"
#include "scene/models.h"

#include <unistd.h>

static const struct {
    const char *title, *yes;
} wording[] = {[DIALOG_RENAME_CLIP] = {"Rename the clip", "Rename"},
               [DIALOG_RENAME_MARKER] = {"Rename the marker", "Rename"},
               [DIALOG_EVENT] = {"Name the event", "Add"},
               [DIALOG_WINDOW] = {"Name the window", "Add"},
               [DIALOG_CONTACT] = {"Name the planted joint", "Add"},
               [DIALOG_OPEN] = {"Open a model or a recipe", "Open"},
               [DIALOG_ADD] = {"Add clips", "Add"},
               [DIALOG_SAVE] = {"Save the recipe", "Save"},
               [DIALOG_EXPORT] = {"Export", "Export"},
               [DIALOG_CONFLICT] = {"The recipe's file has changed", NULL},
               [DIALOG_UNSAVED] = {"Save your edits?", NULL}};

static dialog_kind kind_of(const viewer *self) {
    return self->asking.kind                    ? self->asking.kind
           : self->models->edits.finds_conflict ? DIALOG_CONFLICT
           : shelf_asks(self->models)           ? DIALOG_UNSAVED
                                                : DIALOG_NONE;
}

const char *dialog_title(const viewer *self) {
    return wording[kind_of(self)].title;
}

void dialog_close(viewer *self) {
    browser_close(&self->asking.files);
    free(self->asking.existing);
    self->asking = (dialog){0};
}

static void cancel(viewer *self) {
    dialog_close(self);
    self->models->edits.finds_conflict = false;
    shelf_leave(self->models, (departure){.kind = STAY});
}

/* Returns whether the first was pressed, or Enter. */
static bool yes_or_cancel(viewer *self, const char *yes) {
    const float width = ui_width_shared(2);
    const bool agrees = ui_button(yes, width, true) || self->asking.is_entered;
    self->asking.is_entered = false;
    ui_beside(0);
    if (!ui_button("Cancel", width, false)) return agrees;
    cancel(self);
    return false;
}

/* ---- Names ---- */

static void ask_for_name(viewer *self, dialog_kind kind) {
    stage *set = viewer_stage(self);
    const scene *subject = set->subject;
    if (!scene_clip(subject)) return;
    const char *name = kind == DIALOG_RENAME_CLIP     ? scene_clip_name(subject, subject->clip)
                       : kind == DIALOG_RENAME_MARKER ? text_in(self->marked.marker, "name")
                       : kind == DIALOG_CONTACT && subject->selected != SKEL_NONE
                           ? scene_node_name(subject, subject->selected)
                           : "";
    snprintf(self->asking.name, sizeof self->asking.name, "%s", name);
    set->play.controls.is_paused |= kind >= DIALOG_EVENT; /* at the frame that is to be marked */
    self->asking.kind = kind;
    ui_focus("##name");
}

static void use_name(viewer *self, dialog_kind kind, const char *name) {
    if (kind == DIALOG_RENAME_CLIP) {
        editing_ask_of_clip(self, EDIT_RENAME, json_text(name));
    } else if (kind != DIALOG_RENAME_MARKER) {
        editing_add_marker(self, kind == DIALOG_CONTACT ? "contacts" : "events", name, kind == DIALOG_EVENT);
    } else if (self->marked.marker) {
        json_t *renamed = json_deep_copy(self->marked.marker);
        json_object_set_new(renamed, "name", json_text(name));
        editing_replace_marker(self, renamed);
    }
}

static void draw_name(viewer *self) {
    dialog *asking = &self->asking;
    ui_field("##name", "Name", asking->name, sizeof asking->name);
    if (!yes_or_cancel(self, wording[asking->kind].yes)) return;
    if (*asking->name) use_name(self, asking->kind, asking->name);
    dialog_close(self);
}

/* ---- Files ---- */

static bool is_recipe_name(const char *name) {
    return has_extension(name, ".json");
}

static bool can_open(const char *name) {
    return is_model_name(name) || is_recipe_name(name);
}

static char *suggested_path(const shelf *models, dialog_kind kind) {
    const model *shown = models->shown;
    if (!shown) return text_format(".");
    char *path = models->edits.path   ? text_format("%s", models->edits.path)
                 : shown->from.recipe ? text_format("%s", shown->subject.path)
                                      : recipe_path_beside(shown->subject.path);
    if (kind == DIALOG_EXPORT) {
        *strrchr(path, '.') = '\0';
        text_append(&path, ".skel");
    }
    return path;
}

static void ask_for_file(viewer *self, dialog_kind kind) {
    bool (*const lists[])(const char *) = {can_open, is_model_name, is_recipe_name, export_can_write};
    char *path = suggested_path(self->models, kind);
    browser_open(&self->asking.files, path, kind >= DIALOG_SAVE, lists[kind - DIALOG_OPEN]);
    self->asking.kind = kind;
    self->asking.exports_all = json_object_size(self->chosen_clips) < 2;
    free(path);
}

/* Returns false, after a complaint, if it is not to be written yet. */
static bool may_write(dialog *asking, char **path) {
    if (!asking->files.lists(*path) && !strchr(basename(*path), '.') && *basename(*path))
        text_append(path, asking->kind == DIALOG_SAVE ? ".json" : ".skel");
    const bool was_warned = asking->existing && strcmp(asking->existing, *path) == 0;
    free(asking->existing);
    asking->existing = NULL;
    asking->complaint = NULL;
    if (!asking->files.lists(*path)) {
        asking->complaint = asking->kind == DIALOG_SAVE ? "A recipe's name ends in .json."
                                                        : "The name must end in .skel, .glb, .gltf or .vrm.";
    } else if (!was_warned && access(*path, F_OK) == 0) {
        asking->complaint = "There is such a file already.";
        asking->existing = text_format("%s", *path);
    }
    return !asking->complaint;
}

static bool use_file(viewer *self, char **path) {
    dialog *asking = &self->asking;
    if (asking->kind >= DIALOG_SAVE && !may_write(asking, path)) return false;
    if (asking->kind == DIALOG_ADD && !*asking->files.name) return false;
    if (asking->kind == DIALOG_OPEN) shelf_leave(self->models, (departure){OPEN, .path = text_format("%s", *path)});
    if (asking->kind == DIALOG_ADD) shelf_add_clips(self->models, *path);
    if (asking->kind == DIALOG_SAVE) editing_ask(self, EDIT_SAVE, json_string_nocheck(*path));
    if (asking->kind == DIALOG_EXPORT)
        editor_ask(&self->models->edits, (edit){EDIT_EXPORT, asking->exports_all ? NULL : editing_chosen_clips(self),
                                                json_string_nocheck(*path)});
    return true;
}

static void draw_export_choice(viewer *self) {
    json_t *clips = editing_chosen_clips(self);
    const int count = (int)json_object_size(clips);
    json_decref(clips);
    char label[48];
    snprintf(label, sizeof label, count == 1 ? "Only this clip" : "The %d chosen clips", count);
    int choice = !self->asking.exports_all;
    ui_next_width(-1);
    ui_segments("which", &choice, (const char *const[]){"All clips", label}, count ? 2 : 1);
    self->asking.exports_all = !choice;
}

static void draw_file(viewer *self) {
    static const char *const hints[] = {"With no name, the folder's models are opened in turn.",
                                        "A name such as *.fbx adds all that match, now and later.",
                                        "It names the model and the clips' files, which stay as they are.",
                                        "A .skel file for a game, or a .glb, .gltf or .vrm file."};
    dialog *asking = &self->asking;
    if (asking->kind == DIALOG_EXPORT) draw_export_choice(self);
    const bool was_picked = browser_draw(&asking->files, fmaxf(ui_height_left() - 7.2f * ui_em(), 1));
    ui_text(asking->complaint ? UI_WARNING : UI_DIM, "%s",
            asking->complaint ? asking->complaint : hints[asking->kind - DIALOG_OPEN]);
    const bool agrees = yes_or_cancel(self, asking->existing ? "Replace it" : wording[asking->kind].yes);
    char *path = asking->kind && (agrees || was_picked) ? browser_take(&asking->files) : NULL;
    if (path && use_file(self, &path))
        dialog_close(self);
    else if (path)
        ui_focus("##name");
    free(path);
}

/* ---- Work that could be lost ---- */

static void draw_unsaved(viewer *self) {
    shelf *models = self->models;
    const bool has_failed = models->edits.cannot_save;
    ui_paragraph(has_failed ? UI_ERROR : UI_TEXT, "%s has edits that %s saved.", basename(models->files.paths[0]),
                 has_failed ? "could not be" : "are not");
    if (ui_button("Discard them (Alt+D)", -1, false)) models->leaving.discards = true;
    if (yes_or_cancel(self, has_failed ? "Save as" : "Save")) editing_save(self, has_failed);
}

static void draw_conflict(viewer *self) {
    editor *edits = &self->models->edits;
    ui_paragraph(UI_TEXT, "Something else has written %s since it was read.", basename(edits->path));
    const float width = ui_width_shared(2);
    const bool replaces = ui_button("Write over it", width, false);
    ui_beside(0);
    const bool reverts = ui_button("Load it instead", width, false);
    ui_tooltip("Undo brings your edits back");
    const bool renames = yes_or_cancel(self, "Save as");
    if (replaces) editing_ask(self, EDIT_SAVE, json_string_nocheck(edits->path));
    if (renames) editing_save(self, true);
    if (replaces || renames) edits->finds_conflict = false;
    if (!reverts) return;
    cancel(self);
    editing_ask(self, EDIT_REVERT, NULL);
}

/* ---- Any of them ---- */

void dialog_open(viewer *self, dialog_kind kind) {
    dialog_close(self);
    (kind < DIALOG_OPEN ? ask_for_name : ask_for_file)(self, kind);
}

void dialog_press(viewer *self, SDL_Keysym key) {
    if (key.sym == SDLK_ESCAPE) cancel(self);
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER) self->asking.is_entered = true;
    if (key.sym == SDLK_d && key.mod & KMOD_LALT && kind_of(self) == DIALOG_UNSAVED)
        self->models->leaving.discards = true;
}

void dialog_draw(viewer *self) {
    if (!self->models->shown && self->asking.kind != DIALOG_OPEN) dialog_close(self);
    const dialog_kind kind = kind_of(self);
    if (!kind) return;
    const bool is_of_file = kind >= DIALOG_OPEN && kind < DIALOG_CONFLICT;
    const float em = ui_em();
    ui_dialog_begin((is_of_file ? 36.0f : 24.0f) * em, (is_of_file ? 28 : kind < DIALOG_OPEN ? 6.4f : 8.9f) * em);
    ui_text(UI_ACCENT, "%s", wording[kind].title);
    (is_of_file                ? draw_file
     : kind < DIALOG_OPEN      ? draw_name
     : kind == DIALOG_CONFLICT ? draw_conflict
                               : draw_unsaved)(self);
    ui_dialog_end();
}
