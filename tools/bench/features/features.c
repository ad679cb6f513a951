/* Times each of the per-frame calls that no peer has. */
#include "calls.h"

#include "race.h"
#include "rig.h"

#include <math.h>
#include <stdlib.h>

static double time_feature(void *context, int side, int pass) {
    (void)pass;
    bench *self = context;
    const feature *timed = self->current;
    const int calls = timed->flags & IS_PER_VERTEX ? 2 : FRAMES_PER_PASS;
    self->seconds[0] = self->seconds[1] = self->elapsed = 0;
    one_by_hand(self);
    self->seconds[0] = 0;
    if (timed->start) timed->start(self);
    const double start = now_ns();
    for (int i = 0; i < calls; i++) timed->sides[side](self);
    return (now_ns() - start) / calls / (timed->flags & IS_PER_VERTEX ? self->data->mesh.vertex_count : 1);
}

/* Only a few frames are compared, since the two clocks round differently where a clip loops. */
static void check_agreement(bench *self, const char *model_name) {
    self->seconds[0] = self->seconds[1] = self->elapsed = 0;
    self->current->start(self);
    for (int i = 0; i < 2 * 7; i++) self->current->sides[i % 2](self);
    const skel_matrix *theirs = skel_player_matrices(self->player);
    for (int i = 0; i < 12 * self->data->joint_count; i++) {
        const float ours = ((const float *)self->model_from_joint)[i];
        if (!(fabsf(((const float *)theirs)[i] - ours) < 0.01f * (1 + fabsf(ours))))
            FAIL("%s: %s: the player and the calls by hand differ", model_name, self->current->name);
    }
}

/* The rig is retargeted to itself with longer bones, or there would be nothing to convert. */
static skel_retarget *retarget_to_taller(const bench *self) {
    for (int joint = 0; joint < self->data->joint_count; joint++) {
        skel_transform local = self->data->rest[joint];
        for (int i = 0; i < 3; i++) local.translation[i] *= 1.2f;
        skel_pose_set_joint(self->poses[1], joint, &local);
    }
    return checked(skel_retarget_create(self->data->asset, self->data->asset,
                                        &(skel_retarget_options){.target_reference = self->poses[1]}, NULL));
}

static bench bench_create(const peer_rig *data) {
    bench self = {.data = data, .skeleton = skel_asset_skeleton(data->asset), .instance = SKEL_NONE};
    for (int i = 0; i < skel_asset_instance_count(data->asset); i++)
        if (skel_asset_instance(data->asset, i).skin == data->instance.skin) self.instance = i;
    if (self.instance != SKEL_NONE) self.mesh = skel_asset_mesh(data->asset, data->instance.mesh);
    for (int i = 0; i < 2; i++) {
        self.clips[i] = data->clips[i % data->clip_count].baked;
        self.poses[i] = checked(skel_pose_create(self.skeleton, NULL));
    }
    const float duration = skel_clip_duration(self.clips[0]);
    for (int i = 0; i < MANY_EVENTS; i++)
        self.events[i] = (skel_event){self.clips[i % 2], fmodf(0.618034f * (float)i, 1) * duration, i};
    self.range = checked(skel_clip_create_range(self.clips[0], "range", 0, duration / 2, NULL, NULL));
    self.additive = checked(skel_clip_create_additive(self.clips[1], "additive", self.skeleton, NULL, NULL, NULL));
    self.mask = checked(skel_mask_create(self.skeleton, 0.5f, NULL));
    self.retarget = retarget_to_taller(&self);
    self.retargeted = checked(skel_clip_create_retargeted(self.clips[0], "retargeted", self.retarget, NULL));
    self.attachment = checked(skel_attachment_create(self.skeleton, self.skeleton, NULL, NULL));
    self.model_from_joint = NEW(skel_matrix, data->joint_count);
    self.palette = NEW(skel_matrix, peer_palette_size(data));
    self.duals = NEW(skel_dual_quat, data->entry_count);
    self.float_count =
        6 * (size_t)data->mesh.vertex_count + 16 * (size_t)(data->entry_count + data->joint_count) + 4096;
    self.floats = NEW(float, self.float_count);
    self.placed = NEW(skel_placed_joint, data->joint_count);
    one_by_hand(&self);
    for (int i = 0; i < data->joint_count / PLACED_EVERY; i++)
        self.placed[i] = (skel_placed_joint){PLACED_EVERY * i, self.model_from_joint[PLACED_EVERY * i]};
    return self;
}

static void bench_destroy(bench *self) {
    for (int i = 0; i < 2; i++) skel_pose_free(self->poses[i]);
    skel_clip_free(self->additive);
    skel_clip_free(self->range);
    skel_clip_free(self->retargeted);
    skel_mask_free(self->mask);
    skel_retarget_free(self->retarget);
    skel_attachment_free(self->attachment);
    free(self->model_from_joint);
    free(self->palette);
    free(self->duals);
    free(self->floats);
    free(self->placed);
}

static void run_feature(const settings *options, bench *self, const model *subject, json_t *findings) {
    const race heat = {{true, self->current->sides[1] != NULL}, 2, time_feature, self};
    double ns[MAX_SIDES];
    self->player = checked(skel_player_create(self->data->asset, NULL));
    if (heat.entered[1]) check_agreement(self, subject->name);
    race_run(&heat, options->seconds, ns);
    skel_player_free(self->player);
    add_finding(findings, self->current->name, subject, race_figures(&heat, (const char *[]){"skel", "by_hand"}, ns));
}

static void run_features(const settings *options, const peer_rig *data, const model *subject, json_t *findings) {
    static const feature *const lists[] = {player_features, pose_features, mesh_features, NULL};
    bench self = bench_create(data);
    const unsigned lacking = (self.mesh ? 0u : NEEDS_SKIN) | (data->mesh.morph_count ? 0u : NEEDS_MORPHS);
    for (const feature *const *list = lists; *list; list++)
        for (self.current = *list; self.current->name; self.current++)
            if (!(self.current->flags & lacking)) run_feature(options, &self, subject, findings);
    bench_destroy(&self);
}

void study_features(const settings *options, const model *subject, json_t *findings) {
    rig source = rig_create(subject, 1);
    if (source.data.clip_count)
        run_features(options, &source.data, subject, findings);
    else
        note("%s: it has no clip to play", subject->name);
    rig_destroy(&source);
}
