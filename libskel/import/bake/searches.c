#include "bake/searches.h"

#include "bake/bake.h"
#include "codec/decode.h"
#include "graph/stored.h"

typedef struct reading_sampler {
    exact_sampler sampler;
    pose_reader reader;
} reading_sampler;

static void decode_pose(exact_sampler *self, const skel_clip *clip, float seconds, skel_pose *out) {
    pose_reader *reader = &((reading_sampler *)self)->reader;
    if (reader->clip != clip) reader->clip = clip, reader->page = -1;
    read_pose(reader, seconds);
    for (uint32_t joint = 0; joint < clip->joint_count; joint++) {
        const skel_transform local = read_joint(reader, joint);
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
    const asset_block *block = write_block(out, align_up(NEW_RAW(ld, char, draft_size + ALIGNMENT)), draft_size);
    const skel_asset draft = {.block = block, .allocator = ld->options.allocator};

    const rest_pose rest = rest_pose_of(&block->skeleton);
    reading_sampler exact = {{decode_pose}, pose_reader_of(ld, &rest, NULL)};
    skel_error error;
    void **held = load_defer(ld, free_graph);
    const skel_graph *graph = *held = skel_graph_measure(&draft, &exact.sampler, &error);
    if (!graph) load_fail_with(ld, ld->path, &error);
    const size_t size = skel_graph_write_searches(graph, NULL);
    load_suspend_scratch(ld, begun);
    void *bytes = NEW_RAW(ld, char, size);
    skel_graph_write_searches(graph, bytes);
    load_end_scratch(ld, begun, NULL, 0);
    blob_link_block(out, &empty->bytes, bytes, size);
}
