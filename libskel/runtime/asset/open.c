/* Opens .skel files, and frees assets. */
#include "asset/open.h"

#include "allocate.h"
#include "asset/checksum.h"
#include "asset/files/file.h"
#include "asset/validate.h"
#include "clip/bundle.h"

#include <skel/modifiers.h>

/* A change to any of these is a change of the file format. */
_Static_assert(sizeof(asset_block) == 192 && sizeof(skel_clip) == 160 && sizeof(bundle) == 36 &&
                   sizeof(skel_mesh) == 148 && sizeof(stored_instance) == 96,
               "see docs/format.md");

static bool check_header(const void *bytes, size_t size, const char *path, skel_error *error) {
    const asset_block *block = bytes;
    if (size < sizeof block->magic || memcmp(bytes, FORMAT_MAGIC, sizeof block->magic) != 0)
        return skel_fail(error, SKEL_ERROR_FORMAT, path,
                         size >= 4 && memcmp(bytes, FORMAT_MAGIC, 4) == 0
                             ? "the file is damaged: it has been copied as text"
                             : "not a .skel file");
    if (size < sizeof *block + sizeof(plane)) return skel_fail(error, SKEL_ERROR_FORMAT, path, "the file is cut short");
    if (block->version < 1 || block->version > FORMAT_VERSION)
        return skel_fail(error, SKEL_ERROR_FORMAT, path,
                         "the file has format version %lu, and this libskel reads up to version %d",
                         (unsigned long)block->version, FORMAT_VERSION);
    if (block->size != size || size % ALIGNMENT || size > INT32_MAX)
        return skel_fail(error, SKEL_ERROR_FORMAT, path, "the file is %s: it has %zu bytes, not %lu",
                         size < block->size ? "cut short" : "damaged", size, (unsigned long)block->size);
    if (block->checksum != block_checksum(block))
        return skel_fail(error, SKEL_ERROR_FORMAT, path, "the file is damaged: its checksum is wrong");
    return true;
}

static skel_asset *refused(skel_asset *asset) {
    skel_asset_free(asset);
    return NULL;
}

/* Checks a block of `size` bytes that came from anywhere, brings it to this format version, and unpacks it. */
static skel_asset *admit(skel_asset *asset, size_t size, const char *path, skel_error *error) {
    if (!check_header(asset->block, size, path, error)) return refused(asset);
    if (asset->block->version == 1 && !(asset = skel_asset_from_version_1(asset, path, error))) return NULL;
    const char *fault = skel_find_fault(asset->block);
    if (!fault) return skel_asset_unpack(asset, path, error);
    skel_fail(error, SKEL_ERROR_DATA, path, "the file has %s", fault);
    return refused(asset);
}

skel_asset *skel_asset_allocate(size_t block_size, const skel_allocator *allocator, skel_error *error) {
    const size_t size = sizeof(skel_asset) + ALIGNMENT + block_size;
    skel_asset *asset = allocate_raw(allocator, size, error);
    if (asset)
        *asset =
            (skel_asset){.block = align_up(asset + 1), .allocator = allocator_or_default(allocator), .allocated = size};
    return asset;
}

skel_asset *skel_asset_open_memory(const void *bytes, size_t size, const skel_allocator *allocator, skel_error *error) {
    const bool is_aligned = (uintptr_t)bytes % _Alignof(uint64_t) == 0;
    skel_asset *asset = skel_asset_allocate(is_aligned ? 0 : size, allocator, error);
    if (!asset) return NULL;
    asset->block = is_aligned ? bytes : memcpy((void *)asset->block, bytes, size);
    return admit(asset, size, NULL, error);
}

static skel_asset *bring_in(system_file *file, bool may_map, const skel_allocator *allocator) {
    const void *mapping = may_map ? skel_file_map(file) : NULL;
    skel_asset *asset = skel_asset_allocate(mapping ? 0 : file->size, allocator, file->error);
    if (!asset) {
        if (mapping) skel_file_unmap(mapping, file->size);
        return NULL;
    }
    if (!mapping) return skel_file_read(file, (void *)asset->block) ? asset : refused(asset);
    asset->block = mapping;
    asset->mapped = file->size;
    return asset;
}

static skel_asset *open_path(const char *path, bool may_map, const skel_allocator *allocator, skel_error *error) {
    system_file file = {.path = path, .error = error};
    skel_asset *asset = skel_file_open(&file) ? bring_in(&file, may_map, allocator) : NULL;
    skel_file_close(&file);
    return asset ? admit(asset, file.size, path, error) : NULL;
}

skel_asset *skel_asset_open(const char *path, const skel_allocator *allocator, skel_error *error) {
    return open_path(path, false, allocator, error);
}

skel_asset *skel_asset_map(const char *path, const skel_allocator *allocator, skel_error *error) {
    return open_path(path, true, allocator, error);
}

void skel_asset_free(skel_asset *asset) {
    if (!asset) return;
    skel_graph_free(asset->graph);
    skel_modifiers_free(asset->modifiers);
    release(asset->allocator, asset->materials, asset->unpacked);
    if (asset->mapped) skel_file_unmap(asset->block, asset->mapped);
    skel_asset_free(asset->holder);
    release(asset->allocator, asset, asset->allocated);
}
