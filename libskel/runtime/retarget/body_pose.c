/* Each bone of the target points as the source's does, and the point between its legs goes where theirs does, scaled by
 * the ratio of the legs. That alone lets feet slide, unless the two have the same proportions. So the hips then make
 * up for what both feet are off by, and each leg for the rest. No step keeps any state. */
#include "retarget/body_plan.h"

/* The most that the hips give way sideways, in legs, and that a leg's bone does: the cosine of half of 12 degrees. */
static const float most_sway = 0.06f, most_bend = 0.99452f;

/* The most that a long foot lifts a leg by standing on its toes, in legs. */
static const float most_rise = 0.1f;

/* A foot that is this many legs higher than the other counts for a half. */
static const float half_lifted = 0.1f;

typedef struct leg_pose {
    vec3s thigh, shin; /* as vectors */
    vec3s miss;        /* from the ankle to where it should be */
    float height;      /* of the heel or the toes, whichever is lower, in legs */
    float weight;
} leg_pose;

static void pose_source(const body_plan *plan, const rigid *locals, rigid *model, versors *turns) {
    model[0] = (rigid){plan->sources[0].from_stance, ALONG(0, 0, 0)};
    for (int i = 1; i < plan->source_count; i++) {
        const source_slot *slot = &plan->sources[i];
        const rigid *parent = &model[slot->parent];
        model[i].rotation = after(parent->rotation, locals[i].rotation);
        turns[i] = after(model[i].rotation, slot->from_stance);
        if (slot->is_placed)
            model[i].translation =
                moved(parent->translation, turned(parent->rotation, locals[i].translation), slot->parent_scale);
    }
}

/* ---- Feet ---- */

static vec3s hanging(versors turn, float length) {
    return turned(turn, ALONG(0, -length, 0));
}

/* A foot rolls about its toes when it points down, and about its heel when it points up. With F for the foot's turn,
 * and p and q for that pivot as seen from each ankle, ours is to be where theirs is:
 *
 *     our ankle + F p = ratio * (their ankle + F q) + c
 *
 * c must not change while the foot is planted, so it turns with the foot's heading alone. It makes the two agree for a
 * flat foot, but for the wider or narrower hips. Returns the terms besides the ankles. */
static vec3s allowance_for_foot(const body_plan *plan, int side, versors foot) {
    const leg_shape *ours = &plan->ours.legs[side], *theirs = &plan->theirs.legs[side];
    const vec3s left = turned(foot, GLMS_XUP), forward = turned(foot, GLMS_ZUP), level_left = ALONG(left.x, 0, left.z);
    const bool is_on_toes = forward.y < 0 && ours->toes.z > 0 && theirs->toes.z > 0;
    const vec3s pivots = is_on_toes ? way(ours->toes, glms_vec3_scale(theirs->toes, plan->ratio))
                                    : ALONG(0, plan->ours.ankle_height - plan->ratio * plan->theirs.ankle_height, 0);
    vec3s rolling = glms_vec3_scale(way(GLMS_YUP, glms_vec3_cross(forward, left)), pivots.y);
    rolling = moved(rolling, way(glms_vec3_cross(level_left, GLMS_YUP), forward), pivots.z);
    rolling.y = glm_clamp(rolling.y, -most_rise * plan->ours.leg, most_rise * plan->ours.leg);
    return moved(rolling, level_left, ours->hip.x - plan->ratio * theirs->hip.x);
}

static leg_pose pose_leg(const body_plan *plan, int side, const rigid *model, vec3s pelvis, versors *turns) {
    const source_leg *from = &plan->legs[side];
    const leg_shape *ours = &plan->ours.legs[side], *theirs = &plan->theirs.legs[side];
    versors *own = &turns[LEG_TURNS + 2 * side];
    own[0] = ours->shin > 0 ? turns[from->thigh] : part_way(turns[from->thigh], turns[from->shin], 0.5f);
    own[1] = turns[from->shin];
    leg_pose leg = {.thigh = hanging(own[0], ours->thigh), .shin = hanging(own[1], ours->shin)};

    vec3s ankle = model[from->foot].translation;
    if (!from->has_foot)
        ankle = glms_vec3_add(ankle, hanging(own[1], from->shin == from->thigh ? theirs->thigh : theirs->shin));
    const versors foot = from->has_foot && ours->shin > 0 ? turns[from->foot] : turns[plan->hips];
    vec3s goal = glms_vec3_add(moved(plan->shift, ankle, plan->ratio), allowance_for_foot(plan, side, foot));
    leg.height = (ankle.y + fminf(turned(turns[from->foot], theirs->toes).y - theirs->toes.y, 0)) / plan->theirs.leg;
    goal = way(glms_vec3_add(pelvis, turned(turns[plan->hips], ours->hip)), goal);
    leg.miss = way(glms_vec3_add(leg.thigh, leg.shin), goal);
    return leg;
}

/* The hips go by the feet that are down, and sink until both can reach. */
static vec3s give_way(const body_plan *plan, leg_pose legs[2]) {
    const float lowest = fminf(legs[0].height, legs[1].height);
    for (int side = 0; side < 2; side++) {
        const float lift = (legs[side].height - lowest) / half_lifted;
        legs[side].weight = 1 / (1 + lift * lift * lift * lift);
    }
    vec3s step = glms_vec3_lerp(legs[0].miss, legs[1].miss, legs[1].weight / (legs[0].weight + legs[1].weight));
    const float sway = sqrtf(step.x * step.x + step.z * step.z), most = most_sway * plan->ours.leg;
    if (sway > most) step = ALONG(step.x * most / sway, step.y, step.z * most / sway);
    float sinking = 0;
    for (int side = 0; side < 2; side++) {
        const leg_shape *shape = &plan->ours.legs[side];
        const leg_pose *leg = &legs[side];
        const vec3s reach = glms_vec3_add(glms_vec3_add(leg->thigh, leg->shin), way(step, leg->miss));
        if (shape->shin > 0)
            sinking = fmaxf(sinking, leg->weight * (glms_vec3_norm(reach) - shape->thigh - shape->shin));
    }
    step.y -= sinking;
    return step;
}

/* Two-bone IK. With the ankle at a distance d, the law of cosines puts the knee (d² + thigh² - shin²) / 2d along the
 * way there. It stays on the side where it was, or else goes forwards. */
static void reach(const leg_shape *shape, const leg_pose *leg, vec3s miss, versors own[2]) {
    const vec3s before = glms_vec3_add(leg->thigh, leg->shin), goal = glms_vec3_add(before, miss),
                along = direction(goal);
    const float distance = fminf(glms_vec3_norm(goal), shape->thigh + shape->shin);
    if (!(shape->shin > 0 && distance > 0)) return;
    const float down = (distance * distance + shape->thigh * shape->thigh - shape->shin * shape->shin) / (2 * distance);
    const vec3s side = moved(across(leg->thigh, direction(before)), turned(own[0], GLMS_ZUP), glms_vec3_norm(miss));
    const vec3s knee = moved(glms_vec3_scale(along, down), direction(across(side, along)),
                             sqrtf(fmaxf(shape->thigh * shape->thigh - down * down, 0)));
    versors bends[] = {swing(leg->thigh, knee), swing(leg->shin, way(knee, glms_vec3_scale(along, distance)))};
    const float least = fminf(bends[0].w, bends[1].w);
    for (int i = 0; i < 2; i++) {
        if (least < most_bend) bends[i] = part_way(NO_TURN, bends[i], sqrtf((1 - most_bend) / (1 - least)));
        own[i] = after(bends[i], own[i]);
    }
}

/* Writes the turns of the target's legs, and returns the point between them. */
static vec3s plant_feet(const body_plan *plan, const rigid *model, vec3s pelvis, versors *turns) {
    leg_pose legs[] = {pose_leg(plan, 0, model, pelvis, turns), pose_leg(plan, 1, model, pelvis, turns)};
    const vec3s step = give_way(plan, legs);
    for (int side = 0; side < 2; side++)
        reach(&plan->ours.legs[side], &legs[side], glms_vec3_scale(way(step, legs[side].miss), legs[side].weight),
              &turns[LEG_TURNS + 2 * side]);
    return glms_vec3_add(pelvis, step);
}

/* ---- The target ---- */

static versors turn_of(const target_slot *slot, const versors *turns) {
    if (slot->rule == RULE_FOLLOW) return turns[slot->a];
    if (slot->rule == RULE_BLEND) return part_way(turns[slot->a], turns[slot->b], slot->share);
    const versors between = after(inverse_of(turns[slot->a]), turns[slot->b]);
    const versors twist =
        slot->rule == RULE_TWIST_X ? (versors){{between.x, 0, 0, between.w}} : (versors){{0, between.y, 0, between.w}};
    return after(turns[slot->a], part_way(NO_TURN, unit_turn(twist), slot->share));
}

void skel_body_pose(const body_plan *plan, const rigid *source, rigid *target) {
    rigid model[MOST_BODY_SLOTS];
    versors turns[MOST_TURNS];
    pose_source(plan, source, model, turns);
    const vec3s between_legs =
        glms_vec3_center(model[plan->legs[0].thigh].translation, model[plan->legs[1].thigh].translation);
    const vec3s pelvis = moved(plan->shift, between_legs, plan->ratio);
    const vec3s root = plan->root ? moved(plan->root_shift, model[plan->root].translation, plan->ratio)
                                  : glms_vec3_add(plan->root_shift, ALONG(pelvis.x, 0, pelvis.z));
    const vec3s hips = way(turned(turns[plan->hips], plan->ours.pelvis), plant_feet(plan, model, pelvis, turns));

    model[0].rotation = NO_TURN;
    for (int i = 1; i < plan->target_count; i++) {
        const target_slot *slot = &plan->targets[i];
        const rigid *parent = &model[slot->parent];
        rigid *own = &model[i];
        target[i] = (rigid){slot->rotation, slot->translation};
        own->rotation = after(slot->rule == RULE_FIXED ? parent->rotation : turn_of(slot, turns), slot->rotation);
        if (slot->rule != RULE_FIXED) target[i].rotation = after(inverse_of(parent->rotation), own->rotation);
        if (slot->place == PLACE_UNNEEDED) continue;
        if (slot->place == PLACE_IN_PARENT) {
            own->translation =
                moved(parent->translation, turned(parent->rotation, slot->translation), slot->parent_scale);
            continue;
        }
        const rigid *carrier = &model[slot->carrier];
        own->translation = slot->place == PLACE_HIPS ? hips
                           : slot->place == PLACE_ROOT
                               ? root
                               : glms_vec3_add(carrier->translation, turned(carrier->rotation, slot->offset));
        target[i].translation = glms_vec3_divs(
            turned(inverse_of(parent->rotation), way(parent->translation, own->translation)), slot->parent_scale);
    }
}
