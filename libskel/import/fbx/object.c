/* Lists the objects, and connects them by their ids, since names repeat. */
#include "fbx/object.h"

/* The first row that fits counts. Node attributes of all classes share one template, which fits only its own. */
static const struct object_class {
    const char *record, *subclass, *template_word;
    object_kind kind;
} classes[] = {{"AnimationCurve", NULL, "", OBJECT_CURVE},
               {"AnimationCurveNode", NULL, "", OBJECT_CURVE_NODE},
               {"AnimationLayer", NULL, "", OBJECT_LAYER},
               {"AnimationStack", NULL, "", OBJECT_STACK},
               {"Model", NULL, "", OBJECT_MODEL},
               {"Geometry", "Mesh", "", OBJECT_MESH},
               {"Geometry", "Shape", "", OBJECT_SHAPE},
               {"Geometry", NULL, "", OBJECT_OTHER_GEOMETRY},
               {"Deformer", "Skin", "", OBJECT_SKIN},
               {"Deformer", "Cluster", "", OBJECT_CLUSTER},
               {"Deformer", "BlendShape", "", OBJECT_BLEND_SHAPE},
               {"Deformer", "BlendShapeChannel", "", OBJECT_BLEND_CHANNEL},
               {"Material", NULL, "", OBJECT_MATERIAL},
               {"Texture", NULL, "", OBJECT_TEXTURE},
               {"LayeredTexture", NULL, "", OBJECT_TEXTURE},
               {"Video", NULL, "", OBJECT_VIDEO},
               {"NodeAttribute", "Light", "Light", OBJECT_LIGHT},
               {"NodeAttribute", "Camera", "Camera", OBJECT_CAMERA}};

static const record *template_of(const fbx_file *file, const struct object_class *class) {
    FOR_RECORDS (type, find_record(file->records.items, "Definitions")) {
        if (!is_word(nth_value(file, type, 0).bytes, class->record)) continue;
        const record *template = find_record(type, "PropertyTemplate");
        if (strstr(string_of(file, nth_value(file, template, 0).bytes), class->template_word))
            return find_record(template, "Properties70");
    }
    return NULL;
}

/* A name is "Class::Name" in ASCII and "Name\0\1Class" in binary. The name itself may hold "::". */
static byte_range without_class(const fbx_file *file, byte_range name) {
    for (size_t i = 0; i + 1 < name.size; i++) {
        if (file->is_text && name.bytes[i] == ':' && name.bytes[i + 1] == ':')
            return (byte_range){name.bytes + i + 2, name.size - i - 2};
        if (!name.bytes[i]) return (byte_range){name.bytes, i};
    }
    return name;
}

static object object_from(const fbx_file *file, const record *from, const record *const *templates) {
    value_list values = values_of(file, from);
    object made = {.id = next_value(&values).integer, .record = from};
    made.name = without_class(file, next_value(&values).bytes);
    made.subclass = next_value(&values).bytes;
    for (size_t i = 0; i < COUNT_OF(classes) && !made.kind; i++) {
        if (!is_word(record_name(from), classes[i].record)) continue;
        if (classes[i].subclass && !is_word(made.subclass, classes[i].subclass)) continue;
        made.kind = classes[i].kind;
        made.properties = find_record(from, "Properties70");
        made.defaults = templates[i];
    }
    return made;
}

/* ---- Connections ---- */

typedef struct id_key {
    const object *objects;
    int64_t id;
} id_key;

static bool has_id(const void *context, uint32_t index) {
    const id_key *key = context;
    return key->objects[index].id == key->id;
}

static object *object_with_id(object_graph *graph, const table *ids, int64_t id) {
    const int32_t index = table_find(ids, hash_word(0, (uint64_t)id), has_id, &(id_key){graph->objects.items, id});
    return index == SKEL_NONE ? NULL : &graph->objects.items[index];
}

/* `C: "OO", source, target` connects two objects, and `C: "OP", source, target, "Name"` an object to a property. Those
 * with the scene, whose id is 0, say nothing, since a node without a parent is a root anyway. */
static void connect_objects(object_graph *graph, const table *ids, const record *list) {
    const fbx_file *file = &graph->file;
    size_t count = 0;
    FOR_RECORDS (each, list) count++;
    connection *links = NEW_RAW(file->ld, connection, count), *end = links;
    FOR_RECORDS (each, list) {
        value_list values = values_of(file, each);
        const byte_range type = next_value(&values).bytes;
        if (!is_word(type, "OO") && !is_word(type, "OP")) continue;
        *end = (connection){.source = object_with_id(graph, ids, next_value(&values).integer)};
        end->target = object_with_id(graph, ids, next_value(&values).integer);
        end->property = next_value(&values).bytes;
        end += end->source && end->target;
        load_tick(file->ld, 50);
    }
    while (end != links) {
        end--;
        end->next_source = end->target->sources;
        end->next_target = end->source->targets;
        end->target->sources = end->source->targets = end;
    }
}

static const record *section(const fbx_file *file, const char *name) {
    const record *found = find_record(file->records.items, name);
    if (found) return found;
    load_fail(file->ld, SKEL_ERROR_FORMAT, (place){file->path, 0}, "the file has no %s, so it may be cut short", name);
}

void read_objects(object_graph *graph) {
    const fbx_file *file = &graph->file;
    load *ld = file->ld;
    const record *list = section(file, "Objects"), *templates[COUNT_OF(classes)];
    for (size_t i = 0; i < COUNT_OF(classes); i++) templates[i] = template_of(file, &classes[i]);
    size_t count = 0;
    FOR_RECORDS (each, list) count++;
    LIST_RESERVE(ld, graph->objects, count);
    table ids = {0};
    table_reserve(ld, &ids, count + 1);
    FOR_RECORDS (each, list) {
        const object added = object_from(file, each, templates);
        load_tick(ld, 100);
        if (!added.kind || !added.id) continue;
        const uint32_t index = (uint32_t)graph->objects.count;
        const id_key key = {graph->objects.items, added.id};
        if (table_intern(ld, &ids, hash_word(0, (uint64_t)added.id), index, has_id, &key) == index)
            LIST_ADD(ld, graph->objects, added);
        else
            load_warn(ld, SKEL_WARNING_REFERENCE, record_place(file, each),
                      "\"%s\" has the id of an earlier object; it is left out", object_name(graph, &added));
    }
    connect_objects(graph, &ids, section(file, "Connections"));
    table_release(ld, &ids);
}

object *source_of(const object *of, object_kind kind) {
    FOR_SOURCES (link, of, kind) return link->source;
    return NULL;
}

const char *object_name(const object_graph *graph, const object *of) {
    return string_of(&graph->file, of->name);
}

place object_place(const object_graph *graph, const object *of) {
    return record_place(&graph->file, of->record);
}
