/* A loaded model, posed at one time of one clip or of its graph. */
#ifndef SKEL_TOOL_SCENE_H
#define SKEL_TOOL_SCENE_H

#include "base/paths.h"
#include "box.h"
#include "graph_run.h"
#include "keys.h"
#include "options/settings.h"

#include <jansson.h>

typedef struct scene {
    const char *path;
    skel_asset *asset;
    const skel_skeleton *skeleton;
    json_t *warnings;
    bool is_quiet;             /* they are not printed */
    path_list files;           /* all that the load opened, and the images that were decoded */
    key_list keys;             /* empty unless the settings ask for them */
    skel_error error;          /* why there is no asset */
    const skel_camera *camera; /* the one of --camera, or NULL */
    int selected;              /* the node of --select, or SKEL_NONE */

    graph_run *run; /* NULL if the asset has no graph */
    int clip;       /* SKEL_NONE for the graph; with none, the model is then at rest */
    float seconds;  /* from the clip's start */
    bool stays;     /* the graph's root motion is left out */
    skel_pose *pose;
    skel_matrix *model_from_joint;
} scene;

/* Loads the files, and goes to the clip and time that were asked for. Close `self` even if this fails. */
exit_status scene_open(scene *self, const settings *chosen);

void scene_close(scene *self);

/* The same scene with a pose of its own, for looking at other times. Give it to scene_return, not scene_close. */
scene scene_borrow(const scene *self);
void scene_return(scene *copy);

/* Prints a warning, and adds it to `warnings` as the object that it returns. */
json_t *scene_add_warning(scene *self, const char *kind, const skel_warning *warning);

/* The same for one about the whole model. Takes `message`. */
json_t *scene_warn(scene *self, const char *kind, char *message);

/* Poses the model at `seconds` from the clip's start, held at its ends. */
void scene_seek(scene *self, float seconds);

bool scene_plays_graph(const scene *self);

/* NULL if the asset has none, or its graph plays. */
const skel_clip *scene_clip(const scene *self);

/* Both are 0 with nothing to play. The start is on the file's timeline. */
float scene_start(const scene *self);
float scene_duration(const scene *self);

/* `camera` with the present values of its tracks. */
skel_camera scene_posed_camera(const scene *self);

/* Of `camera`, or SKEL_NONE. */
int scene_camera_index(const scene *self);

/* Returns SKEL_NONE after listing the nodes that there are. */
int scene_choose_node(const scene *self, const char *wanted);

const char *scene_clip_name(const scene *self, int clip);
const char *scene_camera_name(const scene *self, int camera);
const char *scene_node_name(const scene *self, int node);
skel_matrix scene_model_from_node(const scene *self, int node);
vec3s scene_node_origin(const scene *self, int node);

#endif
