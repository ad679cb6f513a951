#include "gltf/draco/decoder.h"

#include "gltf/component.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstdio>
#include <exception>

struct draco_mesh {
    draco::Mesh decoded;
};

namespace {

draco::DecoderBuffer buffer_of(const void *bytes, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    return buffer;
}

/* After the header and any metadata, a sequential stream counts its faces and points. An Edgebreaker stream names its
 * traversal in a byte, and counts them the other way round. */
bool read_counts(draco::DecoderBuffer stream, draco_counts *claimed) {
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok() || header.version_major != 2 ||
        header.version_minor != 2 || header.encoder_type != draco::TRIANGULAR_MESH)
        return false;
    if ((header.flags & METADATA_FLAG_MASK) && !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata))
        return false;
    const bool is_sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
    uint8_t traversal = 0;
    uint32_t first = 0, second = 0;
    if (!(is_sequential || stream.Decode(&traversal)) || !draco::DecodeVarint(&first, &stream) ||
        !draco::DecodeVarint(&second, &stream))
        return false;
    *claimed = is_sequential ? draco_counts{first, second} : draco_counts{second, first};
    return true;
}

template <typename number>
bool convert(const draco::Mesh &mesh, const draco::PointAttribute &attribute, uint32_t size, void *out) {
    if (!attribute.is_mapping_identity() && attribute.indices_map_size() < mesh.num_points()) return false;
    auto *next = static_cast<number *>(out);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point, next += size) {
        const draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size() || !attribute.ConvertValue(value, static_cast<int8_t>(size), next))
            return false;
    }
    return true;
}

} // namespace

bool draco_peek(const void *bytes, size_t size, draco_counts *claimed) {
    try {
        return read_counts(buffer_of(bytes, size), claimed);
    } catch (const std::exception &) {
        return false;
    }
}

draco_mesh *draco_decode(const void *bytes, size_t size, draco_counts *found, char *cause, size_t cause_size) {
    try {
        draco::DecoderBuffer stream = buffer_of(bytes, size);
        auto mesh = std::make_unique<draco_mesh>();
        const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&stream, &mesh->decoded);
        *found = {mesh->decoded.num_faces(), mesh->decoded.num_points()};
        if (status.ok()) return mesh.release();
        std::snprintf(cause, cause_size, "%s", status.error_msg());
    } catch (const std::exception &failure) {
        std::snprintf(cause, cause_size, "%s", failure.what());
    }
    return nullptr;
}

void draco_free(draco_mesh *mesh) {
    delete mesh;
}

void draco_indices(const draco_mesh *mesh, uint32_t *out) {
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh->decoded.face(face)) *out++ = corner.value();
}

bool draco_attribute(const draco_mesh *mesh, uint32_t id, int type, uint32_t size, void *out) {
    const draco::PointAttribute *attribute = mesh->decoded.GetAttributeByUniqueId(id);
    if (!attribute) return false;
    switch (type) {
    case COMPONENT_BYTE: return convert<int8_t>(mesh->decoded, *attribute, size, out);
    case COMPONENT_UNSIGNED_BYTE: return convert<uint8_t>(mesh->decoded, *attribute, size, out);
    case COMPONENT_SHORT: return convert<int16_t>(mesh->decoded, *attribute, size, out);
    case COMPONENT_UNSIGNED_SHORT: return convert<uint16_t>(mesh->decoded, *attribute, size, out);
    case COMPONENT_UNSIGNED_INT: return convert<uint32_t>(mesh->decoded, *attribute, size, out);
    default: return convert<float>(mesh->decoded, *attribute, size, out);
    }
}
