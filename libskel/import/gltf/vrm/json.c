/* Builds the avatar's JSON, within the load's limit of memory. */
#include "gltf/vrm/vrm.h"

static json_t *checked(gltf_reader *r, int status, json_t *value) {
    if (status != 0) load_fail(r->ld, SKEL_ERROR_MEMORY, r->file, "out of memory");
    charge_json(r->ld, value);
    return value;
}

json_t *vrm_put(gltf_reader *r, json_t *object, const char *key, json_t *value) {
    return checked(r, json_object_set_new(object, key, value), value);
}

json_t *vrm_append(gltf_reader *r, json_t *object, const char *list, json_t *value) {
    return checked(r, append_to_list(object, list, value), value);
}

json_t *vrm_copy(gltf_reader *r, json_t *object, const char *key, item from) {
    json_t *copy = jansson_copy(r->ld, from.json);
    if (copy && json_object_set(object, key, copy) != 0) load_fail(r->ld, SKEL_ERROR_MEMORY, r->file, "out of memory");
    return copy;
}

json_t *vrm_object(gltf_reader *r, json_t *object, const char *key) {
    json_t *found = json_object_get(object, key);
    return json_is_object(found) ? found : vrm_put(r, object, key, json_object());
}
