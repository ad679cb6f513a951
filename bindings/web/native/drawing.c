/* Tells what a renderer needs of an asset, in the form of src/drawing.ts. */
#include "asset.h"

#include "opacity.h"
#include "skinning.glsl.h"

#include <stdlib.h>

static const char *const slot_names[SKEL_MAP_COUNT] = {"diffuse",     "emission", "ambient",           "specular",
                                                       "transparent", "bump",     "metallicRoughness", "occlusion"};

static bool tell_mesh(const web_asset *self, int mesh) {
    const skel_mesh_data data = skel_mesh_view(skel_asset_mesh(self->asset, mesh));
    const size_t count = (size_t)data.vertex_count;
    vertex_links *links = web_allocate(count, sizeof *links);
    const bool has_links = links && web_table_link_mesh(self, mesh, links, NULL);
    tell_object(NULL);
    tell_floats("positions", data.positions, 3 * count);
    tell_floats("normals", data.normals, 3 * count);
    tell_floats("tangents", data.tangents, 4 * count);
    tell_floats("colors", data.colors, 4 * count);
    tell_floats("links", (const float *)links, count * sizeof *links / sizeof(float));
    tell_words("indices", data.indices, (size_t)data.index_count);
    tell_list("uvs");
    for (int set = 0; set < data.uv_set_count; set++) tell_floats(NULL, data.uvs[set], 2 * count);
    tell_end();
    tell_end();
    free(links);
    return has_links;
}

static void tell_part(const skel_part *part, const skel_binding *binding) {
    tell_object(NULL);
    tell_number("firstIndex", part->first_index);
    tell_number("indexCount", part->index_count);
    tell_flag("isLines", part->primitive == SKEL_PRIMITIVE_LINES);
    tell_number("material", binding->material);
    tell_object("uvSets");
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) tell_number(slot_names[slot], binding->uv_sets[slot]);
    tell_end();
    tell_end();
}

static bool mirrors_at_rest(const web_asset *self, const skel_skin *skin) {
    const int count = skel_skin_entry_count(skin);
    skel_matrix *palette = web_allocate((uint64_t)count, sizeof *palette);
    int mirrors = 0;
    if (palette) skel_skin_palette(skin, self->rest, palette);
    for (int i = 0; palette && i < count; i++) mirrors += skel_matrix_determinant(&palette[i]) < 0;
    free(palette);
    return 2 * mirrors > count;
}

static void tell_instance(const web_asset *self, int index) {
    const skel_instance instance = skel_asset_instance(self->asset, index);
    const skel_mesh_data data = skel_mesh_view(skel_asset_mesh(self->asset, instance.mesh));
    const instance_place *place = &self->instances[index];
    const int first_entry = place->first_entry + (place->moves ? self->first_record / MATRIX_TEXELS : 0);
    tell_object(NULL);
    tell_number("firstEntry", first_entry);
    tell_number("entryStride", place->moves ? self->record_size / MATRIX_TEXELS : 0);
    tell_number("firstMorphTrack", self->first_record + self->first_track + instance.first_morph_track);
    tell_number("shown", self->first_record + self->first_shown + index);
    tell_flag("isMirrored", mirrors_at_rest(self, instance.skin));
    tell_list("parts");
    for (int part = 0; part < data.part_count; part++) tell_part(&data.parts[part], &instance.bindings[part]);
    tell_end();
    tell_end();
}

static void tell_map(const char *key, const skel_map *map) {
    static const char *const wraps[] = {"repeat", "mirror", "clamp", "border"};
    static const char *const filters[] = {"default", "none", "nearest", "linear", "anisotropic"};
    tell_object(key);
    tell_floats("color", map->color, 4);
    tell_number("image", map->image);
    tell_text("wrapU", wraps[map->wrap[0]]);
    tell_text("wrapV", wraps[map->wrap[1]]);
    tell_text("minFilter", filters[map->min_filter]);
    tell_text("magFilter", filters[map->mag_filter]);
    tell_text("mipFilter", filters[map->mip_filter]);
    tell_floats("uvTransform", (const float *)map->uv_transform, 6);
    tell_end();
}

static void tell_material(const web_asset *self, int index) {
    static const char *const shadings[] = {"constant", "lambert", "phong", "blinn", "metallicRoughness", "unlit"};
    static const char *const opacities[] = {"solid", "alpha", "other", "other", "other",
                                            "blend", "mask",  "solid", "blend"};
    const skel_material *material = skel_asset_material(self->asset, index);
    tell_object(NULL);
    tell_address("address", material);
    tell_text("name", skel_asset_material_name(self->asset, index));
    tell_text("shading", shadings[material->shading]);
    tell_text("opacity", opacities[material->opacity]);
    tell_number("transmission", is_glass(material) ? material->transparency : 0);
    tell_number("shininess", material->shininess);
    tell_number("alphaCutoff", material->alpha_cutoff);
    tell_number("bumpScale", material->bump_scale);
    tell_flag("bumpHasNormals", material->bump == SKEL_BUMP_NORMALS);
    tell_number("occlusionStrength", material->occlusion_strength);
    tell_flag("isDoubleSided", material->double_sided);
    tell_object("maps");
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) tell_map(slot_names[slot], &material->maps[slot]);
    tell_end();
    tell_end();
}

static void tell_image(const web_asset *self, int index) {
    const skel_image image = skel_asset_image(self->asset, index);
    tell_object(NULL);
    tell_text("name", image.name);
    tell_bytes("bytes", image.bytes, image.size);
    tell_end();
}

static void tell_each(const char *key, const web_asset *self, int count, void (*tell)(const web_asset *, int)) {
    tell_list(key);
    for (int i = 0; i < count; i++) tell(self, i);
    tell_end();
}

EXPORT(void, web_tell_drawing, const web_asset *self) {
    bool is_whole = true;
    tell_list("meshes");
    for (int i = 0; is_whole && i < skel_asset_mesh_count(self->asset); i++) is_whole = tell_mesh(self, i);
    tell_end();
    tell_flag("isWhole", is_whole);
    tell_each("instances", self, self->instance_count, tell_instance);
    tell_each("materials", self, skel_asset_material_count(self->asset), tell_material);
    tell_each("images", self, skel_asset_image_count(self->asset), tell_image);
    tell_number("recordSize", self->record_size);
    tell_text("glsl", skinning_glsl);
}
