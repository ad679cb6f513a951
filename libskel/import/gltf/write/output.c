/* Builds the buffer, and joins it and the JSON into a file. */
#include "gltf/write/writer.h"

#include "load/base64.h"

#include "load/input.h"

enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };

/* ---- The buffer ---- */

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static unsigned char *store(unsigned char *to, uint32_t number, size_t width) {
    for (size_t i = 0; i < width; i++) *to++ = (unsigned char)(number >> 8 * i);
    return to;
}

/* Returns the room for its bytes. */
static unsigned char *open_view(gltf_writer *w, size_t size, accessor_use use, int32_t *index) {
    json_t *view = add_object(w, w->root, "bufferViews", NULL, index);
    put_index(w, view, "buffer", 0);
    put_index(w, view, "byteOffset", w->buffer.count);
    put_index(w, view, "byteLength", size);
    if (use <= FOR_INDICES) put_index(w, view, "target", use == FOR_INDICES ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
    LIST_RESERVE(w->ld, w->buffer, padded(size));
    unsigned char *room = w->buffer.items + w->buffer.count;
    memset(room + size, 0, padded(size) - size);
    w->buffer.count += padded(size);
    load_tick(w->ld, size / 4);
    return room;
}

int32_t add_view(gltf_writer *w, byte_range bytes) {
    int32_t view;
    memcpy(open_view(w, bytes.size, FOR_OTHER, &view), bytes.bytes, bytes.size);
    return view;
}

/* Stores numbers of 32 bits each in a view of their own, and points `holder` at that. */
static void put_view(gltf_writer *w, json_t *holder, const void *numbers, size_t count, component type,
                     accessor_use use) {
    int32_t view;
    const size_t width = component_size(type);
    unsigned char *next = open_view(w, count * width, use, &view);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, (const char *)numbers + i * sizeof bits, sizeof bits);
        next = store(next, bits, width);
    }
    put_index(w, holder, "bufferView", (size_t)view);
}

/* Without `numbers` it is all zeros. */
static json_t *add_accessor(gltf_writer *w, const void *numbers, size_t count, uint32_t size, component type,
                            accessor_use use, int32_t *index) {
    json_t *accessor = add_object(w, w->root, "accessors", NULL, index);
    if (numbers) put_view(w, accessor, numbers, count * size, type, use);
    put_index(w, accessor, "componentType", type);
    put_index(w, accessor, "count", count);
    put_value(w, accessor, "type", json_string(accessor_types[size]));
    return accessor;
}

/* Of the numbers together with `bounds`. */
static void put_bounds(gltf_writer *w, json_t *accessor, const float *numbers, size_t count, uint32_t size,
                       box bounds) {
    for (const float *at = numbers; at < numbers + count * size; at += size)
        box_add(&bounds, size == 3 ? (vec3s){{at[0], at[1], at[2]}} : (vec3s){{at[0]}});
    put_numbers(w, accessor, "min", bounds.corners[0], size, NULL);
    put_numbers(w, accessor, "max", bounds.corners[1], size, NULL);
}

int32_t add_floats(gltf_writer *w, const float *numbers, size_t count, uint32_t size, accessor_use use) {
    int32_t index;
    json_t *accessor = add_accessor(w, numbers, count, size, COMPONENT_FLOAT, use, &index);
    if (use == FOR_POSITIONS || use == FOR_TIMES) put_bounds(w, accessor, numbers, count, size, box_empty());
    return index;
}

int32_t add_sparse_vectors(gltf_writer *w, const float *vectors, const uint32_t *places, size_t count, size_t length) {
    int32_t index;
    json_t *accessor = add_accessor(w, NULL, length, 3, COMPONENT_FLOAT, FOR_OTHER, &index);
    put_bounds(w, accessor, vectors, count, 3, (box){0});
    if (!count) return index;
    json_t *sparse = object_in(w, accessor, "sparse"), *indices = object_in(w, sparse, "indices");
    put_index(w, sparse, "count", count);
    put_view(w, indices, places, count, COMPONENT_UNSIGNED_INT, FOR_OTHER);
    put_index(w, indices, "componentType", COMPONENT_UNSIGNED_INT);
    put_view(w, object_in(w, sparse, "values"), vectors, 3 * count, COMPONENT_FLOAT, FOR_OTHER);
    return index;
}

/* The largest number of an index type is reserved. */
int32_t add_integers(gltf_writer *w, const uint32_t *numbers, size_t count, uint32_t size, accessor_use use) {
    component type = use == FOR_INDICES ? COMPONENT_UNSIGNED_SHORT : COMPONENT_UNSIGNED_BYTE;
    for (size_t i = 0; i < count * size && type != COMPONENT_UNSIGNED_INT; i++)
        if (numbers[i] > UINT8_MAX) type = numbers[i] < UINT16_MAX ? COMPONENT_UNSIGNED_SHORT : COMPONENT_UNSIGNED_INT;
    int32_t index;
    add_accessor(w, numbers, count, size, type, use, &index);
    return index;
}

/* ---- The file ---- */

static void put_data_uri(gltf_writer *w, json_t *buffer) {
    static const char start[] = "data:application/octet-stream;base64,";
    const size_t size = w->buffer.count, length = strlen(start) + (size + 2) / 3 * 4;
    char *uri = NEW_RAW(w->ld, char, length + 1), *next = stpcpy(uri, start);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++) bits = bits << 8 | (i < size ? w->buffer.items[i] : 0u);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(at + i <= size ? base64_digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    load_charge(w->ld, length);
    put_value(w, buffer, "uri", json_stringn_nocheck(uri, length));
    RELEASE(w->ld, uri, length + 1);
}

static unsigned char *open_chunk(unsigned char *at, size_t size, uint32_t type) {
    return store(store(at, (uint32_t)size, 4), type, 4);
}

byte_range finish_file(gltf_writer *w, const byte_range *members, size_t piece_count) {
    const bool is_glb = !w->options->as_text, has_chunk = is_glb && w->buffer.count;
    if (w->buffer.count) {
        json_t *buffer = add_object(w, w->root, "buffers", NULL, &(int32_t){0});
        put_index(w, buffer, "byteLength", w->buffer.count);
        if (!is_glb) put_data_uri(w, buffer);
    }
    const size_t flags = number_format(w) | (is_glb ? JSON_COMPACT : JSON_INDENT(1));
    const size_t tree_length = json_dumpb(w->root, NULL, 0, flags);
    size_t length = tree_length;
    for (size_t i = 0; i < piece_count; i++) length += members[i].size;
    const size_t room = is_glb ? padded(length) : length + 1;
    const size_t start = is_glb ? GLB_HEADER + GLB_CHUNK_HEADER : 0;
    const size_t size = start + room + (has_chunk ? GLB_CHUNK_HEADER + w->buffer.count : 0);
    if (size > FILE_SIZE_LIMIT)
        load_fail(w->ld, SKEL_ERROR_LIMIT, w->file, "the glTF file would be larger than the limit of 2 GiB");

    unsigned char *bytes = NEW_RAW(w->ld, unsigned char, size);
    if (!tree_length || json_dumpb(w->root, (char *)bytes + start, tree_length, flags) != tree_length)
        load_fail(w->ld, SKEL_ERROR_MEMORY, w->file, "out of memory");
    json_object_del(w->root, "buffers");
    unsigned char *next = bytes + start + tree_length - 1; /* the closing brace */
    for (size_t i = 0; i < piece_count; next += members[i++].size) memcpy(next, members[i].bytes, members[i].size);
    *next = '}';
    memset(bytes + start + length, is_glb ? ' ' : '\n', room - length);
    if (is_glb) open_chunk(store(store(store(bytes, GLB_MAGIC, 4), 2, 4), (uint32_t)size, 4), room, GLB_JSON);
    if (has_chunk) memcpy(open_chunk(bytes + start + room, w->buffer.count, GLB_BIN), w->buffer.items, w->buffer.count);
    return (byte_range){bytes, size};
}
