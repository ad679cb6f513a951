/* The rig: which of a document's nodes and tracks the asset poses, in what order, and how much each one moves. */
#ifndef SKEL_RIG_H
#define SKEL_RIG_H

#include "bake/blob.h"
#include "document/document.h"
#include "maths.h"

#include "box.h"

/* What hangs directly from a joint: its fixed nodes, and the vertices that it influences. */
typedef struct payload {
    float radius;  /* from the joint, in its own units */
    box around;    /* in its own space, with the joint itself */
    box at_rest;   /* the same in model space */
    float placing; /* how much it stretches the skins that it places, in its own units; 0 if it places none */
    bool has_vertices;
    bool morphs; /* some of its vertices do */
} payload;

typedef struct rig_track {
    uint32_t source; /* in the document */
    float gain;      /* for a morph weight: how far vertices move, in metres, if all of a mesh's weights are off by 1 */
    box at_rest;     /* of the meshes that it morphs */
} rig_track;

/* What a clip's keys start from, where there may not be a finished skeleton yet. */
typedef struct rest_pose {
    const plane *planes;
    const stored_track *tracks;
    uint32_t plane_count, joint_count, track_count;
} rest_pose;

static inline rest_pose rest_pose_of(const skel_skeleton *of) {
    return (rest_pose){ITEMS(plane, of->rest), ITEMS(stored_track, of->tracks), of->plane_count, of->joint_count,
                       of->tracks.count};
}

/* Keys can be copied between skeletons for which this is the same. */
uint64_t rest_pose_hash(const rest_pose *of);

/* Nodes are numbered as in the asset. */
typedef struct rig {
    const document *doc;
    uint32_t node_count, joint_count;
    uint32_t *sources; /* for each node, its index in the document */
    int32_t *numbers;  /* the other way round; SKEL_NONE for a node that is dropped */
    int32_t *parents;
    fixed_node *fixed; /* for each node after the joints */
    payload *payloads; /* for each joint */
    LIST(rig_track) tracks;
    int32_t *track_numbers; /* for each of the document's tracks, or SKEL_NONE */
    float placing;          /* the most that a skin is stretched by its placement, at rest */
    signature signature;
    rest_pose rest;
} rig;

rig rig_of(load *ld, const document *doc);

/* The joint that an entry of a document's palette follows, and the matrix from there. */
fixed_node rig_attach(const rig *of, const doc_entry *entry);

/* Notes that a box of vertices follows a joint. */
void rig_add_payload(load *ld, rig *to, const fixed_node *attached, const box *vertices);

/* Writes the skeleton, and gives the rig its signature and rest pose (skeleton.c). */
void bake_skeleton(blob *out, rig *from, skel_skeleton *skeleton);

/* Adds the corners of `other`, moved by `matrix`. Returns the farthest one's distance from the origin. */
float box_add_moved(box *to, const box *other, const skel_matrix *matrix);

#endif
