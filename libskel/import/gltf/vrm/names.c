/* Makes the avatar independent of the file. Baking numbers nodes and tracks anew each time, but their names last. */
#include "gltf/vrm/vrm.h"

/* What a part of the avatar needs of the nodes that it names. */
typedef enum node_use { USE_NAME, USE_JOINT, USE_BONE } node_use;

typedef struct naming {
    gltf_reader *r;
    map named;        /* the node that the avatar means by each name */
    map first_tracks; /* by the value of a node's morph weights */
    node_use use;
    bool has_lengths;
} naming;

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0) keys++;
    return *keys != NULL;
}

static void rename_apart(naming *work, doc_node *node, size_t index) {
    do node->name = load_format(work->r->ld, "%s.%zu", node->name, index);
    while (map_get(&work->named, NULL, node->name));
}

/* NULL if there is no such node. */
static const char *claim_node(naming *work, item reference) {
    gltf_reader *r = work->r;
    const item source = referent(r, reference, "nodes");
    if (!source.json) return NULL;
    doc_node *node = &r->doc->nodes.items[r->node_numbers[source.index]];
    node->is_joint |= work->use == USE_JOINT;
    node->is_bone |= work->use == USE_BONE;
    const doc_node *namesake = map_get(&work->named, NULL, node->name);
    if (namesake && namesake != node) rename_apart(work, node, source.index);
    map_add(r->ld, &work->named, NULL, node->name, node);
    return node->name;
}

static void put_name(naming *work, json_t *object, const char *key, const char *name) {
    if (name)
        vrm_put(work->r, object, key, json_string(name));
    else
        json_object_del(object, key);
}

/* A bind's node and index become the track of that morph weight. */
static void name_morph_bind(naming *work, item bind, json_t *object) {
    gltf_reader *r = work->r;
    const item node = referent(r, member(bind, "node"), "nodes");
    const doc_value *weights = node.json ? r->targets[node.index][PROPERTY_WEIGHTS] : NULL;
    const size_t target = size_or(r, bind, "index", 0);
    const doc_track *first = weights && target < weights->count ? map_get(&work->first_tracks, weights, NULL) : NULL;
    if (node.json && !first)
        WARN(r, SKEL_WARNING_REFERENCE, node, "has no morph target %zu, which an expression uses", target);
    json_object_del(object, "node");
    json_object_del(object, "index");
    put_name(work, object, "track", first ? first[target].track.name : NULL);
}

static void scale_lengths(naming *work, json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    const double meter = work->r->meter;
    if (json_is_number(value)) json_object_set_new(object, key, json_real(json_number_value(value) * meter));
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_set_new(value, i, json_real(json_number_value(json_array_get(value, i)) * meter));
}

static void name_value(naming *work, item value, json_t *object, const char *holder) {
    static const char *const lengths[] = {"offset",     "tail", "radius", "hitRadius", "offsetFromHeadBone",
                                          "tailLength", NULL};
    gltf_reader *r = work->r;
    json_t *inner;
    load_tick(r->ld, 50);
    for (size_t i = 0; i < json_array_size(object); i++)
        name_value(work, element_at(value, i), json_array_get(object, i), holder);
    if (json_is_object(object) && strcmp(holder, "morphTargetBinds") == 0) name_morph_bind(work, value, object);
    const char *key;
    void *next;
    json_object_foreach_safe(object, next, key, inner) {
        if (json_is_number(inner) && is_avatar_node_key(key)) {
            put_name(work, object, key, claim_node(work, member(value, key)));
        } else if (json_is_number(inner) && strcmp(key, "material") == 0) {
            const item material = referent(r, member(value, key), "materials");
            put_name(work, object, key, material.json ? item_name(r, material) : NULL);
        } else if (work->has_lengths && r->meter != 1 && is_among(key, lengths)) {
            scale_lengths(work, object, key);
        } else if (strcmp(key, "extras") != 0) {
            name_value(work, member(value, key), inner, key);
        }
    }
}

void name_avatar(gltf_reader *r, item numbered, json_t *avatar) {
    static const struct {
        const char *key;
        node_use use;
        bool has_lengths;
    } parts[] = {{"humanoid", USE_BONE, false}, {"springBone", USE_JOINT, true},  {"constraints", USE_JOINT, false},
                 {"lookAt", USE_JOINT, true},   {"expressions", USE_NAME, false}, {"firstPerson", USE_NAME, false}};
    naming work = {.r = r};
    FOR_LIST (const doc_track, each, r->doc->tracks) map_add(r->ld, &work.first_tracks, each->value, NULL, each);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        work.use = parts[i].use;
        work.has_lengths = parts[i].has_lengths;
        name_value(&work, member(numbered, parts[i].key), json_object_get(avatar, parts[i].key), parts[i].key);
    }
    for (size_t i = 0; i < listed_count(r, "nodes"); i++) {
        doc_node *node = &r->doc->nodes.items[r->node_numbers[i]];
        const doc_node *namesake = map_get(&work.named, NULL, node->name);
        if (namesake && namesake != node) rename_apart(&work, node, i);
    }
}
