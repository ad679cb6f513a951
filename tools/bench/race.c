#include "race.h"

#include <math.h>
#include <time.h>

double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void race_run(const race *contest, double seconds, double fastest[MAX_SIDES]) {
    double end = now_ns() + seconds * 1e9;
    for (int round = 0; round < 3 || now_ns() < end; round++) {
        for (int side = 0; side < MAX_SIDES; side++) {
            for (int i = 0; contest->entered[side] && i < contest->passes_per_turn; i++) {
                int pass = round * contest->passes_per_turn + i;
                double ns = contest->run(contest->context, side, pass);
                if (pass == 0 || ns < fastest[side]) fastest[side] = ns;
            }
        }
    }
}

json_t *race_figures(const race *contest, const char *const *names, const double fastest[MAX_SIDES]) {
    json_t *peers = json_object(), *figures = json_pack("{sf so}", "ns", fastest[0], "peers", peers);
    double best = INFINITY;
    for (int side = 1; side < MAX_SIDES; side++) {
        if (!contest->entered[side]) continue;
        json_object_set_new(peers, names[side], json_real(fastest[side]));
        best = fmin(best, fastest[side]);
    }
    if (isfinite(best)) json_object_set_new(figures, "ratio", json_real(best / fastest[0]));
    return figures;
}
