/* ufbx's side of the `load` case: it loads each file, bakes every stack into keys, and indexes the triangles. */
#include "peer.h"

#include <stdlib.h>
#include <ufbx.h>

typedef struct vertex {
    uint32_t point; /* which stands for its position, weights and blend shapes */
    float normal[3], uv[2];
} vertex;

typedef struct indexed_mesh {
    vertex *vertices;
    uint32_t *indices;
} indexed_mesh;

typedef struct loaded_file {
    ufbx_scene *scene;
    ufbx_baked_anim **clips;
    indexed_mesh *meshes;
} loaded_file;

/* What is loaded is one of those for each file, and then one without a scene. */
static void unload(void *loaded) {
    for (loaded_file *each = loaded; each->scene; each++) {
        for (size_t i = 0; each->clips && i < each->scene->anim_stacks.count; i++) ufbx_free_baked_anim(each->clips[i]);
        for (size_t i = 0; each->meshes && i < each->scene->meshes.count; i++) {
            free(each->meshes[i].vertices);
            free(each->meshes[i].indices);
        }
        free(each->clips);
        free(each->meshes);
        ufbx_free_scene(each->scene);
    }
    free(loaded);
}

static vertex vertex_at(const ufbx_mesh *mesh, uint32_t corner) {
    const ufbx_vec3 normal =
        mesh->vertex_normal.exists ? ufbx_get_vertex_vec3(&mesh->vertex_normal, corner) : ufbx_zero_vec3;
    const ufbx_vec2 uv = mesh->vertex_uv.exists ? ufbx_get_vertex_vec2(&mesh->vertex_uv, corner) : ufbx_zero_vec2;
    return (vertex){mesh->vertex_indices.data[corner],
                    {(float)normal.x, (float)normal.y, (float)normal.z},
                    {(float)uv.x, (float)uv.y}};
}

static bool index_mesh(const ufbx_mesh *mesh, indexed_mesh *out) {
    const size_t room = 3 * mesh->num_triangles;
    if (!room) return true;
    *out = (indexed_mesh){malloc(room * sizeof(vertex)), malloc(room * sizeof(uint32_t))};
    if (!out->vertices || !out->indices) return false;
    size_t count = 0;
    for (size_t face = 0; face < mesh->faces.count; face++)
        count += 3 * (size_t)ufbx_triangulate_face(out->indices + count, room - count, mesh, mesh->faces.data[face]);
    for (size_t i = 0; i < count; i++) out->vertices[i] = vertex_at(mesh, out->indices[i]);
    const ufbx_vertex_stream stream = {out->vertices, count, sizeof(vertex)};
    return ufbx_generate_indices(&stream, 1, out->indices, count, NULL, NULL) > 0;
}

static bool load_file(const char *path, bool clips_only, loaded_file *out) {
    const ufbx_load_opts options = {.ignore_geometry = clips_only, .ignore_embedded = clips_only};
    if (!(out->scene = ufbx_load_file(path, &options, NULL))) return false;
    const ufbx_anim_stack_list stacks = out->scene->anim_stacks;
    if (!(out->clips = calloc(stacks.count + 1, sizeof(ufbx_baked_anim *)))) return false;
    for (size_t i = 0; i < stacks.count; i++)
        if (!(out->clips[i] = ufbx_bake_anim(out->scene, stacks.data[i]->anim, NULL, NULL))) return false;
    const ufbx_mesh_list meshes = out->scene->meshes;
    if (!(out->meshes = calloc(meshes.count + 1, sizeof *out->meshes))) return false;
    for (size_t i = 0; i < meshes.count; i++)
        if (!index_mesh(meshes.data[i], &out->meshes[i])) return false;
    return true;
}

static void *load(const char *const *paths, int count) {
    loaded_file *files = calloc((size_t)count + 1, sizeof *files);
    for (int i = 0; files && i < count; i++) {
        if (load_file(paths[i], i > 0, &files[i])) continue;
        unload(files);
        files = NULL;
    }
    return files;
}

static size_t count_triangles(void *loaded) {
    const ufbx_mesh_list meshes = ((loaded_file *)loaded)->scene->meshes;
    size_t count = 0;
    for (size_t i = 0; i < meshes.count; i++) count += meshes.data[i]->num_triangles * meshes.data[i]->instances.count;
    return count;
}

const peer skel_bench_peer = {.name = "ufbx", .load = load, .count_triangles = count_triangles, .unload = unload};
