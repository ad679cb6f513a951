/* Pairs each joint with its mirror image in the bind pose. The children of a pair are paired among themselves, by where
 * they and their branches are. Names only decide between joints that are in one place. */
#include "retarget/twins.h"

#include "nearest.h"

#include <stdio.h>

/* Shares of the rig's size: how far a joint may be from its twin's image, and what a differing letter counts for. */
static const float most_asymmetry = 0.05f, letter_cost = 1e-4f;

/* The share of its joints that a symmetric rig has in their twins' places. The rest may be a cloak or a quiver. */
static const float least_symmetric = 0.7f;

typedef twin_branch branch;

typedef struct pairing {
    const plan_rig *rig;
    branch *branches; /* for each node; the one before them has the roots as its children */
    float size;
    twins found;
    float symmetric_count; /* of the joints that are where their twins' images are */
    float middle;          /* where the mirror is along its axis */
} pairing;

/* Returns false if a joint has too many children. */
static bool gather_branches(const plan_rig *rig, branch *branches) {
    for (int32_t i = -1; i < rig->count; i++) branches[i].first_child = SKEL_NONE;
    for (int32_t i = rig->count; i-- > 0;) {
        branch *own = &branches[i], *parent = &branches[rig->joints[i].parent];
        if (own->count == 0 && !rig->joints[i].is_in_rig) continue;
        glm_vec3_copy(place_of(rig, i).raw, own->top);
        glm_vec3_add(own->sum, own->top, own->sum);
        glm_vec3_add(parent->sum, own->sum, parent->sum);
        parent->count += ++own->count;
        own->next_sibling = parent->first_child;
        parent->first_child = i;
        if (++parent->child_count > MOST_TWIN_SIBLINGS) return false;
    }
    return true;
}

/* From the mean of some places to the image of the mean of others, as a share of the rig's size. */
static void way_to_image(const pairing *work, const float *a, float a_count, const float *b, float b_count, vec3 out) {
    glm_vec3_divs(in(b), b_count, out);
    out[work->found.axis] = 2 * work->middle - out[work->found.axis];
    glm_vec3_muladds(in(a), -1 / a_count, out);
    glm_vec3_divs(out, work->size, out);
}

/* Infinite for two that are no twins. A joint that carries a whole rig may itself be anywhere. Where one arm is longer
 * than the other, all its fingers are off alike, so what their parents are off by does not count in choosing. */
static float cost_of(const pairing *work, int32_t a, int32_t b) {
    const plan_joint *nodes = work->rig->joints;
    const branch *own = &work->branches[a], *other = &work->branches[b];
    vec3 tops, centres, parents = {0};
    way_to_image(work, own->top, 1, other->top, 1, tops);
    way_to_image(work, own->sum, own->count, other->sum, other->count, centres);
    if (!(glm_vec3_norm(tops) < most_asymmetry || (a == b && glm_vec3_norm(centres) < most_asymmetry))) return INFINITY;
    if (nodes[a].parent != nodes[b].parent)
        way_to_image(work, work->branches[nodes[a].parent].top, 1, work->branches[nodes[b].parent].top, 1, parents);
    const float sizes = fabsf(own->count - other->count) / (own->count + other->count);
    return glm_vec3_distance(tops, parents) + glm_vec3_distance(centres, parents) + most_asymmetry * sizes +
           letter_cost * (float)edit_distance(nodes[a].name, nodes[b].name);
}

static int32_t best_among_children(const pairing *work, int32_t node, int32_t parent) {
    int32_t best = SKEL_NONE;
    float least = INFINITY;
    for (int32_t each = work->branches[parent].first_child; each != SKEL_NONE;
         each = work->branches[each].next_sibling) {
        const float cost = work->found.nodes[each] == SKEL_NONE ? cost_of(work, node, each) : INFINITY;
        if (cost < least) best = each;
        least = fminf(least, cost);
    }
    return best;
}

static int32_t only_child(const pairing *work, int32_t parent) {
    const int32_t first = work->branches[parent].first_child;
    return first != SKEL_NONE && work->branches[first].next_sibling == SKEL_NONE ? first : SKEL_NONE;
}

/* Two joints are twins if each is the other's best. So are the only children of twins, as where one hand is bound
 * closed, but they are no sign of symmetry. Returns a score of that. */
static int pair_all(pairing *work) {
    const plan_joint *nodes = work->rig->joints;
    int32_t *twin = work->found.nodes;
    work->symmetric_count = 0;
    for (int32_t i = 0; i < work->rig->count; i++) twin[i] = SKEL_NONE;
    int score = 0;
    for (int32_t i = 0; i < work->rig->count; i++) {
        const int32_t parent = nodes[i].parent, opposite = parent == SKEL_NONE ? parent : twin[parent];
        if (work->branches[i].count == 0 || twin[i] != SKEL_NONE || (opposite == SKEL_NONE && parent != SKEL_NONE))
            continue;
        int32_t best = best_among_children(work, i, opposite);
        if (best != SKEL_NONE && best_among_children(work, best, parent) == i) {
            work->symmetric_count += best == i ? 1 : 2;
            score += best == i ? 1 : 4;
        } else {
            best = only_child(work, parent) == i ? only_child(work, opposite) : SKEL_NONE;
            if (best == SKEL_NONE || work->branches[best].count != work->branches[i].count) continue;
        }
        twin[i] = best;
        twin[best] = i;
    }
    return score;
}

/* Through the first joint at which the largest branch forks, such as the hips. */
static const branch *trunk_of(const branch *branches) {
    for (const branch *trunk = &branches[SKEL_NONE];;) {
        const branch *largest = NULL;
        for (int32_t each = trunk->first_child; each != SKEL_NONE; each = branches[each].next_sibling)
            if (!largest || branches[each].count > largest->count) largest = &branches[each];
        if (!largest || (trunk != &branches[SKEL_NONE] && largest->count < 0.9f * (trunk->count - 1))) return trunk;
        trunk = largest;
    }
}

static bool is_symmetric(const pairing *work, char *message) {
    const plan_joint *nodes = work->rig->joints;
    const int32_t *twin = work->found.nodes;
    const float all = work->branches[SKEL_NONE].count;
    for (int32_t i = 0; i < work->rig->count && work->symmetric_count < least_symmetric * all; i++) {
        if (work->branches[i].count == 0 || (nodes[i].parent != SKEL_NONE && twin[nodes[i].parent] == SKEL_NONE))
            continue;
        if (twin[i] != SKEL_NONE && !isinf(cost_of(work, i, twin[i]))) continue;
        snprintf(
            message, TWINS_MESSAGE_SIZE,
            "the rig is not symmetric in its bind pose: %d of its %d joints have no mirror image, such as \"%.100s\"",
            (int)(all - work->symmetric_count), (int)all, nodes[i].name);
        return false;
    }
    return true;
}

skel_error_code skel_rig_find_twins(const plan_rig *of, twin_branch *scratch, twins *out,
                                    char message[TWINS_MESSAGE_SIZE]) {
    pairing across_x = {.rig = of, .branches = scratch + 1, .size = FLT_MIN, .found.nodes = out->nodes};
    if (!gather_branches(of, across_x.branches)) {
        snprintf(message, TWINS_MESSAGE_SIZE,
                 "a rig cannot be mirrored where a joint has more than the limit of %d children", MOST_TWIN_SIBLINGS);
        return SKEL_ERROR_LIMIT;
    }
    const branch *trunk = trunk_of(across_x.branches);
    for (int32_t i = 0; i < of->count; i++)
        if (across_x.branches[i].count > 0)
            across_x.size = fmaxf(across_x.size, glm_vec3_distance(across_x.branches[i].top, in(trunk->top)));

    /* A T pose is nearly its own image from front to back too, but only by pairing each joint with itself. So true
     * pairs count double. */
    pairing across_z = across_x;
    across_z.found.axis = 2;
    across_x.middle = trunk->top[0];
    across_z.middle = trunk->top[2];
    const int score_of_z = pair_all(&across_z);
    pairing *best = pair_all(&across_x) >= score_of_z ? &across_x : &across_z;
    if (best == &across_z) pair_all(best);
    *out = best->found;
    return is_symmetric(best, message) ? SKEL_ERROR_NONE : SKEL_ERROR_DATA;
}
