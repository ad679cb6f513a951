/* skel info: what a model holds. */
#include "base/text.h"
#include "info_notes.h"
#include "options/options.h"
#include "output/json.h"
#include "output/table.h"
#include "scene/hierarchy.h"

#include <cglm/util.h>
#include <stdlib.h>

static json_t *describe_node(const scene *subject, int index) {
    skel_node node = skel_skeleton_node(subject->skeleton, index);
    return json_pack("{so si sb sb sb}", "name", json_text(node.name), "parent", node.parent, "joint",
                     node.joint == index, "bone", node.is_bone, "visible", node.visible);
}

static json_t *describe_clip(const scene *subject, int index) {
    const skel_clip *clip = skel_asset_clip(subject->asset, index);
    float treadmill[2];
    skel_clip_treadmill(clip, treadmill);
    return json_pack("{so so so so sI so so}", "name", json_text(skel_clip_name(clip)), "start",
                     json_float(skel_clip_start(clip)), "duration", json_float(skel_clip_duration(clip)), "error",
                     json_float(skel_clip_error(clip)), "bytes", (json_int_t)skel_clip_size(clip), "frame_rate",
                     json_float(skel_clip_frame_rate(clip)), "treadmill", json_floats(treadmill, 2));
}

static json_t *describe_mesh(const scene *subject, int index) {
    skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(subject->asset, index));
    json_int_t corners = 0, ends = 0;
    for (int p = 0; p < mesh.part_count; p++)
        *(mesh.parts[p].primitive == SKEL_PRIMITIVE_TRIANGLES ? &corners : &ends) += mesh.parts[p].index_count;
    return json_pack("{so si sI sI si sb sb si si}", "name", json_text(mesh.name), "vertices", mesh.vertex_count,
                     "triangles", corners / 3, "lines", ends / 2, "uv_sets", mesh.uv_set_count, "colors",
                     mesh.colors != NULL, "tangents", mesh.tangents != NULL, "influences",
                     mesh.influences ? mesh.max_influences : 0, "morphs", mesh.morph_count);
}

static json_t *describe_instance(const scene *subject, int index) {
    skel_instance instance = skel_asset_instance(subject->asset, index);
    json_t *materials = json_array();
    for (int p = 0; p < skel_mesh_view(skel_asset_mesh(subject->asset, instance.mesh)).part_count; p++)
        json_array_append_new(materials, json_integer(instance.bindings[p].material));
    return json_pack("{so si si si sb so}", "name", json_text(scene_node_name(subject, instance.node)), "node",
                     instance.node, "mesh", instance.mesh, "palette", skel_skin_entry_count(instance.skin), "moves",
                     skel_skin_moves(instance.skin), "materials", materials);
}

static json_t *describe_material(const scene *subject, int index) {
    static const char *const shadings[] = {[SKEL_SHADING_CONSTANT] = "constant",
                                           [SKEL_SHADING_LAMBERT] = "lambert",
                                           [SKEL_SHADING_PHONG] = "phong",
                                           [SKEL_SHADING_BLINN] = "blinn",
                                           [SKEL_SHADING_METALLIC_ROUGHNESS] = "metallic_roughness",
                                           [SKEL_SHADING_UNLIT] = "unlit"};
    static const char *const opacities[] = {[SKEL_OPACITY_SOLID] = "solid",
                                            [SKEL_OPACITY_ALPHA] = "alpha",
                                            [SKEL_OPACITY_INVERSE_ALPHA] = "inverse_alpha",
                                            [SKEL_OPACITY_COLOR] = "color",
                                            [SKEL_OPACITY_INVERSE_COLOR] = "inverse_color",
                                            [SKEL_OPACITY_BLEND] = "blend",
                                            [SKEL_OPACITY_MASK] = "mask",
                                            [SKEL_OPACITY_GLASS] = "glass",
                                            [SKEL_OPACITY_BLENDED_GLASS] = "blended_glass"};
    static const char *const slots[SKEL_MAP_COUNT] = {[SKEL_MAP_DIFFUSE] = "diffuse",
                                                      [SKEL_MAP_EMISSION] = "emission",
                                                      [SKEL_MAP_AMBIENT] = "ambient",
                                                      [SKEL_MAP_SPECULAR] = "specular",
                                                      [SKEL_MAP_TRANSPARENT] = "transparent",
                                                      [SKEL_MAP_BUMP] = "bump",
                                                      [SKEL_MAP_METALLIC_ROUGHNESS] = "metallic_roughness",
                                                      [SKEL_MAP_OCCLUSION] = "occlusion"};
    const skel_material *material = skel_asset_material(subject->asset, index);
    json_t *textures = json_object();
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++)
        if (material->maps[slot].image != SKEL_NONE)
            json_object_set_new(textures, slots[slot], json_integer(material->maps[slot].image));
    return json_pack("{so ss so so ss sb so}", "name", json_text(skel_asset_material_name(subject->asset, index)),
                     "shading", shadings[material->shading], "diffuse",
                     json_floats(material->maps[SKEL_MAP_DIFFUSE].color, 3), "emission",
                     json_floats(material->maps[SKEL_MAP_EMISSION].color, 3), "opacity", opacities[material->opacity],
                     "double_sided", material->double_sided, "images", textures);
}

static json_t *describe_image(const scene *subject, int index) {
    skel_image image = skel_asset_image(subject->asset, index);
    return json_pack("{so sb so}", "name", json_text(image.name), "embedded", image.bytes != NULL, "path",
                     json_text(image.path));
}

static json_t *describe_light(const scene *subject, int index) {
    static const char *const kinds[] = {[SKEL_LIGHT_AMBIENT] = "ambient",
                                        [SKEL_LIGHT_DIRECTIONAL] = "directional",
                                        [SKEL_LIGHT_POINT] = "point",
                                        [SKEL_LIGHT_SPOT] = "spot"};
    const skel_light *light = skel_asset_light(subject->asset, index);
    return json_pack("{so si ss so so}", "name", json_text(scene_node_name(subject, light->node)), "node", light->node,
                     "kind", kinds[light->kind], "color", json_floats(light->color, 3), "intensity",
                     json_float(light->intensity));
}

static json_t *describe_camera(const scene *subject, int index) {
    const skel_camera *camera = skel_asset_camera(subject->asset, index);
    bool perspective = camera->projection == SKEL_PROJECTION_PERSPECTIVE;
    float x = perspective ? glm_deg(camera->x) : camera->x, y = perspective ? glm_deg(camera->y) : camera->y;
    return json_pack("{so si ss so so so so so}", "name", json_text(scene_node_name(subject, camera->node)), "node",
                     camera->node, "projection", perspective ? "perspective" : "orthographic", "x", json_float(x), "y",
                     json_float(y), "aspect", json_float(camera->aspect), "near", json_float(camera->z_near), "far",
                     json_float(camera->z_far));
}

static json_t *describe_track(const scene *subject, int index) {
    static const char *const kinds[] = {
        [SKEL_TRACK_MORPH] = "morph",   [SKEL_TRACK_MATERIAL] = "material",     [SKEL_TRACK_LIGHT] = "light",
        [SKEL_TRACK_CAMERA] = "camera", [SKEL_TRACK_VISIBILITY] = "visibility", [SKEL_TRACK_USER] = "user"};
    skel_track track = skel_skeleton_track(subject->skeleton, index);
    return json_pack("{so ss si so}", "name", json_text(track.name), "kind", kinds[track.kind], "owner", track.owner,
                     "rest", json_float(track.rest));
}

static json_t *describe(const scene *subject) {
    const skel_asset *asset = subject->asset;
    const struct {
        const char *key;
        int count;
        json_t *(*describe_one)(const scene *subject, int index);
    } sections[] = {{"nodes", skel_skeleton_node_count(subject->skeleton), describe_node},
                    {"clips", skel_asset_clip_count(asset), describe_clip},
                    {"meshes", skel_asset_mesh_count(asset), describe_mesh},
                    {"instances", skel_asset_instance_count(asset), describe_instance},
                    {"materials", skel_asset_material_count(asset), describe_material},
                    {"images", skel_asset_image_count(asset), describe_image},
                    {"lights", skel_asset_light_count(asset), describe_light},
                    {"cameras", skel_asset_camera_count(asset), describe_camera},
                    {"tracks", skel_skeleton_track_count(subject->skeleton), describe_track}};

    json_t *description =
        json_pack("{so sI}", "file", json_text(subject->path), "bytes", (json_int_t)skel_asset_size(asset));
    for (size_t s = 0; s < COUNT_OF(sections); s++) {
        json_t *rows = json_array();
        for (int i = 0; i < sections[s].count; i++) json_array_append_new(rows, sections[s].describe_one(subject, i));
        json_object_set_new(description, sections[s].key, rows);
    }
    info_add_notes(description, asset);
    json_object_set(description, "warnings", subject->warnings);
    return description;
}

static void print_tree(const skel_skeleton *skeleton) {
    enum { DEEPEST_INDENT = 32 };
    int count = skel_skeleton_node_count(skeleton);
    hierarchy_row *rows = hierarchy_rows(skeleton);
    printf("\nnodes (%d, of which %d are joints)\n", count, skel_skeleton_joint_count(skeleton));
    for (const hierarchy_row *row = rows; row < rows + count; row++) {
        skel_node node = skel_skeleton_node(skeleton, row->node);
        print_line(stdout, "  %-4d %*s%s%s%s", row->node,
                   2 * (row->depth < DEEPEST_INDENT ? row->depth : DEEPEST_INDENT), "", node.name,
                   node.is_bone ? " (bone)" : "", node.visible ? "" : " (hidden)");
    }
    free(rows);
}

static void print_text(const scene *subject, json_t *description) {
    print_line(stdout, "%s: %zu bytes when baked", subject->path, skel_asset_size(subject->asset));
    print_tree(subject->skeleton);
    json_object_del(description, "nodes");
    const char *key;
    json_t *value;
    json_object_foreach(description, key, value) table_print(key, value);
}

static bool run(const settings *chosen, scene *subject) {
    json_t *description = describe(subject);
    if (chosen->json)
        json_print(description);
    else
        print_text(subject, description);
    json_decref(description);
    return true;
}

const command info_command = {
    .name = "info",
    .summary = "list nodes, clips, events, meshes, the graph and warnings",
    .arguments = "FILE...",
    .help = "Lengths are in metres, times in seconds and angles in degrees.\n\n"
            "Examples:\n"
            "  skel info hero.dae\n"
            "  skel info hero.dae walk.dae run.dae --json\n",
    .option_groups = OPTIONS_JSON,
    .run = run,
};
