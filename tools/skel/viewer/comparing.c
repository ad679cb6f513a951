#include "comparing.h"

#include <stdlib.h>

static void drop_source(comparison *self, model *shown) {
    if (shown && shown->set.other && shown->set.other->is_source) stage_accompany(&shown->set, NULL, SKEL_NONE, NULL);
    model_free(self->source);
    self->source = NULL;
}

void comparison_close(comparison *self, model *shown) {
    drop_source(self, shown);
    free(self->clip);
}

static void load_source(comparison *self, const char *path, const settings *chosen) {
    const skel_import_options *import = &chosen->import;
    const settings asked = {chosen->subcommand, .time = -INFINITY, .seconds = -1,
                            .steps_per_second = chosen->steps_per_second,
                            .import = {.image_folders = import->image_folders,
                                       .image_folder_count = import->image_folder_count,
                                       .unit = import->unit,
                                       .up = import->up,
                                       .hand = import->hand,
                                       .memory_limit = import->memory_limit}};
    path_list files = {0};
    path_list_add(&files, path);
    self->source = model_load(files, NULL, &asked);
}

/* SKEL_NONE until the file has loaded. */
static int source_clip(comparison *self, model *shown, const settings *chosen) {
    const skel_clip_origin *origin = &shown->from.clips[shown->subject.clip];
    if (self->source && !stamps_are_equal(self->source->read, stamp_of(origin->file))) drop_source(self, shown);
    if (!self->source) load_source(self, origin->file, chosen);
    if (!model_is_loaded(self->source) || model_wait(self->source) != EXIT_DONE) return SKEL_NONE;
    for (int clip = 0; clip < self->source->from.count; clip++)
        if (strcmp(self->source->from.clips[clip].take, origin->take) == 0) return clip;
    return SKEL_NONE;
}

int comparison_clip(const comparison *self, const scene *subject) {
    for (int clip = 0; self->clip && clip < skel_asset_clip_count(subject->asset); clip++)
        if (strcmp(scene_clip_name(subject, clip), self->clip) == 0) return clip;
    return SKEL_NONE;
}

bool comparison_update(comparison *self, model *shown, const settings *chosen) {
    stage *set = &shown->set;
    const companion *before = set->other;
    const int clip = !scene_clip(&shown->subject) ? SKEL_NONE
                     : self->with_source          ? source_clip(self, shown, chosen)
                                                  : comparison_clip(self, &shown->subject);
    model *owner = self->with_source ? self->source : shown;
    const bool stays = set->other
                           ? set->other->subject.clip == clip && set->other->subject.asset == owner->subject.asset
                           : clip == SKEL_NONE;
    if (!stays &&
        !stage_accompany(set, clip == SKEL_NONE ? NULL : &owner->subject, clip, owner ? owner->pictures : NULL)) {
        free(self->clip);
        *self = (comparison){.source = self->source};
    }
    if (set->other) set->other->is_ghost = self->as_ghost;
    return !stays || set->other != before;
}
