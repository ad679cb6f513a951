/* Turns a baked clip's frames back into channels with linear keys, or lists them as keys. */
#include "baked/baked.h"

#include "bake/decode.h"
#include "evaluate/stack.h"

#include <math.h>

typedef struct decoding {
    load *ld;
    const skel_clip *baked;
    bool is_mirrored;
    doc_clip clip;
} decoding;

/* Adds a channel for one value of a lane, unless it just stays at rest. */
static void add_channel(decoding *work, uint32_t lane_index, int value, int part, const doc_value *target) {
    const clip_block *block = moving_block(work->baked, lane_index);
    const bool moves = block && block->streams[part].lanes >> lane_index % LANES & 1;
    const uint32_t count = moves ? block->timeline.times.count : 1;
    curve keys = curve_create(work->ld, count, target->count, false);
    for (uint32_t frame = 0; frame < count; frame++) {
        const uint32_t is_last = frame > 0 && frame + 1 == count;
        skel_transform transform = decode_lane(work->baked, lane_index, frame - is_last, is_last);
        if (work->is_mirrored) transform_mirror(&transform);
        float numbers[MOST_BAKED_NUMBERS];
        baked_numbers(&transform, value, numbers);
        for (uint32_t i = 0; i < target->count; i++)
            if (!isfinite(keys.values[(size_t)frame * target->count + i] = numbers[i]))
                load_fail(work->ld, SKEL_ERROR_DATA, work->clip.place, "clip \"%s\" has a number that is not finite",
                          work->clip.name);
        keys.times[frame] = moves ? ITEMS(float, block->timeline.times)[frame] : 0;
    }
    load_tick(work->ld, 100 * (size_t)count);
    if (!moves && memcmp(keys.values, target->numbers, target->count * sizeof(float)) == 0) return;

    ((doc_value *)target)->is_driven = true;
    const doc_channel *channel =
        load_copy(work->ld, &(doc_channel){target, 0, keys, work->clip.place}, 1, sizeof *channel);
    LIST_ADD(work->ld, work->clip.channels, channel);
}

void add_baked_clips(load *ld, const skel_asset *asset, document *doc) {
    for (int i = 0; i < skel_asset_clip_count(asset); i++) {
        const skel_clip *baked = skel_asset_clip(asset, i);
        decoding work = {ld,
                         baked,
                         skel_asset_is_left_handed(asset),
                         {.name = skel_clip_name(baked),
                          .origin = baked->start,
                          .end = baked->duration,
                          .baked = baked,
                          .notes = baked_notes(ld, asset, baked),
                          .place = {doc->path, 0}}};
        if (!(fabsf(baked->start) + baked->duration < 2e9f))
            load_fail(ld, SKEL_ERROR_DATA, work.clip.place, "clip \"%s\" starts or ends too far from 0",
                      work.clip.name);
        for (uint32_t joint = 0; joint < baked->joint_count; joint++)
            for (int value = 0; value < BAKED_VALUE_COUNT; value++)
                add_channel(&work, joint, value, baked_parts[value], doc->nodes.items[joint].stack->values[value]);
        for (uint32_t track = 0; track < baked->track_count; track++)
            add_channel(&work, lane_of_track(baked, track), BAKED_TRANSLATION, 0, doc->tracks.items[track].value);
        LIST_ADD(ld, doc->clips, work.clip);
    }
}

/* The joints of a block share their frames, so two frames at one time are a jump only for those that change there. */
static bool jumps_after(const skel_clip *clip, uint32_t joint, uint32_t frame) {
    const skel_transform before = decode_lane(clip, joint, frame, 0), after = decode_lane(clip, joint, frame, 1);
    for (int i = 0; i < PLANES_SHEARED; i++)
        if (((const float *)&before)[i] != ((const float *)&after)[i]) return true;
    return false;
}

void report_baked_keys(load *ld, const skel_asset *asset) {
    LIST(float) times = {0}, jumps = {0};
    for (int i = 0; ld->options.keyed && i < skel_asset_clip_count(asset); i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        for (uint32_t joint = 0; joint < clip->joint_count; joint++, times.count = jumps.count = 0) {
            const clip_block *block = moving_block(clip, joint);
            if (!block) continue;
            const float *frames = ITEMS(float, block->timeline.times);
            for (uint32_t frame = 0; frame < block->timeline.times.count; frame++) {
                if (!frame || frames[frame] > frames[frame - 1])
                    LIST_ADD(ld, times, frames[frame]);
                else if (jumps_after(clip, joint, frame - 1) &&
                         (!jumps.count || jumps.items[jumps.count - 1] < frames[frame]))
                    LIST_ADD(ld, jumps, frames[frame]);
            }
            load_tick(ld, block->timeline.times.count);
            ld->options.keyed(ld->options.user, &(skel_keys){i, (int)joint, times.items, (int)times.count, NULL, 0,
                                                             jumps.items, (int)jumps.count});
        }
    }
}
