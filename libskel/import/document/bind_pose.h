/* The pose in which a document's rig was built, as against the one that its nodes happen to be in. */
#ifndef SKEL_BIND_POSE_H
#define SKEL_BIND_POSE_H

#include "document/document.h"
#include "retarget_plan.h"

/* The nodes, with where the skins have bound them. */
plan_rig document_plan_rig(load *ld, const document *doc);

/* The same with each node's `local` and `model` in the bind pose. A node that no skin binds is as at rest in its
 * parent. */
const plan_joint *document_bind_pose(load *ld, const document *doc);

#endif
