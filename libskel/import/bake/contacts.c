/* A planted foot is low, and still on the ground. Neither is enough: a walking toe swings a centimetre above the floor,
 * and a hand-made run may slide. So each is measured against what that foot does in that clip. */
#include "bake/gait.h"

/* A foot that is faster is moving, unless the whole body is fast. */
static const float clear_speed = 1.2f;

/* The unrest, from rate_steps, of a foot that is surely planted. */
static const float calm = 0.4f;

/* No foot lifts and lands again in fewer seconds. */
static const float shortest_swing = 0.06f;

/* For each step, how far a foot is from being planted. At 1, it clearly is not. */
static void rate_steps(const gait *self, size_t foot_index, vec3 ground, const float *paces, float *unrest) {
    const footpaths *paths = &self->paths;
    const float leg = self->body->length;
    float fastest = 0;
    for (size_t step = 0; step < paths->step_count; step++)
        fastest = fmaxf(fastest, glm_vec3_distance(in(foot_velocity(self, foot_index, step)), ground));
    const float high = glm_clamp(0.5f * self->lifts[foot_index], least_lift * leg, clear_lift * leg);
    for (size_t step = 0; step < paths->step_count; step++) {
        const float fast =
            fmaxf(fminf(0.5f * fastest, fmaxf(clear_speed * leg, 1.5f * paces[step])), 2 * still_speed * leg);
        unrest[step] = INFINITY;
        for (int point = 0; point < SOLE_POINTS; point++) {
            const float speed = glm_vec3_distance(in(footpath_at(paths, foot_index, step)[point].velocity), ground);
            /* On stairs, a foot that stands still while the others go on is planted at any height. */
            const bool bears = self->travels && speed < 0.2f * paces[step] && speed < still_speed * leg;
            const float height = bears ? 0 : heights_at(self, foot_index, step)[point];
            unrest[step] = fminf(unrest[step], fmaxf(height / high, speed / fast));
        }
    }
}

/* The steps from `begin` to `end`, which may count on into the next lap, in which a foot may be planted. */
typedef struct stance {
    size_t begin, end;
    float least_unrest;
    size_t stride; /* how often the foot has been lifted high before it */
} stance;

typedef LIST(stance) stance_list;

/* A loop is read from the middle of a swing, so that its seam cuts no stance in two. */
static stance_list stances_of(const gait *self, size_t foot_index, const float *unrest) {
    const size_t count = self->paths.step_count;
    size_t start = 0, stride = 0;
    for (size_t step = 0; self->is_loop && step < count; step++) {
        const bool is_higher = foot_height(self, foot_index, step) > foot_height(self, foot_index, start);
        if (unrest[step] >= 1 && (is_higher || unrest[start] < 1)) start = step;
    }
    const float swing_seconds = fminf(shortest_swing, self->paths.duration / 8);
    stance_list found = {0};
    for (size_t step = start; step < start + count; step++) {
        stride += foot_height(self, foot_index, step % count) > 0.5f * self->lifts[foot_index];
        if (!(unrest[step % count] < 1)) continue;
        if (!found.count || footpath_time(&self->paths, step - found.items[found.count - 1].end) > swing_seconds)
            LIST_ADD(self->ld, found, (stance){step, step, INFINITY, stride});
        stance *last = &found.items[found.count - 1];
        last->end = step + 1;
        last->least_unrest = fminf(last->least_unrest, unrest[step % count]);
    }
    return found;
}

/* A foot that only comes close to rest counts if it is the best that a stride of a gait has to show. Beside a better
 * stance, it is a toe that scuffs or a heel that hovers. */
static bool is_contact(const stance_list *all, const stance *one, float most_unrest) {
    if (one->least_unrest < calm) return true;
    for (const stance *other = one; other > all->items && other[-1].stride == one->stride; other--)
        if (other[-1].least_unrest <= one->least_unrest) return false;
    for (const stance *other = one + 1; other < all->items + all->count && other->stride == one->stride; other++)
        if (other->least_unrest < one->least_unrest) return false;
    return one->least_unrest < most_unrest;
}

/* Whatever the heel and toe do in a stance, there is one contact, from its first calm step to its last. */
static void add_contacts(const gait *self, size_t foot_index, const float *unrest, bool is_gait,
                         contact_list *contacts) {
    const size_t count = self->paths.step_count;
    const stance_list stances = stances_of(self, foot_index, unrest);
    bool is_ever_calm = false;
    FOR_LIST (const stance, each, stances) is_ever_calm |= each->least_unrest < calm;
    FOR_LIST (const stance, each, stances) {
        if (!is_contact(&stances, each, !is_gait ? calm : is_ever_calm ? 1.5f * calm : 1)) continue;
        size_t begin = each->begin, end = each->end;
        const float limit = end - begin == count ? INFINITY : fmaxf(calm, each->least_unrest + 0.2f);
        while (unrest[begin % count] > limit) begin++;
        while (unrest[(end - 1) % count] > limit) end--;
        const float from = footpath_time(&self->paths, begin % count);
        LIST_ADD(self->ld, *contacts, (contact){foot_index, from, footpath_time(&self->paths, (end - 1) % count + 1)});
    }
}

static float length_of(const gait *self, const contact *one) {
    return one->to - one->from + (one->to < one->from ? self->paths.duration : 0);
}

/* In a gait, all feet land equally often. One that lands more often, and briefly, brushes the floor in passing. */
static void drop_extra_steps(const gait *self, contact_list *contacts) {
    size_t *counts = NEW(self->ld, size_t, self->paths.foot_count), fewest = SIZE_MAX, kept = 0;
    float *longest = NEW(self->ld, float, self->paths.foot_count);
    FOR_LIST (const contact, each, *contacts) {
        counts[each->foot]++;
        longest[each->foot] = fmaxf(longest[each->foot], length_of(self, each));
    }
    for (size_t i = 0; i < self->paths.foot_count; i++)
        if (counts[i] && counts[i] < fewest) fewest = counts[i];
    FOR_LIST (const contact, each, *contacts) {
        if (counts[each->foot] > fewest && length_of(self, each) < 0.6f * longest[each->foot])
            counts[each->foot]--;
        else
            contacts->items[kept++] = *each;
    }
    contacts->count = kept;
}

/* In a fall, a dangling foot may dip to the floor. */
static bool is_airborne(const gait *self, contact_list contacts) {
    float planted = 0;
    FOR_LIST (const contact, each, contacts) planted += length_of(self, each);
    return planted < self->paths.duration / 4;
}

contact_list gait_contacts(const gait *self) {
    const footpaths *paths = &self->paths;
    vec3 ground;
    gait_guess_ground(self, ground);
    float *paces = NEW_RAW(self->ld, float, paths->step_count), *unrest = NEW_RAW(self->ld, float, paths->step_count);
    for (size_t step = 0; step < paths->step_count; step++)
        paces[step] = glm_vec3_distance(mean_step(paths, step).velocity, ground);
    const bool is_gait = (self->travels && self->is_loop) || !glm_vec3_eq(ground, 0);
    contact_list contacts = {0};
    for (size_t i = 0; i < paths->foot_count; i++) {
        rate_steps(self, i, ground, paces, unrest);
        add_contacts(self, i, unrest, is_gait, &contacts);
        load_tick(self->ld, 300 * paths->step_count);
    }
    if (is_gait) drop_extra_steps(self, &contacts);
    if (!is_gait && self->is_loop && is_airborne(self, contacts)) contacts.count = 0;
    return contacts;
}
