/* Reads accessors: typed, strided and perhaps sparse arrays in a buffer. */
#include "gltf/read/reader.h"

#include "evaluate/stack.h"

#include <assert.h>
#include <math.h>

/* An accessor of zeros has no bytes to vouch for its count, which may exceed the bytes that were seen by this much. */
enum { FREE_ZEROS = 1 << 16 };

static size_t element_size(const accessor *of) {
    return of->size * component_size(of->type);
}

static component component_of(gltf_reader *r, item of) {
    const size_t type = size_or(r, of, "componentType", 0);
    if (!component_size(type)) FAIL(r, of, "has the unknown componentType %zu", type);
    return (component)type;
}

/* Points an accessor at the view and offset that `user` names. */
static void locate(gltf_reader *r, item user, accessor *into) {
    const byte_range view = view_bytes(r, user, &into->stride);
    const size_t offset = size_or(r, user, "byteOffset", 0), size = element_size(into);
    assert(size > 0);
    if (!into->stride) into->stride = size;
    if (into->stride < size) FAIL(r, user, "has elements of %zu bytes, only %zu bytes apart", size, into->stride);
    const size_t room =
        offset > view.size || size > view.size - offset ? 0 : (view.size - offset - size) / into->stride + 1;
    if (into->count > room)
        FAIL(r, user, "has a count of %zu, but its buffer view has room for %zu", into->count, room);
    into->bytes = view.bytes + (room ? offset : 0);
}

sparse_elements accessor_sparse_elements(gltf_reader *r, const accessor *of) {
    const item sparse = member(of->source, "sparse");
    const size_t count = size_or(r, sparse, "count", 0);
    accessor places = {.source = sparse, .count = count, .type = component_of(r, member(sparse, "indices")), .size = 1};
    sparse_elements found = {.values = *of};
    found.values.count = count;
    locate(r, member(sparse, "indices"), &places);
    locate(r, member(sparse, "values"), &found.values);
    found.places = NEW_RAW(r->ld, uint32_t, count);
    accessor_integers(r, &places, (selection){NULL, count}, found.places);
    for (size_t i = 0; i < count; i++)
        if (found.places[i] >= of->count)
            FAIL(r, sparse, "has the sparse index %u, but a count of %zu", found.places[i], of->count);
    return found;
}

void accessor_complete(gltf_reader *r, accessor *opened) {
    if (!member(opened->source, "sparse").json) return;
    const sparse_elements given = accessor_sparse_elements(r, opened);
    const size_t size = element_size(opened);
    unsigned char *dense = load_alloc(r->ld, opened->count, size);
    for (size_t i = 0; opened->stride && i < opened->count; i++)
        memcpy(dense + i * size, opened->bytes + i * opened->stride, size);
    for (size_t i = 0; i < given.values.count; i++)
        memcpy(dense + given.places[i] * size, given.values.bytes + i * given.values.stride, size);
    RELEASE(r->ld, given.places, given.values.count);
    load_tick(r->ld, opened->count);
    opened->bytes = opened->own_bytes = dense;
    opened->stride = size;
}

accessor accessor_shape(gltf_reader *r, item source, uint32_t size) {
    static const unsigned char zeros[16 * sizeof(float)];
    return (accessor){.source = source,
                      .bytes = zeros,
                      .count = size_or(r, source, "count", 0),
                      .type = component_of(r, source),
                      .size = size,
                      .is_normalized = parsed_is(member(source, "normalized").json, PARSED_TRUE)};
}

static accessor read_accessor(gltf_reader *r, item source, uint32_t size) {
    accessor made = accessor_shape(r, source, size);
    if (member(source, "bufferView").json)
        locate(r, source, &made);
    else if (made.count > r->bytes_seen + FREE_ZEROS)
        FAIL(r, source, "has a count of %zu, with no data behind it", made.count);
    return made;
}

static const accessor *find_accessor(gltf_reader *r, item user, const char *key, uint32_t least, uint32_t most,
                                     accessor *passing) {
    const item source = referent(r, member(user, key), "accessors");
    if (!source.json) return NULL;
    if (!r->accessors) r->accessors = NEW(r->ld, accessor, listed_count(r, "accessors"));
    accessor *kept = &r->accessors[source.index];
    const int size =
        kept->size ? (int)kept->size : choice_of(source, "type", accessor_types, COUNT_OF(accessor_types), SKEL_NONE);
    if (size < (int)least || size > (int)most) {
        WARN(r, SKEL_WARNING_VALUE, source, "is of type \"%s\", but \"%s\" takes %s; it is ignored",
             string_or(source, "type", ""), key, accessor_types[least]);
        return NULL;
    }
    if (passing) {
        *passing = read_accessor(r, source, (uint32_t)size);
        return passing;
    }
    if (kept->size) return kept;
    *kept = read_accessor(r, source, (uint32_t)size);
    accessor_complete(r, kept);
    return kept;
}

const accessor *accessor_of(gltf_reader *r, item user, const char *key, uint32_t least, uint32_t most) {
    return find_accessor(r, user, key, least, most, NULL);
}

const accessor *accessor_open(gltf_reader *r, item user, const char *key, uint32_t size, accessor *out) {
    *out = (accessor){0};
    return find_accessor(r, user, key, size, size, out);
}

void accessor_close(gltf_reader *r, accessor *opened) {
    load_release(r->ld, opened->own_bytes, opened->count, element_size(opened));
}

/* ---- Elements ---- */

static inline const unsigned char *element_of(const accessor *from, selection which, size_t i) {
    return from->bytes + (which.indices ? which.indices[i] : i) * from->stride;
}

static void integers_as_floats(const accessor *from, selection which, float factor, float *out, size_t stride) {
    const size_t width = component_size(from->type);
    const bool is_signed = from->type == COMPONENT_BYTE || from->type == COMPONENT_SHORT;
    const int64_t range = (int64_t)1 << 8 * width, largest = (is_signed ? range / 2 : range) - 1;
    for (size_t i = 0; i < which.count; i++) {
        for (uint32_t c = 0; c < from->size; c++) {
            const int64_t bits = unsigned_at(element_of(from, which, i) + c * width, width);
            float number = (float)(bits > largest ? bits - range : bits);
            if (from->is_normalized) number = bits == largest + 1 ? -1 : number / (float)largest;
            out[i * stride + c] = number * factor;
        }
    }
}

/* Without branches, so that it compiles to vectors. */
static inline bool copy_floats(accessor from, selection which, size_t size, float factor, float *restrict out,
                               size_t stride) {
    uint32_t kept_by_all = UINT32_MAX;
    for (size_t i = 0; i < which.count; i++, out += stride) {
        const unsigned char *element = element_of(&from, which, i);
        for (size_t c = 0; c < size; c++) {
            union {
                uint32_t bits;
                float value;
            } number = {unsigned_at(element + c * sizeof(float), sizeof(float))};
            number.value *= factor;
            const uint32_t kept = fabsf(number.value) < LARGEST_LENGTH ? UINT32_MAX : 0;
            number.bits &= kept;
            kept_by_all &= kept;
            out[c] = number.value;
        }
    }
    return kept_by_all != 0;
}

bool accessor_floats(gltf_reader *r, const accessor *from, selection which, float factor, float *out, size_t stride) {
    const size_t size = from->size;
    load_tick(r->ld, which.count * size);
    if (from->type != COMPONENT_FLOAT) {
        integers_as_floats(from, which, factor, out, stride);
        return true;
    }
    /* Each call is compiled for its own size. Packed elements are one long one. */
    if (!which.indices && stride == size && from->stride == element_size(from))
        return copy_floats(*from, (selection){NULL, 1}, which.count * size, factor, out, 0);
    if (size == 2) return copy_floats(*from, which, 2, factor, out, stride);
    if (size == 3) return copy_floats(*from, which, 3, factor, out, stride);
    if (size == 4) return copy_floats(*from, which, 4, factor, out, stride);
    return copy_floats(*from, which, size, factor, out, stride);
}

static inline void copy_integers(accessor from, selection which, size_t size, size_t width, uint32_t *out) {
    for (size_t i = 0; i < which.count; i++) {
        const unsigned char *element = element_of(&from, which, i);
        for (size_t c = 0; c < size; c++) *out++ = unsigned_at(element + c * width, width);
    }
}

static inline void copy_integers_of_width(accessor from, selection which, size_t width, uint32_t *out) {
    if (!which.indices && from.stride == from.size * width)
        copy_integers(from, (selection){NULL, 1}, which.count * from.size, width, out);
    else if (from.size == 4)
        copy_integers(from, which, 4, width, out);
    else
        copy_integers(from, which, from.size, width, out);
}

void accessor_integers(gltf_reader *r, const accessor *from, selection which, uint32_t *out) {
    if (from->type == COMPONENT_BYTE || from->type == COMPONENT_SHORT || from->type == COMPONENT_FLOAT)
        FAIL(r, from->source, "holds indices, but its componentType %d is not an unsigned integer", from->type);
    const size_t width = component_size(from->type), size = from->size;
    /* Each call is compiled for its own width. */
    if (width == 1) copy_integers_of_width(*from, which, 1, out);
    if (width == 2) copy_integers_of_width(*from, which, 2, out);
    if (width == 4) copy_integers_of_width(*from, which, 4, out);
    load_tick(r->ld, which.count * size);
}
