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

/* From skel_asset_open and its kin, skel_import or skel_build. */
typedef struct skel_asset skel_asset;

/* What a character does with its clips: see skel/graph.h. */
typedef struct skel_graph skel_graph;

/* Reads a .skel file, or returns NULL with the reason in `error`. The file is checked whole: a damaged one is refused,
 * and one that opens cannot make playback read out of bounds. Afterwards anything may happen to the file. `path` is
 * UTF-8, and `allocator` may be NULL. */
SKEL_API skel_asset *skel_asset_open(const char *path, const skel_allocator *allocator, skel_error *error);

/* The same, but maps the file into memory where the system can, which is quicker and shares its pages between
 * processes. It is for files that the program owns: one that is written over while it is mapped crashes the program. */
SKEL_API skel_asset *skel_asset_map(const char *path, const skel_allocator *allocator, skel_error *error);

/* The same for a file in the caller's memory, which must stay unchanged until skel_asset_free. It is not copied, unless
 * it is of an earlier format version or not aligned to 8 bytes. It plays fastest aligned to 64. */
SKEL_API skel_asset *skel_asset_open_memory(const void *bytes, size_t size, const skel_allocator *allocator,
                                            skel_error *error);

/* Free what was made from it first, such as players. Accepts NULL. */
SKEL_API void skel_asset_free(skel_asset *asset);

/* The asset's block. Written out, it is a .skel file; that holds only the images that have `bytes`. */
SKEL_API const void *skel_asset_bytes(const skel_asset *asset);
SKEL_API size_t skel_asset_size(const skel_asset *asset);

/* Whether it was baked with SKEL_HAND_LEFT. */
SKEL_API bool skel_asset_is_left_handed(const skel_asset *asset);

/* Every asset has one, even if it has no joint. */
SKEL_API const skel_skeleton *skel_asset_skeleton(const skel_asset *asset);

/* Its clips, in the order of their files or recipe. */
SKEL_API int skel_asset_clip_count(const skel_asset *asset);
SKEL_API const skel_clip *skel_asset_clip(const skel_asset *asset, int clip);

/* The first clip of that name, or NULL. */
SKEL_API const skel_clip *skel_asset_find_clip(const skel_asset *asset, const char *name);

/* The same, for playing on another asset's skeleton. If there is no such clip, or it does not fit, returns NULL with an
 * error that names the clip and the first joint that differs. */
SKEL_API const skel_clip *skel_asset_find_clip_for(const skel_asset *asset, const char *name,
                                                   const skel_skeleton *skeleton, skel_error *error);

/* The graph of the recipe that the asset was baked from, or NULL. */
SKEL_API const skel_graph *skel_asset_graph(const skel_asset *asset);

/* What the source files say under a key such as "copyright" or "author", or NULL. */
SKEL_API const char *skel_asset_credit(const skel_asset *asset, const char *key);

/* The bytes of the first section with a tag of four characters, or NULL and a `size` of 0; see docs/format.md. */
SKEL_API const void *skel_asset_section(const skel_asset *asset, const char *tag, size_t *size);

/* Its meshes, each of which is drawn by any number of instances. */
SKEL_API int skel_asset_mesh_count(const skel_asset *asset);
SKEL_API const skel_mesh *skel_asset_mesh(const skel_asset *asset, int mesh);

/* What there is to draw: each instance is a mesh with a skin and materials. */
SKEL_API int skel_asset_instance_count(const skel_asset *asset);
SKEL_API skel_instance skel_asset_instance(const skel_asset *asset, int instance);

/* The first instance that has the same skin as this one, and so the same palette in every pose. */
SKEL_API int skel_asset_first_with_skin(const skel_asset *asset, int instance);

/* Its materials as they are at rest, without what tracks animate, and their names. */
SKEL_API int skel_asset_material_count(const skel_asset *asset);
SKEL_API const skel_material *skel_asset_material(const skel_asset *asset, int material);
SKEL_API const char *skel_asset_material_name(const skel_asset *asset, int material);

/* The images that the materials' maps refer to. */
SKEL_API int skel_asset_image_count(const skel_asset *asset);
SKEL_API skel_image skel_asset_image(const skel_asset *asset, int image);

/* Its lights as they are at rest. */
SKEL_API int skel_asset_light_count(const skel_asset *asset);
SKEL_API const skel_light *skel_asset_light(const skel_asset *asset, int light);

/* Its cameras as they are at rest. */
SKEL_API int skel_asset_camera_count(const skel_asset *asset);
SKEL_API const skel_camera *skel_asset_camera(const skel_asset *asset, int camera);

SKEL_END_C

#endif
