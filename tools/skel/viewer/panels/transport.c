/* The bottom panel: the timeline, and the buttons that play it. */
#include "base/allocate.h"
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/timeline.h"

void time_scale_draw(ruler along, float start, ui_rect place) {
    const float em = ui_em(), interval = ruler_interval(along, 5 * em);
    const int digits = (int)glm_clamp(ceilf(-log10f(interval) - 0.01f), 0, 6);
    const double first = ceil((double)start / interval * 5 - 1e-3);
    for (int i = 0; i < (int)along.width; i++) {
        const double time = (first + i) * interval / 5;
        const float x = roundf(ruler_place(along, (float)(time - start)));
        if (!(x <= along.left + along.width + 1)) break;
        const bool is_numbered = fmod(first + i, 5) == 0;
        ui_line((ui_point){x, place.y + (is_numbered ? 0.2f : 1.2f) * em}, (ui_point){x, place.y + 1.5f * em}, UI_FAINT,
                1);
        char label[48];
        snprintf(label, sizeof label, "%.*f", digits, time + 0.0);
        if (is_numbered && x + ui_text_width(label) + 0.5f * em < place.x + place.w)
            ui_label((ui_point){x + 0.3f * em, place.y + 0.15f * em}, UI_DIM, label);
    }
}

static void draw_keys(ruler along, const float *times, int count, float y, ui_color color) {
    /* Keys that are close together shrink, and of those within a pixel one is drawn. */
    const float r = glm_clamp(0.45f * along.width / (float)count, 0.1f * ui_em(), 0.3f * ui_em());
    float last = -INFINITY;
    for (int i = 0; i < count; i++) {
        const float x = ruler_place(along, times[i]) + 0.5f;
        if (x - last < 1) continue;
        ui_diamond((ui_point){x, y}, r, color);
        last = x;
    }
}

static void draw_timeline(viewer *self, stage *set, ruler along) {
    const scene *subject = set->subject;
    const float em = ui_em();
    const ui_area area = ui_reserve("timeline", ui_width_left(), roundf(2.7f * em));
    const ui_rect place = area.place;
    const skel_keys keys = selected_keys(set);
    if (area.is_held) action_stop_at(self, ruler_time(along, area.pointer.x, &keys, 0.2f * em));

    const float now = roundf(ruler_place(along, subject->seconds)), middle = place.y + 2.1f * em;
    ui_fill(place, UI_WELL, 0.25f * em);
    ui_fill((ui_rect){place.x, place.y, now - place.x, place.h}, 0x4C9EEB22, 0.25f * em);
    if (along.duration > 0) time_scale_draw(along, scene_start(subject), place);
    draw_keys(along, keys.times, keys.count, middle, UI_SELECTED);
    draw_keys(along, keys.flips, keys.flip_count, middle, UI_ERROR);
    ui_line((ui_point){now, place.y}, (ui_point){now, place.y + place.h - 1}, UI_ACCENT, 2);
    ui_triangle((ui_point){now - 0.35f * em, place.y}, (ui_point){now + 0.35f * em + 1, place.y},
                (ui_point){now + 0.5f, place.y + 0.5f * em}, UI_ACCENT);
}

/* `icon` is drawn from its characters: '<' and '>' are arrowheads, and '|' is a bar. */
static bool icon_button(const char *label, const char *icon, bool is_main) {
    const float em = ui_em(), half = 0.33f * em, head = roundf(0.55f * em), bar = roundf(0.2f * em);
    const ui_area button = ui_reserve(label, (is_main ? 3.0f : 1.9f) * em, 0);
    ui_tooltip(label);
    ui_fill(button.place, is_main ? UI_CHOSEN : button.is_hovered ? UI_FAINT : UI_BUTTON, 0.25f * em);
    float width = 0;
    for (const char *part = icon; *part; part++) width += *part == '<' || *part == '>' ? head : bar;
    float x = roundf(button.place.x + (button.place.w - width) / 2);
    const float y = button.place.y + button.place.h / 2;
    for (const char *part = icon; *part; part++) {
        const float next = x + (*part == '<' || *part == '>' ? head : bar);
        if (*part == '|') ui_fill((ui_rect){x, y - half, bar, 2 * half}, UI_TEXT, 0);
        if (*part == '>') ui_triangle((ui_point){x, y - half}, (ui_point){next, y}, (ui_point){x, y + half}, UI_TEXT);
        if (*part == '<')
            ui_triangle((ui_point){next, y - half}, (ui_point){next, y + half}, (ui_point){x, y}, UI_TEXT);
        x = next;
    }
    ui_beside(0);
    return button.was_clicked;
}

static void draw_buttons(viewer *self, playback *play) {
    const char *go = play->controls.is_reversed ? "<" : ">";
    if (icon_button("Start (Home)", "|<<", false)) action_stop_at(self, 0);
    if (icon_button("Previous frame (Left)", "< |", false)) playback_step(play, -1);
    if (icon_button("Play or pause (Space)", play->controls.is_paused ? go : "| |", true)) playback_toggle(play);
    if (icon_button("Next frame (Right)", "| >", false)) playback_step(play, 1);
    if (icon_button("End (End)", ">>|", false)) action_stop_at(self, scene_duration(play->subject));
}

static void draw_modes(playback *play) {
    playback_controls *controls = &play->controls;
    char speed[32];
    snprintf(speed, sizeof speed, "%.3g×", (double)controls->speed);
    ui_rect place = ui_reserve("speed", 3.5f * ui_em(), 0).place;
    ui_label((ui_point){place.x + place.w - ui_text_width(speed), place.y + (place.h - ui_em()) / 2}, UI_TEXT, speed);
    ui_beside(0);
    ui_next_width(6.5f * ui_em());
    bool changed = ui_slider("##speed", &controls->speed, 0.0625f, 4, "", true);
    ui_tooltip("Speed ([ and ])");
    if (fabsf(controls->speed - 1) < 0.06f) controls->speed = 1;
    ui_beside(0);
    if (ui_button("Reverse", 0, controls->is_reversed)) {
        controls->is_reversed = !controls->is_reversed;
        changed = true;
    }
    ui_beside(0);
    int repeat = (int)controls->repeat;
    ui_next_width(-1);
    changed |= ui_segments("repeat", &repeat, repeat_names, COUNT_OF(repeat_names));
    controls->repeat = (skel_repeat)repeat;
    if (changed) playback_apply(play);
}

static void draw_large_plot(viewer *self, const scene *subject, ruler along) {
    const float em = ui_em(), top = self->picture.h;
    ui_point pointer;
    if (ui_splitter("height", (ui_rect){along.left, top, along.width, roundf(0.4f * em)}, &pointer))
        self->plot.large_ems = fmaxf((self->plot.height + top - pointer.y) / em, 5);
    ui_spacing_begin(0);
    const ui_area area = ui_reserve("plot", ui_width_left(), self->plot.height);
    ui_spacing_end();
    const ui_area above = {.place = {area.place.x, area.place.y, area.place.w, area.place.h - 0.2f * em},
                           .pointer = area.pointer,
                           .is_held = area.is_held};
    if (subject->selected == SKEL_NONE || along.duration == 0) {
        ui_label_within(area.place, UI_DIM, "Select a joint to see its curves here. U closes this.");
        return;
    }
    plot_update(self);
    plot_draw(self, above, along);
}

void transport_draw(viewer *self, stage *set) {
    const scene *subject = set->subject;
    const float em = ui_em(), width = ui_width_left();
    const float rate = playback_frame_rate(&set->play);
    const ruler along = {ui_left() + 0.6f * em, width - 1.2f * em, scene_duration(subject), rate};
    if (self->plot.height > 0) draw_large_plot(self, subject, along);
    lanes_draw(self, set, along);
    draw_timeline(self, set, along);
    draw_buttons(self, &set->play);
    char time[128];
    snprintf(time, sizeof time, "%.3f s    frame %.0f of %.0f at %.4g fps",
             (double)(scene_start(subject) + subject->seconds), (double)(subject->seconds * rate),
             (double)(scene_duration(subject) * rate), (double)rate);
    const ui_rect place = ui_reserve("time", em, 0).place;
    ui_label((ui_point){place.x + 0.5f * em, place.y + (place.h - em) / 2}, UI_TEXT, time);
    if (width < 61 * em) return;
    ui_beside(width - 27.5f * em);
    draw_modes(&set->play);
}
