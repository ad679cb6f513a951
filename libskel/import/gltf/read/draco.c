/* Gives the indices and attributes of a primitive that Draco has compressed as accessors like any other. */
#include "gltf/read/reader.h"

#ifdef SKEL_WITH_DRACO
#include "gltf/draco/decoder.h"

/* What the decoder allocates while it works, roughly. */
enum { BYTES_PER_FACE = 200, BYTES_PER_POINT = 100 };

static void free_mesh(load *ld, void *mesh) {
    (void)ld;
    draco_free(mesh);
}

static const accessor *unpack_attribute(gltf_reader *r, const draco_mesh *mesh, size_t count, item source, size_t id) {
    const int size = choice_of(source, "type", accessor_types, COUNT_OF(accessor_types), SKEL_NONE);
    if (size == SKEL_NONE) return NULL;
    accessor made = accessor_shape(r, source, (uint32_t)size);
    made.count = count;
    made.stride = made.size * component_size(made.type);
    unsigned char *elements = hold_bytes(r, count, made.stride);
    if (!draco_attribute(mesh, (uint32_t)id, (int)made.type, made.size, elements))
        FAIL(r, source, "is attribute %zu of some Draco data, which lacks it or has it in another type", id);
    made.bytes = elements;
    return load_copy(r->ld, &made, 1, sizeof made);
}

static const unpacked_primitive *unpack(gltf_reader *r, item primitive, const draco_mesh *mesh, draco_counts counts) {
    unpacked_primitive *result = NEW(r->ld, unpacked_primitive, 1);
    void *indices = hold_bytes(r, counts.faces, 3 * sizeof(uint32_t));
    draco_indices(mesh, indices);
    result->indices = (accessor){.source = primitive,
                                 .bytes = indices,
                                 .count = 3 * counts.faces,
                                 .stride = sizeof(uint32_t),
                                 .type = COMPONENT_UNSIGNED_INT,
                                 .size = 1};
    const item ids = member(extension(primitive, DRACO_EXTENSION), "attributes");
    FOR_MEMBERS (attribute, ids) {
        const char *name = attribute->key;
        const item source = referent(r, member(member(primitive, "attributes"), name), "accessors");
        map_add(r->ld, &result->attributes, NULL, name,
                unpack_attribute(r, mesh, counts.points, source, size_or(r, ids, name, 0)));
    }
    return result;
}

const unpacked_primitive *unpack_draco(gltf_reader *r, item primitive) {
    const item packing = extension(primitive, DRACO_EXTENSION);
    if (!packing.json) return NULL;
    const byte_range packed = view_bytes(r, packing, &(size_t){0});
    draco_counts counts;
    if (!draco_peek(packed.bytes, packed.size, &counts))
        FAIL(r, primitive, "has Draco data that is no mesh of version %s", "2.2");
    /* Encoders drop faces without area, but add none. */
    const size_t listed = size_or(r, referent(r, member(primitive, "indices"), "accessors"), "count", SIZE_MAX);
    if (counts.faces > listed || counts.points > 3 * (uint64_t)counts.faces + 8 * (uint64_t)packed.size)
        FAIL(r, primitive, "has Draco data that claims %zu faces and %zu points, more than the primitive can have",
             counts.faces, counts.points);
    const uint64_t needed = (uint64_t)counts.faces * BYTES_PER_FACE + (uint64_t)counts.points * BYTES_PER_POINT;
    load_charge(r->ld, needed);

    char cause[128];
    void **mesh = load_defer(r->ld, free_mesh);
    *mesh = draco_decode(packed.bytes, packed.size, &counts, cause, sizeof cause);
    if (!*mesh) FAIL(r, primitive, "has Draco data that is damaged: %s", cause);
    const unpacked_primitive *result = unpack(r, primitive, *mesh, counts);
    draco_free(*mesh);
    *mesh = NULL;
    load_refund(r->ld, (size_t)needed);
    return result;
}

#else

/* A file that does not require Draco has the same mesh in plain accessors. */
const unpacked_primitive *unpack_draco(gltf_reader *r, item primitive) {
    if (!extension(primitive, DRACO_EXTENSION).json) return NULL;
    const item positions = referent(r, member(member(primitive, "attributes"), "POSITION"), "accessors");
    if (member(positions, "bufferView").json) return NULL;
    load_fail(r->ld, SKEL_ERROR_FORMAT, r->file,
              "meshes[%zu] is compressed with Draco, which this build of libskel leaves out; build it with "
              "-DSKEL_WITH_DRACO=ON, or export the model without compression",
              primitive.index);
}

#endif
