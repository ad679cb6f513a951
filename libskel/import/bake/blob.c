#include "bake/blob.h"

#include <string.h>

static blob_piece append(blob *out, const void *bytes, size_t size, size_t alignment) {
    const blob_piece piece = {bytes, size, (out->size + alignment - 1) / alignment * alignment};
    if (size > INT32_MAX || piece.offset + size > INT32_MAX - 2 * ALIGNMENT)
        load_fail(out->ld, SKEL_ERROR_LIMIT, (place){out->ld->path, 0}, "the asset is larger than the limit of 2 GiB");
    LIST_ADD(out->ld, out->pieces, piece);
    out->size = piece.offset + size;
    return piece;
}

void *blob_begin(load *ld, blob *out, size_t root_size) {
    *out = (blob){.ld = ld};
    void *root = load_alloc(ld, 1, root_size);
    const blob_piece piece = append(out, root, root_size, ALIGNMENT);
    LIST_ADD(ld, out->open, piece);
    return root;
}

static size_t offset_of(blob *out, const span *field) {
    for (;; out->open.count--) {
        const blob_piece *piece = &out->open.items[out->open.count - 1];
        const uintptr_t inside = (uintptr_t)field - (uintptr_t)piece->bytes;
        if (inside < piece->size) return piece->offset + inside;
    }
}

static void link_aligned(blob *out, span *field, const void *items, size_t count, size_t size, size_t alignment) {
    const size_t field_offset = offset_of(out, field);
    if (count)
        *field = (span){(int32_t)(append(out, items, count * size, alignment).offset - field_offset), (uint32_t)count};
}

void blob_link(blob *out, span *field, const void *items, size_t count, size_t size) {
    /* Planes and long arrays start on a cache line. */
    link_aligned(out, field, items, count, size,
                 size == sizeof(plane) || count * size >= 4096 ? ALIGNMENT
                 : size % 8                                    ? 4
                                                               : 8);
}

void blob_link_block(blob *out, span *field, const void *block, size_t size) {
    link_aligned(out, field, block, size, 1, ALIGNMENT);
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

void *blob_finish(blob *out, void *memory, size_t size) {
    char *block = memory;
    size_t written = 0;
    FOR_LIST (const blob_piece, piece, out->pieces) {
        memset(block + written, 0, piece->offset - written);
        memcpy(block + piece->offset, piece->bytes, piece->size);
        written = piece->offset + piece->size;
    }
    memset(block + written, 0, size - written);
    return block;
}
