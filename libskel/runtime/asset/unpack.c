/* Makes what an asset hands out but its block does not hold. */
#include "allocate.h"
#include "asset/checksum.h"
#include "asset/open.h"
#include "asset/records.h"
#include "graph/stored.h"
#include "modifiers/stored.h"

static bool have_same_items(const span *a, const span *b, size_t size) {
    return a->count == b->count && memcmp(span_items(a), span_items(b), a->count * size) == 0;
}

static bool are_same_skin(const skel_skin *a, const skel_skin *b) {
    return have_same_items(&a->joints, &b->joints, sizeof(int32_t)) &&
           have_same_items(&a->joint_from_mesh, &b->joint_from_mesh, sizeof(skel_matrix)) &&
           have_same_items(&a->placement, &b->placement, sizeof(fixed_node));
}

/* A skin is compared with the latest one of its slot, which keeps the time linear. Should two unlike skins share a
 * slot, a palette is computed twice at worst. */
static void find_same_skins(skel_asset *asset) {
    enum { SLOT_BITS = 10 };
    int32_t latest[1 << SLOT_BITS] = {0};
    for (int i = 0; i < skel_asset_instance_count(asset); i++) {
        const skel_skin *skin = skel_asset_instance(asset, i).skin;
        uint64_t hash = hash_memory(HASH_START, span_items(&skin->joints), skin->joints.count * sizeof(int32_t));
        hash = hash_memory(hash, span_items(&skin->joint_from_mesh), sizeof(skel_matrix));
        int32_t *first = &latest[hash % (1 << SLOT_BITS)];
        if (!are_same_skin(skin, skel_asset_instance(asset, *first).skin)) *first = i;
        asset->first_with_skin[i] = *first;
    }
}

static bool unpack_tables(skel_asset *asset, skel_error *error) {
    const asset_block *block = asset->block;
    asset->unpacked = block->materials.count * sizeof(skel_material) + block->lights.count * sizeof(skel_light) +
                      block->cameras.count * sizeof(skel_camera) + block->instances.count * sizeof(int32_t);
    if (!asset->unpacked) return true;
    if (!(asset->materials = allocate(&asset->allocator, asset->unpacked, error))) return false;
    asset->lights = (skel_light *)(asset->materials + block->materials.count);
    asset->cameras = (skel_camera *)(asset->lights + block->lights.count);
    asset->first_with_skin = (int32_t *)(asset->cameras + block->cameras.count);
    for (uint32_t i = 0; i < block->materials.count; i++) {
        const stored_material *stored = record_at(block, TABLE_MATERIALS, i);
        record_unpack(TABLE_MATERIALS, stored->properties, &asset->materials[i]);
    }
    for (uint32_t i = 0; i < block->lights.count; i++)
        record_unpack(TABLE_LIGHTS, record_at(block, TABLE_LIGHTS, i), &asset->lights[i]);
    for (uint32_t i = 0; i < block->cameras.count; i++)
        record_unpack(TABLE_CAMERAS, record_at(block, TABLE_CAMERAS, i), &asset->cameras[i]);
    find_same_skins(asset);
    return true;
}

static bool unpack_modifiers(skel_asset *asset, const char *path, skel_error *error) {
    size_t size;
    const void *plan = skel_asset_section(asset, SECTION_MODIFIERS, &size);
    return !plan || (asset->modifiers = skel_modifiers_read(asset, plan, size, path, error));
}

skel_asset *skel_asset_unpack(skel_asset *asset, const char *path, skel_error *error) {
    size_t size;
    const void *graph = skel_asset_section(asset, SECTION_GRAPH, &size);
    if (unpack_tables(asset, error) && unpack_modifiers(asset, path, error) &&
        (!graph || (asset->graph = skel_graph_read(asset, graph, size, path, error))))
        return asset;
    skel_asset_free(asset);
    return NULL;
}
