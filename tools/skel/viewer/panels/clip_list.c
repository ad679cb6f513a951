/* The list of clips, in which they are filtered, chosen and dragged into order. */
#include "base/allocate.h"
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/editing.h"

#include <stdlib.h>

typedef struct clip_list {
    viewer *view;
    const scene *subject;
    int *clips; /* that pass the filter */
    int count;
    int present_row; /* SKEL_NONE if it is not among them */
} clip_list;

static void choose(const clip_list *list, int clip) {
    json_object_set_new(list->view->chosen_clips, scene_clip_name(list->subject, clip), json_true());
}

/* With Shift, all from the present one to this; with Ctrl, this one too or no longer. */
static void click(const clip_list *list, int row) {
    json_t *chosen = list->view->chosen_clips;
    const int clip = list->clips[row], other = list->present_row;
    if (ui_is_held(KMOD_SHIFT) && other != SKEL_NONE) {
        for (int i = SDL_min(row, other); i <= SDL_max(row, other); i++) choose(list, list->clips[i]);
    } else if (ui_is_held(KMOD_CTRL)) {
        if (!json_object_size(chosen) && scene_clip(list->subject)) choose(list, list->subject->clip);
        if (json_object_del(chosen, scene_clip_name(list->subject, clip)) != 0) choose(list, clip);
    } else {
        json_object_clear(chosen);
        action_play_clip(list->view, clip);
    }
}

static void drag(const clip_list *list, int row, ui_area area) {
    const int rows = (int)floorf((area.pointer.y - area.place.y) / area.place.h);
    const int target = SDL_clamp(row + rows, 0, list->count - 1);
    if (target == row) return;
    const float y = area.place.y + (float)(target - row + (target > row)) * area.place.h;
    ui_line((ui_point){area.place.x, y}, (ui_point){area.place.x + area.place.w, y}, UI_SELECTED, 2);
    if (!area.was_released) return;
    action_play_clip(list->view, list->clips[row]);
    editing_ask_of_clip(list->view, EDIT_MOVE, json_real(list->clips[target] - list->clips[row]));
}

static void draw_clip(void *user, int row) {
    const clip_list *list = user;
    const scene *subject = list->subject;
    const int clip = list->clips[row];
    const char *name = scene_clip_name(subject, clip);
    const json_t *chosen = list->view->chosen_clips;
    char length[32];
    snprintf(length, sizeof length, "%.2f s", (double)skel_clip_duration(skel_asset_clip(subject->asset, clip)));
    const bool is_chosen = json_object_size(chosen) ? json_object_get(chosen, name) != NULL : clip == subject->clip;
    if (ui_row(&(ui_item){name, length, UI_TEXT, is_chosen, 0.5f * ui_em(), UI_LEAF})) click(list, row);
    const ui_area area = ui_last_area();
    if (ui_text_width(name) > area.place.w - 4.5f * ui_em()) ui_tooltip(name);
    if (area.is_held || area.was_released) drag(list, row, area);
    if (area.was_double_clicked && clip == subject->clip) dialog_open(list->view, DIALOG_RENAME_CLIP);
}

void clip_list_draw(viewer *self, stage *set, float height) {
    const scene *subject = set->subject;
    const int count = skel_asset_clip_count(subject->asset);
    const float end = ui_height_left() - height;
    ui_heading("Clips");
    if (!count) {
        ui_paragraph(UI_DIM, "This file has none. Drop a file of clips here to add them.");
        return;
    }
    char hint[48];
    snprintf(hint, sizeof hint, "Filter %d  Ctrl+F", count);
    int *revealed = &self->models->shown->revealed_clip;
    if (ui_field("##clips", hint, self->clip_filter, sizeof self->clip_filter)) *revealed = SKEL_NONE;
    const bool was_entered = ui_was_entered();
    clip_list list = {self, subject, NEW(int, count), .present_row = SKEL_NONE};
    for (int clip = 0; clip < count; clip++) {
        if (!passes_clip_filter(self, clip)) continue;
        if (clip == subject->clip) list.present_row = list.count;
        list.clips[list.count++] = clip;
    }
    if (was_entered && list.count) click(&list, 0);

    const ui_item graph = {"Graph", "", UI_TEXT, scene_plays_graph(subject), 0.5f * ui_em(), UI_LEAF};
    if (subject->run && ui_row(&graph)) action_play_clip(self, SKEL_NONE);
    const float row = ui_row_height();
    begin_list(self, "clips", glm_clamp(ui_height_left() - end, row, (float)count * row));
    const bool is_revealed = *revealed == subject->clip || was_entered;
    if (!was_entered) *revealed = subject->clip;
    ui_rows(list.count, is_revealed ? SKEL_NONE : list.present_row, draw_clip, &list);
    if (!list.count) ui_text(UI_DIM, "No clip matches");
    ui_list_end();
    free(list.clips);
}
