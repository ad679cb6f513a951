/* Builds the JSON, within the load's limit of memory. */
#include "gltf/write/writer.h"

static json_t *checked(gltf_writer *w, int status, json_t *value) {
    if (status != 0) load_fail(w->ld, SKEL_ERROR_MEMORY, w->file, "out of memory");
    load_charge(w->ld, JSON_VALUE_BYTES);
    load_tick(w->ld, 50);
    return value;
}

json_t *put_value(gltf_writer *w, json_t *object, const char *key, json_t *value) {
    return checked(w, json_object_set_new(object, key, value), value);
}

json_t *append_value(gltf_writer *w, json_t *object, const char *list, json_t *value) {
    return checked(w, append_to_list(object, list, value), value);
}

void put_index(gltf_writer *w, json_t *object, const char *key, size_t index) {
    put_value(w, object, key, json_integer((json_int_t)index));
}

void put_number(gltf_writer *w, json_t *object, const char *key, double number) {
    if (!isfinite((float)number))
        load_fail(w->ld, SKEL_ERROR_DATA, w->file, "the \"%s\" to be written is too large for a float", key);
    put_value(w, object, key, json_real(number));
}

void put_numbers(gltf_writer *w, json_t *object, const char *key, const float *numbers, size_t count,
                 const float *usual) {
    bool is_usual = usual != NULL;
    for (size_t i = 0; is_usual && i < count; i++) is_usual = numbers[i] == usual[i];
    for (size_t i = 0; !is_usual && i < count; i++) append_value(w, object, key, json_real(numbers[i] + 0.0f));
}

json_t *new_text(gltf_writer *w, const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    char *plain = load_string(w->ld, text, strlen(text));
    for (char *c = plain; *c; c++)
        if (*c & 0x80) *c = '?';
    return json_string(plain);
}

json_t *object_in(gltf_writer *w, json_t *object, const char *key) {
    json_t *found = json_object_get(object, key);
    return found ? found : put_value(w, object, key, json_object());
}

void declare_extension(gltf_writer *w, const char *list, const char *name) {
    const json_t *names = json_object_get(w->root, list);
    if (names && map_get(&w->made, names, name)) return;
    append_value(w, w->root, list, json_string(name));
    map_add(w->ld, &w->made, json_object_get(w->root, list), name, name);
}

json_t *listed_object(const gltf_writer *w, const char *list, size_t index) {
    return json_array_get(json_object_get(w->root, list), index);
}

json_t *extension_in(gltf_writer *w, json_t *object, const char *name) {
    declare_extension(w, "extensionsUsed", name);
    return object_in(w, object_in(w, object, "extensions"), name);
}

json_t *add_object(gltf_writer *w, json_t *holder, const char *list, const char *name, int32_t *index) {
    *index = (int32_t)json_array_size(json_object_get(holder, list));
    json_t *object = append_value(w, holder, list, json_object());
    if (name) put_value(w, object, "name", new_text(w, name));
    return object;
}
