#include "player/voice.h"

#include <math.h>

bool skel_points_are_sound(const skel_blend_point *points, int count, const skel_skeleton *skeleton) {
    for (int i = 0; i < count; i++) {
        const skel_blend_point *point = &points[i];
        if (!skel_clip_fits(point->clip, skeleton)) return false;
        if (!isfinite(point->position) || !(point->phase >= 0 && point->phase <= 1)) return false;
        if (i > 0 && point->position <= point[-1].position) return false;
        if (skel_clip_is_additive(point->clip) != skel_clip_is_additive(points[0].clip)) return false;
    }
    return true;
}

void skel_voice_tune(voice *self, const skel_skeleton *skeleton) {
    self->first = 0;
    self->share = self->duration = 0;
    while (self->first + 1 < self->point_count && self->points[self->first + 1].position <= self->position)
        self->first++;

    const skel_blend_point *low = &self->points[self->first], *high = low + 1;
    if (self->point_count) self->duration = low->clip->duration;
    if (self->first + 1 < self->point_count && self->position > low->position) {
        self->share = (float)(((double)self->position - low->position) / ((double)high->position - low->position));
        /* A clip of one key has no pace to give. */
        const float other = high->clip->duration;
        if (other > 0) self->duration += (self->duration > 0 ? self->share : 1) * (other - self->duration);
    }
    self->ticks_per_second = self->duration > 0 ? (double)LAP * self->speed / self->duration : 0;

    self->replaces_all = self->point_count && !skel_clip_is_additive(low->clip);
    for (int i = 0; i < self->point_count; i++)
        self->replaces_all &= self->points[i].clip->track_count == skeleton->tracks.count;
}
