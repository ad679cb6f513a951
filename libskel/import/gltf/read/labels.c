/* Keeps what a file says that plays no part in playback, and names what even a conversion leaves out. */
#include "gltf/read/reader.h"

static const char kept_purpose[] = "is kept";

void read_credit(gltf_reader *r) {
    const item asset = member(r->root, "asset");
    doc_credit credit = {.copyright = string_or(asset, "copyright", NULL)};
    bool has_any = credit.copyright != NULL;
    for (const credit_field *each = CREDIT_EXTRAS; each->key; each++) {
        const char *text = string_or(member(asset, "extras"), each->key, NULL);
        *credit_text(&credit, each) = text;
        has_any |= text != NULL;
    }
    if (has_any) LIST_ADD(r->ld, r->doc->credits, credit);
    keep_label(r, r->root, LABEL_FILE, 0);
    keep_label(r, asset, LABEL_ASSET, 0);
}

const char *keep_extras(gltf_reader *r, item of) {
    if (!r->ld->is_conversion || !of.json) return NULL;
    void **text = map_slot(r->ld, &r->made, of.json, kept_purpose);
    if (!*text) {
        const char *extras = extras_text(r->ld, jansson_copy(r->ld, member(of, "extras").json));
        *text = (void *)(extras ? extras : "");
    }
    return *(const char *)*text ? *text : NULL;
}

void keep_label(gltf_reader *r, item of, label_kind kind, size_t index) {
    if (!r->ld->is_conversion) return;
    const bool needs_name = kind == LABEL_SCENE || kind == LABEL_SKIN || kind >= LABEL_IMAGE;
    const doc_label label = {kind, index, needs_name ? string_or(of, "name", NULL) : NULL, keep_extras(r, of)};
    if (label.name || label.extras) LIST_ADD(r->ld, r->doc->labels, label);
}

/* ---- Losses ---- */

static bool is_kept(const gltf_reader *r, const parsed *object) {
    return map_get(&r->made, object, kept_purpose) != NULL;
}

/* Looks inside an object of a list for extras that have no place in the document, such as a primitive's. */
static void report_inner_extras(gltf_reader *r, item value, const char *holder, bool is_in_material) {
    load_tick(r->ld, 10);
    for (size_t i = 0; i < length_of(value); i++) report_inner_extras(r, element_at(value, i), holder, is_in_material);
    FOR_MEMBERS (inner, value) {
        if (strcmp(inner->key, "extensions") == 0 && is_in_material) continue;
        if (strcmp(inner->key, "extras") != 0)
            report_inner_extras(r, (item){inner, value.list, value.index}, inner->key, is_in_material);
        else if (!is_kept(r, value.json))
            load_lose(r->ld, r->file, "the extras of these objects", holder);
    }
}

static void report_attributes(gltf_reader *r, item primitive) {
    const item targets = member(primitive, "targets");
    for (size_t i = 0; i < length_of(targets); i++) {
        FOR_MEMBERS (attribute, element_at(targets, i)) {
            const char *name = attribute->key;
            if (strcmp(name, "POSITION") != 0 && strcmp(name, "NORMAL") != 0)
                load_lose(r->ld, r->file, "these attributes of morph targets", name);
        }
    }
}

void report_losses(gltf_reader *r) {
    /* What an object of each list is when it has not been kept, or NULL if none ever is. */
    static const struct {
        const char *name, *unkept;
    } lists[] = {{"scenes", "the further scenes"},
                 {"nodes", "the nodes outside the scene"},
                 {"meshes", "the meshes that the scene does not show"},
                 {"skins", "the skins that no mesh uses"},
                 {"materials", "the materials that no mesh uses"},
                 {"images", "the images that no material uses"},
                 {"cameras", "the cameras outside the scene"},
                 {"lights", "the lights outside the scene"},
                 {"animations", "these animations"},
                 {"textures", NULL},
                 {"samplers", NULL},
                 {"accessors", NULL},
                 {"bufferViews", NULL},
                 {"buffers", NULL}};
    for (size_t list = 0; r->ld->is_conversion && !r->clips_only && list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < listed_count(r, lists[list].name); i++) {
            const item each = listed_item(r, lists[list].name, i), primitives = member(each, "primitives");
            if (lists[list].unkept && !is_kept(r, each.json)) {
                /* A skin that only lists joints lives on in them. */
                if (!member(each, "joints").json || member(each, "inverseBindMatrices").json)
                    load_lose(r->ld, r->file, lists[list].unkept, item_name(r, each));
                continue;
            }
            if (!lists[list].unkept && string_or(each, "name", NULL))
                load_lose(r->ld, r->file, "the names of these objects", each.list);
            report_inner_extras(r, each, each.list, strcmp(each.list, "materials") == 0);
            for (size_t part = 0; part < length_of(primitives); part++)
                report_attributes(r, element_at(primitives, part));
        }
    }
}
