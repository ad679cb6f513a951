/* Finds the JSON, which may be a chunk of a GLB file, and parses it. */
#include "gltf/read/reader.h"

#include "gltf/gltf.h"
#include "load/numbers.h"

#include <assert.h>
#include <stdlib.h>

/* ---- GLB ---- */

static size_t word_at(byte_range of, size_t offset) {
    return unsigned_at(of.bytes + offset, 4);
}

/* Returns the JSON chunk. */
static byte_range split_glb(gltf_reader *r, byte_range file) {
    if (file.size < GLB_HEADER) load_fail(r->ld, SKEL_ERROR_FORMAT, r->file, "the file is cut short inside its header");
    if (word_at(file, 4) != 2)
        load_fail(r->ld, SKEL_ERROR_FORMAT, r->file, "this is GLB version %zu; export glTF 2.0 instead",
                  word_at(file, 4));
    const size_t size = word_at(file, 8);
    if (size > file.size)
        load_fail(r->ld, SKEL_ERROR_FORMAT, r->file, "the file is cut short: it has %zu of its %zu bytes", file.size,
                  size);

    byte_range text = {0};
    for (size_t at = GLB_HEADER; at + GLB_CHUNK_HEADER <= size && !r->binary_chunk.bytes;) {
        const byte_range chunk = {file.bytes + at + GLB_CHUNK_HEADER, word_at(file, at)};
        const size_t type = word_at(file, at + 4), left = size - at - GLB_CHUNK_HEADER;
        if (chunk.size > left)
            load_fail(r->ld, SKEL_ERROR_FORMAT, r->file, "the chunk at byte %zu claims %zu bytes, but %zu are left", at,
                      chunk.size, left);
        if (type == GLB_JSON && !text.bytes) text = chunk;
        if (type == GLB_BIN) r->binary_chunk = chunk;
        at += GLB_CHUNK_HEADER + chunk.size;
    }
    if (!text.bytes) load_fail(r->ld, SKEL_ERROR_FORMAT, r->file, "the file does not start with a JSON chunk");
    return text;
}

/* ---- JSON ---- */

typedef LIST(unsigned char) byte_list;

static void append(load *ld, byte_list *to, const void *bytes, size_t size) {
    LIST_RESERVE(ld, *to, size + PARSER_PADDING);
    assert(to->items);
    memcpy(to->items + to->count, bytes, size);
    to->count += size;
    memset(to->items + to->count, 0, PARSER_PADDING);
}

static bool is_escape(const unsigned char *at, const unsigned char *end, const char *start) {
    return end - at >= 6 && at[0] == '\\' && at[1] == 'u' && (at[2] | ' ') == start[0] && at[3] &&
           strchr(start + 1, at[3]);
}

/* JSON allows half of a surrogate pair, but the parser does not. Exporters that cut names to a fixed length write
 * those, so each becomes the replacement character. */
static void mend_escapes(unsigned char *text, const unsigned char *end) {
    static const char high[] = "d89abAB", low[] = "dcdefCDEF";
    for (unsigned char *at = text; (at = memchr(at, '\\', (size_t)(end - at))) && end - at >= 6;) {
        const bool is_pair = is_escape(at, end, high) && is_escape(at + 6, end, low);
        if (!is_pair && (is_escape(at, end, high) || is_escape(at, end, low)))
            memcpy(at + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
        at += is_pair ? 12 : 2;
    }
}

/* Takes spaces and then `word` off the end of the text, and returns whether it ended so. */
static bool drop_ending(byte_range *text, const char *word) {
    const size_t length = strlen(word);
    while (text->size && is_space((char)text->bytes[text->size - 1])) text->size--;
    if (text->size < length || memcmp(text->bytes + text->size - length, word, length) != 0) return false;
    text->size -= length;
    return true;
}

/* The first string that is a data URI in base64, has the key "uri" and needs no unescaping, or else no bytes. It is
 * found by its semicolon, which little else has. */
static byte_range find_data_uri(const unsigned char *start, const unsigned char *end) {
    for (const unsigned char *at = start, *mark; (mark = memchr(at, ';', (size_t)(end - at)));) {
        const unsigned char *first = mark, *closing = memchr(mark, '"', (size_t)(end - mark));
        if (!closing) break;
        while (first > at && first[-1] != '"') first--;
        const byte_range string = {first, (size_t)(closing - first)};
        byte_range before = {start, (size_t)(first - start)};
        if (starts_with(string, "data:") && drop_ending(&before, "\"") && drop_ending(&before, ":") &&
            drop_ending(&before, "\"uri\"") && !drop_ending(&before, "\\") && !memchr(first, '\\', string.size))
            return string;
        at = closing;
    }
    return (byte_range){0};
}

/* Copies the text without its data URIs, of which the parser would make two more copies. */
static byte_list lift_data_uris(gltf_reader *r, byte_range text) {
    byte_list rest = {0};
    const unsigned char *copied = text.bytes, *end = text.bytes + text.size;
    for (byte_range uri; (uri = find_data_uri(copied, end)).bytes; copied = uri.bytes + uri.size) {
        const char *stand_in = load_format(r->ld, LIFTED_URI "%zu", r->data_uris.count);
        LIST_ADD(r->ld, r->data_uris, uri);
        append(r->ld, &rest, copied, (size_t)(uri.bytes - copied));
        append(r->ld, &rest, stand_in, strlen(stand_in));
    }
    append(r->ld, &rest, copied, (size_t)(end - copied));
    return rest;
}

void read_container(gltf_reader *r, input *from) {
    const byte_range file = read_whole_input(r, from);
    byte_range text = starts_with(file, "glTF") ? split_glb(r, file) : file;
    while (text.size && !text.bytes[text.size - 1]) text.size--; /* some exporters pad with zeros, not spaces */
    text = without_mark(text);
    const unsigned char *end = text.bytes + text.size;
    byte_list copy = {0};
    if (file.bytes + file.size - end < PARSER_PADDING || find_data_uri(text.bytes, end).bytes) {
        copy = lift_data_uris(r, text);
        text = (byte_range){copy.items, copy.count};
    }
    mend_escapes((unsigned char *)text.bytes, text.bytes + text.size);
    r->text = parse_json(r->ld, r->file, text);
    r->root = (item){r->text.root, "glTF", 0};
    LIST_RELEASE(r->ld, copy);
}
