/* Sets a body's feet on the ground, and moves its hips to let them reach it. */
#include "modifiers/footprint.h"

/* In seconds. */
static const float weight_fade = 0.12f;
static const float body_lag = 0.07f, straightening_lag = 0.045f, crouch_lag = 0.3f, uphill_lag = 0.25f;
static const float uphill_lead = 0.15f;   /* feet go uphill by as much as the body climbs in this time */
static const float longest_flight = 0.4f; /* with no footfall sooner than this, the character is in the air */

/* In lengths of a leg. */
static const float deepest_lag = 0.1f, most_uphill = 0.2f;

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
        state->uphill[i] = !is_fresh && fabsf(next) <= most ? snapped_to_zero(next) : 0;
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
    state->crouch = glm_max(wanted - highest, is_fresh ? 0 : snapped_to_zero(crouch));
    wanted -= state->crouch;
    float height = carried(of, state->body).y + state->body_speed * of->seconds;
    if (is_fresh || !is_near(self, height, wanted)) height = wanted, state->body_speed = 0;

    /* These gains put both roots of the error's recurrence at 1 - share, so it dies away with no overshoot. */
    const float share = share_covered(of->seconds, body_lag), error = wanted - height;
    state->body_speed = snapped_to_zero(state->body_speed + share * error / (of->seconds + body_lag));
    height = glm_max(height + share * (2 - share) * error, wanted - deepest_lag * self->legs[0].length);
    height = glm_min(glm_max(glm_min(height, gentlest), lowest), highest);
    height = snapped_to_zero(height);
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
        skel_foot_find_print(self, &self->legs[i], model_from_joint, &states[i], &prints[i]);
        if (!is_fresh && state->lean[3] != 1) follow_lean(rotation_of(state->lean), hips, &prints[i]);
        shift_foot(&prints[i], uphill);
        skel_foot_place(self, &self->legs[i], of, is_fresh, 2 * (lifted + 1) <= self->leg_count, &prints[i],
                        &states[i]);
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
