/* Finds the floor under a gait, and how fast it passes. */
#include "bake/gait.h"

/* How far above the floor a point may be when it is planted. Without skin, it may be an ankle. */
static const float most_clearance = 0.07f, most_bare_clearance = 0.16f;

/* The slowest gait, and how far apart the ends of a loop may be. */
static const float least_pace = 0.12f, loop_gap = 0.12f;

/* The seconds that a gait in place may lack between its end and its start. */
static const float longest_seam = 0.07f;

/* ---- Statistics ---- */

typedef LIST(float) float_list;

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The mean of the values between two quantiles, or 0. It sorts the items, and empties the list. */
static float trimmed_mean(float_list *values, float low, float high) {
    if (!values->count) return 0;
    qsort(values->items, values->count, sizeof(float), by_value);
    const size_t first = (size_t)(low * (float)(values->count - 1) + 0.5f);
    const size_t last = (size_t)(high * (float)(values->count - 1) + 0.5f);
    double sum = 0;
    for (size_t i = first; i <= last; i++) sum += values->items[i];
    values->count = 0;
    return (float)(sum / (double)(last + 1 - first));
}

/* ---- Heights ---- */

/* A point is planted at the least height that it keeps for a while, unless that is well above the floor. Feet that
 * stride show where the floor is. Others may be hanging in the air. */
static void find_heights(gait *self) {
    const footpaths *paths = &self->paths;
    const legs *body = self->body;
    float *bases = NEW(self->ld, float, SOLE_POINTS * paths->foot_count), floor_height = INFINITY;
    bool strides = self->travels;
    float_list values = {0};
    for (size_t i = 0; i < paths->foot_count * SOLE_POINTS; i++) {
        for (size_t step = 0; step < paths->step_count; step++)
            LIST_ADD(self->ld, values, footpath_at(paths, i / SOLE_POINTS, step)[i % SOLE_POINTS].middle[1]);
        bases[i] = trimmed_mean(&values, 0.08f, 0.08f);
        strides |= values.items[paths->step_count - 1] - bases[i] > clear_lift * body->length;
        floor_height = fminf(floor_height, bases[i]);
    }
    if (body->stands_on_origin) floor_height = strides ? fmaxf(floor_height, 0) : 0;
    const float clearance = (body->has_skin ? most_clearance : most_bare_clearance) * body->length;
    for (size_t i = 0; i < paths->foot_count; i++) {
        for (size_t step = 0; step < paths->step_count; step++) {
            for (int point = 0; point < SOLE_POINTS; point++)
                heights_at(self, i, step)[point] =
                    footpath_at(paths, i, step)[point].middle[1] -
                    fminf(bases[i * SOLE_POINTS + (size_t)point], floor_height + clearance);
            self->lifts[i] = fmaxf(self->lifts[i], foot_height(self, i, step));
        }
    }
}

static bool lifts(const gait *self, size_t foot_index) {
    return self->lifts[foot_index] > least_lift * self->body->length;
}

/* ---- The whole body ---- */

/* A loop may travel and turn, so its ends are compared by heights and spread. It may lack some seconds, in which each
 * foot would go on at its speed at either end, or at its top speed. */
static bool ends_meet(const gait *self, float missing, bool at_top_speed) {
    const footpaths *paths = &self->paths;
    const size_t last = paths->step_count - 1;
    sole_step centres[2] = {mean_step(paths, 0), mean_step(paths, last)};
    for (size_t i = 0; i < paths->foot_count; i++) {
        sole_step a = *footpath_at(paths, i, 0), b = *footpath_at(paths, i, last);
        const float rise = (a.middle[1] - centres[0].middle[1]) - (b.middle[1] - centres[1].middle[1]);
        const float spread =
            glm_vec3_distance(a.middle, centres[0].middle) - glm_vec3_distance(b.middle, centres[1].middle);
        float speed = fmaxf(glm_vec3_distance(a.velocity, centres[0].velocity),
                            glm_vec3_distance(b.velocity, centres[1].velocity));
        for (size_t step = 0; at_top_speed && step <= last; step++)
            speed = fmaxf(speed, glm_vec3_norm(in(footpath_at(paths, i, step)->velocity)));
        if (!(fabsf(rise) + fabsf(spread) < loop_gap * self->body->length + missing * speed)) return false;
    }
    return true;
}

static bool travels(const gait *self) {
    vec3 way;
    glm_vec3_sub(mean_step(&self->paths, self->paths.step_count - 1).middle, mean_step(&self->paths, 0).middle, way);
    way[1] = 0;
    return glm_vec3_norm(way) > 0.25f * self->body->length;
}

/* Any loop may lack its last frame. Mesh2Motion's gallops lack more, and stand still at both ends, so only that their
 * feet go round in place shows them to be loops. */
static void find_loop(gait *self) {
    if ((self->is_loop = ends_meet(self, 2 * self->paths.duration / (float)self->paths.step_count, false))) return;
    vec3 ground;
    self->is_loop = ends_meet(self, longest_seam, true);
    gait_guess_ground(self, ground);
    self->is_loop = !glm_vec3_eq(ground, 0);
}

gait gait_of(load *ld, const legs *body, footpaths paths) {
    gait self = {.ld = ld,
                 .body = body,
                 .paths = paths,
                 .heights = NEW_RAW(ld, float, paths.foot_count *paths.step_count *SOLE_POINTS),
                 .lifts = NEW(ld, float, paths.foot_count)};
    self.travels = travels(&self);
    find_heights(&self);
    find_loop(&self);
    return self;
}

/* ---- The ground's velocity ---- */

typedef struct velocities {
    float_list x, z;
} velocities;

static void add_velocity(load *ld, velocities *list, const float *velocity) {
    LIST_ADD(ld, list->x, velocity[0]);
    LIST_ADD(ld, list->z, velocity[2]);
}

/* Landing and leaving are the first and last quarter. Zero for what is too slow to be a gait. */
static void typical_velocity(const gait *self, velocities *list, vec3 out) {
    glm_vec3_copy((vec3){trimmed_mean(&list->x, 0.25f, 0.75f), 0, trimmed_mean(&list->z, 0.25f, 0.75f)}, out);
    if (!(glm_vec3_norm(out) > least_pace * self->body->length)) glm_vec3_zero(out);
}

/* A foot of a gait in place goes round: one way low, with the ground, and back high. The area of that round, which is
 * the sum of -height * velocity, points the way of the ground. Returns false unless all the feet agree. */
static bool ground_direction(const gait *self, vec3 out) {
    vec3 swing = {0};
    float areas = 0, most_area = 0;
    int stepping = 0;
    glm_vec3_zero(out);
    for (size_t i = 0; i < self->paths.foot_count; i++) {
        if (!lifts(self, i)) continue;
        vec3 area = {0};
        for (size_t step = 0; step < self->paths.step_count; step++) {
            const float *velocity = footpath_at(&self->paths, i, step)[HEEL].velocity;
            const vec3 level = {velocity[0], 0, velocity[2]};
            glm_vec3_muladds(in(level), 0.5f * self->lifts[i] - foot_height(self, i, step), area);
            glm_vec3_add(swing, (vec3){fabsf(level[0]), 0, fabsf(level[2])}, swing);
            most_area += 0.5f * self->lifts[i] * glm_vec3_norm(in(level));
        }
        glm_vec3_add(out, area, out);
        areas += glm_vec3_norm(area);
        stepping++;
    }
    if (2 * (size_t)stepping <= self->paths.foot_count) return false;
    if (areas > 0.04f * most_area && glm_vec3_norm(out) > 0.7f * areas) return true;
    /* Stiff legs swing to and fro on one arc, and are taken to walk the way that the model faces. */
    glm_vec3_copy((vec3){0, 0, -self->body->forward}, out);
    return swing[2] > 3 * swing[0];
}

void gait_guess_ground(const gait *self, vec3 out) {
    vec3 direction;
    velocities low = {0};
    const bool is_in_place = self->is_loop && !self->travels && ground_direction(self, direction);
    size_t with_ground = 0, all = 0;
    for (size_t i = 0; is_in_place && i < self->paths.foot_count; i++) {
        for (size_t step = 0; lifts(self, i) && step < self->paths.step_count; step++, all++) {
            const float *velocity = foot_velocity(self, i, step);
            if (foot_height(self, i, step) < 0.25f * self->lifts[i] && glm_vec3_dot(in(velocity), direction) > 0)
                add_velocity(self->ld, &low, velocity);
            with_ground += glm_vec3_norm(in(velocity)) > still_speed * self->body->length;
        }
    }
    /* A lunge goes round too, but its feet stand still for much of the time. */
    if (with_ground < all - all / 5) low.x.count = low.z.count = 0;
    typical_velocity(self, &low, out);
}

void gait_treadmill(const gait *self, contact_list contacts, float velocity[2]) {
    const footpaths *paths = &self->paths;
    vec3 ground;
    gait_guess_ground(self, ground);
    velocities planted = {0};
    FOR_LIST (const contact, each, contacts) {
        if (glm_vec3_eq(ground, 0) || !lifts(self, each->foot)) continue;
        const float steps_per_second = (float)paths->step_count / paths->duration;
        const size_t first = (size_t)(each->from * steps_per_second + 0.5f);
        const size_t end =
            (size_t)(each->to * steps_per_second + 0.5f) + (each->to < each->from ? paths->step_count : 0);
        for (size_t step = first; step < end; step++)
            add_velocity(self->ld, &planted, foot_velocity(self, each->foot, step % paths->step_count));
    }
    typical_velocity(self, &planted, ground);
    /* A little to one side is the sway of the body. */
    for (int i = 0; i < 2; i++) velocity[i] = fabsf(ground[2 * i]) > 0.05f * glm_vec3_norm(ground) ? -ground[2 * i] : 0;
}
