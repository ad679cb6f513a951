#include "paths.h"

#include "text.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && extension && strcasecmp(dot, extension) == 0;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_same_file(const char *path, const char *other) {
    struct stat ours, theirs;
    return path && other && stat(path, &ours) == 0 && stat(other, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

void path_list_add(path_list *list, const char *path) {
    list->paths = with_room(list->paths, list->count, sizeof *list->paths);
    list->paths[list->count++] = text_format("%s", path);
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->paths[i]);
    free(list->paths);
    *list = (path_list){0};
}

/* ---- Finding the models ---- */

static bool is_model(const FTSENT *entry, const char *left_out) {
    static const char *const extensions[] = {".dae", ".zae", ".gltf", ".glb", ".skel"};
    const bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SL;
    for (size_t i = 0; is_file && i < COUNT_OF(extensions); i++)
        if (has_extension(entry->fts_name, extensions[i])) return !has_extension(entry->fts_name, left_out);
    return false;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

path_list folder_models(const char *folder, const char *left_out) {
    path_list list = {0};
    bool is_readable = true;
    FTS *walk =
        allocated(fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            is_readable = report_error(entry->fts_path, "cannot read the folder: %s", strerror(entry->fts_errno));
        } else if (is_model(entry, left_out)) {
            path_list_add(&list, entry->fts_path);
        }
    }
    fts_close(walk);
    if (is_readable && !list.count) report_error(folder, "the folder has no models");
    if (!is_readable) path_list_free(&list);
    return list;
}
