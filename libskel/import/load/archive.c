#include "load/archive.h"

#include "load/path.h"
#include "load/table.h"

#include <zip.h>

typedef struct entry {
    const char *full_path; /* from the root of the outermost archive */
    zip_t *holder;
    zip_uint64_t index, size;
} entry;

struct archive {
    load *ld;
    const char *path;
    const char *folder; /* where paths start: "" or ending in '/' */
    uint64_t packed, unpacked;
    LIST(entry *) entries;
    size_t opened_count; /* of the entries, those that archive_open_inner has seen */
    map by_path, by_lower_path, by_lower_base;
};

bool is_archive(const input *file) {
    return memcmp(file->head, "PK\3\4", 4) == 0 || memcmp(file->head, "PK\5\6", 4) == 0;
}

static void discard(load *ld, void *zip) {
    (void)ld;
    zip_discard(zip);
}

static zip_t *open_zip(input *file) {
    size_t size;
    const void *bytes = input_read_all(file, &size);
    void **cleanup = load_defer(file->ld, discard);
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &error);
    *cleanup = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    char cause[128] = "";
    if (!*cleanup) {
        zip_source_free(source);
        snprintf(cause, sizeof cause, "%s", zip_error_strerror(&error));
    }
    zip_error_fini(&error);
    if (!*cleanup) load_fail(file->ld, SKEL_ERROR_FORMAT, (place){file->path, 0}, "the archive is damaged: %s", cause);
    return *cleanup;
}

static void count_unpacked(archive *zip, uint64_t size) {
    if (size > FILE_SIZE_LIMIT - zip->unpacked)
        load_fail(zip->ld, SKEL_ERROR_LIMIT, (place){zip->path, 0},
                  "the archive unpacks to more than the limit of 2 GiB");
    zip->unpacked += size;
    if (zip->unpacked > HARMLESS_SIZE && zip->unpacked / MOST_SHRINKING > zip->packed)
        load_fail(zip->ld, SKEL_ERROR_LIMIT, (place){zip->path, 0},
                  "the archive unpacks to more than the limit of %d times its size; unpack it yourself if you trust it",
                  MOST_SHRINKING);
}

/* macOS adds a shadow of each file, under __MACOSX or beside it. */
static bool is_shadow(const char *path) {
    return strncmp(path, "__MACOSX/", 9) == 0 || strstr(path, "/__MACOSX/") || strncmp(path_base(path), "._", 2) == 0;
}

static void list_entries(archive *zip, zip_t *holder, const char *folder) {
    load *ld = zip->ld;
    for (zip_int64_t i = 0; i < zip_get_num_entries(holder, 0); i++) {
        zip_stat_t status;
        if (zip_stat_index(holder, (zip_uint64_t)i, 0, &status) != 0) continue;
        count_unpacked(zip, status.size);
        load_tick(ld, 500);
        const char *name = uri_to_path(ld, status.name, false, &(bool){false});
        if (!*path_base(name) || is_shadow(name)) continue;
        const char *path = path_normalize(ld, load_format(ld, "%s%s", folder, name)), *lower = lower_case(ld, path);
        entry *added = load_copy(ld, &(entry){path, holder, status.index, status.size}, 1, sizeof *added);
        LIST_ADD(ld, zip->entries, added);
        map_add(ld, &zip->by_path, NULL, path, added);
        map_add(ld, &zip->by_lower_path, NULL, lower, added);
        map_add(ld, &zip->by_lower_base, NULL, path_base(lower), added);
    }
}

archive *archive_open(input *file) {
    /* A file that has been read to its end has no more use for its file system, so the archive is kept there. */
    if (!file->handle) return file->files.user;
    archive *zip = NEW(file->ld, archive, 1);
    zip_t *holder = open_zip(file);
    *zip = (archive){.ld = file->ld, .path = file->path, .folder = "", .packed = file->position};
    list_entries(zip, holder, "");
    file->files = (skel_files){.user = zip};
    return zip;
}

/* ---- Finding entries ---- */

/* NULL if `of` is. */
static const char *path_of(const archive *zip, const entry *of) {
    if (!of) return NULL;
    const char *path = of->full_path, *folder = zip->folder;
    for (size_t part; *folder && strncmp(path, folder, part = strcspn(folder, "/") + 1) == 0; folder += part)
        path += part;
    LIST(char) up = {0};
    for (; *folder; folder++)
        for (const char *c = "../"; *folder == '/' && *c; c++) LIST_ADD(zip->ld, up, *c);
    return up.count ? load_format(zip->ld, "%.*s%s", (int)up.count, up.items, path) : path;
}

static const entry *entry_at(const archive *zip, const char *path) {
    const char *full_path = path_normalize(zip->ld, load_format(zip->ld, "%s%s", zip->folder, path));
    const entry *found = map_get(&zip->by_path, NULL, full_path);
    return found ? found : map_get(&zip->by_lower_path, NULL, lower_case(zip->ld, full_path));
}

static bool has_extension(const archive *zip, const entry *of, const char *extension) {
    const char *dot = strrchr(of->full_path, '.');
    return dot && strlen(dot) == strlen(extension) && strcmp(lower_case(zip->ld, dot), extension) == 0;
}

const char *archive_enter_folder_of(archive *zip, const char *path) {
    const entry *found = entry_at(zip, path);
    zip->folder = path_folder(zip->ld, found->full_path);
    return path_of(zip, found);
}

const char *archive_find_at(archive *zip, const char *path) {
    return path_of(zip, entry_at(zip, path));
}

const char *archive_find(archive *zip, const char *path) {
    const entry *exact = entry_at(zip, path);
    return path_of(zip, exact ? exact : map_get(&zip->by_lower_base, NULL, lower_case(zip->ld, path_base(path))));
}

const char *archive_find_extension(archive *zip, const char *extension) {
    for (size_t i = 0; i < zip->entries.count; i++)
        if (has_extension(zip, zip->entries.items[i], extension)) return path_of(zip, zip->entries.items[i]);
    return NULL;
}

/* ---- Choosing a model ---- */

/* A pack often has one model in several formats. Those that say the most, and leave the least open, come first. */
static const char *const model_extensions[] = {".vrm", ".glb", ".gltf", ".fbx", ".dae", ".vrma", ".bvh"};

const char *archive_best_model(archive *zip) {
    const entry *largest = NULL;
    for (size_t format = 0; !largest && format < COUNT_OF(model_extensions); format++) {
        for (size_t i = 0; i < zip->entries.count; i++) {
            const entry *each = zip->entries.items[i];
            if (has_extension(zip, each, model_extensions[format]) && (!largest || each->size > largest->size))
                largest = each;
        }
    }
    return path_of(zip, largest);
}

void archive_warn_of_unread(archive *zip, const char *model, size_t read_count) {
    size_t count = 0;
    for (size_t format = 0; format < COUNT_OF(model_extensions); format++)
        for (size_t i = 0; i < zip->entries.count; i++)
            count += has_extension(zip, zip->entries.items[i], model_extensions[format]);
    if (count > read_count)
        load_warn(zip->ld, SKEL_WARNING_SKIPPED, (place){zip->path, 0},
                  "of the archive's %zu models, \"%s\" is read; unpack it to read another", count, model);
}

/* ---- Reading entries ---- */

typedef struct open_entry {
    archive *zip;
    const entry *entry;
    zip_uint64_t position;
} open_entry;

static void *entry_open(void *user, const char *path, uint64_t *size) {
    (void)path;
    const open_entry *from = user;
    *size = from->entry->size;
    return zip_fopen_index(from->entry->holder, from->entry->index, 0);
}

static size_t entry_read(void *user, void *file, void *buffer, size_t size) {
    open_entry *from = user;
    zip_int64_t got = zip_fread(file, buffer, size);
    if (got <= 0) return 0;
    from->position += (zip_uint64_t)got;
    /* libzip compares the checksum only when it is read past the end. */
    if (from->position == from->entry->size && zip_fread(file, &(char){0}, 1) != 0) return 0;
    return (size_t)got;
}

static void entry_close(void *user, void *file) {
    (void)user;
    zip_fclose(file);
}

static input *read_entry(archive *zip, const entry *found) {
    const char *shown = load_format(zip->ld, "%s/%s", zip->path, found->full_path);
    open_entry *from = load_copy(zip->ld, &(open_entry){zip, found, 0}, 1, sizeof *from);
    input *file = input_open_with(zip->ld, &(skel_files){entry_open, entry_read, entry_close, from}, shown);
    if (!file)
        load_fail(zip->ld, SKEL_ERROR_FORMAT, (place){shown, 0}, "cannot unpack: %s", zip_strerror(found->holder));
    return file;
}

input *archive_read(archive *zip, const char *path) {
    return read_entry(zip, entry_at(zip, path));
}

archive *archive_of(const input *file) {
    return file->files.open == entry_open ? ((const open_entry *)file->files.user)->zip : NULL;
}

bool archive_open_inner(archive *zip) {
    bool has_any = false;
    for (const size_t count = zip->entries.count; zip->opened_count < count; zip->opened_count++) {
        const entry *each = zip->entries.items[zip->opened_count];
        if (!has_extension(zip, each, ".zip") && !has_extension(zip, each, ".zae")) continue;
        list_entries(zip, open_zip(read_entry(zip, each)), load_format(zip->ld, "%s/", each->full_path));
        has_any = true;
    }
    return has_any;
}
