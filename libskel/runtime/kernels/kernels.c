/* Builds the kernels for the instruction set that KERNEL_ISA names. */
#include "kernels/kernels.h"

#include "kernels/blend.h"
#include "kernels/dual.h"
#include "kernels/layers.h"
#include "kernels/model.h"
#include "kernels/sample.h"
#include "kernels/skin.h"

#define TABLE_NAMED(isa)                                                                                               \
    const kernel_table skel_kernels_##isa = {#isa,      sample_clip,    blend_poses, pose_to_model, model_to_palette,  \
                                             skin_mesh, skin_mesh_dual, mix_poses,   override_pose, subtract_pose,     \
                                             add_pose}
#define TABLE(isa) TABLE_NAMED(isa)

TABLE(KERNEL_ISA);
