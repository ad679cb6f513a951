/* An asset: one skeleton with its clips, meshes, materials, lights and cameras, in one block that never changes.
 *
 * Threads may share an asset. Every pointer that these functions return lives until skel_asset_free. Indices run from 0
 * to below the matching count. */
#ifndef SKEL_ASSET_H
#define SKEL_ASSET_H

#include <skel/clip.h>
#include <skel/mesh.h>
#include <skel/scene.h>

SKEL_BEGIN_C

typedef struct skel_asset skel_asset;

/* Accepts NULL. */
SKEL_API void skel_asset_free(skel_asset *asset);

/* The bytes of its block. */
SKEL_API size_t skel_asset_size(const skel_asset *asset);

SKEL_API const skel_skeleton *skel_asset_skeleton(const skel_asset *asset);

SKEL_API int skel_asset_clip_count(const skel_asset *asset);
SKEL_API const skel_clip *skel_asset_clip(const skel_asset *asset, int clip);

/* The first clip of that name, or NULL. */
SKEL_API const skel_clip *skel_asset_find_clip(const skel_asset *asset, const char *name);

SKEL_API int skel_asset_mesh_count(const skel_asset *asset);
SKEL_API const skel_mesh *skel_asset_mesh(const skel_asset *asset, int mesh);

SKEL_API int skel_asset_instance_count(const skel_asset *asset);
SKEL_API skel_instance skel_asset_instance(const skel_asset *asset, int instance);

SKEL_API int skel_asset_material_count(const skel_asset *asset);
SKEL_API const skel_material *skel_asset_material(const skel_asset *asset, int material);
SKEL_API const char *skel_asset_material_name(const skel_asset *asset, int material);

SKEL_API int skel_asset_image_count(const skel_asset *asset);
SKEL_API skel_image skel_asset_image(const skel_asset *asset, int image);

SKEL_API int skel_asset_light_count(const skel_asset *asset);
SKEL_API const skel_light *skel_asset_light(const skel_asset *asset, int light);

SKEL_API int skel_asset_camera_count(const skel_asset *asset);
SKEL_API const skel_camera *skel_asset_camera(const skel_asset *asset, int camera);

SKEL_END_C

#endif
