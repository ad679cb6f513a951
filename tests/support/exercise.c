#include "support/exercise.h"

#include "asset/checksum.h"

#include <skel/crowd.h>
#include <skel/player.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLAYED = 3, CROWD_SIZE = 17, MOST_EVENTS = 100, MOST_CHAIN_ENDS = 100 };

static double sum_bytes(const void *bytes, size_t size) {
    double sum = 0;
    for (size_t i = 0; bytes && i < size; i++) sum += ((const unsigned char *)bytes)[i];
    return sum;
}

static double draw_mesh(const skel_asset *asset, const skel_instance *instance, const float *positions) {
    const skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(asset, instance->mesh));
    double sum = (double)strlen(mesh.name);
    for (int part = 0; part < mesh.part_count; part++) {
        const skel_binding *binding = &instance->bindings[part];
        const skel_material *material = skel_asset_material(asset, binding->material);
        for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) {
            if (material->maps[slot].image != SKEL_NONE)
                sum += (double)skel_asset_image(asset, material->maps[slot].image).size;
            if (binding->uv_sets[slot] != SKEL_NONE) sum += mesh.uvs[binding->uv_sets[slot]][2 * mesh.vertex_count - 1];
        }
        for (uint32_t i = 0; i < mesh.parts[part].index_count; i++)
            sum += positions[3 * (size_t)mesh.indices[mesh.parts[part].first_index + i]];
    }
    const size_t bytes = (size_t)mesh.vertex_count * sizeof(float[4]);
    return sum + sum_bytes(mesh.colors, bytes) + sum_bytes(mesh.tangents, bytes);
}

static double skin_instance(const skel_asset *asset, int index, skel_pose *pose, skel_matrix *model) {
    const skel_instance instance = skel_asset_instance(asset, index);
    const skel_mesh *mesh = skel_asset_mesh(asset, instance.mesh);
    const size_t bytes = (size_t)skel_mesh_view(mesh).vertex_count * sizeof(float[3]);
    const float *weights =
        instance.first_morph_track == SKEL_NONE ? NULL : skel_pose_tracks(pose) + instance.first_morph_track;
    skel_matrix *palette = malloc((size_t)skel_skin_entry_count(instance.skin) * sizeof *palette);
    float *positions = malloc(bytes), *normals = malloc(bytes);
    skel_pose_to_palette(pose, skel_asset_skeleton(asset), instance.skin, model, palette);
    skel_mesh_skin(mesh, palette, weights, positions, normals);
    const double sum = draw_mesh(asset, &instance, positions) + skel_mesh_bounds(mesh, palette, weights).max[0];
    free(palette);
    free(positions);
    free(normals);
    return sum;
}

static double play_crowd(const skel_asset *asset, const skel_clip *clip) {
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    const skel_skin *skin = skel_asset_instance_count(asset) ? skel_asset_instance(asset, 0).skin : NULL;
    const size_t stride = (size_t)(skin ? skel_skin_entry_count(skin) : skel_skeleton_joint_count(skeleton));
    skel_character characters[CROWD_SIZE];
    for (int i = 0; i < CROWD_SIZE; i++)
        characters[i] = (skel_character){
            {clip, skel_asset_clip(asset, 0)}, {skel_clip_duration(clip) * (float)i / (CROWD_SIZE - 1), 0.1f}, 0.5f};
    skel_crowd *crowd = skel_crowd_create(skeleton, NULL);
    const skel_crowd_output output = {skin, malloc(CROWD_SIZE * stride * sizeof(skel_matrix)), stride};
    skel_crowd_update(crowd, characters, 0, CROWD_SIZE, &output, 1);
    const double sum = stride ? output.matrices->rows[0][0] : 0;
    free(output.matrices);
    skel_crowd_free(crowd);
    return sum;
}

static double run_player(const skel_asset *asset, const skel_clip *clip) {
    skel_player *player = skel_player_create(asset, NULL);
    skel_player_play(player, clip, NULL);
    skel_player_update(player, 0.7f);
    const double sum = skel_asset_instance_count(asset) ? skel_player_palette(player, 0)->rows[0][0] : 0;
    skel_player_free(player);
    return sum;
}

static double read_events(skel_player *player) {
    double sum = 0;
    skel_passed_event passed;
    for (int i = 0; i < MOST_EVENTS && skel_player_next_event(player, &passed); i++) sum += (double)strlen(passed.name);
    return sum;
}

static bool find_stairs(void *user, const float point[3], float reach, skel_ground *out) {
    (void)user, (void)reach;
    *out = (skel_ground){0.1f * floorf(4 * point[2]), {0.2f, 1, 0}};
    return true;
}

static void steer_modifiers(skel_player *player, const skel_asset *asset) {
    static const skel_surroundings windy_stairs = {.find_ground = find_stairs, .wind = {1, 0, 0}};
    const float target[] = {0.3f, 1, 0.4f};
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    skel_player_set_surroundings(player, &windy_stairs, NULL);
    skel_player_look_at(player, target, 1);
    for (int i = 0; i < skel_skeleton_joint_count(skeleton) && i < MOST_CHAIN_ENDS; i++)
        skel_player_reach(player, skel_skeleton_node(skeleton, i).name, target, 1);
}

/* With the asset's graph, if it has one, and its modifiers. Its state is saved and restored on the way. */
static double run_character(const skel_asset *asset) {
    const skel_graph *graph = skel_asset_graph(asset);
    const float values[] = {1, 0.3f, -2, 0, 40}, steps[] = {0.01f, 0.15f, 0, 3};
    skel_player *player = skel_player_create(asset, &(skel_player_options){.graph = graph});
    double sum = 0;
    if (player && skel_asset_modifiers(asset)) steer_modifiers(player, asset);
    for (int frame = 0; player && frame < 8; frame++) {
        for (int i = 0; graph && i < skel_graph_parameter_count(graph); i++)
            if ((frame + i) % 3) skel_player_set_parameter(player, i, values[(frame + i) % 5]);
        skel_player_update(player, steps[frame % 4]);
        sum += read_events(player) + skel_player_root_motion(player).yaw + skel_player_curve(player, "grip");
        if (frame != 5) continue;
        const size_t size = skel_player_save(player, NULL, 0);
        void *bytes = malloc(size);
        sum += skel_player_restore(player, bytes, skel_player_save(player, bytes, size), NULL, 0, NULL);
        free(bytes);
    }
    skel_player_free(player);
    return sum;
}

static double read_scene(const skel_asset *asset, const skel_matrix *model) {
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    double sum = 0;
    for (int i = 0; i < skel_skeleton_node_count(skeleton); i++)
        sum += (double)strlen(skel_skeleton_node(skeleton, i).name) +
               skel_skeleton_model_from_node(skeleton, i, model).rows[0][0];
    for (int i = 0; i < skel_skeleton_track_count(skeleton); i++)
        sum += (double)strlen(skel_skeleton_track(skeleton, i).name);
    for (int i = 0; i < skel_asset_material_count(asset); i++)
        sum += (double)strlen(skel_asset_material_name(asset, i));
    for (int i = 0; i < skel_asset_image_count(asset); i++) {
        const skel_image image = skel_asset_image(asset, i);
        sum += (double)strlen(image.name) + sum_bytes(image.bytes, image.size);
    }
    for (int i = 0; i < skel_asset_light_count(asset); i++)
        sum += skel_skeleton_node(skeleton, skel_asset_light(asset, i)->node).parent;
    for (int i = 0; i < skel_asset_camera_count(asset); i++)
        sum += skel_skeleton_node(skeleton, skel_asset_camera(asset, i)->node).parent;
    return sum;
}

double exercise_asset(const skel_asset *asset) {
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    skel_pose *pose = skel_pose_create(skeleton, NULL);
    skel_matrix *model = malloc((size_t)skel_skeleton_joint_count(skeleton) * sizeof *model);
    double sum = 0;
    for (int i = 0; i < skel_asset_clip_count(asset) && i < MOST_PLAYED; i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        sum += (double)strlen(skel_clip_name(clip)) + play_crowd(asset, clip) + run_player(asset, clip);
        skel_clip_sample(clip, 0.999f * skel_clip_duration(clip), pose);
    }
    if (skel_asset_graph(asset) || skel_asset_modifiers(asset)) sum += run_character(asset);
    skel_pose_to_model(pose, skeleton, model);
    sum += read_scene(asset, model);
    for (int i = 0; i < skel_asset_instance_count(asset) && i < MOST_PLAYED; i++)
        sum += skin_instance(asset, i, pose, model);
    free(model);
    skel_pose_free(pose);
    return sum;
}

void forge_header(void *bytes, size_t size) {
    asset_block *block = bytes;
    block->size = (uint32_t)size;
    block->checksum = block_checksum(block);
}
