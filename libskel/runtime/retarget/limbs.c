/* Finds pairs of chains that are built alike, and where in each a limb's three joints would be.
 *
 * Costs and scores share one scale, on which 1 is strong evidence. Lengths in them are shares of the limb's own. */
#include "retarget/anatomy.h"

/* So many children of one joint are compared with one another. */
enum { MOST_SIBLINGS = 24 };

/* A limb reaches at least this share of the rig's size. */
static const float shortest_limb = 0.06f;

typedef struct siblings {
    int32_t joints[MOST_SIBLINGS];
    float lengths[MOST_SIBLINGS], reaches[MOST_SIBLINGS];
    int count;
} siblings;

/* The children that reach farthest. */
static void gather_children(const body_tree *tree, int32_t joint, float least_reach, siblings *out) {
    out->count = 0;
    FOR_CHILDREN (child, tree, joint) {
        const float length = length_of_bone(tree, child), reach = length + tree->joints[child].reach;
        if (!(reach >= least_reach)) continue;
        int at = out->count;
        if (at < MOST_SIBLINGS) {
            out->count++;
        } else {
            for (int i = at = 0; i < MOST_SIBLINGS; i++) at = out->reaches[i] < out->reaches[at] ? i : at;
            if (reach <= out->reaches[at]) continue;
        }
        out->joints[at] = child;
        out->lengths[at] = length;
        out->reaches[at] = reach;
    }
}

/* ---- Chains ---- */

static bool are_alike(const body_tree *tree, float a, float b) {
    return fabsf(a - b) <= 0.15f * (a + b) + 0.01f * tree->size;
}

static void add_link(const body_tree *tree, limb_pair *pair, int32_t a, int32_t b) {
    const int32_t joints[] = {a, b};
    for (int side = 0; side < 2; side++) {
        pair->joints[side][pair->count] = joints[side];
        pair->points[side][pair->count] = place_of(tree->rig, joints[side]);
        pair->points[side][pair->count + 1] = tip_of(tree->rig, joints[side]);
    }
    pair->mismatch += fabsf(length_of_bone(tree, a) - length_of_bone(tree, b));
    pair->count++;
}

/* Goes on into the two children that are alike and reach farthest, so not into a sword that only one hand holds. */
static bool extend(const body_tree *tree, limb_pair *pair) {
    siblings a, b;
    gather_children(tree, pair->joints[0][pair->count - 1], 0, &a);
    gather_children(tree, pair->joints[1][pair->count - 1], 0, &b);
    int32_t best[2] = {SKEL_NONE, SKEL_NONE};
    float farthest = -INFINITY;
    for (int i = 0; i < a.count; i++)
        for (int k = 0; k < b.count; k++) {
            const float trust = tree->joints[a.joints[i]].hints & (HINT_EXTRA | HINT_TWIST) ? 0.5f : 1;
            const float reach = trust * fminf(a.reaches[i], b.reaches[k]) - fabsf(a.lengths[i] - b.lengths[k]);
            if (!are_alike(tree, a.lengths[i], b.lengths[k]) || !(reach > farthest)) continue;
            farthest = reach;
            best[0] = a.joints[i];
            best[1] = b.joints[k];
        }
    /* Past a whole limb's last joint there is only flesh, which differs with what each hand holds. */
    const bool is_at_hands = pair->count >= 3 && !a.count && !b.count;
    if (best[0] != SKEL_NONE)
        add_link(tree, pair, best[0], best[1]);
    else if (!is_at_hands)
        pair->mismatch += fabsf(tree->joints[pair->joints[0][pair->count - 1]].reach -
                                tree->joints[pair->joints[1][pair->count - 1]].reach) /
                          4;
    return best[0] != SKEL_NONE;
}

static float chord(const limb_pair *pair, int from, int to) {
    return (glms_vec3_distance(pair->points[0][from], pair->points[0][to]) +
            glms_vec3_distance(pair->points[1][from], pair->points[1][to])) /
           2;
}

static float width_at(const limb_pair *pair, int link) {
    return glms_vec3_distance(pair->points[0][link], pair->points[1][link]);
}

/* ---- The three joints ---- */

typedef struct fitting {
    const body_tree *tree;
    const limb_pair *pair;
    bool is_leg;
    float along[MOST_LINKS + 1]; /* the length of the chain up to each point */
} fitting;

static float excess(float value, float limit) {
    return fmaxf(value - limit, 0);
}

static bool lacks_flesh(const body_tree *tree, int32_t joint) {
    return tree->has_skin && !tree->rig->joints[joint].flesh;
}

/* A plain "arm" between a "shoulder" and a "forearm" is the upper arm, which makes that shoulder a collar bone. */
static bool is_plain_upper_arm(const fitting *work, int link) {
    const limb_joint *joints = work->tree->joints;
    const int32_t *chain = work->pair->joints[0];
    return link > 0 && link + 1 < work->pair->count && joints[chain[link - 1]].hints & HINT_SHOULDER &&
           (joints[chain[link]].hints & ~(uint32_t)(HINT_LEFT | HINT_RIGHT)) == HINT_ARM &&
           joints[chain[link + 1]].hints & HINT_LOWER;
}

static float cost_as_key(const fitting *work, int link, uint32_t wanted) {
    if (link == work->pair->count) return 0.8f;
    const int32_t joint = work->pair->joints[0][link];
    uint32_t said = work->tree->joints[joint].hints & (HINT_UPPER | HINT_LOWER | HINT_END | HINT_NO_KEY | HINT_EXTRA);
    if (is_plain_upper_arm(work, link)) said = HINT_UPPER;
    if (is_plain_upper_arm(work, link + 1)) said = HINT_NO_KEY;
    const float of_name = said == wanted ? -0.6f : said ? 0.6f : 0;
    return of_name + (lacks_flesh(work->tree, joint) ? 0.3f : 0);
}

/* Fingers give a hand away. */
static float bonus_as_hand(const fitting *work, int link) {
    int fingers = 0;
    if (work->is_leg || link == work->pair->count) return 0;
    FOR_CHILDREN (child, work->tree, work->pair->joints[0][link])
        if (work->tree->joints[child].first_child != SKEL_NONE && ++fingers == 3) break;
    return 0.3f * excess((float)fingers, 1);
}

/* What leads up to a limb goes sideways and is short: a collar bone, or half a pelvis. */
static float cost_of_start(const fitting *work, int upper, float length) {
    const float lead = work->along[upper] / length, width = width_at(work->pair, upper) / length;
    if (!work->is_leg) return 4 * excess(lead, 0.4f) + 4 * excess(0.3f, width);
    const float sideways = (width - width_at(work->pair, 0) / length) / 2;
    return 4 * excess(lead, 2 * sideways + 0.05f) + 2 * excess(lead, 0.3f) + 10 * excess(0.1f, width);
}

/* A twist bone divides a bone about evenly. One that is near an end is more likely the true joint. */
static float cost_of_joints_between(const fitting *work, int from, int to) {
    float cost = 0;
    for (int link = from + 1; link < to; link++) {
        const float share = (work->along[link] - work->along[from]) / (work->along[to] - work->along[from]);
        const int32_t joint = work->pair->joints[0][link];
        if (work->tree->joints[joint].hints & HINT_TWIST) continue;
        cost += lacks_flesh(work->tree, joint) || (share > 0.24f && share < 0.76f) ? 0.12f : 0.35f;
    }
    return cost;
}

/* A limb's two bones are straight and about equally long, and little is left beyond them. */
static limb_fit fit_at(const fitting *work, int upper, int lower, int end) {
    const limb_pair *pair = work->pair;
    const float first = chord(pair, upper, lower), second = chord(pair, lower, end), length = first + second;
    const float imbalance = (first - second) / length, beyond = (pair->length - work->along[end]) / length;
    float cost = lower == end ? 0.5f : 3 * imbalance * imbalance;
    cost += 8 * ((work->along[end] - work->along[upper]) / length - 1);
    cost += cost_of_start(work, upper, length) + fminf(2 * excess(beyond, work->is_leg ? 1.0f : 0.6f), 1.5f);
    cost +=
        cost_as_key(work, upper, HINT_UPPER) + cost_as_key(work, lower, HINT_LOWER) + cost_as_key(work, end, HINT_END);
    cost += cost_of_joints_between(work, upper, lower) + cost_of_joints_between(work, lower, end);
    return (limb_fit){upper, lower, end, length, bonus_as_hand(work, end) - cost};
}

/* What the chains' names and flesh say of them as a whole. */
static float score_of_chains(const fitting *work) {
    const limb_joint *joints = work->tree->joints;
    uint32_t hints = 0;
    for (int link = 0; link < work->pair->count; link++) hints |= joints[work->pair->joints[0][link]].hints;
    const uint32_t own = work->is_leg ? HINT_LEG : HINT_ARM, other = own ^ (HINT_LEG | HINT_ARM);
    const limb_joint *first = &joints[work->pair->joints[0][0]];
    const float share = work->tree->has_skin ? (float)first->mass / (float)work->tree->mass : 0;
    return (hints & own ? 1.0f : 0) - (hints & other ? 1.0f : 0) - (first->hints & HINT_EXTRA ? 2.0f : 0) +
           fminf(20 * share, 1) - 8 * work->pair->mismatch / work->pair->length;
}

static limb_fit fit_limb(const body_tree *tree, const limb_pair *pair, bool is_leg) {
    fitting work = {tree, pair, is_leg, {0}};
    const int count = pair->count;
    for (int link = 0; link < count; link++) work.along[link + 1] = work.along[link] + chord(pair, link, link + 1);
    limb_fit best = {.score = -INFINITY};
    for (int upper = 0; upper < count; upper++)
        for (int lower = upper + 1; lower <= count; lower++)
            for (int end = lower < count ? lower + 1 : lower; end <= count; end++) {
                const limb_fit fit = fit_at(&work, upper, lower, end);
                if (fit.length > 0 && fit.score > best.score) best = fit;
            }
    best.score = best.score / 2 + score_of_chains(&work);
    return best;
}

/* ---- All pairs ---- */

/* Hair and skirts are long too, and come in many pairs. Few of those count from any one joint. */
enum { MOST_PAIRS_AT_FORK = 4 };

static void keep_if_better(const limb_pair *pair, limb_pair *kept, int *count, int most) {
    int at = *count;
    if (at < most) {
        ++*count;
    } else {
        for (int i = at = 0; i < most; i++) at = kept[i].merit < kept[at].merit ? i : at;
        if (pair->merit <= kept[at].merit) return;
    }
    kept[at] = *pair;
}

static limb_pair pair_of(const body_tree *tree, int32_t a, int32_t b) {
    limb_pair pair = {.fork = tree->joints[a].above};
    add_link(tree, &pair, a, b);
    while (pair.count < MOST_LINKS && extend(tree, &pair)) continue;
    for (int link = 0; link < pair.count; link++) pair.length += chord(&pair, link, link + 1);
    pair.merit = (pair.length - 4 * pair.mismatch) * (tree->joints[a].hints & (HINT_ARM | HINT_LEG) ? 2.0f : 1);
    return pair;
}

int skel_find_limbs(const body_tree *tree, limb_pair *pairs) {
    int count = 0;
    for (int32_t fork = 0; fork < tree->rig->count; fork++) {
        siblings below;
        limb_pair best[MOST_PAIRS_AT_FORK];
        int best_count = 0;
        gather_children(tree, fork, shortest_limb * tree->size, &below);
        for (int i = 0; i < below.count; i++)
            for (int k = i + 1; k < below.count; k++) {
                if (!are_alike(tree, below.lengths[i], below.lengths[k])) continue;
                const limb_pair pair = pair_of(tree, below.joints[i], below.joints[k]);
                if (pair.merit > shortest_limb * tree->size)
                    keep_if_better(&pair, best, &best_count, MOST_PAIRS_AT_FORK);
            }
        for (int i = 0; i < best_count; i++) keep_if_better(&best[i], pairs, &count, MOST_PAIRS);
    }
    for (limb_pair *pair = pairs; pair < pairs + count; pair++) {
        pair->as_arms = fit_limb(tree, pair, false);
        pair->as_legs = fit_limb(tree, pair, true);
    }
    return count;
}
