/* Plays an asset through the public API, and reads the results. */
#ifndef TEST_POSED_H
#define TEST_POSED_H

#include "support/check.h"

typedef struct posed {
    const skel_asset *asset;
    const skel_skeleton *skeleton;
    skel_pose *pose;
    skel_matrix *model_from_joint;

    bool is_dual; /* skin with dual quaternions, except static meshes */

    /* Of the instance that was last skinned. */
    skel_mesh_data mesh;
    skel_matrix *palette;
    float (*positions)[3], (*normals)[3];
} posed;

/* At rest. */
posed posed_create(const skel_asset *asset);
void posed_free(posed *of);

/* Plays a clip at a time on its file's timeline. */
void posed_play(posed *of, int clip, double time);

skel_matrix posed_node(const posed *of, const char *name);
void posed_skin(posed *of, int instance);

/* Whether the instance that was last skinned has a vertex there. Bake is free to reorder them. */
bool posed_has_vertex(const posed *of, double x, double y, double z, double tolerance);

/* The area of its triangles. */
double posed_area(const posed *of);

typedef struct point {
    float xyz[3];
} point;

/* Where a point of a node's own space is when the first clip plays at `time`, or at rest if there is no clip. */
point point_at(const skel_asset *asset, double time, const char *node, float x, float y, float z);

#define assert_node_at(asset, time, node, tolerance, ...)                                                              \
    assert_floats_near(point_at(asset, time, node, 0, 0, 0).xyz, tolerance, __VA_ARGS__)

#endif
