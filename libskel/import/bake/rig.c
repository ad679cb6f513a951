#include "bake/rig.h"

#include "evaluate/stack.h"

float box_add_moved(box *to, const box *other, const skel_matrix *matrix) {
    float farthest = 0;
    for (int i = 0; i < 8 && !box_is_empty(*other); i++) {
        vec3s corner = box_corner(*other, i);
        skel_matrix_apply(matrix, corner.raw, corner.raw);
        box_add(to, corner);
        farthest = fmaxf(farthest, glms_vec3_norm2(corner));
    }
    return sqrtf(farthest);
}

/* Calls `mark` for the model's own view and once for that of each further file. */
static void for_each_view(const document *doc, void (*mark)(const document *, const doc_clip *, bool *), bool *marks) {
    for (size_t i = 0; i < doc->clips.count; i++)
        if (i == 0 || doc->clips.items[i].stand_ins != doc->clips.items[i - 1].stand_ins)
            mark(doc, &doc->clips.items[i], marks);
}

static void mark_driven_nodes(const document *doc, const doc_clip *clip, bool *marks) {
    for (size_t i = 0; i < doc->nodes.count; i++) marks[i] |= stack_is_driven(clip_stack(doc, clip, i));
}

static void mark_driven_tracks(const document *doc, const doc_clip *clip, bool *marks) {
    for (size_t i = 0; i < doc->tracks.count; i++) marks[i] |= clip_track(doc, clip, i)->value->is_driven;
}

/* Joints go breadth first, so that few of them wait for the one before. */
static void order_nodes(load *ld, rig *made) {
    const doc_node *nodes = made->doc->nodes.items;
    const uint32_t count = (uint32_t)made->doc->nodes.count;
    bool *is_joint = NEW(ld, bool, count);
    for_each_view(made->doc, mark_driven_nodes, is_joint);
    for (uint32_t i = count; i-- > 0;) {
        is_joint[i] = (is_joint[i] || nodes[i].is_bone || nodes[i].is_joint) && !nodes[i].is_dropped;
        if (nodes[i].parent != SKEL_NONE) is_joint[nodes[i].parent] |= is_joint[i];
    }

    /* Each node's first child and next sibling among the joints, plus one. The roots are the children of node -1. */
    uint32_t *first_child = NEW(ld, uint32_t, count + 1), *next_sibling = NEW(ld, uint32_t, count), placed = 0;
    for (uint32_t i = count; i-- > 0;) {
        if (!is_joint[i]) continue;
        next_sibling[i] = first_child[nodes[i].parent + 1];
        first_child[nodes[i].parent + 1] = i + 1;
    }
    for (uint32_t visited = 0; visited <= placed; visited++)
        for (uint32_t child = first_child[visited ? made->sources[visited - 1] + 1 : 0]; child;
             child = next_sibling[child - 1])
            made->sources[placed++] = child - 1;
    made->joint_count = placed;
    for (uint32_t i = 0; i < count; i++)
        if (!is_joint[i] && !nodes[i].is_dropped) made->sources[placed++] = i;
    made->node_count = placed;

    for (uint32_t i = 0; i < count; i++) made->numbers[i] = SKEL_NONE;
    for (uint32_t i = 0; i < placed; i++) {
        const int32_t parent = nodes[made->sources[i]].parent;
        made->numbers[made->sources[i]] = (int32_t)i;
        made->parents[i] = parent == SKEL_NONE ? SKEL_NONE : made->numbers[parent];
    }
}

fixed_node rig_attach(const rig *of, const doc_entry *entry) {
    const int32_t node = entry->node == SKEL_NONE ? SKEL_NONE : of->numbers[entry->node];
    if (node < (int32_t)of->joint_count) return (fixed_node){node, entry->node_from_mesh};
    const fixed_node *fixed = &of->fixed[node - (int32_t)of->joint_count];
    return (fixed_node){fixed->joint, skel_matrix_multiply(&fixed->joint_from_node, &entry->node_from_mesh)};
}

void rig_add_payload(load *ld, rig *to, const fixed_node *attached, const box *vertices) {
    if (attached->joint == SKEL_NONE) return;
    /* A tiny joint can hide this in every world matrix at rest. */
    const doc_node *joint = &to->doc->nodes.items[to->sources[attached->joint]];
    if (!matrix_is_sound(&attached->joint_from_node))
        load_fail(ld, SKEL_ERROR_DATA, joint->place, "node \"%s\" carries something too large for a float",
                  joint->name);
    payload *carried = &to->payloads[attached->joint];
    const skel_matrix model_from_mesh = skel_matrix_multiply(&joint->model_from_rest, &attached->joint_from_node);
    carried->radius = fmaxf(carried->radius, box_add_moved(&carried->around, vertices, &attached->joint_from_node));
    box_add_moved(&carried->at_rest, vertices, &model_from_mesh);
}

static void attach_nodes(load *ld, rig *made) {
    made->fixed = NEW_RAW(ld, fixed_node, made->node_count - made->joint_count);
    made->payloads = NEW_RAW(ld, payload, made->joint_count);
    for (uint32_t i = 0; i < made->node_count; i++) {
        const doc_node *node = &made->doc->nodes.items[made->sources[i]];
        fixed_node attached = {(int32_t)i, skel_matrix_identity()};
        if (i < made->joint_count)
            made->payloads[i] = (payload){.around = box_empty(), .at_rest = box_empty()};
        else
            attached = made->fixed[i - made->joint_count] =
                rig_attach(made, &(doc_entry){node->parent, skel_matrix_from_transform(&node->rest)});
        rig_add_payload(ld, made, &attached, &(box){0});
        load_tick(ld, 100);
    }
}

static void choose_tracks(load *ld, rig *made) {
    const document *doc = made->doc;
    bool *is_driven = NEW(ld, bool, doc->tracks.count);
    for_each_view(doc, mark_driven_tracks, is_driven);
    made->track_numbers = NEW_RAW(ld, int32_t, doc->tracks.count);
    for (uint32_t i = 0; i < doc->tracks.count; i++) {
        const doc_track *each = &doc->tracks.items[i];
        const bool is_kept =
            (is_driven[i] || each->is_kept || each->track.kind == SKEL_TRACK_MORPH) &&
            !(each->track.kind == SKEL_TRACK_VISIBILITY && doc->nodes.items[each->track.owner].is_dropped);
        made->track_numbers[i] = is_kept ? (int32_t)made->tracks.count : SKEL_NONE;
        if (is_kept) LIST_ADD(ld, made->tracks, (rig_track){i, 0, box_empty()});
    }
}

rig rig_of(load *ld, const document *doc) {
    rig made = {.doc = doc,
                .sources = NEW(ld, uint32_t, doc->nodes.count),
                .numbers = NEW(ld, int32_t, doc->nodes.count),
                .parents = NEW(ld, int32_t, doc->nodes.count)};
    order_nodes(ld, &made);
    attach_nodes(ld, &made);
    choose_tracks(ld, &made);
    return made;
}
