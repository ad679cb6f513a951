#include "bake/blob.h"

#include <string.h>

static blob_piece append(blob *out, const void *bytes, size_t size, size_t alignment) {
    const blob_piece piece = {bytes, size, (out->size + alignment - 1) / alignment * alignment};
    if (size > INT32_MAX || piece.offset + size > INT32_MAX)
        load_fail(out->ld, SKEL_ERROR_LIMIT, (place){out->ld->path, 0}, "the asset is larger than the limit of 2 GiB");
    LIST_ADD(out->ld, out->pieces, piece);
    out->size = piece.offset + size;
    return piece;
}

asset_block *blob_begin(load *ld, blob *out) {
    *out = (blob){.ld = ld};
    asset_block *block = NEW(ld, asset_block, 1);
    const blob_piece piece = append(out, block, sizeof *block, ALIGNMENT);
    LIST_ADD(ld, out->open, piece);
    return block;
}

static size_t offset_of(blob *out, const span *field) {
    for (;; out->open.count--) {
        const blob_piece *piece = &out->open.items[out->open.count - 1];
        const uintptr_t inside = (uintptr_t)field - (uintptr_t)piece->bytes;
        if (inside < piece->size) return piece->offset + inside;
    }
}

void blob_link(blob *out, span *field, const void *items, size_t count, size_t size) {
    const size_t field_offset = offset_of(out, field);
    if (!count) return;
    /* Planes and long arrays start on a cache line. */
    const size_t alignment = size == sizeof(plane) || count * size >= 4096 ? ALIGNMENT : size % 8 ? 4 : 8;
    *field = (span){(int32_t)(append(out, items, count * size, alignment).offset - field_offset), (uint32_t)count};
}

void blob_link_string(blob *out, span *field, const char *text) {
    blob_link(out, field, text, text ? strlen(text) + 1 : 0, 1);
}

void *blob_open(blob *out, span *field, size_t count, size_t size) {
    void *items = load_alloc(out->ld, count, size);
    blob_link(out, field, items, count, size);
    if (count) LIST_ADD(out->ld, out->open, out->pieces.items[out->pieces.count - 1]);
    return items;
}

skel_asset *blob_finish(blob *out) {
    const size_t size = out->size + sizeof(plane); /* the last keys are read a whole vector at a time */
    const size_t allocated = sizeof(skel_asset) + ALIGNMENT + size;
    skel_asset *asset = load_alloc_result(out->ld, allocated);
    char *block = align_up(asset + 1);
    size_t written = 0;
    FOR_LIST (const blob_piece, piece, out->pieces) {
        memset(block + written, 0, piece->offset - written);
        memcpy(block + piece->offset, piece->bytes, piece->size);
        written = piece->offset + piece->size;
    }
    memset(block + written, 0, size - written);
    *asset = (skel_asset){(const asset_block *)block, size, out->ld->options.allocator, allocated};
    return asset;
}
