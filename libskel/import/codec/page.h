/* Encodes one page of a clip: within the lanes' cautious budgets, or as small as its measured error allows. */
#ifndef SKEL_PAGE_H
#define SKEL_PAGE_H

#include "codec/measure.h"
#include "codec/pack.h"

/* A clip that is being encoded. */
typedef struct encoder {
    load *ld;
    const rig *joints;
    const doc_clip *clip;
    lane_set set;
    bool searches, measures;
    double
        lead; /* the source's keys were rounded to floats, so its file may have each pose this much sooner or later */
    LIST(spline) splines; /* of the lanes that have keys */
    probe_list probes;
    pose_reader reader;
    bundle_list shared; /* the constants that all pages start from */
    pose_reach reach;
    float fixed_error; /* of the lanes that have no keys, which no measurement sees */
    float looseness;   /* at which the last page passed */
} encoder;

typedef struct page {
    constant_list constants;
    bundle_list frames; /* the bundles of all that moves */
    pose_reach reach;
    float error;
} page;

/* The splines have been fitted from `start` to `end`. */
page encode_page(encoder *work, float start, float end);

#endif
