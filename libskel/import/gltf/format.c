#include "gltf/format.h"

void charge_json(load *ld, const json_t *value) {
    load_charge(ld, (json_is_object(value) ? JSON_OBJECT_BYTES : JSON_VALUE_BYTES) + json_string_length(value));
    load_tick(ld, 50);
    for (size_t i = 0; i < json_array_size(value); i++) charge_json(ld, json_array_get(value, i));
    FOR_KEYS(key, value) {
        charge_json(ld, json_object_get(value, key));
    }
}

int append_to_list(json_t *object, const char *list, json_t *value) {
    if (!json_is_array(json_object_get(object, list))) json_object_set_new(object, list, json_array());
    return json_array_append_new(json_object_get(object, list), value);
}
