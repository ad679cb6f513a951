#include "document/avatar.h"

#include "document/extras.h"

#include <string.h>

bool is_avatar_node_key(const char *key) {
    return strcmp(key, "node") == 0 || strcmp(key, "center") == 0 || strcmp(key, "source") == 0;
}

static void add_node_names(load *ld, json_t *value, map *names) {
    load_tick(ld, 50);
    for (size_t i = 0; i < json_array_size(value); i++) add_node_names(ld, json_array_get(value, i), names);
    const char *key;
    json_t *inner;
    json_object_foreach(value, key, inner) {
        if (json_is_string(inner) && is_avatar_node_key(key)) {
            const char *name = load_string(ld, json_string_value(inner), json_string_length(inner));
            map_add(ld, names, NULL, name, name);
        } else if (strcmp(key, "extras") != 0) {
            add_node_names(ld, inner, names);
        }
    }
}

map avatar_node_names(load *ld, const document *doc) {
    map names = {0};
    FOR_LIST (const doc_section, each, doc->sections) {
        if (memcmp(each->tag, SECTION_AVATAR, sizeof each->tag) != 0) continue;
        void **held = load_defer(ld, release_json);
        *held = json_loadb(each->bytes, each->size, JSON_DISABLE_EOF_CHECK, NULL);
        if (!*held) load_fail(ld, SKEL_ERROR_DATA, (place){doc->path, 0}, "its avatar section cannot be read as JSON");
        add_node_names(ld, *held, &names);
    }
    return names;
}
