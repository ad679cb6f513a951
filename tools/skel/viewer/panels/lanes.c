/* The rows above the timeline's ruler: which part of its take the clip is, its events and windows, and its contacts. */
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/edit/lists.h"
#include "viewer/edit/markers.h"
#include "viewer/editing.h"

/* In ems. */
static const float TAKE_HEIGHT = 1.2f, EVENTS_HEIGHT = 1.4f, CONTACTS_HEIGHT = 2.2f, GAP = 0.2f, REACH = 0.45f;

#define WINDOW_COLOR 0xA678DEFFU
#define CONTACT_COLOR 0x3F9B7AFFU

static float rounded(float ems) {
    return roundf(ems * ui_em());
}

float lanes_height(void) {
    return rounded(TAKE_HEIGHT) + rounded(EVENTS_HEIGHT) + rounded(CONTACTS_HEIGHT) + 3 * rounded(GAP);
}

/* The times of a bar, which are the same for a moment. One across the loop ends before it begins. */
typedef struct span {
    float from, to;
} span;

/* Writes how far the pointer is from the grip. An end wins over the whole. */
static grip grip_at(ruler along, span bar, float x, float *distance) {
    const float left = ruler_place(along, bar.from), right = ruler_place(along, bar.to), reach = REACH * ui_em();
    const bool is_inside = left <= right ? x > left && x < right : x > left || x < right;
    *distance = fminf(fabsf(x - left), fabsf(x - right));
    if (*distance <= (is_inside ? fminf(reach, fabsf(right - left) / 3) : reach))
        return left == right ? GRIP_WHOLE : fabsf(x - left) < fabsf(x - right) ? GRIP_START : GRIP_END;
    *distance = reach;
    return is_inside ? GRIP_WHOLE : GRIP_NONE;
}

/* It keeps at least a frame between its ends. */
static span dragged(const viewer *self, ruler along, span bar, float x) {
    if (fabsf(x - self->pressed_at) < 0.2f * ui_em()) return bar; /* a hand that clicks also moves a little */
    const float frame = 1 / along.rate, at = ruler_time(along, x, NULL, 0);
    const bool is_across = bar.to < bar.from;
    if (self->held == GRIP_START)
        bar.from = is_across ? fmaxf(at, bar.to + frame) : fminf(at, fmaxf(bar.to - frame, 0));
    if (self->held == GRIP_END)
        bar.to = is_across ? fminf(at, bar.from - frame) : fmaxf(at, fminf(bar.from + frame, along.duration));
    if (self->held != GRIP_WHOLE) return bar;
    const float moved = ruler_time(along, ruler_place(along, bar.from) + x - self->pressed_at, NULL, 0) - bar.from;
    const float shift = glm_clamp(moved, -fminf(bar.from, bar.to), along.duration - fmaxf(bar.from, bar.to));
    return (span){bar.from + shift, bar.to + shift};
}

static bool is_same_span(span a, span b) {
    return fabsf(a.from - b.from) < 1e-4f && fabsf(a.to - b.to) < 1e-4f;
}

static void draw_well(ui_rect place, const char *caption) {
    ui_fill(place, UI_WELL, 0.25f * ui_em());
    const float width = ui_text_width(caption) + 0.9f * ui_em();
    ui_label_within((ui_rect){place.x + place.w - width, place.y, width, place.h}, UI_FAINT, caption);
}

/* ---- The take ---- */

static span trimmed_span(const viewer *self, const scene *subject, double take_from) {
    span bar = {(float)(scene_start(subject) - take_from), 0};
    bar.to = bar.from + scene_duration(subject);
    const editor *edits = &self->models->edits;
    for (size_t i = 0; i < edits->queued; i++) {
        const edit *each = &edits->queue[i];
        if (each->kind != EDIT_TRIM || !json_object_get(each->clips, scene_clip_name(subject, subject->clip))) continue;
        bar = (span){(float)(number_in(each->value, "from", take_from + bar.from) - take_from),
                     (float)(number_in(each->value, "to", take_from + bar.to) - take_from)};
    }
    return bar;
}

/* Its ruler is the whole take's. */
static void draw_take(viewer *self, const scene *subject, ruler along) {
    const skel_clip_origin *origin = &self->models->shown->from.clips[subject->clip];
    const ui_area area = ui_reserve("take", ui_width_left(), rounded(TAKE_HEIGHT));
    along.duration = (float)(origin->take_to - origin->take_from);
    const span before = trimmed_span(self, subject, origin->take_from);
    const float start = (float)(scene_start(subject) - origin->take_from), em = ui_em();
    const grip under = area.is_hovered ? grip_at(along, before, area.pointer.x, &(float){0}) : GRIP_NONE;
    if (under == GRIP_START || under == GRIP_END) ui_point_sideways();
    if (area.was_pressed) {
        self->held = under;
        self->pressed_at = area.pointer.x;
    }
    const span bar = area.is_held || area.was_released ? dragged(self, along, before, area.pointer.x) : before;
    if (!is_same_span(bar, before)) action_stop_at(self, (self->held == GRIP_END ? bar.to : bar.from) - start);
    if (area.was_released && !is_same_span(bar, before))
        editing_ask_of_clip(
            self, EDIT_TRIM,
            json_pack("{sf sf}", "from", origin->take_from + bar.from, "to", origin->take_from + bar.to));

    const ui_rect place = area.place;
    const float left = ruler_place(along, bar.from), right = ruler_place(along, bar.to);
    const float now = ruler_place(along, start + subject->seconds);
    draw_well(place, "the whole take");
    ui_fill((ui_rect){left, place.y, right - left, place.h}, UI_BUTTON, 0);
    for (int i = 0; i < 2; i++)
        ui_fill((ui_rect){(i ? right : left) - 0.2f * em, place.y, 0.4f * em, place.h}, UI_SELECTED, 0.15f * em);
    char text[96];
    snprintf(text, sizeof text, "frames %.0f to %.0f of the take's %.0f", (double)(bar.from * along.rate),
             (double)(bar.to * along.rate), (double)(along.duration * along.rate));
    const float width = ui_text_width(text) + em;
    const float x = right - left > width ? left : right + width < place.w ? right : left - width;
    ui_label_within((ui_rect){x + 0.6f * em, place.y, width, place.h}, UI_DIM, text);
    ui_line((ui_point){now, place.y}, (ui_point){now, place.y + place.h - 1}, UI_ACCENT, 1);
}

/* ---- Markers ---- */

typedef struct lane {
    const char *key;
    ruler along;
    ui_area area;
    json_t *markers;
    json_t *rows; /* by name; contacts have one for each joint, and events share one */
} lane;

static span span_of(const json_t *marker) {
    return (span){(float)marker_from(marker), (float)marker_to(marker)};
}

static ui_rect row_of(const lane *self, const json_t *marker) {
    ui_rect place = self->area.place;
    place.h /= (float)SDL_max(json_object_size(self->rows), 1);
    place.y += place.h * (float)json_integer_value(json_object_get(self->rows, text_in(marker, "name")));
    return place;
}

static json_t *marker_under_pointer(const lane *self, grip *out) {
    const ui_point pointer = self->area.pointer;
    json_t *found = NULL;
    float least = INFINITY, distance;
    FOR_LIST (marker, self->area.is_hovered ? self->markers : NULL) {
        const ui_rect row = row_of(self, marker);
        const grip part = grip_at(self->along, span_of(marker), pointer.x, &distance);
        if (!part || distance > least || pointer.y < row.y || pointer.y >= row.y + row.h) continue;
        least = distance;
        found = marker;
        *out = part;
    }
    return found;
}

static void draw_bar(ui_rect row, float left, float right, ui_color color, const char *name) {
    const float em = ui_em();
    ui_fill((ui_rect){left, row.y + 1, fmaxf(right - left, 2), row.h - 2}, (color & ~0xFFU) | 0xB0, 0.2f * em);
    if (row.h >= em)
        ui_label_within((ui_rect){left + 0.3f * em, row.y, right - left - 0.5f * em, row.h}, UI_TEXT, name);
}

static void draw_marker(const lane *self, const json_t *marker, span bar, bool is_chosen) {
    const ruler along = self->along;
    const ui_rect row = row_of(self, marker);
    const char *name = text_in(marker, "name");
    const float left = ruler_place(along, bar.from), right = ruler_place(along, bar.to), em = ui_em();
    const ui_color color = is_chosen ? UI_SELECTED : json_object_size(self->rows) ? CONTACT_COLOR : WINDOW_COLOR;
    if (marker_is_moment(marker)) {
        const float width = ui_text_width(name) + 0.6f * em;
        const float x = left + width < row.x + row.w ? left + 0.6f * em : left - width;
        ui_diamond((ui_point){left + 0.5f, row.y + row.h / 2}, 0.42f * em, is_chosen ? UI_SELECTED : UI_TEXT);
        ui_label_within((ui_rect){x, row.y, width, row.h}, is_chosen ? UI_SELECTED : UI_TEXT, name);
        return;
    }
    draw_bar(row, left, bar.to < bar.from ? along.left + along.width : right, color, name);
    if (bar.to < bar.from) draw_bar(row, along.left, right, color, name);
}

static void handle_press(viewer *self, const lane *of) {
    grip part = GRIP_NONE;
    const json_t *under = marker_under_pointer(of, &part);
    if (part == GRIP_START || part == GRIP_END) ui_point_sideways();
    if (under) ui_tooltip(text_in(under, "name"));
    if (!of->area.was_pressed) return;
    self->held = part;
    self->pressed_at = of->area.pointer.x;
    action_choose_marker(self, of->key, under);
    if (!under) action_stop_at(self, ruler_time(of->along, of->area.pointer.x, NULL, 0));
    if (of->area.was_double_clicked)
        dialog_open(self, under ? DIALOG_RENAME_MARKER : strcmp(of->key, "events") ? DIALOG_CONTACT : DIALOG_EVENT);
}

static void draw_markers(viewer *self, const char *key, float height, ruler along) {
    const lane own = {key, along, ui_reserve(key, ui_width_left(), height), editing_markers(self, key), json_object()};
    const bool are_contacts = strcmp(key, "contacts") == 0;
    FOR_LIST (marker, are_contacts ? own.markers : NULL)
        json_object_set_new(own.rows, text_in(marker, "name"), json_null());
    /* By name, so that a foot keeps its row when its contact is dragged past the other's. */
    for (void *at = json_object_iter(own.rows); at; at = json_object_iter_next(own.rows, at)) {
        int row = 0;
        for (void *other = json_object_iter(own.rows); other; other = json_object_iter_next(own.rows, other))
            row += strcmp(json_object_iter_key(other), json_object_iter_key(at)) < 0;
        json_object_iter_set_new(own.rows, at, json_integer(row));
    }
    handle_press(self, &own);
    draw_well(own.area.place, json_array_size(own.markers) ? "" : are_contacts ? "no contacts" : "no events (K)");

    const bool has_chosen = self->marked.marker && strcmp(self->marked.key, key) == 0;
    const json_t *chosen =
        has_chosen ? json_array_get(own.markers, markers_find(own.markers, self->marked.marker)) : NULL;
    if (has_chosen && !chosen) action_choose_marker(self, NULL, NULL); /* as after an undo */
    FOR_LIST (marker, own.markers) {
        const bool is_dragged = marker == chosen && (own.area.is_held || own.area.was_released);
        const span before = span_of(marker),
                   bar = is_dragged ? dragged(self, along, before, own.area.pointer.x) : before;
        draw_marker(&own, marker, bar, marker == chosen);
        if (is_dragged) action_stop_at(self, self->held == GRIP_END ? bar.to : bar.from);
        if (own.area.was_released && !is_same_span(bar, before))
            editing_replace_marker(
                self, marker_create(text_in(marker, "name"), bar.from, marker_is_moment(marker) ? -1 : bar.to));
    }
    const ui_rect place = own.area.place;
    const float now = roundf(ruler_place(along, viewer_stage(self)->subject->seconds));
    ui_line((ui_point){now, place.y}, (ui_point){now, place.y + place.h - 1}, UI_ACCENT, 1);
    json_decref(own.markers);
    json_decref(own.rows);
}

void lanes_draw(viewer *self, stage *set, ruler along) {
    ui_spacing_begin(rounded(GAP));
    if (scene_clip(set->subject)) {
        draw_take(self, set->subject, along);
        draw_markers(self, "events", rounded(EVENTS_HEIGHT), along);
        draw_markers(self, "contacts", rounded(CONTACTS_HEIGHT), along);
    } else {
        tape_draw(&set->play, ui_reserve("graph", ui_width_left(), lanes_height() - rounded(GAP)).place, along);
    }
    ui_spacing_end();
}
