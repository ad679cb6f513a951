/* Turns a baked clip back into channels, or lists its frames as keys. */
#include "baked/baked.h"

#include "codec/unpack.h"
#include "evaluate/breaks.h"

static void add_channel(load *ld, doc_clip *clip, const doc_value *target, uint32_t first, curve keys) {
    ((doc_value *)target)->is_driven = true;
    const doc_channel *channel = load_copy(ld, &(doc_channel){target, first, keys, clip->place}, 1, sizeof *channel);
    LIST_ADD(ld, clip->channels, channel);
}

static curve one_number_of(load *ld, const curve *from, uint32_t index) {
    const curve own = curve_create(ld, from->key_count, 1, from->handles);
    memcpy(own.times, from->times, from->key_count * sizeof *own.times);
    memcpy(own.segments, from->segments, from->key_count * sizeof *own.segments);
    for (size_t key = 0; key < from->key_count; key++) {
        own.values[key] = from->values[key * from->size + index];
        if (from->handles) own.handles[key] = from->handles[key * from->size + index];
    }
    return own;
}

static void add_joint(load *ld, doc_clip *clip, const lane_curves *from, const doc_stack *stack) {
    for (int value = 0; value < BAKED_VALUE_COUNT; value++) {
        const curve *keys = &from->parts[baked_parts[value]];
        if (keys->key_count && value != BAKED_SHEAR) add_channel(ld, clip, stack->values[value], 0, *keys);
        for (uint32_t i = 0; keys->key_count && value == BAKED_SHEAR && i < 3; i++)
            add_channel(ld, clip, stack->values[value], shear_in_matrix[i], one_number_of(ld, keys, i));
    }
}

void add_baked_clips(load *ld, const skel_asset *asset, document *doc) {
    const rest_pose rest = rest_pose_of(skel_asset_skeleton(asset));
    const uint64_t rest_hash = rest_pose_hash(&rest);
    for (int i = 0; i < skel_asset_clip_count(asset); i++) {
        const skel_clip *baked = skel_asset_clip(asset, i);
        doc_clip clip = {.name = skel_clip_name(baked),
                         .origin = baked->start,
                         .end = baked->duration,
                         .baked = baked,
                         .baked_rest = rest_hash,
                         .notes = baked_notes(ld, asset, baked),
                         .place = {doc->path, 0}};
        if (!(fabsf(baked->start) + baked->duration < 2e9f))
            load_fail(ld, SKEL_ERROR_DATA, clip.place, "clip \"%s\" starts or ends too far from 0", clip.name);
        lane_curves *curves = curves_of_clip(ld, baked, skel_asset_is_left_handed(asset), clip.place);
        for (uint32_t joint = 0; joint < baked->joint_count; joint++)
            add_joint(ld, &clip, &curves[joint], doc->nodes.items[joint].stack);
        for (uint32_t track = 0; track < baked->track_count; track++) {
            const curve *keys = &curves[baked->joint_count + track].parts[STREAM_TRANSLATION];
            if (keys->key_count) add_channel(ld, &clip, doc->tracks.items[track].value, 0, one_number_of(ld, keys, 0));
        }
        RELEASE(ld, curves, (size_t)baked->joint_count + baked->track_count);
        LIST_ADD(ld, doc->clips, clip);
    }
}

static void report_joint(load *ld, int clip, uint32_t joint, const lane_curves *curves) {
    break_list keys = {0};
    for (const curve *part = curves->parts; part < curves->parts + STREAM_COUNT; part++)
        if (part->key_count > 1) breaks_add_keys(ld, &keys, part, -1, LATEST_TIME);
    LIST(float) times = {0}, jumps = {0};
    FOR_LIST (const break_point, key, keys) {
        LIST_ADD(ld, times, key->time);
        if (key->jumps) LIST_ADD(ld, jumps, key->time);
    }
    if (times.count)
        ld->options.keyed(ld->options.user, &(skel_keys){clip, (int)joint, times.items, (int)times.count, NULL, 0,
                                                         jumps.items, (int)jumps.count});
}

void report_baked_keys(load *ld, const skel_asset *asset) {
    for (int i = 0; ld->options.keyed && i < skel_asset_clip_count(asset); i++) {
        const scratch_mark begun = load_begin_scratch(ld);
        const skel_clip *clip = skel_asset_clip(asset, i);
        const lane_curves *curves = curves_of_clip(ld, clip, false, (place){ld->path, 0});
        for (uint32_t joint = 0; joint < clip->joint_count; joint++) report_joint(ld, i, joint, &curves[joint]);
        load_end_scratch(ld, begun, NULL, 0);
    }
}
