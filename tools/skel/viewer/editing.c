#include "editing.h"

#include "actions.h"
#include "base/text.h"
#include "edit/lists.h"
#include "edit/markers.h"

/* In seconds, of a new window or contact. */
static const float USUAL_STRETCH = 0.2f;

void editing_ask(viewer *self, edit_kind kind, json_t *value) {
    editor_ask(&self->models->edits, (edit){kind, NULL, value});
}

static void ask_of(viewer *self, json_t *clips, edit_kind kind, json_t *value) {
    if (clips)
        editor_ask(&self->models->edits, (edit){kind, clips, value});
    else
        json_decref(value);
}

static json_t *present_clip(const viewer *self) {
    const skel_clip *clip = scene_clip(viewer_stage(self)->subject);
    return clip ? json_pack("{sb}", skel_clip_name(clip), true) : NULL;
}

/* The list may still have names that an edit has done away with. */
json_t *editing_chosen_clips(const viewer *self) {
    const scene *subject = viewer_stage(self)->subject;
    json_t *clips = json_object();
    for (int clip = 0; json_object_size(self->chosen_clips) && clip < skel_asset_clip_count(subject->asset); clip++)
        if (json_object_get(self->chosen_clips, scene_clip_name(subject, clip)))
            json_object_set_new(clips, scene_clip_name(subject, clip), json_true());
    if (json_object_size(clips)) return clips;
    json_decref(clips);
    return present_clip(self);
}

void editing_ask_of_clip(viewer *self, edit_kind kind, json_t *value) {
    ask_of(self, present_clip(self), kind, value);
}

void editing_ask_of_chosen(viewer *self, edit_kind kind, json_t *value) {
    ask_of(self, editing_chosen_clips(self), kind, value);
    if (kind == EDIT_KEYS) return;
    json_object_clear(self->chosen_clips);
    /* A copy has the same markers, and F2 or Delete is then meant for the clip. */
    action_choose_marker(self, NULL, NULL);
}

void editing_trim(viewer *self, grip end, double seconds) {
    const stage *set = viewer_stage(self);
    if (!scene_clip(set->subject)) return;
    const skel_clip_origin *origin = &self->models->shown->from.clips[set->subject->clip];
    const double rate = playback_frame_rate(&set->play);
    if (seconds < origin->take_to - 1e-4)
        seconds = origin->take_from + round((seconds - origin->take_from) * rate) / rate;
    action_choose_marker(self, NULL, NULL);
    editing_ask_of_clip(self, EDIT_TRIM, json_pack("{sf}", end == GRIP_START ? "from" : "to", seconds));
}

/* ---- Markers ---- */

json_t *editing_markers(const viewer *self, const char *key) {
    const skel_clip *clip = scene_clip(viewer_stage(self)->subject);
    const editor *edits = &self->models->edits;
    json_t *markers = markers_of(clip, key);
    for (size_t i = 0; i < edits->queued; i++) {
        const edit *each = &edits->queue[i];
        if (each->kind == EDIT_MARKER && json_object_get(each->clips, skel_clip_name(clip)) &&
            is_text(json_object_get(each->value, "key"), key))
            markers_change(markers, clip, each->value);
    }
    return markers;
}

void editing_replace_marker(viewer *self, json_t *replacement) {
    const skel_clip *clip = scene_clip(viewer_stage(self)->subject);
    const chosen_marker old = self->marked;
    if (clip) editing_ask_of_clip(self, EDIT_MARKER, marker_change(clip, old.key, old.marker, replacement));
    action_choose_marker(self, old.key, replacement);
    json_decref(replacement);
}

void editing_add_marker(viewer *self, const char *key, const char *name, bool is_moment) {
    const stage *set = viewer_stage(self);
    const float rate = playback_frame_rate(&set->play), duration = scene_duration(set->subject);
    const float now = fminf(roundf(set->subject->seconds * rate) / rate, duration);
    const float length = ceilf(USUAL_STRETCH * rate) / rate, to = fminf(now + length, duration);
    action_choose_marker(self, key, NULL);
    editing_replace_marker(self, is_moment ? marker_create(name, now, -1)
                                           : marker_create(name, to > now ? now : fmaxf(to - length, 0), to));
}

/* ---- The model and the file ---- */

bool editing_is_hidden(const viewer *self, int node) {
    const skel_node about = skel_skeleton_node(viewer_stage(self)->subject->skeleton, node);
    const editor *edits = &self->models->edits;
    for (size_t i = edits->queued; i-- > 0;) {
        const json_t *wish =
            edits->queue[i].kind == EDIT_HIDE ? json_object_get(edits->queue[i].value, about.name) : NULL;
        if (wish) return json_is_true(wish);
    }
    return !about.visible;
}

void editing_toggle_hidden(viewer *self, int node) {
    if (node == SKEL_NONE) {
        viewer_notice(self, text_format("Click a mesh first"));
        return;
    }
    const char *name = scene_node_name(viewer_stage(self)->subject, node);
    editing_ask(self, EDIT_HIDE, json_pack("{sb}", name, !editing_is_hidden(self, node)));
}

void editing_show_hidden(const viewer *self) {
    const stage *set = viewer_stage(self);
    for (int i = 0; i < skel_asset_instance_count(set->subject->asset); i++) {
        const int node = skel_asset_instance(set->subject->asset, i).node;
        const bool is_shown = skel_skeleton_node(set->subject->skeleton, node).visible;
        const bool changes = editing_is_hidden(self, node) == is_shown;
        skel_gl_model_set_visibility(set->model, 0, i,
                                     !changes   ? SKEL_GL_AS_POSED
                                     : is_shown ? SKEL_GL_HIDDEN
                                                : SKEL_GL_SHOWN);
    }
}

bool editing_angles_are_as_written(const viewer *self) {
    const editor *edits = &self->models->edits;
    for (size_t i = edits->queued; i-- > 0;)
        if (edits->queue[i].kind == EDIT_ANGLES) return json_is_true(edits->queue[i].value);
    const model *shown = self->models->shown;
    const json_t *recipe = shown->from.recipe;
    return shown->asked.import.angles_as_written || json_is_true(json_object_get(recipe, angles_key(recipe)));
}

void editing_save(viewer *self, bool renames) {
    const shelf *models = self->models;
    if (renames || !(models->edits.history ? models->edits.has_file : models->shown->from.recipe != NULL))
        dialog_open(self, DIALOG_SAVE);
    else
        editing_ask(self, EDIT_SAVE, NULL);
}
