/* The game's ground, as planes in a character's model space. */
#ifndef SKEL_MODIFIERS_GROUND_H
#define SKEL_MODIFIERS_GROUND_H

#include "modifiers/modify.h"

typedef struct ground_plane {
    vec3s point, normal; /* the normal is a unit */
} ground_plane;

/* The cosine of the steepest slope that a foot lies along. Anything steeper is the edge of a step. */
#define STEEPEST_GROUND 0.5f

static inline float height_on(ground_plane of, vec3s at) {
    return of.point.y - ((at.x - of.point.x) * of.normal.x + (at.z - of.point.z) * of.normal.z) / of.normal.y;
}

/* Away from the character, the reach grows by what a slope of 35 degrees climbs, up to twice itself. */
static inline float reach_at(const feet *self, vec3s at) {
    return self->reach + glm_min(0.7f * sqrtf(at.x * at.x + at.z * at.z), self->reach);
}

/* A height that is further than this from where it should be has been left behind. */
static inline bool is_near(const feet *self, float height, float wanted) {
    return fabsf(height - wanted) < 3 * self->reach;
}

/* The ground above or below a point of the floor. Returns false, and gives that floor, if there is none in reach. */
static inline bool find_ground(const feet *self, const subject *of, vec3s at, ground_plane *out) {
    *out = (ground_plane){ALONG(at.x, self->floor, at.z), GLMS_YUP};
    const vec3s in_world = point_by(of->world_from_model, out->point);
    const float reach = reach_at(self, at);
    skel_ground found = {0};
    if (!isfinite(in_world.x + in_world.y + in_world.z) ||
        !of->world->find_ground(of->user, in_world.raw, reach * of->scale, &found))
        return false;
    const vec3s rise = direction_by(&of->model_from_world, ALONG(0, found.height - in_world.y, 0));
    if (!(fabsf(rise.y) <= reach)) return false;
    const vec3s normal = direction(direction_by(&of->model_from_world, vector_of(found.normal)));
    out->point = glms_vec3_add(out->point, rise);
    if (normal.y >= STEEPEST_GROUND) out->normal = normal;
    return true;
}

#endif
