/* The plot of the selection's curves, with those of its counterpart in a comparison. It is small in the selection's
 * tab, and as large as is wanted above the timeline. */
#include "base/text.h"
#include "panels.h"
#include "viewer/actions.h"

void plot_update(viewer *self) {
    model *shown = self->models->shown;
    const stage *set = &shown->set;
    curve_request asked = {set->subject->selected, self->plot.is_in_world, 0, scene_duration(set->subject),
                           skel_matrix_identity()};
    curves_update(&shown->plot, &set->play, &asked);
    asked.node = set->other ? companion_counterpart(set->other, set->subject, asked.node) : SKEL_NONE;
    if (asked.node == SKEL_NONE) {
        shown->other_plot.count = 0;
        return;
    }
    asked.from = companion_lead(set->other, &set->play);
    asked.placement = set->other->placement;
    curves_update(&shown->other_plot, &set->other->play, &asked);
}

/* From a value to its height in the window. */
typedef struct gauge {
    float low, high, bottom, height;
} gauge;

static float height_of(gauge up, float value) {
    return up.bottom - up.height * (value - up.low) / (up.high - up.low);
}

static void widen(gauge *up, const curves *of, const plot_choices *chosen) {
    for (int i = 0; i < of->count; i++)
        for (int axis = 0; axis < 3; axis++) {
            if (chosen->hides_axis[axis]) continue;
            up->low = fminf(up->low, of->points[i].parts[chosen->part].raw[axis]);
            up->high = fmaxf(up->high, of->points[i].parts[chosen->part].raw[axis]);
        }
}

static gauge gauge_for(const model *shown, const plot_choices *chosen, ui_rect place) {
    const float margin = 0.8f * ui_em();
    gauge up = {INFINITY, -INFINITY, place.y + place.h - margin, place.h - 2 * margin};
    widen(&up, &shown->plot, chosen);
    widen(&up, &shown->other_plot, chosen);
    if (!isfinite(up.high - up.low)) up.low = up.high = 0;
    /* A curve that is flat but for rounding must not be blown up into noise. */
    const float least = chosen->part == PART_ROTATION ? 1 : 0.02f * fmaxf(fabsf(up.high), 0.1f);
    const float lack = fmaxf(least - (up.high - up.low), 0);
    up.low -= lack / 2;
    up.high += lack / 2;
    return up;
}

static void draw_levels(gauge up, int part, ui_rect place) {
    const float em = ui_em(), interval = ruler_interval((ruler){0, up.height, .duration = up.high - up.low}, 1.6f * em);
    const float first = ceilf(up.low / interval);
    for (int i = 0; i < (int)(up.height / em) && (first + (float)i) * interval <= up.high; i++) {
        const float value = (first + (float)i) * interval, y = roundf(height_of(up, value));
        char text[32];
        snprintf(text, sizeof text, "%g%s", (double)value + 0.0, part == PART_ROTATION ? "°" : "");
        ui_line((ui_point){place.x, y}, (ui_point){place.x + place.w, y}, value == 0 ? UI_FAINT : UI_PANEL, 1);
        ui_label((ui_point){place.x + 0.3f * em, y - 0.5f * em}, UI_DIM, text);
    }
}

static void draw_curves(const curves *of, const plot_choices *chosen, ruler along, gauge up, bool is_dashed) {
    ui_point points[MOST_CURVE_POINTS];
    for (int axis = 0; axis < 3 && of->count; axis++) {
        if (chosen->hides_axis[axis]) continue;
        for (int i = 0; i < of->count; i++)
            points[i] = (ui_point){along.left + along.width * (float)i / (float)(of->count - 1),
                                   height_of(up, of->points[i].parts[chosen->part].raw[axis])};
        const int dash = (int)ceilf(0.4f * ui_em() * (float)of->count / along.width);
        for (int i = 0; is_dashed && i + dash < of->count; i += 2 * dash)
            ui_path(points + i, dash + 1, UI_AXIS(axis), 1.5f);
        if (!is_dashed) ui_path(points, of->count, UI_AXIS(axis), 1.5f);
    }
}

/* The large plot is far from the buttons that say what it is of. */
static void draw_legend(const viewer *self, ui_rect place) {
    const model *shown = self->models->shown;
    const companion *other = shown->other_plot.count ? shown->set.other : NULL;
    char *text = text_format("%s: %s, %s", scene_node_name(&shown->subject, shown->subject.selected),
                             part_names[self->plot.part], self->plot.is_in_world ? "world" : "local");
    if (other)
        text_append(&text, ". Dashed: %s",
                    other->is_source ? "its source" : scene_clip_name(&other->subject, other->subject.clip));
    ui_label((ui_point){place.x + (place.w - ui_text_width(text)) / 2, place.y + 0.2f * ui_em()}, UI_DIM, text);
    free(text);
}

void plot_draw(viewer *self, ui_area area, ruler along) {
    const model *shown = self->models->shown;
    const ui_rect place = area.place;
    const float em = ui_em(), scale_height = roundf(1.5f * em), legend = self->plot.is_large ? em : 0;
    if (area.is_held) action_stop_at(self, ruler_time(along, area.pointer.x, NULL, 0));
    ui_fill(place, UI_WELL, 0.25f * em);
    const gauge up =
        gauge_for(shown, &self->plot, (ui_rect){place.x, place.y + legend, place.w, place.h - scale_height - legend});
    draw_levels(up, self->plot.part, place);
    time_scale_draw(along, scene_start(&shown->subject),
                    (ui_rect){place.x, place.y + place.h - scale_height, place.w, scale_height});
    draw_curves(&shown->other_plot, &self->plot, along, up, true);
    draw_curves(&shown->plot, &self->plot, along, up, false);
    if (self->plot.is_large) draw_legend(self, place);
    const float now = roundf(ruler_place(along, shown->subject.seconds));
    ui_line((ui_point){now, place.y}, (ui_point){now, place.y + place.h - 1}, UI_ACCENT, 1);
}

void plot_choices_draw(plot_choices *chosen) {
    int space = chosen->is_in_world;
    ui_next_width(-1);
    ui_segments("part", &chosen->part, part_names, PART_COUNT);
    ui_next_width(7.5f * ui_em());
    ui_segments("space", &space, (const char *const[]){"Local", "World"}, 2);
    chosen->is_in_world = space;
    for (int axis = 0; axis < 3; axis++) {
        ui_beside(0);
        if (ui_button((const char *const[]){"X", "Y", "Z"}[axis], 0, !chosen->hides_axis[axis]))
            chosen->hides_axis[axis] ^= true;
    }
    ui_beside(0);
    if (ui_button("Large", -1, chosen->is_large)) chosen->is_large ^= true;
    ui_tooltip("Above the timeline (U)");
}
