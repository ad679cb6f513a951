#include "fbx/slopes.h"

#include <math.h>

/* Kochanek and Bartels' spline: each slope is a mix of the two chords. Tension shortens both, bias favours one of them,
 * and continuity favours one on the way in and the other on the way out. At an end, one chord stands for both. */
static void solve_tcb(const float numbers[3], key_side *left, key_side *right) {
    const double tension = numbers[0], continuity = numbers[1], bias = numbers[2];
    const double share = (1 - tension) * (left->seconds > 0 && right->seconds > 0 ? 0.5 : 1);
    const double behind = share * (1 + bias) * left->chord, ahead = share * (1 - bias) * right->chord;
    left->slope = (1 - continuity) * behind + (1 + continuity) * ahead;
    right->slope = (1 + continuity) * behind + (1 - continuity) * ahead;
}

/* A bias pulls a slope towards the right chord if it is positive and the left if negative, all the way at 100. Past
 * 500 MotionBuilder adds a steepness of its own, so that a handle can stand upright between level keys. */
static double with_bias(double slope, double percent, const key_side *left, const key_side *right) {
    const bool has_both = left->seconds > 0 && right->seconds > 0;
    const double pull = fabs(percent) / 100, excess = fmax(pull - 5, 0);
    const double gap = has_both ? (percent > 0 ? right : left)->chord - slope : 0;
    return slope + pull * gap + copysign(40 * excess * excess, fabs(gap) > 1e-5 ? gap : percent);
}

/* A handle rises by slope * weight * seconds, and its neighbour lies chord * seconds higher. So it stays short of the
 * neighbour while the slope is within chord / weight, and has the chord's sign. */
static double without_overshoot(double slope, const key_side *side) {
    if (side->weight <= 0 || slope * side->chord <= 0) return 0;
    return copysign(fmin(fabs(slope), fabs(side->chord) / side->weight), slope);
}

static bool is_level(const key_side *side) {
    return side->seconds > 0 && side->chord == 0;
}

static double automatic_slope(uint32_t flags, double bias, const key_side *left, const key_side *right) {
    const double seconds = left->seconds + right->seconds;
    if (seconds == 0 || (flags & KEY_CLAMPED && (is_level(left) || is_level(right)))) return 0;
    /* The line from one neighbour to the other weights each chord by its time. */
    const double along = left->seconds / seconds;
    double slope = along * left->chord + (1 - along) * right->chord;
    if (!(flags & KEY_TIME_INDEPENDENT)) {
        /* Averaged with the opposite weighting, that gives the chords equal shares. */
        if (left->seconds > 0 && right->seconds > 0) slope = (left->chord + right->chord) / 2;
        if (bias != 0) slope = with_bias(slope, bias, left, right);
    }
    return flags & KEY_NO_OVERSHOOT ? without_overshoot(without_overshoot(slope, left), right) : slope;
}

void solve_slopes(uint32_t flags, const float numbers[3], key_side *left, key_side *right) {
    if (flags & KEY_TCB) {
        solve_tcb(numbers, left, right);
    } else if (!(flags & KEY_USER)) {
        /* In place of its slopes, an automatic key stores a bias for each side, the left one negated. */
        const double left_bias = -left->slope, right_bias = right->slope;
        right->slope = automatic_slope(flags, right_bias, left, right);
        left->slope = left_bias == right_bias ? right->slope : automatic_slope(flags, left_bias, left, right);
    }
}
