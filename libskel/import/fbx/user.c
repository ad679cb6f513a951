/* The properties that users add to objects. Those that move are tracks, and a conversion keeps them all as extras. */
#include "fbx/animation.h"

#include "document/extras.h"

static bool has_flag(const fbx_reader *r, const record *of, char flag) {
    const byte_range flags = property_flags(r->graph, of);
    return flags.size && memchr(flags.bytes, flag, flags.size);
}

/* A single number may be followed by its limits, so only the type tells it from a vector. */
static int number_count(const fbx_reader *r, const record *of) {
    value_list values = property_values(r->graph, of);
    if (next_value(&values).type != NUMBER_VALUE) return 0;
    const byte_range type = nth_value(r->file, of, 0).bytes;
    return starts_with(type, "Vector") || starts_with(type, "Color") ? 3 : 1;
}

/* ---- Tracks ---- */

void add_user_tracks(fbx_reader *r, const object *of, const char *name) {
    const track_owner owner = {SKEL_TRACK_USER, SKEL_NONE, name, NULL, of};
    FOR_RECORDS (each, of->properties) {
        const int count = has_flag(r, each, 'U') ? number_count(r, each) : 0;
        if (!count) continue;
        const char *own_name = string_of(r->file, record_name(each));
        if (read_tracks(r, &owner, load_string(r->ld, (const char *)each->name, each->name_size), (float[3]){0}, count,
                        1, own_name))
            load_lose(r->ld, record_place(r->file, each), "the curves of these user properties", own_name);
    }
}

/* ---- Extras ---- */

static json_t *json_of_value(const fbx_reader *r, fbx_value from) {
    if (from.type == STRING_VALUE) return json_string(string_of(r->file, from.bytes));
    if (from.type != NUMBER_VALUE) return NULL;
    return from.number == (float)from.integer ? json_integer(from.integer) : json_real(from.number);
}

/* NULL for what JSON cannot hold, such as text that is not UTF-8. */
static json_t *json_of_property(const fbx_reader *r, const record *of) {
    value_list values = property_values(r->graph, of);
    const fbx_value x = next_value(&values), y = next_value(&values), z = next_value(&values);
    const byte_range type = nth_value(r->file, of, 0).bytes;
    if (is_word(type, "Bool") || is_word(type, "bool")) return json_boolean(x.integer);
    if (number_count(r, of) < 3) return json_of_value(r, x);
    return json_pack("[fff]", (double)x.number, (double)y.number, (double)z.number);
}

/* Programs hide the properties that are their own bookkeeping. */
void label_object(fbx_reader *r, const object *of, label_kind kind, size_t index) {
    if (!r->ld->is_conversion || r->clips_only || !of->properties) return;
    void **held = load_defer(r->ld, release_json);
    json_t *extras = *held = json_object();
    FOR_RECORDS (each, of->properties) {
        if (!has_flag(r, each, 'U') || has_flag(r, each, 'H')) continue;
        const char *name = string_of(r->file, record_name(each));
        if (json_object_set_new(extras, name, json_of_property(r, each)) != 0)
            load_lose(r->ld, record_place(r->file, each), "these user properties", name);
        load_tick(r->ld, 200);
    }
    const doc_label label = {kind, index, NULL, json_object_size(extras) ? extras_text(r->ld, extras) : NULL};
    if (label.extras) LIST_ADD(r->ld, r->doc->labels, label);
    json_decref(extras);
    *held = NULL;
}
