#include "extent.h"

#include "base/allocate.h"
#include "scene/posed_mesh.h"

#include <stdlib.h>

/* Primes, so that the samples do not all fall on the same phase of a motion that repeats. */
enum { INTERVALS = 31, FEW_INTERVALS = 5 };

/* `settled` marks the instances that are in the box already and cannot leave it. */
static void add_meshes(const stage *set, const scene *subject, bool *settled, box *extent) {
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++) {
        skel_instance instance = skel_asset_instance(subject->asset, i);
        if (settled[i] || !skel_gl_model_shows(set->model, instance.node)) continue;
        settled[i] = !skel_skin_moves(instance.skin) && instance.first_morph_track == SKEL_NONE;
        posed_mesh_bound_all(subject, i, extent);
    }
}

static box with_a_size(box extent) {
    if (box_is_empty(extent) || !isfinite(box_radius(extent))) extent = (box){0};
    if (box_radius(extent) > 0) return extent;
    return (box){.min = glms_vec3_subs(extent.min, 0.5f), .max = glms_vec3_adds(extent.max, 0.5f)};
}

/* Skinning a very large model at every sample would hold up the window. */
static int intervals_for(const scene *subject) {
    double vertices = 1;
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++) {
        skel_instance instance = skel_asset_instance(subject->asset, i);
        if (skel_skin_moves(instance.skin))
            vertices += skel_mesh_view(skel_asset_mesh(subject->asset, instance.mesh)).vertex_count;
    }
    return scene_duration(subject) == 0 ? 0 : vertices < 1e5 ? INTERVALS : FEW_INTERVALS;
}

box extent_of_clip(const stage *set) {
    scene subject = scene_borrow(set->subject);
    playback play = playback_borrow(&set->play, &subject);
    const bool stays = set->chosen->follow || set->play.controls.motion != MOTION_KEYED;
    play.controls =
        (playback_controls){.speed = 1, .motion = stays ? MOTION_IN_PLACE : MOTION_KEYED, .partner = SKEL_NONE};
    playback_apply(&play);
    bool *settled = NEW(bool, skel_asset_instance_count(subject.asset));
    box meshes = box_empty(), joints = box_empty();
    for (int i = 0, intervals = intervals_for(&subject); i <= intervals; i++) {
        playback_seek(&play, i ? scene_duration(&subject) * (float)i / (float)intervals : 0);
        skel_gl_model_pose(set->model, subject.model_from_joint, skel_pose_tracks(subject.pose));
        add_meshes(set, &subject, settled, &meshes);
        if (box_is_empty(meshes)) bones_bound(&set->rig, &subject, &joints);
    }
    free(settled);
    playback_return(&play);
    scene_return(&subject);
    return with_a_size(box_is_empty(meshes) ? joints : meshes);
}
