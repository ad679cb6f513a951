/* Arranges a skinned mesh so that the CPU can skin 16 vertices at a time with a few shared matrices. */
#include "bake/mesh.h"

/* The lowest few entries of a point, in order, are all that it is sorted by. */
enum { KEY_ENTRIES = 6 };

typedef struct group {
    uint32_t entries[KEY_ENTRIES]; /* each plus one, then zeros */
    uint32_t number;
} group;

typedef struct grouping {
    LIST(group) groups;
    group wanted;
} grouping;

/* Writes a point's entries, and returns their hash. Sorts without branches, since the order of weights is random. */
static uint64_t find_group(const doc_mesh *mesh, size_t point, const uint32_t *entry_numbers, group *out) {
    uint32_t lowest[KEY_ENTRIES];
    for (int at = 0; at < KEY_ENTRIES; at++) lowest[at] = UINT32_MAX;
    for (uint32_t i = mesh->first_influence[point]; i < mesh->first_influence[point + 1]; i++) {
        uint32_t entry = entry_numbers[mesh->influences[i].entry];
        for (int at = 0; at < KEY_ENTRIES; at++) {
            const uint32_t held = lowest[at];
            lowest[at] = held < entry ? held : entry;
            entry = held < entry ? entry : held;
        }
    }
    uint64_t hash = 0;
    for (int at = 0; at < KEY_ENTRIES; at++) hash = (hash << 11 | hash >> 53) ^ (out->entries[at] = lowest[at] + 1);
    return hash_word(0, hash);
}

/* In the same order, as neighbouring points mostly have. */
static bool has_same_entries(const doc_mesh *mesh, size_t a, size_t b) {
    const uint32_t *first = mesh->first_influence, count = first[a + 1] - first[a];
    if (count != first[b + 1] - first[b]) return false;
    for (uint32_t i = 0; i < count; i++)
        if (mesh->influences[first[a] + i].entry != mesh->influences[first[b] + i].entry) return false;
    return true;
}

static bool is_wanted(const void *context, uint32_t index) {
    const grouping *work = context;
    /* A word at a time, as they were just written: memcmp's wider loads would wait for those stores. */
    for (int i = 0; i < KEY_ENTRIES; i++)
        if (work->groups.items[index].entries[i] != work->wanted.entries[i]) return false;
    return true;
}

static int by_entries(const void *left, const void *right) {
    const uint32_t *a = ((const group *)left)->entries, *b = ((const group *)right)->entries;
    for (int i = 0; i < KEY_ENTRIES; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

uint32_t *order_for_batches(load *ld, const doc_mesh *mesh, const uint32_t *entry_numbers) {
    grouping work = {0};
    LIST_RESERVE(ld, work.groups, 1);
    table seen = {0};
    uint32_t *group_of_point = NEW_RAW(ld, uint32_t, mesh->point_count);
    for (size_t point = 0; point < mesh->point_count; point++) {
        if (point && has_same_entries(mesh, point - 1, point)) {
            group_of_point[point] = group_of_point[point - 1];
            continue;
        }
        const uint64_t hash = find_group(mesh, point, entry_numbers, &work.wanted);
        work.wanted.number = (uint32_t)work.groups.count;
        group_of_point[point] = table_intern(ld, &seen, hash, work.wanted.number, is_wanted, &work);
        if (group_of_point[point] == work.wanted.number) LIST_ADD(ld, work.groups, work.wanted);
    }
    qsort(work.groups.items, work.groups.count, sizeof(group), by_entries);

    /* A counting sort, which keeps the order within each group for the GPU's caches. */
    uint32_t *next = NEW(ld, uint32_t, work.groups.count), placed = 0;
    FOR_LIST (const uint32_t, point, mesh->vertex_points) next[group_of_point[*point]]++;
    FOR_LIST (const group, each, work.groups) {
        const uint32_t size = next[each->number];
        next[each->number] = placed;
        placed += size;
    }
    uint32_t *order = NEW_RAW(ld, uint32_t, mesh->vertex_points.count);
    for (uint32_t i = 0; i < mesh->vertex_points.count; i++)
        order[next[group_of_point[mesh->vertex_points.items[i]]]++] = i;
    RELEASE(ld, group_of_point, mesh->point_count);
    LIST_RELEASE(ld, work.groups);
    table_release(ld, &seen);
    return order;
}

/* A shared entry costs about as much as four influences skinned one by one, and those have an overhead too. */
static bool is_worth_sharing(size_t entry_count, size_t influence_count) {
    return entry_count <= influence_count / 4 + 6;
}

void bake_batches(blob *out, const uint32_t *first_influence, const skel_influence *influences, skel_mesh *baked) {
    load *ld = out->ld;
    const uint32_t batch_count = blocks_for(baked->vertex_count);
    batch *batches = NEW_RAW(ld, batch, batch_count);
    uint32_t *slots = NEW(ld, uint32_t, baked->entry_count); /* where each of this batch's is in `entries`, plus one */
    LIST(uint32_t) entries = {0};
    LIST(plane) weights = {0};
    for (uint32_t b = 0; b < batch_count; b++) {
        const uint32_t *firsts = first_influence + b * LANES, lanes = lanes_in_block(baked->vertex_count, b);
        const size_t first = entries.count;
        for (uint32_t lane = 0; lane < lanes; lane++) {
            for (const skel_influence *each = influences + firsts[lane]; each < influences + firsts[lane + 1]; each++) {
                uint32_t *slot = &slots[each->entry];
                if (!*slot) {
                    LIST_ADD(ld, entries, each->entry);
                    *slot = (uint32_t)entries.count;
                    LIST_RESERVE(ld, weights, 1);
                    memset(weights.items[weights.count++], 0, sizeof(plane));
                }
                weights.items[*slot - 1][lane] = each->weight;
            }
        }
        for (size_t i = first; i < entries.count; i++) slots[entries.items[i]] = 0;
        if (!is_worth_sharing(entries.count - first, firsts[lanes] - firsts[0])) entries.count = weights.count = first;
        batches[b] = (batch){(uint32_t)first, (uint32_t)(entries.count - first)};
    }
    BLOB_LINK(out, baked->batches, batches, batch_count);
    BLOB_LINK_LIST(out, baked->batch_entries, entries);
    BLOB_LINK_LIST(out, baked->batch_weights, weights);
}
