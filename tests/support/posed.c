#include "support/posed.h"

#include <skel/dual.h>

posed posed_create(const skel_asset *asset) {
    posed made = {.asset = asset, .skeleton = skel_asset_skeleton(asset)};
    made.pose = skel_pose_create(made.skeleton, NULL);
    made.model_from_joint = malloc((size_t)skel_skeleton_joint_count(made.skeleton) * sizeof(skel_matrix));
    skel_pose_to_model(made.pose, made.skeleton, made.model_from_joint);
    return made;
}

static void free_vertices(posed *of) {
    free(of->palette);
    free(of->positions);
    free(of->normals);
}

void posed_free(posed *of) {
    skel_pose_free(of->pose);
    free(of->model_from_joint);
    free_vertices(of);
}

void posed_play(posed *of, int clip, double time) {
    const skel_clip *played = skel_asset_clip(of->asset, clip);
    skel_clip_sample(played, (float)time - skel_clip_start(played), of->pose);
    skel_pose_to_model(of->pose, of->skeleton, of->model_from_joint);
}

skel_matrix posed_node(const posed *of, const char *name) {
    const int node = skel_skeleton_find_node(of->skeleton, name);
    if (node == SKEL_NONE) fail_msg("there is no node \"%s\"", name);
    return skel_skeleton_model_from_node(of->skeleton, node, of->model_from_joint);
}

void posed_skin(posed *of, int instance) {
    const skel_instance placed = skel_asset_instance(of->asset, instance);
    const skel_mesh *mesh = skel_asset_mesh(of->asset, placed.mesh);
    free_vertices(of);
    of->mesh = skel_mesh_view(mesh);
    of->palette = malloc((size_t)skel_skin_entry_count(placed.skin) * sizeof(skel_matrix));
    of->positions = malloc((size_t)of->mesh.vertex_count * sizeof *of->positions);
    of->normals = malloc((size_t)of->mesh.vertex_count * sizeof *of->normals);
    skel_skin_palette(placed.skin, of->model_from_joint, of->palette);
    const float *weights =
        placed.first_morph_track == SKEL_NONE ? NULL : skel_pose_tracks(of->pose) + placed.first_morph_track;
    if (!of->is_dual || !of->mesh.influences) {
        skel_mesh_skin(mesh, of->palette, weights, (float *)of->positions, (float *)of->normals);
        return;
    }
    skel_dual_quat *duals = malloc((size_t)skel_skin_entry_count(placed.skin) * sizeof *duals);
    skel_palette_to_dual(of->palette, skel_skin_entry_count(placed.skin), duals);
    skel_mesh_skin_dual(mesh, duals, weights, (float *)of->positions, (float *)of->normals);
    free(duals);
}

bool posed_has_vertex(const posed *of, double x, double y, double z, double tolerance) {
    for (int i = 0; i < of->mesh.vertex_count; i++)
        if (hypot(hypot(of->positions[i][0] - x, of->positions[i][1] - y), of->positions[i][2] - z) <= tolerance)
            return true;
    return false;
}

double posed_area(const posed *of) {
    double area = 0;
    for (const skel_part *part = of->mesh.parts; part < of->mesh.parts + of->mesh.part_count; part++) {
        for (uint32_t i = 0; part->primitive == SKEL_PRIMITIVE_TRIANGLES && i < part->index_count; i += 3) {
            const uint32_t *corners = of->mesh.indices + part->first_index + i;
            const float *a = of->positions[corners[0]], *b = of->positions[corners[1]], *c = of->positions[corners[2]];
            double squares = 0;
            for (int p = 0, q = 1; p < 3; p++, q = (p + 1) % 3)
                squares += pow((b[p] - a[p]) * (c[q] - a[q]) - (b[q] - a[q]) * (c[p] - a[p]), 2);
            area += sqrt(squares) / 2;
        }
    }
    return area;
}

point point_at(const skel_asset *asset, double time, const char *node, float x, float y, float z) {
    posed now = posed_create(asset);
    if (skel_asset_clip_count(asset)) posed_play(&now, 0, time);
    const skel_matrix model_from_node = posed_node(&now, node);
    point result = {{x, y, z}};
    skel_matrix_apply(&model_from_node, result.xyz, result.xyz);
    posed_free(&now);
    return result;
}
