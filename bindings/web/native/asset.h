/* An asset, and where its parts lie in the table: the one RGBA32F texture from which a crowd is drawn.
 *
 *     | influences, deltas | scenery's palettes | record 0 | record 1 | ...
 *     record:  | the palettes that move | a texel for each track | a texel for each instance: 1 while it shows |
 *
 * The records start at a new row, and only they change. There is one for each player. */
#ifndef SKEL_WEB_ASSET_H
#define SKEL_WEB_ASSET_H

#include "host.h"

#include <skel/asset.h>

/* As shaders/skinning.glsl has them. Places in the table reach the shader as floats, and so must be exact as such. */
enum { TABLE_WIDTH = 1024, MATRIX_TEXELS = 3, MOST_TEXELS = 1 << 24 };

typedef struct texel {
    float x, y, z, w;
} texel;

/* In texels, from the table's start. */
typedef struct mesh_place {
    int first_influence, first_delta;
} mesh_place;

typedef struct instance_place {
    int first_entry; /* in matrices: from a record's start if it moves, and else from the table's */
    bool moves;
    bool owns_palette; /* it is the first with its skin */
} instance_place;

typedef struct web_asset {
    skel_asset *asset;
    void *bytes;
    const skel_skeleton *skeleton;
    int instance_count, track_count;

    mesh_place *meshes;
    instance_place *instances;
    int first_record, record_size; /* in texels, and whole matrices */
    int first_track, first_shown;  /* in texels, from a record's start */
    bool morphs;

    int *visibility_tracks; /* of each node, or SKEL_NONE */
    bool animates_visibility;
    skel_matrix *rest; /* model_from_joint */
} web_asset;

/* Fills in the places. Fails if the table would be too large. */
bool web_table_lay_out(web_asset *self);

/* Writes what comes before the records. */
bool web_table_write_fixed(const web_asset *self, texel *table);

/* The attributes by which a vertex finds its part of the table. */
typedef struct vertex_links {
    float entries[4], weights[4];
    float influences[2], deltas[2]; /* the first and the end, as skel_blend_further and skel_morph take them */
} vertex_links;

/* Writes those of each vertex, and the mesh's part of the table. Either output may be NULL. */
bool web_table_link_mesh(const web_asset *self, int mesh, vertex_links *links, texel *table);

#endif
