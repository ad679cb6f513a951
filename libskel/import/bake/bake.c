#include "bake/bake.h"

#include "asset/checksum.h"
#include "asset/records.h"
#include "bake/annotate.h"
#include "bake/keys.h"
#include "bake/mesh.h"
#include "codec/encode.h"
#include "edit/edit.h"

static void bake_materials(blob *out, const document *doc, asset_block *block) {
    stored_material *material = BLOB_OPEN(out, block->materials, stored_material, doc->materials.count);
    FOR_LIST (const doc_material, source, doc->materials) {
        record_pack(TABLE_MATERIALS, &source->material, material->properties);
        blob_link_string(out, &material++->name, source->name);
    }
    stored_image *image = BLOB_OPEN(out, block->images, stored_image, doc->images.count);
    FOR_LIST (const skel_image, source, doc->images) {
        blob_link_string(out, &image->name, source->name);
        blob_link_string(out, &image->path, source->path);
        blob_link(out, &image++->bytes, source->bytes, source->size, 1);
    }
}

static void bake_lights_and_cameras(blob *out, const rig *joints, asset_block *block) {
    const document *doc = joints->doc;
    stored_light *light = BLOB_OPEN(out, block->lights, stored_light, doc->lights.count);
    FOR_LIST (const skel_light, source, doc->lights) {
        skel_light placed = *source;
        placed.node = joints->numbers[source->node];
        record_pack(TABLE_LIGHTS, &placed, light++->properties);
    }
    stored_camera *camera = BLOB_OPEN(out, block->cameras, stored_camera, doc->cameras.count);
    FOR_LIST (const skel_camera, source, doc->cameras) {
        skel_camera placed = *source;
        placed.node = joints->numbers[source->node];
        record_pack(TABLE_CAMERAS, &placed, camera++->properties);
    }
}

typedef struct clip_baking {
    blob *out;
    const rig *joints;
    const legs *body;
    const skel_skeleton *skeleton;
    uint64_t rest_hash;
    span *clips;
    joint_finder finder;
} clip_baking;

/* A clip that is baked already is copied if it can be, so that its error does not grow. One from format version 1,
 * which has no notes, is in floats, and too large to be written so. */
static bool can_copy(const clip_baking *work, const doc_clip *source) {
    const skel_clip *baked = source->baked;
    const skel_import_options *options = &work->out->ld->options;
    return baked && !options->compact && !(options->tolerance > 0) && (clip_has_notes(baked) || !options->optimize) &&
           skel_clip_fits(baked, work->skeleton) && baked->track_count == work->skeleton->tracks.count &&
           source->baked_rest == work->rest_hash;
}

static void add_clip(void *context, size_t index, const doc_clip *source) {
    clip_baking *work = context;
    load *ld = work->out->ld;
    load_progress(ld, index + 1, work->joints->doc->clips.count + 1);
    const skel_clip *keys =
        can_copy(work, source) ? source->baked : encode_clip(ld, &work->finder, index, source, false);
    /* Contacts are found from the quick setting's keys, so that they are the same at every setting. */
    const bool needs_draft = keys != source->baked && wants_small_clips(ld) && work->body->feet.count;
    const skel_clip *draft = needs_draft ? encode_clip(ld, &work->finder, index, source, true) : keys;
    const skel_clip *clip = annotate_clip(ld, work->joints, work->body, source, keys, draft);
    if (needs_draft) load_release(ld, (void *)draft, draft->size, 1);
    if (keys != source->baked) load_release(ld, (void *)keys, keys->size, 1);
    blob_link_block(work->out, &work->clips[index], clip, clip->size);
}

static void bake_clips(blob *out, const rig *joints, const legs *body, asset_block *block) {
    clip_baking work = {out,
                        joints,
                        body,
                        &block->skeleton,
                        rest_pose_hash(&joints->rest),
                        BLOB_OPEN(out, block->clips, span, joints->doc->clips.count),
                        joint_finder_of(out->ld, joints)};
    document_visit_clips(out->ld, joints->doc, add_clip, &work);
    report_keys(out->ld, &work.finder);
}

skel_asset *asset_allocate(load *ld, size_t block_size) {
    const size_t allocated = sizeof(skel_asset) + ALIGNMENT + block_size;
    skel_asset *asset = load_alloc_result(ld, allocated);
    *asset = (skel_asset){.block = align_up(asset + 1), .allocator = ld->options.allocator, .allocated = allocated};
    return asset;
}

skel_asset *asset_open(load *ld, skel_asset *holder, size_t block_size, const char *path) {
    skel_error error;
    skel_asset *asset = skel_asset_open_memory(holder->block, block_size, &ld->options.allocator, &error);
    if (asset && asset->block == holder->block)
        asset->holder = holder;
    else
        skel_asset_free(holder);
    if (!asset) load_fail_with(ld, path, &error);
    return asset;
}

asset_block *write_block(blob *from, void *memory, size_t size) {
    asset_block *block = blob_finish(from, memory, size);
    memcpy(block->magic, FORMAT_MAGIC, sizeof block->magic);
    block->version = FORMAT_VERSION;
    memcpy(block->strides, (const uint32_t[])RECORD_SIZES, sizeof block->strides);
    block->size = (uint32_t)size;
    for (uint32_t i = 0; i < block->clips.count; i++) {
        skel_clip *clip = (skel_clip *)span_items(&ITEMS(span, block->clips)[i]);
        clip->skeleton = (int32_t)((char *)&block->skeleton - (char *)clip);
    }
    return block;
}

static skel_asset *finish(blob *out) {
    const size_t size = (out->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + sizeof(plane);
    skel_asset *asset = asset_allocate(out->ld, size);
    asset_block *block = write_block(out, (void *)asset->block, size);
    block->checksum = block_checksum(block);
    asset = asset_open(out->ld, asset, size, out->ld->path);
    asset->has_paths = true;
    return asset;
}

skel_asset *bake(load *ld, const document *doc) {
    blob out;
    asset_block *block = blob_begin(ld, &out, sizeof *block);
    block->flags = doc->is_left_handed ? ASSET_IS_LEFT_HANDED : 0;
    rig joints = rig_of(ld, doc);
    bake_skeleton(&out, &joints, &block->skeleton);
    const legs body = legs_of(ld, &joints);
    const doc_section body_map = body_section(ld, &joints);

    /* Clips that ship alone are still held to the tolerance on the model's meshes. */
    const mesh_palette *palettes = rig_add_meshes(ld, &joints);
    const bool has_model = !ld->options.clips_only;
    if (has_model) bake_instances(&out, &joints, palettes, block);
    bake_clips(&out, &joints, &body, block);
    if (has_model) bake_materials(&out, doc, block);
    if (has_model) bake_lights_and_cameras(&out, &joints, block);
    bake_sections(&out, doc, &body_map, block);
    load_stage(ld, 1);
    return finish(&out);
}
