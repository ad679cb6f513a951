#include "names.h"

#include "allocate.h"
#include "checksum.h"

#include <stdlib.h>

typedef struct keyed {
    uint64_t key;
    int32_t index; /* SKEL_NONE once it is taken */
} keyed;

/* Case is folded by hand, since tolower depends on the locale. */
static uint64_t key_of(name_list list, int index, bool loosely) {
    const char *name =
        list.of_tracks ? skel_skeleton_track(list.skeleton, index).name : skel_skeleton_node(list.skeleton, index).name;
    uint64_t key = HASH_START;
    for (const char *c = loosely ? without_namespace(name) : name; *c; c++) {
        if (loosely && strchr(NAME_SEPARATORS, *c)) continue;
        key = hash_byte(key, (uint8_t)(loosely && *c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c));
    }
    return key;
}

static int compare_keyed(const void *first, const void *second) {
    const keyed *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index - b->index;
}

/* Sorts those of a list that are not taken, and returns how many they are. */
static size_t sort_free(name_list list, bool loosely, keyed *items) {
    size_t count = 0;
    for (int i = 0; i < list.count; i++)
        if (items[i].index != SKEL_NONE) items[count++] = (keyed){key_of(list, i, loosely), i};
    qsort(items, count, sizeof *items, compare_keyed);
    return count;
}

static void match_free(name_list wanted, name_list offered, bool loosely, keyed *ours, int32_t *matches) {
    keyed *theirs = ours + wanted.count;
    memset(ours, 0, (size_t)(wanted.count + offered.count) * sizeof *ours);
    for (int i = 0; i < wanted.count; i++)
        if (matches[i] != SKEL_NONE) ours[i].index = theirs[matches[i]].index = SKEL_NONE;
    const keyed *our_end = ours + sort_free(wanted, loosely, ours);
    const keyed *their_end = theirs + sort_free(offered, loosely, theirs);
    while (ours < our_end && theirs < their_end) {
        const uint64_t a = ours->key, b = theirs->key;
        if (a == b) matches[ours->index] = theirs->index;
        ours += a <= b;
        theirs += b <= a;
    }
}

bool skel_match_names(name_list wanted, name_list offered, int32_t *matches, const skel_allocator *allocator,
                      skel_error *error) {
    if (!wanted.count) return true;
    const size_t size = (size_t)(wanted.count + offered.count) * sizeof(keyed);
    keyed *items = allocate(allocator, size, error);
    if (!items) return false;
    match_free(wanted, offered, false, items, matches);
    match_free(wanted, offered, true, items, matches);
    release(allocator_or_default(allocator), items, size);
    return true;
}

bool skel_match_tracks(const skel_skeleton *wanted, const skel_skeleton *offered, int32_t *matches,
                       const skel_allocator *allocator, skel_error *error) {
    const name_list ours = {wanted, skel_skeleton_track_count(wanted), true};
    clear_matches(matches, ours.count);
    return skel_match_names(ours, (name_list){offered, skel_skeleton_track_count(offered), true}, matches, allocator,
                            error);
}

void skel_copy_matched_tracks(const skel_skeleton *wanted, const int32_t *matches, const float *offered, float *out) {
    for (int i = 0; i < skel_skeleton_track_count(wanted); i++)
        out[i] = matches[i] == SKEL_NONE ? skel_skeleton_track(wanted, i).rest : offered[matches[i]];
}
