#include "gltf/vrm/vrm.h"

#include "document/sections.h"

bool is_vrm(const gltf_reader *r) {
    return is_object(extension(r->root, VRM1_EXTENSION)) || is_object(extension(r->root, VRM0_EXTENSION)) ||
           is_object(extension(r->root, VRMA_EXTENSION));
}

static void gather_avatar(gltf_reader *r, json_t *avatar) {
    static const char *const parts[] = {"specVersion", "meta", "humanoid", "expressions", "lookAt", "firstPerson"};
    item own = extension(r->root, VRM1_EXTENSION);
    if (!own.json) own = extension(r->root, VRMA_EXTENSION);
    if (!own.json) {
        upgrade_vrm0(r, extension(r->root, VRM0_EXTENSION), avatar);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) vrm_copy(r, avatar, parts[i], member(own, parts[i]));
    json_object_del(json_object_get(avatar, "meta"), "thumbnailImage");
    vrm_copy(r, avatar, "springBone", extension(r->root, SPRINGS_EXTENSION));
    for (size_t i = 0; i < listed_count(r, "nodes"); i++) {
        const item constraint = member(extension(listed_item(r, "nodes", i), CONSTRAINT_EXTENSION), "constraint");
        if (constraint.json)
            vrm_copy(r, vrm_append(r, avatar, "constraints", json_pack("{sI}", "node", (json_int_t)i)), "constraint",
                     constraint);
    }
}

/* The texts that there are, with a comma between them, or NULL. */
static const char *joined(load *ld, const char *first, const char *second) {
    return first && second ? load_format(ld, "%s, %s", first, second) : first ? first : second;
}

static void add_credit(gltf_reader *r, item meta) {
    enum { MOST_AUTHORS = 100 };
    if (!meta.json) return;
    doc_credit credit = {.copyright = string_or(meta, "copyrightInformation", NULL),
                         .title = string_or(meta, "name", NULL),
                         .license = joined(r->ld, string_or(meta, "licenseUrl", string_or(meta, "licenseName", NULL)),
                                           string_or(meta, "otherLicenseUrl", NULL))};
    const item authors = member(meta, "authors");
    for (size_t i = 0; i < length_of(authors) && i < MOST_AUTHORS; i++)
        credit.author = joined(r->ld, credit.author, as_string(element_at(authors, i)));
    LIST_ADD(r->ld, r->doc->credits, credit);
}

/* An animation keys an expression's weight as the translation along X of a node that stands for it. */
static void add_expression_track(gltf_reader *r, item expression, const char *name) {
    static const float off = 0;
    const item node = referent(r, member(expression, "node"), "nodes");
    doc_value **keyed = node.json ? &r->targets[node.index][PROPERTY_TRANSLATION] : NULL;
    /* A conversion writes the node. */
    if (keyed && r->origin) return;
    /* A model has no such node to be moved. */
    if (keyed && r->clips_only) *keyed = load_copy(r->ld, *keyed, 1, sizeof **keyed);
    const doc_value *value = keyed ? *keyed : document_new_value(r->ld, VALUE_NUMBERS, &off, 1);
    const skel_track track = {load_format(r->ld, "expression.%s", name), SKEL_TRACK_USER, SKEL_NONE, 0,
                              value->numbers[0] / r->meter};
    LIST_ADD(r->ld, r->doc->tracks, (doc_track){track, value, 0, 1 / r->meter, true});
}

static void add_section(gltf_reader *r, const json_t *avatar) {
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(FLOAT_DIGITS), length = json_dumpb(avatar, NULL, 0, flags);
    char *text = NEW(r->ld, char, length + 1);
    if (!length || json_dumpb(avatar, text, length, flags) != length)
        load_fail(r->ld, SKEL_ERROR_MEMORY, r->file, "out of memory");
    document_set_section(r->ld, r->doc, section_of(SECTION_AVATAR, text, length + 1));
}

void read_vrm(gltf_reader *r) {
    if (!is_vrm(r)) return;
    void **held = load_defer(r->ld, release_json);
    json_t *made = *held = json_object();
    gather_avatar(r, made);
    const item avatar = {parse_jansson_value(r->ld, r->file, made).root, "VRM", 0};
    add_credit(r, member(avatar, "meta"));
    for (int is_custom = 0; is_custom < 2; is_custom++) {
        const item list = member(member(avatar, "expressions"), is_custom ? "custom" : "preset");
        FOR_MEMBERS (each, list) {
            add_expression_track(r, member(list, each->key), each->key);
        }
    }
    read_humanoid(r, member(member(avatar, "humanoid"), "humanBones"));
    /* A conversion copies the extensions themselves. */
    if (r->origin) return;
    name_avatar(r, avatar, made);
    add_section(r, made);
}
