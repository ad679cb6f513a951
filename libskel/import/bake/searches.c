#include "bake/searches.h"

#include "bake/decode.h"
#include "bake/frames.h"
#include "graph/stored.h"

static skel_transform decode_joint(const skel_clip *clip, uint32_t joint, float seconds) {
    const clip_block *block = moving_block(clip, joint);
    if (!block) return decode_lane(clip, joint, 0, 0);
    const float *times = ITEMS(float, block->timeline.times);
    uint32_t frame = 0;
    for (uint32_t after = block->timeline.times.count - 1; after - frame > 1;) {
        const uint32_t middle = (frame + after) / 2;
        *(times[middle] <= seconds ? &frame : &after) = middle;
    }
    const skel_transform from = decode_lane(clip, joint, frame, 0), to = decode_lane(clip, joint, frame, 1);
    const float gap = times[frame + 1] - times[frame];
    return played_between(&from, &to, gap > 0 ? (seconds - times[frame]) / gap : 0);
}

static void decode_pose(exact_sampler *self, const skel_clip *clip, float seconds, skel_pose *out) {
    (void)self;
    for (uint32_t joint = 0; joint < clip->joint_count; joint++) {
        const skel_transform local = decode_joint(clip, joint, seconds);
        skel_pose_set_joint(out, (int)joint, &local);
    }
}

static void free_graph(load *ld, void *graph) {
    (void)ld;
    skel_graph_free(graph);
}

static section *find_section(section *sections, size_t count, const char *tag) {
    for (size_t i = 0; i < count; i++)
        if (memcmp(sections[i].tag, tag, sizeof sections->tag) == 0) return &sections[i];
    return NULL;
}

/* The runtime prepares the graph, on a draft of the block, so bake and a program in C measure by the same code. */
void bake_searches(blob *out, section *sections, size_t count) {
    section *empty = find_section(sections, count, SECTION_SEARCH);
    if (!empty || !find_section(sections, count, SECTION_GRAPH)) return;
    load *ld = out->ld;
    const scratch_mark begun = load_begin_scratch(ld);
    const size_t draft_size = out->size + sizeof(plane);
    asset_block *block = blob_finish(out, align_up(NEW_RAW(ld, char, draft_size + ALIGNMENT)), draft_size);
    memcpy(block->strides, (const uint32_t[])RECORD_SIZES, sizeof block->strides);
    const skel_asset draft = {.block = block, .allocator = ld->options.allocator};

    skel_error error;
    void **held = load_defer(ld, free_graph);
    const skel_graph *graph = *held = skel_graph_measure(&draft, &(exact_sampler){decode_pose}, &error);
    if (!graph) load_fail_with(ld, ld->path, &error);
    const size_t size = skel_graph_write_searches(graph, NULL);
    load_suspend_scratch(ld, begun);
    void *bytes = NEW_RAW(ld, char, size);
    skel_graph_write_searches(graph, bytes);
    load_end_scratch(ld, begun, NULL, 0);
    blob_link_block(out, &empty->bytes, bytes, size);
}
