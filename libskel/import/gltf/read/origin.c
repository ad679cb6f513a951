/* Gathers what a conversion copies from the file: see gltf/origin.h. */
#include "gltf/read/vertices.h"

/* The rest, which is most of the text, is written from the document. */
static const json_t *copy_root(gltf_reader *r) {
    parsed kept[1 + COUNT_OF(referent_lists)], root = {.kind = PARSED_OBJECT, .inner = kept};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const item found = member(r->root, i ? referent_lists[i - 1] : "extensions");
        if (found.json) kept[root.count++] = *found.json;
    }
    return jansson_copy(r->ld, &root);
}

void begin_origin(gltf_reader *r) {
    if (!r->ld->is_conversion || r->clips_only) return;
    const size_t images = listed_count(r, "images"), textures = listed_count(r, "textures"),
                 materials = listed_count(r, "materials");
    gltf_origin *made = NEW(r->ld, gltf_origin, 1);
    *made = (gltf_origin){.doc = r->doc,
                          .root = copy_root(r),
                          .images = NEW_RAW(r->ld, int32_t, images),
                          .textures = NEW(r->ld, skel_map, textures),
                          .materials = NEW(r->ld, skel_binding, materials)};
    for (size_t i = 0; i < images; i++) made->images[i] = SKEL_NONE;
    for (size_t i = 0; i < textures; i++) made->textures[i].image = SKEL_NONE;
    for (size_t i = 0; i < materials; i++) made->materials[i].material = SKEL_NONE;
    r->doc->origin = r->origin = made;
}

static int64_t read_referent(void *context, referent_kind kind, uint32_t index) {
    gltf_reader *r = context;
    const item source = listed_item(r, referent_lists[kind], index);
    load_tick(r->ld, 100);
    if (!is_object(source)) return index;
    if (kind == REFERS_TO_IMAGE) r->origin->images[index] = image_of(r, source);
    if (kind == REFERS_TO_TEXTURE) read_texture_map(r, source, &r->origin->textures[index]);
    if (kind == REFERS_TO_MATERIAL && r->origin->materials[index].material == SKEL_NONE)
        r->origin->materials[index] = binding_of(r, source, SKEL_MAX_UV_SETS);
    return index;
}

void read_referents(gltf_reader *r, item value, const char *key) {
    if (r->origin) visit_references(jansson_copy(r->ld, value.json), key, &(reference_visitor){read_referent, r});
}

void finish_origin(gltf_reader *r) {
    if (!r->origin) return;
    r->origin->nodes = r->node_numbers;
    for (size_t i = 0; i < COUNT_OF(carried_root_extensions); i++)
        read_referents(r, extension(r->root, carried_root_extensions[i]), carried_root_extensions[i]);
}

/* ---- Attributes ---- */

/* Primitives that lack it get white, or zeros. Where they differ in its type, it becomes floats. */
static carried_attribute carry(gltf_reader *r, const pool_list *pools, size_t point_count, const char *name) {
    carried_attribute made = {.name = name};
    FOR_LIST (const vertex_pool, each, *pools) {
        const accessor *from = pool_attribute(r, each, name, 1, 4);
        if (!from) continue;
        const bool is_alike = !made.size || (from->type == made.type && from->is_normalized == made.is_normalized);
        made.type = is_alike && from->type != COMPONENT_UNSIGNED_INT ? from->type : COMPONENT_FLOAT;
        made.is_normalized = made.type != COMPONENT_FLOAT && from->is_normalized;
        if (from->size > made.size) made.size = from->size;
    }
    made.numbers = NEW(r->ld, float, point_count *made.size);
    for (size_t i = 0; strncmp(name, "COLOR_", 6) == 0 && i < point_count * made.size; i++) made.numbers[i] = 1;
    FOR_LIST (const vertex_pool, each, *pools) {
        const accessor *from = pool_attribute(r, each, name, 1, 4);
        if (from)
            accessor_floats(r, from, (selection){each->picks.items, each->picks.count}, 1,
                            made.numbers + each->first_vertex * made.size, made.size);
    }
    return made;
}

void carry_attributes(gltf_reader *r, const pool_list *pools, size_t point_count, mesh_origin *out) {
    enum { MOST_CARRIED = 64 };
    FOR_LIST (const vertex_pool, each, *pools) {
        FOR_MEMBERS (attribute, each->attributes) {
            const char *name = attribute->key;
            if (is_played_attribute(name) || map_get(&r->made, out, name)) continue;
            const bool has_room = out->attributes.count < MOST_CARRIED;
            const carried_attribute made = has_room ? carry(r, pools, point_count, name) : (carried_attribute){0};
            map_add(r->ld, &r->made, out, name, name);
            load_tick(r->ld, 50 * pools->count);
            if (made.size)
                LIST_ADD(r->ld, out->attributes, made);
            else
                load_lose(r->ld, r->file, "these vertex attributes", name);
        }
    }
}
