/* Makes an avatar's springs a plan of modifiers. */
#ifndef SKEL_VRM_SPRINGS_H
#define SKEL_VRM_SPRINGS_H

#include "document/avatar.h"

#include <skel/modifiers.h>

/* Gives the plan the springs and colliders of an avatar section. What the specification does not allow is held to what
 * it does, or left out with a warning. */
void plan_avatar_springs(load *ld, const document *doc, const doc_section *avatar, skel_modifier_plan *plan);

#endif
