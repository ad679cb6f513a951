#include "load/links.h"

#include "load/path.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Where a model's images usually are when its paths are of no use. */
static const char *const usual_image_folders[] = {"", "textures/", "images/", "../textures/", "../images/", "../"};

links links_around(load *ld, const char *path) {
    return (links){.ld = ld, .folder = path_folder(ld, path)};
}

/* ---- The operating system's files ---- */

static void close_folder(load *ld, void *folder) {
    (void)ld;
    closedir(folder);
}

/* Maps the lower-case form of each name in a folder to the name. Where two clash, the first in byte order wins. */
static const map *listing_of(links *around, const char *folder) {
    load *ld = around->ld;
    map *names = map_get(&around->listings, NULL, folder);
    if (names) return names;
    names = map_add(ld, &around->listings, NULL, folder, NEW(ld, map, 1));
    void **open = load_defer(ld, close_folder);
    *open = opendir(*folder ? folder : ".");
    for (const struct dirent *entry; *open && (entry = readdir(*open));) {
        void **name = map_slot(ld, names, NULL, lower_case(ld, entry->d_name));
        if (!*name || strcmp(entry->d_name, *name) < 0) *name = load_string(ld, entry->d_name, strlen(entry->d_name));
    }
    if (*open) closedir(*open);
    *open = NULL;
    return names;
}

/* `relative`, with each part in the case that it has under `folder`, or NULL if it is not there. */
static const char *match_case(links *around, const char *folder, const char *relative) {
    load *ld = around->ld;
    struct stat status;
    const char *path = folder;
    while (*relative) {
        const size_t length = strcspn(relative, "/");
        const char *part = load_string(ld, relative, length), *separator = relative[length] ? "/" : "";
        if (stat(load_format(ld, "%s%s", path, part), &status) != 0)
            part = map_get(listing_of(around, path), NULL, lower_case(ld, part));
        if (!part) return NULL;
        path = load_format(ld, "%s%s%s", path, part, separator);
        relative += length + strlen(separator);
    }
    return path + strlen(folder);
}

/* Whether `path` is a regular file that lies under `folder`, once symbolic links are followed. */
static bool is_file_under(const char *path, const char *folder) {
    char real_path[PATH_MAX], real_folder[PATH_MAX];
    struct stat status;
    if (!realpath(path, real_path) || !realpath(*folder ? folder : ".", real_folder)) return false;
    const size_t length = strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && (real_path[length] == '/' || length == 1) &&
           stat(real_path, &status) == 0 && S_ISREG(status.st_mode);
}

/* ---- Either file system ---- */

/* The path by which the load's file system knows a file. The caller's may not understand "..". */
static const char *full_path(const links *around, const char *folder, const char *relative) {
    const char *path = load_format(around->ld, "%s%s", folder, relative);
    return around->ld->options.files.open ? path_normalize(around->ld, path) : path;
}

/* Looks for a normalised path under `folder`, or under its parent if `may_climb`. Returns its true spelling or NULL. */
static const char *find_under(links *around, const char *folder, const char *relative, bool may_climb) {
    const skel_files *files = &around->ld->options.files;
    const bool climbs = strncmp(relative, "../", 3) == 0;
    const char *rest = relative + (climbs ? 3 : 0);
    if (strlen(relative) >= PATH_MAX || strncmp(rest, "../", 3) == 0 || strcmp(rest, "..") == 0) return NULL;
    if (files->open) {
        if (climbs && !may_climb) return NULL;
        void *file = files->open(files->user, full_path(around, folder, relative), &(uint64_t){0});
        if (file && files->close) files->close(files->user, file);
        return file ? relative : NULL;
    }
    const char *found = match_case(around, folder, relative);
    const char *bound = may_climb ? full_path(around, folder, "..") : folder;
    return found && is_file_under(full_path(around, folder, found), bound) ? found : NULL;
}

/* The path that a URI in the document at `from` names. Of an absolute one, only the base name counts. */
static const char *resolve(load *ld, const char *from, const char *uri, bool decode) {
    bool absolute;
    const char *path = uri_to_path(ld, uri, decode, &absolute);
    return path_normalize(ld, load_format(ld, "%s%s", path_folder(ld, from), absolute ? path_base(path) : path));
}

const char *links_find_document(links *around, const char *from, const char *uri) {
    const char *path = resolve(around->ld, from, uri, true);
    if (around->archive) return archive_find(around->archive, path);
    const char *found = find_under(around, around->folder, path, false);
    return found ? found : find_under(around, around->folder, path_base(path), false);
}

input *links_open_document(links *around, const char *document) {
    if (around->archive) return archive_read(around->archive, document);
    return input_open(around->ld, full_path(around, around->folder, document));
}

static const char *find_image_in(links *around, const char *folder, const char *relative, bool may_climb) {
    const char *found = find_under(around, folder, relative, may_climb);
    return found ? full_path(around, folder, found) : NULL;
}

static const char *find_image_file(links *around, const char *path) {
    load *ld = around->ld;
    const char *base = path_base(path), *found = find_image_in(around, around->folder, path, true);
    for (int i = 0; !found && i < ld->options.image_folder_count; i++) {
        const char *named = ld->options.image_folders[i], *folder = *named ? load_format(ld, "%s/", named) : named;
        found = find_image_in(around, folder, path, false);
        if (!found) found = find_image_in(around, folder, base, false);
    }
    for (size_t i = 0; !found && i < COUNT_OF(usual_image_folders); i++)
        found = find_image_in(around, around->folder, load_format(ld, "%s%s", usual_image_folders[i], base), true);
    return found;
}

typedef struct unpacking {
    archive *zip;
    const char *entry;
    skel_image *image;
} unpacking;

static void unpack_image(void *argument) {
    const unpacking *job = argument;
    job->image->bytes = input_read_all(archive_read(job->zip, job->entry), &job->image->size);
}

/* A damaged image counts as a missing one, which never refuses a model. */
static void unpack_if_sound(load *ld, unpacking job) {
    if (load_if_sound(ld, unpack_image, &job)) return;
    load_warn(ld, SKEL_WARNING_IMAGE, (place){ld->path, 0}, "\"%s\" cannot be unpacked from the archive", job.entry);
}

static skel_image find_image(links *around, const char *from, const char *uri) {
    skel_image image = {.name = uri};
    /* Some exporters do not escape, so "a%20b.png" may also be the file's own name. */
    for (int attempt = 0; attempt < (strchr(uri, '%') ? 2 : 1) && !image.path && !image.bytes; attempt++) {
        const char *path = resolve(around->ld, from, uri, attempt == 0);
        const char *entry = around->archive ? archive_find(around->archive, path) : NULL;
        if (entry)
            unpack_if_sound(around->ld, (unpacking){around->archive, entry, &image});
        else
            image.path = find_image_file(around, path);
    }
    return image;
}

/* Artists link to their working files, such as a .psd, and ship a plainer copy of the same name. */
skel_image links_find_image(links *around, const char *from, const char *uri) {
    static const char *const plain_endings[] = {".png", ".tga", ".jpg", ".jpeg"};
    const skel_image named = find_image(around, from, uri);
    const char *dot = strrchr(path_base(uri), '.'), *ending = lower_case(around->ld, dot ? dot : "");
    for (size_t i = 0; i < COUNT_OF(plain_endings) && (named.path || named.bytes); i++)
        if (strcmp(ending, plain_endings[i]) == 0) return named;
    for (size_t i = 0; i < COUNT_OF(plain_endings) && dot; i++) {
        const char *stem = load_string(around->ld, uri, (size_t)(dot - uri));
        skel_image copy = find_image(around, from, load_format(around->ld, "%s%s", stem, plain_endings[i]));
        copy.name = uri;
        if (copy.path || copy.bytes) return copy;
    }
    return named;
}
