#include "film.h"

#include "base/paths.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A turntable goes round in as many whole loops as last about this long. */
static const double TURN_SECONDS = 4;

/* In frames a second. Browsers play a faster GIF at 10. */
static const double FASTEST_GIF = 50;

typedef struct number_place {
    const char *start, *end; /* NULL if the name has none */
    int digits;
} number_place;

static number_place find_number(const char *path) {
    number_place found = {0};
    for (const char *at = basename(path); *at; at++) {
        const size_t hashes = strspn(at, "#"), digits = *at == '%' ? strspn(at + 1, "0123456789") : 0;
        if (hashes)
            found = (number_place){at, at + hashes, (int)hashes};
        else if (*at == '%' && digits <= 2 && at[1 + digits] == 'd')
            found = (number_place){at, at + 2 + digits, (int)strtol(at + 1, NULL, 10)};
        if (found.start == at) at = found.end - 1;
    }
    return found;
}

char *film_frame_path(const char *pattern, int frame) {
    const number_place place = find_number(pattern);
    if (place.start)
        return text_format("%.*s%0*d%s", (int)(place.start - pattern), pattern, place.digits, frame + 1, place.end);
    const char *dot = strrchr(pattern, '.');
    return text_format("%.*s-%04d%s", (int)(dot - pattern), pattern, frame + 1, dot);
}

bool is_animation(const char *path) {
    return has_extension(path, ".webp") || has_extension(path, ".gif") || has_extension(path, ".mp4");
}

static film_kind kind_of(const settings *chosen) {
    if (is_animation(chosen->output)) return FILM_ANIMATION;
    if (chosen->sheet_columns) return FILM_SHEET;
    /* In a folder, outputs are named after models, whose names mean nothing. */
    const bool is_numbered = !chosen->is_folder && find_number(chosen->output).start;
    return is_numbered || chosen->frames || chosen->turntable ? FILM_FRAMES : FILM_STILL;
}

film film_plan(const settings *chosen, float duration) {
    film plan = {.kind = kind_of(chosen), .frame_count = 1, .seconds = duration};
    plan.holds_pose = plan.kind == FILM_STILL || duration == 0 || (chosen->turntable && isfinite(chosen->time));
    if (chosen->turntable && plan.holds_pose)
        plan.seconds = TURN_SECONDS;
    else if (chosen->turntable && plan.kind != FILM_SHEET)
        plan.seconds *= fmax(round(TURN_SECONDS / duration), 1);

    const double rate = fmin(chosen->frames_per_second, has_extension(chosen->output, ".gif") ? FASTEST_GIF : INFINITY);
    if (plan.kind == FILM_SHEET)
        plan.frame_count = chosen->sheet_columns * chosen->sheet_rows;
    else if (chosen->frames)
        plan.frame_count = chosen->frames;
    else if (plan.kind != FILM_STILL)
        plan.frame_count = (int)fmin(fmax(round(plan.seconds * rate), 1), MOST_FRAMES + 1);

    /* A sheet shows the clip's end. Frames leave it out, so that they loop. */
    plan.frame_gap = plan.seconds / (plan.kind == FILM_SHEET ? fmax(plan.frame_count - 1, 1) : plan.frame_count);
    return plan;
}
