/* Reads the scene's nodes and places every copy of them. */
#include "collada/reader.h"

#include "evaluate/stack.h"

enum { MOST_TRANSFORMS = 16 * MOST_NODES };

static const struct transform_tag {
    const char *tag;
    value_kind kind;
    uint32_t count;
} transform_tags[] = {{"matrix", VALUE_MATRIX, 16}, {"translate", VALUE_TRANSLATE, 3}, {"rotate", VALUE_ROTATE, 4},
                      {"scale", VALUE_SCALE, 3},    {"lookat", VALUE_LOOKAT, 9},       {"skew", VALUE_SKEW, 7}};

static const struct attachment_tag {
    const char *tag;
    void (*add)(reader *r, int32_t node, const element *instance);
} attachment_tags[] = {{"instance_geometry", add_mesh_instance},
                       {"instance_controller", add_mesh_instance},
                       {"instance_light", add_light_or_camera},
                       {"instance_camera", add_light_or_camera}};

static const struct attachment_tag *attachment_tag_of(const element *of) {
    for (size_t i = 0; i < COUNT_OF(attachment_tags); i++)
        if (is_tag(of, attachment_tags[i].tag)) return &attachment_tags[i];
    return NULL;
}

/* NULL if the element is no transform. */
static const doc_value *read_transform(reader *r, const element *of, convention written) {
    for (const struct transform_tag *each = transform_tags; each < transform_tags + COUNT_OF(transform_tags); each++) {
        if (!is_tag(of, each->tag)) continue;
        float numbers[MOST_TRANSFORM_NUMBERS];
        exact_floats(r->ld, of, numbers, each->count);
        return add_target(r, of, each->kind, numbers, each->count, written);
    }
    return NULL;
}

static scene_node *scene_node_of(reader *r, const element *of) {
    void **slot = map_slot(r->ld, &r->scene_nodes, of, NULL);
    if (!*slot) *slot = load_copy(r->ld, &(scene_node){.element = of}, 1, sizeof(scene_node));
    return *slot;
}

static void read_node(reader *r, scene_node *node) {
    const element *of = node->element;
    const char *type = attribute_of(of, "type");
    node->is_read = true;
    node->convention = convention_of(r, of, NULL);
    node->is_joint = type && same_text(type, "JOINT");
    node->visibility_element = extra(of, "visibility");
    node->is_hidden = !flag_or(node->visibility_element, true);
    node->keeps_own_scale = flag_or(extra(of, "segment_scale_compensate"), false);

    LIST(const doc_value *) values = {0};
    FOR_EACH_CHILD (each, of) {
        const element *below = is_tag(each, "node")            ? each
                               : is_tag(each, "instance_node") ? follow(r, each, "url", "node")
                                                               : NULL;
        scene_node *placed_below = below ? scene_node_of(r, below) : NULL;
        const doc_value *value = below ? NULL : read_transform(r, each, node->convention);
        if (placed_below) LIST_ADD(r->ld, node->children, placed_below);
        if (value) LIST_ADD(r->ld, values, value);
        if (attachment_tag_of(each)) LIST_ADD(r->ld, node->attachments, each);
    }
    node->stack = (doc_stack){values.items, values.count, NULL};
}

static _Noreturn void fail_on_size(reader *r, const scene_node *node, const char *limit) {
    load_fail(r->ld, SKEL_ERROR_LIMIT, place_of(node->element),
              "<node> \"%s\" takes the scene past the limit of %s after instancing", name_of(node->element), limit);
}

/* Lists every copy, depth first. Nothing is built yet, so a scene that is too large is refused at once. */
static void place_nodes(reader *r, scene_node *scene) {
    LIST(size_t) next_children = {0}; /* for the scene and each node on the way down */
    LIST_ADD(r->ld, next_children, 0);
    size_t attachment_count = 0, transform_count = 0;
    for (int32_t current = SKEL_NONE; next_children.count;) {
        scene_node *above = current == SKEL_NONE ? scene : r->nodes.items[current].source;
        const size_t next = next_children.items[next_children.count - 1]++;
        if (next == above->children.count) {
            next_children.count--;
            if (current == SKEL_NONE) break;
            above->is_being_placed = false;
            r->nodes.items[current].end = (int32_t)r->nodes.count;
            current = r->nodes.items[current].parent;
            continue;
        }
        scene_node *node = above->children.items[next];
        if (!node->is_read) read_node(r, node);
        if (node->is_being_placed)
            load_fail(r->ld, SKEL_ERROR_DATA, place_of(above->element),
                      "<instance_node> makes <node> \"%s\" contain itself", name_of(node->element));
        attachment_count += node->attachments.count;
        transform_count += node->stack.count;
        if (r->nodes.count == MOST_NODES) fail_on_size(r, node, "a million nodes");
        if (attachment_count > MOST_NODES) fail_on_size(r, node, "a million meshes, lights and cameras");
        if (transform_count > MOST_TRANSFORMS) fail_on_size(r, node, "16 million transforms");
        node->is_being_placed = true;
        LIST_ADD(r->ld, r->nodes, (placed_node){node, current, 0});
        LIST_ADD(r->ld, next_children, 0);
        current = (int32_t)r->nodes.count - 1;
        load_tick(r->ld, 20);
    }
}

static bool can_scale(const doc_stack *stack) {
    for (size_t i = 0; i < stack->count; i++)
        if (stack->values[i]->kind == VALUE_SCALE || stack->values[i]->kind == VALUE_MATRIX) return true;
    return false;
}

/* A copy's own stack, after the turn from its axes to its parent's. For a root, that folds in the up axis. */
static const doc_stack *stack_of_copy(reader *r, const placed_node *copy) {
    const scene_node *node = copy->source,
                     *parent = copy->parent == SKEL_NONE ? NULL : r->nodes.items[copy->parent].source;
    const skel_axis up = node->convention.up;
    doc_stack stack = node->stack;
    if (parent && parent->is_joint && node->is_joint && (node->keeps_own_scale || r->ld->options.compensate_scale) &&
        can_scale(&parent->stack))
        stack.cancel_scale_of = &parent->stack;

    if (parent ? up != parent->convention.up : up != SKEL_AXIS_Y || r->ld->options.facing != SKEL_AXIS_DEFAULT) {
        const skel_matrix axes = parent ? axes_between(up, parent->convention.up) : axes_to_result(r, up);
        const doc_value **values = NEW_RAW(r->ld, const doc_value *, stack.count + 1);
        values[0] = document_matrix_value(r->ld, axes);
        for (size_t i = 0; i < stack.count; i++) values[i + 1] = stack.values[i];
        stack.values = values;
        stack.count++;
    }
    return stack.count == node->stack.count && !stack.cancel_scale_of ? &node->stack
                                                                      : load_copy(r->ld, &stack, 1, sizeof stack);
}

static void add_copy(reader *r, const placed_node *copy) {
    scene_node *node = copy->source;
    const char *name = name_of(node->element);
    const doc_node added = {.name = *name ? name : load_format(r->ld, "%u", node->element->count),
                            .parent = copy->parent,
                            .is_bone = node->is_joint,
                            .is_hidden = node->is_hidden,
                            .stack = stack_of_copy(r, copy),
                            .place = place_of(node->element)};
    const int32_t index = document_add_node(r->ld, r->doc, added);
    label_element(r, node->element, LABEL_NODE, (size_t)index);
    LIST_ADD(r->ld, node->copies, index);
}

doc_value *visibility_of(reader *r, scene_node *node) {
    static const float states[] = {1, 0};
    if (node->visibility) return node->visibility;
    node->visibility = document_new_value(r->ld, VALUE_NUMBERS, &states[node->is_hidden], 1);
    FOR_LIST (const int32_t, copy, node->copies) {
        const char *name = load_format(r->ld, "%s.visibility", r->doc->nodes.items[*copy].name);
        LIST_ADD(r->ld, r->doc->tracks,
                 (doc_track){
                     {name, SKEL_TRACK_VISIBILITY, *copy, 0, states[node->is_hidden]}, node->visibility, 0, 1, false});
    }
    return node->visibility;
}

static doc_stack with_value(load *ld, doc_stack stack, const doc_value *last) {
    const doc_value **values = NEW_RAW(ld, const doc_value *, stack.count + 1);
    for (size_t i = 0; i < stack.count; i++) values[i] = stack.values[i];
    values[stack.count] = last;
    return (doc_stack){values, stack.count + 1, stack.cancel_scale_of};
}

doc_value *whole_transform_of(reader *r, scene_node *node) {
    if (node->whole_transform) return node->whole_transform;
    static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    doc_value *value = node->whole_transform = document_new_value(r->ld, VALUE_MATRIX, identity, COUNT_OF(identity));
    FOR_LIST (const int32_t, copy, node->copies) {
        doc_node *placed = &r->doc->nodes.items[*copy];
        const doc_stack longer = with_value(r->ld, *placed->stack, value);
        placed->stack = load_copy(r->ld, &longer, 1, sizeof longer);
    }
    node->stack = with_value(r->ld, node->stack, value);
    map_add(r->ld, &r->nodes_by_whole_transform, value, NULL, node);
    return value;
}

static void keep_first(reader *r, const element *found, void *first) {
    (void)r;
    if (!*(const element **)first) *(const element **)first = found;
}

/* Gives a <geometry> a node of its own. */
static void show_geometry(reader *r, const element *geometry, void *context) {
    scene_node *scene = context, *node = NEW(r->ld, scene_node, 1);
    *node = (scene_node){.element = geometry, .convention = convention_of(r, geometry, NULL), .is_read = true};
    LIST_ADD(r->ld, node->attachments, geometry);
    LIST_ADD(r->ld, scene->children, node);
}

static scene_node *choose_scene(reader *r) {
    const element *root = r->files.items[0]->root, *instance = child(child(root, "scene"), "instance_visual_scene");
    const element *chosen = find_url(r, instance, attribute_of(instance, "url"), "visual_scene");
    if (!is_tag(chosen, "visual_scene")) {
        /* The FBX exporter writes an empty id and the URL "#". */
        const char *url = attribute_of(instance, "url");
        chosen = url && !same_text(url, "#") ? follow(r, instance, "url", "visual_scene") : NULL;
        for_each_in_library(r, "library_visual_scenes", "visual_scene", keep_first, (void *)&chosen);
    }
    scene_node *scene = scene_node_of(r, chosen ? chosen : root);
    if (chosen) {
        label_element(r, chosen, LABEL_SCENE, 0);
        read_node(r, scene);
    } else {
        load_warn(r->ld, SKEL_WARNING_REFERENCE, place_of(root),
                  "<COLLADA> has no <visual_scene>; each <geometry> is shown by itself");
        for_each_in_library(r, "library_geometries", "geometry", show_geometry, scene);
    }
    return scene;
}

void read_scene(reader *r) {
    place_nodes(r, choose_scene(r));
    LIST_RESERVE(r->ld, r->doc->nodes, r->nodes.count);
    FOR_LIST (const placed_node, copy, r->nodes) add_copy(r, copy);
    for (size_t i = 0; i < r->nodes.count; i++) {
        scene_node *node = r->nodes.items[i].source;
        for (size_t a = 0; a < node->attachments.count; a++) {
            const struct attachment_tag *tag = attachment_tag_of(node->attachments.items[a]);
            (tag ? tag->add : add_mesh_instance)(r, (int32_t)i, node->attachments.items[a]);
            load_tick(r->ld, 200);
        }
        /* Should a further file animate it, there is then a track to match. */
        if (node->visibility_element) visibility_of(r, node);
    }
}
