#include "asset/validate.h"
#include "clip/bundle.h"

#include <math.h>

static bool places_are_sound(const uint16_t *places, size_t count, int64_t limit) {
    bool is_sound = count > 0 && places[count - 1] < limit;
    for (size_t i = 1; i < count; i++) is_sound &= places[i - 1] <= places[i];
    return is_sound;
}

/* Adds a group's rows to the bytes of a key and of a segment's details. */
static bool widths_are_sound(const uint8_t *widths, uint32_t length, uint64_t *key_bytes, uint64_t *detail_bytes) {
    const bool of_floats = widths[WIDTH_OF_KEYS] == FLOAT_WIDTH;
    bool is_sound = !of_floats || length == 1;
    for (uint32_t i = 0; i < widths_per_group(length); i++) {
        is_sound &= of_floats ? !widths[i] || widths[i] == FLOAT_WIDTH : widths[i] <= WIDEST_INTEGERS;
        *(i == WIDTH_OF_KEYS ? key_bytes : detail_bytes) += widths[i] * (i && i < WIDTH_OF_WAVES ? length : 1);
    }
    return is_sound;
}

static bool frames_are_sound(const bundle *of, int64_t limit) {
    const uint32_t length = of->segment_length;
    if (of->size < sizeof *of || length < 1 || length > LONGEST_SEGMENT || !of->count || !of->interval_count ||
        of->interval_count > INT32_MAX || of->segment_count != (of->interval_count - 1) / length + 1 ||
        !of->key_bytes || !isfinite(of->start) || !(of->rate >= 0 && isfinite(of->rate)))
        return false;
    const bundle_parts parts = parts_of_bundle(of);
    if (parts.details > of->size || parts.end > of->size) return false;

    const uint8_t *widths = (const uint8_t *)of + parts.widths;
    uint64_t key_bytes = 0, detail_bytes = 0;
    bool is_sound = true;
    for (uint32_t i = 0; i < of->count; i++, widths += widths_per_group(length))
        is_sound &= places_are_sound(groups_of(of)[i].places, GROUP_SIZE, limit) &&
                    widths_are_sound(widths, length, &key_bytes, &detail_bytes);
    const float *times = (const float *)((const char *)of + parts.times);
    for (uint32_t i = 0; of->kind == BUNDLE_UNEVEN && i < of->interval_count; i++) is_sound &= times[i] <= times[i + 1];
    return is_sound && key_bytes == of->key_bytes && detail_bytes == of->detail_bytes;
}

static bool bundles_are_sound(const skel_clip *clip, int64_t page) {
    const bundle_run run = bundles_of_page(clip, page);
    for (const bundle *each = run.first; each != run.end; each = next_bundle(each)) {
        const size_t room = (size_t)((const char *)run.end - (const char *)each);
        if (room < CONSTANTS_HEADER || each->size > room || each->size % 4 || each->kind > BUNDLE_UNEVEN) return false;
        const int64_t limit = places_within(each, each->of_tracks ? clip->track_count : clip->joint_count);
        if (each->kind != BUNDLE_CONSTANTS
                ? page < 0 || !frames_are_sound(each, limit)
                : each->size < CONSTANTS_HEADER + each->count * (sizeof(float) + sizeof(uint16_t)) ||
                      !places_are_sound(constant_places_of(each), each->count, limit))
            return false;
    }
    return true;
}

static bool pages_are_sound(span_limits *within, const skel_clip *clip) {
    if (!clip->pages.count || !CLAIM(within, clip_page, clip->pages) || !claim(within, &clip->bundles, 1, 4))
        return false;
    const clip_page *pages = ITEMS(clip_page, clip->pages);
    for (uint32_t i = 0; i < clip->pages.count; i++)
        if (pages[i].offset % 4 || pages[i].offset > clip->bundles.count || !(pages[i].start <= clip->duration) ||
            (i ? pages[i].offset < pages[i - 1].offset || !(pages[i].start > pages[i - 1].start) : pages->start != 0))
            return false;
    if (clip->bundles.count % 4) return false;
    for (int64_t page = -1; page < clip->pages.count; page++)
        if (!bundles_are_sound(clip, page)) return false;
    return true;
}

static bool marks_are_sound(span_limits *within, const skel_clip *clip, skel_mark_kind kind) {
    const span *marks = &clip->notes.marks[kind];
    if (!CLAIM(within, stored_mark, *marks)) return false;
    float earliest = 0;
    for (uint32_t i = 0; i < marks->count; i++) {
        const stored_mark *each = &ITEMS(stored_mark, *marks)[i];
        if (!(each->from >= earliest && each->from <= clip->duration && each->to >= 0 && each->to <= clip->duration) ||
            each->name >= clip->notes.names.count)
            return false;
        earliest = each->from;
    }
    return true;
}

static bool notes_are_sound(span_limits *within, const skel_clip *clip) {
    const clip_notes *notes = &clip->notes;
    if (notes->root_joint > clip->joint_count || !isfinite(notes->treadmill[0] + notes->treadmill[1]) ||
        !(isfinite(notes->frame_rate) && notes->frame_rate >= 0) ||
        !(notes->names.count ? claim_string(within, &notes->names) : notes->names.offset == 0) ||
        !CLAIM(within, stored_curve, notes->curves) || !CLAIM(within, skel_curve_key, notes->curve_keys))
        return false;
    for (int kind = 0; kind < SKEL_MARK_KIND_COUNT; kind++)
        if (!marks_are_sound(within, clip, (skel_mark_kind)kind)) return false;
    for (uint32_t i = 0; i < notes->curves.count; i++) {
        const stored_curve *each = &ITEMS(stored_curve, notes->curves)[i];
        if (each->name >= notes->names.count || !each->count ||
            (uint64_t)each->first + each->count > notes->curve_keys.count)
            return false;
    }
    return true;
}

bool skel_clip_is_sound(span_limits *within, const span *holder, const skel_skeleton *skeleton) {
    if (holder->count < sizeof(skel_clip) || !claim(within, holder, 1, _Alignof(uint64_t))) return false;
    const skel_clip *clip = span_items(holder);
    span_limits own = {(const char *)clip + holder->count, holder->count};
    if (clip->size != holder->count || !skel_clip_fits(clip, skeleton) || clip->track_count != skeleton->tracks.count ||
        !is_plane_count(clip->plane_count) || !isfinite(clip->start) || !isfinite(clip->duration) ||
        clip->duration < 0 || clip->skeleton != (const char *)skeleton - (const char *)clip)
        return false;
    return claim_string(&own, &clip->name) && notes_are_sound(&own, clip) && pages_are_sound(&own, clip);
}
