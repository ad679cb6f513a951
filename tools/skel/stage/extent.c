#include "extent.h"

#include "../posed_mesh.h"

/* A prime, so that the samples do not all fall on the same phase of a motion that repeats. */
enum { INTERVALS = 31 };

static void add_meshes(const scene *subject, bool with_scenery, box *extent) {
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++) {
        skel_instance instance = skel_asset_instance(subject->asset, i);
        if (!with_scenery && !skel_skin_moves(instance.skin) && instance.first_morph_track == SKEL_NONE) continue;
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

box extent_of_clip(scene *subject, const bones *rig) {
    float seconds = subject->seconds, duration = scene_duration(subject);
    box meshes = box_empty(), joints = box_empty();
    for (int i = 0; i <= (duration > 0 ? INTERVALS : 0); i++) {
        scene_seek(subject, duration * (float)i / INTERVALS);
        add_meshes(subject, i == 0, &meshes);
        if (box_is_empty(meshes)) bones_bound(rig, subject, &joints);
    }
    scene_seek(subject, seconds);
    return with_a_size(box_is_empty(meshes) ? joints : meshes);
}
