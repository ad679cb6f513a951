/* An asset's joints as a rig in its reference pose. */
#ifndef SKEL_ASSET_RIG_H
#define SKEL_ASSET_RIG_H

#include "retarget/reference.h"

/* Complete, in `reference` or else in the bind pose. `joints` has room for each. */
plan_rig skel_asset_rig(const skel_asset *asset, const skel_pose *reference, plan_joint *joints);

/* Gives it its flesh and its body. */
void skel_asset_add_body(const skel_asset *asset, plan_rig *rig, limb_joint *scratch);

#endif
