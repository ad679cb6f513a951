#include "edit/travel.h"

#include "document/notes.h"
#include "maths.h"

enum { PROBES = 16 };

/* For each node, the farthest that its own translation takes it over the ground from where it starts. */
static const float *ranges_of(rework *work) {
    const document *doc = work->from.doc;
    float *ranges = NEW(work->ld, float, doc->nodes.count);
    skel_matrix *at_start = NEW_RAW(work->ld, skel_matrix, doc->nodes.count);
    for (int32_t i = 0; i < (int32_t)doc->nodes.count; i++) {
        const int32_t parent = doc->nodes.items[i].parent;
        const skel_matrix above = parent == SKEL_NONE ? skel_matrix_identity() : at_start[parent];
        rework_seek(work, 0);
        const skel_transform first = rework_local(work, i);
        const skel_matrix local = skel_matrix_from_transform(&first);
        at_start[i] = skel_matrix_multiply(&above, &local);
        for (int probe = 1; work->from.motions[i] && probe <= PROBES; probe++) {
            rework_seek(work, (double)probe / PROBES);
            vec3 at;
            skel_matrix_apply(&above, rework_local(work, i).translation, at);
            ranges[i] = fmaxf(ranges[i], hypotf(at[0] - at_start[i].rows[0][3], at[2] - at_start[i].rows[2][3]));
        }
        load_tick(work->ld, 100 * PROBES);
    }
    RELEASE(work->ld, at_start, doc->nodes.count);
    return ranges;
}

/* Of the moving nodes that have a third of the character below them, the one that goes farthest. */
static int32_t find_root(const rework *work, const float *ranges) {
    const document *doc = work->from.doc;
    size_t *below = NEW(work->ld, size_t, doc->nodes.count), all = 0;
    for (size_t i = doc->nodes.count; i-- > 0;) {
        const bool counts = doc->nodes.items[i].is_bone || work->from.motions[i];
        all += counts;
        below[i] += counts;
        if (doc->nodes.items[i].parent != SKEL_NONE) below[doc->nodes.items[i].parent] += below[i];
    }
    int32_t root = SKEL_NONE;
    for (int32_t i = 0; i < (int32_t)doc->nodes.count; i++)
        if (work->from.motions[i] && 3 * below[i] >= all && (root == SKEL_NONE || ranges[i] > ranges[root])) root = i;
    return root;
}

static void mark_carriers(const rework *work, const float *ranges, travel *way) {
    const document *doc = work->from.doc;
    bool *is_carried = NEW(work->ld, bool, doc->nodes.count), *holds_root = NEW(work->ld, bool, doc->nodes.count);
    for (int32_t i = way->root; i != SKEL_NONE; i = doc->nodes.items[i].parent) holds_root[i] = true;
    for (int32_t i = 0; i < (int32_t)doc->nodes.count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        is_carried[i] = node->parent != SKEL_NONE && (is_carried[node->parent] || way->carries[node->parent]);
        const bool goes_along = node->is_bone && work->from.motions[i] && ranges[i] > ranges[way->root] / 2;
        way->carries[i] = i == way->root || (goes_along && !is_carried[i] && !holds_root[i]);
    }
}

travel travel_of(rework *work) {
    const document *doc = work->from.doc;
    const doc_notes *notes = work->made.notes;
    const float *ranges = ranges_of(work);
    travel way = {.parts = notes->root_parts, .carries = NEW(work->ld, bool, doc->nodes.count)};
    way.root = notes->root_joint ? document_node_named(work->ld, doc, notes->root_joint, work->made.place, "root_joint")
                                 : SKEL_NONE;
    if (way.root == SKEL_NONE || !work->from.motions[way.root]) way.root = find_root(work, ranges);
    if (way.root != SKEL_NONE) mark_carriers(work, ranges, &way);
    rework_seek(work, 0);
    way.root_at_start = rework_model(work, way.root);
    return way;
}

/* The yaw is the part about Y of the root's turn, as root motion has it. */
root_place travel_place(const rework *work, const travel *way) {
    const skel_matrix now = rework_model(work, way->root);
    skel_matrix back;
    skel_matrix_invert(&way->root_at_start, &back);
    const skel_matrix turn = skel_matrix_multiply(&now, &back);
    return (root_place){{now.rows[0][3], now.rows[1][3], now.rows[2][3]},
                        atan2f(turn.rows[0][2] - turn.rows[2][0], turn.rows[0][0] + turn.rows[2][2])};
}

skel_matrix move_between(root_place from, root_place to) {
    const float cosine = cosf(to.yaw - from.yaw), sine = sinf(to.yaw - from.yaw);
    skel_matrix move = {{{cosine, 0, sine, 0}, {0, 1, 0, 0}, {-sine, 0, cosine, 0}}};
    for (int i = 0; i < 3; i++) move.rows[i][3] = to.position[i] - glm_vec3_dot(move.rows[i], from.position);
    return move;
}

/* With P the parent's matrix and L the node's own, the new one is P^-1 * move * P * L. */
skel_transform moved_local(const rework *work, int32_t node, const skel_matrix *move) {
    const skel_transform local = rework_local(work, node);
    const skel_matrix parent = rework_model(work, work->from.doc->nodes.items[node].parent);
    skel_matrix undo, matrix = skel_matrix_from_transform(&local);
    if (!skel_matrix_invert(&parent, &undo)) return local;
    matrix = skel_matrix_multiply(&parent, &matrix);
    matrix = skel_matrix_multiply(move, &matrix);
    matrix = skel_matrix_multiply(&undo, &matrix);
    return skel_transform_from_matrix(&matrix, &local);
}
