#include "info_notes.h"

#include "base/allocate.h"
#include "output/json.h"

#include <skel/body.h>
#include <skel/player.h>

static void add_marks(json_t *rows, const skel_clip *clip, skel_mark_kind kind) {
    for (int i = 0; i < skel_clip_mark_count(clip, kind); i++) {
        const skel_mark mark = skel_clip_mark(clip, kind, i);
        json_t *row = json_pack("{so so}", "clip", json_text(skel_clip_name(clip)), "name", json_text(mark.name));
        const bool is_moment = kind == SKEL_MARK_EVENT || kind == SKEL_MARK_SYNC;
        json_object_set_new(row, is_moment ? "at" : "from", json_float(mark.from_seconds));
        if (!is_moment) json_object_set_new(row, "to", json_float(mark.to_seconds));
        json_array_append_new(rows, row);
    }
}

static void add_curves(json_t *rows, const skel_clip *clip) {
    for (int i = 0; i < skel_clip_curve_count(clip); i++) {
        const skel_curve curve = skel_clip_curve(clip, i);
        json_array_append_new(rows, json_pack("{so so si}", "clip", json_text(skel_clip_name(clip)), "name",
                                              json_text(curve.name), "keys", curve.key_count));
    }
}

static json_t *new_rows(json_t *description, const char *key) {
    json_t *rows = json_array();
    json_object_set_new(description, key, rows);
    return rows;
}

static void add_graph(json_t *description, const skel_asset *asset) {
    static const char *const kinds[] = {
        [SKEL_PARAMETER_NUMBER] = "number", [SKEL_PARAMETER_TRIGGER] = "trigger", [SKEL_PARAMETER_POSE] = "pose"};
    json_t *parameters = new_rows(description, "parameters"), *layers = new_rows(description, "layers");
    const skel_graph *graph = skel_asset_graph(asset);
    if (!graph) return;
    for (int i = 0; i < skel_graph_parameter_count(graph); i++) {
        const skel_parameter each = skel_graph_parameter(graph, i);
        json_array_append_new(parameters,
                              json_pack("{so ss so so}", "name", json_text(each.name), "kind", kinds[each.kind],
                                        "value", json_float(each.value), "smooth", json_float(each.smooth_seconds)));
    }
    skel_player *player = allocated(skel_player_create(asset, &(skel_player_options){.graph = graph}));
    for (int i = 0; i < skel_graph_layer_count(graph); i++) {
        json_t *states = json_array();
        for (int state = 0; skel_graph_state_name(graph, i, state); state++)
            json_array_append_new(states, json_text(skel_graph_state_name(graph, i, state)));
        json_array_append_new(layers, json_pack("{so so so}", "name", json_text(skel_graph_layer_name(graph, i)),
                                                "start", json_text(skel_player_state(player, i, 0)), "states", states));
    }
    skel_player_free(player);
}

static json_t *joint_name(const skel_asset *asset, int joint) {
    return json_text(skel_skeleton_node(skel_asset_skeleton(asset), joint).name);
}

static void add_modifiers(json_t *rows, const skel_asset *asset) {
    static const char *const kinds[] = {[SKEL_MODIFIER_LEG] = "leg",
                                        [SKEL_MODIFIER_LOOK] = "look",
                                        [SKEL_MODIFIER_CHAIN] = "chain",
                                        [SKEL_MODIFIER_SPRING] = "spring"};
    const skel_modifiers *modifiers = skel_asset_modifiers(asset);
    for (int i = 0; i < skel_modifiers_count(modifiers); i++) {
        const skel_modifier each = skel_modifiers_item(modifiers, i);
        json_array_append_new(rows,
                              json_pack("{ss so so so}", "kind", kinds[each.kind], "name", json_text(each.name), "from",
                                        joint_name(asset, each.first), "to", joint_name(asset, each.last)));
    }
}

static void add_body(json_t *rows, const skel_asset *asset) {
    for (skel_body_part part = 0; part < SKEL_BODY_PART_COUNT; part++) {
        const int joint = skel_asset_body_joint(asset, part);
        if (joint == SKEL_NONE) continue;
        json_array_append_new(rows, json_pack("{ss so si}", "part", skel_body_part_name(part), "name",
                                              joint_name(asset, joint), "node", joint));
    }
}

void info_add_notes(json_t *description, const skel_asset *asset) {
    static const char *const marks[SKEL_MARK_KIND_COUNT] = {[SKEL_MARK_EVENT] = "events",
                                                            [SKEL_MARK_WINDOW] = "windows",
                                                            [SKEL_MARK_SYNC] = "sync",
                                                            [SKEL_MARK_CONTACT] = "contacts"};
    static const char *const credits[] = {"title", "author", "copyright", "license", "source"};
    for (int kind = 0; kind < SKEL_MARK_KIND_COUNT; kind++) {
        json_t *rows = new_rows(description, marks[kind]);
        for (int i = 0; i < skel_asset_clip_count(asset); i++)
            add_marks(rows, skel_asset_clip(asset, i), (skel_mark_kind)kind);
    }
    json_t *curves = new_rows(description, "curves");
    for (int i = 0; i < skel_asset_clip_count(asset); i++) add_curves(curves, skel_asset_clip(asset, i));
    add_body(new_rows(description, "body"), asset);
    add_graph(description, asset);
    add_modifiers(new_rows(description, "modifiers"), asset);
    json_t *credit = new_rows(description, "credit");
    for (size_t i = 0; i < COUNT_OF(credits); i++) {
        const char *text = skel_asset_credit(asset, credits[i]);
        if (text) json_array_append_new(credit, json_pack("{ss so}", "key", credits[i], "text", json_text(text)));
    }
}
