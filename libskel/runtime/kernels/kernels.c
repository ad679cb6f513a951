/* Builds the kernels for the instruction set that KERNEL_ISA names, and that users know as KERNEL_NAME. */
#include "kernels/kernels.h"

#include "kernels/blend.h"
#include "kernels/crowd.h"
#include "kernels/dual.h"
#include "kernels/layers.h"
#include "kernels/mix.h"
#include "kernels/model.h"
#include "kernels/posture.h"
#include "kernels/sample.h"
#include "kernels/search.h"
#include "kernels/skin.h"
#include "kernels/springs.h"
#include "kernels/turn.h"

#define TABLE_OF(isa) skel_kernels_##isa
#define TABLE(isa) TABLE_OF(isa)

const kernel_table TABLE(KERNEL_ISA) = {
    .name = KERNEL_NAME,
    .width = WIDTH,
    .sample = sample_clip,
    .blend = blend_poses,
    .to_model = pose_to_model,
    .palette = model_to_palette,
    .pose_group = pose_group,
    .measure_distortion = measure_distortion,
    .two_bone = {reach_with_limb, reach_with_limbs},
    .aim = {aim_joint, aim_joints},
    .take_posture = take_posture,
    .step_springs = step_springs,
    .show_springs = show_springs,
    .skin = skin_mesh,
    .to_dual = palette_to_dual,
    .skin_dual = skin_mesh_dual,
    .mix = mix_poses,
    .override = override_pose,
    .blend_near = blend_near,
    .subtract = subtract_pose,
    .add = add_pose,
    .turn = turn_joints,
    .search = search_nearest,
};
