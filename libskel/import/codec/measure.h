/* Measures a page against the exact motion, in model space, at the corners of the box that each joint carries. */
#ifndef SKEL_MEASURE_H
#define SKEL_MEASURE_H

#include "codec/decode.h"
#include "codec/sheets.h"

/* A joint that can be off, since it or an ancestor moves. */
typedef struct probe {
    uint32_t joint;
    int32_t parent;    /* among the probes, or else SKEL_NONE */
    skel_matrix above; /* in that case, the parent's place in model space */
    spline *spline;    /* NULL if it does not move itself */
    skel_matrix local; /* in that case */
    box carried;
    float radius; /* of that box, from the joint */
} probe;

typedef LIST(probe) probe_list;

/* Parents first. The splines are those of the clip's lanes that have keys, in order. */
probe_list probes_of(load *ld, const lane_set *set, spline *splines, size_t spline_count);

typedef struct gauge {
    load *ld;
    const probe_list *probes;
    float clip_start;
    LIST(float) times;   /* none if measuring would take more than linear time */
    skel_matrix *exact;  /* at each time, of each probe */
    skel_matrix *played; /* at one time */
    size_t worst_time;   /* of the last measurement, where the next starts */
} gauge;

/* The exact poses are those `lead` seconds later. */
gauge gauge_of(load *ld, const probe_list *probes, const sheet_list *sheets, float clip_start, float start, float end,
               double lead);

/* The farthest that a corner is off in the reader's open page. It stops once that is above `enough`. */
float gauge_error(gauge *self, pose_reader *page, float enough);

#endif
