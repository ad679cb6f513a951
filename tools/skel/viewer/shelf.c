#include "shelf.h"

#include "base/text.h"
#include "scene/models.h"

#include <limits.h>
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

/* Takes `files`. */
static void load(shelf *self, path_list files, load_purpose purpose) {
    settings asked = *self->chosen;
    if (purpose != LOAD_FIRST) {
        asked.clip = asked.camera = asked.select = NULL;
        asked.time = -INFINITY;
    }
    if (purpose == LOAD_DROP) forget_additions(&asked);
    model_free(self->loading);
    watch_note_reading(&self->changes);
    self->loading = model_load(files, &asked);
    self->purpose = purpose;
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
    if (was_dropped) forget_additions(self->chosen);
    path_list_free(&self->folder);
    self->folder = models;
    self->place_in_folder = 0;
    open_model(self, models.paths[0], LOAD_OPEN);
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
    free(self->error);
    path_list_free(&self->files);
    path_list_free(&self->dropped);
    path_list_free(&self->folder);
    watch_clear(&self->changes);
}

void shelf_drop(shelf *self, const char *path) {
    path_list_add(&self->dropped, path);
}

void shelf_step(shelf *self, int offset) {
    const size_t count = self->folder.count;
    if (!count) return;
    self->place_in_folder = (self->place_in_folder + count + (size_t)offset) % count;
    open_model(self, self->folder.paths[self->place_in_folder], LOAD_OPEN);
}

void shelf_reload(shelf *self) {
    if (self->loading && self->purpose != LOAD_RELOAD)
        self->changes.is_unsettled = true; /* the next look after this load will find a change */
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

static bool is_shown(const shelf *self, const char *path) {
    for (size_t i = 0; i < self->files.count; i++)
        if (is_same_file(path, self->files.paths[i])) return true;
    return false;
}

/* Starts a load of both, if the dropped file has clips for the shown character, or is the body for the shown clips. A
 * file of clips often brings the same mesh along. */
static bool combine(shelf *self, const model *dropped) {
    const model *shown = self->shown;
    if (!shown) return false;
    const int meshes = skel_asset_mesh_count(dropped->subject.asset);
    const int vertices = model_vertex_count(dropped, meshes);
    /* Attached parts come after the model's own meshes. */
    const bool brings_no_other = vertices == model_vertex_count(shown, meshes);
    const bool fits =
        (brings_no_other && model_has_rig_of(shown, dropped)) || (!vertices && self->chosen->import.retarget.enabled);
    if (skel_asset_clip_count(dropped->subject.asset) && fits) {
        path_list files = copy_of(&shown->files);
        path_list_add(&files, dropped->subject.path);
        load(self, files, LOAD_ADD);
    } else if (vertices && !model_vertex_count(shown, INT_MAX) && model_has_rig_of(dropped, shown)) {
        load(self, joined(dropped->subject.path, shown->files.paths, shown->files.count), LOAD_ADD);
    }
    return self->loading != NULL;
}

static char *show(shelf *self, model *fresh) {
    model *old = self->shown;
    const bool is_same = old && (self->purpose == LOAD_RELOAD || self->purpose == LOAD_ADD) &&
                         strcmp(old->subject.path, fresh->subject.path) == 0;
    if (self->purpose == LOAD_DROP) {
        path_list_free(&self->folder);
        forget_additions(self->chosen);
    }
    if (self->purpose == LOAD_DROP || self->purpose == LOAD_ADD) turn_to(self, &fresh->files);
    watch_sources(self, &fresh->subject);
    if (is_same) model_carry_on(fresh, old);

    char *news = is_same && self->purpose == LOAD_RELOAD ? text_format("Reloaded") : NULL;
    const int had = is_same ? skel_asset_clip_count(old->subject.asset) : 0;
    const int added = skel_asset_clip_count(fresh->subject.asset) - had;
    if (is_same && self->purpose == LOAD_ADD && added > 0) {
        playback_play(&fresh->set.play, had);
        stage_follow_clip(&fresh->set);
        news = text_format("Added %d clip%s", added, plural(added));
    }
    model_free(old);
    self->shown = fresh;
    set_error(self, NULL);
    return news;
}

static void fail(shelf *self, const model *fresh) {
    set_error(self, text_format("%s", fresh->subject.error.message));
    if (self->purpose == LOAD_FIRST) self->status = fresh->status == EXIT_DONE ? EXIT_BAD_INPUT : fresh->status;
    if (self->purpose == LOAD_DROP && !self->shown) turn_to(self, &fresh->files);
    if (self->purpose == LOAD_OPEN || self->purpose == LOAD_RELOAD) watch_sources(self, &fresh->subject);
    if (self->purpose != LOAD_OPEN) return;
    /* The folder's last model would be taken for this one. */
    model_free(self->shown);
    self->shown = NULL;
}

static char *finish_load(shelf *self) {
    model *fresh = self->loading;
    self->loading = NULL;
    const bool is_good = model_wait(fresh) == EXIT_DONE;
    if (!(is_good && self->purpose == LOAD_DROP && combine(self, fresh))) {
        if (is_good && model_stage(fresh, self->chosen)) return show(self, fresh);
        fail(self, fresh);
    }
    model_free(fresh);
    return NULL;
}

static void take_dropped(shelf *self) {
    path_list *queue = &self->dropped;
    char *path = queue->paths[0];
    memmove(queue->paths, queue->paths + 1, --queue->count * sizeof *queue->paths);
    if (is_shown(self, path))
        shelf_reload(self);
    else if (!is_folder(path))
        load(self, joined(path, NULL, 0), LOAD_DROP);
    else if (!open_folder(self, path, true))
        set_error(self, text_format("%s: error: no models were found in the folder", path));
    free(path);
}

char *shelf_update(shelf *self) {
    char *news = self->loading && model_is_loaded(self->loading) ? finish_load(self) : NULL;
    while (!self->loading && self->dropped.count) take_dropped(self);
    return news;
}
