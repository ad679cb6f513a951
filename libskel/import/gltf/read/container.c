/* Finds the JSON, which may be a chunk of a GLB file, and parses it. */
#include "gltf/read/reader.h"

#include "gltf/gltf.h"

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

typedef struct parsing {
    gltf_reader *r;
    LIST(unsigned char) text;
    size_t position;
} parsing;

static void append(parsing *work, const void *bytes, size_t size) {
    LIST_RESERVE(work->r->ld, work->text, size + 1);
    assert(work->text.items);
    memcpy(work->text.items + work->text.count, bytes, size);
    work->text.count += size;
}

/* The inside of the string that starts at `start`, up to its closing quote or `end`. */
static byte_range string_from(const unsigned char *start, const unsigned char *end) {
    for (const unsigned char *quote = start; (quote = memchr(quote, '"', (size_t)(end - quote))); quote++) {
        const unsigned char *escapes = quote;
        while (escapes > start && escapes[-1] == '\\') escapes--;
        if ((quote - escapes) % 2 == 0) return (byte_range){start, (size_t)(quote - start)};
    }
    return (byte_range){start, (size_t)(end - start)};
}

static bool is_escape(const unsigned char *at, const unsigned char *end, const char *start) {
    return end - at >= 6 && at[0] == '\\' && at[1] == 'u' && (at[2] | ' ') == start[0] && at[3] &&
           strchr(start + 1, at[3]);
}

/* JSON allows half of a surrogate pair, but jansson does not. Exporters that cut names to a fixed length write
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

/* Does what jansson cannot: holds the text to the limits of nesting and memory before any of it is built, and takes out
 * the data URIs, which would be checked and copied a byte at a time. */
static void prepare_text(parsing *work, byte_range text) {
    gltf_reader *r = work->r;
    const unsigned char *copied = text.bytes, *end = text.bytes + text.size;
    uint64_t needed = 0;
    int depth = 0, line = 1;
    bool follows_uri = false;
    for (const unsigned char *c = text.bytes; c < end; c++) {
        line += *c == '\n';
        depth += (*c == '{' || *c == '[') - (depth && (*c == '}' || *c == ']'));
        needed += *c == '{' ? JSON_OBJECT_BYTES : *c == '[' || *c == ',' ? JSON_VALUE_BYTES : 0;
        if (depth > DEEPEST_NESTING)
            load_fail(r->ld, SKEL_ERROR_LIMIT, (place){r->file.file, line}, "the JSON is nested past the limit of %d",
                      DEEPEST_NESTING);
        if (*c != '"') continue;

        const byte_range string = string_from(c + 1, end);
        if ((c = string.bytes + string.size) == end) break;
        if (follows_uri && starts_with(string, "data:") && !memchr(string.bytes, '\\', string.size)) {
            const char *stand_in = load_format(r->ld, LIFTED_URI "%zu", r->data_uris.count);
            LIST_ADD(r->ld, r->data_uris, string);
            append(work, copied, (size_t)(string.bytes - copied));
            append(work, stand_in, strlen(stand_in));
            copied = c;
        }
        follows_uri = string.size == 3 && starts_with(string, "uri");
    }
    append(work, copied, (size_t)(end - copied));
    mend_escapes(work->text.items, work->text.items + work->text.count);
    load_charge(r->ld, needed + work->text.count);
}

static void tick(void *ld) {
    load_tick(ld, 4096);
}

/* A cancelled load must not jump out through jansson, so it ends the text early instead. */
static size_t next_text(void *buffer, size_t size, void *context) {
    parsing *work = context;
    if (size > work->text.count - work->position) size = work->text.count - work->position;
    memcpy(buffer, work->text.items + work->position, size);
    work->position += size;
    return load_try(work->r->ld, tick, work->r->ld) ? size : 0;
}

void read_container(gltf_reader *r, input *from) {
    byte_range text = read_whole_input(r, from);
    if (starts_with(text, "glTF")) text = split_glb(r, text);
    while (text.size && !text.bytes[text.size - 1]) text.size--; /* some exporters pad with zeros, not spaces */
    parsing work = {.r = r};
    prepare_text(&work, without_mark(text));
    json_error_t error;
    void **parsed = load_defer(r->ld, release_json);
    /* A name ends at a NUL, as in the program that wrote it. Whole numbers stay so, for extras, unless one is huge. */
    *parsed = json_load_callback(next_text, &work, JSON_ALLOW_NUL, &error);
    if (!*parsed && json_error_code(&error) == json_error_numeric_overflow) {
        work.position = 0;
        *parsed = json_load_callback(next_text, &work, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    }
    if (r->ld->error.code != SKEL_ERROR_NONE) load_fail_again(r->ld);
    if (!*parsed)
        load_fail(r->ld, SKEL_ERROR_FORMAT, (place){r->file.file, error.line > 0 ? error.line : 0}, "broken JSON: %s",
                  error.text);
    r->root = (item){*parsed, "glTF", 0};
    LIST_RELEASE(r->ld, work.text);
}
