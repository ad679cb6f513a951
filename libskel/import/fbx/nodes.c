/* Reads the hierarchy of models, and what each of them carries. */
#include "fbx/animation.h"
#include "fbx/geometry.h"

typedef LIST(object *) object_list;

static bool is_parenting(const connection *link) {
    return link->source->kind == OBJECT_MODEL && link->target->kind == OBJECT_MODEL && !link->property.size;
}

static bool has_parent(const object *model) {
    for (const connection *link = model->targets; link; link = link->next_target)
        if (is_parenting(link)) return true;
    return false;
}

static bool is_bone(const object *model) {
    for (const connection *link = model->targets; link; link = link->next_target)
        if (link->target->kind == OBJECT_CLUSTER) return true;
    return is_word(model->subclass, "LimbNode") || is_word(model->subclass, "Limb") || is_word(model->subclass, "Root");
}

static const object *device_of(const object *model) {
    const object *light = source_of(model, OBJECT_LIGHT);
    return light ? light : source_of(model, OBJECT_CAMERA);
}

static void add_visibility(fbx_reader *r, const fbx_node *node) {
    float visibility = 1;
    const track_owner owner = {SKEL_TRACK_VISIBILITY, node->index, node->name, NULL, node->model};
    read_tracks(r, &owner, "Visibility", &visibility, 1, 1, "visibility");
    r->doc->nodes.items[node->index].is_hidden = visibility < 0.5f;
}

/* A light or camera points along another axis than in libskel. Its node is turned, unless that would turn more. */
static bool can_turn(const object *model) {
    return !source_of(model, OBJECT_MODEL) && !source_of(model, OBJECT_MESH) && !is_bone(model);
}

static void attach_device(fbx_reader *r, const fbx_node *node, const object *device) {
    const doc_value *turn = can_turn(node->model) ? NULL : device_turn(r, device);
    int32_t holder = node->index;
    if (turn) {
        const doc_stack stack = {load_copy(r->ld, &turn, 1, sizeof turn), 1, NULL};
        const doc_node added = {
            .name = load_format(r->ld, "%s.%s", node->name, device->kind == OBJECT_LIGHT ? "light" : "camera"),
            .parent = node->index,
            .stack = load_copy(r->ld, &stack, 1, sizeof stack),
            .place = object_place(r->graph, device)};
        holder = document_add_node(r->ld, r->doc, added);
    }
    add_device(r, device, holder, node->name);
}

static fbx_node *add_node(fbx_reader *r, object *model, const fbx_node *parent) {
    if (r->doc->nodes.count >= MOST_NODES)
        fail_at(r->file, SKEL_ERROR_LIMIT, model->record, "takes the scene past the limit of a million nodes");
    fbx_node *node = model->made = NEW_RAW(r->ld, fbx_node, 1);
    *node = (fbx_node){.model = model, .parent = parent, .name = object_name(r->graph, model)};
    if (!*node->name) node->name = load_format(r->ld, "%zu", r->doc->nodes.count);
    const object *device = device_of(model);
    doc_node added = {.name = node->name,
                      .parent = parent ? parent->index : SKEL_NONE,
                      .is_bone = is_bone(model),
                      .place = object_place(r->graph, model)};
    added.stack = read_transform(r, node, added.is_bone, device && can_turn(model) ? device_turn(r, device) : NULL);
    node->index = document_add_node(r->ld, r->doc, added);
    add_visibility(r, node);
    add_user_tracks(r, model, node->name);
    label_object(r, model, LABEL_NODE, (size_t)node->index);
    if (device) attach_device(r, node, device);
    return node;
}

/* The children of a LOD group are one thing at falling levels of detail, so only the first shows. */
static void add_children(fbx_reader *r, const fbx_node *parent, object_list *placed) {
    const size_t first = placed->count;
    FOR_SOURCES (link, parent->model, OBJECT_MODEL) {
        const fbx_node *known = link->source->made;
        if (!is_parenting(link) || (known && known->parent == parent)) continue;
        if (known) {
            load_warn(r->ld, SKEL_WARNING_REFERENCE, object_place(r->graph, link->source),
                      "Model \"%s\" has several parents; it is left out under \"%s\"", known->name, parent->name);
            continue;
        }
        const fbx_node *child = add_node(r, link->source, parent);
        if (placed->count > first && is_word(parent->model->subclass, "LodGroup"))
            r->doc->nodes.items[child->index].is_hidden = true;
        LIST_ADD(r->ld, *placed, link->source);
    }
}

void read_models(fbx_reader *r) {
    object_list placed = {0};
    FOR_LIST (object, each, r->graph->objects)
        if (each->kind == OBJECT_MODEL && !has_parent(each)) LIST_ADD(r->ld, placed, add_node(r, each, NULL)->model);
    for (size_t i = 0; i < placed.count; i++) {
        add_children(r, placed.items[i]->made, &placed);
        load_progress(r->ld, r->graph->objects.count + i, 4 * r->graph->objects.count);
    }
    FOR_LIST (const object, each, r->graph->objects)
        if (each->kind == OBJECT_MODEL && !each->made)
            fail_at(r->file, SKEL_ERROR_DATA, each->record, "\"%s\" has no root: the parents above it form a circle",
                    object_name(r->graph, each));
    for (size_t i = 0; i < placed.count; i++) {
        attach_geometry(r, placed.items[i]->made);
        load_progress(r->ld, placed.count + i, 2 * placed.count);
    }
    LIST_RELEASE(r->ld, placed);
}
