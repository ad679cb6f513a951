/* The left panel: the file, its clips, its morph targets and its nodes. */
#include "base/allocate.h"
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/editing.h"

#include <stdlib.h>

enum { MOST_MORPH_ROWS = 4 };

void begin_list(const viewer *self, const char *label, float height) {
    ui_list_begin(label, height);
    if (!self->models->shown->was_listed) ui_scroll_to_top();
}

static void draw_step_button(viewer *self, const char *label, float width, int direction) {
    const char *title = editor_step_title(&self->models->edits, direction);
    ui_enable_begin(title != NULL);
    if (ui_button(label, width, false)) editing_ask(self, direction < 0 ? EDIT_UNDO : EDIT_REDO, NULL);
    if (title) ui_tooltip(title);
    ui_enable_end();
}

static void draw_commands(viewer *self) {
    const float width = ui_width_shared(3);
    if (ui_button("Open", width, false)) dialog_open(self, DIALOG_OPEN);
    ui_tooltip("Another model or recipe (Ctrl+O)");
    ui_beside(0);
    if (ui_button("Save", width, editor_has_unsaved_work(&self->models->edits)))
        editing_save(self, ui_is_held(KMOD_SHIFT));
    ui_tooltip("The recipe (Ctrl+S); with Shift, under another name");
    ui_beside(0);
    if (ui_button("Export", width, false)) dialog_open(self, DIALOG_EXPORT);
    ui_tooltip("A .skel or glTF file (Ctrl+E)");
    if (ui_button("Add", width, false)) dialog_open(self, DIALOG_ADD);
    ui_tooltip("Clips from another file (Ctrl+I)");
    ui_beside(0);
    draw_step_button(self, "Undo", width, -1);
    ui_beside(0);
    draw_step_button(self, "Redo", width, 1);
}

static void draw_file(viewer *self) {
    shelf *models = self->models;
    ui_name(UI_TEXT, basename(models->files.paths[0]));
    draw_commands(self);
    if (!models->folder.count) return;
    if (ui_button("Previous", 0, false)) shelf_step(models, -1);
    ui_beside(0);
    if (ui_button("Next", 0, false)) shelf_step(models, 1);
    ui_beside(0);
    ui_text(UI_DIM, "%zu of %zu", models->place_in_folder + 1, models->folder.count);
}

/* ---- Morph targets ---- */

typedef struct morph_list {
    playback *play;
    int *tracks;
} morph_list;

/* A bar with the name in it, since names are long and the panel is narrow. */
static void draw_morph(void *user, int index) {
    const morph_list *list = user;
    const scene *subject = list->play->subject;
    const int track = list->tracks[index];
    const ui_area bar = ui_reserve("morph", ui_width_left(), ui_row_height());
    if (bar.is_held) {
        list->play->held_tracks[track] = glm_clamp_zo((bar.pointer.x - bar.place.x) / bar.place.w);
        playback_apply(list->play);
    }
    const float weight = skel_pose_tracks(subject->pose)[track], em = ui_em(),
                top = bar.place.y + (bar.place.h - em) / 2;
    ui_fill((ui_rect){bar.place.x, bar.place.y + 1, bar.place.w, bar.place.h - 2},
            bar.is_hovered ? UI_FAINT : UI_BUTTON, 3);
    ui_fill((ui_rect){bar.place.x, bar.place.y + 1, fmaxf(bar.place.w * glm_clamp_zo(weight), 3), bar.place.h - 2},
            UI_CHOSEN, 3);
    char value[32];
    snprintf(value, sizeof value, "%.2f", (double)weight);
    /* A track is named "mesh.target", and the mesh is left out where there is no room for it. */
    const char *name = skel_skeleton_track(subject->skeleton, track).name;
    ui_tooltip(name);
    if (ui_text_width(name) > bar.place.w - 3.5f * em && strchr(name, '.')) name = strchr(name, '.') + 1;
    ui_label((ui_point){bar.place.x + 0.5f * em, top}, UI_TEXT, name);
    ui_label((ui_point){bar.place.x + bar.place.w - ui_text_width(value) - 0.5f * em, top},
             isnan(list->play->held_tracks[track]) ? UI_DIM : UI_SELECTED, value);
}

static void draw_morphs(const viewer *self, playback *play) {
    const skel_skeleton *skeleton = play->subject->skeleton;
    morph_list list = {play, NEW(int, skel_skeleton_track_count(skeleton))};
    int count = 0;
    bool holds_any = false;
    for (int track = 0; track < skel_skeleton_track_count(skeleton); track++) {
        if (skel_skeleton_track(skeleton, track).kind == SKEL_TRACK_MORPH) list.tracks[count++] = track;
        holds_any |= !isnan(play->held_tracks[track]);
    }
    if (count) {
        ui_heading("Morph targets");
        begin_list(self, "morphs", (float)SDL_min(count, MOST_MORPH_ROWS) * ui_row_height());
        ui_rows(count, SKEL_NONE, draw_morph, &list);
        ui_list_end();
    }
    if (holds_any && ui_button("Release the sliders", -1, false)) {
        for (int i = 0; i < count; i++) play->held_tracks[list.tracks[i]] = NAN;
        playback_apply(play);
    }
    free(list.tracks);
}

/* ---- Nodes ---- */

typedef struct node_list {
    viewer *view;
    tree *nodes;
    float indent; /* for each level */
    bool has_folded;
} node_list;

static void draw_node(void *user, int index) {
    node_list *list = user;
    const scene *subject = viewer_stage(list->view)->subject;
    const hierarchy_row *row = list->nodes->rows[index];
    const skel_node node = skel_skeleton_node(subject->skeleton, row->node);
    bool *is_folded = &list->nodes->is_folded[row->node];
    const bool is_flat = *list->nodes->search;
    const ui_item item = {.text = node.name,
                          .color = node.is_bone || row->node == subject->selected ? UI_TEXT : UI_DIM,
                          .is_selected = row->node == subject->selected,
                          .indent = is_flat ? 0.5f * ui_em() : 1.2f * ui_em() + (float)row->depth * list->indent,
                          .branch = is_flat || !row->has_children ? UI_LEAF
                                    : *is_folded                  ? UI_CLOSED
                                                                  : UI_OPEN};
    const ui_click click = ui_row(&item);
    if (ui_text_width(node.name) > ui_width_left() - item.indent) ui_tooltip(node.name);
    if (click == UI_CLICK) action_select(list->view, item.is_selected ? SKEL_NONE : row->node);
    if (click != UI_CLICK_ON_BRANCH) return;
    *is_folded = !*is_folded;
    list->has_folded = true;
}

static void draw_nodes(viewer *self, const scene *subject) {
    tree *nodes = &self->models->shown->nodes;
    ui_heading("Nodes");
    if (ui_field("##nodes", "Search  /", nodes->search, sizeof nodes->search)) tree_update(nodes);
    if (ui_was_entered() && nodes->row_count) action_select(self, nodes->rows[0]->node);
    const bool is_new = subject->selected != nodes->revealed && subject->selected != SKEL_NONE;
    const int reveal = is_new ? tree_reveal(nodes, subject->selected) : SKEL_NONE;
    nodes->revealed = subject->selected;

    /* A deep tree is indented less, so that its names keep their room. */
    node_list list = {self, nodes, .indent = fminf(0.7f * ui_em(), 0.4f * ui_width_left() / (float)(nodes->depth + 1))};
    begin_list(self, "nodes", 0);
    ui_rows(nodes->row_count, reveal, draw_node, &list);
    if (!nodes->row_count && *nodes->search) ui_text(UI_DIM, "No node matches");
    ui_list_end();
    if (list.has_folded) tree_update(nodes);
}

void contents_draw(viewer *self, stage *set) {
    draw_file(self);
    const float room = ui_height_left();
    clip_list_draw(self, set, self->clip_share * room);
    const ui_rect last = ui_last_area().place;
    ui_point pointer;
    if (ui_splitter("share", (ui_rect){last.x, last.y + last.h + 2, ui_width_left(), roundf(0.4f * ui_em())}, &pointer))
        self->clip_share = glm_clamp(1 - (self->picture.h - pointer.y - 0.3f * ui_em()) / room, 0.1f, 1);
    draw_morphs(self, &set->play);
    draw_nodes(self, set->subject);
    self->models->shown->was_listed = true;
}
