/* Parses text within the load's limits, and says where it is broken. */
#include "gltf/json/parsed.h"

/* What simdjson uses for a while for a value with its key: three words of its tape, and four offsets. */
enum { PARSER_VALUE_BYTES = 3 * 8 + 4 * 4 };

/* Each value but the outermost follows a comma or an opening bracket. */
static size_t most_values(byte_range text) {
    enum { RUN = 240 }; /* so that a byte can count them, and a vector does many at once */
    size_t count = 1;
    for (size_t start = 0; start < text.size; start += RUN) {
        const unsigned char *bytes = text.bytes + start;
        const size_t size = text.size - start < RUN ? text.size - start : RUN;
        uint8_t found = 0;
        for (size_t i = 0; i < size; i++) found += (uint8_t)((bytes[i] == ',') | (bytes[i] == '[') | (bytes[i] == '{'));
        count += found;
    }
    return count;
}

/* The root is NULL if the parser refuses the text. */
static parsed_text try_parsing(load *ld, place where, byte_range text) {
    const size_t room = most_values(text);
    if (room > PARSER_MOST_VALUES)
        load_fail(ld, SKEL_ERROR_LIMIT, where, "the JSON has more values than the limit of %d", PARSER_MOST_VALUES);
    const uint64_t passing = (uint64_t)room * PARSER_VALUE_BYTES + text.size;
    load_charge(ld, passing);
    const parsed_text made = {NEW_RAW(ld, parsed, room), room};
    char *strings = NEW_RAW(ld, char, text.size);
    const parser_outcome outcome = parser_run(text.bytes, text.size, DEEPEST_NESTING, made.root, strings);
    load_refund(ld, (size_t)passing);
    load_tick(ld, text.size);
    if (outcome == PARSER_NO_MEMORY) load_fail(ld, SKEL_ERROR_MEMORY, where, "out of memory");
    if (outcome == PARSER_TOO_DEEP)
        load_fail(ld, SKEL_ERROR_LIMIT, where, "the JSON is nested past the limit of %d", DEEPEST_NESTING);
    if (outcome == PARSER_DONE) return made;
    parsed_release(ld, made);
    RELEASE(ld, strings, text.size);
    return (parsed_text){NULL, room};
}

parsed_text parse_jansson_value(load *ld, place where, const json_t *value) {
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY, size = json_dumpb(value, NULL, 0, flags);
    unsigned char *text = NEW(ld, unsigned char, size + PARSER_PADDING);
    parsed_text made = {0};
    if (json_dumpb(value, (char *)text, size, flags) == size) made = try_parsing(ld, where, (byte_range){text, size});
    if (!made.root) load_fail(ld, SKEL_ERROR_MEMORY, where, "out of memory");
    RELEASE(ld, text, size + PARSER_PADDING);
    return made;
}

parsed_text parse_json(load *ld, place where, byte_range text) {
    const parsed_text made = try_parsing(ld, where, text);
    if (made.root) return made;

    /* simdjson does not say where a fault is, and takes a whole number past 64 bits for one. */
    load_charge(ld, (uint64_t)made.room * JSON_VALUE_BYTES + text.size);
    void **held = load_defer(ld, release_json);
    json_error_t error;
    *held = json_loadb((const char *)text.bytes, text.size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    if (!*held)
        load_fail(ld, SKEL_ERROR_FORMAT, (place){where.file, error.line > 0 ? error.line : 0}, "broken JSON: %s",
                  error.text);
    return parse_jansson_value(ld, where, *held);
}
