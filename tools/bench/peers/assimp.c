/* assimp's side of the `load` case. */
#include "peer.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>

/* What is loaded is one scene for each file, and then NULL. */
typedef const struct aiScene *scene;

static void unload(void *loaded) {
    for (scene *each = loaded; *each; each++) aiReleaseImport(*each);
    free(loaded);
}

static void *load(const char *const *paths, int count) {
    scene *scenes = calloc((size_t)count + 1, sizeof(scene));
    /* Otherwise it would spend time on a mesh of its own for a file that has only joints. */
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    for (int i = 0; scenes && i < count; i++) {
        scenes[i] = aiImportFileExWithProperties(paths[i], aiProcess_Triangulate | aiProcess_JoinIdenticalVertices,
                                                 NULL, properties);
        if (scenes[i]) continue;
        unload(scenes);
        scenes = NULL;
    }
    aiReleasePropertyStore(properties);
    return scenes;
}

static size_t count_below(scene model, const struct aiNode *node) {
    size_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = model->mMeshes[node->mMeshes[i]];
        for (unsigned face = 0; face < mesh->mNumFaces; face++) count += mesh->mFaces[face].mNumIndices == 3;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) count += count_below(model, node->mChildren[i]);
    return count;
}

static size_t count_triangles(void *loaded) {
    scene model = *(scene *)loaded;
    return count_below(model, model->mRootNode);
}

const peer skel_bench_peer = {.name = "assimp", .load = load, .count_triangles = count_triangles, .unload = unload};
