/* Chooses the two pairs of limbs that best make a humanoid, and names the joints of the trunk between them. */
#include "retarget/anatomy.h"
#include "retarget/names.h"

/* A skin on fewer joints than this says nothing of a body. */
enum { FEWEST_FLESHED = 6, FEWEST_JOINTS = 6 };

typedef struct figure {
    const limb_pair *legs, *arms;
    int32_t hips;
    vec3s up; /* from between the legs to between the arms */
    float score;
} figure;

static vec3s middle_at(const limb_pair *pair, int link) {
    return glms_vec3_center(pair->points[0][link], pair->points[1][link]);
}

/* From the second side to the first. */
static vec3s span_at(const limb_pair *pair, int link) {
    return way(pair->points[1][link], pair->points[0][link]);
}

static int32_t joint_at(const limb_pair *pair, int side, int link) {
    return link < pair->count ? pair->joints[side][link] : SKEL_NONE;
}

/* ---- Arms and legs ---- */

static bool hangs_from(const body_tree *tree, const limb_pair *pair, int32_t joint) {
    return skel_body_tree_fork(tree, pair->joints[0][0], joint) == pair->joints[0][0] ||
           skel_body_tree_fork(tree, pair->joints[1][0], joint) == pair->joints[1][0];
}

/* A beast's trunk lies across its legs. A human's may too, in a frame of a clip, but is then seldom on all fours. */
static bool is_beast(const body_tree *tree, const figure *body) {
    const limb_fit *leg = &body->legs->as_legs;
    const vec3s feet = middle_at(body->legs, leg->end), down = direction(way(middle_at(body->legs, leg->upper), feet));
    if (cosine_between(down, body->up) < -0.55f) return false;
    if (tree->rig->is_trusted) return true;
    const vec3s hands = middle_at(body->arms, body->arms->as_arms.end);
    const bool has_thighs = tree->joints[body->legs->joints[0][leg->upper]].hints & HINT_UPPER;
    return !has_thighs && down.y < -0.7f && hands.y - feet.y < 0.3f * leg->length;
}

/* Two of a spider's left legs are built alike too. */
static bool is_one_sided(const body_tree *tree, const limb_pair *pair, int link) {
    const uint32_t sides = HINT_LEFT | HINT_RIGHT, first = tree->joints[pair->joints[0][link]].hints & sides;
    return first && first != sides && first == (tree->joints[pair->joints[1][link]].hints & sides);
}

static figure figure_of(const body_tree *tree, const limb_pair *legs, const limb_pair *arms) {
    const limb_fit *leg = &legs->as_legs, *arm = &arms->as_arms;
    const vec3s pelvis = middle_at(legs, leg->upper);
    figure made = {legs, arms, skel_body_tree_fork(tree, legs->fork, arms->fork),
                   way(pelvis, middle_at(arms, arm->upper)), -INFINITY};
    const float trunk = glms_vec3_norm(made.up) / leg->length, arm_share = arm->length / leg->length;
    const float parallel = fabsf(cosine_between(span_at(legs, leg->upper), span_at(arms, arm->upper)));
    const float lopsided = fabsf(cosine_between(span_at(legs, leg->upper), made.up));
    if (made.hips == SKEL_NONE || !(trunk > 0.2f && trunk < 4 && arm_share > 0.25f && arm_share < 4) ||
        parallel < (tree->rig->is_trusted ? 0.8f : 0.2f) || lopsided > 0.7f ||
        hangs_from(tree, legs, arms->joints[0][0]) || hangs_from(tree, legs, arms->joints[1][0]) ||
        hangs_from(tree, arms, legs->fork))
        return made;
    const float spread = glms_vec3_norm(span_at(arms, arm->end)) / arm->length;
    made.score = leg->score + arm->score + 6 * (leg->length + arm->length) / tree->size + parallel +
                 1.5f * cosine_between(way(middle_at(legs, leg->end), pelvis), made.up) + direction(made.up).y +
                 (arms->fork != made.hips ? 1.5f : 0) + fminf(spread, 2) / 2;
    if (is_one_sided(tree, legs, leg->upper)) made.score -= 4;
    if (is_one_sided(tree, arms, arm->upper)) made.score -= 4;
    return made;
}

/* Positive if the first of the legs is the left. Toes and knees point forwards; failing those, names and +Z decide. */
static float evidence_of_left(const body_tree *tree, const figure *body) {
    const limb_pair *legs = body->legs;
    const limb_fit *leg = &legs->as_legs;
    const vec3s forward = direction(glms_vec3_cross(span_at(legs, leg->upper), body->up));
    const vec3s ankle = middle_at(legs, leg->end), knee = middle_at(legs, leg->lower);
    const vec3s foot = way(ankle, middle_at(legs, legs->count));
    const vec3s bend = way(glms_vec3_center(middle_at(legs, leg->upper), ankle), knee);
    const uint32_t hints = tree->joints[legs->joints[0][leg->upper]].hints;
    const float toes = glm_clamp(10 * glms_vec3_dot(foot, forward) / leg->length, -1, 1);
    const float knees =
        leg->lower == leg->end ? 0 : glm_clamp(8 * glms_vec3_dot(bend, forward) / leg->length, -1.2f, 1.2f);
    return toes + knees + (hints & HINT_LEFT ? 0.5f : 0) - (hints & HINT_RIGHT ? 0.5f : 0) + 0.2f * forward.z;
}

/* The link that leads most of the way to the upper arm, or the chains' `count`. */
static int shoulder_link(const limb_pair *arms) {
    int found = arms->count;
    float longest = 0;
    for (int link = 0; link < arms->as_arms.upper; link++) {
        const float length = glms_vec3_distance(arms->points[0][link], arms->points[0][link + 1]);
        if (length > longest) found = link;
        longest = fmaxf(longest, length);
    }
    return found;
}

static int toes_link(const limb_pair *legs) {
    const limb_fit *leg = &legs->as_legs;
    int link = leg->end + 1;
    while (link < legs->count &&
           glms_vec3_distance(legs->points[0][link], legs->points[0][leg->end]) < 0.05f * leg->length)
        link++;
    return link;
}

static void name_limbs(const body_tree *tree, const figure *body) {
    const limb_fit *leg = &body->legs->as_legs, *arm = &body->arms->as_arms;
    const int left_leg = evidence_of_left(tree, body) < 0;
    const int left_arm =
        left_leg ^ (glms_vec3_dot(span_at(body->legs, leg->upper), span_at(body->arms, arm->upper)) < 0);
    const int arm_links[] = {shoulder_link(body->arms), arm->upper, arm->lower, arm->end};
    const int leg_links[] = {leg->upper, leg->lower, leg->end, toes_link(body->legs)};
    for (int side = 0; side < 2; side++) {
        int32_t *parts = tree->rig->body + side * SIDE_PARTS;
        for (int i = 0; i < 4; i++) {
            parts[SHOULDER + i] = joint_at(body->arms, left_arm ^ side, arm_links[i]);
            parts[UPPER_LEG + i] = joint_at(body->legs, left_leg ^ side, leg_links[i]);
        }
        skel_find_fingers(tree, parts);
    }
}

/* ---- The trunk ---- */

/* The child that goes on upwards along the middle of the body, or SKEL_NONE. */
static int32_t next_upwards(const body_tree *tree, const figure *body, int32_t joint, int32_t except) {
    const vec3s up = direction(body->up), side = direction(span_at(body->arms, body->arms->as_arms.upper));
    const float trunk = glms_vec3_norm(body->up);
    int32_t best = SKEL_NONE;
    float highest = -INFINITY;
    FOR_CHILDREN (child, tree, joint) {
        const limb_joint *own = &tree->joints[child];
        if (child == except || child == body->arms->joints[0][0] || child == body->arms->joints[1][0]) continue;
        const vec3s bone = bone_between(tree->rig, joint, child);
        const float rise = glms_vec3_dot(bone, up) / trunk, aside = fabsf(glms_vec3_dot(bone, side)) / trunk;
        const float score = rise - 2 * aside + fminf(own->reach / trunk, 0.3f) +
                            (tree->has_skin ? 2 * (float)own->mass / (float)tree->mass : 0) +
                            (own->hints & (HINT_HEAD | HINT_NECK) ? 1.0f : 0) - (own->hints & HINT_EXTRA ? 1.0f : 0);
        if (rise < -0.05f || !(score > highest) || !(score > 0) || hangs_from(tree, body->legs, child)) continue;
        highest = score;
        best = child;
    }
    return best;
}

static float bulk_of(const body_tree *tree, int32_t joint) {
    const plan_joint *own = &tree->rig->joints[joint];
    return tree->has_skin && own->flesh ? glm_aabb_size((vec3 *)own->flesh_box) : 0;
}

/* Of the chain above the chest, the head has the most flesh. Without a skin, it has a face, or the longest bone. */
static int32_t find_head(const body_tree *tree, const figure *body, int32_t first) {
    int32_t head = SKEL_NONE;
    float best = -INFINITY;
    for (int32_t joint = first, depth = 0; joint != SKEL_NONE && depth < MOST_LINKS; depth++) {
        const int32_t next = next_upwards(tree, body, joint, SKEL_NONE);
        const uint32_t hints = tree->joints[joint].hints;
        float size = bulk_of(tree, joint);
        if (!tree->has_skin) {
            FOR_CHILDREN (child, tree, joint) size += length_of_bone(tree, child);
            /* The last joint is the head, unless it is so far out that it marks the top of one. */
            if (next == SKEL_NONE && depth)
                size += 1.4f * length_of_bone(tree, tree->joints[joint].above) * (depth < 3 ? 1.0f : 0.5f);
        }
        const float score =
            size / glms_vec3_norm(body->up) + (hints & HINT_HEAD ? 0.5f : 0) - (hints & HINT_NECK ? 0.2f : 0);
        if (score > best) head = joint;
        best = fmaxf(best, score);
        joint = next;
    }
    return head;
}

/* The child of `top` on the way to `joint`, or SKEL_NONE if that is `joint` itself. */
static int32_t first_between(const body_tree *tree, int32_t top, int32_t joint) {
    int32_t first = SKEL_NONE;
    if (joint == SKEL_NONE || joint == top) return SKEL_NONE;
    for (int32_t each = tree->joints[joint].above; each != top; each = tree->joints[each].above) {
        if (each == SKEL_NONE) return SKEL_NONE;
        first = each;
    }
    return first;
}

/* 3ds Max's Biped hangs the thighs from the spine, and the collar bones from the neck. */
static int32_t true_hips(const body_tree *tree, const figure *body) {
    const int32_t above = tree->joints[body->hips].above;
    if (above == SKEL_NONE) return body->hips;
    const vec3s pelvis = middle_at(body->legs, body->legs->as_legs.upper);
    const float own = glms_vec3_distance(pelvis, place_of(tree->rig, body->hips));
    const bool is_spine = glms_vec3_distance(pelvis, place_of(tree->rig, above)) < own / 4 && own > 0.01f * tree->size;
    return is_spine ? above : body->hips;
}

static bool is_neck(const body_tree *tree, const figure *body, int32_t head) {
    const int32_t fork = body->arms->fork;
    if (first_between(tree, body->hips, fork) == SKEL_NONE) return false;
    const float rise = glms_vec3_dot(way(place_of(tree->rig, fork), middle_at(body->arms, 0)), body->up);
    return tree->joints[fork].hints & HINT_NECK ||
           (head != SKEL_NONE && tree->joints[head].above == fork && rise < 0.02f * glms_vec3_norm2(body->up));
}

static int32_t find_root(const body_tree *tree, const figure *body, int32_t hips) {
    const vec3s pelvis = middle_at(body->legs, body->legs->as_legs.upper);
    for (int32_t joint = hips; (joint = tree->rig->joints[joint].parent) != SKEL_NONE;)
        if (tree->rig->joints[joint].is_bone &&
            pelvis.y - place_of(tree->rig, joint).y > 0.6f * body->legs->as_legs.length)
            return joint;
    return SKEL_NONE;
}

static void name_trunk(const body_tree *tree, const figure *body) {
    int32_t *parts = tree->rig->body, chest = body->arms->fork;
    int32_t first = next_upwards(tree, body, chest, SKEL_NONE);
    /* The shoulders may have a joint of their own, beside the neck. */
    if (first == SKEL_NONE && chest != body->hips) {
        first = next_upwards(tree, body, tree->joints[chest].above, chest);
        if (first != SKEL_NONE) chest = tree->joints[chest].above;
    }
    const int32_t head = find_head(tree, body, first), hips = true_hips(tree, body);
    if (chest == body->arms->fork && is_neck(tree, body, head)) chest = tree->joints[chest].above;
    parts[SKEL_BODY_ROOT] = find_root(tree, body, hips);
    parts[SKEL_BODY_HIPS] = hips;
    parts[SKEL_BODY_SPINE] = first_between(tree, hips, chest);
    parts[SKEL_BODY_CHEST] = chest == hips ? SKEL_NONE : chest;
    parts[SKEL_BODY_NECK] = first_between(tree, chest, head);
    parts[SKEL_BODY_HEAD] = head;
}

/* Returns whether the tree has two pairs of limbs, be they a beast's. */
static bool find_in(body_tree tree) {
    limb_pair pairs[MOST_PAIRS];
    const int count = tree.size > 0 ? skel_find_limbs(&tree, pairs) : 0;
    figure best = {.score = 3};
    for (int legs = 0; legs < count; legs++)
        for (int arms = 0; arms < count; arms++) {
            const figure each = figure_of(&tree, &pairs[legs], &pairs[arms]);
            if (each.score > best.score) best = each;
        }
    if (!best.legs) return false;
    if (is_beast(&tree, &best)) return true;
    name_limbs(&tree, &best);
    name_trunk(&tree, &best);
    return true;
}

void skel_rig_find_body(plan_rig *rig, limb_joint *scratch) {
    int joints = 0, fleshed = 0;
    for (int32_t i = 0; i < rig->count; i++) {
        joints += rig->joints[i].is_in_rig;
        fleshed += rig->joints[i].is_in_rig && rig->joints[i].flesh;
    }
    clear_matches(rig->body, SKEL_BODY_PART_COUNT);
    if (joints < FEWEST_JOINTS) return;
    /* A skin may be a mere garment. */
    if (fleshed < FEWEST_FLESHED || !find_in(skel_body_tree(rig, scratch, true)))
        find_in(skel_body_tree(rig, scratch, false));
}
