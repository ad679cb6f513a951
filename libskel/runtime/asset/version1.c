/* Converts a file of format version 1. Nothing else knows that version.
 *
 * Its header and its clips' headers were shorter, and a track named the byte of its property. Spans are relative, so
 * everything else can stay as it is, further along:
 *
 *     new header | new table of clips | for each clip: new header, old clip | the old file
 *
 * Only what is read or written here is checked here. The result is validated as any file is. */
#include "asset/checksum.h"
#include "asset/open.h"
#include "asset/validate.h"
#include "failure.h"

enum { OLD_HEADER = offsetof(asset_block, strides), OLD_CLIP_HEADER = offsetof(skel_clip, notes) };

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void move_span(span *array, size_t distance) {
    if (array->count) array->offset = (int32_t)((uint32_t)array->offset + (uint32_t)distance);
}

static span span_to(const span *field, const void *items, size_t count) {
    return (span){count ? (int32_t)((const char *)items - (const char *)field) : 0, (uint32_t)count};
}

static bool can_convert(const asset_block *old) {
    territory within = {(const char *)old + old->size, old->size};
    if (!CLAIM(&within, span, old->clips) || !CLAIM(&within, stored_track, old->skeleton.tracks)) return false;
    for (uint32_t i = 0; i < old->clips.count; i++) {
        const span *bytes = &ITEMS(span, old->clips)[i];
        if (bytes->count < OLD_CLIP_HEADER || !claim(&within, bytes, 1, 1)) return false;
    }
    return true;
}

static size_t converted_size(const span *old_clip) {
    return aligned(sizeof(skel_clip)) + old_clip->count;
}

static void convert_clip(const span *old, skel_clip *clip) {
    const size_t distance = aligned(sizeof *clip);
    memcpy(clip, span_items(old), OLD_CLIP_HEADER);
    memcpy((char *)clip + distance, span_items(old), old->count);
    clip->size += (uint32_t)distance;
    move_span(&clip->name, distance);
    move_span(&clip->blocks, distance);
    move_span(&clip->constants, distance);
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
        const span *old_clip = &ITEMS(span, old->clips)[i];
        convert_clip(old_clip, (skel_clip *)next);
        clips[i] = span_to(&clips[i], next, converted_size(old_clip));
        next += aligned(converted_size(old_clip));
    }
    block->checksum = block_checksum(block);
}

static skel_asset *converted(const asset_block *old, const char *path, const skel_allocator *allocator,
                             skel_error *error) {
    if (!can_convert(old)) {
        skel_fail(error, SKEL_ERROR_DATA, path, "the file has a broken table of contents");
        return NULL;
    }
    uint64_t distance = aligned(sizeof *old + old->clips.count * sizeof(span));
    for (uint32_t i = 0; i < old->clips.count; i++) distance += aligned(converted_size(&ITEMS(span, old->clips)[i]));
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
