/* Turns a JSON value into the text that a document keeps of extras. */
#ifndef SKEL_EXTRAS_H
#define SKEL_EXTRAS_H

#include "load/load.h"

#include <jansson.h>

/* For load_defer. */
static inline void release_json(load *ld, void *json) {
    (void)ld;
    json_decref(json);
}

/* NULL if `value` is, or if the load is no conversion. */
static inline const char *extras_text(load *ld, const json_t *value) {
    if (!value || !ld->is_conversion) return NULL;
    const size_t flags = JSON_ENCODE_ANY | JSON_COMPACT, length = json_dumpb(value, NULL, 0, flags);
    char *text = NEW(ld, char, length + 1);
    if (!length || json_dumpb(value, text, length, flags) != length)
        load_fail(ld, SKEL_ERROR_MEMORY, (place){ld->path, 0}, "out of memory");
    load_tick(ld, length);
    return text;
}

#endif
