#include "modifiers.h"

#include "document/sections.h"
#include "gltf/vrm/springs.h"
#include "modifiers/stored.h"

/* ---- The nodes that a plan names ---- */

typedef struct claims {
    load *ld;
    map nodes;
    path_list kept;
} claims;

static void claim(claims *self, const char *name, bool moves) {
    doc_node *node = name ? (doc_node *)map_get(&self->nodes, NULL, name) : NULL;
    if (!node) return;
    node->is_joint |= moves;
    LIST_ADD(self->ld, self->kept, name);
}

static void claim_posture(claims *self, const skel_modifier_plan *plan) {
    for (int i = 0; plan->feet && i < plan->feet->leg_count; i++) claim(self, plan->feet->legs[i].foot, true);
    for (int i = 0; plan->look && i < plan->look->joint_count; i++) claim(self, plan->look->joints[i].name, true);
    for (int i = 0; i < plan->chain_count; i++) claim(self, plan->chains[i].end, true);
}

/* The ancestors of a node that is kept, or is a joint, are so too. */
static void claim_nodes(load *ld, const skel_modifier_plan *plan, document *model) {
    claims self = {.ld = ld};
    FOR_LIST (const doc_node, node, model->nodes) map_add(ld, &self.nodes, NULL, node->name, node);
    for (int i = 0; i < ld->options.kept_node_count; i++) LIST_ADD(ld, self.kept, ld->options.kept_nodes[i]);
    claim_posture(&self, plan);
    for (int i = 0; i < plan->collider_count; i++) claim(&self, plan->colliders[i].node, false);
    for (int i = 0; i < plan->spring_count; i++) {
        const skel_spring_plan *each = &plan->springs[i];
        claim(&self, each->center, false);
        for (int k = 0; k < each->joint_count; k++)
            claim(&self, each->joints[k].joint, each->swings_last || k + 1 < each->joint_count);
    }
    ld->options.kept_nodes = self.kept.items;
    ld->options.kept_node_count = (int)self.kept.count;
}

void add_modifiers(load *ld, const recipe *listing, document *model) {
    const doc_section *baked = document_find_section(model, SECTION_MODIFIERS),
                      *avatar = document_find_section(model, SECTION_AVATAR);
    skel_modifier_plan plan = {0};
    skel_error error;
    if (baked && !skel_modifier_plan_read(baked->bytes, baked->size, NULL, plan_memory_in(ld), &plan, &error))
        load_fail_with(ld, model->path, &error);
    if (avatar && !baked) plan_avatar_springs(ld, model, avatar, &plan);
    const bool had_springs = plan.spring_count > 0;
    if (listing) recipe_change_modifiers(listing, model, &plan);

    /* An empty plan stays where its absence would bring an avatar's springs back. */
    const bool is_empty = !plan.feet && !plan.look && !plan.chain_count && !plan.spring_count;
    const bool is_stored = !is_empty || (avatar && (baked || had_springs));
    document_drop_section(model, SECTION_MODIFIERS);
    if (!is_empty) claim_nodes(ld, &plan, model);
    if (!is_stored || ld->options.clips_only) return;
    const size_t size = skel_modifier_plan_write(&plan, NULL);
    void *bytes = load_alloc(ld, size, 1);
    skel_modifier_plan_write(&plan, bytes);
    document_set_section(ld, model, section_of(SECTION_MODIFIERS, bytes, size));
}
