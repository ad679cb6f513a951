#include "asset/layout.h"
#include "failure.h"

#include <assert.h>
#include <string.h>

const void *skel_asset_bytes(const skel_asset *asset) {
    return asset->block;
}

size_t skel_asset_size(const skel_asset *asset) {
    return asset->block->size;
}

bool skel_asset_is_left_handed(const skel_asset *asset) {
    return asset->block->flags & ASSET_IS_LEFT_HANDED;
}

const skel_skeleton *skel_asset_skeleton(const skel_asset *asset) {
    return &asset->block->skeleton;
}

int skel_asset_clip_count(const skel_asset *asset) {
    return (int)asset->block->clips.count;
}

const skel_clip *skel_asset_clip(const skel_asset *asset, int clip) {
    assert(clip >= 0 && clip < skel_asset_clip_count(asset));
    return span_items(&ITEMS(span, asset->block->clips)[clip]);
}

const skel_clip *skel_asset_find_clip(const skel_asset *asset, const char *name) {
    for (int i = 0; i < skel_asset_clip_count(asset); i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        if (strcmp(skel_clip_name(clip), name) == 0) return clip;
    }
    return NULL;
}

static const char *parent_name(const skel_skeleton *skeleton, int joint) {
    const int parent = skel_skeleton_node(skeleton, joint).parent;
    return parent == SKEL_NONE ? "" : skel_skeleton_node(skeleton, parent).name;
}

static void explain_misfit(const char *clip, const skel_skeleton *own, const skel_skeleton *other, skel_error *error) {
#define EXPLAIN(format, ...)                                                                                           \
    skel_fail(error, SKEL_ERROR_DATA, NULL, "clip \"%.200s\" is for another skeleton: " format, clip, __VA_ARGS__)
    const int own_count = skel_skeleton_joint_count(own), other_count = skel_skeleton_joint_count(other);
    for (int i = 0; i < own_count && i < other_count; i++) {
        const skel_node ours = skel_skeleton_node(own, i), theirs = skel_skeleton_node(other, i);
        if (strcmp(ours.name, theirs.name) != 0) {
            EXPLAIN("its joint %d is \"%.200s\", not \"%.200s\"", i, ours.name, theirs.name);
            return;
        }
        if (ours.parent != theirs.parent) {
            EXPLAIN("its joint \"%.200s\" hangs from \"%.200s\", not \"%.200s\"", ours.name, parent_name(own, i),
                    parent_name(other, i));
            return;
        }
    }
    if (own_count > other_count)
        EXPLAIN("it has the further joint \"%.200s\"", skel_skeleton_node(own, other_count).name);
    else if (own_count < other_count)
        EXPLAIN("it lacks the joint \"%.200s\"", skel_skeleton_node(other, own_count).name);
    else
        EXPLAIN("it has %s",
                own->signature.joints != other->signature.joints ? "the other handedness" : "other float tracks");
#undef EXPLAIN
}

const skel_clip *skel_asset_find_clip_for(const skel_asset *asset, const char *name, const skel_skeleton *skeleton,
                                          skel_error *error) {
    const skel_clip *clip = skel_asset_find_clip(asset, name);
    if (clip && skel_clip_fits(clip, skeleton)) return clip;
    if (clip)
        explain_misfit(name, skel_asset_skeleton(asset), skeleton, error);
    else
        skel_fail(error, SKEL_ERROR_DATA, NULL, "there is no clip \"%.200s\"", name);
    return NULL;
}

const skel_graph *skel_asset_graph(const skel_asset *asset) {
    return asset->graph;
}

const void *skel_asset_section(const skel_asset *asset, const char *tag, size_t *size) {
    for (uint32_t i = 0; i < asset->block->sections.count; i++) {
        const section *each = &ITEMS(section, asset->block->sections)[i];
        if (strncmp(each->tag, tag, sizeof each->tag) != 0) continue;
        *size = each->bytes.count;
        return span_items(&each->bytes);
    }
    *size = 0;
    return NULL;
}

const char *skel_asset_credit(const skel_asset *asset, const char *key) {
    size_t size;
    const char *text = skel_asset_section(asset, SECTION_CREDIT, &size);
    if (!size || text[size - 1] != '\0') return NULL;
    for (size_t at = 0; at < size;) {
        const size_t value = at + strlen(text + at) + 1;
        if (value == size) break;
        if (strcmp(text + at, key) == 0) return text + value;
        at = value + strlen(text + value) + 1;
    }
    return NULL;
}

static uint32_t index_in(const skel_asset *asset, table_kind table, int index) {
    assert(index >= 0 && (uint32_t)index < asset->block->tables[table].count);
    return (uint32_t)index;
}

static const void *record_of(const skel_asset *asset, table_kind table, int index) {
    return record_at(asset->block, table, index_in(asset, table, index));
}

int skel_asset_mesh_count(const skel_asset *asset) {
    return (int)asset->block->meshes.count;
}

const skel_mesh *skel_asset_mesh(const skel_asset *asset, int mesh) {
    return record_of(asset, TABLE_MESHES, mesh);
}

int skel_asset_instance_count(const skel_asset *asset) {
    return (int)asset->block->instances.count;
}

skel_instance skel_asset_instance(const skel_asset *asset, int instance) {
    const stored_instance *stored = record_of(asset, TABLE_INSTANCES, instance);
    return (skel_instance){stored->node, stored->mesh, &stored->skin, ITEMS(skel_binding, stored->bindings),
                           stored->first_morph_track};
}

int skel_asset_first_with_skin(const skel_asset *asset, int instance) {
    return asset->first_with_skin[index_in(asset, TABLE_INSTANCES, instance)];
}

int skel_asset_material_count(const skel_asset *asset) {
    return (int)asset->block->materials.count;
}

const skel_material *skel_asset_material(const skel_asset *asset, int material) {
    return &asset->materials[index_in(asset, TABLE_MATERIALS, material)];
}

const char *skel_asset_material_name(const skel_asset *asset, int material) {
    const stored_material *stored = record_of(asset, TABLE_MATERIALS, material);
    return ITEMS(char, stored->name);
}

int skel_asset_image_count(const skel_asset *asset) {
    return (int)asset->block->images.count;
}

skel_image skel_asset_image(const skel_asset *asset, int image) {
    const stored_image *stored = record_of(asset, TABLE_IMAGES, image);
    return (skel_image){ITEMS(char, stored->name), asset->has_paths ? span_items_or_null(&stored->path) : NULL,
                        span_items_or_null(&stored->bytes), stored->bytes.count};
}

int skel_asset_light_count(const skel_asset *asset) {
    return (int)asset->block->lights.count;
}

const skel_light *skel_asset_light(const skel_asset *asset, int light) {
    return &asset->lights[index_in(asset, TABLE_LIGHTS, light)];
}

int skel_asset_camera_count(const skel_asset *asset) {
    return (int)asset->block->cameras.count;
}

const skel_camera *skel_asset_camera(const skel_asset *asset, int camera) {
    return &asset->cameras[index_in(asset, TABLE_CAMERAS, camera)];
}
