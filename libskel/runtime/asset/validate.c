#include "asset/validate.h"

#include "asset/records.h"

#include <string.h>

/* Twice what a source file may have. It keeps every size of a pose or a crowd within 32 bits. */
enum { MOST_JOINTS = 1 << 21 };

static bool nodes_are_sound(span_limits *within, const skel_skeleton *skeleton) {
    const uint32_t count = skeleton->nodes.count, joint_count = skeleton->joint_count;
    if (!CLAIM(within, stored_node, skeleton->nodes) || joint_count > count || joint_count > MOST_JOINTS ||
        !is_plane_count(skeleton->plane_count) || !CLAIM_EXACTLY(within, int32_t, skeleton->parents, count) ||
        !CLAIM_EXACTLY(within, fixed_node, skeleton->fixed, count - joint_count) ||
        !CLAIM_EXACTLY(within, plane, skeleton->rest, (uint64_t)blocks_for(joint_count) * skeleton->plane_count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (ITEMS(stored_node, skeleton->nodes)[i].name >= skeleton->names.count ||
            !is_index_or_none(ITEMS(int32_t, skeleton->parents)[i], i))
            return false;
        if (i >= joint_count &&
            !is_index_or_none(ITEMS(fixed_node, skeleton->fixed)[i - joint_count].joint, joint_count))
            return false;
    }
    return true;
}

/* Whoever applies a track writes a float to its property, so that must not be an index or an enum. */
static bool track_is_sound(const asset_block *block, const stored_track *track) {
    const int32_t owner = (int32_t)track->owner;
    if (track->kind == SKEL_TRACK_USER) return owner == SKEL_NONE;
    if (track->kind == SKEL_TRACK_MORPH) return is_index_or_none(owner, block->instances.count);
    if (track->kind == SKEL_TRACK_VISIBILITY) return is_index(owner, block->skeleton.nodes.count);
    const table_kind table = table_of_track(track->kind);
    return table != TABLE_KINDS && is_index_or_none(owner, block->tables[table].count) &&
           record_property(table, track->property).can_move;
}

static bool skeleton_is_sound(span_limits *within, const asset_block *block) {
    const skel_skeleton *skeleton = &block->skeleton;
    if (!(skeleton->names.count ? claim_string(within, &skeleton->names) : skeleton->names.offset == 0) ||
        !nodes_are_sound(within, skeleton) || !CLAIM(within, stored_track, skeleton->tracks))
        return false;
    for (uint32_t i = 0; i < skeleton->tracks.count; i++) {
        const stored_track *track = &ITEMS(stored_track, skeleton->tracks)[i];
        if (track->name >= skeleton->names.count || !track_is_sound(block, track)) return false;
    }
    return true;
}

static bool skin_is_sound(span_limits *within, const skel_skin *skin, uint32_t entry_count, uint32_t joint_count) {
    if (!CLAIM_EXACTLY(within, int32_t, skin->joints, entry_count) ||
        !CLAIM_EXACTLY(within, skel_matrix, skin->joint_from_mesh, entry_count) || skin->placement.count > 1 ||
        !CLAIM(within, fixed_node, skin->placement))
        return false;
    bool moves = false;
    for (uint32_t i = 0; i < entry_count + skin->placement.count; i++) {
        const int32_t joint =
            i < entry_count ? ITEMS(int32_t, skin->joints)[i] : ITEMS(fixed_node, skin->placement)->joint;
        if (!is_index_or_none(joint, joint_count)) return false;
        moves |= joint != SKEL_NONE;
    }
    return skin->moves == moves;
}

static bool instance_is_sound(span_limits *within, const asset_block *block, const stored_instance *instance) {
    if (!is_index(instance->node, block->skeleton.nodes.count) || !is_index(instance->mesh, block->meshes.count))
        return false;
    const skel_mesh *mesh = record_at(block, TABLE_MESHES, (uint32_t)instance->mesh);
    const int64_t first_track = instance->first_morph_track, last_track = first_track + mesh->first_delta.count - 2;
    if (mesh->first_delta.count ? first_track < 0 || !is_index(last_track, block->skeleton.tracks.count)
                                : first_track != SKEL_NONE)
        return false;
    if (!CLAIM_EXACTLY(within, skel_binding, instance->bindings, mesh->parts.count)) return false;
    for (uint32_t i = 0; i < instance->bindings.count; i++) {
        const skel_binding *binding = &ITEMS(skel_binding, instance->bindings)[i];
        if (!is_index(binding->material, block->materials.count)) return false;
        for (int slot = 0; slot < SKEL_MAP_COUNT; slot++)
            if (!is_index_or_none(binding->uv_sets[slot], mesh->uvs.count / 2 / mesh->vertex_count)) return false;
    }
    return skin_is_sound(within, &instance->skin, mesh->entry_count, block->skeleton.joint_count);
}

static bool material_is_sound(const skel_material *material, uint32_t image_count) {
    for (const skel_map *map = material->maps; map < material->maps + SKEL_MAP_COUNT; map++) {
        const skel_filter filters[] = {map->min_filter, map->mag_filter, map->mip_filter};
        for (int i = 0; i < 3; i++)
            if ((uint32_t)filters[i] > SKEL_FILTER_ANISOTROPIC || (uint32_t)map->wrap[i % 2] > SKEL_WRAP_BORDER)
                return false;
        if (!is_index_or_none(map->image, image_count)) return false;
    }
    return (uint32_t)material->shading <= SKEL_SHADING_UNLIT &&
           (uint32_t)material->opacity <= SKEL_OPACITY_BLENDED_GLASS && (uint32_t)material->bump <= SKEL_BUMP_HEIGHTS;
}

static const char *find_fault_in_scene(span_limits *within, const asset_block *block) {
    for (uint32_t i = 0; i < block->materials.count; i++) {
        const stored_material *each = record_at(block, TABLE_MATERIALS, i);
        skel_material material;
        record_unpack(TABLE_MATERIALS, each->properties, &material);
        if (!claim_string(within, &each->name) || !material_is_sound(&material, block->images.count))
            return "a broken material";
    }
    for (uint32_t i = 0; i < block->images.count; i++) {
        const stored_image *each = record_at(block, TABLE_IMAGES, i);
        if (!claim_string(within, &each->name) || !CLAIM(within, char, each->bytes)) return "a broken image";
    }
    for (uint32_t i = 0; i < block->lights.count; i++) {
        skel_light light;
        record_unpack(TABLE_LIGHTS, record_at(block, TABLE_LIGHTS, i), &light);
        if (!is_index(light.node, block->skeleton.nodes.count) || (uint32_t)light.kind > SKEL_LIGHT_SPOT)
            return "a broken light";
    }
    for (uint32_t i = 0; i < block->cameras.count; i++) {
        skel_camera camera;
        record_unpack(TABLE_CAMERAS, record_at(block, TABLE_CAMERAS, i), &camera);
        if (!is_index(camera.node, block->skeleton.nodes.count) ||
            (uint32_t)camera.projection > SKEL_PROJECTION_ORTHOGRAPHIC)
            return "a broken camera";
    }
    return NULL;
}

static bool contents_are_sound(span_limits *within, const asset_block *block) {
    static const uint32_t sizes[] = RECORD_SIZES;
    for (int table = 0; table < TABLE_KINDS; table++) {
        const uint32_t stride = block->strides[table];
        if (stride < sizes[table] || stride % 4 || !claim(within, &block->tables[table], stride, 4)) return false;
    }
    if (!CLAIM(within, span, block->clips) || !CLAIM(within, section, block->sections)) return false;
    for (uint32_t i = 0; i < block->sections.count; i++)
        if (!CLAIM(within, char, ITEMS(section, block->sections)[i].bytes)) return false;
    return true;
}

const char *skel_find_fault(const asset_block *block) {
    span_limits within = {(const char *)block + block->size - sizeof(plane), block->size};
    if (!contents_are_sound(&within, block)) return "a broken table of contents";
    for (uint32_t i = 0; i < block->sections.count; i++)
        if (ITEMS(section, block->sections)[i].flags & SECTION_IS_REQUIRED)
            return "a section that only a later libskel can read";
    if (!skeleton_is_sound(&within, block)) return "a broken skeleton";
    for (uint32_t i = 0; i < block->clips.count; i++)
        if (!skel_clip_is_sound(&within, &ITEMS(span, block->clips)[i], &block->skeleton)) return "a broken clip";
    for (uint32_t i = 0; i < block->meshes.count; i++)
        if (!skel_mesh_is_sound(&within, record_at(block, TABLE_MESHES, i))) return "a broken mesh";
    for (uint32_t i = 0; i < block->instances.count; i++)
        if (!instance_is_sound(&within, block, record_at(block, TABLE_INSTANCES, i))) return "a broken instance";
    return find_fault_in_scene(&within, block);
}
