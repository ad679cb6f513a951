#include "timeline.h"

#include <math.h>

float ruler_place(ruler self, float seconds) {
    return self.left + (self.duration > 0 ? self.width * seconds / self.duration : 0);
}

float ruler_time(ruler self, float x, const skel_keys *keys, float reach) {
    if (x <= self.left || x >= self.left + self.width) return x <= self.left ? 0 : self.duration;
    float seconds = self.duration * (x - self.left) / self.width;
    if (self.rate > 0) seconds = fminf(roundf(seconds * self.rate) / self.rate, self.duration);
    for (int i = 0; keys && i < keys->count; i++) {
        const float distance = fabsf(ruler_place(self, keys->times[i]) - x);
        if (distance > reach) continue;
        reach = distance;
        seconds = keys->times[i];
    }
    return seconds;
}

float ruler_interval(ruler self, float room) {
    const float least = self.duration * room / self.width, power = powf(10, floorf(log10f(least)));
    return power * (least <= power ? 1.0f : least <= 2 * power ? 2.0f : least <= 5 * power ? 5.0f : 10.0f);
}

float next_key(const skel_keys *keys, float seconds, int direction) {
    for (int i = 0; i < keys->count; i++) {
        const float time = keys->times[direction > 0 ? i : keys->count - 1 - i];
        if (direction > 0 ? time > seconds : time < seconds) return time;
    }
    return seconds;
}
