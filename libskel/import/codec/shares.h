/* Shares an error out among the numbers of a page's joints, so that they take the fewest bits in all. */
#ifndef SKEL_SHARES_H
#define SKEL_SHARES_H

#include "codec/measure.h"

/* For each number of each probe, the error at which that of all together moves the worst probe by 1 m, as a root mean
 * square; 0 for a probe with no spline. Numbers that settle, by what they are allowed now, take no part. */
typedef float number_shares[NUMBERS];
number_shares *shares_of(load *ld, const probe_list *probes);

#endif
