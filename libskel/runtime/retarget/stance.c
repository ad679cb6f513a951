#include "retarget/stance.h"

typedef struct standing {
    plan_rig *rig;
    bool is_posed; /* its reference is a frame of a clip, which may bend any joint */
    bool is_flat;  /* its reference has its soles flat */
    stance found;
} standing;

int skel_rig_part_or_carrier(const plan_rig *rig, int part) {
    while (rig->body[part] == SKEL_NONE) part = carrier_of(part);
    return part;
}

int skel_rig_chain(const plan_rig *rig, int32_t top, int32_t last, int32_t *chain) {
    int count = 0;
    for (int32_t joint = last; joint != SKEL_NONE && count < MOST_IN_CHAIN && !is_in_branch(rig, joint, top);
         joint = rig->joints[joint].parent)
        count++;
    for (int i = count; i-- > 0; last = rig->joints[last].parent) chain[i] = last;
    return count;
}

static versors alignment_of(const standing *self, int part) {
    return self->rig->joints[self->rig->body[skel_rig_part_or_carrier(self->rig, part)]].alignment;
}

static void set_alignment(standing *self, int32_t joint, versors turn) {
    if (joint == SKEL_NONE) return;
    self->rig->joints[joint].alignment = unit_turn(turn);
    self->rig->joints[joint].is_aligned = true;
}

static vec3s middle_of(const plan_rig *rig, int part) {
    return glms_vec3_center(place_of(rig, rig->body[part]), place_of(rig, rig->body[part + SIDE_PARTS]));
}

/* From a joint of a limb to the next, or else to the end of its flesh. */
static vec3s bone_of(const plan_rig *rig, int part) {
    const int32_t joint = rig->body[part], next = rig->body[part + 1];
    if (joint == SKEL_NONE) return ALONG(0, 0, 0);
    if (next != SKEL_NONE) return bone_between(rig, joint, next);
    const vec3s to_flesh = way(place_of(rig, joint), tip_of(rig, joint));
    if (glms_vec3_norm2(to_flesh) > 0) return to_flesh;
    for (int32_t child = joint + 1; child < rig->count; child++)
        if (rig->joints[child].parent == joint) return bone_between(rig, joint, child);
    return to_flesh;
}

/* Rigs are built with each joint's axes along the body's, more or less. So where nothing else tells how a frame of a
 * clip has turned a joint, it is taken to be from the nearest such orientation, if that is within 50 degrees. */
static versors unposed(const standing *self, int32_t joint, versors turn) {
    if (!self->is_posed || joint == SKEL_NONE) return turn;
    const versors own = self->rig->joints[joint].rotation, now = after(turn, own), square = squared_up(now);
    return are_within(now, square, 0.9f) ? after(square, inverse_of(own)) : turn;
}

static versors pointed(versors turn, vec3s bone, vec3s to) {
    return after(swing(turned(turn, bone), to), turn);
}

/* ---- The trunk ---- */

/* A file with no skin may still hold the pose that its rig was built in. That is symmetric, and has straight legs. */
static bool is_neutral(const plan_rig *rig) {
    const vec3s pelvis = middle_of(rig, UPPER_LEG),
                side = nearest_axis(bone_between(rig, rig->body[UPPER_LEG + SIDE_PARTS], rig->body[UPPER_LEG]));
    const float trunk = glms_vec3_distance(pelvis, middle_of(rig, UPPER_ARM));
    for (int part = UPPER_ARM; part <= FOOT; part++) {
        if (rig->body[part] == SKEL_NONE || rig->body[part + SIDE_PARTS] == SKEL_NONE) continue;
        const vec3s apart = bone_between(rig, rig->body[part], rig->body[part + SIDE_PARTS]);
        if (glms_vec3_norm(across(apart, side)) > 0.15f * trunk) return false;
    }
    const vec3s spine = way(pelvis, middle_of(rig, UPPER_ARM));
    return cosine_between(spine, nearest_axis(spine)) > 0.97f &&
           (rig->body[LOWER_LEG] == SKEL_NONE ||
            cosine_between(bone_of(rig, UPPER_LEG), bone_of(rig, LOWER_LEG)) > 0.95f);
}

static vec3s straightened(vec3s nearly, float least_cosine) {
    return cosine_between(nearly, nearest_axis(nearly)) > least_cosine ? nearest_axis(nearly) : direction(nearly);
}

static void stand_hips(standing *self) {
    const plan_rig *rig = self->rig;
    const int32_t hips = rig->body[SKEL_BODY_HIPS];
    vec3s left = bone_between(rig, rig->body[UPPER_LEG + SIDE_PARTS], rig->body[UPPER_LEG]);
    vec3s up = way(middle_of(rig, UPPER_LEG), middle_of(rig, UPPER_ARM));
    if (!self->is_posed) {
        left = straightened(left, 0.99f);
        up = straightened(up, 0.8f);
    }
    versors turn = swing(left, GLMS_XUP);
    turn = after(roll(GLMS_XUP, turned(turn, up), GLMS_YUP), turn);
    const versors square = unposed(self, hips, turn);
    if (are_within(square, turn, 0.97f)) turn = pointed(square, left, GLMS_XUP);
    set_alignment(self, hips, turn);

    /* A clip may start turned to one side, so it takes more than a little to say that its file faces another way. */
    vec3s level = across(left, GLMS_YUP);
    if (self->is_posed) level = cosine_between(level, GLMS_XUP) > 0.4f ? GLMS_XUP : nearest_axis(level);
    self->found.facing = roll(GLMS_YUP, GLMS_XUP, straightened(level, 0.9f));
    self->is_flat = !self->is_posed && up.y > 0.99f;
    self->found.pelvis = turned(turn, way(place_of(rig, hips), middle_of(rig, UPPER_LEG)));
    self->found.spot = self->is_posed ? ALONG(0, 0, 0) : across(middle_of(rig, UPPER_LEG), GLMS_YUP);
}

static void stand_chain(standing *self, int from, int to) {
    int32_t chain[MOST_IN_CHAIN];
    const plan_rig *rig = self->rig;
    const int count = skel_rig_chain(rig, rig->body[skel_rig_part_or_carrier(rig, from)],
                                     rig->body[skel_rig_part_or_carrier(rig, to)], chain);
    versors turn = alignment_of(self, from);
    for (int i = 0; i < count; i++) set_alignment(self, chain[i], turn = unposed(self, chain[i], turn));
}

/* ---- Limbs ---- */

/* Points a limb's two bones along an axis. If it is bent, the bend shows how it is rolled about that axis. */
static void stand_limb(standing *self, int upper, vec3s axis, vec3s bends_to) {
    const plan_rig *rig = self->rig;
    const vec3s first = bone_of(rig, upper), second = bone_of(rig, upper + 1);
    versors turn = pointed(alignment_of(self, carrier_of(upper)), first, axis);
    const vec3s bend = across(direction(turned(turn, second)), axis);
    if (glms_vec3_norm(bend) > 0.25f && (self->is_posed || cosine_between(bend, bends_to) > 0.5f))
        turn = after(roll(axis, bend, bends_to), turn);
    else
        turn = pointed(unposed(self, rig->body[upper], turn), first, axis);
    set_alignment(self, rig->body[upper], turn);
    set_alignment(self, rig->body[upper + 1], pointed(turn, second, axis));
}

/* The knuckles show which way a hand points, and which side is its thumb's. */
static void stand_hand(standing *self, int side, vec3s axis) {
    const plan_rig *rig = self->rig;
    const int32_t *parts = side_of(rig, side);
    if (parts[HAND] == SKEL_NONE) return;
    vec3s sum = ALONG(0, 0, 0), first = sum, last = sum;
    int count = 0;
    for (int finger = 1; finger < FINGERS; finger++) {
        const int32_t knuckle = parts[THUMB + FINGER_PARTS * finger];
        if (knuckle == SKEL_NONE) continue;
        last = bone_between(rig, parts[HAND], knuckle);
        if (!count++) first = last;
        sum = glms_vec3_add(sum, last);
    }
    versors turn = alignment_of(self, side * SIDE_PARTS + LOWER_ARM);
    if (count > 1) {
        turn = pointed(turn, sum, axis);
        turn = after(roll(axis, turned(turn, way(last, first)), GLMS_ZUP), turn);
    } else {
        turn = unposed(self, parts[HAND], turn);
    }
    set_alignment(self, parts[HAND], turn);
}

static bool is_ankle_height(const standing *self, float height) {
    return height > -0.02f * self->found.leg && height < 0.3f * self->found.leg;
}

/* A foot is flat as it was built, or else as the first clip puts it down. Its toes then show which way it points. */
static void stand_foot(standing *self, int side) {
    const plan_rig *rig = self->rig;
    const int32_t *parts = side_of(rig, side);
    if (parts[FOOT] == SKEL_NONE) return;
    const plan_joint *foot = &rig->joints[parts[FOOT]];
    const vec3s toes = parts[TOES] == SKEL_NONE ? ALONG(0, 0, 0) : bone_between(rig, parts[FOOT], parts[TOES]);
    versors turn = alignment_of(self, SKEL_BODY_HIPS);
    if (!self->is_flat) {
        turn = alignment_of(self, side * SIDE_PARTS + LOWER_LEG);
        versors landed = after(rig->footfalls[side].rotation, inverse_of(foot->rotation));
        const vec3s heading = parts[TOES] == SKEL_NONE ? turned(inverse_of(turn), GLMS_ZUP) : toes;
        landed = after(roll(GLMS_YUP, turned(landed, heading), GLMS_ZUP), landed);
        /* With no pose but the one it was built in, the shin is a good guide to the foot's roll, and the clip is not.
         */
        if (self->is_posed && is_ankle_height(self, foot->lowest_played)) turn = landed;
    }
    const vec3s level = across(turned(turn, toes), GLMS_YUP);
    if (level.z > 0.04f * self->found.leg) turn = after(roll(GLMS_YUP, level, GLMS_ZUP), turn);
    set_alignment(self, parts[FOOT], turn);
    set_alignment(self, parts[TOES], turn);
    self->found.legs[side].toes = turned(turn, toes);
}

/* ---- The ground ---- */

static void measure_legs(standing *self) {
    const plan_rig *rig = self->rig;
    for (int side = 0; side < 2; side++) {
        const int32_t *parts = side_of(rig, side);
        leg_shape *leg = &self->found.legs[side];
        leg->hip =
            turned(alignment_of(self, SKEL_BODY_HIPS), way(middle_of(rig, UPPER_LEG), place_of(rig, parts[UPPER_LEG])));
        leg->thigh = glms_vec3_norm(bone_of(rig, side * SIDE_PARTS + UPPER_LEG));
        leg->shin = glms_vec3_norm(bone_of(rig, side * SIDE_PARTS + LOWER_LEG));
        if (parts[LOWER_LEG] != SKEL_NONE && leg->shin == 0) leg->shin = leg->thigh;
        if (leg->thigh == 0) leg->thigh = fabsf(place_of(rig, parts[UPPER_LEG]).y);
        self->found.leg += (leg->thigh + leg->shin) / 2;
    }
}

/* The height of an ankle above the lowest flesh of its foot, or NaN. */
static float height_above_sole(const plan_rig *rig) {
    float sole = NAN;
    for (int32_t i = rig->body[FOOT]; i < rig->count; i++)
        if (rig->joints[i].flesh && is_in_branch(rig, rig->body[FOOT], i))
            sole = fminf(sole, rig->joints[i].flesh_box[0][1]);
    return place_of(rig, rig->body[FOOT]).y - sole;
}

/* The ground is at a height of 0, unless the rig's first clip agrees that it is elsewhere or goes below it. Rigs from
 * motion capture are built with their hips at the origin, and only their clips stand on the ground. */
static void find_ground(standing *self) {
    const plan_rig *rig = self->rig;
    stance *found = &self->found;
    if (rig->body[FOOT] == SKEL_NONE || rig->body[FOOT + SIDE_PARTS] == SKEL_NONE) return;
    const float built = middle_of(rig, FOOT).y, above_sole = self->is_flat ? height_above_sole(rig) : NAN;
    const float played =
        fminf(rig->joints[rig->body[FOOT]].lowest_played, rig->joints[rig->body[FOOT + SIDE_PARTS]].lowest_played);
    const float usual = isnan(above_sole) ? 0.09f * found->leg : above_sole;
    const bool is_confirmed = rig->moments_played > 1 && fabsf(played - built) < 0.2f * found->leg;
    float level = usual;
    if (self->is_flat && (is_ankle_height(self, built) || is_confirmed || fabsf(built - usual) < 0.2f * found->leg))
        level = built;
    else if (rig->moments_played > 1 && isnan(above_sole) && played < 0.3f * found->leg)
        level = played;
    found->ankle_height = isnan(above_sole) && is_ankle_height(self, level) ? level : usual;
    found->ground = level - found->ankle_height;
}

stance skel_rig_stand(plan_rig *rig) {
    standing self = {.rig = rig, .is_posed = !rig->is_trusted && !is_neutral(rig)};
    stand_hips(&self);
    stand_chain(&self, SKEL_BODY_HIPS, SKEL_BODY_CHEST);
    stand_chain(&self, SKEL_BODY_CHEST, SKEL_BODY_HEAD);
    measure_legs(&self);
    /* Motion capture is built with its legs apart, and its feet tilted with them. */
    if (rig->body[FOOT] != SKEL_NONE && !rig->is_trusted)
        self.is_flat &=
            is_ankle_height(&self, place_of(rig, rig->body[FOOT]).y) && direction(bone_of(rig, UPPER_LEG)).y < -0.97f;
    for (int side = 0; side < 2; side++) {
        const vec3s outwards = ALONG(side ? -1.0f : 1.0f, 0, 0);
        set_alignment(&self, side_of(rig, side)[SHOULDER], alignment_of(&self, SKEL_BODY_CHEST));
        stand_limb(&self, side * SIDE_PARTS + UPPER_ARM, outwards, GLMS_ZUP);
        stand_hand(&self, side, outwards);
        stand_limb(&self, side * SIDE_PARTS + UPPER_LEG, ALONG(0, -1, 0), ALONG(0, 0, -1));
        stand_foot(&self, side);
    }
    find_ground(&self);
    for (plan_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++)
        if (!joint->is_aligned)
            joint->alignment =
                joint->parent == SKEL_NONE ? inverse_of(self.found.facing) : rig->joints[joint->parent].alignment;
    return self.found;
}
