/* Opens .skel files, and frees assets. */
#include "allocate.h"
#include "checksum.h"
#include "asset/files/file.h"
#include "validate.h"

/* A change to any of these is a change of the file format. */
_Static_assert(sizeof(asset_block) == 168 && sizeof(skel_clip) == 72 && sizeof(clip_block) == 112 &&
                   sizeof(skel_mesh) == 148 && sizeof(stored_instance) == 96 && sizeof(stored_material) == 684 &&
                   sizeof(skel_light) == 52 && sizeof(skel_camera) == 28,
               "see docs/format.md");

static bool check_header(const void *bytes, size_t size, const char *path, skel_error *error) {
    const asset_block *block = bytes;
    if (size < sizeof block->magic || memcmp(bytes, FORMAT_MAGIC, sizeof block->magic) != 0)
        return skel_fail(error, SKEL_ERROR_FORMAT, path,
                         size >= 4 && memcmp(bytes, FORMAT_MAGIC, 4) == 0
                             ? "the file is damaged: it has been copied as text"
                             : "not a .skel file");
    if ((uintptr_t)bytes % _Alignof(uint64_t))
        return skel_fail(error, SKEL_ERROR_DATA, path, "the memory is not aligned to 8 bytes");
    if (size < sizeof *block + sizeof(plane)) return skel_fail(error, SKEL_ERROR_FORMAT, path, "the file is cut short");
    if (block->version != FORMAT_VERSION)
        return skel_fail(error, SKEL_ERROR_FORMAT, path,
                         "the file has format version %lu, and this libskel reads version %d",
                         (unsigned long)block->version, FORMAT_VERSION);
    if (block->size != size || size % ALIGNMENT || size > INT32_MAX)
        return skel_fail(error, SKEL_ERROR_FORMAT, path, "the file is %s: it has %zu bytes, not %lu",
                         size < block->size ? "cut short" : "damaged", size, (unsigned long)block->size);
    if (block->checksum != block_checksum(block))
        return skel_fail(error, SKEL_ERROR_FORMAT, path, "the file is damaged: its checksum is wrong");
    return true;
}

static skel_asset *open_block(const void *bytes, size_t size, const char *path, const skel_allocator *allocator,
                              skel_error *error) {
    if (!check_header(bytes, size, path, error)) return NULL;
    const char *fault = skel_find_fault(bytes);
    if (fault) {
        skel_fail(error, SKEL_ERROR_DATA, path, "the file has %s", fault);
        return NULL;
    }
    skel_asset *asset = allocate(allocator, sizeof *asset, error);
    if (asset) *asset = (skel_asset){bytes, allocator_or_default(allocator), sizeof *asset, .is_mapped = path != NULL};
    return asset;
}

skel_asset *skel_asset_open_memory(const void *bytes, size_t size, const skel_allocator *allocator, skel_error *error) {
    return open_block(bytes, size, NULL, allocator, error);
}

skel_asset *skel_asset_open(const char *path, const skel_allocator *allocator, skel_error *error) {
    size_t size = 0;
    const void *bytes = skel_map_file(path, allocator, &size, error);
    skel_asset *asset = bytes ? open_block(bytes, size, path, allocator, error) : NULL;
    if (bytes && !asset) skel_unmap_file(bytes, size, allocator);
    return asset;
}

void skel_asset_free(skel_asset *asset) {
    if (!asset) return;
    if (asset->is_mapped) skel_unmap_file(asset->block, asset->block->size, &asset->allocator);
    release(asset->allocator, asset, asset->allocated);
}
