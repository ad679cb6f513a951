/* Copies what the reader kept of a glTF file beside the document: see gltf/origin.h. */
#include "gltf/write/writer.h"

/* ---- References ---- */

typedef struct renumbering {
    gltf_writer *w;
    const gltf_origin *file;
} renumbering;

static const char *key_of_mesh(gltf_writer *w, size_t index) {
    return load_format(w->ld, "mesh %zu", index);
}

static int64_t renumber(void *context, referent_kind kind, uint32_t index) {
    gltf_writer *w = ((renumbering *)context)->w;
    const gltf_origin *file = ((renumbering *)context)->file;
    if (index >= json_array_size(json_object_get(file->root, referent_lists[kind]))) return SKEL_NONE;
    const skel_image *images = file->doc->images.items;
    /* An attached file keeps its own numbers only for its images. */
    const bool is_of_model = file == w->doc->origin;
    switch (kind) {
    case REFERS_TO_NODE:
        return is_of_model && file->nodes[index] != SKEL_NONE ? w->followers.items[file->nodes[index]].node : SKEL_NONE;
    case REFERS_TO_MESH: return map_index(&w->made, file, key_of_mesh(w, index));
    case REFERS_TO_MATERIAL:
        return is_of_model && file->materials[index].material != SKEL_NONE
                   ? material_for_binding(w, &file->materials[index])
                   : SKEL_NONE;
    case REFERS_TO_IMAGE:
        return file->images[index] == SKEL_NONE ? SKEL_NONE : copied_image(w, &images[file->images[index]], false);
    default: break;
    }
    const skel_map *texture = &file->textures[index];
    const int32_t image = texture->image == SKEL_NONE ? SKEL_NONE : copied_image(w, &images[texture->image], true);
    if (image != SKEL_NONE && is_of_model) label_image(w, image, texture->image);
    return image == SKEL_NONE ? SKEL_NONE : texture_for(w, image, texture, "");
}

/* Lists the extensions that a copied value has inside it. */
static void declare_inner(gltf_writer *w, const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) declare_inner(w, json_array_get(value, i));
    FOR_KEYS(name, json_object_get(value, "extensions")) {
        declare_extension(w, "extensionsUsed", load_string(w->ld, name, strlen(name)));
    }
    FOR_KEYS(key, value) {
        if (strcmp(key, "extras") != 0) declare_inner(w, json_object_get(value, key));
    }
}

/* Returns the copy, which has yet to be renumbered, or NULL if `value` is no object. */
static json_t *copy_extension(gltf_writer *w, json_t *object, const char *name, const json_t *value) {
    if (!json_is_object(value)) return NULL;
    extension_in(w, object, name);
    json_t *copy = put_value(w, json_object_get(object, "extensions"), name, json_deep_copy(value));
    charge_json(w->ld, copy);
    return copy;
}

static void renumber_extension(gltf_writer *w, const gltf_origin *file, const char *name, json_t *copy) {
    visit_references(copy, name, &(reference_visitor){renumber, &(renumbering){w, file}});
    declare_inner(w, copy);
}

static void carry_extension(gltf_writer *w, const gltf_origin *file, json_t *object, const char *name,
                            const json_t *value) {
    renumber_extension(w, file, name, copy_extension(w, object, name, value));
}

/* ---- Materials ---- */

/* Those of an object, and of each object in it that has been written too, such as the use of a texture. */
static void carry_all_extensions(gltf_writer *w, const gltf_origin *file, json_t *object, const json_t *source) {
    FOR_KEYS(key, source) {
        json_t *written = json_object_get(object, key);
        if (json_is_object(written) && strcmp(key, "extensions") != 0 && strcmp(key, "extras") != 0)
            carry_all_extensions(w, file, written, json_object_get(source, key));
    }
    const json_t *extensions = json_object_get(source, "extensions");
    FOR_KEYS(name, extensions) {
        if (is_carried_extension(name)) carry_extension(w, file, object, name, json_object_get(extensions, name));
    }
}

void carry_material(gltf_writer *w, json_t *object, const material_origin *origin) {
    carry_all_extensions(w, origin->file, object, origin->json);
    /* With the file's own strength goes its own share of the emission. */
    if (!json_is_object(json_object_get(json_object_get(origin->json, "extensions"), STRENGTH_EXTENSION))) return;
    const json_t *factor = json_object_get(origin->json, "emissiveFactor");
    if (!json_object_get(object, "emissiveFactor")) return;
    json_object_del(object, "emissiveFactor");
    for (size_t i = 0; i < 3; i++)
        append_value(w, object, "emissiveFactor",
                     json_real(fmin(fmax(json_number_value(json_array_get(factor, i)), 0), 1)));
}

/* ---- Meshes ---- */

static void store_number(const carried_attribute *of, float number, unsigned char *out) {
    const size_t width = component_size(of->type);
    const bool is_signed = of->type == COMPONENT_BYTE || of->type == COMPONENT_SHORT;
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    if (of->type != COMPONENT_FLOAT)
        bits = (uint32_t)lroundf(number * (of->is_normalized ? (float)((1 << (8 * width - is_signed)) - 1) : 1));
    for (size_t i = 0; i < width; i++) out[i] = (unsigned char)(bits >> 8 * i);
}

/* In the type that it had, with each vertex at a multiple of four bytes. */
static int32_t write_attribute(gltf_writer *w, const doc_mesh *mesh, const carried_attribute *from) {
    enum { ARRAY_BUFFER = 34962 };
    const size_t count = mesh->vertex_points.count, width = component_size(from->type);
    const size_t stride = (from->size * width + 3) / 4 * 4;
    unsigned char *bytes = load_alloc(w->ld, count, stride);
    for (size_t vertex = 0; vertex < count; vertex++)
        for (size_t i = 0; i < from->size; i++)
            store_number(from, from->numbers[(size_t)mesh->vertex_points.items[vertex] * from->size + i],
                         bytes + vertex * stride + i * width);
    const size_t view = (size_t)add_view(w, (byte_range){bytes, count * stride});
    load_release(w->ld, bytes, count, stride);
    put_index(w, listed_object(w, "bufferViews", view), "byteStride", stride);
    put_index(w, listed_object(w, "bufferViews", view), "target", ARRAY_BUFFER);

    int32_t index;
    json_t *accessor = add_object(w, w->root, "accessors", NULL, &index);
    put_index(w, accessor, "bufferView", view);
    put_index(w, accessor, "componentType", from->type);
    if (from->is_normalized) put_value(w, accessor, "normalized", json_true());
    put_index(w, accessor, "count", count);
    put_value(w, accessor, "type", json_string(accessor_types[from->size]));
    return index;
}

void write_carried_attributes(gltf_writer *w, const doc_mesh *mesh, json_t *attributes) {
    FOR_LIST (const carried_attribute, each, mesh->origin->attributes)
        put_index(w, attributes, each->name, (size_t)write_attribute(w, mesh, each));
}

void carry_mesh(gltf_writer *w, int32_t index, const mesh_origin *origin) {
    map_add_index(w->ld, &w->made, origin->file, key_of_mesh(w, origin->index), index);
    json_t *object = listed_object(w, "meshes", (size_t)index);
    /* A name would change those of its morph weights, which are otherwise called after its node. */
    if (!json_object_get(json_array_get(json_object_get(origin->file->root, "meshes"), origin->index), "name"))
        json_object_del(object, "name");
    const json_t *primitives = json_object_get(object, "primitives");
    for (size_t i = 0; i < origin->parts.count; i++) {
        const part_origin *part = &origin->parts.items[i];
        put_extras(w, json_array_get(primitives, i), part->extras);
        if (origin->file == w->doc->origin)
            carry_extension(w, origin->file, json_array_get(primitives, i), VARIANTS_EXTENSION, part->variants);
        else if (part->variants)
            load_lose(w->ld, w->file, "the material variants of attached files", origin->file->doc->path);
    }
}

/* ---- The whole file ---- */

/* VRM 0 has an entry for each material, in the materials' order. */
static void reorder_vrm0_materials(gltf_writer *w, json_t *copy, const json_t *source) {
    const json_t *entries = json_object_get(source, "materialProperties");
    if (!entries) return;
    json_object_del(copy, "materialProperties");
    FOR_LIST (const written_owner, each, w->owners) {
        if (each->kind != SKEL_TRACK_MATERIAL) continue;
        const material_origin *origin = origin_of_material(w->doc, each->source);
        const json_t *own = origin && origin->file == w->doc->origin ? json_array_get(entries, origin->index) : NULL;
        append_value(w, copy, "materialProperties",
                     own ? json_deep_copy(own)
                         : json_pack("{sO ss si s{} s{} s{} s{} s{}}", "name", json_object_get(each->json, "name"),
                                     "shader", "VRM_USE_GLTFSHADER", "renderQueue", -1, "floatProperties",
                                     "vectorProperties", "textureProperties", "keywordMap", "tagMap"));
    }
}

static void name_attached_avatars(gltf_writer *w) {
    for (size_t i = 0; i < w->doc->meshes.count; i++) {
        const mesh_origin *origin = w->doc->meshes.items[i]->origin;
        if (!origin || origin->file == w->doc->origin) continue;
        const json_t *extensions = json_object_get(origin->file->root, "extensions");
        if (json_object_get(extensions, VRM0_EXTENSION) || json_object_get(extensions, VRM1_EXTENSION))
            load_lose(w->ld, w->file, "the VRM data of attached files", origin->file->doc->path);
    }
}

void carry_file(gltf_writer *w) {
    name_attached_avatars(w);
    const gltf_origin *file = w->doc->origin;
    if (!file) return;
    const json_t *nodes = json_object_get(file->root, "nodes"), *extensions = json_object_get(file->root, "extensions");
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (file->nodes[i] != SKEL_NONE)
            carry_extension(
                w, file, w->nodes.items[w->followers.items[file->nodes[i]].node].json, CONSTRAINT_EXTENSION,
                json_object_get(json_object_get(json_array_get(nodes, i), "extensions"), CONSTRAINT_EXTENSION));
    for (size_t i = 0; i < COUNT_OF(carried_root_extensions); i++) {
        const char *name = carried_root_extensions[i];
        json_t *copy = copy_extension(w, w->root, name, json_object_get(extensions, name));
        if (copy && strcmp(name, VRM0_EXTENSION) == 0)
            reorder_vrm0_materials(w, copy, json_object_get(extensions, name));
        renumber_extension(w, file, name, copy);
        const skel_import_options *options = &w->ld->options;
        if (copy && strncmp(name, "VRM", 3) == 0 && (options->unit > 0 || options->up || options->facing))
            LOSE(w, "the extension %s is copied as it is, and does not follow a new unit or new axes", name);
    }
}
