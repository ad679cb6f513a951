/* Finds the JSON and the bytes behind it: GLB chunks, data URIs and the files of buffers. */
#include "gltf/read/reader.h"

#include "gltf/gltf.h"

#include <assert.h>
#include <stdlib.h>

enum { DEEPEST_NESTING = 1024, READ_AT_ONCE = 1 << 18 };

/* What jansson allocates, roughly, for an object, and for any other value with its key and its slot. */
enum { OBJECT_BYTES = 256, VALUE_BYTES = 128 };

/* Stands in for a data URI that has been lifted out of the text, and is followed by its number. */
#define LIFTED_URI "data:#"

/* ---- GLB ---- */

static size_t word_at(byte_range of, size_t offset) {
    const unsigned char *bytes = of.bytes + offset;
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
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
    while (text.size && !text.bytes[text.size - 1]) text.size--; /* some exporters pad with zeros, not spaces */
    return text;
}

/* ---- JSON ---- */

typedef struct parsing {
    gltf_reader *r;
    LIST(unsigned char) text;
    size_t position;
} parsing;

static bool starts_with(byte_range text, const char *start) {
    return text.size >= strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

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
        needed += *c == '{' ? OBJECT_BYTES : *c == '[' || *c == ',' ? VALUE_BYTES : 0;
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

static byte_range read_file(gltf_reader *r, input *from) {
    byte_range whole;
    if (from->size == UINT64_MAX) {
        whole.bytes = input_read_all(from, &whole.size);
    } else {
        unsigned char *bytes = NEW_RAW(r->ld, unsigned char, (size_t)from->size);
        whole = (byte_range){bytes, (size_t)from->size};
        for (size_t done = 0; done < whole.size; done += READ_AT_ONCE)
            input_read(from, bytes + done, whole.size - done < READ_AT_ONCE ? whole.size - done : READ_AT_ONCE);
        input_close(from);
    }
    r->bytes_seen += whole.size;
    LIST_ADD(r->ld, r->held, whole);
    return whole;
}

void read_container(gltf_reader *r, input *from) {
    byte_range text = read_file(r, from);
    if (starts_with(text, "glTF")) text = split_glb(r, text);
    if (starts_with(text, BYTE_ORDER_MARK))
        text = (byte_range){text.bytes + strlen(BYTE_ORDER_MARK), text.size - strlen(BYTE_ORDER_MARK)};

    parsing work = {.r = r};
    prepare_text(&work, text);
    json_error_t error;
    void **parsed = load_defer(r->ld, release_json);
    *parsed = json_load_callback(next_text, &work, JSON_DECODE_INT_AS_REAL, &error);
    if (r->ld->error.code != SKEL_ERROR_NONE) load_fail_again(r->ld);
    if (!*parsed)
        load_fail(r->ld, SKEL_ERROR_FORMAT, (place){r->file.file, error.line > 0 ? error.line : 0}, "broken JSON: %s",
                  error.text);
    r->root = (item){*parsed, "glTF", 0};
    LIST_RELEASE(r->ld, work.text);
}

/* ---- Data URIs ---- */

static byte_range decode_base64(gltf_reader *r, item owner, byte_range text) {
    int32_t values[256];
    for (int i = 0; i < 256; i++) values[i] = -1;
    for (int i = 0; i < 64; i++) values[(unsigned char)base64_digits[i]] = i;
    while (text.size && text.bytes[text.size - 1] == '=') text.size--;

    unsigned char *bytes = NEW_RAW(r->ld, unsigned char, text.size / 4 * 3 + 3), *next = bytes;
    LIST_ADD(r->ld, r->held, (byte_range){bytes, text.size / 4 * 3 + 3});
    unsigned char last[4] = {'A', 'A', 'A', 'A'};
    memcpy(last, text.bytes + text.size / 4 * 4, text.size % 4);
    for (size_t at = 0; at < text.size; at += 4) {
        const unsigned char *digits = at + 4 <= text.size ? text.bytes + at : last;
        const int32_t bits = values[digits[0]] * (1 << 18) | values[digits[1]] * (1 << 12) |
                             values[digits[2]] * (1 << 6) | values[digits[3]];
        if (bits < 0) FAIL(r, owner, "has a data URI that is not base64, near digit %zu", at);
        *next++ = (unsigned char)(bits >> 16);
        *next++ = (unsigned char)(bits >> 8);
        *next++ = (unsigned char)bits;
    }
    load_tick(r->ld, text.size);
    return (byte_range){bytes, text.size / 4 * 3 + text.size % 4 * 3 / 4};
}

bool read_data_uri(gltf_reader *r, item owner, const char *uri, byte_range *out) {
    static const char encoding[] = ";base64";
    byte_range text = {(const unsigned char *)uri, strlen(uri)};
    if (!starts_with(text, "data:")) return false;
    const size_t lifted = starts_with(text, LIFTED_URI) ? strtoul(uri + strlen(LIFTED_URI), NULL, 10) : SIZE_MAX;
    if (lifted < r->data_uris.count) text = r->data_uris.items[lifted];

    const unsigned char *comma = memchr(text.bytes, ',', text.size);
    const size_t length = comma ? (size_t)(comma - text.bytes) : 0;
    if (length < strlen(encoding) || memcmp(comma - strlen(encoding), encoding, strlen(encoding)) != 0)
        FAIL(r, owner, "has a data URI without \"%s,\"", encoding);
    *out = decode_base64(r, owner, (byte_range){comma + 1, text.size - length - 1});
    return true;
}

/* ---- Buffers ---- */

static byte_range read_buffer_file(gltf_reader *r, item buffer, const char *uri) {
    const char *found = links_find_document(&r->around, "", uri);
    const byte_range *known = found ? map_get(&r->made, &r->around, found) : NULL;
    if (known) return *known;
    input *from = found ? links_open_document(&r->around, found) : NULL;
    if (!from)
        load_fail(r->ld, SKEL_ERROR_FILE, r->file,
                  "buffers[%zu] is the file \"%s\", which is not in the model's folder", buffer.index, uri);
    const byte_range whole = read_file(r, from);
    map_add(r->ld, &r->made, &r->around, found, load_copy(r->ld, &whole, 1, sizeof whole));
    return whole;
}

/* Its "byteLength" is of no use, since views are checked against the bytes themselves. */
static byte_range buffer_bytes(gltf_reader *r, item buffer) {
    const byte_range *known = map_get(&r->made, buffer.json, NULL);
    if (known) return *known;
    const char *uri = string_or(buffer, "uri", NULL);
    byte_range whole = r->binary_chunk;
    if (!uri && (buffer.index > 0 || !whole.bytes)) FAIL(r, buffer, "has no \"%s\", and no GLB chunk holds it", "uri");
    if (uri && !read_data_uri(r, buffer, uri, &whole)) whole = read_buffer_file(r, buffer, uri);
    map_add(r->ld, &r->made, buffer.json, NULL, load_copy(r->ld, &whole, 1, sizeof whole));
    return whole;
}

byte_range view_bytes(gltf_reader *r, item user, size_t *stride) {
    const item view = referent(r, member(user, "bufferView"), "bufferViews");
    const item buffer = referent(r, member(view, "buffer"), "buffers");
    if (!buffer.json) FAIL(r, user, "has no bytes, for want of a %s", view.json ? "buffer" : "buffer view");
    const byte_range whole = buffer_bytes(r, buffer);
    const size_t offset = size_or(r, view, "byteOffset", 0), size = size_or(r, view, "byteLength", 0);
    if (offset > whole.size || size > whole.size - offset)
        FAIL(r, view, "needs %zu bytes from byte %zu, but its buffer has %zu", size, offset, whole.size);
    *stride = size_or(r, view, "byteStride", 0);
    return (byte_range){whole.bytes + offset, size};
}

void release_buffers(gltf_reader *r) {
    FOR_LIST (skel_image, image, r->doc->images)
        if (image->bytes) image->bytes = load_copy(r->ld, image->bytes, image->size, 1);
    FOR_LIST (const byte_range, each, r->held) load_release(r->ld, (void *)each->bytes, each->size, 1);
    LIST_RELEASE(r->ld, r->vertex_numbers);
}
