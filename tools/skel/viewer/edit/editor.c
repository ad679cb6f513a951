#include "editor.h"

#include "base/text.h"
#include "lists.h"
#include "output/output.h"
#include "recipe_paths.h"
#include "recipe_text.h"

#include <stdlib.h>

static void replace_text(char **place, char *text) {
    free(*place);
    *place = text;
}

void editor_close(editor *self) {
    char *messages = NULL;
    if (self->exporting) export_end(self->exporting, &messages);
    free(messages);
    for (size_t i = 0; i < self->queued; i++) edit_free(&self->queue[i]);
    free(self->queue);
    json_decref(self->history);
    json_decref(self->saved);
    free(self->path);
    free(self->news);
    free(self->error);
    *self = (editor){0};
}

/* ---- History ---- */

static json_t *recipe_at(const editor *self, size_t step) {
    return json_object_get(json_array_get(self->history, step), "recipe");
}

static json_t *present(const editor *self) {
    return recipe_at(self, self->step);
}

static void remember(editor *self, const json_t *recipe, const char *title) {
    while (json_array_size(self->history) > self->step + 1) json_array_remove(self->history, self->step + 1);
    json_array_append_new(self->history, json_pack("{so ss}", "recipe", json_deep_copy(recipe), "title", title));
    self->step = json_array_size(self->history) - 1;
}

static void note_as_saved(editor *self) {
    json_decref(self->saved);
    self->saved = json_incref(present(self));
}

const char *editor_step_title(const editor *self, int direction) {
    return direction < 0 && !self->step ? NULL
                                        : text_in(json_array_get(self->history, self->step + (direction > 0)), "title");
}

static bool differs_from_file(const editor *self) {
    return self->history && !json_equal(present(self), self->saved);
}

bool editor_has_unsaved_work(const editor *self) {
    for (size_t i = 0; i < self->queued; i++)
        if (self->queue[i].kind < EDIT_SAVE) return true;
    return differs_from_file(self);
}

bool editor_is_saving(const editor *self) {
    for (size_t i = 0; i < self->queued; i++)
        if (self->queue[i].kind >= EDIT_SAVE) return true;
    return false;
}

static revision revise(const editor *self, const edited_model *shown) {
    return revision_begin(shown->asset, shown->from, shown->path, shown->options, self->path);
}

static void begin(editor *self, const edited_model *shown) {
    self->has_file = shown->from->recipe != NULL;
    self->path = self->has_file ? text_format("%s", shown->path) : recipe_path_beside(shown->path);
    self->known = shown->read;
    self->history = json_array();
    revision work = revise(self, shown);
    remember(self, work.recipe, "open");
    note_as_saved(self);
    json_decref(revision_end(&work));
}

/* ---- The file ---- */

bool editor_file_has_changed(const editor *self) {
    const stamp now = stamp_of(self->path);
    return self->has_file && now.inode && !stamps_are_equal(now, self->known);
}

char *editor_text_to_reload(const editor *self) {
    return editor_file_has_changed(self) && !differs_from_file(self) ? NULL : recipe_text(present(self));
}

static bool write_recipe(editor *self, json_t *recipe, const char *path) {
    char *text = recipe_text(recipe), *messages = text_format("%s", "");
    text_keep_messages(&messages);
    const bool is_written = output_write_bytes(path, text, strlen(text));
    text_keep_messages(NULL);
    if (!is_written) replace_text(&self->error, text_format("Nothing was saved.\n%s", messages));
    free(messages);
    free(text);
    return is_written;
}

static void save(editor *self, const char *other_path) {
    self->finds_conflict = !other_path && editor_file_has_changed(self);
    if (self->finds_conflict) return;
    const char *path = other_path ? other_path : self->path;
    json_t *moved = json_deep_copy(present(self));
    recipe_move(moved, self->path, path);
    self->cannot_save = !write_recipe(self, moved, path);
    if (!self->cannot_save) {
        for (size_t step = 0; step < json_array_size(self->history); step++)
            recipe_move(recipe_at(self, step), self->path, path);
        replace_text(&self->path, text_format("%s", path));
        self->has_file = true;
        self->known = stamp_of(self->path);
        note_as_saved(self);
        replace_text(&self->news, text_format("Saved %s", self->path));
    }
    json_decref(moved);
}

/* The lines that are none of those warnings. Takes `messages`. */
static char *news_among(char *messages, const json_t *warnings) {
    char *news = text_format("%s", ""), *rest;
    for (char *line = strtok_r(messages, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        bool is_known = false;
        FOR_LIST (warning, (json_t *)warnings) is_known |= strstr(line, text_in(warning, "message")) != NULL;
        if (!is_known) text_append(&news, "%s\n", line);
    }
    free(messages);
    return news;
}

static void end_export(editor *self, const char *path, const json_t *warnings) {
    char *messages;
    const bool is_written = export_end(self->exporting, &messages);
    self->exporting = NULL;
    if (is_written) messages = news_among(messages, warnings);
    if (is_written) replace_text(&self->news, text_format("Exported %s", path));
    if (*messages)
        replace_text(
            &self->error,
            text_format("%s\n%s", is_written ? "Exported, with warnings:" : "Nothing was exported.", messages));
    free(messages);
}

/* ---- The queue ---- */

void editor_ask(editor *self, edit wish) {
    self->queue = allocated(realloc(self->queue, (self->queued + 1) * sizeof wish));
    self->queue[self->queued++] = wish;
}

static void finish_first(editor *self) {
    edit_free(self->queue);
    memmove(self->queue, self->queue + 1, --self->queued * sizeof *self->queue);
    self->is_trying = false;
}

static void refuse(editor *self, const char *why) {
    replace_text(&self->error, text_format("Cannot %s: %s", edit_title(self->queue->kind), why));
}

/* NULL if it is refused, or changes nothing. */
static char *propose(editor *self, const edited_model *shown) {
    revision work = revise(self, shown);
    char *refusal = edit_apply(self->queue, &work);
    json_t *recipe = revision_end(&work);
    char *text = refusal || json_equal(recipe, present(self)) ? NULL : recipe_text(recipe);
    if (refusal) refuse(self, refusal);
    free(refusal);
    json_decref(recipe);
    return text;
}

static int direction_of(const edit *of) {
    return of->kind == EDIT_UNDO ? -1 : of->kind == EDIT_REDO;
}

bool editor_work(editor *self, const edited_model *shown, char **text) {
    for (*text = NULL; self->queued; finish_first(self)) {
        const edit *first = self->queue;
        const int direction = direction_of(first);
        if (!self->history) begin(self, shown);
        if (first->kind == EDIT_SAVE) {
            save(self, json_string_value(first->value));
        } else if (first->kind == EDIT_EXPORT) {
            const char *output = json_string_value(first->value);
            if (!self->exporting) self->exporting = export_start(present(self), self->path, first->clips, output);
            if (!export_is_over(self->exporting)) return false;
            end_export(self, output, shown->warnings);
        } else if (direction && editor_step_title(self, direction)) {
            *text = recipe_text(recipe_at(self, self->step + (size_t)direction));
        } else if (first->kind < EDIT_UNDO) {
            *text = propose(self, shown);
        }
        if (*text || first->kind == EDIT_REVERT) return self->is_trying = true;
    }
    return false;
}

/* NULL unless it is of one clip. */
static const char *only_clip(const edit *of) {
    return json_object_size(of->clips) == 1 ? json_object_iter_key(json_object_iter(of->clips)) : NULL;
}

/* What was asked for while a clip was being renamed or copied has its name, and is meant for the result. */
static void redirect_queue(editor *self, const char *result) {
    const edit *first = self->queue;
    const char *old = only_clip(first);
    if (!old || !result || (first->kind != EDIT_RENAME && first->kind != EDIT_DUPLICATE && first->kind != EDIT_MIRROR))
        return;
    for (size_t i = 1; i < self->queued; i++) {
        const bool follows = first->kind == EDIT_RENAME || only_clip(&self->queue[i]);
        if (follows && json_object_del(self->queue[i].clips, old) == 0)
            json_object_set_new(self->queue[i].clips, result, json_true());
    }
}

/* It names the clip, since the user may be looking at another when it is undone. */
static void remember_first(editor *self, const json_t *recipe) {
    const char *title = edit_title(self->queue->kind), *clip = only_clip(self->queue);
    char *named = clip ? text_format("%s (%s)", title, clip) : NULL;
    remember(self, recipe, named ? named : title);
    free(named);
}

void editor_accept(editor *self, const edited_model *loaded, const char *new_clip, bool was_read) {
    if (was_read) {
        if (!json_equal(loaded->from->recipe, present(self)))
            remember(self, loaded->from->recipe, edit_title(EDIT_REVERT));
        note_as_saved(self);
        self->known = loaded->read;
    }
    if (!self->is_trying) return;
    const edit *first = self->queue;
    const int direction = direction_of(first);
    if (direction) {
        replace_text(&self->news,
                     text_format("%s: %s", direction < 0 ? "Undo" : "Redo", editor_step_title(self, direction)));
        self->step += (size_t)direction;
    } else if (!was_read) {
        remember_first(self, loaded->from->recipe);
    }
    redirect_queue(self, new_clip);
    finish_first(self);
}

void editor_reject(editor *self, const char *error) {
    /* The recipe that it names is not the file's. */
    const char *cause = strncmp(error, self->path, strlen(self->path)) == 0 ? strstr(error, "error: ") : NULL;
    cause = cause ? cause + strlen("error: ") : error;
    const char *missing = strstr(cause, ": there is no clip ");
    char *plain = self->queue->kind == EDIT_DELETE && missing
                      ? text_format("the recipe plays it in %.*s", (int)(missing - cause), cause)
                      : NULL;
    refuse(self, plain ? plain : cause);
    free(plain);
    finish_first(self);
}

void editor_drop_queue(editor *self) {
    while (self->queued) finish_first(self);
}
