/* Names what a recipe or a .skel file has and glTF has no place for. */
#include "gltf/write/writer.h"

#include "asset/layout.h"
#include "document/notes.h"
#include "modifiers/stored.h"

static void name_notes(load *ld, const doc_clip *clip) {
    const place file = {ld->path, 0};
    const doc_notes *notes = clip->notes;
    if (notes->marks[SKEL_MARK_EVENT].count || notes->marks[SKEL_MARK_WINDOW].count)
        load_lose(ld, file, "the events of clips", clip->name);
    if (notes->curve_count) load_lose(ld, file, "the curves of clips", clip->name);
    if (notes->root_parts || notes->root_joint) load_lose(ld, file, "the choices of root motion of clips", clip->name);
    if (notes->marks[SKEL_MARK_CONTACT].count || notes->marks[SKEL_MARK_SYNC].count)
        load_lose(ld, file, "the foot contacts and sync marks of clips", clip->name);
}

void name_unwritten(gltf_writer *w) {
    load *ld = w->ld;
    FOR_LIST (const doc_clip, clip, w->doc->clips)
        if (clip->notes) name_notes(ld, clip);
    FOR_LIST (const doc_section, each, w->doc->sections)
        if (memcmp(each->tag, SECTION_GRAPH, sizeof each->tag) == 0)
            load_warn(ld, SKEL_WARNING_LOST, (place){ld->path, 0}, "the animation graph is lost");
        else if (memcmp(each->tag, SECTION_MODIFIERS, sizeof each->tag) == 0)
            load_warn(ld, SKEL_WARNING_LOST, (place){ld->path, 0}, "the feet, look-at, chains and springs are lost");
        else if (each->size)
            load_lose(ld, (place){ld->path, 0}, "sections", load_string(ld, each->tag, sizeof each->tag));
}
