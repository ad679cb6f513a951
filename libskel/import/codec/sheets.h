/* The second step of encoding: splines are gathered into sheets, each of which shares its frames. */
#ifndef SKEL_SHEETS_H
#define SKEL_SHEETS_H

#include "codec/spline.h"

typedef struct sheet {
    spline **splines; /* at least one; all of joints or all of tracks, and in one window */
    size_t count;
    bool of_tracks;
} sheet;

typedef LIST(sheet) sheet_list;

/* Reorders the splines, and gives those of each sheet the same frames. Lanes from `joint_count` on are tracks. */
sheet_list sheets_of(load *ld, spline **splines, size_t count, uint32_t joint_count);

static inline size_t sheet_frame_count(const sheet *of) {
    return of->splines[0]->frames.count;
}

static inline float sheet_time(const sheet *of, size_t frame) {
    return of->splines[0]->frames.items[frame].time;
}

#endif
