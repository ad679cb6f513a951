#include "support/gltf.h"

#include "support/folder.h"

static void add_integer(text *to, uint32_t number, int width) {
    for (int i = 0; i < width; i++) text_add_bytes(to, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

int gltf_view(gltf *file, int component_type, const char *numbers, const char *more) {
    const size_t start = file->buffer.length;
    const int width = component_type >= UNSIGNED_INT ? 4 : component_type >= SHORT ? 2 : 1;
    int count = 0;
    for (char *end;; numbers = end, count++) {
        const double number = strtod(numbers, &end);
        if (end == numbers) break;
        uint32_t bits = component_type == FLOAT ? 0 : (uint32_t)(int64_t)number;
        if (component_type == FLOAT) memcpy(&bits, &(float){(float)number}, sizeof bits);
        add_integer(&file->buffer, bits, width);
    }
    text_add(&file->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", file->view_count++ ? "," : "", start,
             file->buffer.length - start, more);
    while (file->buffer.length % 4) add_integer(&file->buffer, 0, 1);
    return count;
}

void gltf_accessor(gltf *file, const char *json) {
    text_add(&file->accessors, "%s%s", file->accessors.length ? "," : "", json);
}

void gltf_numbers(gltf *file, int component_type, int size, const char *numbers, const char *more) {
    static const char *const types[] = {"MAT4", "SCALAR", "VEC2", "VEC3", "VEC4"};
    const int count = gltf_view(file, component_type, numbers, "") / size;
    text json = {0};
    text_add(&json, "{'bufferView':%d,'componentType':%d,'count':%d,'type':'%s'%s}", file->view_count - 1,
             component_type, count, types[size % 16], more);
    gltf_accessor(file, json.chars);
    text_free(&json);
}

text gltf_json(gltf *file, const char *uri, const char *members) {
    text json = {0};
    text_add(&json, "{'asset':{'version':'2.0'},\n'buffers':[{'byteLength':%zu", file->buffer.length);
    if (uri) text_add(&json, ",'uri':'%s'", uri);
    text_add(&json, "}],\n'bufferViews':[%s],\n'accessors':[%s],\n%s}", text_chars(&file->views),
             text_chars(&file->accessors), members);
    for (char *c = json.chars; (c = strchr(c, '\''));) *c = '"';
    text_free(&file->views);
    text_free(&file->accessors);
    text_free(&file->buffer);
    *file = (gltf){0};
    return json;
}

text gltf_glb(gltf *file, const char *members) {
    text buffer = {0}, whole = {0};
    text_add_bytes(&buffer, text_chars(&file->buffer), file->buffer.length);
    text json = gltf_json(file, NULL, members);
    while (json.length % 4) text_add(&json, " ");
    text_add(&whole, "glTF");
    add_integer(&whole, 2, 4);
    add_integer(&whole, (uint32_t)(28 + json.length + buffer.length), 4);
    add_integer(&whole, (uint32_t)json.length, 4);
    text_add(&whole, "JSON%s", json.chars);
    add_integer(&whole, (uint32_t)buffer.length, 4);
    text_add_bytes(&whole, "BIN", 4);
    text_add_bytes(&whole, buffer.chars, buffer.length);
    text_free(&json);
    text_free(&buffer);
    return whole;
}

void save_glb(const char *path, gltf *file, const char *members) {
    text whole = gltf_glb(file, members);
    save_bytes(path, whole.chars, whole.length);
    text_free(&whole);
}

posed *load_gltf(gltf *file, const char *members, const skel_import_options *options) {
    text whole = gltf_glb(file, members);
    return load_text(&whole, options);
}
