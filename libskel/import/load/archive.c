#include "load/archive.h"

#include "load/path.h"
#include "load/table.h"

#include <zip.h>

typedef struct entry {
    const char *path;
    zip_uint64_t index, size;
} entry;

struct archive {
    load *ld;
    const char *path;
    zip_t *zip;
    LIST(entry) entries;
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

static void list_entries(archive *zip, uint64_t packed) {
    uint64_t unpacked = 0;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip->zip, 0); i++) {
        zip_stat_t status;
        if (zip_stat_index(zip->zip, (zip_uint64_t)i, 0, &status) != 0) continue;
        if (status.size > FILE_SIZE_LIMIT - unpacked)
            load_fail(zip->ld, SKEL_ERROR_LIMIT, (place){zip->path, 0},
                      "the archive unpacks to more than the limit of 2 GiB");
        unpacked += status.size;
        bool absolute;
        const char *path = uri_to_path(zip->ld, status.name, false, &absolute);
        /* macOS adds a shadow of each file under __MACOSX. */
        if (*path_base(path) && strncmp(path, "__MACOSX/", 9) != 0)
            LIST_ADD(zip->ld, zip->entries, (entry){path_normalize(zip->ld, path), status.index, status.size});
    }
    if (unpacked > HARMLESS_SIZE && unpacked / MOST_SHRINKING > packed)
        load_fail(zip->ld, SKEL_ERROR_LIMIT, (place){zip->path, 0},
                  "the archive unpacks to more than the limit of %d times its size; unpack it yourself if you trust it",
                  MOST_SHRINKING);
}

archive *archive_open(input *file) {
    load *ld = file->ld;
    archive *zip = NEW(ld, archive, 1);
    *zip = (archive){.ld = ld, .path = file->path, .zip = open_zip(file)};
    list_entries(zip, file->position);
    FOR_LIST (entry, each, zip->entries) {
        const char *lower = lower_case(ld, each->path);
        map_add(ld, &zip->by_path, NULL, each->path, each);
        map_add(ld, &zip->by_lower_path, NULL, lower, each);
        map_add(ld, &zip->by_lower_base, NULL, path_base(lower), each);
    }
    return zip;
}

const char *archive_find_at(archive *zip, const char *path) {
    const entry *found = map_get(&zip->by_path, NULL, path);
    if (!found) found = map_get(&zip->by_lower_path, NULL, lower_case(zip->ld, path));
    return found ? found->path : NULL;
}

const char *archive_find(archive *zip, const char *path) {
    const char *exact = archive_find_at(zip, path);
    if (exact) return exact;
    const entry *namesake = map_get(&zip->by_lower_base, NULL, lower_case(zip->ld, path_base(path)));
    return namesake ? namesake->path : NULL;
}

const char *archive_find_extension(archive *zip, const char *extension) {
    FOR_LIST (entry, each, zip->entries) {
        const char *dot = strrchr(each->path, '.');
        if (dot && strcmp(lower_case(zip->ld, dot), extension) == 0) return each->path;
    }
    return NULL;
}

typedef struct open_entry {
    const archive *zip;
    const entry *entry;
    zip_uint64_t position;
} open_entry;

static void *entry_open(void *user, const char *path, uint64_t *size) {
    (void)path;
    const open_entry *from = user;
    *size = from->entry->size;
    return zip_fopen_index(from->zip->zip, from->entry->index, 0);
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

input *archive_read(archive *zip, const char *path) {
    const char *shown = load_format(zip->ld, "%s/%s", zip->path, path);
    open_entry *from = load_copy(zip->ld, &(open_entry){zip, map_get(&zip->by_path, NULL, path), 0}, 1, sizeof *from);
    input *file = input_open_with(zip->ld, &(skel_files){entry_open, entry_read, entry_close, from}, shown);
    if (!file) load_fail(zip->ld, SKEL_ERROR_FORMAT, (place){shown, 0}, "cannot unpack: %s", zip_strerror(zip->zip));
    return file;
}
