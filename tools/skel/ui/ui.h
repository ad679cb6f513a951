/* The Dear ImGui widgets that the command uses, for C. Places and sizes are in the window's units, from its top left.
 *
 * A `label` is the program's own and must be unique within its panel. A `text` may come from a file: it is shown as it
 * is, in any script that the system has a font for. */
#ifndef SKEL_TOOL_UI_H
#define SKEL_TOOL_UI_H

#include <skel/base.h>

#include <SDL.h>

SKEL_BEGIN_C

typedef SDL_FPoint ui_point;
typedef SDL_FRect ui_rect;

static inline bool ui_rect_has(ui_rect place, ui_point point) {
    return point.x >= place.x && point.x < place.x + place.w && point.y >= place.y && point.y < place.y + place.h;
}

typedef uint32_t ui_color; /* 0xRRGGBBAA, in sRGB */
#define UI_TEXT 0xE4E7ECFFU
#define UI_DIM 0x939BA8FFU
#define UI_FAINT 0x4A505BFFU
#define UI_WELL 0x17191DFFU
#define UI_PANEL 0x22252BFFU
#define UI_BUTTON 0x353A44FFU
#define UI_CHOSEN 0x2F6299FFU
#define UI_ACCENT 0x4C9EEBFFU
#define UI_SELECTED 0xFFB13DFFU
#define UI_WARNING 0xF2C94CFFU
#define UI_ERROR 0xFF7B72FFU
#define UI_AXIS(i) ((i) == 0 ? 0xF2555AFFU : (i) == 1 ? 0x7BD148FFU : 0x4C8DFFFFU)

/* ---- Frames ---- */

/* Needs a current context. `window` is NULL for drawing with no input. `scale` enlarges everything. */
void ui_open(SDL_Window *window, float scale);
void ui_close(void);

/* False for an event that has to wait for the next frame, because this one would lose a click or a key to it. */
bool ui_event(const SDL_Event *event);
bool ui_has_pointer(void);
bool ui_has_keyboard(void);
bool ui_is_held(SDL_Keymod modifier); /* as of the last event that was taken */

/* `density` is pixels per unit. ui_end draws on the framebuffer that is bound. */
void ui_begin(float width, float height, float density);
void ui_end(void);

/* Makes sure that a text's characters can be drawn from the next frame on. Every widget does so by itself. */
void ui_learn(const char *text);

/* The height of a line of text, by which everything else is measured. */
float ui_em(void);
float ui_text_width(const char *text);

/* ---- Layout ---- */

/* A docked panel fills `place`. A floating one is as high as its contents, with the point `anchor` of its height, from
 * 0 to 1, at place.y. */
void ui_panel_begin(const char *label, ui_rect place);
void ui_floating_begin(const char *label, ui_rect place, float anchor);
void ui_panel_end(void);

/* A panel in the middle of the window, which dims all else and takes the mouse and the keyboard. */
void ui_dialog_begin(float width, float height);
void ui_dialog_end(void);

/* The labels in between need only differ from one another. */
void ui_scope_begin(int number);
void ui_scope_end(void);

/* The widgets in between are dimmed and deaf unless `is_enabled`. */
void ui_enable_begin(bool is_enabled);
void ui_enable_end(void);

/* A part of a panel that scrolls by itself. A height of 0 takes what is left. */
void ui_list_begin(const char *label, float height);
void ui_list_end(void);
void ui_scroll_to_top(void);

/* The rest of a panel, which looks the same but scrolls by itself. */
void ui_page_begin(const char *label);
void ui_page_end(void);

/* Calls `row` for those of `count` equally high rows that show, after scrolling to `reveal` unless it is SKEL_NONE. */
void ui_rows(int count, int reveal, void (*row)(void *user, int index), void *user);
float ui_row_height(void);

/* The widgets in between have that much room below them. */
void ui_spacing_begin(float gap);
void ui_spacing_end(void);

/* Puts the next widget on the same line: `x` from the panel's left, or just after the last for 0. */
void ui_beside(float x);
void ui_next_width(float width);
float ui_left(void); /* where the next widget starts, in the window */
float ui_width_left(void);
float ui_height_left(void);

/* The width of each of `count` widgets that share the rest of the line. */
float ui_width_shared(int count);

/* ---- Widgets; those that return a bool say whether the user has just changed or pressed them ---- */

void ui_heading(const char *label);
void ui_text(ui_color color, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ui_name(ui_color color, const char *text); /* on one line, without its middle if it is too long */
void ui_paragraph(ui_color color, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ui_caption(const char *text); /* with the next widget beside it */
void ui_tooltip(const char *text); /* for the last widget */
void ui_progress(float fraction);

bool ui_button(const char *label, float width, bool is_on);
bool ui_checkbox(const char *label, bool *value);
bool ui_slider(const char *label, float *value, float low, float high, const char *format, bool logarithmic);
bool ui_field(const char *label, const char *hint, char *buffer, size_t size);
bool ui_number(const char *label, float *value, const char *format); /* which counts once Enter is pressed */
void ui_focus(const char *label); /* gives that field the keyboard; the label must last */
bool ui_was_entered(void);        /* the last text field, with the Enter key */

/* One of `count` choices, as a row of buttons or as a list that drops down. */
bool ui_segments(const char *label, int *choice, const char *const *labels, int count);
bool ui_dropdown(const char *label, int *choice, const char *const *texts, int count);

typedef enum ui_branch { UI_LEAF, UI_CLOSED, UI_OPEN } ui_branch;
typedef enum ui_click { UI_NO_CLICK, UI_CLICK, UI_CLICK_ON_BRANCH } ui_click;

typedef struct ui_item {
    const char *text, *note; /* the note, at the right, may be NULL */
    ui_color color;
    bool is_selected;
    float indent;
    ui_branch branch; /* its arrow is drawn left of the text, in the indent */
} ui_item;

ui_click ui_row(const ui_item *item);

/* Room for a widget that the caller draws. */
typedef struct ui_area {
    ui_rect place;
    ui_point pointer;
    bool is_hovered, is_held, was_clicked;
    bool was_pressed, was_released, was_double_clicked;
} ui_area;

ui_area ui_reserve(const char *label, float width, float height);

/* Of the last widget. */
ui_area ui_last_area(void);

/* An edge between two parts of a panel, at `place`. It takes no room, and returns whether it is being dragged. */
bool ui_splitter(const char *label, ui_rect place, ui_point *pointer);

/* Shows that what is under the pointer can be dragged to the sides. */
void ui_point_sideways(void);

/* ---- Drawing: in the present panel, or outside any, under them all ---- */

void ui_line(ui_point from, ui_point to, ui_color color, float thickness);
void ui_path(const ui_point *points, int count, ui_color color, float thickness);
void ui_diamond(ui_point center, float radius, ui_color color);
void ui_disc(ui_point center, float radius, ui_color color);
void ui_fill(ui_rect place, ui_color color, float rounding);
void ui_triangle(ui_point a, ui_point b, ui_point c, ui_color color);
void ui_label(ui_point top_left, ui_color color, const char *text);

/* The same in the middle of `place`'s height, cut off at its sides. */
void ui_label_within(ui_rect place, ui_color color, const char *text);

SKEL_END_C

#endif
