/* The types of an accessor's numbers. C++ reads this too. */
#ifndef SKEL_GLTF_COMPONENT_H
#define SKEL_GLTF_COMPONENT_H

typedef enum component {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT
} component;

#endif
