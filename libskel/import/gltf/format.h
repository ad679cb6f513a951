/* The numbers and words of glTF that both reading and writing need. */
#ifndef SKEL_GLTF_FORMAT_H
#define SKEL_GLTF_FORMAT_H

#include "document/document.h"
#include "document/extras.h"
#include "gltf/component.h"
#include "load/input.h"

enum { GLB_MAGIC = 0x46546c67, GLB_JSON = 0x4e4f534a, GLB_BIN = 0x004e4942, GLB_HEADER = 12, GLB_CHUNK_HEADER = 8 };

/* 0 for a number that is no component type. */
static inline size_t component_size(size_t type) {
    static const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type - COMPONENT_BYTE < COUNT_OF(sizes) ? sizes[type - COMPONENT_BYTE] : 0;
}

/* Accessor types, by their number of components. */
static const char *const accessor_types[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

typedef enum draw_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} draw_mode;

/* What a channel can drive. */
typedef enum property {
    PROPERTY_TRANSLATION,
    PROPERTY_ROTATION,
    PROPERTY_SCALE,
    PROPERTY_WEIGHTS,
    PROPERTY_COUNT
} property;
static const char *const property_names[] = {"translation", "rotation", "scale", "weights"};

/* By `segment`. */
static const char *const interpolation_names[] = {"LINEAR", "STEP", "CUBICSPLINE"};

/* By skel_light_kind. */
static const char *const light_names[] = {NULL, "directional", "point", "spot"};

/* By skel_projection. */
static const char *const projection_names[] = {"perspective", "orthographic"};

/* OpenGL's numbers, by skel_wrap. */
static const int wrap_codes[] = {10497, 33648, 33071};

/* OpenGL's numbers, by whether mipmaps are unused, picked or blended, and then by whether texels are blended. */
static const int filter_codes[3][2] = {{9728, 9729}, {9984, 9985}, {9986, 9987}};

#define LIGHTS_EXTENSION "KHR_lights_punctual"
#define TRANSFORM_EXTENSION "KHR_texture_transform"
#define UNLIT_EXTENSION "KHR_materials_unlit"
#define TRANSMISSION_EXTENSION "KHR_materials_transmission"
#define STRENGTH_EXTENSION "KHR_materials_emissive_strength"
#define VISIBILITY_EXTENSION "KHR_node_visibility"
#define GLOSSINESS_EXTENSION "KHR_materials_pbrSpecularGlossiness"
#define VARIANTS_EXTENSION "KHR_materials_variants"
#define POINTER_EXTENSION "KHR_animation_pointer"
#define INSTANCING_EXTENSION "EXT_mesh_gpu_instancing"
#define DRACO_EXTENSION "KHR_draco_mesh_compression"
#define MESHOPT_EXTENSION "EXT_meshopt_compression"
#define NEWER_MESHOPT_EXTENSION "KHR_meshopt_compression"
#define VRM0_EXTENSION "VRM"
#define VRM1_EXTENSION "VRMC_vrm"
#define VRMA_EXTENSION "VRMC_vrm_animation"
#define SPRINGS_EXTENSION "VRMC_springBone"
#define CONSTRAINT_EXTENSION "VRMC_node_constraint"

/* The extensions by which a texture names an image that is neither PNG nor JPEG, with the bytes that mark one. */
static const struct image_extension {
    const char *name, *mime_type, *mark;
    size_t mark_offset;
} image_extensions[] = {{"EXT_texture_webp", "image/webp", "WEBP", 8},
                        {"EXT_texture_avif", "image/avif", "ftypavif", 4},
                        {"KHR_texture_basisu", "image/ktx2", "KTX 20", 1}};

/* Goes through the names of a JSON object's members. Any other value has none. */
#define FOR_KEYS(key, object)                                                                                          \
    for (const char *key = json_object_iter_key(json_object_iter((json_t *)(object))); key;                            \
         key = json_object_iter_key(json_object_iter_next((json_t *)(object), json_object_key_to_iter(key))))

/* In an animation's extras: where its time 0 lies on the timeline of the file that it was converted from. */
#define START_EXTRA "skel_start"

/* So many digits bring every float, or every double, back as it was. */
enum { FLOAT_DIGITS = 9, DOUBLE_DIGITS = 17 };

/* What jansson allocates, roughly, for an object, and for any other value with its key and its slot. */
enum { JSON_OBJECT_BYTES = 256, JSON_VALUE_BYTES = 128 };

/* Counts a value that has just been built or copied against the load's limit. */
void charge_json(load *ld, const json_t *value);

/* Appends a value to an object's array, which is added if need be. Takes it over, and returns jansson's status. */
int append_to_list(json_t *object, const char *list, json_t *value);

/* For a camera that does not say: 45 degrees. */
#define USUAL_FIELD_OF_VIEW 0.78539816f

/* The parts of a credit that an asset's extras hold, as Sketchfab writes them: all but the copyright. */
#define CREDIT_EXTRAS (credit_fields + 1)

#endif
