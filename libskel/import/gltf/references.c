/* Finds the numbers by which extensions refer to the file's objects. JSON does not mark them, so their names do. */
#include "gltf/origin.h"

static const struct reference {
    const char *extension; /* how the name of the extension that has it starts */
    const char *key;
    referent_kind kind;
} references[] = {{"VRM", "node", REFERS_TO_NODE},
                  {"VRM", "center", REFERS_TO_NODE},
                  {"VRM", "bones", REFERS_TO_NODE},
                  {"VRM", "firstPersonBone", REFERS_TO_NODE},
                  {"VRM", "mesh", REFERS_TO_MESH},
                  {"VRM", "texture", REFERS_TO_TEXTURE},
                  {VRM1_EXTENSION, "material", REFERS_TO_MATERIAL},
                  {VRM1_EXTENSION, "thumbnailImage", REFERS_TO_IMAGE},
                  {CONSTRAINT_EXTENSION, "source", REFERS_TO_NODE},
                  {VARIANTS_EXTENSION, "material", REFERS_TO_MATERIAL}};

typedef struct walk {
    const char *top; /* the name of the value that it started in */
    const reference_visitor *visitor;
} walk;

/* glTF calls each use of a texture "...Texture", and VRM 0 lists them in "textureProperties". */
static bool is_texture_use(const char *holder) {
    return strstr(holder, "Texture") != NULL;
}

/* What a number under `key` in the object `holder` refers to, or SKEL_NONE. */
static int kind_at(const walk *work, const char *holder, const char *key) {
    if ((is_texture_use(holder) && strcmp(key, "index") == 0) || strcmp(holder, "textureProperties") == 0)
        return REFERS_TO_TEXTURE;
    for (const struct reference *each = references; each < references + COUNT_OF(references); each++)
        if (strcmp(key, each->key) == 0 && strncmp(work->top, each->extension, strlen(each->extension)) == 0)
            return (int)each->kind;
    return SKEL_NONE;
}

/* VRM 0 writes -1 for none, which stays. */
static bool visit_number(const walk *work, json_t *number, int kind) {
    const double index = json_number_value(number);
    if (kind == SKEL_NONE || index < 0) return true;
    const uint32_t old = index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
    const int64_t renewed = work->visitor->visit(work->visitor->context, (referent_kind)kind, old);
    if (renewed == SKEL_NONE) return false;
    if (renewed == old) return true;
    if (json_is_integer(number))
        json_integer_set(number, renewed);
    else
        json_real_set(number, (double)renewed);
    return true;
}

/* Returns false if the value is to be taken out. */
static bool visit_value(const walk *work, json_t *value, const char *holder, const char *key) {
    if (json_is_number(value)) return visit_number(work, value, kind_at(work, holder, key));
    for (size_t i = json_array_size(value); i-- > 0;)
        if (!visit_value(work, json_array_get(value, i), holder, key)) json_array_remove(value, i);
    const char *inner_key;
    json_t *inner;
    void *next;
    bool is_whole = true;
    json_object_foreach_safe(value, next, inner_key, inner) {
        if (strcmp(inner_key, "extras") == 0 || visit_value(work, inner, key, inner_key)) continue;
        is_whole &=
            strcmp(inner_key, "index") != 0 && strcmp(inner_key, "material") != 0 && strcmp(inner_key, "mesh") != 0;
        json_object_del(value, inner_key);
    }
    return is_whole;
}

bool visit_references(json_t *value, const char *key, const reference_visitor *visitor) {
    return visit_value(&(walk){key, visitor}, value, "", key);
}
