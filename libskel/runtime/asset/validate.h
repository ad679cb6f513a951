/* Proves that nothing in a block can make its reader go out of bounds, in time that is linear in its size. */
#ifndef SKEL_VALIDATE_H
#define SKEL_VALIDATE_H

#include "asset/layout.h"

/* Returns what is wrong with a block whose header is sound, such as "a broken clip", or NULL. */
const char *skel_find_fault(const asset_block *block);

/* The bytes in which spans may lie, and how many of them are not yet spoken for. No two arrays share bytes in a file
 * that bake writes, and holding others to that total keeps the time linear. */
typedef struct span_limits {
    const char *end;
    size_t unclaimed;
} span_limits;

/* Whether a span's array lies within the limits. Strings and keys pass a size of 1, and need no alignment. */
static inline bool claim(span_limits *within, const span *array, size_t size, size_t alignment) {
    if (!array->count) return array->offset == 0;
    const uint64_t bytes = (uint64_t)array->count * size;
    if (array->offset <= 0 || (uint64_t)array->offset + bytes > (uint64_t)(within->end - (const char *)array) ||
        bytes > within->unclaimed || (uintptr_t)span_items(array) % alignment)
        return false;
    within->unclaimed -= (size_t)bytes;
    return true;
}

#define CLAIM(within, type, array) claim(within, &(array), sizeof(type), _Alignof(type))
#define CLAIM_EXACTLY(within, type, array, wanted) ((array).count == (uint64_t)(wanted) && CLAIM(within, type, array))

static inline bool claim_string(span_limits *within, const span *text) {
    return text->count && claim(within, text, 1, 1) && ITEMS(char, *text)[text->count - 1] == '\0';
}

static inline bool is_index(int64_t index, uint32_t count) {
    return index >= 0 && index < count;
}

static inline bool is_index_or_none(int64_t index, uint32_t count) {
    return index == SKEL_NONE || is_index(index, count);
}

static inline bool is_plane_count(uint32_t count) {
    return count == PLANES_RIGID || count == PLANES_SCALED || count == PLANES_SHEARED;
}

bool skel_clip_is_sound(span_limits *within, const span *holder, const skel_skeleton *skeleton);
bool skel_mesh_is_sound(span_limits *within, const skel_mesh *mesh);

#endif
