#include "support/converted.h"

enum { JSON_LENGTH_AT = 12, JSON_AT = 20, CHUNK_HEADER = 8 };

static converted current;

static size_t json_length(const skel_gltf *file) {
    uint32_t length;
    memcpy(&length, (const char *)file->bytes + JSON_LENGTH_AT, sizeof length);
    return length;
}

/* What a conversion only copies is no more played in its output than in its input. */
static bool is_of_a_copy(const char *warning, size_t length) {
    static const char *const parts[] = {"the extension ", " is KTX2", " points to a property that "};
    for (size_t i = 0; i < COUNT(parts); i++)
        if (strstr(warning, parts[i]) && strstr(warning, parts[i]) < warning + length) return true;
    return false;
}

const converted *convert_path(const char *path, const skel_import_options *options,
                              const skel_convert_options *conversion) {
    skel_gltf_free(current.file);
    json_decref(current.json);
    text_free(&current.warnings);
    current = (converted){0};
    skel_import_options own = options ? *options : (skel_import_options){0};
    own.warn = collect_warning;
    own.user = &current.warnings;
    skel_error error;
    const skel_gltf *file = current.file = skel_convert(path, &own, conversion, &error);
    if (!file) {
        fail_msg("%s", error.message);
        return &current;
    }
    current.json = conversion && conversion->as_text
                       ? json_loadb(file->bytes, file->size, 0, NULL)
                       : json_loadb((const char *)file->bytes + JSON_AT, json_length(file), 0, NULL);
    assert_non_null(current.json);
    save_bytes("out.glb", file->bytes, file->size);
    current.now = load_path("out.glb", NULL);
    for (const char *line = last_warnings(); *line; line = strchr(line, '\n') + 1) {
        const char *message = strchr(line, ' ') + 1;
        if (!is_of_a_copy(message, strcspn(message, "\n"))) fail_msg("%s", line);
    }
    return &current;
}

const converted *convert_dae(dae *file, const skel_import_options *options, const skel_convert_options *conversion) {
    save_dae("in.dae", file);
    return convert_path("in.dae", options, conversion);
}

json_t *value_at(const json_t *from, const char *path) {
    const size_t length = strcspn(path, "/");
    json_t *found =
        json_is_array(from) ? json_array_get(from, strtoul(path, NULL, 10)) : json_object_getn(from, path, length);
    return path[length] ? value_at(found, path + length + 1) : found;
}

static const json_t *listed(const converted *result, const char *list, const json_t *index) {
    assert_true(json_is_integer(index));
    return json_array_get(value_at(result->json, list), (size_t)json_integer_value(index));
}

static const void *view_of(const converted *result, const json_t *index) {
    const size_t offset = (size_t)number_at(listed(result, "bufferViews", index), "byteOffset");
    return (const char *)result->file->bytes + JSON_AT + json_length(result->file) + CHUNK_HEADER + offset;
}

const float *accessor_data(const converted *result, const json_t *index, int *count) {
    const json_t *accessor = listed(result, "accessors", index);
    *count = (int)number_at(accessor, "count");
    return view_of(result, value_at(accessor, "bufferView"));
}

void assert_json(const converted *result, const char *path, const char *expected) {
    char *found = json_dumps(value_at(result->json, path), JSON_ENCODE_ANY | JSON_COMPACT);
    for (char *c = found; c && (c = strchr(c, '"'));) *c = '\'';
    assert_string_equal(found ? found : path, expected);
    free(found);
}
