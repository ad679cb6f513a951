/* Pairs each joint with its mirror image in the bind pose. The children of a pair are paired among themselves, by where
 * they and their branches are. Names only decide between joints that are in one place. */
#include "document/symmetry.h"

#include "document/stack.h"
#include "maths.h"
#include "nearest.h"

/* All children of a joint are compared with all of its twin's. */
enum { MOST_SIBLINGS = 1000 };

/* Shares of the rig's size: how far a joint may be from its twin's image, and what a differing letter counts for. */
static const float most_asymmetry = 0.05f, letter_cost = 1e-4f;

/* The share of its joints that a symmetric rig has in their twins' places. The rest may be a cloak or a quiver. */
static const float least_symmetric = 0.7f;

typedef struct branch {
    vec3 top, sum; /* where its first joint is, and the sum of where all are */
    float count;
    int32_t first_child, next_sibling;
} branch;

typedef struct pairing {
    load *ld;
    const document *doc;
    branch *branches; /* for each node; the one before them has the roots as its children */
    float size;
    twins found;
    float symmetric_count; /* of the joints that are where their twins' images are */
    float middle;          /* where the mirror is along its axis */
} pairing;

/* Where there are bones, a camera that moves is no part of the rig. Where there are none, nor any mesh, the clips of
 * further files may move any node. */
static bool is_in_rig(const document *doc, const doc_node *node, bool has_bones) {
    if (!has_bones) return !doc->instances.count || node->is_joint || stack_is_driven(node->stack);
    const bool hangs_from_bone = node->parent != SKEL_NONE && doc->nodes.items[node->parent].is_bone;
    return node->is_bone || (hangs_from_bone && stack_is_driven(node->stack));
}

static branch *branches_of(load *ld, const document *doc, const plan_joint *bound) {
    bool has_bones = false;
    FOR_LIST (const doc_node, node, doc->nodes) has_bones |= node->is_bone;
    branch *branches = NEW(ld, branch, doc->nodes.count + 1) + 1;
    for (int32_t i = -1; i < (int32_t)doc->nodes.count; i++) branches[i].first_child = SKEL_NONE;
    for (int32_t i = (int32_t)doc->nodes.count; i-- > 0;) {
        branch *own = &branches[i], *parent = &branches[doc->nodes.items[i].parent];
        if (!own->count && !is_in_rig(doc, &doc->nodes.items[i], has_bones)) continue;
        for (int k = 0; k < 3; k++) own->top[k] = bound[i].model.rows[k][3];
        glm_vec3_add(own->sum, own->top, own->sum);
        glm_vec3_add(parent->sum, own->sum, parent->sum);
        parent->count += ++own->count;
        own->next_sibling = parent->first_child;
        parent->first_child = i;
    }
    return branches;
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
    const doc_node *nodes = work->doc->nodes.items;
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
    int32_t best = SKEL_NONE, count = 0;
    float least = INFINITY;
    for (int32_t each = work->branches[parent].first_child; each != SKEL_NONE;
         each = work->branches[each].next_sibling) {
        const float cost = work->found.nodes[each] == SKEL_NONE ? cost_of(work, node, each) : INFINITY;
        if (cost < least) best = each;
        least = fminf(least, cost);
        if (++count > MOST_SIBLINGS)
            load_fail(work->ld, SKEL_ERROR_LIMIT, work->doc->nodes.items[each].place,
                      "a rig cannot be mirrored where a joint has more than the limit of %d children", MOST_SIBLINGS);
    }
    load_tick(work->ld, 100 * (size_t)count);
    return best;
}

static int32_t only_child(const pairing *work, int32_t parent) {
    const int32_t first = work->branches[parent].first_child;
    return first != SKEL_NONE && work->branches[first].next_sibling == SKEL_NONE ? first : SKEL_NONE;
}

/* Two joints are twins if each is the other's best. So are the only children of twins, as where one hand is bound
 * closed, but they are no sign of symmetry. Returns a score of that. */
static int pair_all(pairing *work) {
    const doc_node *nodes = work->doc->nodes.items;
    int32_t *twin = work->found.nodes = NEW_RAW(work->ld, int32_t, work->doc->nodes.count);
    for (size_t i = 0; i < work->doc->nodes.count; i++) twin[i] = SKEL_NONE;
    int score = 0;
    for (int32_t i = 0; i < (int32_t)work->doc->nodes.count; i++) {
        const int32_t parent = nodes[i].parent, across = parent == SKEL_NONE ? parent : twin[parent];
        if (!work->branches[i].count || twin[i] != SKEL_NONE || (across == SKEL_NONE && parent != SKEL_NONE)) continue;
        int32_t best = best_among_children(work, i, across);
        if (best != SKEL_NONE && best_among_children(work, best, parent) == i) {
            work->symmetric_count += best == i ? 1 : 2;
            score += best == i ? 1 : 4;
        } else {
            best = only_child(work, parent) == i ? only_child(work, across) : SKEL_NONE;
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

static void check_twins(const pairing *work, place where, const char *what) {
    const doc_node *nodes = work->doc->nodes.items;
    const int32_t *twin = work->found.nodes;
    const float all = work->branches[SKEL_NONE].count;
    for (int32_t i = 0; i < (int32_t)work->doc->nodes.count; i++) {
        if (!work->branches[i].count || (nodes[i].parent != SKEL_NONE && twin[nodes[i].parent] == SKEL_NONE)) continue;
        if (work->symmetric_count < least_symmetric * all && (twin[i] == SKEL_NONE || isinf(cost_of(work, i, twin[i]))))
            load_fail(work->ld, SKEL_ERROR_DATA, where,
                      "%s: the rig is not symmetric in its bind pose: %.0f of its %.0f joints have no mirror image, "
                      "such as \"%s\"",
                      what, (double)(all - work->symmetric_count), (double)all, nodes[i].name);
        if (twin[i] == SKEL_NONE && nodes[i].is_bone)
            load_warn(work->ld, SKEL_WARNING_JOINT, where,
                      "%s: joint \"%s\" has no mirror image, so it moves in its parent as it did", what, nodes[i].name);
    }
}

twins twins_of(load *ld, const document *doc, const plan_joint *bound, place where, const char *what) {
    pairing across_x = {.ld = ld, .doc = doc, .branches = branches_of(ld, doc, bound), .size = FLT_MIN};
    const branch *trunk = trunk_of(across_x.branches);
    for (size_t i = 0; i < doc->nodes.count; i++)
        if (across_x.branches[i].count)
            across_x.size = fmaxf(across_x.size, glm_vec3_distance(across_x.branches[i].top, in(trunk->top)));

    /* A T pose is nearly its own image from front to back too, but only by pairing each joint with itself. So true
     * pairs count double. */
    pairing across_z = across_x;
    across_z.found.axis = 2;
    across_x.middle = trunk->top[0];
    across_z.middle = trunk->top[2];
    const pairing *best = pair_all(&across_x) >= pair_all(&across_z) ? &across_x : &across_z;
    check_twins(best, where, what);
    return best->found;
}
