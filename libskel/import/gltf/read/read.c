#include "gltf/gltf.h"

#include "document/axes.h"
#include "gltf/read/reader.h"

static const char *const known_extensions[] = {LIGHTS_EXTENSION,   TRANSFORM_EXTENSION,  UNLIT_EXTENSION,
                                               STRENGTH_EXTENSION, VISIBILITY_EXTENSION, "KHR_mesh_quantization"};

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

static void check_extensions(gltf_reader *r, const char *list, bool is_required) {
    for (size_t i = 0; i < listed_count(r, list); i++) {
        const char *name = json_string_value(listed_item(r, list, i).json);
        for (size_t known = 0; name && known < COUNT_OF(known_extensions); known++)
            if (strcmp(name, known_extensions[known]) == 0) name = NULL;
        if (name && is_required)
            load_fail(r->ld, SKEL_ERROR_FORMAT, r->file,
                      "the file requires the extension %s, which libskel lacks; export it without", name);
        if (name && r->ld->is_conversion)
            load_lose(r->ld, r->file, "these extensions", name);
        else if (name)
            load_warn(r->ld, SKEL_WARNING_SKIPPED, r->file, "the extension %s is ignored", name);
    }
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
    read_container(&r, from);
    check_version(&r);
    check_extensions(&r, "extensionsRequired", true);
    check_extensions(&r, "extensionsUsed", false);
    read_credit(&r);
    load_progress(ld, 1, 3);
    read_nodes(&r);
    load_progress(ld, 2, 3);
    read_animations(&r);
    report_losses(&r);
    release_buffers(&r);
    document_complete_meshes(ld, r.doc);
    if (node_numbers) *node_numbers = r.node_numbers;
    return r.doc;
}
