#include "shelf.h"

#include "base/text.h"
#include "dropping.h"
#include "output/json.h"
#include "scene/models.h"

#include <stdlib.h>

static path_list joined(const char *first, char *const *further, size_t count) {
    path_list list = {0};
    path_list_add(&list, first);
    for (size_t i = 0; i < count; i++) path_list_add(&list, further[i]);
    return list;
}

static path_list copy_of(const path_list *list) {
    return joined(list->paths[0], list->paths + 1, list->count - 1);
}

/* What the command line added to its model must not be added to another that is dropped. */
static void forget_additions(settings *chosen) {
    skel_import_options *import = &chosen->import;
    import->cut_count = import->attached_file_count = import->clip_file_count = import->hidden_node_count = 0;
    chosen->cue_count = 0;
    chosen->seconds = -1;
}

static void forget_additions_for_good(settings *chosen) {
    forget_additions(chosen);
    for (const char *const *key = (const char *const[]){"cut", "attach", "hide", NULL}; *key; key++)
        json_object_del(chosen->typed, *key);
}

static bool is_of_another(load_purpose purpose) {
    return purpose == LOAD_OTHER || purpose == LOAD_DROP || purpose == LOAD_CLIPS;
}

static void start_load(shelf *self, path_list files, char *recipe_text, settings asked, load_purpose purpose) {
    if (purpose != LOAD_FIRST) {
        asked.clip = asked.camera = asked.select = NULL;
        asked.time = -INFINITY;
    }
    if (is_of_another(purpose)) forget_additions(&asked);
    model_free(self->loading);
    watch_note_reading(&self->changes);
    self->loading = model_load(files, recipe_text, &asked);
    self->purpose = purpose;
}

/* Takes `files`. */
static void load(shelf *self, path_list files, load_purpose purpose) {
    start_load(self, files, NULL, *self->chosen, purpose);
}

/* Takes `text`, which is NULL for the file's. The editor's recipe has the command line's load options in it by now. */
static void load_recipe(shelf *self, char *text, load_purpose purpose) {
    settings asked = *self->chosen;
    asked.import = (skel_import_options){.hand = asked.import.hand};
    asked.is_quiet = purpose == LOAD_EDIT;
    start_load(self, joined(self->edits.path, NULL, 0), text, asked, purpose);
    self->loading->is_editors = true;
}

/* Makes a copy of `files` the ones that are meant to show. */
static void turn_to(shelf *self, const path_list *files) {
    path_list_free(&self->files);
    self->files = copy_of(files);
    watch_clear(&self->changes);
    for (size_t i = 0; i < files->count; i++) watch_add(&self->changes, files->paths[i]);
}

static void open_model(shelf *self, const char *path, load_purpose purpose) {
    const skel_import_options *import = &self->chosen->import;
    const path_list files = joined(path, (char *const *)import->clip_files, (size_t)import->clip_file_count);
    turn_to(self, &files);
    load(self, files, purpose);
}

static bool open_folder(shelf *self, const char *path, bool was_dropped) {
    path_list models = folder_models(path);
    if (!models.count) return false;
    if (was_dropped) forget_additions_for_good(self->chosen);
    path_list_free(&self->folder);
    self->folder = models;
    self->place_in_folder = 0;
    open_model(self, models.paths[0], LOAD_NEXT);
    return true;
}

bool shelf_open(shelf *self, settings *chosen) {
    *self = (shelf){.chosen = chosen};
    if (chosen->model && is_folder(chosen->model)) return open_folder(self, chosen->model, false);
    if (chosen->model) open_model(self, chosen->model, LOAD_FIRST);
    return true;
}

void shelf_close(shelf *self) {
    model_free(self->loading);
    model_free(self->shown);
    editor_close(&self->edits);
    free(self->leaving.path);
    free(self->error);
    path_list_free(&self->files);
    path_list_free(&self->dropped);
    path_list_free(&self->added);
    path_list_free(&self->folder);
    watch_clear(&self->changes);
}

void shelf_drop(shelf *self, const char *path) {
    path_list_add(&self->dropped, path);
}

void shelf_add_clips(shelf *self, const char *path) {
    if (strpbrk(path, "*?"))
        editor_ask(&self->edits, (edit){EDIT_ADD, NULL, json_pack("{so}", "file", json_text(path))});
    else
        path_list_add(&self->added, path);
}

void shelf_step(shelf *self, int offset) {
    const int waiting = self->leaving.kind == STEP ? self->leaving.offset : 0;
    if (self->folder.count) shelf_leave(self, (departure){STEP, .offset = waiting + offset});
}

void shelf_reload(shelf *self) {
    if (self->loading && self->purpose != LOAD_RELOAD)
        self->changes.is_unsettled = true; /* the next look after this load will find a change */
    else if (self->edits.history)
        load_recipe(self, editor_text_to_reload(&self->edits), LOAD_RELOAD);
    else if (self->files.count)
        load(self, copy_of(&self->files), LOAD_RELOAD);
}

void shelf_look(shelf *self) {
    if (!self->loading && watch_look(&self->changes)) shelf_reload(self);
}

/* ---- Loads that have ended ---- */

static void set_error(shelf *self, char *error) {
    free(self->error);
    self->error = error;
    self->is_stale = false;
}

void shelf_dismiss_error(shelf *self) {
    set_error(self, NULL);
}

static void watch_sources(shelf *self, const scene *subject) {
    if (self->chosen->height_map) watch_add(&self->changes, self->chosen->height_map);
    for (size_t i = 0; i < subject->files.count; i++) watch_add(&self->changes, subject->files.paths[i]);
    for (int i = 0; subject->asset && i < skel_asset_image_count(subject->asset); i++) {
        const skel_image image = skel_asset_image(subject->asset, i);
        if (image.path) watch_add(&self->changes, image.path);
        if (image.path || image.bytes) continue;
        /* A missing image is most likely to turn up where the file says, or beside the model. */
        const char *names[] = {image.name, basename(image.name)};
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            char *path = text_format("%.*s%s", (int)(basename(subject->path) - subject->path), subject->path, names[n]);
            watch_add(&self->changes, path);
            free(path);
        }
    }
}

static edited_model as_edited(const shelf *self, const model *of) {
    return (edited_model){
        of->subject.asset,   &of->from, of->subject.path, of->read, of->is_editors ? NULL : self->chosen->typed,
        of->subject.warnings};
}

/* Plays the first clip that an edit has added. */
static char *show_new_clips(model *fresh, const model *old, const char *first) {
    const int added = fresh->from.count - old->from.count;
    if (added <= 0 || !first) return NULL;
    int clip = 0;
    while (scene_clip_name(&fresh->subject, clip) != first) clip++;
    playback_play(&fresh->set.play, clip);
    stage_follow_clip(&fresh->set);
    return text_format("Added %d clip%s", added, plural(added));
}

static char *show(shelf *self, model *fresh) {
    model *old = self->shown;
    const bool is_same =
        old && (fresh->is_editors || (self->purpose == LOAD_RELOAD && !strcmp(old->subject.path, fresh->subject.path)));
    if (is_of_another(self->purpose)) {
        path_list_free(&self->folder);
        forget_additions_for_good(self->chosen);
        turn_to(self, &fresh->files);
    }
    watch_sources(self, &fresh->subject);
    if (is_same)
        model_carry_on(fresh, old);
    else
        editor_close(&self->edits);
    const edited_model loaded = as_edited(self, fresh);
    const char *new_clip = is_same ? model_new_clip(fresh, old) : NULL;
    if (fresh->is_editors) editor_accept(&self->edits, &loaded, new_clip, !fresh->recipe_text);

    char *news = !is_same                       ? NULL
                 : self->purpose == LOAD_RELOAD ? text_format("Reloaded")
                                                : show_new_clips(fresh, old, new_clip);
    model_free(old);
    self->shown = fresh;
    if (self->is_stale || !is_same) set_error(self, NULL);
    return news;
}

static void fail(shelf *self, const model *fresh) {
    if (self->purpose == LOAD_EDIT) {
        editor_reject(&self->edits, fresh->subject.error.message);
        return;
    }
    set_error(self, text_format("%s", fresh->subject.error.message));
    self->is_stale = self->purpose == LOAD_RELOAD;
    if (self->purpose == LOAD_FIRST) self->status = fresh->status == EXIT_DONE ? EXIT_BAD_INPUT : fresh->status;
    if (is_of_another(self->purpose) && !self->shown) turn_to(self, &fresh->files);
    if (self->purpose == LOAD_NEXT || self->purpose == LOAD_RELOAD) watch_sources(self, &fresh->subject);
    if (self->purpose != LOAD_NEXT) return;
    /* The folder's last model would be taken for this one. */
    model_free(self->shown);
    self->shown = NULL;
    editor_close(&self->edits);
}

/* Returns false if the file is to be shown in the model's place straight away. */
static bool take_in(shelf *self, const model *file) {
    edit wish;
    if (self->purpose == LOAD_OTHER && self->shown && self->edits.queued) {
        /* The last model has been edited while this one was loading. */
        shelf_leave(self, (departure){OPEN, .path = text_format("%s", file->subject.path)});
        return true;
    }
    if (!self->shown || (self->purpose != LOAD_DROP && self->purpose != LOAD_CLIPS)) return false;
    if (self->purpose == LOAD_CLIPS)
        editor_ask(&self->edits, edit_adding_clips(file));
    else if (edit_for_drop(self->shown, file, self->chosen->import.retarget.enabled, &wish))
        editor_ask(&self->edits, wish);
    else if (editor_has_unsaved_work(&self->edits) || editor_is_saving(&self->edits))
        shelf_leave(self, (departure){OPEN, .path = text_format("%s", file->subject.path)});
    else
        return false;
    return true;
}

static char *finish_load(shelf *self) {
    model *fresh = self->loading;
    self->loading = NULL;
    const bool is_good = model_wait(fresh) == EXIT_DONE;
    if (!(is_good && take_in(self, fresh))) {
        if (is_good && model_stage(fresh, self->chosen)) return show(self, fresh);
        fail(self, fresh);
    }
    model_free(fresh);
    return NULL;
}

/* ---- What waits for a load to end ---- */

static void work_on_edits(shelf *self) {
    editor *edits = &self->edits;
    const edited_model shown = as_edited(self, self->shown);
    const stamp before = edits->known;
    const bool could_not_save = edits->cannot_save;
    char *text;
    const bool needs_load = editor_work(edits, &shown, &text);
    if (could_not_save && !edits->cannot_save && !self->is_stale) set_error(self, NULL);
    if (edits->has_file && !stamps_are_equal(before, edits->known) && !editor_file_has_changed(edits)) {
        path_list_free(&self->files);
        path_list_add(&self->files, edits->path);
        watch_accept(&self->changes, edits->path);
    }
    if (needs_load) load_recipe(self, text, LOAD_EDIT);
}

void shelf_leave(shelf *self, departure where) {
    free(self->leaving.path);
    self->leaving = where;
}

bool shelf_asks(const shelf *self) {
    return self->leaving.kind != STAY && !self->leaving.discards && editor_has_unsaved_work(&self->edits) &&
           !editor_is_saving(&self->edits);
}

static void depart(shelf *self) {
    const departure where = self->leaving;
    self->leaving = (departure){.kind = STAY};
    self->has_quit = where.kind == QUIT;
    if (self->edits.is_trying) {
        model_free(self->loading);
        self->loading = NULL;
    }
    editor_drop_queue(&self->edits);
    if (where.kind == STEP) {
        const int count = (int)self->folder.count;
        self->place_in_folder = (size_t)(((int)self->place_in_folder + where.offset % count + count) % count);
        open_model(self, self->folder.paths[self->place_in_folder], LOAD_NEXT);
    } else if (where.kind == OPEN && !is_folder(where.path)) {
        load(self, joined(where.path, NULL, 0), LOAD_OTHER);
    } else if (where.kind == OPEN && !open_folder(self, where.path, true)) {
        set_error(self, text_format("%s: error: no models were found in the folder", where.path));
    }
    free(where.path);
}

static bool is_shown(const shelf *self, const char *path) {
    const path_list *files = self->shown && self->edits.history ? &self->shown->subject.files : &self->files;
    for (size_t i = 0; i < files->count; i++)
        if (is_same_file(path, files->paths[i])) return true;
    return is_same_file(path, self->edits.path);
}

static void take_file(shelf *self, path_list *queue, load_purpose purpose) {
    char *path = queue->paths[0];
    memmove(queue->paths, queue->paths + 1, --queue->count * sizeof *queue->paths);
    if (is_folder(path))
        shelf_leave(self, (departure){OPEN, .path = text_format("%s", path)});
    else if (purpose == LOAD_DROP && is_shown(self, path))
        shelf_reload(self);
    else
        load(self, joined(path, NULL, 0), purpose);
    free(path);
}

char *shelf_update(shelf *self) {
    editor *edits = &self->edits;
    char *news = self->loading && model_is_loaded(self->loading) ? finish_load(self) : NULL;
    if (!self->loading && self->shown && edits->queued) work_on_edits(self);
    if (edits->error) set_error(self, edits->error);
    if (edits->news) {
        free(news);
        news = edits->news;
    }
    edits->error = edits->news = NULL;

    while (!self->loading && self->leaving.kind == STAY && self->added.count) take_file(self, &self->added, LOAD_CLIPS);
    while (!self->loading && self->leaving.kind == STAY && self->dropped.count)
        take_file(self, &self->dropped, LOAD_DROP);
    if (self->leaving.kind != STAY && !shelf_asks(self) && !editor_is_saving(edits)) depart(self);
    return news;
}
