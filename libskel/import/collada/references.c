/* Follows URIs, ids and sids, within a file and into the files that it links to. */
#include "collada/reader.h"

#include "load/path.h"

/* A sid is nearly always on one of its scope's first children. Only otherwise is the whole scope indexed. */
enum { CHILDREN_TO_SCAN = 32 };

xml_file *add_file(reader *r, input *from, const char *link) {
    xml_file *file = xml_read(from, "COLLADA");
    file->link = link;
    LIST_ADD(r->ld, r->files, file);
    return map_add(r->ld, &r->files_by_link, NULL, link, file);
}

static const xml_file *linked_file(reader *r, const xml_file *from, const char *uri) {
    const char *link = links_find_document(&r->around, from->link, uri);
    if (!link) {
        load_warn(r->ld, SKEL_WARNING_REFERENCE, (place){r->around.path, 0},
                  "the document \"%s\" is missing, or outside the folders that a model may read", uri);
        return NULL;
    }
    const xml_file *known = map_get(&r->files_by_link, NULL, link);
    input *opened = known ? NULL : links_open_document(&r->around, link);
    return opened ? add_file(r, opened, link) : known;
}

const element *find_url(reader *r, const element *from, const char *url, const char *tag) {
    if (!url) return NULL;
    /* Some exporters leave out the '#', and some put one inside an id. */
    const element *found = find_id(from->file, url + (url[0] == '#'), from, tag);
    const char *mark = strchr(url, '#');
    if (found || !mark) return found;
    const xml_file *file =
        mark == url ? from->file : linked_file(r, from->file, load_string(r->ld, url, (size_t)(mark - url)));
    if (!file) return NULL;
    found = find_id(file, mark + 1, from, tag);
    return found ? found : find_id(file, uri_decode(r->ld, mark + 1, strlen(mark + 1)), from, tag);
}

const element *follow(reader *r, const element *from, const char *attribute_name, const char *tag) {
    const char *url = attribute_of(from, attribute_name);
    const element *found = find_url(r, from, url, tag);
    if (is_tag(found, tag)) return found;
    if (from)
        load_warn(r->ld, SKEL_WARNING_REFERENCE, place_of(from), "<%s> points to \"%s\", but there is no such <%s>",
                  from->tag, url ? url : "", tag);
    return NULL;
}

static void index_sids(reader *r, const element *scope) {
    LIST(const element *) queue = {0};
    LIST_ADD(r->ld, queue, scope);
    for (size_t i = 0; i < queue.count; i++) {
        FOR_EACH_CHILD (each, queue.items[i]) {
            const char *sid = attribute_of(each, "sid");
            if (sid) map_add(r->ld, &r->sids, scope, sid, each);
            if (each->first_child) LIST_ADD(r->ld, queue, each);
        }
    }
    load_tick(r->ld, 50 * queue.count);
    LIST_RELEASE(r->ld, queue);
    map_add(r->ld, &r->sids, scope, NULL, scope);
}

static const element *indexed_sid(reader *r, const element *scope, const char *sid) {
    if (!map_get(&r->sids, scope, NULL)) index_sids(r, scope);
    return map_get(&r->sids, scope, sid);
}

const element *find_sid(reader *r, const element *scope, const char *sid) {
    const element *each = first_child(scope);
    for (int i = 0; each && i < CHILDREN_TO_SCAN; i++, each = each->next) {
        const char *own = attribute_of(each, "sid");
        if (own && same_text(own, sid)) return each;
    }
    /* A step such as "rotateX.ANGLE" is first tried whole. Indexing each joint of a chain for that would be quadratic.
     */
    return scope && indexed_sid(r, scope->file->root, sid) ? indexed_sid(r, scope, sid) : NULL;
}

const element *find_sid_path(reader *r, const element *from, const char *path) {
    const element *found = NULL;
    for (const char *step = path;; step += strcspn(step, "/") + 1) {
        const size_t length = strcspn(step, "/");
        const char *name = step[length] ? load_string(r->ld, step, length) : step;
        if (step == path)
            found = same_text(name, ".") ? from->parent : find_id(from->file, name, NULL, "node");
        else
            found = find_sid(r, found, name);
        if (!found || !step[length]) return found;
    }
}

const element *input_with(const element *of, const char *semantic) {
    FOR_CHILDREN (each, of, "input") {
        const char *own = attribute_of(each, "semantic");
        if (own && same_text(own, semantic)) return each;
    }
    return NULL;
}

size_t input_offset(reader *r, const element *input_element) {
    return count_attribute(r->ld, input_element, "offset", 0);
}

size_t input_stride(reader *r, const element *holder) {
    size_t stride = 1;
    FOR_CHILDREN (each, holder, "input") {
        if (input_offset(r, each) >= stride) stride = input_offset(r, each) + 1;
    }
    return stride;
}

void for_each_in_library(reader *r, const char *library, const char *tag,
                         void (*visit)(reader *, const element *, void *), void *context) {
    for (size_t i = 0; i < r->files.count; i++) {
        FOR_CHILDREN (holder, r->files.items[i]->root, library) {
            FOR_CHILDREN (each, holder, tag) visit(r, each, context);
        }
    }
}
