/* Times the player, against the same calls by hand where there are any, and the other features that no peer has. */
#include "race.h"
#include "rig.h"

#include <skel/attachment.h>
#include <skel/dual.h>
#include <skel/player.h>
#include <skel/retarget.h>
#include <skel/vertices.h>

#include <math.h>
#include <stdlib.h>

enum { FRAMES_PER_PASS = 240, EVENT_COUNT = 8, PLACED_EVERY = 4 };

#define TICK_SECONDS (1.0f / 60)
#define FADE_SECONDS (2 * FRAMES_PER_PASS * TICK_SECONDS)

typedef struct bench {
    const peer_rig *data;
    const skel_skeleton *skeleton;
    int instance; /* of the skin, or SKEL_NONE */
    const skel_mesh *mesh;
    const skel_clip *clips[2];
    skel_clip *additive;
    skel_mask *mask;
    skel_retarget *retarget;
    skel_attachment *attachment;
    skel_event events[EVENT_COUNT];
    skel_placed_joint *placed;

    skel_player *player;
    float seconds[2], elapsed; /* the clocks of the calls by hand */
    skel_pose *poses[2];
    skel_matrix *model_from_joint, *palette;
    skel_dual_quat *duals;
    float *floats; /* room for any output */
    size_t float_count;

    const struct feature *current;
} bench;

/* ---- The player ---- */

static void start_one(bench *self) {
    skel_player_play(self->player, self->clips[0], NULL);
}

static void start_fade(bench *self) {
    start_one(self);
    skel_player_play(self->player, self->clips[1], &(skel_play_options){.fade_seconds = FADE_SECONDS});
}

static void start_layers(bench *self) {
    start_one(self);
    skel_player_set_mask(self->player, 1, self->mask);
    skel_player_play(self->player, self->clips[1], &(skel_play_options){.layer = 1});
    skel_player_play(self->player, self->additive, &(skel_play_options){.layer = 2});
}

static void start_space(bench *self) {
    skel_player_play_blend(self->player, (skel_blend_point[]){{self->clips[0], 0, 0}, {self->clips[1], 1, 0}}, 2, 0.4f,
                           NULL);
}

static void start_inertia(bench *self) {
    skel_player_play(self->player, self->clips[1],
                     &(skel_play_options){.fade_seconds = FADE_SECONDS, .inertial = true});
}

static void start_root_motion(bench *self) {
    const int root = skel_player_find_root(self->player, self->clips[1]);
    skel_player_set_root(self->player, root == SKEL_NONE ? 0 : root, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    skel_player_play(self->player, self->clips[1], NULL);
}

static void start_events(bench *self) {
    skel_player_set_events(self->player, self->events, EVENT_COUNT);
    start_one(self);
}

static void player_frame(bench *self) {
    skel_player_update(self->player, TICK_SECONDS);
    if (self->instance == SKEL_NONE)
        skel_player_matrices(self->player);
    else
        skel_player_palette(self->player, self->instance);
}

static void frame_with_events(bench *self) {
    player_frame(self);
    for (skel_passed_event passed; skel_player_next_event(self->player, &passed);) {
    }
}

static void save_and_restore(bench *self) {
    const size_t size = skel_player_save(self->player, self->floats, self->float_count * sizeof(float));
    if (!skel_player_restore(self->player, self->floats, size, NULL, 0, NULL)) FAIL("a state did not restore");
}

/* ---- The same by hand ---- */

static void sample_next(bench *self, int clip) {
    const float duration = skel_clip_duration(self->clips[clip]), seconds = self->seconds[clip] + TICK_SECONDS;
    self->seconds[clip] = seconds > duration ? seconds - duration : seconds;
    skel_clip_sample(self->clips[clip], self->seconds[clip], self->poses[clip]);
}

static void finish_frame(bench *self) {
    if (self->instance == SKEL_NONE)
        skel_pose_to_model(self->poses[0], self->skeleton, self->model_from_joint);
    else
        skel_pose_to_palette(self->poses[0], self->skeleton, self->data->instance.skin, self->model_from_joint,
                             self->palette);
}

static void one_by_hand(bench *self) {
    sample_next(self, 0);
    finish_frame(self);
}

static void fade_by_hand(bench *self) {
    const float fraction = (self->elapsed += TICK_SECONDS) / FADE_SECONDS;
    sample_next(self, 0);
    sample_next(self, 1);
    skel_pose_blend(self->poses[0], self->poses[1], fraction * fraction * (3 - 2 * fraction), self->poses[0]);
    finish_frame(self);
}

static void layers_by_hand(bench *self) {
    sample_next(self, 0);
    sample_next(self, 1);
    skel_pose_override(self->poses[0], &(skel_layer){self->poses[1], 1, self->mask}, self->poses[0]);
    skel_clip_sample(self->additive, self->seconds[1], self->poses[1]);
    skel_pose_add(self->poses[0], &(skel_layer){self->poses[1], 1, NULL}, self->poses[0]);
    finish_frame(self);
}

/* ---- Single calls ---- */

static void world_from_node(bench *self) {
    *self->palette = skel_pose_world_from_node(self->poses[0], self->skeleton, self->data->joint_count - 1, NULL);
}

static void place_joints(bench *self) {
    skel_pose_place_joints(self->poses[1], self->skeleton, self->placed, self->data->joint_count / PLACED_EVERY,
                           (skel_matrix *)self->floats);
}

static void retarget_pose(bench *self) {
    skel_retarget_pose(self->retarget, self->poses[0], self->poses[1]);
}

static void attach(bench *self) {
    skel_attachment_matrices(self->attachment, self->model_from_joint, (skel_matrix *)self->floats);
}

static void write_palette(bench *self) {
    skel_palette_write(self->palette, self->data->entry_count, SKEL_MATRIX_COLUMNS_4X4, self->floats);
}

static void write_vertices(bench *self) {
    static const skel_attribute layout[] = {
        {.kind = SKEL_ATTRIBUTE_POSITION},
        {.kind = SKEL_ATTRIBUTE_ENTRIES, .offset = 12, .component = SKEL_COMPONENT_UINT16},
        {.kind = SKEL_ATTRIBUTE_WEIGHTS, .offset = 20, .component = SKEL_COMPONENT_UINT8}};
    skel_mesh_write_vertices(self->mesh, layout, 3, 24, self->floats, NULL);
}

static void bounds(bench *self) {
    *self->floats = skel_mesh_bounds(self->mesh, self->palette, NULL).min[0];
}

static void dual_palette(bench *self) {
    skel_palette_to_dual(self->palette, self->data->entry_count, self->duals);
}

static void skin_dual(bench *self) {
    skel_mesh_skin_dual(self->mesh, self->duals, NULL, self->floats, self->floats + 3 * self->data->mesh.vertex_count);
}

static const struct feature {
    const char *name;
    void (*start)(bench *self); /* may be NULL */
    void (*sides[2])(bench *self);
    bool needs_skin, is_per_vertex;
} features[] = {
    {"player_clip", start_one, {player_frame, one_by_hand}, false, false},
    {"player_fade", start_fade, {player_frame, fade_by_hand}, false, false},
    {"player_layers", start_layers, {player_frame, layers_by_hand}, false, false},
    {"player_space", start_space, {player_frame}, false, false},
    {"player_inertial", start_inertia, {player_frame}, false, false},
    {"player_root_motion", start_root_motion, {player_frame}, false, false},
    {"player_events", start_events, {frame_with_events}, false, false},
    {"start_inertial", start_one, {start_inertia}, false, false},
    {"save_and_restore", start_fade, {save_and_restore}, false, false},
    {"world_from_node", NULL, {world_from_node}, false, false},
    {"place_joints", NULL, {place_joints}, false, false},
    {"retarget_pose", NULL, {retarget_pose}, false, false},
    {"attachment", NULL, {attach}, false, false},
    {"write_palette", NULL, {write_palette}, true, false},
    {"bounds", NULL, {bounds}, true, false},
    {"dual_palette", NULL, {dual_palette}, true, false},
    {"skin_dual_per_vertex", dual_palette, {skin_dual}, true, true},
    {"write_per_vertex", NULL, {write_vertices}, true, true},
};

/* ---- Timing ---- */

static void *checked(void *made) {
    if (!made) FAIL("out of memory");
    return made;
}

static double time_feature(void *context, int side, int pass) {
    (void)pass;
    bench *self = context;
    const struct feature *feature = self->current;
    const int calls = feature->is_per_vertex ? 2 : FRAMES_PER_PASS;
    self->seconds[0] = self->seconds[1] = self->elapsed = 0;
    one_by_hand(self);
    self->seconds[0] = 0;
    if (feature->start) feature->start(self);
    const double start = now_ns();
    for (int i = 0; i < calls; i++) feature->sides[side](self);
    return (now_ns() - start) / calls / (feature->is_per_vertex ? self->data->mesh.vertex_count : 1);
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
    for (int i = 0; i < EVENT_COUNT; i++) self.events[i] = (skel_event){self.clips[i % 2], 0.1f * (float)i, i};
    self.additive = checked(skel_clip_create_additive(self.clips[1], "additive", self.skeleton, NULL, NULL, NULL));
    self.mask = checked(skel_mask_create(self.skeleton, 0.5f, NULL));
    self.retarget = retarget_to_taller(&self);
    self.attachment = checked(skel_attachment_create(self.skeleton, self.skeleton, NULL, NULL));
    self.model_from_joint = NEW(skel_matrix, data->joint_count);
    self.palette = NEW(skel_matrix, peer_palette_size(data));
    self.duals = NEW(skel_dual_quat, data->entry_count);
    self.float_count =
        6 * (size_t)data->mesh.vertex_count + 16 * (size_t)(data->entry_count + data->joint_count) + 4096;
    self.floats = NEW(float, self.float_count);
    self.placed = NEW(skel_placed_joint, data->joint_count);
    finish_frame(&self);
    for (int i = 0; i < data->joint_count / PLACED_EVERY; i++)
        self.placed[i] = (skel_placed_joint){PLACED_EVERY * i, self.model_from_joint[PLACED_EVERY * i]};
    return self;
}

static void bench_destroy(bench *self) {
    for (int i = 0; i < 2; i++) skel_pose_free(self->poses[i]);
    skel_clip_free(self->additive);
    skel_mask_free(self->mask);
    skel_retarget_free(self->retarget);
    skel_attachment_free(self->attachment);
    free(self->model_from_joint);
    free(self->palette);
    free(self->duals);
    free(self->floats);
    free(self->placed);
}

static void run_features(const settings *options, const peer_rig *data, const model *subject, json_t *findings) {
    bench self = bench_create(data);
    for (self.current = features; self.current < features + sizeof features / sizeof *features; self.current++) {
        if (self.current->needs_skin && !self.mesh) continue;
        const race heat = {{true, self.current->sides[1] != NULL}, 2, time_feature, &self};
        double ns[MAX_SIDES];
        self.player = checked(skel_player_create(data->asset, NULL));
        if (heat.entered[1]) check_agreement(&self, subject->name);
        race_run(&heat, options->seconds, ns);
        skel_player_free(self.player);
        add_finding(findings, self.current->name, subject,
                    race_figures(&heat, (const char *[]){"skel", "by_hand"}, ns));
    }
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
