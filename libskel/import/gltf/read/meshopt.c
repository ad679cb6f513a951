/* Unpacks buffer views that meshoptimizer has compressed. */
#include "gltf/read/reader.h"

#include <meshoptimizer.h>

/* A run of equal vertices shrinks the most, to a bit or two for 16 bytes. */
enum { MOST_PACKING = 1024 };

/* The decoders assert what their strides and counts must be, so the tables state it. */
static const struct codec {
    const char *name;
    int (*decode)(void *out, size_t count, size_t stride, const unsigned char *bytes, size_t size);
    size_t stride_step, widest, count_step;
} codecs[] = {{"ATTRIBUTES", meshopt_decodeVertexBuffer, 4, 256, 1},
              {"TRIANGLES", meshopt_decodeIndexBuffer, 2, 4, 3},
              {"INDICES", meshopt_decodeIndexSequence, 2, 4, 1}};

static const struct filter {
    const char *name;
    void (*undo)(void *elements, size_t count, size_t stride);
    size_t stride_step, widest;
} filters[] = {{"NONE", NULL, 1, 256},
               {"OCTAHEDRAL", meshopt_decodeFilterOct, 4, 8},
               {"QUATERNION", meshopt_decodeFilterQuat, 8, 8},
               {"EXPONENTIAL", meshopt_decodeFilterExp, 4, 256}};

static const struct codec *codec_of(gltf_reader *r, item packing) {
    const char *name = string_or(packing, "mode", "");
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (strcmp(codecs[i].name, name) == 0) return &codecs[i];
    FAIL(r, packing, "has the unknown meshopt mode \"%s\"", name);
}

static const struct filter *filter_of(gltf_reader *r, item packing) {
    const char *name = string_or(packing, "filter", "NONE");
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        if (strcmp(filters[i].name, name) == 0) return &filters[i];
    FAIL(r, packing, "has the meshopt filter \"%s\", which " MESHOPT_EXTENSION " does not have", name);
}

byte_range unpack_meshopt(gltf_reader *r, item packing, byte_range packed) {
    const struct codec *codec = codec_of(r, packing);
    const struct filter *filter = filter_of(r, packing);
    const size_t count = size_or(r, packing, "count", 0), stride = size_or(r, packing, "byteStride", 0);
    if (!stride || stride % codec->stride_step || stride > codec->widest || stride % filter->stride_step ||
        stride > filter->widest || count % codec->count_step)
        FAIL(r, packing, "has %zu elements of %zu bytes, which the meshopt mode %s and filter %s cannot give", count,
             stride, codec->name, filter->name);
    if ((uint64_t)count * stride > (uint64_t)MOST_PACKING * packed.size)
        FAIL(r, packing, "has a count of %zu, which its %zu compressed bytes cannot hold", count, packed.size);

    unsigned char *elements = hold_bytes(r, count, stride);
    const int status = codec->decode(elements, count, stride, packed.bytes, packed.size);
    if (status != 0)
        FAIL(r, packing, "has meshopt data that is %s",
             status == -1 ? "damaged, or newer than the meshoptimizer that libskel was built with" : "damaged");
    if (filter->undo) filter->undo(elements, count, stride);
    return (byte_range){elements, count * stride};
}
