/* The path that motion matching follows: a point whose velocity and heading go after the stick's on critically damped
 * springs. It is kept as the character sees it, so it comes along when the game moves the character. */
#ifndef SKEL_STEERING_H
#define SKEL_STEERING_H

#include "graph/ground.h"
#include "maths.h"

#include <stdbool.h>

/* Each pair is X and Z. */
typedef struct steering {
    float place[2], velocity[2], acceleration[2];
    float yaw, yaw_rate;
} steering;

typedef struct stick {
    double velocity[2], yaw;
    bool has_yaw; /* if not, a turn that is under way dies away */
} stick;

static inline ground_frame velocity_of(const steering *path) {
    return (ground_frame){path->velocity[0], 0, path->velocity[1], 0};
}

/* A value on such a spring is (a + b t) e^(-k t) from its goal, where a is its gap at first and b = rate + k a. Returns
 * the integral of that gap, (a / k + b / k^2) (1 - e^(-k t)) - b t e^(-k t) / k. From rest, it tends to 2 a / k: the
 * value trails its goal by 2 / k seconds. */
static inline double spring_step(float *value, float *rate, double goal, double k, double t) {
    const double a = *value - goal, b = *rate + k * a, decay = exp(-k * t);
    *value = (float)(goal + (a + b * t) * decay);
    *rate = (float)((*rate - k * b * t) * decay);
    return (a / k + b / (k * k)) * (1 - decay) - b * t * decay / k;
}

static inline steering steering_after(steering path, const stick *goal, float lag_seconds, float seconds) {
    const double k = 2.0 / lag_seconds;
    for (int i = 0; i < 2; i++)
        path.place[i] += (float)(goal->velocity[i] * seconds +
                                 spring_step(&path.velocity[i], &path.acceleration[i], goal->velocity[i], k, seconds));
    spring_step(&path.yaw, &path.yaw_rate,
                path.yaw + (goal->has_yaw ? remainder(goal->yaw - path.yaw, FULL_TURN) : path.yaw_rate / k), k,
                seconds);
    return path;
}

/* As the character sees it after it has made a move. */
static inline steering steering_seen_after(steering path, ground_frame move) {
    const double cosine = cos(move.yaw), sine = sin(move.yaw);
    path.place[0] = (float)(path.place[0] - move.x);
    path.place[1] = (float)(path.place[1] - move.z);
    float *const vectors[] = {path.place, path.velocity, path.acceleration};
    for (int i = 0; i < 3; i++) {
        const double x = vectors[i][0], z = vectors[i][1];
        vectors[i][0] = snapped_to_zero((float)(cosine * x - sine * z));
        vectors[i][1] = snapped_to_zero((float)(cosine * z + sine * x));
    }
    path.yaw = snapped_to_zero((float)remainder(path.yaw - move.yaw, FULL_TURN));
    path.yaw_rate = snapped_to_zero(path.yaw_rate);
    return path;
}

#endif
