#include "load/links.h"

#include "load/path.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>

/* Where a model's images usually are when its paths are of no use. */
static const char *const usual_image_folders[] = {"", "textures/", "images/", "../textures/", "../images/", "../"};

links links_around(load *ld, const char *path) {
    return (links){.ld = ld, .path = path, .folder = path_folder(ld, path)};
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

/* ---- Either file system ---- */

static const reach *reach_of(links *around) {
    if (!around->limits) {
        const reach limits = reach_from(around->ld, around->folder);
        around->limits = load_copy(around->ld, &limits, 1, sizeof limits);
    }
    return around->limits;
}

/* The path by which the load's file system knows a file. The caller's may not understand "..". */
static const char *full_path(const links *around, const char *folder, const char *relative) {
    const char *path = load_format(around->ld, "%s%s", folder, relative);
    return around->ld->options.files.open ? path_normalize(around->ld, path) : path;
}

/* Goes by the path's text alone, so that no folder beyond the model's reach is so much as listed. */
static bool stays_in_reach(links *around, const char *folder, const char *relative, link_kind kind) {
    load *ld = around->ld;
    const char *start = folder == around->folder ? reach_of(around)->own : resolved_path(ld, folder);
    if (!start || strlen(relative) >= PATH_MAX) return false;
    const char *path = path_normalize(ld, load_format(ld, "%s%s%s", start, *start ? "/" : "", relative));
    return reach_allows(reach_of(around), path, kind);
}

/* Looks for a normalised path that starts at `folder`. Returns its true spelling, or NULL. */
static const char *find_from(links *around, const char *folder, const char *relative, link_kind kind) {
    load *ld = around->ld;
    if (!stays_in_reach(around, folder, relative, kind)) return NULL;
    const char *found = ld->options.files.open ? relative : match_case(around, folder, relative);
    return found && reach_has_file(ld, reach_of(around), full_path(around, folder, found), kind) ? found : NULL;
}

/* What a URI names. */
typedef struct target {
    const char *absolute; /* NULL unless the URI is */
    /* From the model's folder or the archive's root. For an absolute URI, its base name beside the document. */
    const char *relative;
} target;

static target target_of(load *ld, const char *from, const char *uri, bool decode) {
    bool is_absolute;
    const char *path = uri_to_path(ld, uri, decode, &is_absolute);
    const char *relative = load_format(ld, "%s%s", path_folder(ld, from), is_absolute ? path_base(path) : path);
    return (target){is_absolute ? path : NULL, path_normalize(ld, relative)};
}

/* An absolute path holds only on the machine where the model was made. */
static const char *find_absolute(links *around, const char *path, link_kind kind) {
    load *ld = around->ld;
    const bool is_here = *path == '/' && !ld->options.files.open && reach_has_file(ld, reach_of(around), path, kind);
    return is_here ? resolved_path(ld, path) : NULL;
}

static const char *find_entry(const links *around, target named) {
    if (!named.absolute) return archive_find_at(around->archive, named.relative);
    return archive_find_at(around->archive, path_normalize(around->ld, named.absolute + (*named.absolute == '/')));
}

/* ---- Documents and buffers ---- */

const char *links_find_document(links *around, const char *from, const char *uri) {
    const target named = target_of(around->ld, from, uri, true);
    if (around->archive) return find_entry(around, named);
    if (!named.absolute) return find_from(around, around->folder, named.relative, LINK_DATA);
    const char *found = find_absolute(around, named.absolute, LINK_DATA);
    return found ? path_within(found, reach_of(around)->own) : NULL;
}

input *links_open_document(links *around, const char *document) {
    if (around->archive) return archive_read(around->archive, document);
    return input_open(around->ld, full_path(around, around->folder, document));
}

/* ---- Images ---- */

typedef struct image_place {
    const char *path; /* NULL if there is no image */
    bool is_entry;    /* of the archive */
    bool is_stand_in; /* it is neither where the model says nor where the user does */
} image_place;

static const char *find_image_from(links *around, const char *folder, const char *relative) {
    const char *found = find_from(around, folder, relative, LINK_IMAGE);
    return found ? full_path(around, folder, found) : NULL;
}

static const char *find_in_image_folders(links *around, const char *relative) {
    load *ld = around->ld;
    const char *found = NULL;
    for (int i = 0; !found && i < ld->options.image_folder_count; i++) {
        const char *named = ld->options.image_folders[i], *folder = *named ? load_format(ld, "%s/", named) : named;
        if (path_within(relative, "")) found = find_image_from(around, folder, relative);
        if (!found) found = find_image_from(around, folder, path_base(relative));
    }
    return found;
}

static image_place find_named(links *around, target named) {
    const char *entry = around->archive ? find_entry(around, named) : NULL;
    if (entry) return (image_place){.path = entry, .is_entry = true};
    /* What was packed with the model comes before anything that lies beside the archive. */
    if (around->archive && archive_find(around->archive, named.relative)) return (image_place){0};
    return (image_place){.path = named.absolute ? find_absolute(around, named.absolute, LINK_IMAGE)
                                                : find_image_from(around, around->folder, named.relative)};
}

static image_place find_namesake(links *around, target named) {
    const char *entry = around->archive ? archive_find(around->archive, named.relative) : NULL;
    if (entry) return (image_place){.path = entry, .is_entry = true, .is_stand_in = true};
    const char *found = find_in_image_folders(around, named.relative);
    if (found) return (image_place){.path = found};

    if (named.absolute) found = find_image_from(around, around->folder, named.relative);
    if (!found && around->own_image_folder)
        found = find_image_from(around, around->folder,
                                load_format(around->ld, "%s%s", around->own_image_folder, path_base(named.relative)));
    for (size_t i = 0; !found && i < COUNT_OF(usual_image_folders); i++)
        found = find_image_from(around, around->folder,
                                load_format(around->ld, "%s%s", usual_image_folders[i], path_base(named.relative)));
    return (image_place){.path = found, .is_stand_in = true};
}

static image_place find_image(links *around, const char *from, const char *uri) {
    /* Some exporters do not escape, so "a%20b.png" may also be the file's own name. */
    const target spellings[] = {target_of(around->ld, from, uri, true), target_of(around->ld, from, uri, false)};
    const int count = strchr(uri, '%') ? 2 : 1;
    image_place found = {0};
    for (int i = 0; !found.path && i < count; i++) found = find_named(around, spellings[i]);
    for (int i = 0; !found.path && i < count; i++) found = find_namesake(around, spellings[i]);
    return found;
}

/* Artists link to a paint program's own file, which nothing else draws, and ship an export of the same name. */
static bool is_working_file(load *ld, const char *uri) {
    static const char *const endings[] = {".psd", ".psb", ".xcf", ".kra"};
    const char *dot = strrchr(path_base(uri), '.');
    for (size_t i = 0; dot && i < COUNT_OF(endings); i++)
        if (strcmp(lower_case(ld, dot), endings[i]) == 0) return true;
    return false;
}

static image_place find_in_another_format(links *around, const char *from, const char *uri) {
    static const char *const endings[] = {".png", ".tga", ".jpg", ".jpeg"};
    const char *dot = strrchr(path_base(uri), '.');
    const char *stem = dot ? load_string(around->ld, uri, (size_t)(dot - uri)) : NULL;
    image_place found = {0};
    for (size_t i = 0; stem && !found.path && i < COUNT_OF(endings); i++)
        found = find_image(around, from, load_format(around->ld, "%s%s", stem, endings[i]));
    found.is_stand_in = true;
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

/* A damaged image never refuses a model. */
static void unpack_if_sound(const links *around, const char *entry, skel_image *image) {
    if (load_if_sound(around->ld, unpack_image, &(unpacking){around->archive, entry, image})) return;
    load_warn(around->ld, SKEL_WARNING_IMAGE, (place){around->path, 0}, "\"%s\" cannot be unpacked from the archive",
              entry);
}

/* By its text, or by a symbolic link on the way. */
static bool leads_out_of_reach(links *around, target named) {
    if (around->archive || (named.absolute && around->ld->options.files.open)) return false;
    if (!named.absolute && !stays_in_reach(around, around->folder, named.relative, LINK_IMAGE)) return true;
    const char *path = named.absolute ? named.absolute : full_path(around, around->folder, named.relative);
    const char *resolved = resolved_path(around->ld, path);
    return resolved && !reach_allows(reach_of(around), resolved, LINK_IMAGE);
}

static void warn_unless_named(links *around, const char *from, const char *uri, image_place found) {
    load *ld = around->ld;
    if (found.path && !found.is_stand_in) return;
    const bool is_barred = *uri && leads_out_of_reach(around, target_of(ld, from, uri, true));
    const char *shown = uri_decode(ld, uri, strlen(uri));
    const char *cause = is_barred ? "is outside the folders that a model may read, and in no image folder"
                        : is_working_file(ld, uri) ? "is a paint program's working file"
                                                   : "is missing";
    const place where = {around->path, 0};
    if (found.path)
        load_warn(ld, SKEL_WARNING_IMAGE, where, "the image \"%s\" %s, so \"%s\" stands in for it", shown, cause,
                  found.path);
    else if (is_barred)
        load_warn(ld, SKEL_WARNING_IMAGE, where, "the image \"%s\" %s", shown, cause);
}

skel_image links_find_image(links *around, const char *from, const char *uri) {
    image_place found = find_image(around, from, uri);
    if (!found.path || is_working_file(around->ld, uri)) {
        const image_place export = find_in_another_format(around, from, uri);
        if (export.path) found = export;
    }
    warn_unless_named(around, from, uri, found);
    skel_image image = {.name = uri, .path = found.is_entry ? NULL : found.path};
    if (found.is_entry) unpack_if_sound(around, found.path, &image);
    return image;
}
