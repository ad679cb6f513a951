/* Times the sides of a comparison in turns, so that they share whatever else the machine is doing. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "bench.h"

typedef struct race {
    bool entered[MAX_SIDES];
    int passes_per_turn; /* with more than one, a side also runs with the caches as it left them itself */

    /* Does pass number `pass`, which is the same work for every side, and returns its nanoseconds per unit. */
    double (*run)(void *context, int side, int pass);
    void *context;
} race;

double now_ns(void);

/* Goes round for `seconds`, and at least three times. Writes the fastest pass of each side that is entered. */
void race_run(const race *contest, double seconds, double fastest[MAX_SIDES]);

/* "ns" and "peers" as in a case's JSON, and the best peer's time over libskel's. `names` has one for each side. */
json_t *race_figures(const race *contest, const char *const *names, const double fastest[MAX_SIDES]);

#endif
