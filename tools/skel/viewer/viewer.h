/* The interactive side of `skel view`: what its controls and panels share. */
#ifndef SKEL_TOOL_VIEWER_H
#define SKEL_TOOL_VIEWER_H

#include "comparing.h"
#include "dialog.h"
#include "findings.h"
#include "graph/driving.h"
#include "shelf.h"
#include "stage/window.h"
#include "ui/ui.h"

/* ImGui lays out a frame by what it measured in the one before. */
enum { SETTLING_FRAMES = 3 };

typedef enum side_tab { TAB_CLIP, TAB_MODEL, TAB_GRAPH, TAB_DISPLAY, TAB_SELECTION, TAB_WARNINGS, TAB_COUNT } side_tab;

/* The parts of a bar on the timeline. */
typedef enum grip { GRIP_NONE, GRIP_START, GRIP_END, GRIP_WHOLE } grip;

/* An event, window or contact of the present clip. */
typedef struct chosen_marker {
    json_t *marker; /* NULL if there is none */
    const char *key;
} chosen_marker;

typedef struct plot_choices {
    int part; /* a curve_part */
    bool is_in_world, hides_axis[3];
    bool is_large;
    float large_ems, height; /* as asked for; and as there is room above the timeline, or 0 */
} plot_choices;

typedef struct viewer {
    SDL_Window *handle;
    settings *chosen;
    shelf *models;

    ui_rect picture; /* where the stage is */
    bool hides_panels, shows_help;
    int frames_until_screenshot; /* 0 if none is wanted */
    int tab, body_part;
    plot_choices plot;
    comparison compared;
    finding found, revealed_finding; /* the second is where their lists were last scrolled to */
    float left_ems, clip_share;      /* the left panel's width, and the share of its height that the clips take */
    dialog asking;
    driver steering;
    bool has_sought_gamepads;

    char clip_filter[128];
    json_t *chosen_clips; /* whose names are its keys; empty if only the present one is */
    chosen_marker marked;
    grip held;        /* of the bar that is being dragged */
    float pressed_at; /* where on the timeline */

    char *notice; /* a passing word over the picture, or NULL */
    Uint64 notice_ends;

    Uint32 held_buttons; /* that went down on the picture */
    float dragged;       /* how far, since then */
} viewer;

/* Runs until the user quits, or the first load fails. */
exit_status viewer_run(const window *shown, shelf *models);

/* Takes `text`, which may be NULL. */
void viewer_notice(viewer *self, char *text);

/* NULL while there is no model. */
static inline stage *viewer_stage(const viewer *self) {
    return self->models->shown ? &self->models->shown->set : NULL;
}

#endif
