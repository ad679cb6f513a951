/* Converts a file of format version 1. Nothing outside this folder knows that version.
 *
 * Its header was shorter, its clips had another codec, and a track named the byte of its property. Spans are relative,
 * so everything else can stay as it is, further along:
 *
 *     new header | new table of clips | new clips | the old file
 *
 * Only what is read or written here is checked here. The result is validated as any file is. */
#include "asset/checksum.h"
#include "asset/open.h"
#include "asset/version1/old_clip.h"
#include "failure.h"

#include <string.h>

enum { OLD_HEADER = offsetof(asset_block, strides) };

static uint64_t aligned(uint64_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void move_span(span *array, size_t distance) {
    if (array->count) array->offset = (int32_t)((uint32_t)array->offset + (uint32_t)distance);
}

static bool can_convert(const asset_block *old) {
    const skel_skeleton *skeleton = &old->skeleton;
    span_limits within = {(const char *)old + old->size - sizeof(plane), old->size};
    if (!CLAIM(&within, span, old->clips) || !CLAIM(&within, stored_track, skeleton->tracks) ||
        skeleton->joint_count > INT32_MAX || !is_plane_count(skeleton->plane_count) ||
        !CLAIM_EXACTLY(&within, plane, skeleton->rest,
                       (uint64_t)blocks_for(skeleton->joint_count) * skeleton->plane_count))
        return false;
    for (uint32_t i = 0; i < old->clips.count; i++)
        if (!skel_old_clip_is_sound(&within, &ITEMS(span, old->clips)[i], skeleton)) return false;
    return true;
}

static uint64_t convert_clip(const asset_block *old, uint32_t index, skel_clip *out) {
    return skel_convert_old_clip(span_items(&ITEMS(span, old->clips)[index]), &old->skeleton, out);
}

/* `block` has `distance` bytes of zeros, and then room for the old file. */
static void convert(const asset_block *old, size_t distance, asset_block *block) {
    memcpy(block, old, OLD_HEADER);
    memcpy((char *)block + distance, old, old->size);
    block->version = 2;
    block->size = (uint32_t)(distance + old->size);
    memcpy(block->strides, (const uint32_t[TABLE_KINDS]){148, 96, 684, 24, 52, 28}, sizeof block->strides);

    skel_skeleton *skeleton = &block->skeleton;
    span *const spans[] = {&block->sections, &skeleton->names, &skeleton->nodes, &skeleton->parents,
                           &skeleton->fixed, &skeleton->rest,  &skeleton->tracks};
    for (size_t i = 0; i < sizeof spans / sizeof(span *); i++) move_span(spans[i], distance);
    for (int table = 0; table < TABLE_KINDS; table++) move_span(&block->tables[table], distance);
    for (uint32_t i = 0; i < skeleton->tracks.count; i++)
        ((stored_track *)span_items(&skeleton->tracks))[i].property /= 4;

    span *clips = (span *)(block + 1);
    char *next = (char *)block + aligned(sizeof *block + old->clips.count * sizeof(span));
    block->clips = span_to(&block->clips, clips, old->clips.count);
    for (uint32_t i = 0; i < old->clips.count; i++) {
        const size_t size = (size_t)convert_clip(old, i, (skel_clip *)next);
        ((skel_clip *)next)->skeleton = (int32_t)((char *)skeleton - next);
        clips[i] = span_to(&clips[i], next, size);
        next += aligned(size);
    }
    block->checksum = block_checksum(block);
}

static skel_asset *converted(const asset_block *old, const char *path, const skel_allocator *allocator,
                             skel_error *error) {
    if (!can_convert(old)) {
        skel_fail(error, SKEL_ERROR_DATA, path, "the file has a broken table of contents or clip");
        return NULL;
    }
    uint64_t distance = aligned(sizeof *old + old->clips.count * sizeof(span));
    for (uint32_t i = 0; i < old->clips.count && distance <= INT32_MAX; i++)
        distance += aligned(convert_clip(old, i, NULL));
    if (distance + old->size > INT32_MAX) {
        skel_fail(error, SKEL_ERROR_LIMIT, path, "in the present format, the file is larger than the limit of 2 GiB");
        return NULL;
    }
    skel_asset *asset = skel_asset_allocate((size_t)distance + old->size, allocator, error);
    if (asset) convert(old, (size_t)distance, memset((void *)asset->block, 0, (size_t)distance));
    return asset;
}

skel_asset *skel_asset_from_version_1(skel_asset *asset, const char *path, skel_error *error) {
    skel_asset *result = converted(asset->block, path, &asset->allocator, error);
    skel_asset_free(asset);
    return result;
}
