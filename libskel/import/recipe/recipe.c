#include "recipe/recipe.h"

#include "document/extras.h"
#include "gltf/format.h"
#include "load/path.h"
#include "load/text.h"

/* A recipe can name any file, so a model from a stranger must not turn out to be one. */
static bool may_be_recipe(const input *from) {
    const char *extension = strrchr(path_base(from->path), '.');
    const byte_range head = without_mark((byte_range){from->head, from->head_size});
    size_t start = 0;
    while (start < head.size && strchr(" \t\r\n", head.bytes[start])) start++;
    return extension && strcmp(lower_case(from->ld, extension), ".json") == 0 &&
           (is_utf16(from) || start == head.size || strchr("{[/", head.bytes[start]));
}

static void charge_for(load *ld, const text_file *text) {
    uint64_t needed = (uint64_t)(text->end - text->start);
    for (const char *c = text->start; c < text->end; c++)
        needed += *c == '{' ? JSON_OBJECT_BYTES : *c == '[' || *c == ',' ? JSON_VALUE_BYTES : 0;
    load_charge(ld, needed);
}

/* Only glTF has an "asset" at the top. Where that cannot be seen, the word anywhere has to do. */
static bool is_gltf(const json_t *parsed, const text_file *text) {
    return parsed ? json_object_get(parsed, "asset") != NULL : strstr(text->start, "\"asset\"") != NULL;
}

/* NULL for glTF. */
static json_t *parse(load *ld, const text_file *text) {
    const scratch_mark begun = load_begin_scratch(ld);
    charge_for(ld, text);
    json_error_t error;
    void **held = load_defer(ld, release_json);
    json_t *parsed = *held = json_loads(text->start, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (is_gltf(parsed, text)) return load_end_scratch(ld, begun, NULL, 0);
    if (!parsed)
        load_fail(ld, SKEL_ERROR_FORMAT, (place){ld->path, error.line > 0 ? error.line : 0}, "broken JSON: %s%s",
                  error.text, strstr(error.text, "escape") ? "; in a path, write / or \\\\ for \\" : "");
    load_suspend_scratch(ld, begun); /* for good, since the load keeps the texts in it */
    return parsed;
}

const recipe *recipe_open(input **from, const skel_import_options *asked) {
    load *ld = (*from)->ld;
    if (!may_be_recipe(*from)) return NULL;
    const text_file text = text_file_read(*from);
    const field root = {ld, parse(ld, &text), "", NULL};
    if (!root.json) {
        *from = input_from_memory(ld, (*from)->path, text.start, (size_t)(text.end - text.start));
        return NULL;
    }
    CHECK_KEYS(root, KEYS("model", "body", "clips", "graph", "feet", "look", "chains", "springs", "colliders"),
               recipe_option_keys(ld));
    recipe *self = NEW(ld, recipe, 1);
    self->root = root;
    self->text = text.start;
    bool has_wildcards;
    const field model = field_required(root, "model");
    const path_list models = recipe_paths(model, &has_wildcards);
    if (models.count > 1) field_fail(model, "%zu files match, but there is one model", models.count);
    self->model = models.items[0];
    recipe_add_options(root, asked);
    recipe_list_files(self);

    skel_import_options *options = &ld->options;
    path_list all = {0};
    FOR_LIST (const file_path, path, self->files) LIST_ADD(ld, all, *path);
    for (int i = 0; i < options->clip_file_count; i++) LIST_ADD(ld, all, options->clip_files[i]);
    options->clip_files = all.items;
    options->clip_file_count = (int)all.count;
    return self;
}
