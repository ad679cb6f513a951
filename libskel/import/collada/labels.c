/* Keeps what a file says that plays no part in playback, and names what even a conversion leaves out. */
#include "collada/reader.h"

#include "document/extras.h"

/* ---- Credits ---- */

static const char *text_or_null(const element *of, const char *tag) {
    const char *text = text_of(child(of, tag));
    return *text ? text : NULL;
}

/* <source_data> is left out, since exporters fill it with a path on the artist's disk. */
static void read_credit(reader *r, const element *asset) {
    const char *title = text_or_null(asset, "title");
    if (title) LIST_ADD(r->ld, r->doc->credits, (doc_credit){.title = title});
    FOR_CHILDREN (each, asset, "contributor") {
        doc_credit credit = {.copyright = text_or_null(each, "copyright"),
                             .author = text_or_null(each, "author"),
                             .source = text_or_null(each, "author_website")};
        const char *email = text_or_null(each, "author_email");
        if (email) credit.author = credit.author ? load_format(r->ld, "%s <%s>", credit.author, email) : email;
        if (credit.copyright || credit.author || credit.source) LIST_ADD(r->ld, r->doc->credits, credit);
    }
}

void read_credits(reader *r) {
    for (size_t i = 0; i < r->files.count; i++) {
        const element *root = r->files.items[i]->root;
        if (!root->file->has_inner_assets) read_credit(r, child(root, "asset"));
        for (const element *each = root; each && root->file->has_inner_assets; each = next_within(root, each))
            if (is_tag(each, "asset")) read_credit(r, each);
    }
}

/* ---- Extras ---- */

/* Takes over `value`, and returns it. A key that comes again gets an array. */
static json_t *add_member(load *ld, json_t *object, const char *key, json_t *value) {
    json_t *earlier = json_object_get(object, key);
    const int status = json_is_array(earlier)
                           ? json_array_append_new(earlier, value)
                           : json_object_set_new(object, key, earlier ? json_pack("[Oo]", earlier, value) : value);
    if (status != 0) load_fail(ld, SKEL_ERROR_MEMORY, (place){ld->path, 0}, "out of memory");
    load_tick(ld, 100);
    return value;
}

/* These two say nothing that the element's place and text do not. */
static bool is_telling(const attribute *each) {
    return !same_text(each->name, "sid") && !same_text(each->name, "type");
}

/* An element is its text, or else an object of its "@attributes", its children and its "#text". */
static void add_element(load *ld, json_t *object, const element *of) {
    bool is_plain = !of->first_child;
    for (uint32_t i = 0; i < of->attribute_count; i++) is_plain &= !is_telling(&of->attributes[i]);
    if (of->content != CONTENT_TEXT) load_lose(ld, place_of(of), "these lists of numbers in <extra>", of->tag);
    json_t *own = add_member(ld, object, of->tag, is_plain ? json_string(text_of(of)) : json_object());
    if (is_plain) return;
    for (const attribute *each = of->attributes; each && each < of->attributes + of->attribute_count; each++) {
        const char *key = is_telling(each) ? load_format(ld, "@%s", each->name) : NULL;
        if (key) add_member(ld, own, key, json_string(each->value));
    }
    if (*text_of(of)) add_member(ld, own, "#text", json_string(text_of(of)));
    FOR_EACH_CHILD (each, of) add_element(ld, own, each);
}

static void add_techniques(load *ld, json_t *extras, const element *holder) {
    FOR_CHILDREN (technique, holder, "technique") {
        const char *profile = attribute_of(technique, "profile");
        if (!profile || !technique->first_child) continue;
        json_t *members = json_object_get(extras, profile);
        if (!members) members = add_member(ld, extras, profile, json_object());
        FOR_EACH_CHILD (each, technique) add_element(ld, members, each);
    }
}

static void add_descriptions(load *ld, json_t *extras, const element *asset) {
    FOR_EACH_CHILD (each, asset) {
        const element *text = is_tag(each, "contributor") ? child(each, "comments") : each;
        if (*text_of(text) && (is_tag(text, "comments") || is_tag(text, "subject") || is_tag(text, "keywords")))
            add_element(ld, extras, text);
    }
}

const char *extras_of(reader *r, const element *of) {
    if (!r->ld->is_conversion || !of) return NULL;
    const char *text = map_get(&r->extras, of, NULL);
    if (!text) {
        const scratch_mark begun = load_begin_scratch(r->ld);
        void **held = load_defer(r->ld, release_json);
        json_t *extras = *held = json_object();
        FOR_CHILDREN (each, of, "extra") add_techniques(r->ld, extras, each);
        if (is_tag(of, "asset")) add_descriptions(r->ld, extras, of);
        text = json_object_size(extras) ? extras_text(r->ld, extras) : "";
        text = load_end_scratch(r->ld, begun, text, strlen(text) + 1);
        map_add(r->ld, &r->extras, of, NULL, text);
    }
    return *text ? text : NULL;
}

void label_element(reader *r, const element *of, label_kind kind, size_t index) {
    if (!r->ld->is_conversion) return;
    const bool needs_name = kind == LABEL_SCENE || kind == LABEL_SKIN || kind >= LABEL_IMAGE;
    const doc_label label = {kind, index, needs_name ? attribute_of(of, "name") : NULL, extras_of(r, of)};
    if (label.name || label.extras) LIST_ADD(r->ld, r->doc->labels, label);
}

/* ---- Losses ---- */

/* A morph's targets are used without being kept. */
static bool is_used(const reader *r, const element *of) {
    FOR_CHILDREN (each, child(of, "mesh"), "source")
        if (map_get(&r->sources, each, NULL)) return true;
    return map_get(&r->extras, of, NULL) != NULL;
}

static void report_if_unused(reader *r, const element *of, void *what) {
    if (!is_used(r, of)) load_lose(r->ld, place_of(of), what, name_of(of));
}

static void report_shaders(reader *r, const element *effect, void *context) {
    (void)context;
    FOR_EACH_CHILD (each, effect) {
        if (strncmp(each->tag, "profile_", 8) == 0 && !is_tag(each, "profile_COMMON"))
            load_lose(r->ld, place_of(each), "the shaders of these effects", name_of(effect));
    }
}

void report_unused(reader *r) {
    static const char *const read_libraries[] = {"animation_clips", "animations", "cameras",       "controllers",
                                                 "effects",         "geometries", "images",        "lights",
                                                 "materials",       "nodes",      "visual_scenes", NULL};
    static const struct {
        const char *library, *tag, *unused;
    } kinds[] = {{"library_visual_scenes", "visual_scene", "the further scenes"},
                 {"library_nodes", "node", "the nodes outside the scene"},
                 {"library_geometries", "geometry", "the meshes that the scene does not show"},
                 {"library_materials", "material", "the materials that no mesh uses"},
                 {"library_cameras", "camera", "the cameras outside the scene"},
                 {"library_lights", "light", "the lights outside the scene"}};
    if (!r->ld->is_conversion || r->clips_only) return;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for_each_in_library(r, kinds[i].library, kinds[i].tag, report_if_unused, (void *)kinds[i].unused);
    for_each_in_library(r, "library_effects", "effect", report_shaders, NULL);
    FOR_EACH_CHILD (each, r->files.items[0]->root) {
        if (strncmp(each->tag, "library_", 8) == 0 && each->first_child &&
            word_index(each->tag + 8, read_libraries, SKEL_NONE) == SKEL_NONE)
            load_lose(r->ld, place_of(each), "these libraries", each->tag);
    }
}
