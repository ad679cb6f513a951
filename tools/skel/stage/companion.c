#include "companion.h"

#include "base/allocate.h"

#include <skel/body.h>
#include <stdlib.h>

companion *companion_create(const scene *of, int clip, skel_gl_model *model, bool is_source) {
    companion *self = NEW(companion, 1);
    *self = (companion){scene_borrow(of), .model = model, .is_source = is_source, .placement = skel_matrix_identity()};
    self->subject.clip = clip;
    self->subject.selected = SKEL_NONE;
    playback_open(&self->play, &self->subject, MOTION_KEYED);
    if (model && bones_create(&self->rig, of->skeleton)) return self;
    companion_free(self);
    return NULL;
}

void companion_free(companion *self) {
    if (!self) return;
    bones_free(&self->rig);
    skel_gl_model_free(self->model);
    playback_close(&self->play);
    scene_return(&self->subject);
    free(self);
}

float companion_lead(const companion *self, const playback *leader) {
    return self->is_source ? scene_start(leader->subject) - scene_start(&self->subject) : 0;
}

/* How a humanoid stands. Any other has legs of no length. */
typedef struct stance {
    vec3s hips;
    float yaw, leg;
} stance;

static stance stance_of(const scene *subject) {
    static const skel_body_part parts[] = {SKEL_BODY_RIGHT_UPPER_LEG, SKEL_BODY_LEFT_UPPER_LEG,
                                           SKEL_BODY_LEFT_LOWER_LEG, SKEL_BODY_LEFT_FOOT};
    vec3s at[COUNT_OF(parts)];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const int joint = skel_asset_body_joint(subject->asset, parts[i]);
        if (joint == SKEL_NONE) return (stance){0};
        at[i] = scene_node_origin(subject, joint);
    }
    return (stance){glms_vec3_center(at[0], at[1]), atan2f(at[0].z - at[1].z, at[1].x - at[0].x),
                    glms_vec3_distance(at[1], at[2]) + glms_vec3_distance(at[2], at[3])};
}

/* Rigs face along an axis, so the turn between two is by right angles, and what is left is the clip's to show. */
static skel_matrix placement_onto(stance own, stance leader) {
    if (!(own.leg > 0 && leader.leg > 0)) return skel_matrix_identity();
    const float scale = leader.leg / own.leg, yaw = GLM_PI_2f * roundf((leader.yaw - own.yaw) / GLM_PI_2f);
    const vec3s shift = glms_vec3_sub(leader.hips, glms_vec3_scale(glms_vec3_rotate(own.hips, yaw, GLMS_YUP), scale));
    return skel_matrix_from_transform(&(skel_transform){.translation = {shift.x, 0, shift.z},
                                                        .rotation = {0, sinf(yaw / 2), 0, cosf(yaw / 2)},
                                                        .scale = {scale, scale, scale}});
}

static void align(companion *self, const playback *leader) {
    scene copy = scene_borrow(leader->subject);
    playback start = playback_borrow(leader, &copy);
    start.controls.motion = self->play.controls.motion;
    playback_apply(&start);
    playback_seek(&start, 0);
    playback_seek(&self->play, companion_lead(self, leader));
    self->placement = placement_onto(stance_of(&self->subject), stance_of(&copy));
    playback_return(&start);
    scene_return(&copy);
}

void companion_pose(companion *self, const playback *leader, vec3s aside) {
    scene *own = &self->subject;
    self->play.controls.motion = leader->controls.motion == MOTION_KEYED ? MOTION_KEYED : MOTION_IN_PLACE;
    playback_apply(&self->play);
    if (self->is_source) align(self, leader);
    playback_seek(&self->play, companion_lead(self, leader) + leader->subject->seconds);

    skel_matrix placed = skel_matrix_multiply(&leader->travelled, &self->placement);
    for (int row = 0; row < 3; row++) placed.rows[row][3] += aside.raw[row];
    for (int joint = 0; joint < skel_skeleton_joint_count(own->skeleton); joint++)
        own->model_from_joint[joint] = skel_matrix_multiply(&placed, &own->model_from_joint[joint]);
    skel_gl_model_pose(self->model, own->model_from_joint, skel_pose_tracks(own->pose));
}

int companion_counterpart(const companion *self, const scene *leader, int node) {
    if (self->subject.asset == leader->asset) return node;
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++) {
        const int own = skel_asset_body_joint(self->subject.asset, (skel_body_part)part);
        if (own != SKEL_NONE && skel_asset_body_joint(leader->asset, (skel_body_part)part) == node) return own;
    }
    return skel_skeleton_find_node(self->subject.skeleton, scene_node_name(leader, node));
}
