#include "markers.h"

#include "lists.h"
#include "output/json.h"

/* In seconds: more than rounding, and less than a frame. */
static const double SLACK = 1e-3;

json_t *marker_create(const char *name, double from, double to) {
    if (to < 0) return json_pack("{so so}", "name", json_text(name), "at", json_seconds(from));
    return json_pack("{so so so}", "name", json_text(name), "from", json_seconds(from), "to", json_seconds(to));
}

double marker_from(const json_t *marker) {
    return number_in(marker, marker_is_moment(marker) ? "at" : "from", 0);
}

double marker_to(const json_t *marker) {
    return number_in(marker, marker_is_moment(marker) ? "at" : "to", 0);
}

static void append_marks(json_t *markers, const skel_clip *clip, skel_mark_kind kind) {
    for (int i = 0; i < skel_clip_mark_count(clip, kind); i++) {
        const skel_mark mark = skel_clip_mark(clip, kind, i);
        json_array_append_new(
            markers, marker_create(mark.name, mark.from_seconds, kind == SKEL_MARK_EVENT ? -1 : mark.to_seconds));
    }
}

json_t *markers_of(const skel_clip *clip, const char *key) {
    json_t *markers = json_array();
    const bool are_events = strcmp(key, "events") == 0;
    append_marks(markers, clip, are_events ? SKEL_MARK_WINDOW : SKEL_MARK_CONTACT);
    if (are_events) append_marks(markers, clip, SKEL_MARK_EVENT);
    return markers;
}

size_t markers_find(const json_t *markers, const json_t *marker) {
    /* A time that was typed to two decimals is held to the clip's end, which may be 5 ms before it. */
    double least = 6 * SLACK;
    size_t found = json_array_size(markers);
    for (size_t i = 0; i < json_array_size(markers); i++) {
        const json_t *each = json_array_get(markers, i);
        const double distance =
            fmax(fabs(marker_from(each) - marker_from(marker)), fabs(marker_to(each) - marker_to(marker)));
        if (distance >= least || !json_equal(json_object_get(each, "name"), json_object_get(marker, "name"))) continue;
        least = distance;
        found = i;
    }
    return found;
}

/* ---- Moving in time ---- */

/* Returns false if nothing is left of it. */
static bool shift_marker(json_t *marker, double shift, double duration) {
    double from = marker_from(marker) - shift, to = marker_to(marker) - shift;
    if (marker_is_moment(marker)) {
        json_object_set_new(marker, "at", json_seconds(fmin(fmax(from, 0), duration)));
        return from > -SLACK && from < duration + SLACK;
    }
    /* A contact across the loop is two pieces, from the start until `to` and from `from` until the end. */
    if (to < from && to <= 0)
        to = duration;
    else if (to < from && from >= duration)
        from = 0;
    const bool is_across = to < from;
    from = fmin(fmax(from, 0), duration);
    to = fmin(fmax(to, 0), duration);
    json_object_set_new(marker, "from", json_seconds(from));
    json_object_set_new(marker, "to", json_seconds(to));
    return is_across || to - from > SLACK;
}

/* What a curve is at a time, as [seconds, value]. */
static json_t *key_at(const json_t *keys, double seconds, double shift) {
    double last[2] = {0, 0}, value = 0;
    for (size_t i = 0; i < json_array_size(keys); i++) {
        double key[2] = {0, 0};
        json_unpack(json_array_get(keys, i), "[FF]", &key[0], &key[1]);
        const bool is_past = key[0] > seconds;
        value = is_past && i ? last[1] + (key[1] - last[1]) * (seconds - last[0]) / (key[0] - last[0]) : key[1];
        if (is_past) break;
        memcpy(last, key, sizeof key);
    }
    return json_pack("[oo]", json_seconds(seconds - shift), json_float((float)value));
}

/* Keys that fall outside give way to one at that end. */
static json_t *trimmed_curve(json_t *keys, double shift, double duration) {
    json_t *kept = json_array();
    bool cuts_start = false, cuts_end = false;
    FOR_LIST (key, keys) {
        const double seconds = json_number_value(json_array_get(key, 0)) - shift;
        cuts_start |= seconds < 0;
        cuts_end |= seconds > duration;
        if (seconds >= 0 && seconds <= duration)
            json_array_append_new(kept, json_pack("[oO]", json_seconds(seconds), json_array_get(key, 1)));
    }
    if (cuts_start) json_array_insert_new(kept, 0, key_at(keys, shift, shift));
    if (cuts_end) json_array_append_new(kept, key_at(keys, shift + duration, shift));
    return kept;
}

void markers_trim(json_t *entry, double shift, double duration) {
    for (const char *const *key = (const char *const[]){"events", "contacts", "sync", NULL}; *key; key++) {
        json_t *markers = json_object_get(entry, *key) ? list_to_change(entry, *key) : NULL;
        for (size_t i = json_array_size(markers); i-- > 0;)
            if (!shift_marker(json_array_get(markers, i), shift, duration)) json_array_remove(markers, i);
    }
    json_t *curves = json_object_get(entry, "curves");
    for (void *at = json_object_iter(curves); at; at = json_object_iter_next(curves, at))
        json_object_iter_set_new(curves, at, trimmed_curve(json_object_iter_value(at), shift, duration));
}

/* ---- Changes ---- */

json_t *marker_change(const skel_clip *clip, const char *key, const json_t *old, const json_t *replacement) {
    return json_pack("{ss sf so* so*}", "key", key, "start", (double)skel_clip_start(clip), "old", json_deep_copy(old),
                     "new", json_deep_copy(replacement));
}

/* NULL if the change has none, or if it lies outside the clip by now. */
static json_t *marker_in(const json_t *change, const char *key, const skel_clip *clip) {
    json_t *marker = json_deep_copy(json_object_get(change, key));
    const double shift = skel_clip_start(clip) - number_in(change, "start", 0);
    if (!marker || shift_marker(marker, shift, skel_clip_duration(clip))) return marker;
    json_decref(marker);
    return NULL;
}

void markers_change(json_t *markers, const skel_clip *clip, const json_t *change) {
    json_t *old = marker_in(change, "old", clip), *replacement = marker_in(change, "new", clip);
    const size_t index = old ? markers_find(markers, old) : json_array_size(markers);
    if (!replacement)
        json_array_remove(markers, index);
    else if (index < json_array_size(markers))
        json_object_update(json_array_get(markers, index), replacement);
    else
        json_array_append(markers, replacement);
    json_decref(old);
    json_decref(replacement);
}
