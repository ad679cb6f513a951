/* Games find clips by name, and exporters often give every clip the same one. */
#include "document/document.h"

void document_name_clips_apart(load *ld, document *doc, size_t first, const char *stem, map *taken) {
    /* Names that are free go to their owners first. */
    for (size_t i = first; i < doc->clips.count; i++)
        map_add_index(ld, taken, NULL, doc->clips.items[i].name, (int32_t)i);
    size_t number = 0;
    for (size_t i = first; i < doc->clips.count; i++) {
        doc_clip *clip = &doc->clips.items[i];
        if (map_index(taken, NULL, clip->name) == (int32_t)i) continue;
        const char *base = stem ? stem : clip->name, *name = base;
        for (number = number > i ? number : i; map_get(taken, NULL, name); number++)
            name = load_format(ld, "%s-%zu", base, number);
        load_warn(ld, SKEL_WARNING_VALUE, clip->place, "there is a clip \"%s\" already, so this one is named \"%s\"",
                  clip->name, name);
        clip->name = name;
        map_add_index(ld, taken, NULL, name, (int32_t)i);
    }
}
