/* Tells what prepared modifiers work on. */
#include "modifiers/modify.h"

#include <assert.h>

int skel_modifiers_leg_count(const skel_modifiers *modifiers) {
    return modifiers ? modifiers->feet.leg_count : 0;
}

int skel_modifiers_count(const skel_modifiers *modifiers) {
    if (!modifiers) return 0;
    return modifiers->feet.leg_count + (modifiers->look.joint_count > 0) + modifiers->chain_count +
           modifiers->springs.joint_count;
}

static skel_modifier named_by_joint(const skel_modifiers *with, skel_modifier_kind kind, int first, int last) {
    return (skel_modifier){kind, skel_skeleton_node(with->skeleton, last).name, first, .last = last};
}

skel_modifier skel_modifiers_item(const skel_modifiers *modifiers, int index) {
    assert(index >= 0 && index < skel_modifiers_count(modifiers));
    if (index < modifiers->feet.leg_count) {
        const leg *each = &modifiers->feet.legs[index];
        return (skel_modifier){SKEL_MODIFIER_LEG, each->contact, each->hip, .last = each->foot};
    }
    const look_at *look = &modifiers->look;
    index -= modifiers->feet.leg_count + (look->joint_count > 0);
    if (index < 0)
        return named_by_joint(modifiers, SKEL_MODIFIER_LOOK, look->joints[0].joint,
                              look->joints[look->joint_count - 1].joint);
    if (index < modifiers->chain_count) {
        const chain *each = &modifiers->chains[index];
        return (skel_modifier){SKEL_MODIFIER_CHAIN, each->name, each->ik.top, .last = each->ik.end};
    }
    const uint32_t place = modifiers->springs.places[index - modifiers->chain_count];
    const int joint = (int)(place / (LANES * PLANES_SHEARED) * LANES + place % LANES);
    return named_by_joint(modifiers, SKEL_MODIFIER_SPRING, joint, joint);
}
