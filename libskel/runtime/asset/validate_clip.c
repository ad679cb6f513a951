#include "asset/validate.h"
#include "clip/interpolation.h"
#include "clip/packed.h"

static bool timeline_is_sound(territory *within, const timeline *line, float duration) {
    if (!CLAIM(within, float, line->times) || !CLAIM(within, uint32_t, line->cells)) return false;
    const uint32_t count = line->times.count;
    if (!count) return true;
    const float *times = ITEMS(float, line->times);
    if (count < 2 || line->cells.count < 2 || times[0] != 0 || times[count - 1] != duration) return false;

    bool is_sound = true;
    for (uint32_t i = 1; i < count; i++) is_sound &= times[i - 1] <= times[i] && !signbit(times[i]);
    const uint32_t *cells = ITEMS(uint32_t, line->cells);
    for (uint32_t i = 1; i < line->cells.count; i++) is_sound &= cells[i - 1] <= cells[i];
    return is_sound && cells[line->cells.count - 1] <= count - 2;
}

static bool fields_are_sound(const stream *part, uint32_t values) {
    const uint16_t *starts = ITEMS(uint16_t, part->keys);
    for (uint32_t i = 0; i < values; i++)
        if ((uint32_t)(starts[i + 1] % FIELD_STARTS - starts[i] % FIELD_STARTS) > MOST_FIELD_BITS) return false;
    return (starts[values] + 7) / 8 == part->frame_bytes;
}

static bool stream_is_sound(territory *within, const skel_clip *clip, const stream *part, uint32_t size,
                            uint32_t frame_count) {
    if (!part->lanes) return true;
    if (!frame_count || part->lane_count != count_bits(part->lanes) || part->run_shift > 31) return false;
    const uint32_t values = size * part->lane_count;
    const uint64_t runs = ((frame_count - 2) >> part->run_shift) + 1, frames = frame_count + runs - 1;
    if (part->ranges.count < runs * (values + part->lane_count) || !CLAIM(within, float, part->ranges)) return false;
    const bool is_packed = part->width == KEY_PACKED;
    if (part->width > KEY_PACKED || (is_packed ? !clip->has_packed_keys : part->frame_bytes != values << part->width))
        return false;
    return part->keys.count >= frame_offset(part->width, values, 0, 0) + frames * part->frame_bytes &&
           claim(within, &part->keys, 1, is_packed ? sizeof(uint16_t) : (size_t)1 << part->width) &&
           (!is_packed || fields_are_sound(part, values));
}

static bool is_same_array(const span *a, const span *b) {
    return a->count == b->count && (int64_t)a->offset - b->offset == (const char *)b - (const char *)a;
}

static bool block_is_sound(territory *within, const skel_clip *clip, const clip_block *block, bool of_tracks,
                           const timeline **last) {
    const timeline *line = &block->timeline;
    const bool is_shared =
        *last && is_same_array(&line->times, &(*last)->times) && is_same_array(&line->cells, &(*last)->cells);
    if (!is_shared && !timeline_is_sound(within, line, clip->duration)) return false;
    /* Sampling keeps its frame while the times stay at one address, so the same address must mean the same count. */
    if (!is_shared && *last && span_items(&line->times) == span_items(&(*last)->times)) return false;
    if (line->times.count) *last = line;
    for (int part = 0; part < STREAM_COUNT; part++) {
        const stream *each = &block->streams[part];
        const bool is_played = of_tracks ? part == 0 : stream_first_plane(part) < clip->plane_count;
        if (each->lanes && !is_played) return false;
        if (!stream_is_sound(within, clip, each, of_tracks ? 1 : stream_size(part), block->timeline.times.count))
            return false;
    }
    return true;
}

static bool marks_are_sound(territory *within, const skel_clip *clip, skel_mark_kind kind) {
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

static bool notes_are_sound(territory *within, const skel_clip *clip) {
    const clip_notes *notes = &clip->notes;
    if (notes->root_joint > clip->joint_count || !isfinite(notes->treadmill[0] + notes->treadmill[1]) ||
        !(isfinite(notes->frame_rate) && notes->frame_rate >= 0) ||
        !(notes->names.count ? claim_string(within, &notes->names) : notes->names.offset == 0) ||
        !CLAIM(within, stored_curve, notes->curves) || !CLAIM(within, skel_curve_key, notes->curve_keys))
        return false;
    for (int kind = 0; kind < SKEL_MARK_KINDS; kind++)
        if (!marks_are_sound(within, clip, (skel_mark_kind)kind)) return false;
    for (uint32_t i = 0; i < notes->curves.count; i++) {
        const stored_curve *each = &ITEMS(stored_curve, notes->curves)[i];
        if (each->name >= notes->names.count || !each->count ||
            (uint64_t)each->first + each->count > notes->curve_keys.count)
            return false;
    }
    return true;
}

bool skel_clip_is_sound(territory *within, const span *holder, const skel_skeleton *skeleton) {
    if (holder->count < sizeof(skel_clip) || !claim(within, holder, 1, _Alignof(uint64_t))) return false;
    const skel_clip *clip = span_items(holder);
    territory own = {(const char *)clip + holder->count, holder->count};
    if (clip->size != holder->count || !skel_clip_fits(clip, skeleton) || clip->track_count != skeleton->tracks.count ||
        !is_plane_count(clip->plane_count) || !isfinite(clip->start) || !isfinite(clip->duration) ||
        clip->duration < 0 ||
        !(clip->ticks_per_second >= 0 && clip->duration * clip->ticks_per_second < (float)(1 << TICK_BITS)))
        return false;

    const uint32_t joint_blocks = blocks_for(clip->joint_count), track_blocks = blocks_for(clip->track_count);
    if (!claim_string(&own, &clip->name) || !notes_are_sound(&own, clip) ||
        !CLAIM_EXACTLY(&own, clip_block, clip->blocks, joint_blocks + track_blocks) ||
        !CLAIM_EXACTLY(&own, plane, clip->constants, (uint64_t)joint_blocks * clip->plane_count + track_blocks))
        return false;
    const timeline *last = NULL;
    for (uint32_t i = 0; i < clip->blocks.count; i++)
        if (!block_is_sound(&own, clip, &ITEMS(clip_block, clip->blocks)[i], i >= joint_blocks, &last)) return false;
    return true;
}
