#include "gltf/gltf.h"

#include "document/axes.h"
#include "gltf/vrm/vrm.h"

static void check_version(gltf_reader *r) {
    const item asset = member(r->root, "asset");
    const char *version = string_or(asset, "version", NULL), *least = string_or(asset, "minVersion", "2.0");
    if (!version)
        load_fail(
            r->ld, SKEL_ERROR_FORMAT, r->file,
            "this is JSON, but not glTF: it has no asset.version; a recipe must be the first file, and end in .json");
    if (strncmp(version, "2.", 2) != 0 || strcmp(least, "2.0") != 0)
        load_fail(r->ld, SKEL_ERROR_FORMAT, r->file, "this is glTF %s; export glTF 2.0 instead",
                  strcmp(least, "2.0") != 0 ? least : version);
}

document *gltf_read(input *from, bool clips_only, const int32_t **node_numbers) {
    load *ld = from->ld;
    const skel_axis up = ld->options.up == SKEL_AXIS_DEFAULT ? SKEL_AXIS_Y : ld->options.up;
    gltf_reader r = {.ld = ld,
                     .doc = NEW(ld, document, 1),
                     .file = {from->path, 0},
                     .clips_only = clips_only,
                     .around = links_around(ld, from->path),
                     .meter = ld->options.unit > 0 ? ld->options.unit : 1,
                     .axes = axes_for_load(ld, from->path, up, up)};
    r.doc->path = from->path;
    r.around.archive = archive_of(from);
    read_container(&r, from);
    check_version(&r);
    check_extensions(&r);
    begin_origin(&r);
    read_credit(&r);
    load_progress(ld, 1, 3);
    read_nodes(&r);
    finish_origin(&r);
    add_pointer_tracks(&r);
    read_vrm(&r);
    load_progress(ld, 2, 3);
    read_animations(&r);
    report_losses(&r);
    release_buffers(&r);
    document_complete_meshes(ld, r.doc);
    if (node_numbers) *node_numbers = r.node_numbers;
    return r.doc;
}
