#include "load/table.h"

void table_reserve(load *ld, table *set, size_t count) {
    if (2 * count <= set->capacity) return;
    table grown = {.capacity = 16, .count = set->count};
    while (grown.capacity < 2 * count) grown.capacity *= grown.capacity < 4096 ? 4 : 2;
    grown.slots = NEW(ld, struct table_slot, grown.capacity);
    for (size_t old = 0; old < set->capacity; old++) {
        if (!set->slots[old].index_plus_one) continue;
        size_t i = set->slots[old].hash;
        while (grown.slots[i & (grown.capacity - 1)].index_plus_one) i++;
        grown.slots[i & (grown.capacity - 1)] = set->slots[old];
    }
    table_release(ld, set);
    *set = grown;
}

void table_release(load *ld, table *set) {
    RELEASE(ld, set->slots, set->capacity);
    *set = (table){0};
}

typedef struct map_key {
    const map *in;
    const void *scope;
    const char *name;
} map_key;

static uint64_t hash_key(map_key key) {
    return hash_bytes(hash_word(1, (uintptr_t)key.scope), key.name, key.name ? strlen(key.name) : 0);
}

static bool is_key(const void *context, uint32_t index) {
    const map_key *key = context;
    const struct map_entry *entry = &key->in->entries.items[index];
    if (entry->scope != key->scope) return false;
    return entry->name == key->name || (entry->name && key->name && strcmp(entry->name, key->name) == 0);
}

void *map_get(const map *from, const void *scope, const char *name) {
    if (!from->index.count) return NULL;
    const map_key key = {from, scope, name};
    const int32_t index = table_find(&from->index, hash_key(key), is_key, &key);
    return index == SKEL_NONE ? NULL : from->entries.items[index].value;
}

void **map_slot(load *ld, map *into, const void *scope, const char *name) {
    const map_key key = {into, scope, name};
    uint32_t index = table_intern(ld, &into->index, hash_key(key), (uint32_t)into->entries.count, is_key, &key);
    if (index == into->entries.count) LIST_ADD(ld, into->entries, (struct map_entry){scope, name, NULL});
    return &into->entries.items[index].value;
}

void *map_add(load *ld, map *into, const void *scope, const char *name, const void *value) {
    void **slot = map_slot(ld, into, scope, name);
    if (!*slot) *slot = (void *)value;
    return *slot;
}

int32_t map_index(const map *from, const void *scope, const char *name) {
    const int32_t *index = map_get(from, scope, name);
    return index ? *index : SKEL_NONE;
}

int32_t map_add_index(load *ld, map *into, const void *scope, const char *name, int32_t index) {
    void **slot = map_slot(ld, into, scope, name);
    if (!*slot) *slot = load_copy(ld, &index, 1, sizeof index);
    return *(int32_t *)*slot;
}
