/* The tab of warnings. */
#include "panels.h"
#include "viewer/actions.h"

static int number_in(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static void go_to_fault(viewer *self, stage *set, const json_t *warning) {
    set->play.controls.is_paused = true;
    action_play_clip(self, number_in(warning, "clip"));
    action_stop_at(self, (float)json_number_value(json_object_get(warning, "time")) - scene_start(set->subject));
    action_select(self, number_in(warning, "node"));
}

static void draw_warning(viewer *self, stage *set, const json_t *warning, size_t index) {
    ui_text(UI_WARNING, "%s", json_string_value(json_object_get(warning, "kind")));
    if (number_in(warning, "line")) {
        ui_beside(0);
        ui_text(UI_DIM, "%s:%d", basename(json_string_value(json_object_get(warning, "file"))),
                number_in(warning, "line"));
    }
    ui_paragraph(UI_TEXT, "%s", json_string_value(json_object_get(warning, "message")));
    if (number_in(warning, "count") > 1) ui_text(UI_DIM, "and %d more like it", number_in(warning, "count") - 1);
    char label[32];
    snprintf(label, sizeof label, "Go there##%zu", index);
    if (json_object_get(warning, "node") && ui_button(label, 0, false)) go_to_fault(self, set, warning);
    ui_reserve("gap", 1, 0.2f * ui_em());
}

void warnings_draw(viewer *self, stage *set) {
    const json_t *warnings = set->subject->warnings;
    if (!json_array_size(warnings)) ui_paragraph(UI_DIM, "Nothing is wrong with this model or its clips.");
    for (size_t i = 0; i < json_array_size(warnings); i++) draw_warning(self, set, json_array_get(warnings, i), i);
}
