/* A VRM says which node is which part of the body, so none has to be found. */
#include "gltf/vrm/vrm.h"

#include "retarget/reference.h"

/* In the order of skel_body_part. */
static const char *const trunk[] = {NULL, "hips", "spine", "chest", "neck", "head"};
static const char *const limbs[] = {"Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"};
static const char *const fingers[FINGERS] = {"Thumb", "Index", "Middle", "Ring", "Little"};
static const char *const phalanges[2][FINGER_PARTS] = {{"Metacarpal", "Proximal", "Distal"},
                                                       {"Proximal", "Intermediate", "Distal"}};

static const char *bone_name(load *ld, int part) {
    if (part < SHOULDER) return trunk[part];
    const char *hand = part < SHOULDER + SIDE_PARTS ? "left" : "right";
    const int own = SHOULDER + (part - SHOULDER) % SIDE_PARTS, finger = (own - THUMB) / FINGER_PARTS;
    if (own < THUMB) return load_format(ld, "%s%s", hand, limbs[own - SHOULDER]);
    return load_format(ld, "%s%s%s", hand, fingers[finger], phalanges[finger > 0][(own - THUMB) % FINGER_PARTS]);
}

static int32_t node_of(gltf_reader *r, item bones, const char *name) {
    const item node = referent(r, member(member(bones, name), "node"), "nodes");
    return node.json ? r->node_numbers[node.index] : SKEL_NONE;
}

void read_humanoid(gltf_reader *r, item bones) {
    if (node_of(r, bones, "hips") == SKEL_NONE) return;
    for (int part = SKEL_BODY_HIPS; part < SKEL_BODY_PART_COUNT; part++)
        document_set_part(r->ld, r->doc, part, node_of(r, bones, bone_name(r->ld, part)));
    /* The arms hang from the highest of the three joints that a VRM's spine may have. */
    int32_t chest = node_of(r, bones, "upperChest");
    if (chest == SKEL_NONE) chest = r->doc->body[SKEL_BODY_CHEST];
    if (chest == SKEL_NONE) chest = r->doc->body[SKEL_BODY_SPINE];
    document_set_part(r->ld, r->doc, SKEL_BODY_CHEST, chest);
}
