/* Builds a graph's parameters and layers, and what its nodes have in common. */
#include "graph/build.h"

#include "clip/derived.h"

#include <stdlib.h>

static const node_kind *const kinds[SKEL_GRAPH_KIND_COUNT] = {
    [SKEL_GRAPH_CLIP] = &skel_clip_node,       [SKEL_GRAPH_BLEND] = &skel_blend_node,
    [SKEL_GRAPH_VELOCITY] = &skel_blend_node,  [SKEL_GRAPH_MIX] = &skel_mix_node,
    [SKEL_GRAPH_MACHINE] = &skel_machine_node, [SKEL_GRAPH_POSE] = &skel_pose_node,
    [SKEL_GRAPH_WARP] = &skel_warp_node,       [SKEL_GRAPH_MATCH] = &skel_match_node,
};

enum { MOST_STATE = 1 << 22, MOST_TASKS = 1 << 16 };

static bool check_needs(builder *with, needs of) {
    return (of.state_size <= MOST_STATE && of.tasks <= MOST_TASKS) ||
           skel_fail(with->error, SKEL_ERROR_LIMIT, with->path,
                     "%s: too much could play at once; each machine within another multiplies it by four", with->place);
}

const node *skel_build_node(builder *with, const skel_graph_node *plan, bool plays_once) {
    if ((unsigned)plan->kind >= SKEL_GRAPH_KIND_COUNT || with->depth == DEEPEST_NODE) {
        skel_build_fail(with,
                        with->depth == DEEPEST_NODE ? "nodes are nested too deeply" : "the node is of no known kind");
        return NULL;
    }
    const bool outer = with->plays_once, is_empty = plan->kind == SKEL_GRAPH_CLIP && !plan->clip;
    with->plays_once = plays_once;
    with->is_mirrored ^= plan->is_mirrored;
    with->depth++;
    const node *built = kinds[is_empty ? SKEL_GRAPH_POSE : plan->kind]->build(with, plan);
    with->depth--;
    with->is_mirrored ^= plan->is_mirrored;
    with->plays_once = outer;
    return built && check_needs(with, built->needs) ? built : NULL;
}

bool skel_build_has_children(builder *with, const skel_graph_node *plan, const char *what) {
    if (plan->child_count < 1 || plan->child_count > MOST_CHILDREN)
        return skel_build_fail(with, "a %s needs 1 to %d parts, and has %d", what, MOST_CHILDREN, plan->child_count);
    return skel_build_spend(with, 16 * (int64_t)plan->child_count *
                                      (plan->child_count + (int64_t)abs(plan->transition_count)));
}

bool skel_build_parameter(builder *with, const char *name, bool is_pose, int32_t *out) {
    const skel_graph *graph = with->graph;
    nearest_name nearest = {.wanted = name ? name : ""};
    if (!skel_build_spend(with, graph->parameter_count)) return false;
    if ((*out = skel_graph_find_parameter(graph, nearest.wanted)) != SKEL_NONE)
        return (graph->parameters[*out].kind == SKEL_PARAMETER_POSE) == is_pose ||
               skel_build_fail(with, "the parameter \"%s\" is %s pose", name, is_pose ? "no" : "a");
    for (int i = 0; i < graph->parameter_count; i++) nearest_offer(&nearest, graph->parameters[i].name);
    return skel_build_fail_to_find(with, "parameter", &nearest);
}

bool skel_build_numbers(builder *with, const char *const *names, int count, int32_t *out) {
    for (int i = 0; i < count; i++) {
        out[i] = SKEL_NONE;
        if (names[i] && !skel_build_parameter(with, names[i], false, &out[i])) return false;
    }
    return true;
}

static int find_joint(const skel_skeleton *skeleton, const char *name) {
    for (int joint = 0; joint < skel_skeleton_joint_count(skeleton); joint++)
        if (strcmp(skel_skeleton_node(skeleton, joint).name, name) == 0) return joint;
    return SKEL_NONE;
}

static bool fail_to_find_joint(builder *with, const char *what, const char *name) {
    nearest_name nearest = {.wanted = name};
    for (int joint = 0; joint < skel_skeleton_joint_count(with->graph->skeleton); joint++)
        nearest_offer(&nearest, skel_skeleton_node(with->graph->skeleton, joint).name);
    return skel_build_fail_to_find(with, what, &nearest);
}

bool skel_build_joint(builder *with, const char *name, int32_t *out) {
    if (!name) name = "";
    return skel_build_spend(with, 8 * (int64_t)with->graph->skeleton->joint_count) &&
           ((*out = find_joint(with->graph->skeleton, name)) != SKEL_NONE || fail_to_find_joint(with, "joint", name));
}

bool skel_build_factor(builder *with, skel_factor plan, factor *out) {
    *out = (factor){plan.value == 0 ? 1 : plan.value, SKEL_NONE};
    if (!isfinite(plan.value)) return skel_build_fail(with, "a speed or a weight is not finite");
    return !plan.parameter || skel_build_parameter(with, plan.parameter, false, &out->parameter);
}

bool skel_build_repeat(builder *with, const skel_graph_node *plan, skel_repeat *out) {
    *out = with->plays_once ? SKEL_REPEAT_ONCE : plan->repeat;
    return (unsigned)plan->repeat <= SKEL_REPEAT_PING_PONG || skel_build_fail(with, "the repeat is of no known kind");
}

/* ---- Clips ---- */

static const skel_clip *find_clip(builder *with, const char *name) {
    const int given = with->options->clip_count, count = given + skel_asset_clip_count(with->asset);
    nearest_name nearest = {.wanted = name ? name : ""};
    if (!skel_build_spend(with, 4 * (int64_t)count)) return NULL;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < count; i++) {
            const skel_clip *clip = i < given ? with->options->clips[i] : skel_asset_clip(with->asset, i - given);
            if (pass) nearest_offer(&nearest, skel_clip_name(clip));
            if (pass || strcmp(skel_clip_name(clip), nearest.wanted) != 0) continue;
            if (skel_clip_fits(clip, with->graph->skeleton))
                return with->is_mirrored ? skel_build_mirrored(with, clip) : clip;
            skel_build_fail(with, "clip \"%s\" is for another skeleton", name);
            return NULL;
        }
    }
    skel_build_fail_to_find(with, "clip", &nearest);
    return NULL;
}

static const skel_clip *made_additive(builder *with, const skel_clip *clip) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    const skel_clip *reference = with->layer_plan->reference ? find_clip(with, with->layer_plan->reference) : clip;
    if (!reference || !skel_build_spend(with, 64 * ((int64_t)skeleton->joint_count + skeleton->tracks.count)))
        return NULL;
    skel_pose_reset(with->poses[0], skeleton);
    skel_clip_sample(reference, 0, with->poses[0]);
    return skel_clip_create_additive(clip, skel_clip_name(clip), skeleton, with->poses[0], &with->graph->allocator,
                                     with->error);
}

bool skel_build_clip(builder *with, const char *name, unsigned root_parts, bool wants_steady, graph_clip *out) {
    skel_graph *graph = with->graph;
    used_clip *used = BUILD_NEW(with, used_clip, 1);
    const skel_clip *clip = used ? find_clip(with, name) : NULL;
    const bool is_made = clip && with->layer_plan->is_additive && !skel_clip_is_additive(clip);
    if (is_made) clip = made_additive(with, clip);
    if (!clip) return false;
    *used = (used_clip){clip, is_made, graph->clips};
    graph->clips = used;

    *out = skel_graph_clip(clip);
    if (!out->is_additive) return skel_build_path(with, clip, root_parts, wants_steady, &out->path);
    return !is_made || (root_parts & SKEL_ROOT_NOTHING) ||
           skel_build_path(with, as_derived(clip)->source, 0, false, &out->path);
}

/* ---- Layers ---- */

static bool add_branch(builder *with, const skel_branch *branch, skel_mask *mask) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    const char *name = branch->name ? branch->name : "";
    if (!skel_build_spend(with, 8 * ((int64_t)skeleton->nodes.count + skeleton->tracks.count))) return false;
    const int joint = find_joint(skeleton, name);
    if (joint != SKEL_NONE) {
        skel_mask_set_branch(mask, skeleton, joint, branch->weight);
        return true;
    }
    const int track = skel_skeleton_find_track(skeleton, name);
    if (track == SKEL_NONE) return fail_to_find_joint(with, "joint or track", name);
    skel_mask_set_track(mask, track, branch->weight);
    return true;
}

static bool build_mask(builder *with, const skel_graph_layer *plan, model_mask *out) {
    const skel_skeleton *skeleton = with->graph->skeleton;
    int32_t *rises = BUILD_NEW(with, int32_t, skeleton->joint_count);
    if (!rises || !skel_build_spend(with, 4 * (int64_t)skeleton->tracks.count)) return false;
    skel_mask *mask = skel_mask_create(skeleton, 0, &with->graph->allocator);
    if (!mask) return skel_fail(with->error, SKEL_ERROR_MEMORY, NULL, "out of memory");
    *out = (model_mask){mask, rises, 0};
    const size_t outer = skel_build_enter(with, ".mask");
    for (int i = 0; i < plan->branch_count; i++)
        if (!add_branch(with, &plan->mask[i], mask)) return false;
    build_leave(with, outer);
    for (int joint = 0; joint < skel_skeleton_joint_count(skeleton); joint++) {
        const int parent = parent_of(skeleton, joint);
        if (parent != SKEL_NONE && mask->joints[joint] > mask->joints[parent]) rises[out->rise_count++] = joint;
    }
    return true;
}

static bool build_layers(builder *with, const skel_graph_plan *plan) {
    graph_layer *layers = BUILD_NEW(with, graph_layer, plan->layer_count);
    needs all = {0};
    if (!(with->graph->layers = layers)) return false;
    for (int i = 0; i < plan->layer_count; i++) {
        const skel_graph_layer *each = with->layer_plan = &plan->layers[i];
        graph_layer *layer = with->layer = &layers[with->graph->layer_count++];
        const size_t outer = skel_build_enter(with, ".layers[%d]", i);
        layer->is_in_model_space = each->is_in_model_space && each->mask;
        if ((each->name && !(layer->name = skel_build_text(with, each->name))) ||
            !skel_build_factor(with, each->weight, &layer->weight) ||
            (each->mask && !build_mask(with, each, &layer->mask)) ||
            !(layer->node = skel_build_node(with, &each->node, false)))
            return false;
        needs_add(&all, layer->node->needs);
        if (!check_needs(with, all)) return false;
        build_leave(with, outer);
    }
    return true;
}

static bool build_parameters(builder *with, const skel_graph_plan *plan) {
    skel_graph *graph = with->graph;
    skel_parameter *parameters = BUILD_NEW(with, skel_parameter, plan->parameter_count);
    if (!(graph->parameters = parameters)) return false;
    const size_t outer = skel_build_enter(with, ".parameters");
    for (int i = 0; i < plan->parameter_count; i++, graph->parameter_count++) {
        skel_parameter *each = memcpy(&parameters[i], &plan->parameters[i], sizeof *each);
        const char *name = each->name ? each->name : "";
        if (!*name || name[name_length(name)] || name_length(name) > LONGEST_PARAMETER)
            return skel_build_fail(with, "the name \"%s\" is not 1 to %d letters, digits and underscores", name,
                                   LONGEST_PARAMETER);
        if (skel_graph_find_parameter(graph, name) != SKEL_NONE)
            return skel_build_fail(with, "two are named \"%s\"", name);
        if ((unsigned)each->kind > SKEL_PARAMETER_POSE || !isfinite(each->value) ||
            !(each->smooth_seconds >= 0 && each->smooth_seconds <= FLT_MAX))
            return skel_build_fail(with, "\"%s\" has a kind, a value or a smoothing that cannot be", name);
        if (each->kind != SKEL_PARAMETER_NUMBER) each->value = each->smooth_seconds = 0;
        if (!skel_build_spend(with, 8 * (int64_t)i) || !(each->name = skel_build_text(with, name))) return false;
    }
    build_leave(with, outer);
    return true;
}

skel_graph *skel_build_end(builder *with, const skel_graph_plan *plan) {
    const bool is_built = plan && build_parameters(with, plan) && build_layers(with, plan);
    for (int i = 0; i < 2; i++) skel_pose_free(with->poses[i]);
    if (is_built) return with->graph;
    skel_graph_free(with->graph);
    return NULL;
}

skel_graph *skel_graph_create(const skel_asset *asset, const skel_graph_plan *plan, const skel_graph_options *options,
                              skel_error *error) {
    const skel_graph_options chosen = options ? *options : (skel_graph_options){0};
    builder with;
    return skel_build_end(&with, skel_build_begin(&with, asset, &chosen, NULL, error) ? plan : NULL);
}
