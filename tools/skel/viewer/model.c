#include "model.h"

#include "base/allocate.h"
#include "faults/faults.h"
#include "findings.h"
#include "scene/images.h"

#include <stdlib.h>

static bool note_progress(void *user, float fraction) {
    model *self = user;
    SDL_AtomicSet(&self->permille, (int)(900 * fraction)); /* the rest is for the images */
    return !SDL_AtomicGet(&self->is_cancelled);
}

static void note_origins(void *user, const skel_origins *told) {
    ((model *)user)->from = origins_copy(told);
}

static int load(void *user) {
    model *self = user;
    self->status = scene_open(&self->subject, &self->asked);
    /* The window waits for a load that it has cancelled. */
    if (self->status == EXIT_DONE) self->pictures = images_read_all(&self->subject, &self->is_cancelled);
    if (self->status == EXIT_DONE && !self->from.model)
        self->from = origins_of_baked(self->subject.asset, self->subject.path);
    SDL_AtomicSet(&self->is_loaded, true);
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    return 0;
}

model *model_load(path_list files, char *recipe_text, const settings *chosen) {
    model *self = NEW(model, 1);
    self->files = files;
    self->read = stamp_of(files.paths[0]);
    self->asked = *chosen;
    self->asked.recipe_text = self->recipe_text = recipe_text;
    self->asked.model = files.paths[0];
    self->asked.keeps_keys = true;
    skel_import_options *import = &self->asked.import;
    import->clip_files = (const char *const *)files.paths + 1;
    import->clip_file_count = (int)files.count - 1;
    import->progress = note_progress;
    import->traced = note_origins;
    import->user = self;
    self->thread = allocated(SDL_CreateThreadWithStackSize(load, "load", 8 << 20, self));
    return self;
}

bool model_is_loaded(model *self) {
    return SDL_AtomicGet(&self->is_loaded);
}

float model_progress(model *self) {
    return (float)SDL_AtomicGet(&self->permille) / 1000;
}

exit_status model_wait(model *self) {
    SDL_WaitThread(self->thread, NULL);
    self->thread = NULL;
    return self->status;
}

static void drop_pictures(model *self) {
    images_free_all(&self->subject, self->pictures);
    self->pictures = NULL;
}

bool model_stage(model *self, const settings *chosen) {
    self->is_staged = true;
    tree_open(&self->nodes, self->subject.skeleton);
    graph_outline_open(&self->graph, &self->subject);
    const bool is_open = stage_open(&self->set, &self->subject, chosen, self->pictures);
    drop_pictures(self);
    if (!is_open)
        snprintf(self->subject.error.message, sizeof self->subject.error.message, "%s: error: OpenGL cannot draw it",
                 self->subject.path);
    return is_open;
}

static int check(void *user) {
    model *self = user;
    SDL_SetThreadPriority(SDL_THREAD_PRIORITY_LOW);
    find_faults(&self->checked, &self->asked);
    SDL_AtomicSet(&self->has_findings, true);
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    return 0;
}

static void end_check(model *self) {
    model_wait(self);
    json_array_extend(self->subject.warnings, self->checked.warnings);
    json_decref(self->checked.warnings);
    scene_return(&self->checked);
    self->checked = (scene){0};
}

bool model_check(model *self) {
    if (self->is_checked) return false;
    if (!self->thread) {
        self->checked = scene_borrow(&self->subject);
        self->checked.warnings = json_array();
        self->thread = allocated(SDL_CreateThreadWithStackSize(check, "check", 8 << 20, self));
    }
    self->is_checked = SDL_AtomicGet(&self->has_findings);
    if (!self->is_checked) return false;
    end_check(self);
    findings_rank(self->subject.warnings);
    return true;
}

/* ---- Finding the same things in another load. Names can repeat, so the same place is tried first. ---- */

typedef const char *namer(const scene *subject, int index);

static const char *track_name(const scene *subject, int track) {
    return skel_skeleton_track(subject->skeleton, track).name;
}

static int find_again(const scene *now, int count, const scene *old, int index, namer *name) {
    if (index == SKEL_NONE) return SKEL_NONE;
    if (index < count && strcmp(name(now, index), name(old, index)) == 0) return index;
    for (int i = 0; i < count; i++)
        if (strcmp(name(now, i), name(old, index)) == 0) return i;
    return SKEL_NONE;
}

static void carry_playback(playback *play, const playback *old) {
    scene *now = play->subject;
    const scene *was = old->subject;
    const int clip_count = skel_asset_clip_count(now->asset);
    int clip = find_again(now, clip_count, was, was->clip, scene_clip_name);
    if (clip == SKEL_NONE)
        clip = SDL_min(was->clip, clip_count - 1); /* it has been renamed, or the next has moved up */
    if (clip != SKEL_NONE || (scene_plays_graph(was) && now->run)) now->clip = clip;
    /* A trim leaves the same moment of the motion on the stage. */
    const float shift = clip_count == skel_asset_clip_count(was->asset) ? scene_start(was) - scene_start(now) : 0;
    now->seconds = glm_clamp(was->seconds + shift, 0, scene_duration(now));
    play->controls = old->controls;
    play->controls.partner = find_again(now, clip_count, was, old->controls.partner, scene_clip_name);
    play->travelled = old->travelled;
    if (old->tape && scene_plays_graph(now)) {
        play->film_seconds = now->run->duration;
        play->tape = recording_resume(now->run, was->run);
        now->seconds = 0;
    }
    for (int track = 0; track < skel_skeleton_track_count(was->skeleton); track++) {
        if (isnan(old->held_tracks[track])) continue;
        const int same = find_again(now, skel_skeleton_track_count(now->skeleton), was, track, track_name);
        if (same != SKEL_NONE) play->held_tracks[same] = old->held_tracks[track];
    }
    playback_apply(play);
}

void model_carry_on(model *self, const model *old) {
    scene *now = &self->subject;
    const scene *was = &old->subject;
    carry_playback(&self->set.play, &old->set.play);
    now->selected = find_again(now, skel_skeleton_node_count(now->skeleton), was, was->selected, scene_node_name);
    tree_carry_on(&self->nodes, &old->nodes);
    self->was_listed = old->was_listed;

    const int camera =
        find_again(now, skel_asset_camera_count(now->asset), was, scene_camera_index(was), scene_camera_name);
    now->camera = camera == SKEL_NONE ? NULL : skel_asset_camera(now->asset, camera);
    self->set.camera_kind = old->set.camera_kind == CAMERA_FILE && !now->camera ? CAMERA_ORBIT : old->set.camera_kind;
    self->set.camera = old->set.camera;
    self->set.flyer = old->set.flyer;
    self->set.extent = old->set.extent;
    self->set.clip_extent = old->set.clip_extent;
}

const char *model_new_clip(const model *self, const model *old) {
    for (int clip = 0; clip < self->from.count; clip++)
        if (!skel_asset_find_clip(old->subject.asset, scene_clip_name(&self->subject, clip)))
            return scene_clip_name(&self->subject, clip);
    return NULL;
}

void model_free(model *self) {
    if (!self) return;
    SDL_AtomicSet(&self->is_cancelled, true);
    end_check(self);
    drop_pictures(self);
    if (self->is_staged) stage_close(&self->set);
    graph_outline_close(&self->graph);
    tree_close(&self->nodes);
    scene_close(&self->subject);
    path_list_free(&self->files);
    origins_free(&self->from);
    free(self->recipe_text);
    free(self);
}
