#include "collada/collada.h"

#include "collada/reader.h"
#include "load/path.h"

/* The document that an archive's manifest names. Without a manifest, its first. */
static const char *main_document(reader *r, const char *path) {
    archive *zip = r->around.archive;
    const char *manifest = archive_find(zip, "manifest.xml");
    if (!manifest) {
        const char *first = archive_find_extension(zip, ".dae");
        if (!first) load_fail(r->ld, SKEL_ERROR_FORMAT, (place){path, 0}, "the archive holds no .dae file");
        return first;
    }
    const element *root = xml_read(archive_read(zip, manifest), "dae_root")->root;
    const char *uri = load_string(r->ld, text_of(root), strcspn(text_of(root), "#"));
    const char *named = links_find_document(&r->around, manifest, uri);
    if (!named)
        load_fail(r->ld, SKEL_ERROR_FILE, place_of(root), "<dae_root> names \"%s\", which is not in the archive", uri);
    return named;
}

static void add_material(reader *r, const element *material, void *context) {
    (void)context;
    material_of(r, material, false);
}

document *collada_read(input *from, bool clips_only) {
    load *ld = from->ld;
    reader r = {
        .ld = ld, .doc = NEW(ld, document, 1), .clips_only = clips_only, .around = links_around(ld, from->path)};
    r.doc->path = from->path;
    if (is_archive(from)) r.around.archive = archive_open(from);
    const char *link = r.around.archive ? main_document(&r, from->path) : path_base(from->path);
    add_file(&r, r.around.archive ? links_open_document(&r.around, link) : from, link);
    read_scene(&r);
    /* No mesh is read to bring the materials along, but clips may drive them. */
    if (clips_only) for_each_in_library(&r, "library_materials", "material", add_material, NULL);
    read_clips(&r, path_stem(ld, from->path));
    read_credits(&r);
    label_element(&r, r.files.items[0]->root, LABEL_FILE, 0);
    label_element(&r, child(r.files.items[0]->root, "asset"), LABEL_ASSET, 0);
    report_unused(&r);
    if (r.around.archive) archive_warn_of_unread(r.around.archive, link, r.files.count);
    for (size_t i = 0; i < r.files.count; i++) xml_release_numbers(ld, r.files.items[i]);
    document_complete_meshes(ld, r.doc);
    return r.doc;
}
