/* The tab of the present clip: what the recipe says of it, and how it is played here. */
#include "base/text.h"
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/edit/lists.h"
#include "viewer/edit/markers.h"
#include "viewer/editing.h"

#include <stdlib.h>

static void describe(const origins *from, const scene *subject) {
    const skel_clip_origin *origin = &from->clips[subject->clip];
    const json_t *mirror = origins_key(from, subject->clip, "mirror");
    const char *mirrored = json_is_object(mirror) ? origin->take : json_string_value(mirror);
    char *source = mirrored ? text_format("the mirror image of %s", mirrored)
                            : text_format("%s in %s", origin->take, basename(origin->file));
    ui_name(UI_SELECTED, scene_clip_name(subject, subject->clip));
    ui_name(UI_DIM, source);
    free(source);
}

static void draw_commands(viewer *self) {
    const float width = ui_width_shared(4);
    if (ui_button("Rename", width, false)) dialog_open(self, DIALOG_RENAME_CLIP);
    ui_tooltip("Also in the graph (F2)");
    ui_beside(0);
    if (ui_button("Copy", width, false)) editing_ask_of_chosen(self, EDIT_DUPLICATE, NULL);
    ui_tooltip("To cut another clip from the same take (Ctrl+D)");
    ui_beside(0);
    if (ui_button("Mirror", width, false)) editing_ask_of_chosen(self, EDIT_MIRROR, NULL);
    ui_tooltip("Adds a clip with left and right exchanged (Ctrl+M)");
    ui_beside(0);
    if (ui_button("Delete", width, false)) editing_ask_of_chosen(self, EDIT_DELETE, NULL);
}

/* Frames count from the take's start here, so that they stay the same as the clip is trimmed. */
static void draw_end(viewer *self, const stage *set, const skel_clip_origin *origin, grip end) {
    const scene *subject = set->subject;
    const double rate = playback_frame_rate(&set->play), start = scene_start(subject);
    const bool is_start = end == GRIP_START;
    float frame = (float)((start + (is_start ? 0 : scene_duration(subject)) - origin->take_from) * rate);
    ui_caption(is_start ? "First frame" : "Last frame");
    ui_next_width(4.5f * ui_em());
    if (ui_number(is_start ? "##first" : "##last", &frame, "%.0f"))
        editing_trim(self, end, origin->take_from + frame / rate);
    ui_beside(0);
    if (ui_button(is_start ? "Start here" : "End here", -1, false)) editing_trim(self, end, start + subject->seconds);
    ui_tooltip(is_start ? "Shift+I" : "Shift+O");
}

static void draw_switch(viewer *self, const char *label, const char *key, const char *tip) {
    const model *shown = self->models->shown;
    bool is_on = json_is_true(origins_key(&shown->from, shown->subject.clip, key));
    if (ui_checkbox(label, &is_on))
        editing_ask_of_chosen(self, EDIT_KEYS, json_pack("{so}", key, is_on ? json_true() : json_null()));
    ui_tooltip(tip);
}

static void draw_marked(viewer *self) {
    const json_t *marker = self->marked.marker;
    if (marker_is_moment(marker))
        ui_paragraph(UI_TEXT, "%s at %.3f s", text_in(marker, "name"), marker_from(marker));
    else
        ui_paragraph(UI_TEXT, "%s from %.3f to %.3f s", text_in(marker, "name"), marker_from(marker),
                     marker_to(marker));
    const float width = ui_width_shared(2);
    if (ui_button("Rename##marker", width, false)) dialog_open(self, DIALOG_RENAME_MARKER);
    ui_beside(0);
    if (ui_button("Remove", width, false)) editing_replace_marker(self, NULL);
}

static void draw_markers(viewer *self, const origins *from, const scene *subject) {
    ui_heading("Mark this frame");
    const float width = ui_width_shared(3);
    if (ui_button("Event", width, false)) dialog_open(self, DIALOG_EVENT);
    ui_tooltip("A moment (K)");
    ui_beside(0);
    if (ui_button("Window", width, false)) dialog_open(self, DIALOG_WINDOW);
    ui_tooltip("A stretch, such as that in which a sword hits (Shift+K)");
    ui_beside(0);
    if (ui_button("Contact", width, false)) dialog_open(self, DIALOG_CONTACT);
    ui_tooltip("A stretch in which a joint is planted");
    if (self->marked.marker) draw_marked(self);
    if (origins_key(from, subject->clip, "contacts") && ui_button("Find the contacts again", -1, false))
        editing_ask_of_clip(self, EDIT_KEYS, json_pack("{sn}", "contacts"));
}

enum { NOTHING = SKEL_NONE, ITS_SOURCE = -2 };

/* It lists the clips that pass the filter, since a pack can have hundreds. */
static bool choose_clip(const viewer *self, const char *label, bool offers_source, int *clip) {
    const scene *subject = viewer_stage(self)->subject;
    const int clip_count = skel_asset_clip_count(subject->asset);
    const char **names = NEW(const char *, clip_count + 2);
    int *clips = NEW(int, clip_count + 2), count = 0, choice = 0;
    for (int i = -2; i < clip_count; i++) {
        const int each = i == -2 ? NOTHING : i == -1 ? ITS_SOURCE : i;
        if (each == ITS_SOURCE ? !offers_source : each >= 0 && each != *clip && !passes_clip_filter(self, each))
            continue;
        if (each == *clip) choice = count;
        names[count] = each == NOTHING ? "nothing" : each == ITS_SOURCE ? "its source" : scene_clip_name(subject, each);
        clips[count++] = each;
    }
    const bool changed = ui_dropdown(label, &choice, names, count);
    *clip = clips[choice];
    free(clips);
    free((void *)names);
    return changed;
}

static void draw_blend(const viewer *self, playback *play) {
    playback_controls *controls = &play->controls;
    ui_caption("Cross-fade");
    ui_slider("##fade", &controls->fade_seconds, 0, 2, "%.2f s", false);
    ui_caption("Blend with");
    bool changed = choose_clip(self, "##partner", false, &controls->partner);
    if (controls->partner != SKEL_NONE) {
        ui_caption("Weight");
        changed |= ui_slider("##weight", &controls->partner_weight, 0, 1, "%.2f", false);
    }
    if (changed) playback_apply(play);
}

static void draw_comparison(viewer *self, const scene *subject) {
    comparison *compared = &self->compared;
    int choice = compared->with_source ? ITS_SOURCE : comparison_clip(compared, subject);
    ui_caption("Compare");
    if (choose_clip(self, "##compared", true, &choice)) {
        free(compared->clip);
        compared->with_source = choice == ITS_SOURCE;
        compared->clip = choice >= 0 ? text_format("%s", scene_clip_name(subject, choice)) : NULL;
    }
    if (choice == NOTHING) return;
    int way = compared->as_ghost;
    ui_caption("");
    ui_segments("way", &way, (const char *const[]){"Beside", "Ghost"}, 2);
    compared->as_ghost = way;
    model *source = compared->with_source ? compared->source : NULL;
    if (source && !model_is_loaded(source)) ui_text(UI_DIM, "Loading %s", basename(source->files.paths[0]));
    if (source && model_is_loaded(source) && source->status != EXIT_DONE)
        ui_paragraph(UI_ERROR, "%s", source->subject.error.message);
}

void clip_tab_draw(viewer *self, stage *set) {
    const scene *subject = set->subject;
    const origins *from = &self->models->shown->from;
    if (!scene_clip(subject)) {
        ui_paragraph(UI_DIM, from->count ? "Choose a clip to edit it." : "Drop a file of clips here to add them.");
        return;
    }
    describe(from, subject);
    draw_commands(self);
    ui_heading("Motion");
    draw_end(self, set, &from->clips[subject->clip], GRIP_START);
    draw_end(self, set, &from->clips[subject->clip], GRIP_END);
    draw_switch(self, "In place", "in_place", "Takes the travel over the ground out of the clip");
    ui_beside(9.5f * ui_em());
    draw_switch(self, "Close the loop", "loop", "Makes its last pose meet its first");
    draw_markers(self, from, subject);
    ui_heading("Preview");
    draw_comparison(self, subject);
    if (from->count > 1) draw_blend(self, &set->play);
}
