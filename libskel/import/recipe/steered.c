/* Reads the nodes that the game steers in world space: warped clips and motion matching. */
#include "recipe/graph.h"

#include "document/sections.h"
#include "graph/stored.h"
#include "wildcards.h"

/* The parameters of a vector, any of which may be null. */
static void read_vector(field of, size_t size, const char **out) {
    if (of.json && (!json_is_array(of.json) || field_count(of) != size))
        field_fail(of, "expected the parameters for %s", size == 2 ? "[x, z]" : "[x, y, z]");
    for (size_t i = 0; of.json && i < size; i++)
        if (!json_is_null(field_item(of, i).json)) out[i] = field_text(field_item(of, i));
}

static const char *const *read_names(field list, int *count) {
    const char **names = NEW(list.ld, const char *, field_count(list));
    for (*count = 0; (size_t)*count < field_count(list); ++*count)
        names[*count] = field_text(field_item(list, (size_t)*count));
    return names;
}

void recipe_read_warps(field of, skel_graph_node *node) {
    const field list = field_member(of, "warp");
    if (!list.json) return;
    if (field_member(of, "repeat").json && node->repeat != SKEL_REPEAT_ONCE)
        field_fail(field_member(of, "repeat"), "a warped clip plays once");
    skel_warp *warps = NEW(of.ld, skel_warp, field_count(list));
    node->kind = SKEL_GRAPH_WARP;
    node->warps = warps;
    node->warp_count = (int)field_count(list);
    for (size_t i = 0; i < field_count(list); i++) {
        const field each = field_item(list, i), to = field_member(each, "to"), facing = field_member(each, "facing");
        CHECK_KEYS(each, KEYS("window", "to", "facing"));
        if (!to.json && !facing.json) field_fail(each, "there is no target: a warp has \"to\" or \"facing\"");
        warps[i].window = field_text(field_required(each, "window"));
        read_vector(to, 3, warps[i].to);
        read_vector(facing, 2, warps[i].facing);
    }
}

/* ---- Motion matching ---- */

typedef struct matched_clips {
    LIST(skel_graph_node) nodes;
    map by_pattern; /* the index of each that a wildcard has listed, by whether it is mirrored and its name */
} matched_clips;

/* A later entry takes over a clip that a wildcard has listed. */
static void add_clip(load *ld, matched_clips *all, skel_graph_node clip, bool is_one_of_many) {
    const void *scope = clip.is_mirrored ? all : NULL;
    const int32_t earlier = map_index(&all->by_pattern, scope, clip.clip);
    if (all->nodes.items && earlier != SKEL_NONE) {
        all->nodes.items[earlier] = clip;
        return;
    }
    if (is_one_of_many) map_add_index(ld, &all->by_pattern, scope, clip.clip, (int32_t)all->nodes.count);
    LIST_ADD(ld, all->nodes, clip);
}

static void add_entry(field entry, const document *model, matched_clips *all) {
    load *ld = entry.ld;
    if (!json_is_string(entry.json)) CHECK_KEYS(entry, KEYS("clip", "tags", "mirror", "loop"));
    const field named = json_is_string(entry.json) ? entry : field_required(entry, "clip");
    skel_graph_node clip = {.clip = field_text(named),
                            .is_mirrored = field_switch(field_member(entry, "mirror"), false)};
    clip.repeat = field_switch(field_member(entry, "loop"), true) ? SKEL_REPEAT_LOOP : SKEL_REPEAT_ONCE;
    clip.tags = read_names(field_member(entry, "tags"), &clip.tag_count);
    if (!strpbrk(clip.clip, "*?")) {
        add_clip(ld, all, clip, false);
        return;
    }
    const char *pattern = clip.clip;
    bool has_any = false;
    load_tick(ld, 100 * model->clips.count);
    FOR_LIST (const doc_clip, each, model->clips) {
        if (!fits_wildcards(pattern, each->name, true)) continue;
        clip.clip = each->name;
        add_clip(ld, all, clip, has_any = true);
    }
    if (!has_any) field_fail(named, "no clip's name matches \"%s\"", clip.clip);
}

static void read_settings(field of, skel_matching *out) {
    read_vector(field_member(of, "facing"), 2, out->facing);
    out->has_mirrored_copies = field_switch(field_member(of, "mirrored_copies"), false);
    out->lag_seconds = amount_in_plan(field_member(of, "lag"));
    out->slack = amount_in_plan(field_member(of, "slack"));
    out->inertia_seconds = amount_in_plan(field_member(of, "inertia"));
    out->joints = read_names(field_member(of, "joints"), &out->joint_count);
    const field weights = field_member(of, "weights");
    if (weights.json) CHECK_KEYS(weights, KEYS("pose", "path", "facing"));
    out->pose_weight = amount_in_plan(field_member(weights, "pose"));
    out->path_weight = amount_in_plan(field_member(weights, "path"));
    out->facing_weight = amount_in_plan(field_member(weights, "facing"));
}

void recipe_read_match(field of, document *model, skel_graph_node *node) {
    const field list = field_member(of, "match");
    matched_clips all = {0};
    for (size_t i = 0; i < field_count(list); i++) add_entry(field_item(list, i), model, &all);
    node->kind = SKEL_GRAPH_MATCH;
    node->children = all.nodes.items;
    node->child_count = (int)all.nodes.count;
    node->stride = amount_in_plan(field_member(of, "stride"));
    read_vector(field_required(of, "velocity"), 2, node->axes);
    read_settings(of, &node->matching);

    document_set_section(of.ld, model, section_of(SECTION_SEARCH, NULL, 0));
}
