/* The numbers and words of glTF that both reading and writing need. */
#ifndef SKEL_GLTF_FORMAT_H
#define SKEL_GLTF_FORMAT_H

#include "document/document.h"
#include "document/extras.h"
#include "load/input.h"

enum { GLB_MAGIC = 0x46546c67, GLB_JSON = 0x4e4f534a, GLB_BIN = 0x004e4942, GLB_HEADER = 12, GLB_CHUNK_HEADER = 8 };

typedef enum component {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT
} component;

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
#define STRENGTH_EXTENSION "KHR_materials_emissive_strength"
#define VISIBILITY_EXTENSION "KHR_node_visibility"

/* In an animation's extras: where its time 0 lies on the timeline of the file that it was converted from. */
#define START_EXTRA "skel_start"

/* What jansson allocates, roughly, for an object, and for any other value with its key and its slot. */
enum { JSON_OBJECT_BYTES = 256, JSON_VALUE_BYTES = 128 };

/* For a camera that does not say: 45 degrees. */
#define USUAL_FIELD_OF_VIEW 0.78539816f

/* The parts of a credit that an asset's extras hold, as Sketchfab writes them. */
static const struct credit_extra {
    const char *key;
    size_t offset; /* in doc_credit */
} credit_extras[] = {{"author", offsetof(doc_credit, author)},
                     {"title", offsetof(doc_credit, title)},
                     {"license", offsetof(doc_credit, license)},
                     {"source", offsetof(doc_credit, source)}};

#endif
