/* The game's ground, as planes in a character's model space. */
#ifndef SKEL_MODIFIERS_GROUND_H
#define SKEL_MODIFIERS_GROUND_H

#include "modifiers/modify.h"

typedef struct ground_plane {
    vec3s point, normal; /* the normal is a unit */
} ground_plane;

/* The cosine of the steepest slope that a foot lies along. Anything steeper is the edge of a step. */
#define STEEPEST_GROUND 0.5f

/* And that of the steepest that counts as level. */
#define LEVEL_GROUND 0.999f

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

/* Two planes that meet between their points are a bend in the ground, and no step. */
static inline bool is_step(const leg *each, ground_plane a, ground_plane b) {
    const float at_a = height_on(b, a.point) - a.point.y, at_b = b.point.y - height_on(a, b.point);
    const float least = 0.04f * each->length;
    return glm_min(at_a, at_b) > least || glm_max(at_a, at_b) < -least;
}

/* How far a shoe is moved to fit a tread, in lengths of its leg. */
static const float most_fit = 0.3f;

/* A shoe as it would lie flat. */
typedef struct shoe {
    vec3s middle;
    vec3s ahead; /* a level unit */
} shoe;

typedef struct foothold {
    ground_plane ground;
    float shift; /* how far ahead the shoe must go for it */
    bool is_found;
} foothold;

static inline vec3s point_of(const shoe *of, float ahead) {
    return moved(of->middle, of->ahead, ahead);
}

/* Of a shoe whose back and front are on either side of a step. It goes wholly behind the edge or wholly beyond it,
 * whichever is nearer. One that is too long for either overhangs the higher tread (treads.c). */
foothold skel_fit_to_tread(const feet *self, const leg *each, const subject *of, const shoe *at,
                           const ground_plane ends[2]);

/* The higher of the grounds under a shoe's ends, so that it stands on a step that it overlaps, unless it may shift. */
static inline foothold place_shoe(const feet *self, const leg *each, const subject *of, const shoe *at,
                                  bool may_shift) {
    ground_plane ends[2];
    const bool has_back = find_ground(self, of, point_of(at, -each->shoe_length / 2), &ends[0]);
    const bool has_front = find_ground(self, of, point_of(at, each->shoe_length / 2), &ends[1]);
    if (may_shift && has_back && has_front && is_step(each, ends[0], ends[1]))
        return skel_fit_to_tread(self, each, of, at, ends);
    const int higher = has_front && (!has_back || height_on(ends[1], at->middle) > height_on(ends[0], at->middle));
    return (foothold){ends[higher], 0, has_back || has_front};
}

#endif
