/* Reads properties, each of which is `P: "Name", "Type", "Label", "Flags", values...`. */
#include "fbx/object.h"

#include <math.h>

/* A list of more properties than this is indexed, so that looking up each of them takes linear time. */
enum { LONGEST_SEARCHED = 128 };

static const record *find_in_list(object_graph *graph, const record *list, const char *name) {
    if (!list || list->descendants <= LONGEST_SEARCHED) return find_record(list, name);
    load *ld = graph->file.ld;
    if (!map_get(&graph->long_lists, list, NULL)) {
        map_add(ld, &graph->long_lists, list, NULL, list);
        FOR_RECORDS (each, list)
            map_add(ld, &graph->long_lists, list, load_string(ld, (const char *)each->name, each->name_size), each);
    }
    return map_get(&graph->long_lists, list, name);
}

const record *own_property(object_graph *graph, const object *of, const char *name) {
    return find_in_list(graph, of->properties, name);
}

const record *find_property(object_graph *graph, const object *of, const char *name) {
    const record *own = own_property(graph, of, name);
    return own ? own : find_in_list(graph, of->defaults, name);
}

byte_range property_flags(const object_graph *graph, const record *property) {
    return nth_value(&graph->file, property, 2).bytes;
}

value_list property_values(const object_graph *graph, const record *property) {
    value_list values = values_of(&graph->file, property);
    for (int i = 0; i < 3; i++) next_value(&values);
    return values;
}

bool read_property_numbers(object_graph *graph, const object *of, const char *name, float *out, int count) {
    const record *property = find_property(graph, of, name);
    if (!property) return false;
    value_list values = property_values(graph, property);
    float numbers[3];
    for (int i = 0; i < count; i++) {
        const fbx_value next = next_value(&values);
        numbers[i] = next.number;
        if (next.type == NUMBER_VALUE && !isnan(next.number)) continue;
        load_warn(graph->file.ld, SKEL_WARNING_VALUE, record_place(&graph->file, property),
                  "%s of \"%s\" has too few finite numbers; the default is used", name, object_name(graph, of));
        return false;
    }
    /* A colour may have an alpha, but no vector has more. */
    if (count == 3 && graph->file.is_text && next_value(&values).type && next_value(&values).type == NUMBER_VALUE)
        fail_at(&graph->file, SKEL_ERROR_DATA, property, "has too many numbers; decimal commas must be points");
    memcpy(out, numbers, (size_t)count * sizeof *out);
    return true;
}

float number_property(object_graph *graph, const object *of, const char *name, float otherwise) {
    read_property_numbers(graph, of, name, &otherwise, 1);
    return otherwise;
}

int64_t integer_property(object_graph *graph, const object *of, const char *name, int64_t otherwise) {
    value_list values = property_values(graph, find_property(graph, of, name));
    const fbx_value found = next_value(&values);
    return found.type == NUMBER_VALUE ? found.integer : otherwise;
}

byte_range string_property(object_graph *graph, const object *of, const char *name) {
    value_list values = property_values(graph, find_property(graph, of, name));
    return next_value(&values).bytes;
}
