/* What a glTF file says that a document has no place for. In a conversion the reader leaves it beside the document,
 * and the writer copies it, with the numbers of the objects that it refers to made anew. */
#ifndef SKEL_GLTF_ORIGIN_H
#define SKEL_GLTF_ORIGIN_H

#include "gltf/format.h"

/* A property that a pointer animates and nothing plays. Its numbers are the document's tracks from `first_track` on. */
typedef struct carried_property {
    const char *path; /* from the tracks' owner */
    size_t first_track;
    uint32_t count;
} carried_property;

/* The arrays have an element for each of the file's. SKEL_NONE marks those that were not read. */
typedef struct gltf_origin {
    const document *doc; /* which numbers what is here, even once it is attached to another */
    const json_t *root;  /* with only its extensions and the referent_lists */
    const int32_t *nodes;
    int32_t *images;
    skel_map *textures;
    skel_binding *materials;
    LIST(carried_property) properties;
} gltf_origin;

typedef struct material_origin {
    const gltf_origin *file;
    size_t index;
    const json_t *json;
} material_origin;

/* NULL unless the material is from glTF. */
static inline const material_origin *origin_of_material(const document *doc, size_t index) {
    return index < doc->material_origins.count ? doc->material_origins.items[index] : NULL;
}

/* An attribute such as COLOR_1 or _WIND. */
typedef struct carried_attribute {
    const char *name;
    component type;
    bool is_normalized;
    uint32_t size;
    float *numbers; /* `size` for each point */
} carried_attribute;

typedef struct part_origin {
    const char *extras;     /* or NULL */
    const json_t *variants; /* likewise */
} part_origin;

typedef struct mesh_origin {
    const gltf_origin *file;
    size_t index;
    LIST(part_origin) parts;
    LIST(carried_attribute) attributes;
} mesh_origin;

/* Those of the whole file that are copied. */
static const char *const carried_root_extensions[] = {VARIANTS_EXTENSION, VRM0_EXTENSION, VRM1_EXTENSION,
                                                      SPRINGS_EXTENSION, VRMA_EXTENSION};

/* Any extension of a material is copied, but for those that only number a packet of metadata. */
static inline bool is_carried_extension(const char *name) {
    return strncmp(name, "KHR_xmp", 7) != 0;
}

/* ---- references.c ---- */

typedef enum referent_kind {
    REFERS_TO_NODE,
    REFERS_TO_MESH,
    REFERS_TO_MATERIAL,
    REFERS_TO_TEXTURE,
    REFERS_TO_IMAGE
} referent_kind;

/* The file's list of each. */
static const char *const referent_lists[] = {"nodes", "meshes", "materials", "textures", "images"};

typedef struct reference_visitor {
    /* Returns the number that is to take the place of `index`, or SKEL_NONE to take the reference out. */
    int64_t (*visit)(void *context, referent_kind kind, uint32_t index);
    void *context;
} reference_visitor;

/* Visits the references in a material or in a copied extension, which is called `key`. Returns false if the value
 * itself has lost its meaning with one of them, as the use of a texture does. */
bool visit_references(json_t *value, const char *key, const reference_visitor *visitor);

#endif
