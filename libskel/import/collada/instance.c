/* Places a shape on a node, with its materials and its joints. */
#include "collada/shape.h"

#include <stdlib.h>

/* ---- Materials ---- */

static int8_t uv_set_for(const shape *of, const shape_part *part, const element *binding, const char *texcoord) {
    FOR_CHILDREN (each, texcoord ? binding : NULL, "bind_vertex_input") {
        const char *semantic = attribute_of(each, "semantic"), *set = attribute_of(each, "input_set");
        if (!semantic || !set || !same_text(semantic, texcoord)) continue;
        for (uint32_t i = 0; i < of->mesh->layout.uv_set_count; i++)
            if (of->uv_labels[i] == strtol(set, NULL, 10)) return (int8_t)i;
    }
    return part->first_uv_set;
}

static skel_binding bind_part(reader *r, const shape *of, const shape_part *part, const element *binding) {
    /* With no binding, exporters mean the material whose id is the symbol. */
    const element *material = binding        ? follow(r, binding, "target", "material")
                              : part->symbol ? find_id(of->geometry->file, part->symbol, NULL, "material")
                                             : NULL;
    const read_material *read = material_of(r, is_tag(material, "material") ? material : NULL, of->double_sided);
    /* COLLADA has no culling, and modelling programs show both sides of a cape or a leaf unless they are told not to.
     */
    if (of->shows_backs && !read->states_sides) r->doc->materials.items[read->index].material.double_sided = true;
    skel_binding result;
    memset(&result, 0, sizeof result);
    result.material = read->index;
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++)
        result.uv_sets[slot] = uv_set_for(of, part, binding, read->texcoords[slot]);
    return result;
}

static const skel_binding *bindings_of(reader *r, const shape *of, const element *instance) {
    skel_binding *bindings = map_get(&r->bindings, instance, NULL);
    if (bindings) return bindings;
    const element *holder = child(child(instance, "bind_material"), "technique_common");
    FOR_CHILDREN (each, holder, "instance_material") {
        if (attribute_of(each, "symbol")) map_add(r->ld, &r->bindings, instance, attribute_of(each, "symbol"), each);
    }
    const element *first = child(holder, "instance_material");
    const element *only = first && !next_with_tag(first->next, "instance_material") ? first : NULL;

    bindings = map_add(r->ld, &r->bindings, instance, NULL, NEW_RAW(r->ld, skel_binding, of->parts.count));
    for (size_t i = 0; i < of->parts.count; i++) {
        const shape_part *part = &of->parts.items[i];
        const element *binding = part->symbol ? map_get(&r->bindings, instance, part->symbol) : NULL;
        const skel_binding bound = bind_part(r, of, part, binding ? binding : of->parts.count == 1 ? only : NULL);
        memcpy(&bindings[i], &bound, sizeof bound);
    }
    return bindings;
}

/* ---- Palettes ---- */

/* From the axes and unit in which the mesh was read to those of whoever uses it. */
static skel_matrix user_from_mesh(reader *r, const shape *of, const convention *user) {
    const convention own = convention_of(r, of->positions, user);
    const float ratio = own.meter / of->meter;
    const skel_matrix axes = axes_between(own.up, user->up), scale = {{{ratio, 0, 0}, {0, ratio, 0}, {0, 0, ratio}}};
    return skel_matrix_multiply(&axes, &scale);
}

/* The entry that multiplies by a node's world matrix as the file has it, before the up axis is folded in. */
static doc_entry as_in_file(reader *r, int32_t node) {
    doc_entry entry = {node, axes_to_result(r, r->nodes.items[node].source->convention.up)};
    skel_matrix_invert(&entry.node_from_mesh, &entry.node_from_mesh);
    return entry;
}

/* Where several nodes instance one skin on the same joints, each of them places its copy after skinning. */
static void place_if_shared(reader *r, const shape *of, const int32_t *joints, doc_instance *added) {
    const int32_t own = (int32_t)r->doc->instances.count;
    const char *name = hash_name(r->ld, joints, of->skin->joint_count * sizeof *joints);
    const int32_t first = map_add_index(r->ld, &r->skin_uses, of, name, own);
    if (first == own || r->doc->instances.items[first].node == added->node) return;
    doc_instance *both[] = {&r->doc->instances.items[first], added};
    for (int i = 0; i < 2; i++) {
        const doc_entry entry = as_in_file(r, both[i]->node);
        if (!both[i]->placement) both[i]->placement = load_copy(r->ld, &entry, 1, sizeof entry);
    }
}

static void bind_skin(reader *r, const shape *of, const element *instance, doc_instance *added) {
    const shape_skin *skin = of->skin;
    const int32_t *joints = find_joints(r, skin, added->node, instance);
    const skel_matrix to_skin = user_from_mesh(r, of, &skin->convention),
                      to_result = axes_to_result(r, skin->convention.up);
    skel_matrix bind_shape = skel_matrix_multiply(&skin->bind_shape, &to_skin);
    if (quirks_of(r, skin->element->file).binds_relative_to_node) {
        const skel_matrix to_file = as_in_file(r, added->node).node_from_mesh;
        bind_shape = skel_matrix_multiply(&r->doc->nodes.items[added->node].model_from_rest, &bind_shape);
        bind_shape = skel_matrix_multiply(&to_file, &bind_shape);
    } else {
        place_if_shared(r, of, joints, added);
    }

    doc_entry *entries = NEW_RAW(r->ld, doc_entry, skin->joint_count + 1);
    for (size_t i = 0; i <= skin->joint_count; i++) {
        const int32_t joint = i < skin->joint_count ? joints[i] : SKEL_NONE;
        entries[i] = (doc_entry){
            joint, skel_matrix_multiply(joint == SKEL_NONE ? &to_result : &skin->inverse_binds[i], &bind_shape)};
        if (joint != SKEL_NONE) r->doc->nodes.items[joint].is_bone = true;
    }
    label_element(r, skin->element->parent, LABEL_SKIN, r->doc->instances.count);
    added->entries = entries;
    added->bind = &entries[skin->joint_count];
}

static const element *instanced_by(reader *r, const element *instance) {
    if (is_tag(instance, "geometry")) return instance;
    const char *tag = instance->tag + strlen("instance_");
    const element *found = find_url(r, instance, attribute_of(instance, "url"), tag);
    return is_tag(found, "geometry") || is_tag(found, "controller") ? found : follow(r, instance, "url", tag);
}

void add_mesh_instance(reader *r, int32_t node, const element *instance) {
    const element *instanced = instanced_by(r, instance);
    const shape *of = instanced ? shape_of(r, instanced) : NULL;
    if (!of || !of->mesh) return;

    doc_instance added = {node, of->mesh_index, of->first_morph_track, bindings_of(r, of, instance), NULL, NULL, NULL};
    if (of->skin) {
        bind_skin(r, of, instance, &added);
    } else {
        const doc_entry entry = {node, user_from_mesh(r, of, &r->nodes.items[node].source->convention)};
        added.entries = load_copy(r->ld, &entry, 1, sizeof entry);
    }
    LIST_ADD(r->ld, r->doc->instances, added);
}
