/* Carries over the credit, and the names and extras that play no part in playback. */
#include "gltf/write/writer.h"

static const char *key_of(load *ld, label_kind kind, size_t index) {
    return load_format(ld, "%d %zu", kind, index);
}

/* Whether all its numbers survive being written as floats are. */
static bool has_short_numbers(load *ld, const json_t *value) {
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(FLOAT_DIGITS),
                 length = json_dumpb(value, NULL, 0, flags);
    char *text = NEW(ld, char, length);
    json_dumpb(value, text, length, flags);
    json_t *again = json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    const bool is_same = json_equal(value, again);
    json_decref(again);
    RELEASE(ld, text, length);
    return is_same;
}

void put_extras(gltf_writer *w, json_t *object, const char *text) {
    if (!text) return;
    load_charge(w->ld, JSON_VALUE_BYTES / 4 * (uint64_t)strlen(text));
    const json_t *extras = put_value(w, object, "extras", json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL));
    w->needs_all_digits = w->needs_all_digits || !has_short_numbers(w->ld, extras);
    load_tick(w->ld, strlen(text));
}

/* Extras may be any value. One that has no members becomes the member "value". */
json_t *extras_in(gltf_writer *w, json_t *object) {
    json_t *extras = object_in(w, object, "extras");
    return json_is_object(extras) ? extras : put_value(w, object, "extras", json_pack("{sO}", "value", extras));
}

void put_label(gltf_writer *w, json_t *object, label_kind kind, size_t index) {
    if (!w->doc->labels.count) return;
    const doc_label *label = map_get(&w->made, &w->doc->labels, key_of(w->ld, kind, index));
    if (!label) return;
    if (label->name) put_value(w, object, "name", new_text(w, label->name));
    put_extras(w, object, label->extras);
}

void write_asset(gltf_writer *w) {
    FOR_LIST (const doc_label, each, w->doc->labels)
        map_add(w->ld, &w->made, &w->doc->labels, key_of(w->ld, each->kind, each->index), each);
    json_t *asset =
        put_value(w, w->root, "asset", json_pack("{ss ss}", "version", "2.0", "generator", "libskel " SKEL_VERSION));
    put_label(w, w->root, LABEL_FILE, 0);
    put_label(w, asset, LABEL_ASSET, 0);
    doc_credit credit = document_credit(w->ld, w->doc);
    if (credit.copyright) put_value(w, asset, "copyright", new_text(w, credit.copyright));
    for (const credit_field *each = CREDIT_EXTRAS; each->key; each++) {
        const char *text = *credit_text(&credit, each);
        if (!text) continue;
        json_t *extras = extras_in(w, asset);
        put_value(w, extras, each->key, new_text(w, text));
    }
}
