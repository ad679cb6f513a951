#include "evaluate/breaks.h"

/* Merges in place if the list has every time of the other, as it mostly does. */
static bool absorb(break_list *list, const break_list *other) {
    size_t i = 0;
    FOR_LIST (const break_point, each, *other) {
        while (i < list->count && list->items[i].time < each->time) i++;
        if (i == list->count || list->items[i].time != each->time) return false;
        list->items[i].jumps |= each->jumps;
    }
    return true;
}

void breaks_merge(load *ld, break_list *list, const break_list *other) {
    load_tick(ld, list->count + other->count);
    if (absorb(list, other)) return;
    break_list merged = {0};
    LIST_RESERVE(ld, merged, list->count + other->count);
    for (size_t i = 0, j = 0; i < list->count || j < other->count;) {
        bool is_first = j == other->count || (i < list->count && list->items[i].time <= other->items[j].time);
        breaks_append(ld, &merged, is_first ? list->items[i++] : other->items[j++]);
    }
    LIST_RELEASE(ld, *list);
    *list = merged;
}

void breaks_take(load *ld, break_list *list, break_list *other) {
    if (!list->items) {
        *list = *other;
        return;
    }
    breaks_merge(ld, list, other);
    LIST_RELEASE(ld, *other);
}

void breaks_add_keys(load *ld, break_list *list, const curve *from, float start, float end) {
    const int32_t before = find_key(from->times, from->key_count, (moment){start, false}, 0);
    const uint32_t first = before < 0 ? 0 : (uint32_t)before;
    const uint32_t beyond = (uint32_t)(find_key(from->times, from->key_count, (moment){end, false}, 0) + 1);
    break_list keys = {0};
    LIST_RESERVE(ld, keys, beyond + 1 - first);
    for (uint32_t key = first; key < from->key_count; key++) {
        if (key > beyond && from->times[key] != from->times[beyond]) break;
        breaks_append(ld, &keys, (break_point){from->times[key], curve_jumps_at(from, key)});
    }
    breaks_take(ld, list, &keys);
}
