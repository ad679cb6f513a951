#include "zipped.h"

#include "load/path.h"

/* Sketchfab packs what an artist uploaded, itself often an archive, beside the textures. */
enum { MOST_INNER_LEVELS = 2 };

/* A pack often has one model in several formats. Those that say the most, and leave the least open, come first. */
static const char *const extensions[] = {".vrm", ".glb", ".gltf", ".fbx", ".dae", ".vrma", ".bvh"};

/* The largest file of the best format is the character, where the others are its clips or props. */
static const char *best_model(archive *zip, size_t *count) {
    const char *best = NULL;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *found = archive_find_largest(zip, extensions[i], count);
        if (!best) best = found;
    }
    return best;
}

input *zipped_model(input *file) {
    load *ld = file->ld;
    const place whole = {file->path, 0};
    archive *zip = archive_open(file);
    size_t count = 0;
    const char *model = best_model(zip, &count);
    for (int level = 0; !model && level < MOST_INNER_LEVELS && archive_open_inner(zip); level++)
        model = best_model(zip, &count);
    if (!model) {
        const char *other = archive_find_extension(zip, ".rar");
        if (!other) other = archive_find_extension(zip, ".7z");
        load_fail(ld, SKEL_ERROR_FORMAT, whole, "the archive holds no .dae file, nor glTF, VRM, FBX or BVH%s",
                  other ? load_format(ld, "; unpack \"%s\" from it yourself", other) : "");
    }

    const char *collada = archive_find_extension(zip, ".dae");
    if (collada && archive_find(zip, "manifest.xml")) return file;
    const bool is_collada = strcmp(lower_case(ld, strrchr(model, '.')), ".dae") == 0;
    if (count > 1)
        load_warn(ld, SKEL_WARNING_SKIPPED, whole,
                  "of the archive's %zu models, \"%s\" is read; unpack it to read another", count,
                  is_collada ? collada : model);
    if (is_collada) return file;

    input *opened = archive_read(zip, archive_enter_folder_of(zip, model));
    if (is_archive(opened))
        load_fail(ld, SKEL_ERROR_FORMAT, (place){opened->path, 0}, "this is no model, but a further archive");
    return opened;
}
