#include "layout.h"

#include <assert.h>
#include <string.h>

static const void *item_at(const span *array, int index, size_t size) {
    assert(index >= 0 && (uint32_t)index < array->count);
    return (const char *)span_items(array) + (size_t)index * size;
}

#define ITEM(type, array, index) ((const type *)item_at(&(array), index, sizeof(type)))

void skel_asset_free(skel_asset *asset) {
    if (!asset) return;
    skel_allocator allocator = asset->allocator;
    skel_allocator_resize(&allocator, asset, asset->allocated, 0);
}

size_t skel_asset_size(const skel_asset *asset) {
    return asset->block_size;
}

const skel_skeleton *skel_asset_skeleton(const skel_asset *asset) {
    return &asset->block->skeleton;
}

int skel_asset_clip_count(const skel_asset *asset) {
    return (int)asset->block->clips.count;
}

const skel_clip *skel_asset_clip(const skel_asset *asset, int clip) {
    return span_items(ITEM(span, asset->block->clips, clip));
}

const skel_clip *skel_asset_find_clip(const skel_asset *asset, const char *name) {
    for (int i = 0; i < skel_asset_clip_count(asset); i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        if (strcmp(skel_clip_name(clip), name) == 0) return clip;
    }
    return NULL;
}

int skel_asset_mesh_count(const skel_asset *asset) {
    return (int)asset->block->meshes.count;
}

const skel_mesh *skel_asset_mesh(const skel_asset *asset, int mesh) {
    return ITEM(skel_mesh, asset->block->meshes, mesh);
}

int skel_asset_instance_count(const skel_asset *asset) {
    return (int)asset->block->instances.count;
}

skel_instance skel_asset_instance(const skel_asset *asset, int instance) {
    const stored_instance *stored = ITEM(stored_instance, asset->block->instances, instance);
    return (skel_instance){stored->node, stored->mesh, &stored->skin, ITEMS(skel_binding, stored->bindings),
                           stored->first_morph_track};
}

int skel_asset_material_count(const skel_asset *asset) {
    return (int)asset->block->materials.count;
}

const skel_material *skel_asset_material(const skel_asset *asset, int material) {
    return &ITEM(stored_material, asset->block->materials, material)->material;
}

const char *skel_asset_material_name(const skel_asset *asset, int material) {
    return ITEMS(char, ITEM(stored_material, asset->block->materials, material)->name);
}

int skel_asset_image_count(const skel_asset *asset) {
    return (int)asset->block->images.count;
}

skel_image skel_asset_image(const skel_asset *asset, int image) {
    const stored_image *stored = ITEM(stored_image, asset->block->images, image);
    return (skel_image){ITEMS(char, stored->name), span_items_or_null(&stored->path),
                        span_items_or_null(&stored->bytes), stored->bytes.count};
}

int skel_asset_light_count(const skel_asset *asset) {
    return (int)asset->block->lights.count;
}

const skel_light *skel_asset_light(const skel_asset *asset, int light) {
    return ITEM(skel_light, asset->block->lights, light);
}

int skel_asset_camera_count(const skel_asset *asset) {
    return (int)asset->block->cameras.count;
}

const skel_camera *skel_asset_camera(const skel_asset *asset, int camera) {
    return ITEM(skel_camera, asset->block->cameras, camera);
}
