/* Which moments `skel render` draws, and what its files are called. */
#ifndef SKEL_TOOL_FILM_H
#define SKEL_TOOL_FILM_H

#include "options/settings.h"

enum { MOST_FRAMES = 10000 };

typedef enum film_kind { FILM_STILL, FILM_FRAMES, FILM_SHEET, FILM_ANIMATION } film_kind;

typedef struct film {
    film_kind kind;
    int frame_count;  /* more than MOST_FRAMES if there would be too many */
    double seconds;   /* for which it plays */
    double frame_gap; /* in seconds */
    bool holds_pose;  /* only the turntable moves */
} film;

/* Whether a file of that name holds many frames. */
bool is_animation(const char *path);

/* `duration` is the clip's. */
film film_plan(const settings *chosen, float duration);

/* The file of one of numbered frames, for the caller to free. The number, from 1, goes in place of the last run of '#'
 * or of a "%04d" in the name, or else before the extension. */
char *film_frame_path(const char *pattern, int frame);

#endif
