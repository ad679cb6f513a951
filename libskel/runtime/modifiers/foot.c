/* Decides where one foot is to be.
 *
 * Clips are made on a level floor. Each foot takes the piece of that floor under its middle along, as one rigid thing,
 * onto a plane of the ground: so it keeps its lift and its roll from heel to toe. While it is planted, that piece is
 * also slid and twisted, by as much as keeps the lowest point of its skin where that was. */
#include "modifiers/footprint.h"

/* In seconds. */
static const float release_lag = 0.08f, settling_seconds = 0.05f;
static const float longest_foresight = 0.12f; /* a swinging foot goes by the ground that it will be over by then */
static const float fitting_wait = 0.25f;      /* one that lands sooner than this is fitted to a tread */
static const float committed_wait = 0.08f;    /* and sooner than this, it keeps to the one that it has */
static const float rising_lag = 0.04f, sinking_lag = 0.2f;
static const float stair_lag = 0.1f; /* a foot that rose as fast up each stair would jerk its knee */

/* In lengths of a leg. */
static const float straightest = 0.97f; /* near 1, a knee snaps for the least change of its reach */
static const float most_folded = 0.08f; /* beyond the difference of its bones */
static const float most_crouch = 0.08f; /* that the hips make to keep a foot where it was */
static const float most_offset = 0.25f, relief_lift = 0.07f;
static const float most_lowered = 0.1f, most_raised = 0.2f; /* to rest on the floor */
static const float furthest_tread = 0.45f;                  /* from its footfall, that a foot still keeps to */
static const float fastest_rise = 4;                        /* a second, beyond the character's own speed */
static const float hardest_pull = 20;                       /* a second squared, of the hips on a swinging foot */
static const float loosening_lift = 0.12f;                  /* a foot that is lifted by this may give up half of that */

/* A foot that the body cannot spare holds on up to this many times its limits. */
static const float most_strain = 1.5f;

/* The tangent of half of 40 degrees. */
static const float most_twist = 0.364f;

static inline vec3s mark_at(const leg *each, int mark, const skel_matrix *model_from_joint) {
    return point_by(&model_from_joint[each->sole[mark].joint], vector_of(each->sole[mark].at));
}

void skel_foot_find_print(const feet *self, const leg *each, const skel_matrix *model_from_joint,
                          const foot_state *state, footprint *out) {
    const skel_matrix *foot = &model_from_joint[each->foot];
    out->hip = origin_of(&model_from_joint[each->hip]);
    out->ankle = origin_of(foot);
    out->side = direction_by(foot, vector_of(each->side));
    out->middle = point_by(foot, vector_of(each->middle));
    out->middle.y = self->floor;
    float lift = FLT_MAX;
    int lowest = 0;
    for (int i = 0; i < each->sole_count; i++) {
        const sole_mark *mark = &each->sole[i];
        const float *row = model_from_joint[mark->joint].rows[1];
        const float height = glm_vec3_dot(in(row), in(mark->at)) + row[3] - mark->height;
        lowest = height < lift ? i : lowest;
        lift = glm_min(height, lift);
    }
    const int before = (int)held_up_to(state->mark, (float)(each->sole_count - 1));
    out->lift = lift, out->mark = lowest;
    out->pivot = mark_at(each, lowest, model_from_joint);
    out->old_pivot = before == lowest || state->is_locked != 1 ? out->pivot : mark_at(each, before, model_from_joint);

    const vec3s knee = origin_of(&model_from_joint[each->knee]);
    const float thigh = glms_vec3_distance(out->hip, knee), shin = glms_vec3_distance(knee, out->ankle);
    out->shortest = fabsf(thigh - shin) + most_folded * (thigh + shin);
    out->longest = glm_max(straightest * (thigh + shin), glms_vec3_distance(out->hip, out->ankle));
    out->room = room_of(out->hip, out->ankle, out->shortest);
    out->slack = slack_of(out->hip, out->ankle, out->longest);
}

static inline vec3s offset_of(const foot_state *state) {
    return ALONG(state->offset[0], 0, state->offset[1]);
}

static inline bool is_down(const foot_state *state) {
    return state->contact >= planted_share && state->stepping <= 0;
}

static inline bool may_hold(const feet *self, const subject *of) {
    return self->locks && !of->is_ahead;
}

static inline vec3s ahead_of(const footprint *print) {
    const vec3s level = ALONG(-print->side.z, 0, print->side.x);
    return glms_vec3_scale(level, 1 / sqrtf(glms_vec3_norm2(level) + FLT_MIN));
}

/* ---- The ground under a foot ---- */

/* The forecast of a footfall errs, and a late change of tread would jerk the leg. So a foot that is about to land goes
 * to the place that it has chosen, if it is now offered another tread. */
static foothold keep_to_tread(const feet *self, const leg *each, const subject *of, const shoe *at, foothold offered,
                              const foot_state *state) {
    const ground_plane chosen = {carried(of, state->support), vector_of(state->normal)};
    foothold kept = {.shift = glms_vec3_dot(way(at->middle, chosen.point), at->ahead)};
    kept.is_found = is_step(each, chosen, offered.ground) && fabsf(kept.shift) < furthest_tread * each->length &&
                    find_ground(self, of, chosen.point, &kept.ground);
    return kept.is_found ? kept : offered;
}

/* How far a foot goes until it lands, or within the foresight. It slows down as it lands, so it has little over half as
 * far to go as its speed would take it. */
static inline vec3s way_to_come(const subject *of, const footprint *print, const foot_state *state) {
    if (!(state->normal[1] > 0 && of->seconds > 0)) return GLMS_VEC3_ZERO;
    return glms_vec3_scale(way(carried(of, state->middle), print->middle),
                           glm_min(0.6f * state->wait, longest_foresight) / of->seconds);
}

/* The ground for the whole shoe, which is fitted to a tread once its footfall is in sight. */
static ground_plane seek_foothold(const feet *self, const leg *each, const subject *of, const footprint *print,
                                  vec3s to_come, foot_state *state) {
    const bool fits = may_hold(self, of) && self->knows_contacts && state->wait < fitting_wait;
    const vec3s ahead = ahead_of(print), pivot = glms_vec3_add(print->pivot, to_come);
    const shoe next = {moved(pivot, ahead, -each->sole[print->mark].ahead), ahead};
    foothold found = place_shoe(self, each, of, &next, fits);
    if (!found.is_found && state->wait > 0) find_ground(self, of, print->middle, &found.ground);
    if (fits && state->normal[1] > 0 && state->wait < committed_wait)
        found = keep_to_tread(self, each, of, &next, found, state);
    state->fit = found.shift;
    if (fits && found.is_found && fabsf(found.shift) < most_fit * each->length) {
        vec3s middle = point_of(&next, found.shift);
        middle.y = height_on(found.ground, middle);
        found.ground.point = middle;
    }
    return found.ground;
}

/* A planted foot keeps to the ground that it has chosen, unless it has come away from there. A slope has no treads, so
 * one point will do for a foot that is in mid-swing over it. */
static ground_plane choose_ground(const feet *self, const leg *each, const subject *of, const footprint *print,
                                  vec3s at, foot_state *state) {
    const vec3s support = carried(of, state->support);
    const float miss = glms_vec3_norm2(across(way(at, support), GLMS_YUP));
    ground_plane chosen;
    if (state->is_locked == 1 && is_down(state) && miss < glm_pow2(each->shoe_length + 0.1f * each->length)) {
        find_ground(self, of, support, &chosen);
    } else if (state->wait < fitting_wait || state->normal[1] > LEVEL_GROUND) {
        chosen = seek_foothold(self, each, of, print, way_to_come(of, print, state), state);
    } else {
        state->fit = 0;
        if (!find_ground(self, of, glms_vec3_add(at, way_to_come(of, print, state)), &chosen))
            find_ground(self, of, at, &chosen);
    }
    store_vector(chosen.point, state->support);
    return is_near(self, height_on(chosen, at), self->floor) ? chosen : (ground_plane){at, GLMS_YUP};
}

/* The plane that is shown follows that with a lag, which ends as the foot lands. Both stay in the world, so on one
 * slope they are the same plane, and nothing lags. */
static ground_plane follow_ground(const feet *self, const leg *each, const subject *of, const footprint *print,
                                  foot_state *state, bool is_fresh) {
    const vec3s at = glms_vec3_add(print->middle, offset_of(state));
    const ground_plane wanted = choose_ground(self, each, of, print, at, state);
    const ground_plane shown = {carried(of, state->base), direction_by(&of->model_from_old, vector_of(state->normal))};
    const float height = height_on(shown, at), gap = height_on(wanted, at) - height;
    const bool is_upright = shown.normal.y > STEEPEST_GROUND / 2 && glms_vec3_norm2(shown.normal) < 2;
    if (is_fresh || !is_upright || !is_near(self, height, self->floor)) return wanted;
    if (fabsf(gap) < 1e-4f * each->length && glms_vec3_distance2(shown.normal, wanted.normal) < 1e-8f) return wanted;
    const bool is_on_stairs = glm_min(shown.normal.y, wanted.normal.y) > LEVEL_GROUND;
    const float longest_lag = gap <= 0 ? sinking_lag : is_on_stairs ? stair_lag : rising_lag;
    const float lag = state->contact >= planted_share ? 0 : glm_min(state->wait, longest_lag);
    const float most = fastest_rise * each->length * of->seconds + glms_vec3_norm(origin_of(&of->model_from_old));
    float share = share_covered(of->seconds, lag);
    if (share * fabsf(gap) > most) share = most / fabsf(gap);
    return (ground_plane){ALONG(at.x, height + share * gap, at.z),
                          direction(glms_vec3_lerp(shown.normal, wanted.normal, share))};
}

/* ---- Holding it there ---- */

/* The tilt from up to a normal n is (up x n, 1 + up . n), and the twist before it is (up * tangent, 1). Their
 * squares are 2 (1 + up . n) and 1 + tangent^2. */
static inline versors turn_onto_plane(ground_plane under, float twist) {
    const vec3s n = under.normal;
    const float scale = 1 / sqrtf(2 * (1 + n.y) * (1 + twist * twist)), w = scale * (1 + n.y);
    return (versors){{scale * (n.z + n.x * twist), w * twist, scale * (n.z * twist - n.x), w}};
}

/* Of half the yaw from one direction to another, up to about 110 degrees. */
static float half_tangent(vec3s from, vec3s to) {
    const float x = from.x * to.x + from.z * to.z, y = from.z * to.x - from.x * to.z, radius = sqrtf(x * x + y * y);
    return y / glm_max(radius + x, 0.7f * radius + FLT_MIN);
}

/* Returns how near the foot is to its limits, which are at 1. */
static float hold_foot(const leg *each, const subject *of, ground_plane under, footprint *print, foot_state *state) {
    const float twist = half_tangent(print->side, direction_by(&of->model_from_old, vector_of(state->side)));
    state->twist = glm_clamp(twist, -most_strain * most_twist, most_strain * most_twist);
    print->turn = turn_onto_plane(under, state->twist);

    const vec3s base = ALONG(print->middle.x, height_on(under, print->middle), print->middle.z);
    const vec3s pivot = turned(print->turn, way(print->middle, print->old_pivot));
    const vec3s offset = across(way(glms_vec3_add(base, pivot), carried(of, state->pivot)), under.normal);

    /* What fitted it to a tread is no strain. */
    const vec3s fit = state->fit == 0 ? GLMS_VEC3_ZERO : glms_vec3_scale(ahead_of(print), state->fit);
    const vec3s held = ALONG(offset.x, 0, offset.z);
    const float distance = glms_vec3_distance(fit, held) / each->length;
    const bool may_crouch = 2 * distance > most_crouch; /* slack changes less than twice as fast as the offset */
    const float crouch = !may_crouch ? 0
                                     : slack_of(print->hip, glms_vec3_add(print->ankle, fit), print->longest) -
                                           slack_of(print->hip, glms_vec3_add(print->ankle, held), print->longest);
    const float strain = glm_max(distance / most_offset, crouch / (print->slack + most_crouch * each->length));
    /* A leap of a leg's length is no step, but a clip that has come round with its travel in it. */
    const float kept = strain <= most_strain ? 1 : distance < 1 ? most_strain / strain : 0;
    state->offset[0] = kept > 0 ? kept * offset.x : 0;
    state->offset[1] = kept > 0 ? kept * offset.z : 0;
    return kept > 0 ? glm_max(strain, fabsf(twist) / most_twist) : 0;
}

/* Back to the clips: by the end of a step that relieves it, or else as it swings. One that is fitted to a tread is
 * there by its footfall. */
static void release_foot(const subject *of, ground_plane under, footprint *print, foot_state *state) {
    const float kept = state->stepping > 0 ? 1 - glm_min(2 * of->seconds / state->stepping, 1)
                                           : 1 - share_covered(of->seconds, release_lag);
    vec3s offset = glms_vec3_scale(offset_of(state), kept);
    if (state->fit != 0) {
        const float share = is_down(state) ? 1 : share_covered(of->seconds, state->wait + state->stepping);
        offset = glms_vec3_lerp(offset_of(state), glms_vec3_scale(ahead_of(print), state->fit), share);
    }
    state->offset[0] = snapped_to_zero(offset.x), state->offset[1] = snapped_to_zero(offset.z);
    state->twist = snapped_to_zero(kept * state->twist);
    print->turn = turn_onto_plane(under, state->twist);
    state->stepping = held_up_to(state->stepping - of->seconds, relief_seconds);
}

/* Clips hold a planted foot a little above the floor, or in it. That is taken out as the foot lands, and given back as
 * it swings, but never so as to sink it. One that is far from the floor is meant to be, as on a ledge. */
static void mend_lift(const leg *each, const subject *of, footprint *print, foot_state *state) {
    const float most = (print->lift > 0 ? most_lowered : most_raised) * each->length, size = fabsf(print->lift);
    const float error = glm_clamp(2 * most - size, 0, size);
    float mend = copysignf(error, -print->lift);
    if (state->contact < planted_share) {
        const float landed = glm_pow2(glm_max(1 - state->wait / settling_seconds, 0));
        const float left = glm_clamp(state->mend, -each->length, each->length);
        mend = glm_lerp(left * (1 - share_covered(of->seconds, release_lag)), mend, landed);
        mend = glm_max(mend, glm_min(-print->lift, error));
    }
    state->mend = snapped_to_zero(mend);
    print->ankle.y += mend, print->pivot.y += mend, print->old_pivot.y += mend, print->lift += mend;
}

/* What hold_foot is to keep where it is. The side's length does not matter. So, for a twist whose half has the
 * tangent t, the cosine and sine need only be as 1 - t^2 and 2 t. */
static void note_stance(const footprint *print, vec3s base, foot_state *state) {
    const float cosine = 1 - state->twist * state->twist, sine = 2 * state->twist;
    const vec3s side = print->side;
    store_vector(ALONG(cosine * side.x + sine * side.z, 0, cosine * side.z - sine * side.x), state->side);
    store_vector(glms_vec3_add(base, turned(print->turn, way(print->middle, print->pivot))), state->pivot);
    state->mark = (float)print->mark;
}

void skel_foot_place(const feet *self, const leg *each, const subject *of, bool is_fresh, bool is_spare,
                     footprint *print, foot_state *state) {
    if (is_fresh) *state = (foot_state){state->contact, .wait = state->wait};
    if (self->knows_contacts) mend_lift(each, of, print, state);
    const ground_plane under = follow_ground(self, each, of, print, state, is_fresh);
    if (!is_down(state) || state->is_locked != 1 || !may_hold(self, of))
        release_foot(of, under, print, state);
    else if (hold_foot(each, of, under, print, state) > (is_spare ? 1 : most_strain))
        state->stepping = relief_seconds;
    const bool is_locked = is_down(state);
    state->is_locked = is_locked;
    const float lift = print->lift;
    state->aloft = is_locked ? 0 : is_fresh ? 1 : held_up_to(state->aloft + of->seconds, 1);
    /* As a gait fades into a stand, the foot lands sooner than its wait says. */
    const float swinging = glm_min(state->aloft, state->wait) * glm_min(2 * (1 - state->contact), 1);
    print->leeway = hardest_pull / 2 * each->length * swinging * swinging;
    const float loosened = is_locked ? 0 : glm_pow2(glm_max(lift, 0) / (loosening_lift * each->length));
    print->dip = lift * loosened / (1 + loosened);

    vec3s base = glms_vec3_add(print->middle, offset_of(state));
    base.y = height_on(under, base);
    print->rise = base.y - self->floor;
    store_vector(base, state->base);
    store_vector(under.normal, state->normal);
    store_vector(print->middle, state->middle);

    const float stepped = state->stepping / relief_seconds, hump = 4 * stepped * (1 - stepped);
    base.y += relief_lift * each->length * hump * hump;
    if (is_locked) note_stance(print, base, state);
    print->ankle = glms_vec3_add(base, turned(print->turn, way(print->middle, print->ankle)));
}
