#include "codec/decode.h"

#define SKEL_PLAIN_WIDE
#include "kernels/sample.h"

pose_reader pose_reader_of(load *ld, const rest_pose *rest, const skel_clip *clip) {
    return (pose_reader){.rest = *rest,
                         .clip = clip,
                         .numbers = {.blocks = NEW_RAW(ld, pose_block, blocks_for(rest->joint_count)),
                                     .tracks = NEW_RAW(ld, plane, blocks_for(rest->track_count)),
                                     .joint_count = rest->joint_count,
                                     .track_count = rest->track_count},
                         .page = -1};
}

void pose_reader_release(load *ld, pose_reader *self) {
    RELEASE(ld, self->numbers.blocks, blocks_for(self->rest.joint_count));
    RELEASE(ld, self->numbers.tracks, blocks_for(self->rest.track_count));
}

void reader_open(pose_reader *self, bundle_run shared, bundle_run page, uint32_t plane_count) {
    const rest_pose *rest = &self->rest;
    self->numbers.plane_count = plane_count;
    self->bundles = page;
    for (size_t i = 0; i < blocks_for(rest->joint_count); i++)
        begin_block(rest->planes + i * rest->plane_count, rest->plane_count, plane_count, self->numbers.blocks[i]);
    begin_tracks(rest->tracks, rest->track_count, &self->numbers);
    const bundle_run runs[] = {shared, page};
    for (int i = 0; i < 2; i++)
        for (const bundle *each = runs[i].first; each != runs[i].end; each = next_bundle(each))
            if (each->kind == BUNDLE_CONSTANTS) sample_constants(each, &self->numbers);
}

void read_bundle(pose_reader *self, const bundle *from, interval_point at) {
    sample_frames(from, at, &self->numbers);
}

void read_page(pose_reader *self, float seconds) {
    for (const bundle *each = self->bundles.first; each != self->bundles.end; each = next_bundle(each))
        if (each->kind != BUNDLE_CONSTANTS) read_bundle(self, each, interval_at(each, seconds));
}

void read_pose(pose_reader *self, float seconds) {
    const skel_clip *clip = self->clip;
    seconds = held_up_to(seconds, clip->duration);
    const uint32_t page = page_at(clip, seconds);
    if (page != self->page)
        reader_open(self, bundles_of_page(clip, -1), bundles_of_page(clip, page), clip->plane_count);
    self->page = page;
    read_page(self, seconds);
}

skel_transform read_joint(const pose_reader *self, uint32_t index) {
    const skel_pose *from = &self->numbers;
    skel_transform result = rest_of_lane(&self->rest, index);
    if (index >= from->joint_count) {
        result.translation[0] = ((const float *)from->tracks)[index - from->joint_count];
        return result;
    }
    const skel_transform numbers =
        transform_in_planes((const plane *)from->blocks, PLANES_SHEARED, from->plane_count, (int)index);
    return transform_of_numbers(result.rotation, (const float *)&numbers);
}

size_t clip_frame_count(const skel_clip *clip) {
    size_t count = 0;
    for (uint32_t page = 0; page < clip->pages.count; page++) {
        const bundle_run run = bundles_of_page(clip, page);
        size_t most = 0;
        for (const bundle *each = run.first; each != run.end; each = next_bundle(each))
            if (each->kind != BUNDLE_CONSTANTS && each->interval_count >= most) most = each->interval_count + 1;
        count += most;
    }
    return count;
}
