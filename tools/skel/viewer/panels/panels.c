#include "panels.h"

#include "base/text.h"
#include "viewer/actions.h"
#include "viewer/controls.h"

#include <stdlib.h>

/* In ems. A window that is too small for the panels and a picture between them shows only what fits. */
static const float LEAST_LEFT_WIDTH = 14, RIGHT_WIDTH = 20.5f, BOTTOM_HEIGHT = 6.2f, SMALLEST_PICTURE = 14;

/* ---- Docked ---- */

static void draw_tabs(viewer *self, stage *set) {
    enum { ROW = TAB_COUNT / 2 };
    static void (*const draws[TAB_COUNT])(viewer *, stage *) = {clip_tab_draw, model_tab_draw, graph_tab_draw,
                                                                display_draw,  inspector_draw, warnings_draw};
    char warnings[32] = "Warnings";
    const size_t count = json_array_size(set->subject->warnings);
    if (count) snprintf(warnings, sizeof warnings, "Warnings %zu", count);
    const char *const labels[TAB_COUNT] = {"Clip", "Model", "Graph", "Display", "Selection", warnings};
    const float width = ui_width_shared(ROW);
    for (int tab = 0; tab < TAB_COUNT; tab++) {
        if (tab % ROW) ui_beside(0);
        if (ui_button(labels[tab], width, tab == self->tab)) self->tab = tab;
    }
    ui_page_begin(labels[self->tab]);
    draws[self->tab](self, set);
    ui_page_end();
}

static void draw_left(viewer *self, stage *set) {
    const float thickness = roundf(0.3f * ui_em());
    ui_point pointer;
    if (ui_splitter("width", (ui_rect){self->picture.x - thickness, 0, thickness, self->picture.h - ui_em()}, &pointer))
        self->left_ems = fmaxf(pointer.x / ui_em(), LEAST_LEFT_WIDTH);
    contents_draw(self, set);
}

static void dock(viewer *self, const char *label, ui_rect place, void (*draw)(viewer *, stage *)) {
    ui_panel_begin(label, place);
    draw(self, viewer_stage(self));
    ui_panel_end();
}

static void draw_docked(viewer *self, float width, float height) {
    const float em = ui_em(), right = roundf(RIGHT_WIDTH * em), least = SMALLEST_PICTURE * em;
    const float left = roundf(fmaxf(fminf(self->left_ems * em, width - right - least - 1), LEAST_LEFT_WIDTH * em));
    float bottom = roundf(BOTTOM_HEIGHT * em) + lanes_height();
    self->plot.height = self->plot.is_large ? floorf(fminf(self->plot.large_ems * em, height - bottom - least)) : 0;
    if (self->plot.height < 4 * em) self->plot.height = 0;
    bottom += self->plot.height;
    if (height < bottom + least || width < 2 * least) return;
    if (scene_clip(viewer_stage(self)->subject) || scene_plays_graph(viewer_stage(self)->subject)) {
        self->picture.h -= bottom;
        dock(self, "transport", (ui_rect){0, self->picture.h, width, bottom}, transport_draw);
    }
    if (width < left + right + least) return;
    self->picture.x = left;
    self->picture.w -= left + right;
    dock(self, "contents", (ui_rect){0, 0, left, self->picture.h}, draw_left);
    dock(self, "tabs", (ui_rect){width - right, 0, right, self->picture.h}, draw_tabs);
}

/* ---- Floating ---- */

/* `level` is from 0 at the top of `over` to 1 at its bottom. */
static void float_over(ui_rect over, const char *label, float width, float level) {
    const float margin = 0.8f * ui_em();
    width = fmaxf(fminf(width, over.w - 2 * margin), 1);
    const ui_rect place = {over.x + (over.w - width) / 2, over.y + margin + level * (over.h - 2 * margin), width, 0};
    ui_floating_begin(label, place, level);
}

static void draw_help_line(const help_line *line, float left) {
    if (!line->text) return;
    ui_beside(left);
    ui_text(line->keys ? UI_TEXT : UI_ACCENT, "%s", line->keys ? line->keys : line->text);
    if (!line->keys) return;
    ui_beside(left + 6.2f * ui_em());
    ui_text(UI_DIM, "%s", line->text);
}

/* In two columns, which part at the last heading before the middle. */
static void draw_help(ui_rect over) {
    int count = 0;
    while (controls_help[count].text) count++;
    int split = count / 2;
    while (controls_help[split].keys) split--;
    float_over(over, "help", 43 * ui_em(), 0.5f);
    for (int row = 0; row < count - split; row++) {
        ui_text(UI_DIM, "%s", "");
        draw_help_line(&controls_help[row < split ? row : count], 1.2f * ui_em());
        draw_help_line(&controls_help[split + row], 22.5f * ui_em());
    }
    ui_panel_end();
}

static void draw_progress(const viewer *self) {
    model *loading = self->models->loading;
    const editor *edits = &self->models->edits;
    float_over(self->picture, "progress", 20 * ui_em(), self->models->shown ? 1 : 0.5f);
    if (edits->is_trying || !loading)
        ui_text(UI_TEXT, "Working: %s", edit_title(edits->queue->kind));
    else
        ui_text(UI_TEXT, "Loading %s", basename(loading->files.paths[0]));
    ui_progress(loading ? model_progress(loading) : export_progress(edits->exporting));
    ui_panel_end();
}

static void draw_error(const viewer *self) {
    const shelf *models = self->models;
    float_over(self->picture, "error", 40 * ui_em(), models->shown ? 0 : 0.45f);
    ui_paragraph(UI_ERROR, "%s", models->error);
    if (models->shown)
        ui_paragraph(UI_DIM, "%sEsc closes this.", models->is_stale ? "This is the last model that loaded. " : "");
    else if (models->folder.count)
        ui_paragraph(UI_DIM, "This is file %zu of %zu. Page Down goes on.", models->place_in_folder + 1,
                     models->folder.count);
    ui_panel_end();
}

static void centre_label(ui_rect over, float ems_down, ui_color color, const char *text) {
    ui_label((ui_point){over.x + (over.w - ui_text_width(text)) / 2, over.y + over.h / 2 + ems_down * ui_em()}, color,
             text);
}

static void draw_invitation(ui_rect over) {
    const float em = ui_em();
    ui_fill((ui_rect){over.x + over.w / 2 - 15 * em, over.y + over.h / 2 - 4.5f * em, 30 * em, 9 * em}, UI_PANEL, em);
    centre_label(over, -2.2f, UI_TEXT, "Drop a model or a folder here, or press Ctrl+O");
    centre_label(over, -0.3f, UI_DIM, ".glb  .gltf  .vrm  .fbx  .bvh  .dae  .zip  .skel");
    centre_label(over, 1.3f, UI_DIM, "Then drop more files to add their clips. H shows the keys.");
}

/* Drawn under the panels, so that it never takes a click. */
static void draw_tag(ui_point corner, ui_color color, const char *text) {
    const float em = ui_em();
    ui_fill((ui_rect){corner.x, corner.y, ui_text_width(text) + 1.2f * em, 1.8f * em}, 0x14161AD8, 0.4f * em);
    ui_label((ui_point){corner.x + 0.6f * em, corner.y + 0.4f * em}, color, text);
}

/* A file's warnings should not go unseen behind another tab. */
static void draw_warning_count(const viewer *self, const scene *subject) {
    const int count = (int)json_array_size(subject->warnings);
    if (!count || self->tab == TAB_WARNINGS || self->picture.x == 0 || self->models->error) return;
    char text[32];
    snprintf(text, sizeof text, "%d warning%s", count, plural(count));
    draw_tag((ui_point){self->picture.x + self->picture.w - ui_text_width(text) - 2 * ui_em(), 0.7f * ui_em()},
             UI_WARNING, text);
}

static void draw_crowd_cost(const viewer *self, const world *place) {
    if (place->character_count == 1) return;
    const frame_cost *cost = &place->cost;
    char *lines[] = {text_format("%d characters in %zu draws", place->character_count, cost->drawn.draw_calls),
                     text_format("CPU %.1f ms, posing %.2f ms", (double)cost->cpu_ms, (double)cost->update_ms),
                     text_format("GPU %.1f ms", (double)cost->gpu_ms)};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        draw_tag((ui_point){self->picture.x + 0.8f * ui_em(), (0.7f + 2 * (float)i) * ui_em()}, UI_TEXT, lines[i]);
        free(lines[i]);
    }
}

void panels_draw(viewer *self, float width, float height) {
    const ui_rect whole = self->picture = (ui_rect){0, 0, fmaxf(width, 1), fmaxf(height, 1)};
    const shelf *models = self->models;
    if (models->shown && !self->hides_panels) draw_docked(self, width, height);
    if (models->shown) draw_crowd_cost(self, &models->shown->set.place);
    if (models->shown) draw_warning_count(self, &models->shown->subject);

    if (models->loading || models->edits.exporting)
        draw_progress(self);
    else if (models->error)
        draw_error(self);
    else if (!models->shown)
        draw_invitation(whole);
    if (self->shows_help) draw_help(whole);
    dialog_draw(self);
    if (self->notice && !self->frames_until_screenshot)
        draw_tag((ui_point){self->picture.x + 0.8f * ui_em(), self->picture.h - 2.6f * ui_em()}, UI_TEXT, self->notice);
}
