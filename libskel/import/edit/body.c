/* A document's body: what is found, and what a VRM, an earlier bake, a recipe or an edit says in its place. */
#include "edit/edits.h"
#include "edit/match.h"
#include "evaluate/bind_pose.h"
#include "nearest.h"

#include <skel/body.h>

static int part_named(load *ld, const char *name) {
    nearest_name search = {.wanted = name};
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++) {
        if (strcmp(name, skel_body_part_name((skel_body_part)part)) == 0) return part;
        nearest_offer(&search, skel_body_part_name((skel_body_part)part));
    }
    load_fail(ld, SKEL_ERROR_DATA, (place){ld->path, 0}, "body: there is no part \"%s\"; the nearest is \"%s\"", name,
              search.found);
}

void document_edit_body(load *ld, document *doc) {
    if (doc->body) doc->body = load_copy(ld, doc->body, SKEL_BODY_PART_COUNT, sizeof *doc->body);
    for (int i = 0; i < ld->options.edit_count; i++) {
        const skel_edit *edit = &ld->options.edits[i];
        if (edit->kind != SKEL_EDIT_BODY) continue;
        const int part = part_named(ld, edit->target);
        int32_t node = edit->name ? match_one_name(ld, doc, edit->name) : SKEL_NONE;
        if (edit->name && node == SKEL_NONE)
            node = document_node_named(ld, doc, edit->name, (place){ld->path, 0}, "body");
        document_set_part(ld, doc, part, node);
    }
}

static void correct_part(plan_rig *rig, int part, int32_t node) {
    for (int other = 0; other < SKEL_BODY_PART_COUNT; other++)
        if (rig->body[other] == node) rig->body[other] = SKEL_NONE;
    rig->body[part] = node;
    for (; node != SKEL_NONE && !rig->joints[node].is_in_rig; node = rig->joints[node].parent)
        rig->joints[node].is_in_rig = true;
}

void document_find_body(load *ld, const document *doc, plan_rig *rig) {
    limb_joint *scratch = NEW_RAW(ld, limb_joint, doc->nodes.count);
    skel_rig_find_body(rig, scratch);
    RELEASE(ld, scratch, doc->nodes.count);
    load_tick(ld, 2000 * doc->nodes.count);
    if (doc->is_left_handed) swap_sides(rig->body);
    for (int part = 0; doc->body && part < SKEL_BODY_PART_COUNT; part++)
        if (doc->body[part] != PART_TO_BE_FOUND) correct_part(rig, part, doc->body[part]);
    if (!is_whole_body(rig->body))
        for (int part = 0; part < SKEL_BODY_PART_COUNT; part++) rig->body[part] = SKEL_NONE;
}
