/* Decides where each foot is to be, and how the hips move to let it.
 *
 * Clips are made on a level floor. Each foot takes the piece of that floor under its middle along, as one rigid thing,
 * onto a plane of the ground: so it keeps its lift and its roll from heel to toe. While it is planted, that piece is
 * also slid and twisted, by as much as keeps the lowest point of its skin where that was. */
#include "modifiers/ground.h"

/* A foot is planted when clips of this much weight say so. */
static const float planted_share = 0.95f;

/* In seconds. */
static const float weight_fade = 0.12f, release_lag = 0.08f, relief_seconds = 0.25f, settling_seconds = 0.05f;
static const float longest_foresight = 0.12f; /* a swinging foot goes by the ground that it will be over by then */
static const float fitting_wait = 0.25f;      /* one that lands sooner than this is fitted to a tread */
static const float committed_wait = 0.08f;    /* and sooner than this, it keeps to the one that it has */
static const float rising_lag = 0.04f, sinking_lag = 0.2f;
static const float stair_lag = 0.1f; /* a foot that rose as fast up each stair would jerk its knee */
static const float body_lag = 0.07f, straightening_lag = 0.045f, crouch_lag = 0.3f, uphill_lag = 0.25f;
static const float uphill_lead = 0.15f;   /* feet go uphill by as much as the body climbs in this time */
static const float longest_flight = 0.4f; /* with no footfall sooner than this, the character is in the air */

/* In lengths of a leg. */
static const float straightest = 0.97f; /* near 1, a knee snaps for the least change of its reach */
static const float most_folded = 0.08f; /* beyond the difference of its bones */
static const float most_crouch = 0.08f; /* that the hips make to keep a foot where it was */
static const float most_offset = 0.25f, relief_lift = 0.07f, deepest_lag = 0.1f;
static const float most_lowered = 0.1f, most_raised = 0.2f; /* to rest on the floor */
static const float most_uphill = 0.2f;
static const float furthest_tread = 0.45f; /* from its footfall, that a foot still keeps to */
static const float fastest_rise = 4;       /* a second, beyond the character's own speed */
static const float hardest_pull = 20;      /* a second squared, of the hips on a swinging foot */
static const float loosening_lift = 0.12f; /* a foot that is lifted by this may give up half of that */

/* A foot that the body cannot spare holds on up to this many times its limits. */
static const float most_strain = 1.5f;

/* The tangent of half of 40 degrees. */
static const float most_twist = 0.364f;

/* A foot as the clips have it, and then as it is to be shown. */
typedef struct footprint {
    vec3s hip, ankle;
    vec3s pivot, old_pivot;  /* the mark of its sole that is lowest, and the one that was */
    int mark;                /* the first of those */
    vec3s middle;            /* on the floor */
    vec3s side;              /* level */
    float shortest, longest; /* from the hip to the ankle */
    float slack, room;       /* as the clips have them */
    float lift, rise;        /* of its sole above the floor, and of its ground */
    float leeway, dip; /* how far up and down it may go with the hips, and not the ground; 0 while it is planted */
    versors turn;
} footprint;

/* How far a hip can rise before its leg is at its longest. The hips cannot help a leg that is nearly level, as in a
 * kick. */
static float slack_of(vec3s hip, vec3s ankle, float longest) {
    const vec3s reach = way(hip, ankle);
    return reach.y + sqrtf(glm_max(longest * longest - reach.x * reach.x - reach.z * reach.z, longest * longest / 4));
}

/* How far a hip can sink before its leg is at its shortest, or the ankle is above it. */
static float room_of(vec3s hip, vec3s ankle, float shortest) {
    const vec3s reach = way(hip, ankle);
    return -reach.y - sqrtf(glm_max(shortest * shortest - reach.x * reach.x - reach.z * reach.z, 0));
}

static inline vec3s mark_at(const leg *each, int mark, const skel_matrix *model_from_joint) {
    return point_by(&model_from_joint[each->sole[mark].joint], vector_of(each->sole[mark].at));
}

static void find_footprint(const feet *self, const leg *each, const skel_matrix *model_from_joint,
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

static inline void shift_foot(footprint *print, vec3s by) {
    print->ankle = glms_vec3_add(print->ankle, by), print->middle = glms_vec3_add(print->middle, by);
    print->pivot = glms_vec3_add(print->pivot, by), print->old_pivot = glms_vec3_add(print->old_pivot, by);
}

static inline vec3s carried(const subject *of, const float *point) {
    return point_by(&of->model_from_old, vector_of(point));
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
    state->offset[0] = offset.x, state->offset[1] = offset.z;
    state->twist *= kept;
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
    state->mend = mend;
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

/* `is_spare` is whether enough other feet are down. Puts the ankle of `print` where it is to be. */
static void place_foot(const feet *self, const leg *each, const subject *of, bool is_fresh, bool is_spare,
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

/* ---- The body ---- */

/* A body on more than two legs lies along the ground: that is the plane that fits its feet's rises best. Its slopes s
 * solve C s = c, where C is the covariance of the feet's places and c theirs with the rises. The legs of a trot lie
 * along a diagonal, so the two axes must be solved together. Each foot also counts its own ground's slope over a short
 * way, which keeps feet that are in a line from tipping the body. */
static versors lean_of(const feet *self, const foot_state *states, const footprint *prints) {
    vec3s mean = {0};
    float xx = 0, xz = 0, zz = 0, xy = 0, zy = 0;
    for (int i = 0; i < self->leg_count; i++) mean = moved(mean, vector_of(states[i].base), 1 / (float)self->leg_count);
    for (int i = 0; i < self->leg_count; i++) {
        const vec3s at = way(mean, vector_of(states[i].base)), normal = vector_of(states[i].normal);
        const float square = glm_pow2(0.2f * self->legs[i].length);
        xx += at.x * at.x + square, xz += at.x * at.z, zz += at.z * at.z + square;
        xy += at.x * prints[i].rise - square * normal.x / normal.y;
        zy += at.z * prints[i].rise - square * normal.z / normal.y;
    }
    return swing(GLMS_YUP, ALONG(xz * zy - zz * xy, xx * zz - xz * xz, xz * xy - xx * zy));
}

/* A body that leans is shorter from above, so its legs are moved in with it. Feet that stayed plumb below it would make
 * it crouch, so the legs take over half of the lean too. */
static void follow_lean(versors lean, vec3s hips, footprint *print) {
    const vec3s hip = way(hips, print->hip), low = way(hips, glms_vec3_lerp(print->hip, print->ankle, 0.6f));
    print->hip = glms_vec3_add(print->hip, across(way(hip, turned(lean, hip)), GLMS_YUP));
    shift_foot(print, across(way(low, turned(lean, low)), GLMS_YUP));
}

/* Strides on a slope are even about the foot of its normal through the hips, which is uphill of the plumb line. Two
 * feet go part of the way there, by the rate of climb, so that the lower leg is stretched less and the upper one folded
 * less. */
static vec3s find_uphill(const feet *self, const subject *of, bool is_fresh) {
    feet_state *state = &of->state->feet;
    const float length = self->legs[0].length, most = most_uphill * length;
    const vec3s back = across(origin_of(&of->model_from_old), GLMS_YUP);
    const float far = glm_clamp(uphill_lead * state->body_speed, -most, most);
    const vec3s wanted =
        glms_vec3_scale(back, -far / (glms_vec3_norm(back) + 0.3f * length * of->seconds + FLT_EPSILON));
    const float share = share_covered(of->seconds, uphill_lag);
    for (size_t i = 0; i < 2; i++) {
        const float next = glm_lerp(state->uphill[i], wanted.raw[2 * i], share);
        state->uphill[i] = !is_fresh && fabsf(next) <= most ? next : 0;
    }
    return ALONG(state->uphill[0], 0, state->uphill[1]);
}

/* The body heads for the mean of its feet's rises. It tracks that in the world, by its height and its speed, so it does
 * not lag on a slope, and takes no notice of a place that jumps up a stair.
 *
 * It goes no lower than lets each leg fold, and no higher than lets each reach. A swinging foot need not reach its
 * ground, and the hips would dive if they waited for one that trails downhill. So they may pull it up by a t^2 / 2, at
 * t from its last contact or its next. A knee would snap if it ran into its limit, so a leg gives up the slack that it
 * has beyond its clips' only gradually. A body that has had to crouch stays low for the next step. */
static float body_height(const feet *self, const subject *of, const footprint *prints, bool is_fresh) {
    feet_state *state = &of->state->feet;
    foot_state *states = feet_of(of->state);
    const float kept = is_fresh ? 0 : 1 - share_covered(of->seconds, straightening_lag);
    float wanted = 0, highest = FLT_MAX, gentlest = FLT_MAX, lowest = -FLT_MAX;
    for (int i = 0; i < self->leg_count; i++) {
        const footprint *print = &prints[i];
        const float reach = slack_of(print->hip, print->ankle, print->longest), slack = reach + print->leeway;
        const float spare = kept * held_up_to(states[i].spare_slack, self->legs[i].length);
        const float gentle = slack - (spare > 0 ? print->slack + spare : 0);
        const float room = room_of(print->hip, print->ankle, print->shortest) - glm_min(print->room, 0);
        wanted += print->rise / (float)self->leg_count;
        highest = glm_min(highest, slack);
        lowest = glm_max(lowest, -room - print->dip);
        gentlest = glm_min(gentlest, print->leeway > 0 ? glm_max(gentle, reach - print->slack) : gentle);
        states[i].spare_slack = slack - print->slack;
    }
    const float crouch = (1 - share_covered(of->seconds, crouch_lag)) * held_up_to(state->crouch, 3 * self->reach);
    state->crouch = glm_max(wanted - highest, is_fresh ? 0 : crouch);
    wanted -= state->crouch;
    float height = carried(of, state->body).y + state->body_speed * of->seconds;
    if (is_fresh || !is_near(self, height, wanted)) height = wanted, state->body_speed = 0;

    /* These gains put both roots of the error's recurrence at 1 - share, so it dies away with no overshoot. */
    const float share = share_covered(of->seconds, body_lag), error = wanted - height;
    state->body_speed += share * error / (of->seconds + body_lag);
    height = glm_max(height + share * (2 - share) * error, wanted - deepest_lag * self->legs[0].length);
    height = glm_min(glm_max(glm_min(height, gentlest), lowest), highest);
    store_vector(ALONG(0, height, 0), state->body);
    for (int i = 0; i < self->leg_count; i++) states[i].spare_slack -= height;
    return height;
}

static void rest_feet(const feet *self, modifier_state *state) {
    state->feet = (feet_state){state->feet.asked, .lean = {0, 0, 0, 1}};
    for (foot_state *each = feet_of(state); each < feet_of(state) + self->leg_count; each++)
        each->goal.shift[3] = each->is_locked = 0;
}

static float find_weight(const feet *self, const subject *of) {
    const feet_state *state = &of->state->feet;
    bool is_supported = false;
    for (const foot_state *each = feet_of(of->state); each < feet_of(of->state) + self->leg_count; each++)
        is_supported |= each->contact > 0.5f || each->wait < longest_flight;
    if (!of->world || !of->world->find_ground) return 0;
    return eased_weight(state->weight, is_supported ? state->asked : 0, of->seconds, of->starts ? 0 : weight_fade);
}

/* How far a swinging foot goes with the hips, so that its knee stays nearer to the clips'. Upwards, its leeway and its
 * leg's slack are used up together. Downwards, a way of d becomes d m / sqrt(m^2 + d^2), which starts alike and never
 * comes to the most, m. */
static float swing_with_hips(const footprint *print, float height) {
    if (print->leeway == 0) return 0;
    const float way_up = height - (slack_of(print->hip, print->ankle, print->longest) - print->slack);
    if (way_up > 0) return way_up * print->leeway / glm_max(print->leeway + print->slack, way_up);
    return way_up * print->dip / sqrtf(glm_pow2(print->dip) + glm_pow2(way_up) + FLT_MIN);
}

/* A swinging foot that is far out is drawn in, since no height of the hips would keep its knee from locking. */
static void keep_within_reach(footprint *print, float height) {
    const vec3s hip = glms_vec3_add(print->hip, ALONG(0, height, 0));
    const float square = glms_vec3_distance2(hip, print->ankle);
    if (square > glm_pow2(print->longest))
        print->ankle = glms_vec3_lerp(hip, print->ankle, print->longest / sqrtf(square));
}

static void set_goals(const feet *self, const subject *of, const skel_matrix *model_from_joint, float height,
                      footprint *prints) {
    const feet_state *state = &of->state->feet;
    for (int i = 0; i < self->leg_count; i++) {
        foot_goal *goal = &feet_of(of->state)[i].goal;
        const vec3s ankle = origin_of(&model_from_joint[self->legs[i].foot]);
        prints[i].ankle.y += swing_with_hips(&prints[i], height);
        if (prints[i].leeway > 0) keep_within_reach(&prints[i], height);
        const vec3s wanted = glms_vec3_lerp(ankle, prints[i].ankle, state->weight);
        store_vector(way(ankle, before_hips_move(state, origin_of(&model_from_joint[self->hips]), wanted)),
                     goal->shift);
        goal->shift[3] = state->weight;
        versors turn = state->weight < 1 ? part_way(NO_TURN, prints[i].turn, state->weight) : prints[i].turn;
        if (state->lean[3] != 1) turn = after(inverse_of(rotation_of(state->lean)), turn);
        memcpy(goal->turn, turn.raw, sizeof goal->turn);
    }
}

void skel_feet_update(const feet *self, const subject *of, const skel_matrix *model_from_joint) {
    feet_state *state = &of->state->feet;
    foot_state *states = feet_of(of->state);
    const bool is_fresh = of->starts || !(state->weight > 0);
    if ((state->weight = find_weight(self, of)) == 0) {
        rest_feet(self, of->state);
        return;
    }
    footprint prints[SKEL_MAX_LEGS];
    const vec3s hips = origin_of(&model_from_joint[self->hips]);
    const vec3s uphill = self->leg_count > 2 ? GLMS_VEC3_ZERO : find_uphill(self, of, is_fresh);
    int lifted = 0;
    for (int i = 0; i < self->leg_count; i++) lifted += states[i].stepping > 0 || states[i].contact < planted_share;
    for (int i = 0; i < self->leg_count; i++) {
        find_footprint(self, &self->legs[i], model_from_joint, &states[i], &prints[i]);
        if (!is_fresh && state->lean[3] != 1) follow_lean(rotation_of(state->lean), hips, &prints[i]);
        shift_foot(&prints[i], uphill);
        place_foot(self, &self->legs[i], of, is_fresh, 2 * (lifted + 1) <= self->leg_count, &prints[i], &states[i]);
        lifted += states[i].stepping == relief_seconds;
    }

    const versors lean = self->leg_count > 2 ? lean_of(self, states, prints) : NO_TURN;
    for (int i = 0; lean.w != 1 && i < self->leg_count; i++) {
        const vec3s hip = glms_vec3_add(hips, turned(lean, way(hips, origin_of(&model_from_joint[self->legs[i].hip]))));
        prints[i].rise -= hip.y - prints[i].hip.y;
        prints[i].hip = hip;
    }
    const float height = body_height(self, of, prints, is_fresh);
    store_vector(ALONG(0, state->weight * height, 0), state->drop);
    memcpy(state->lean, (lean.w == 1 ? NO_TURN : part_way(NO_TURN, lean, state->weight)).raw, sizeof state->lean);
    set_goals(self, of, model_from_joint, height, prints);
    if (!isfinite(state->drop[1] + state->body_speed)) rest_feet(self, of->state);
}

void skel_feet_move_hips(const skel_modifiers *with, const subject *of, const skel_matrix *model_from_joint) {
    const feet_state *state = &of->state->feet;
    const int hips = with->feet.hips, parent = parent_of(with->skeleton, hips);
    skel_matrix parent_from_model = skel_matrix_identity();
    if (!(state->weight > 0) ||
        (parent != SKEL_NONE && !skel_matrix_invert(&model_from_joint[parent], &parent_from_model)))
        return;
    const vec3s move = direction_by(&parent_from_model, vector_of(state->drop));
    for (uint32_t i = 0; i < 3 && isfinite(glms_vec3_norm2(move)); i++)
        *pose_float(of->pose, hips, PLANE_TRANSLATION + i) += move.raw[i];
    versors rotation;
    if (state->lean[3] != 1 &&
        skel_rotation_after_turn(of->pose, with->skeleton, model_from_joint, hips, rotation_of(state->lean), &rotation))
        pose_set_rotation(of->pose, hips, rotation.raw);
}
