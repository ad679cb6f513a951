/* Decides where each foot is to be, and how the hips move to let it.
 *
 * Clips are made on a level floor. Each foot takes the piece of that floor under its middle along, as one rigid thing,
 * onto a plane of the ground: so it keeps its lift and its roll from heel to toe. While it is planted, that piece is
 * also slid and twisted, by as much as keeps the point that it stands on where that was. */
#include "modifiers/ground.h"

/* A foot is planted when clips of this much weight say so. */
static const float planted_share = 0.95f;

/* In seconds. */
static const float weight_fade = 0.12f, release_lag = 0.08f, relief_seconds = 0.25f, body_lag = 0.07f;
static const float longest_foresight = 0.15f; /* a swinging foot goes by the ground that it will be over by then */
static const float committed_wait = 0.04f;    /* one that lands sooner than this keeps to the ground that it has */
static const float rising_lag = 0.04f, sinking_lag = 0.25f, straightening_lag = 0.06f, crouch_lag = 0.3f;
static const float longest_flight = 0.3f; /* with no footfall sooner than this, the character is in the air */

/* In lengths of a leg. */
static const float straightest = 0.97f; /* near 1, a knee snaps for the least change of its reach */
static const float most_folded = 0.08f; /* beyond the difference of its bones */
static const float most_crouch = 0.08f; /* that the hips make to keep a foot where it was */
static const float most_offset = 0.25f, relief_lift = 0.07f, deepest_lag = 0.1f;
static const float fastest_rise = 4;       /* a second, beyond the character's own speed */
static const float hardest_pull = 20;      /* a second squared, of the hips on a swinging foot */
static const float loosening_lift = 0.12f; /* a foot that is lifted by this may give up half of that */

/* The tangent of half of 40 degrees. */
static const float most_twist = 0.364f;

/* A foot as the clips have it, and then as it is to be shown. */
typedef struct footprint {
    vec3s hip, ankle, heel, toe;
    vec3s middle;            /* on the floor */
    vec3s side;              /* level */
    float shortest, longest; /* from the hip to the ankle */
    float slack, room;       /* as the clips have them */
    float rise;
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

static void find_footprint(const feet *self, const leg *each, const skel_matrix *model_from_joint, footprint *out) {
    const skel_matrix *foot = &model_from_joint[each->foot];
    out->hip = origin_of(&model_from_joint[each->hip]);
    out->ankle = origin_of(foot);
    out->heel = point_by(foot, vector_of(each->heel));
    out->toe = point_by(foot, vector_of(each->toe));
    out->side = direction_by(foot, vector_of(each->side));
    out->middle = ALONG((out->heel.x + out->toe.x) / 2, self->floor, (out->heel.z + out->toe.z) / 2);

    const vec3s knee = origin_of(&model_from_joint[each->knee]);
    const float thigh = glms_vec3_distance(out->hip, knee), shin = glms_vec3_distance(knee, out->ankle);
    out->shortest = fabsf(thigh - shin) + most_folded * (thigh + shin);
    out->longest = glm_max(straightest * (thigh + shin), glms_vec3_distance(out->hip, out->ankle));
    out->room = room_of(out->hip, out->ankle, out->shortest);
    out->slack = slack_of(out->hip, out->ankle, out->longest);
}

static inline vec3s carried(const subject *of, const float *point) {
    return point_by(&of->model_from_old, vector_of(point));
}

static inline vec3s offset_of(const foot_state *state) {
    return ALONG(state->offset[0], 0, state->offset[1]);
}

/* ---- The ground under a foot ---- */

/* The higher of the grounds under its two ends, so that a foot stands on a step that it overlaps. A foot slows down
 * as it lands, so it has little over half as far to go as its speed would take it. */
static ground_plane seek_ground(const feet *self, const subject *of, const footprint *print, vec3s middle,
                                const foot_state *state) {
    const float foresight = glm_min(0.6f * state->wait, longest_foresight);
    if (state->normal[1] > 0 && of->seconds > 0)
        middle = moved(middle, way(carried(of, state->middle), print->middle), foresight / of->seconds);
    const vec3s along = way(print->heel, print->toe);
    ground_plane back, front;
    const bool has_back = find_ground(self, of, moved(middle, along, -0.6f), &back);
    const bool has_front = find_ground(self, of, moved(middle, along, 0.9f), &front);
    return has_front && (!has_back || height_on(front, middle) > height_on(back, middle)) ? front : back;
}

/* A foot that is landing or planted keeps to the ground that it has chosen, unless it has come away from there. */
static ground_plane choose_ground(const feet *self, const leg *each, const subject *of, const footprint *print,
                                  vec3s at, foot_state *state, bool is_fresh) {
    const vec3s support = carried(of, state->support);
    const bool is_planted = state->contact >= planted_share;
    const float miss = glms_vec3_norm2(across(way(at, support), GLMS_YUP));
    const float most = glms_vec3_distance(print->heel, print->toe) + (is_planted ? 0.1f : 0.5f) * each->length;
    ground_plane chosen;
    if (!is_fresh && state->stepping <= 0 && (is_planted || state->wait < committed_wait) && miss < most * most)
        find_ground(self, of, support, &chosen);
    else
        chosen = seek_ground(self, of, print, at, state);
    store_vector(chosen.point, state->support);
    return is_near(self, height_on(chosen, at), self->floor) ? chosen : (ground_plane){at, GLMS_YUP};
}

/* The plane that is shown follows that with a lag, which ends as the foot lands. Both stay in the world, so on one
 * slope they are the same plane, and nothing lags. */
static ground_plane follow_ground(const feet *self, const leg *each, const subject *of, const footprint *print,
                                  foot_state *state, bool is_fresh) {
    const vec3s at = glms_vec3_add(print->middle, offset_of(state));
    const ground_plane wanted = choose_ground(self, each, of, print, at, state, is_fresh);
    const ground_plane shown = {carried(of, state->base), direction_by(&of->model_from_old, vector_of(state->normal))};
    const float height = height_on(shown, at), gap = height_on(wanted, at) - height;
    const bool is_upright = shown.normal.y > STEEPEST_GROUND / 2 && glms_vec3_norm2(shown.normal) < 2;
    if (is_fresh || !is_upright || !is_near(self, gap, 0)) return wanted;
    const float lag = state->contact >= planted_share ? 0 : glm_min(state->wait, gap > 0 ? rising_lag : sinking_lag);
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

/* Returns how near the foot is to its limits, which are at 1. Past 1.5 of them, it is dragged. */
static float hold_foot(const leg *each, const subject *of, const footprint *print, ground_plane under,
                       foot_state *state) {
    const float twist = half_tangent(print->side, direction_by(&of->model_from_old, vector_of(state->side)));
    state->twist = glm_clamp(twist, -1.5f * most_twist, 1.5f * most_twist);

    const bool is_on_heel = print->heel.y - each->heel_height < print->toe.y - each->toe_height;
    const vec3s pivot = way(print->middle, is_on_heel ? print->heel : print->toe);
    const vec3s base = ALONG(print->middle.x, height_on(under, print->middle), print->middle.z);
    const vec3s unheld = glms_vec3_add(base, turned(turn_onto_plane(under, state->twist), pivot));
    const vec3s offset = across(way(unheld, carried(of, is_on_heel ? state->heel : state->toe)), under.normal);
    const float distance = sqrtf(offset.x * offset.x + offset.z * offset.z) / each->length;
    const vec3s ankle = glms_vec3_add(print->ankle, ALONG(offset.x, 0, offset.z));
    const float crouch = print->slack - slack_of(print->hip, ankle, print->longest);
    const float strain = glm_max(distance / most_offset, crouch / (print->slack + most_crouch * each->length));
    /* A leap of a leg's length is no step, but a clip that has come round with its travel in it. */
    const float kept = strain <= 1.5f ? 1 : distance < 1 ? 1.5f / strain : 0;
    state->offset[0] = kept > 0 ? kept * offset.x : 0;
    state->offset[1] = kept > 0 ? kept * offset.z : 0;
    return kept > 0 ? glm_max(strain, fabsf(twist) / most_twist) : 0;
}

/* Back to the clips: by the end of a step that relieves it, or else as it swings. */
static void release_foot(const subject *of, foot_state *state) {
    const float kept = state->stepping > 0 ? 1 - glm_min(2 * of->seconds / state->stepping, 1)
                                           : 1 - share_covered(of->seconds, release_lag);
    for (int i = 0; i < 2; i++) state->offset[i] *= kept;
    state->twist *= kept;
    state->stepping = held_up_to(state->stepping - of->seconds, relief_seconds);
}

/* `may_step` is whether all other feet are down. Puts the ankle of `print` where it is to be. */
static void place_foot(const feet *self, const leg *each, const subject *of, bool is_fresh, bool may_step,
                       footprint *print, foot_state *state) {
    if (is_fresh) *state = (foot_state){state->contact, .wait = state->wait};
    const ground_plane under = follow_ground(self, each, of, print, state, is_fresh);
    const bool is_down = state->contact >= planted_share && state->stepping <= 0;
    if (!is_down || state->is_locked != 1 || !self->locks || of->is_ahead)
        release_foot(of, state);
    else if (hold_foot(each, of, print, under, state) > 1 && may_step)
        state->stepping = relief_seconds;
    state->is_locked = is_down;
    const float lift = glm_min(print->heel.y - each->heel_height, print->toe.y - each->toe_height);
    state->aloft = is_down ? 0 : is_fresh ? 1 : held_up_to(state->aloft + of->seconds, 1);
    print->leeway = hardest_pull / 2 * each->length * glm_pow2(glm_min(state->aloft, state->wait));
    const float loosened = is_down ? 0 : glm_pow2(glm_max(lift, 0) / (loosening_lift * each->length));
    print->dip = lift * loosened / (1 + loosened);

    vec3s base = glms_vec3_add(print->middle, offset_of(state));
    base.y = height_on(under, base);
    print->rise = base.y - self->floor;
    store_vector(base, state->base);
    store_vector(under.normal, state->normal);
    store_vector(print->middle, state->middle);
    store_vector(turned((versors){{0, state->twist, 0, 1}}, print->side), state->side);

    const float stepped = state->stepping / relief_seconds, hump = 4 * stepped * (1 - stepped);
    base.y += relief_lift * each->length * hump * hump;
    print->turn = turn_onto_plane(under, state->twist);
    store_vector(glms_vec3_add(base, turned(print->turn, way(print->middle, print->heel))), state->heel);
    store_vector(glms_vec3_add(base, turned(print->turn, way(print->middle, print->toe))), state->toe);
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

/* A body that leans is shorter from above, so its legs are moved in with it. */
static void follow_lean(versors lean, vec3s hips, footprint *print) {
    const vec3s from_hips = way(hips, print->hip), shift = across(way(from_hips, turned(lean, from_hips)), GLMS_YUP);
    vec3s *const points[] = {&print->hip, &print->ankle, &print->heel, &print->toe, &print->middle};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) *points[i] = glms_vec3_add(*points[i], shift);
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

static void set_goals(const feet *self, const subject *of, const skel_matrix *model_from_joint, float height,
                      footprint *prints) {
    const feet_state *state = &of->state->feet;
    for (int i = 0; i < self->leg_count; i++) {
        foot_goal *goal = &feet_of(of->state)[i].goal;
        const vec3s ankle = origin_of(&model_from_joint[self->legs[i].foot]);
        prints[i].ankle.y += swing_with_hips(&prints[i], height);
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
    int lifted = 0;
    for (int i = 0; i < self->leg_count; i++) lifted += states[i].stepping > 0 || states[i].contact < planted_share;
    for (int i = 0; i < self->leg_count; i++) {
        find_footprint(self, &self->legs[i], model_from_joint, &prints[i]);
        if (!is_fresh && state->lean[3] != 1) follow_lean(rotation_of(state->lean), hips, &prints[i]);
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
