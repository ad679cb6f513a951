#include "extent.h"

#include "../allocate.h"
#include "../posed_mesh.h"

#include <stdlib.h>

/* A prime, so that the samples do not all fall on the same phase of a motion that repeats. */
enum { INTERVALS = 31 };

/* `settled` marks the instances that are in the box already and cannot leave it. */
static void add_meshes(const stage *set, bool *settled, box *extent) {
    const scene *subject = set->subject;
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++) {
        skel_instance instance = skel_asset_instance(subject->asset, i);
        if (settled[i] || !skel_gl_model_shows(set->model, instance.node)) continue;
        settled[i] = !skel_skin_moves(instance.skin) && instance.first_morph_track == SKEL_NONE;
        posed_mesh mesh = posed_mesh_create(subject, i);
        posed_mesh_bound(&mesh, SKEL_PRIMITIVE_TRIANGLES, extent);
        posed_mesh_bound(&mesh, SKEL_PRIMITIVE_LINES, extent);
        posed_mesh_free(&mesh);
    }
}

static box with_a_size(box extent) {
    if (box_is_empty(extent) || !isfinite(box_radius(extent))) extent = (box){0};
    if (box_radius(extent) > 0) return extent;
    return (box){glms_vec3_subs(extent.min, 0.5f), glms_vec3_adds(extent.max, 0.5f)};
}

box extent_of_clip(const stage *set) {
    scene *subject = set->subject;
    float seconds = subject->seconds, duration = scene_duration(subject);
    bool *settled = NEW(bool, skel_asset_instance_count(subject->asset));
    box meshes = box_empty(), joints = box_empty();
    for (int i = 0; i <= (duration > 0 ? INTERVALS : 0); i++) {
        scene_seek(subject, duration * (float)i / INTERVALS);
        skel_gl_model_pose(set->model, subject->model_from_joint, skel_pose_tracks(subject->pose));
        add_meshes(set, settled, &meshes);
        if (box_is_empty(meshes)) bones_bound(&set->rig, subject, &joints);
    }
    free(settled);
    scene_seek(subject, seconds);
    return with_a_size(box_is_empty(meshes) ? joints : meshes);
}
