/* Plays the clips of a further file on the nodes and tracks of the model that they match. */
#include "edit/match.h"

#include "document/notes.h"
#include "edit/edit.h"
#include "evaluate/stack.h"
#include "maths.h"

/* Adds a node's distance from its parent, in the parent's space and in the model's. */
static void add_length(const document *doc, int32_t node, double lengths[2]) {
    const doc_node *own = &doc->nodes.items[node];
    vec3 offset;
    for (int i = 0; i < 3; i++)
        offset[i] = glm_vec3_dot(in(doc->nodes.items[own->parent].model_from_rest.rows[i]), in(own->rest.translation));
    lengths[0] += glm_vec3_norm(in(own->rest.translation));
    lengths[1] += glm_vec3_norm(offset);
}

/* The scale that the model's bones have over the source's, where one side writes a unit as a scale above them, as
 * Blender does with Mixamo's centimetres. That shows as bones of about the same size whose numbers differ. Else 1. */
static float scale_of_bones(const side *model, const side *source) {
    double ours[2] = {0}, theirs[2] = {0};
    for (size_t i = 0; i < model->doc->nodes.count; i++) {
        const doc_node *node = &model->doc->nodes.items[i];
        const int32_t match = model->match[i];
        if (match == SKEL_NONE || node->parent == SKEL_NONE || !node->is_bone) continue;
        if (model->match[node->parent] == SKEL_NONE ||
            source->doc->nodes.items[match].parent != model->match[node->parent])
            continue;
        add_length(model->doc, (int32_t)i, ours);
        add_length(source->doc, match, theirs);
    }
    const double written = ours[0] / theirs[0], real = ours[1] / theirs[1], scale = real / written;
    const bool is_unit = fabs(log(real)) < fabs(log(written)) && isfinite(log(scale)) && (scale < 0.5 || scale > 2);
    return is_unit ? (float)scale : 1;
}

/* The stack that puts a model's node where the source has it. Nodes that only one side has, between it and the nearest
 * matched ancestor, are undone if they are the model's, and taken in if they are the source's. A bone also keeps
 * `bone_scale`, which the vertices that it moves expect. */
static const doc_stack *stand_in(load *ld, const side *model, const side *source, int32_t node, float bone_scale,
                                 bool *is_used) {
    const doc_node *ours = model->doc->nodes.items, *theirs = source->doc->nodes.items;
    const doc_node *own = &theirs[model->match[node]];
    is_used[model->match[node]] = true;

    skel_matrix undo = skel_matrix_identity();
    int32_t up = ours[node].parent;
    for (; up != SKEL_NONE && model->match[up] == SKEL_NONE; up = ours[up].parent) {
        skel_matrix local = skel_matrix_from_transform(&ours[up].rest);
        undo = skel_matrix_multiply(&local, &undo);
        load_tick(ld, 20);
    }
    size_t count = own->stack->count + 1;
    int32_t top = own->parent;
    for (; top != SKEL_NONE && source->match[top] == SKEL_NONE; top = theirs[top].parent)
        count += theirs[top].stack->count;
    if (up == ours[node].parent && top == own->parent && bone_scale == 1) return own->stack;

    const doc_value **values = NEW(ld, const doc_value *, count + 1);
    for (int row = 0; row < 3 && up != SKEL_NONE && ours[up].is_bone; row++)
        glm_vec4_scale(undo.rows[row], bone_scale, undo.rows[row]);
    skel_matrix_invert(&undo, &undo);
    values[0] = document_matrix_value(ld, undo);
    size_t first = count;
    for (int32_t taken = model->match[node]; taken != top; taken = theirs[taken].parent) {
        const doc_stack *stack = theirs[taken].stack;
        first -= stack->count;
        for (size_t i = 0; i < stack->count; i++) values[first + i] = stack->values[i];
        is_used[taken] = true;
    }
    if (ours[node].is_bone && bone_scale != 1) {
        const vec3 scale = {bone_scale, bone_scale, bone_scale};
        values[count++] = document_new_value(ld, VALUE_SCALE, load_copy(ld, scale, 1, sizeof scale), 3);
    }
    const doc_stack made = {values, count, top == own->parent ? own->stack->cancel_scale_of : NULL};
    return load_copy(ld, &made, 1, sizeof made);
}

/* Returns how many animated nodes of the source found a place. */
static size_t stand_in_nodes(load *ld, side ours, side theirs, float bone_scale, const doc_stack **stacks) {
    const document *model = ours.doc, *source = theirs.doc;
    bool *is_used = NEW(ld, bool, source->nodes.count);
    for (size_t i = 0; i < model->nodes.count; i++)
        if (ours.match[i] != SKEL_NONE) stacks[i] = stand_in(ld, &ours, &theirs, (int32_t)i, bone_scale, is_used);
    size_t matched = 0;
    for (size_t i = 0; i < source->nodes.count; i++) {
        const doc_node *node = &source->nodes.items[i];
        if (!stack_is_driven(node->stack)) continue;
        matched += is_used[i];
        if (!is_used[i])
            load_warn(ld, SKEL_WARNING_JOINT, node->place, "node \"%s\" is animated, but the model has no such node",
                      node->name);
    }
    return matched;
}

/* Returns how many animated tracks of the source found a place. */
static size_t count_played_tracks(load *ld, const document *model, const document *source) {
    const doc_track **namesakes = match_tracks(ld, source, model);
    size_t matched = 0;
    for (size_t i = 0; i < source->tracks.count; i++) {
        if (!source->tracks.items[i].value->is_driven) continue;
        matched += namesakes[i] != NULL;
        if (!namesakes[i])
            load_warn(ld, SKEL_WARNING_CHANNEL, (place){source->path, 0},
                      "\"%s\" is animated, but the model has no such track", source->tracks.items[i].track.name);
    }
    return matched;
}

void document_add_clips(load *ld, document *model, const further_file *file) {
    const document *source = file->doc;
    const place whole = {source->path, 0};
    if (!source->clips.count) {
        load_warn(ld, SKEL_WARNING_SKIPPED, whole, "the file has no animation to add");
        return;
    }
    side ours = {.doc = model}, theirs = {.doc = source};
    match_nodes(ld, true, &ours, &theirs);
    doc_stand_ins *stand_ins = NEW(ld, doc_stand_ins, 1);
    stand_ins->stacks = NEW(ld, const doc_stack *, model->nodes.count);
    stand_ins->tracks = match_tracks(ld, model, source);
    const size_t played_tracks = count_played_tracks(ld, model, source);
    if (!file->is_copied && retarget_clips(ld, model, file, &ours, stand_ins)) return;

    const float bone_scale = scale_of_bones(&ours, &theirs);
    const size_t matched = stand_in_nodes(ld, ours, theirs, bone_scale, stand_ins->stacks) + played_tracks;
    if (!matched)
        load_fail(ld, SKEL_ERROR_DATA, whole, "none of the nodes that it animates has a namesake in %s", model->path);
    FOR_LIST (const doc_clip, clip, source->clips) {
        doc_clip added = *clip;
        added.stand_ins = stand_ins;
        if (bone_scale != 1 || ld->options.retarget.pair_count) {
            added.baked = NULL;
            clip_set_notes(ld, &added, notes_for_other_rig(ld, clip));
        }
        LIST_ADD(ld, model->clips, added);
    }
}
