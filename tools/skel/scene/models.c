#include "models.h"

#include "base/text.h"

#include <fts.h>
#include <string.h>

static const char *const readable[] = {".dae", ".zae", ".gltf", ".glb",  ".vrm", ".vrma",
                                       ".fbx", ".bvh", ".zip",  ".skel", NULL};
static const char *const unreadable[] = {".obj",     ".blend", ".stl", ".ply", ".usd", ".usda", ".usdc", ".usdz",
                                         ".abc",     ".3ds",   ".max", ".ma",  ".mb",  ".c4d",  ".lwo",  ".x",
                                         ".x3d",     ".wrl",   ".md2", ".md3", ".mdl", ".smd",  ".iqm",  ".md5mesh",
                                         ".md5anim", ".ms3d",  ".b3d", ".pmx", ".pmd", ".vmd",  ".skp",  ".kmz",
                                         ".3mf",     ".psk",   ".psa", ".c3d", ".amc", NULL};

static bool is_among(const char *name, const char *const *extensions) {
    while (*extensions && !has_extension(name, *extensions)) extensions++;
    return *extensions != NULL;
}

bool is_model_name(const char *path) {
    return is_among(path, readable);
}

/* One that cannot be examined is a model too, so that its job says why. */
static void consider_file(const FTSENT *entry, path_list *models) {
    const bool is_model = is_model_name(entry->fts_name);
    const char *cause = is_folder(entry->fts_path)                   ? "a link to a folder is not followed"
                        : is_among(entry->fts_name, unreadable)      ? "skel does not read its format"
                        : is_model && entry->fts_info == FTS_DEFAULT ? "it is no regular file"
                                                                     : NULL;
    if (cause)
        print_line(stderr, "%s: warning: skipped, since %s", entry->fts_path, cause);
    else if (is_model)
        path_list_add(models, entry->fts_path);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

path_list folder_models(const char *folder) {
    path_list list = {0};
    bool is_readable = true;
    FTS *walk =
        allocated(fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            is_readable = report_error(entry->fts_path, "cannot read the folder: %s", strerror(entry->fts_errno));
        } else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP) {
            consider_file(entry, &list);
        }
    }
    fts_close(walk);
    if (is_readable && !list.count) report_error(folder, "the folder has no models");
    if (!is_readable) path_list_free(&list);
    return list;
}
