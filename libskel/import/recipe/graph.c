/* Turns a recipe's "graph" into a plan. The runtime checks the names in it, once the asset is there. */
#include "recipe/graph.h"

#include "asset/layout.h"
#include "document/sections.h"
#include "graph/stored.h"

enum { DEEPEST_NODE = 64 };

static const float default_fade_seconds = 0.2f;

/* The keys that a node has for what it is to its parent, and for how its clips play. */
static const char *const no_keys[] = {NULL};
static const char *const state_keys[] = {"then", "fade", "inertial", NULL};
static const char *const mixed_keys[] = {"weight", NULL};
static const char *const layer_keys[] = {"name", "weight", "mask", "space", "additive", NULL};
static const char *const playing_keys[] = {"speed", "repeat", "root", NULL};

/* ---- Values ---- */

static skel_factor factor_of(field of) {
    if (!of.json) return (skel_factor){0};
    if (json_is_string(of.json)) return (skel_factor){.parameter = field_text(of)};
    if (json_is_array(of.json) ? field_count(of) != 2 : !json_is_number(of.json))
        field_fail(of, "expected a number, a parameter's name, or [number, name]");
    const float value = (float)field_number(field_item(of, 0), 1);
    return (skel_factor){not_default(value), field_count(of) == 2 ? field_text(field_item(of, 1)) : NULL};
}

static skel_factor weight_of(field of) {
    const skel_factor weight = factor_of(of);
    if (weight.value < 0 && !weight.parameter) field_fail(of, "the weight is below 0");
    return weight;
}

static skel_fade fade_of(field owner) {
    const float seconds = field_amount(field_member(owner, "fade"), default_fade_seconds);
    return (skel_fade){seconds, field_switch(field_member(owner, "inertial"), false)};
}

static skel_parameter parameter_of(field of) {
    skel_parameter made = {.name = of.key};
    if (json_is_string(of.json)) {
        made.kind = field_choice(of, "kind of parameter", KEYS("trigger", "pose"), 0) ? SKEL_PARAMETER_POSE
                                                                                      : SKEL_PARAMETER_TRIGGER;
        return made;
    }
    if (json_is_object(of.json)) {
        CHECK_KEYS(of, KEYS("value", "smooth"));
        made.smooth_seconds = field_amount(field_member(of, "smooth"), 0);
        of = field_member(of, "value");
    }
    made.value = json_is_boolean(of.json) ? (float)json_is_true(of.json) : (float)field_number(of, 0);
    return made;
}

/* ---- Nodes ---- */

/* Where a node is read. */
typedef struct reading {
    document *model;
    int depth;
} reading;

static skel_graph_node node_of(field of, const char *const *own_keys, reading at);

static void read_playing(field of, skel_graph_node *node) {
    node->speed = factor_of(field_member(of, "speed"));
    node->repeat = (skel_repeat)field_choice(field_member(of, "repeat"), "way to repeat",
                                             KEYS("loop", "once", "ping-pong"), SKEL_REPEAT_LOOP);
    node->root = field_root_parts(field_member(of, "root"));
}

/* One for each item of a list, or each member of an object. */
static skel_graph_node *add_children(field of, skel_graph_node *node) {
    const size_t count = json_is_object(of.json) ? json_object_size(of.json) : field_count(of);
    if (!count) field_fail(of, "it is empty");
    skel_graph_node *children = NEW(of.ld, skel_graph_node, count);
    node->children = children;
    node->child_count = (int)count;
    return children;
}

static void read_velocity_blend(field of, field clips, skel_graph_node *node, reading at) {
    const field axes = field_required(of, "velocity");
    const size_t count = field_count(axes);
    if (count < 1 || count > 2) field_fail(axes, "expected the parameters for [x, z], or the one for z");
    for (size_t i = 0; i < count; i++)
        if (!json_is_null(field_item(axes, i).json)) node->axes[2 - count + i] = field_text(field_item(axes, i));
    node->kind = SKEL_GRAPH_VELOCITY;
    node->lets_feet_slide = !field_switch(field_member(of, "plant"), true);
    node->stride = amount_in_plan(field_member(of, "stride"));
    skel_graph_node *children = add_children(clips, node);
    for (size_t i = 0; i < field_count(clips); i++) children[i] = node_of(field_item(clips, i), no_keys, at);
}

static void read_placed_blend(field of, field clips, skel_graph_node *node) {
    const field axes = field_required(of, "by");
    const size_t count = field_count(axes);
    if (count < 1 || count > 2) field_fail(axes, "expected one parameter, or two");
    for (size_t i = 0; i < count; i++) node->axes[i] = field_text(field_item(axes, i));
    node->kind = SKEL_GRAPH_BLEND;
    skel_graph_node *child = add_children(clips, node);
    FOR_MEMBERS (position, clips) {
        if (field_count(position) != count)
            field_fail(position, "expected %s, as \"by\" has %s", count == 1 ? "a number" : "[x, y]",
                       count == 1 ? "one parameter" : "two parameters");
        for (size_t i = 0; i < count; i++) child->at[i] = (float)field_number(field_item(position, i), 0);
        child++->clip = position.key;
    }
}

static void read_blend(field of, skel_graph_node *node, reading at) {
    const field clips = field_member(of, "blend");
    const bool is_placed = json_is_object(clips.json);
    if (field_member(of, is_placed ? "velocity" : "by").json)
        field_fail(of, "a list of clips goes with \"velocity\", and {clip: position} with \"by\"");
    if (is_placed && (field_member(of, "plant").json || field_member(of, "stride").json))
        field_fail(of, "\"plant\" and \"stride\" go with \"velocity\"");
    if (is_placed)
        read_placed_blend(of, clips, node);
    else
        read_velocity_blend(of, clips, node, at);
    read_playing(of, node);
}

/* The clips of {clip: weight} have no place of their own to say how they play, so the mix says it for them. */
static void read_mix(field of, skel_graph_node *node, reading at) {
    const field parts = field_member(of, "mix");
    node->kind = SKEL_GRAPH_MIX;
    skel_graph_node *child = add_children(parts, node);
    if (json_is_object(parts.json)) {
        FOR_MEMBERS (weight, parts) {
            *child = (skel_graph_node){.clip = weight.key, .weight = weight_of(weight)};
            read_playing(of, child++);
        }
        return;
    }
    for (const char *const *key = playing_keys; *key; key++)
        if (field_member(of, *key).json) field_fail(field_member(of, *key), "in a list, each node has its own");
    for (size_t i = 0; i < field_count(parts); i++) {
        const field part = field_item(parts, i);
        child[i] = node_of(part, mixed_keys, at);
        child[i].weight = weight_of(field_member(part, "weight"));
    }
}

static const char *origin_of(field from, field states) {
    const char *name = field_text(from);
    const bool is_any = !name || strcmp(name, "*") == 0 || strcmp(name, "any") == 0;
    return is_any && !(name && json_object_get(states.json, name)) ? NULL : name;
}

static void read_transitions(field list, field states, skel_graph_node *node) {
    LIST(skel_transition) all = {0};
    for (size_t i = 0; i < field_count(list); i++) {
        const field each = field_item(list, i), from = field_member(each, "from");
        CHECK_KEYS(each, KEYS("from", "to", "when", "exit", "fade", "inertial", "interruptible", "sync"));
        skel_transition made = {.to = field_text(field_required(each, "to"))};
        made.when = field_text(field_member(each, "when"));
        made.exit = field_amount(field_member(each, "exit"), 0);
        made.fade = fade_of(each);
        made.is_uninterruptible = !field_switch(field_member(each, "interruptible"), true);
        made.is_unsynced = !field_switch(field_member(each, "sync"), true);
        if (from.json && !field_count(from)) field_fail(from, "it is empty");
        for (size_t k = 0; k == 0 || k < field_count(from); k++) {
            made.from = origin_of(field_item(from, k), states);
            LIST_ADD(list.ld, all, made);
        }
    }
    node->transitions = all.items;
    node->transition_count = (int)all.count;
}

static void read_machine(field of, skel_graph_node *node, reading at) {
    const field states = field_member(of, "states");
    node->kind = SKEL_GRAPH_MACHINE;
    node->start = field_text(field_member(of, "start"));
    skel_graph_node *child = add_children(states, node);
    FOR_MEMBERS (state, states) {
        *child = node_of(state, state_keys, at);
        child->name = state.key;
        child->then = field_text(field_member(state, "then"));
        child++->fade = fade_of(state);
    }
    read_transitions(field_member(of, "transitions"), states, node);
}

static void read_clip(field of, skel_graph_node *node, reading at) {
    (void)at;
    node->clip = field_text(field_member(of, "clip"));
    read_playing(of, node);
    recipe_read_warps(of, node);
}

static void read_match(field of, skel_graph_node *node, reading at) {
    recipe_read_match(of, at.model, node);
}

static void read_pose(field of, skel_graph_node *node, reading at) {
    (void)at;
    node->kind = SKEL_GRAPH_POSE;
    node->pose = field_text(field_member(of, "pose"));
}

/* A node is of the kind whose first key it has. */
static const struct node_kind {
    const char *keys[11];
    bool plays_clips;
    void (*read)(field of, skel_graph_node *node, reading at);
} kinds[] = {
    {{"clip", "warp"}, true, read_clip},
    {{"blend", "velocity", "by", "plant", "stride"}, true, read_blend},
    {{"mix"}, true, read_mix},
    {{"states", "start", "transitions"}, false, read_machine},
    {{"pose"}, false, read_pose},
    {{"match", "velocity", "facing", "mirrored_copies", "lag", "slack", "inertia", "stride", "joints", "weights"},
     false,
     read_match}};

static skel_graph_node node_of(field of, const char *const *own_keys, reading at) {
    if (json_is_string(of.json)) return (skel_graph_node){.clip = field_text(of)};
    if (!json_is_object(of.json)) field_fail(of, "expected a clip's name, or an object");
    if (at.depth++ > DEEPEST_NODE) field_fail(of, "the nodes are nested past the limit of %d", DEEPEST_NODE);
    CHECK_KEYS(of, kinds[0].keys, kinds[1].keys, kinds[2].keys, kinds[3].keys, kinds[4].keys, kinds[5].keys,
               playing_keys, KEYS("mirror"), own_keys);
    skel_graph_node node = {.is_mirrored = field_switch(field_member(of, "mirror"), false)};
    for (const struct node_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (!field_member(of, kind->keys[0]).json) continue;
        CHECK_KEYS(of, kind->keys, kind->plays_clips ? playing_keys : no_keys, KEYS("mirror"), own_keys);
        kind->read(of, &node, at);
        return node;
    }
    FOR_MEMBERS (member, of)
        if (index_among(member.key, own_keys) == SKEL_NONE)
            field_fail(
                member,
                "there is nothing to play: a node has \"clip\", \"blend\", \"mix\", \"match\", \"states\" or \"pose\"");
    return node;
}

/* ---- Layers ---- */

static void read_mask(field mask, skel_graph_layer *layer) {
    LIST(skel_branch) branches = {0};
    if (json_is_object(mask.json)) {
        FOR_MEMBERS (each, mask) {
            const float weight = field_amount(each, 1);
            if (weight > 1) field_fail(each, "the weight is above 1");
            LIST_ADD(mask.ld, branches, (skel_branch){each.key, weight});
        }
    } else {
        for (size_t i = 0; i < field_count(mask); i++) {
            const char *name = field_text(field_item(mask, i));
            LIST_ADD(mask.ld, branches, (skel_branch){name, 1});
        }
    }
    if (mask.json && !branches.count) field_fail(mask, "it is empty");
    layer->mask = branches.items;
    layer->branch_count = (int)branches.count;
}

static skel_graph_layer layer_of(field of, document *model) {
    skel_graph_layer layer = {.node = node_of(of, layer_keys, (reading){model, 0})};
    layer.name = field_text(field_member(of, "name"));
    layer.weight = weight_of(field_member(of, "weight"));
    read_mask(field_member(of, "mask"), &layer);
    layer.is_in_model_space = field_choice(field_member(of, "space"), "space", KEYS("local", "model"), 0);
    const field additive = field_member(of, "additive");
    layer.reference = json_is_string(additive.json) ? field_text(additive) : NULL;
    layer.is_additive = layer.reference || field_switch(additive, false);
    return layer;
}

void recipe_add_graph(const recipe *self, document *model) {
    load *ld = self->root.ld;
    const field graph = field_member(self->root, "graph");
    if (!graph.json) return;
    CHECK_KEYS(graph, KEYS("parameters", "layers"));
    document_drop_section(model, SECTION_SEARCH);
    const field named = field_member(graph, "parameters"), listed = field_required(graph, "layers");
    skel_parameter *parameters = NEW(ld, skel_parameter, json_object_size(named.json));
    skel_graph_layer *layers = NEW(ld, skel_graph_layer, field_count(listed));
    skel_graph_plan plan = {.parameters = parameters, .layers = layers, .layer_count = (int)field_count(listed)};
    FOR_MEMBERS (each, named) parameters[plan.parameter_count++] = parameter_of(each);
    for (int i = 0; i < plan.layer_count; i++) layers[i] = layer_of(field_item(listed, (size_t)i), model);

    document_set_section(ld, model, graph_section(ld, &plan));
}
