/* A document's body: what is found, and what a VRM, an earlier bake or a recipe says in its place. */
#include "document/bind_pose.h"
#include "document/match.h"

void document_name_part(load *ld, document *doc, int part, const char *joint) {
    if (!doc->body) doc->body = NEW(ld, const char *, SKEL_BODY_PARTS);
    doc->body[part] = joint;
}

/* A joint is one part at most, so it stops being the one that it was found to be. */
static void correct_part(load *ld, const document *doc, plan_rig *rig, int part) {
    const int32_t joint = *doc->body[part] ? match_one_name(ld, doc, doc->body[part]) : SKEL_NONE;
    for (int other = 0; other < SKEL_BODY_PARTS; other++)
        if (rig->body[other] == joint) rig->body[other] = SKEL_NONE;
    rig->body[part] = joint;
}

void document_find_body(load *ld, const document *doc, plan_rig *rig) {
    limb_joint *scratch = NEW_RAW(ld, limb_joint, doc->nodes.count);
    skel_rig_find_body(rig, scratch);
    RELEASE(ld, scratch, doc->nodes.count);
    load_tick(ld, 2000 * doc->nodes.count);
    if (doc->is_left_handed) swap_sides(rig->body);
    for (int part = 0; doc->body && part < SKEL_BODY_PARTS; part++)
        if (doc->body[part]) correct_part(ld, doc, rig, part);
    if (!is_whole_body(rig->body))
        for (int part = 0; part < SKEL_BODY_PARTS; part++) rig->body[part] = SKEL_NONE;
}
