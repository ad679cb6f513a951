/* Lights and cameras. Each sits at the origin of its node and points along the node's -Z, with +Y up. */
#ifndef SKEL_SCENE_H
#define SKEL_SCENE_H

#include <skel/base.h>

SKEL_BEGIN_C

/* Whether a light has a direction, a place, both or neither. */
typedef enum skel_light_kind {
    SKEL_LIGHT_AMBIENT,
    SKEL_LIGHT_DIRECTIONAL,
    SKEL_LIGHT_POINT,
    SKEL_LIGHT_SPOT
} skel_light_kind;

/* A light of the scene. A SKEL_TRACK_LIGHT track can animate its floats. */
typedef struct skel_light {
    int32_t node;         /* that carries it */
    skel_light_kind kind; /* which says what counts of the rest */
    float color[3];       /* linear */
    float intensity;      /* multiplies the colour; at 1, a white surface that faces the light is white: pi lux */
    float attenuation[3]; /* at d metres, a point or spot light is divided by [0] + [1] * d + [2] * d * d */
    float cone_angle;     /* of a spot, from its axis to its edge, in radians */
    float cone_exponent;  /* inside the cone, the light falls as cos(angle) to this power */
    /* From this angle out to `cone_angle`, a spot also fades as t * t, where t falls from 1 to 0 with cos(angle). If it
     * is not below `cone_angle`, the edge is hard. */
    float inner_cone_angle;
    float range; /* unless it is 0, a point or spot light is also multiplied by max(1 - (d / range)^4, 0) */
} skel_light;

/* How a camera's view is flattened. */
typedef enum skel_projection { SKEL_PROJECTION_PERSPECTIVE, SKEL_PROJECTION_ORTHOGRAPHIC } skel_projection;

/* `x`, `y` and `aspect` are 0 where the file leaves them to be worked out from the others or from the viewport. */
typedef struct skel_camera {
    int32_t node;               /* that carries it */
    skel_projection projection; /* which gives `x` and `y` their meaning */
    float x, y;          /* perspective: the whole field of view in radians; orthographic: half the extent in metres */
    float aspect;        /* width / height */
    float z_near, z_far; /* in metres; a perspective camera that sees without end has a `z_far` of 0 */
} skel_camera;

SKEL_END_C

#endif
