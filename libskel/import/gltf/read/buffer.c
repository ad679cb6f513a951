/* Finds the bytes behind the JSON: in data URIs, in files of their own, or in a GLB chunk. */
#include "gltf/read/reader.h"

#include "load/base64.h"

#include <stdlib.h>

byte_range read_whole_input(gltf_reader *r, input *from) {
    byte_range whole;
    whole.bytes = input_read_all(from, &whole.size);
    r->bytes_seen += whole.size;
    LIST_ADD(r->ld, r->held, whole);
    return whole;
}

unsigned char *hold_bytes(gltf_reader *r, size_t count, size_t size) {
    unsigned char *bytes = load_alloc_raw(r->ld, count, size);
    LIST_ADD(r->ld, r->held, (byte_range){bytes, count * size});
    r->bytes_seen += count * size;
    load_tick(r->ld, count * size);
    return bytes;
}

/* ---- Data URIs ---- */

static byte_range decode_base64(gltf_reader *r, item owner, byte_range text) {
    unsigned char *bytes = NEW_RAW(r->ld, unsigned char, base64_room(text));
    LIST_ADD(r->ld, r->held, (byte_range){bytes, base64_room(text)});
    size_t size;
    if (!base64_decode(text, bytes, &size))
        FAIL(r, owner, "has a data URI that is not base64, near digit %zu", size / 3 * 4);
    load_tick(r->ld, text.size);
    return (byte_range){bytes, size};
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
                  "buffers[%zu] is the file \"%s\", which is missing, or outside the folders that a model may read",
                  buffer.index, uri);
    const byte_range whole = read_whole_input(r, from);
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

/* The stretch of a buffer that `view` names, which is a buffer view or its compressed form. */
static byte_range stored_bytes(gltf_reader *r, item user, item view) {
    const item buffer = referent(r, member(view, "buffer"), "buffers");
    if (!buffer.json) FAIL(r, user, "has no bytes, for want of a %s", view.json ? "buffer" : "buffer view");
    const byte_range whole = buffer_bytes(r, buffer);
    const size_t offset = size_or(r, view, "byteOffset", 0), size = size_or(r, view, "byteLength", 0);
    if (offset > whole.size || size > whole.size - offset)
        FAIL(r, view, "needs %zu bytes from byte %zu, but its buffer has %zu", size, offset, whole.size);
    return (byte_range){whole.bytes + offset, size};
}

byte_range view_bytes(gltf_reader *r, item user, size_t *stride) {
    const item view = referent(r, member(user, "bufferView"), "bufferViews");
    *stride = size_or(r, view, "byteStride", 0);
    /* The newer extension may be past the decoder, so plain bytes are preferred to it. */
    const item packing = extension(view, r->needs_newer_meshopt ? NEWER_MESHOPT_EXTENSION : MESHOPT_EXTENSION);
    if (!packing.json) return stored_bytes(r, user, view);
    const byte_range *known = map_get(&r->made, view.json, NULL);
    if (known) return *known;
    const byte_range unpacked = unpack_meshopt(r, packing, stored_bytes(r, user, packing));
    map_add(r->ld, &r->made, view.json, NULL, load_copy(r->ld, &unpacked, 1, sizeof unpacked));
    return unpacked;
}

void release_buffers(gltf_reader *r) {
    FOR_LIST (skel_image, image, r->doc->images)
        if (image->bytes) image->bytes = load_copy(r->ld, image->bytes, image->size, 1);
    FOR_LIST (const byte_range, each, r->held) load_release(r->ld, (void *)each->bytes, each->size, 1);
    LIST_RELEASE(r->ld, r->vertex_numbers);
    RELEASE(r->ld, r->accessors, listed_count(r, "accessors"));
    parsed_release(r->ld, r->text);
}
