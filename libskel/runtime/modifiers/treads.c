/* Fits a shoe to stairs. The game tells only of heights, so the edge of a step is found by bisection. */
#include "modifiers/ground.h"

enum { BISECTIONS = 6 };

/* Where a tread ends, between a place along the shoe that is on it and one that is off it. */
static float edge_of(const feet *self, const leg *each, const subject *of, const shoe *at, ground_plane tread, float on,
                     float off) {
    for (int i = 0; i < BISECTIONS; i++) {
        ground_plane under;
        const float between = (on + off) / 2;
        find_ground(self, of, point_of(at, between), &under);
        *(is_step(each, tread, under) ? &off : &on) = between;
    }
    return (on + off) / 2;
}

foothold skel_fit_to_tread(const feet *self, const leg *each, const subject *of, const shoe *at,
                           const ground_plane ends[2]) {
    const float half = each->shoe_length / 2, edge = edge_of(self, each, of, at, ends[0], -half, half);
    const float most = most_fit * each->length;
    const bool end = half - fabsf(edge) > most ? ends[1].point.y > ends[0].point.y : edge < 0;
    const float tip = end ? half : -half;
    foothold fitted = {ends[end], glm_clamp(edge + tip, -most, most), true};

    /* On a tread that is shorter than itself, it had better overhang than be in the next riser. */
    ground_plane next;
    if (find_ground(self, of, point_of(at, tip + fitted.shift), &next) && is_step(each, fitted.ground, next) &&
        next.point.y > fitted.ground.point.y)
        fitted.shift = edge_of(self, each, of, at, fitted.ground, tip, tip + fitted.shift) - tip;
    return fitted;
}
