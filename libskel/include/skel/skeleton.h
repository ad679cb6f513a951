/* The node hierarchy of an asset, and its float tracks.
 *
 * Nodes that can move come first and are called joints: those that a clip animates, a skin uses or the file marks as a
 * joint, and their ancestors. Only joints are in a pose. Every other node is fixed to a joint or to the model, and
 * costs nothing per frame. A parent always comes before its children.
 *
 * A skeleton belongs to its asset and never changes, so threads may share it. */
#ifndef SKEL_SKELETON_H
#define SKEL_SKELETON_H

#include <skel/transform.h>

SKEL_BEGIN_C

/* From skel_asset_skeleton. */
typedef struct skel_skeleton skel_skeleton;

/* One node's place in the hierarchy. */
typedef struct skel_node {
    const char *name; /* UTF-8; several nodes may have the same */
    int parent;       /* a node, or SKEL_NONE */
    int joint;        /* the node itself if it is a joint, else the joint that it follows, or SKEL_NONE */
    bool is_bone;     /* the file marks it as a joint, or a skin uses it */
    bool visible;     /* false hides it and its descendants; a SKEL_TRACK_VISIBILITY track overrides it */
} skel_node;

/* What a track drives. */
typedef enum skel_track_kind {
    SKEL_TRACK_MORPH,      /* a morph weight; `owner` is the first instance that uses it */
    SKEL_TRACK_MATERIAL,   /* a float of skel_material number `owner` */
    SKEL_TRACK_LIGHT,      /* a float of skel_light number `owner` */
    SKEL_TRACK_CAMERA,     /* a float of skel_camera number `owner` */
    SKEL_TRACK_VISIBILITY, /* node `owner` shows while the value is 0.5 or more */
    SKEL_TRACK_USER        /* a number for the game, such as an FBX user property; it has no owner */
} skel_track_kind;

/* A number that clips can animate and that travels in a pose beside the joints. */
typedef struct skel_track {
    const char *name;     /* "face.smile", "lamp.color.r", "door.visibility" */
    skel_track_kind kind; /* which says what `owner` numbers */
    int owner;            /* SKEL_NONE in an asset of clips alone, unless it is a node */
    size_t offset; /* for a material, light or camera: the byte offset, in its struct, of the float that this drives */
    float rest;    /* its value while no clip animates it */
} skel_track;

/* How many there are. The nodes include the joints. */
SKEL_API int skel_skeleton_node_count(const skel_skeleton *skeleton);
SKEL_API int skel_skeleton_joint_count(const skel_skeleton *skeleton);
SKEL_API int skel_skeleton_track_count(const skel_skeleton *skeleton);

/* Describes a node or a track. Its name lasts as long as the asset. */
SKEL_API skel_node skel_skeleton_node(const skel_skeleton *skeleton, int node);
SKEL_API skel_track skel_skeleton_track(const skel_skeleton *skeleton, int track);

/* The first node or track of that name, or SKEL_NONE. These compare every name, so keep the result. */
SKEL_API int skel_skeleton_find_node(const skel_skeleton *skeleton, const char *name);
SKEL_API int skel_skeleton_find_track(const skel_skeleton *skeleton, const char *name);

/* Where any node is, given the joints' matrices from skel_pose_to_model. */
SKEL_API skel_matrix skel_skeleton_model_from_node(const skel_skeleton *skeleton, int node,
                                                   const skel_matrix *model_from_joint);

SKEL_END_C

#endif
