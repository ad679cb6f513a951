#include "bake/bake.h"

#include "bake/clip.h"
#include "bake/mesh.h"

static void bake_materials(blob *out, const document *doc, asset_block *block) {
    stored_material *material = BLOB_OPEN(out, block->materials, stored_material, doc->materials.count);
    FOR_LIST (const doc_material, source, doc->materials) {
        /* The padding stays zero, so that equal files give equal bytes. */
        memcpy(&material->material, &source->material, offsetof(skel_material, double_sided) + sizeof(bool));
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
    skel_light *lights = load_copy(out->ld, doc->lights.items, doc->lights.count, sizeof *lights);
    for (size_t i = 0; i < doc->lights.count; i++) lights[i].node = joints->numbers[lights[i].node];
    BLOB_LINK(out, block->lights, lights, doc->lights.count);
    skel_camera *cameras = load_copy(out->ld, doc->cameras.items, doc->cameras.count, sizeof *cameras);
    for (size_t i = 0; i < doc->cameras.count; i++) cameras[i].node = joints->numbers[cameras[i].node];
    BLOB_LINK(out, block->cameras, cameras, doc->cameras.count);
}

skel_asset *bake(load *ld, const document *doc) {
    blob out;
    asset_block *block = blob_begin(ld, &out);
    rig joints = rig_of(ld, doc);
    bake_skeleton(&out, &joints, &block->skeleton);
    bake_instances(&out, &joints, block);

    span *clips = BLOB_OPEN(&out, block->clips, span, doc->clips.count);
    for (size_t i = 0; i < doc->clips.count; i++) {
        load_progress(ld, i + 1, doc->clips.count + 1);
        bake_clip(&out, &joints, &doc->clips.items[i], &clips[i]);
    }
    bake_materials(&out, doc, block);
    bake_lights_and_cameras(&out, &joints, block);
    load_stage(ld, 1);
    return blob_finish(&out);
}
