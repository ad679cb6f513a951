/* Holds clips that ship alone to the joints and tracks of the model as it is baked by itself. */
#include "edit/edit.h"

void document_fix_skeleton(document *model) {
    for (size_t i = model->nodes.count; i-- > 0;) {
        doc_node *node = &model->nodes.items[i];
        node->is_joint |= node->is_bone || stack_is_driven(node->stack);
        if (node->parent != SKEL_NONE) model->nodes.items[node->parent].is_joint |= node->is_joint;
    }
    FOR_LIST (doc_track, each, model->tracks)
        each->is_kept |= each->value->is_driven || each->track.kind == SKEL_TRACK_MORPH;
}

static void warn_of_fixed(load *ld, const document *model, const char *what, const char *name) {
    load_warn(ld, SKEL_WARNING_JOINT, (place){model->path, 0},
              "%s \"%s\" is fixed in the baked model, so its animation is left out", what, name);
}

void document_keep_skeleton(load *ld, const document *model, const doc_stand_ins *stand_ins) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (model->nodes.items[i].is_joint || !stand_ins->stacks[i]) continue;
        if (stack_is_driven(stand_ins->stacks[i])) warn_of_fixed(ld, model, "node", model->nodes.items[i].name);
        stand_ins->stacks[i] = NULL;
    }
    for (size_t i = 0; i < model->tracks.count; i++) {
        if (model->tracks.items[i].is_kept || !stand_ins->tracks[i]) continue;
        if (stand_ins->tracks[i]->value->is_driven)
            warn_of_fixed(ld, model, "track", model->tracks.items[i].track.name);
        stand_ins->tracks[i] = NULL;
    }
}
