#include "scene.h"

#include "base/text.h"
#include "load.h"
#include "options/options.h"
#include "output/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The things of one kind that an option can pick by name. */
typedef struct choices {
    const char *noun;
    int count;
    const char *(*name)(const scene *self, int index);
    bool numbered; /* an index picks one too */
} choices;

const char *scene_clip_name(const scene *self, int clip) {
    return skel_clip_name(skel_asset_clip(self->asset, clip));
}

const char *scene_camera_name(const scene *self, int camera) {
    return scene_node_name(self, skel_asset_camera(self->asset, camera)->node);
}

int scene_camera_index(const scene *self) {
    for (int camera = 0; camera < skel_asset_camera_count(self->asset); camera++)
        if (skel_asset_camera(self->asset, camera) == self->camera) return camera;
    return SKEL_NONE;
}

/* Returns SKEL_NONE after listing the valid choices. */
static int choose(const scene *self, const char *wanted, choices among) {
    for (int i = 0; i < among.count; i++)
        if (strcmp(among.name(self, i), wanted) == 0) return i;
    char *end;
    long index = strtol(wanted, &end, 10);
    if (among.numbered && end != wanted && !*end && index >= 0 && index < among.count) return (int)index;

    report_error(self->path, "there is no %s \"%s\". %s", among.noun, wanted,
                 among.count ? "The choices are:" : "The model has none.");
    for (int i = 0; i < among.count; i++)
        if (among.numbered)
            print_line(stderr, "  %d  %s", i, among.name(self, i));
        else
            print_line(stderr, "  %s", among.name(self, i));
    return SKEL_NONE;
}

/* Whoever names a further file wants to see it, and not the model's own pose or take. An asset does not say which file
 * a clip came from, so the model is asked for its own. SKEL_NONE if none was added. */
static int first_added_clip(const scene *self, const settings *chosen) {
    const int count = skel_asset_clip_count(self->asset);
    const bool plays = chosen->subcommand->option_groups & OPTIONS_TIME;
    /* A pipe cannot be read twice. */
    if (!plays || !chosen->import.clip_file_count || count == 1 || !read_head(self->path, &(char){0}, 1))
        return SKEL_NONE;
    scene alone;
    int clip = 0;
    if (load_model_alone(chosen, &alone))
        while (clip < count && skel_asset_find_clip(alone.asset, scene_clip_name(self, clip))) clip++;
    scene_close(&alone);
    return clip < count ? clip : SKEL_NONE;
}

static bool choose_clip(scene *self, const settings *chosen) {
    const int count = skel_asset_clip_count(self->asset);
    const char *wanted = chosen->clip;
    if (!wanted) {
        self->clip = count && !chosen->cue_count ? first_added_clip(self, chosen) : SKEL_NONE;
        if (self->clip == SKEL_NONE && count && !self->run) self->clip = 0;
        return true;
    }
    self->clip = choose(self, wanted, (choices){"clip", count, scene_clip_name, .numbered = true});
    return self->clip != SKEL_NONE;
}

static bool choose_camera(scene *self, const char *wanted) {
    if (!wanted) return true;
    int count = skel_asset_camera_count(self->asset);
    int camera = choose(self, wanted, (choices){"camera", count, scene_camera_name, .numbered = false});
    if (camera != SKEL_NONE) self->camera = skel_asset_camera(self->asset, camera);
    return camera != SKEL_NONE;
}

int scene_choose_node(const scene *self, const char *wanted) {
    int count = skel_skeleton_node_count(self->skeleton);
    return choose(self, wanted, (choices){"node", count, scene_node_name, .numbered = true});
}

static bool choose_node(scene *self, const char *wanted) {
    self->selected = wanted ? scene_choose_node(self, wanted) : SKEL_NONE;
    return !wanted || self->selected != SKEL_NONE;
}

static void make_pose(scene *self) {
    self->pose = allocated(skel_pose_create(self->skeleton, NULL));
    self->model_from_joint = NEW(skel_matrix, skel_skeleton_joint_count(self->skeleton));
}

exit_status scene_open(scene *self, const settings *chosen) {
    if (!load_asset(chosen, self)) return EXIT_BAD_INPUT;
    self->skeleton = skel_asset_skeleton(self->asset);
    if (!graph_run_fits(self->asset, chosen)) {
        snprintf(self->error.message, sizeof self->error.message, "%s: error: it has no graph that takes --set",
                 self->path);
        return EXIT_USAGE;
    }
    if (skel_asset_graph(self->asset) && chosen->subcommand->option_groups & (OPTIONS_TIME | OPTIONS_TRACE))
        self->run = graph_run_create(self->asset, chosen);
    self->stays = chosen->motion == MOTION_IN_PLACE;
    if (!choose_clip(self, chosen) || !choose_camera(self, chosen->camera) || !choose_node(self, chosen->select))
        return EXIT_USAGE;

    make_pose(self);
    scene_seek(self, chosen->time - scene_start(self));
    return EXIT_DONE;
}

scene scene_borrow(const scene *self) {
    scene copy = *self;
    if (self->run) copy.run = graph_run_copy(self->run);
    make_pose(&copy);
    scene_seek(&copy, self->seconds);
    return copy;
}

void scene_return(scene *copy) {
    graph_run_free(copy->run);
    free(copy->model_from_joint);
    skel_pose_free(copy->pose);
}

void scene_close(scene *self) {
    scene_return(self);
    skel_asset_free(self->asset);
    json_decref(self->warnings);
    path_list_free(&self->files);
    key_list_free(&self->keys);
}

json_t *scene_add_warning(scene *self, const char *kind, const skel_warning *warning) {
    char line[16] = "", further[48] = "";
    if (warning->line) snprintf(line, sizeof line, ":%d", warning->line);
    if (warning->count > 1) snprintf(further, sizeof further, " (and %d more like it)", warning->count - 1);
    if (!self->is_quiet) print_line(stderr, "%s%s: warning: %s%s", warning->file, line, warning->message, further);
    json_t *added = json_pack("{so si ss si so}", "file", json_text(warning->file), "line", warning->line, "kind", kind,
                              "count", warning->count, "message", json_text(warning->message));
    json_array_append_new(self->warnings, added);
    return added;
}

json_t *scene_warn(scene *self, const char *kind, char *message) {
    json_t *added = scene_add_warning(self, kind, &(skel_warning){.file = self->path, .message = message, .count = 1});
    free(message);
    return added;
}

/* Only the character travels: its scenery, which has no joints, stays. */
static void show_graph(scene *self) {
    graph_run_seek(self->run, self->seconds);
    skel_pose_copy(skel_player_pose(self->run->player), self->pose);
    for (int joint = 0; !self->stays && joint < skel_skeleton_joint_count(self->skeleton); joint++) {
        if (skel_skeleton_node(self->skeleton, joint).parent != SKEL_NONE) break; /* the roots come first */
        const skel_transform local = skel_pose_joint(self->pose, joint);
        skel_matrix placed = skel_matrix_from_transform(&local);
        placed = skel_matrix_multiply(&self->run->world_from_model, &placed);
        const skel_transform moved = skel_transform_from_matrix(&placed, &local);
        skel_pose_set_joint(self->pose, joint, &moved);
    }
}

void scene_seek(scene *self, float seconds) {
    self->seconds = fminf(fmaxf(seconds, 0), scene_duration(self));
    if (scene_clip(self)) skel_clip_sample(scene_clip(self), self->seconds, self->pose);
    if (scene_plays_graph(self)) show_graph(self);
    skel_pose_to_model(self->pose, self->skeleton, self->model_from_joint);
}

bool scene_plays_graph(const scene *self) {
    return self->run && self->clip == SKEL_NONE;
}

const skel_clip *scene_clip(const scene *self) {
    return self->clip == SKEL_NONE ? NULL : skel_asset_clip(self->asset, self->clip);
}

float scene_start(const scene *self) {
    return scene_clip(self) ? skel_clip_start(scene_clip(self)) : 0;
}

float scene_duration(const scene *self) {
    if (scene_plays_graph(self)) return self->run->duration;
    return scene_clip(self) ? skel_clip_duration(scene_clip(self)) : 0;
}

skel_camera scene_posed_camera(const scene *self) {
    skel_camera posed = *self->camera;
    for (int i = 0; i < skel_skeleton_track_count(self->skeleton); i++) {
        skel_track track = skel_skeleton_track(self->skeleton, i);
        if (track.kind == SKEL_TRACK_CAMERA && track.owner != SKEL_NONE &&
            skel_asset_camera(self->asset, track.owner) == self->camera)
            memcpy((char *)&posed + track.offset, &skel_pose_tracks(self->pose)[i], sizeof(float));
    }
    return posed;
}

const char *scene_node_name(const scene *self, int node) {
    return skel_skeleton_node(self->skeleton, node).name;
}

skel_matrix scene_model_from_node(const scene *self, int node) {
    return skel_skeleton_model_from_node(self->skeleton, node, self->model_from_joint);
}

vec3s scene_node_origin(const scene *self, int node) {
    skel_matrix model_from_node = scene_model_from_node(self, node);
    return matrix_column(&model_from_node, 3);
}
