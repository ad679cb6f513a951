/* Reads a <source> through its accessor, and trusts no count further than the data goes. */
#include "collada/reader.h"

#include "load/numbers.h"

static bool is_array(const element *of) {
    const char *suffix = of ? strrchr(of->tag, '_') : NULL;
    return suffix && same_text(suffix, "_array");
}

static const element *array_of(reader *r, const element *holder, const element *accessor) {
    const element *own = first_child(holder);
    while (own && !is_array(own)) own = own->next;
    const char *url = attribute_of(accessor, "source"), *own_id = attribute_of(own, "id");
    if (!url || (own_id && same_text(url + 1, own_id))) return own;
    const element *named = find_url(r, accessor, url, "float_array");
    return is_array(named) ? named : own;
}

static const char **split_names(load *ld, const element *array, size_t *count) {
    const char *text = text_of(array);
    LIST(const char *) names = {0};
    for (char *next = load_string(ld, text, strlen(text)); *next;) {
        LIST_ADD(ld, names, next);
        while (*next && !is_space(*next)) next++;
        while (is_space(*next)) *next++ = '\0';
    }
    *count = names.count;
    return names.items ? names.items : NEW(ld, const char *, 1);
}

/* "float4x4" takes 16 slots, "float3" 3, and anything else 1. */
static uint32_t slots_of_param(const element *param) {
    const char *type = attribute_of(param, "type");
    uint32_t slots = 1;
    for (const char *c = type ? type : ""; *c && slots < 16; c++)
        if (*c >= '1' && *c <= '4') slots *= (uint32_t)(*c - '0');
    return slots;
}

/* Returns how many slots the params take. One without a name is skipped, unless all of them are so. */
static uint32_t read_params(load *ld, const element *accessor, source *out) {
    LIST(uint32_t) named = {0};
    uint32_t taken = 0;
    FOR_CHILDREN (param, accessor, "param") {
        for (uint32_t i = slots_of_param(param); i > 0; i--, taken++)
            if (attribute_of(param, "name")) LIST_ADD(ld, named, taken);
    }
    out->size = named.count ? (uint32_t)named.count : taken;
    if (out->size < taken) out->slots = named.items;
    return taken;
}

static void read_accessor(load *ld, const element *accessor, source *out) {
    uint32_t taken = read_params(ld, accessor, out);
    out->first = count_attribute(ld, accessor, "offset", 0);
    out->stride = count_attribute(ld, accessor, "stride", 0);
    /* The default stride is 1, but exporters that leave it out mean that of the params. */
    if (!out->stride) out->stride = taken ? taken : 1;
    if (!taken || (taken > out->stride && !out->slots)) taken = out->size = (uint32_t)out->stride;
    out->width = out->slots ? out->size : (uint32_t)out->stride;

    const size_t there = out->first + taken > out->length ? 0 : (out->length - out->first - taken) / out->stride + 1;
    out->count = count_attribute(ld, accessor, "count", there);
    if (out->count > there) check_count(ld, accessor, out->count = there);
}

static const source *source_of(reader *r, const element *input_element) {
    const element *holder = follow(r, input_element, "source", "source");
    source *made = holder ? map_get(&r->sources, holder, NULL) : NULL;
    if (made || !holder) return made;

    const element *accessor = child(child(holder, "technique_common"), "accessor");
    made = map_add(r->ld, &r->sources, holder, NULL, NEW(r->ld, source, 1));
    made->element = holder;
    made->array = array_of(r, holder, accessor);
    if (!made->array) return made;
    if (made->array->content == CONTENT_TEXT) {
        made->names = split_names(r->ld, made->array, &made->length);
        count_attribute(r->ld, made->array, "count", 0); /* names with spaces make it differ, but not absurd */
    } else {
        made->numbers = floats_of(r->ld, made->array, &made->length);
        made->exact = map_get(&made->array->file->exact_numbers, made->array, NULL);
        check_count(r->ld, made->array, made->length);
    }
    read_accessor(r->ld, accessor, made);
    return made;
}

static const source *source_holding(reader *r, const element *input_element, bool names) {
    const source *found = source_of(r, input_element);
    if (!found || (found->array && names == (found->names != NULL))) return found;
    load_warn(r->ld, SKEL_WARNING_REFERENCE, place_of(found->element), "<source> \"%s\" has no array of %s",
              name_of(found->element), names ? "names" : "numbers");
    return NULL;
}

const source *number_source(reader *r, const element *input_element) {
    return source_holding(r, input_element, false);
}

const source *name_source(reader *r, const element *input_element) {
    return source_holding(r, input_element, true);
}

source source_regrouped(const source *from, uint32_t size) {
    source result = *from;
    if (from->stride != 1 || size == 1) return result;
    result.stride = result.size = result.width = size;
    result.slots = NULL;
    result.count = from->first < from->length ? (from->length - from->first) / size : 0;
    return result;
}
