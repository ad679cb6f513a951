/* Hash tables in a load's memory. A zeroed one is empty. Nothing may depend on their order. */
#ifndef SKEL_TABLE_H
#define SKEL_TABLE_H

#include "load/load.h"

#include <string.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

/* Continues `hash` over some bytes. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_word(hash, word);
    }
    for (word = size; size; size--) word = word << 8 | *next++;
    return hash_word(hash, word);
}

/* A name for some bytes, by which a `map` can know them. */
static inline const char *hash_name(load *ld, const void *bytes, size_t size) {
    return load_format(ld, "%llx", (unsigned long long)hash_bytes(size, bytes, size));
}

/* Finds items that live in an array of the caller's, by their index. */
typedef struct table {
    struct table_slot {
        uint32_t hash, index_plus_one;
    } * slots;
    size_t capacity, count;
} table;

/* Makes room for `count` items in all. */
void table_reserve(load *ld, table *set, size_t count);
void table_release(load *ld, table *set);

/* Returns the index of an item with this hash that `same` accepts. If there is none, adds `new_index` and returns it.
 */
static inline uint32_t table_intern(load *ld, table *set, uint64_t hash, uint32_t new_index,
                                    bool (*same)(const void *context, uint32_t index), const void *context) {
    if (2 * set->count >= set->capacity) table_reserve(ld, set, set->count + 1);
    const uint32_t short_hash = (uint32_t)(hash >> 32);
    for (size_t i = short_hash;; i++) {
        struct table_slot *slot = &set->slots[i & (set->capacity - 1)];
        if (!slot->index_plus_one) {
            *slot = (struct table_slot){short_hash, new_index + 1};
            set->count++;
            return new_index;
        }
        if (slot->hash == short_hash && same(context, slot->index_plus_one - 1)) return slot->index_plus_one - 1;
    }
}

/* The same, but returns SKEL_NONE and adds nothing. */
static inline int32_t table_find(const table *set, uint64_t hash, bool (*same)(const void *context, uint32_t index),
                                 const void *context) {
    const uint32_t short_hash = (uint32_t)(hash >> 32);
    for (size_t i = short_hash; set->count; i++) {
        const struct table_slot *slot = &set->slots[i & (set->capacity - 1)];
        if (!slot->index_plus_one) break;
        if (slot->hash == short_hash && same(context, slot->index_plus_one - 1))
            return (int32_t)slot->index_plus_one - 1;
    }
    return SKEL_NONE;
}

/* Maps a pointer and a string together to a pointer. Either part of the key may be NULL; the string is not copied. */
typedef struct map {
    table index;
    LIST(struct map_entry {
        const void *scope;
        const char *name;
        void *value;
    })
    entries;
} map;

/* The value, or NULL. */
void *map_get(const map *from, const void *scope, const char *name);

/* Where the value is kept, NULL at first. It stays there only until the map next changes. */
void **map_slot(load *ld, map *into, const void *scope, const char *name);

/* Sets the value unless the key has one. Returns the value that the key then has. */
void *map_add(load *ld, map *into, const void *scope, const char *name, const void *value);

/* The same for values that are indices. map_index gives SKEL_NONE for a key that has none. */
int32_t map_index(const map *from, const void *scope, const char *name);
int32_t map_add_index(load *ld, map *into, const void *scope, const char *name, int32_t index);

#endif
