#include "zipped.h"

#include "load/path.h"

/* Sketchfab packs what an artist uploaded, itself often an archive, beside the textures. */
enum { MOST_INNER_LEVELS = 2 };

input *zipped_model(input *file) {
    load *ld = file->ld;
    const place whole = {file->path, 0};
    archive *zip = archive_open(file);
    const char *model = archive_best_model(zip);
    for (int level = 0; !model && level < MOST_INNER_LEVELS && archive_open_inner(zip); level++)
        model = archive_best_model(zip);
    if (!model) {
        const char *other = archive_find_extension(zip, ".rar");
        if (!other) other = archive_find_extension(zip, ".7z");
        load_fail(ld, SKEL_ERROR_FORMAT, whole, "the archive holds no glTF, VRM, FBX, BVH or COLLADA file%s",
                  other ? load_format(ld, "; unpack \"%s\" from it yourself", other) : "");
    }

    /* COLLADA's reader chooses among its documents itself. */
    const bool has_manifest = archive_find_extension(zip, ".dae") && archive_find(zip, "manifest.xml");
    if (has_manifest || strcmp(lower_case(ld, strrchr(model, '.')), ".dae") == 0) return file;

    archive_warn_of_unread(zip, model, 1);
    input *opened = archive_read(zip, archive_enter_folder_of(zip, model));
    if (is_archive(opened))
        load_fail(ld, SKEL_ERROR_FORMAT, (place){opened->path, 0}, "this is no model, but a further archive");
    return opened;
}
