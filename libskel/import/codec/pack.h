/* The last step of encoding: the numbers of a sheet that move become a bundle, in as few bits as they are allowed. */
#ifndef SKEL_PACK_H
#define SKEL_PACK_H

#include "codec/constants.h"
#include "codec/sheets.h"

typedef enum packing {
    PACK_QUICK,   /* in whole bytes, with every number within what it is allowed */
    PACK_BOUNDED, /* the same, to the bit */
    PACK_SMALL,   /* with what is allowed as only an aim, so that the result must be measured */
    PACK_COMPACT  /* the same, with waves where they save enough */
} packing;

typedef struct pack_job {
    packing how;
    uint32_t joint_count;
    float clip_start;
    float timing_error; /* how far things may move for frames to be made even, in metres */
} pack_job;

/* Appends the bundle, unless all numbers settle. The first two packings note each number's error. */
void pack_sheet(load *ld, const pack_job *job, const sheet *from, bundle_list *out, pose_reach *reach);

#endif
