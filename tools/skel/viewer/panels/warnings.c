/* The tab of warnings: all of them, and below, the chosen one in full with each of its occurrences. */
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/edit/lists.h"

static json_t *warnings_of(const viewer *self) {
    return viewer_stage(self)->subject->warnings;
}

/* The occurrence that the message is about. */
static int worst_of(const json_t *warning) {
    for (int i = 0; i < occurrence_count(warning); i++) {
        const json_t *each = occurrence_at(warning, i);
        if (number_in(each, "time", 0) == number_in(warning, "time", 0) &&
            number_in(each, "node", 0) == number_in(warning, "node", 0))
            return i;
    }
    return SKEL_NONE;
}

static void draw_warning(void *user, int index) {
    viewer *self = user;
    const json_t *warning = json_array_get(warnings_of(self), (size_t)index);
    const int clip = (int)number_in(warning, "clip", SKEL_NONE);
    const char *text =
        clip == SKEL_NONE ? text_in(warning, "message") : scene_clip_name(viewer_stage(self)->subject, clip);
    if (ui_row(
            &(ui_item){text, text_in(warning, "kind"), UI_TEXT, index == self->found.warning, 0.5f * ui_em(), UI_LEAF}))
        action_go_to_finding(self, (finding){index, worst_of(warning)});
}

static void draw_occurrence(void *user, int index) {
    viewer *self = user;
    const json_t *place = occurrence_at(json_array_get(warnings_of(self), (size_t)self->found.warning), index);
    char time[32];
    snprintf(time, sizeof time, "%.2f s", number_in(place, "time", 0));
    const char *name = scene_node_name(viewer_stage(self)->subject, (int)number_in(place, "node", 0));
    if (ui_row(&(ui_item){name, time, UI_TEXT, index == self->found.occurrence, 0.5f * ui_em(), UI_LEAF}))
        action_go_to_finding(self, (finding){self->found.warning, index});
}

static void draw_in_full(viewer *self, const json_t *warning, bool reveals) {
    const int line = (int)number_in(warning, "line", 0), more = (int)number_in(warning, "count", 1) - 1;
    ui_paragraph(UI_WARNING, "%s", text_in(warning, "message"));
    if (line) ui_text(UI_DIM, "%s:%d", basename(text_in(warning, "file")), line);
    if (!line && !occurrence_count(warning)) ui_text(UI_DIM, "%s", basename(text_in(warning, "file")));
    if (more > 0) ui_text(UI_DIM, "and %d more like it", more);
    if (!occurrence_count(warning)) return;
    ui_list_begin("occurrences", fmaxf(ui_height_left(), 2 * ui_row_height()));
    ui_rows(occurrence_count(warning), reveals ? self->found.occurrence : SKEL_NONE, draw_occurrence, self);
    ui_list_end();
}

void warnings_draw(viewer *self, stage *set) {
    const json_t *warnings = set->subject->warnings;
    const int count = (int)json_array_size(warnings);
    const bool is_checked = self->models->shown->is_checked;
    if (!is_checked) ui_text(UI_DIM, "Looking at the clips…");
    if (!count && is_checked) ui_paragraph(UI_DIM, "Nothing is wrong with this model or its clips.");
    if (is_checked && self->found.warning >= count) self->found = (finding){0, SKEL_NONE};
    if (self->found.warning >= count) return; /* the place is kept while an edit is checked */
    const bool reveals = memcmp(&self->found, &self->revealed_finding, sizeof self->found) != 0;
    self->revealed_finding = self->found;
    ui_text(UI_DIM, "Worst first. F8 goes to each in turn.");
    begin_list(self, "warnings", fminf((float)count * ui_row_height(), 0.5f * ui_height_left()));
    ui_rows(count, reveals ? self->found.warning : SKEL_NONE, draw_warning, self);
    ui_list_end();
    draw_in_full(self, json_array_get(warnings, (size_t)self->found.warning), reveals);
}
