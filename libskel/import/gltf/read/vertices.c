#include "gltf/read/vertices.h"

#include "maths.h"

#include <stdio.h>

typedef struct set_name {
    char text[24];
} set_name;

static set_name name_of_set(const char *name, uint32_t set) {
    set_name result;
    snprintf(result.text, sizeof result.text, "%s_%u", name, set);
    return result;
}

uint32_t set_count(const vertex_pool *of, const char *name, uint32_t most) {
    uint32_t count = 0;
    while (count < most && member(of->attributes, name_of_set(name, count).text).json) count++;
    return count;
}

const accessor *if_whole(gltf_reader *r, const vertex_pool *of, item holder, const char *name, const accessor *found) {
    if (!found || found->count >= of->positions->count) return found;
    WARN(r, SKEL_WARNING_VALUE, holder, "has %zu positions but %zu of %s, which is ignored", of->positions->count,
         found->count, name);
    return NULL;
}

const accessor *pool_attribute(gltf_reader *r, const vertex_pool *of, const char *name, uint32_t least, uint32_t most) {
    const accessor *found = of->unpacked ? map_get(&of->unpacked->attributes, NULL, name) : NULL;
    if (!found || found->size < least || found->size > most) found = accessor_of(r, of->attributes, name, least, most);
    return of->positions ? if_whole(r, of, of->attributes, name, found) : found;
}

/* Only colours have a choice of sizes. */
static const accessor *attribute(gltf_reader *r, const vertex_pool *of, const char *name, uint32_t size) {
    return pool_attribute(r, of, name, size, strcmp(name, "COLOR_0") == 0 ? 4 : size);
}

void accessor_read(gltf_reader *r, const accessor *from, selection which, float factor, float *out, size_t stride) {
    if (from && !accessor_floats(r, from, which, factor, out, stride))
        WARN(r, SKEL_WARNING_VALUE, from->source, "has numbers that are huge or not finite; they become %d", 0);
}

/* ---- Attributes ---- */

bool is_played_attribute(const char *name) {
    static const char *const plain[] = {"POSITION", "NORMAL", "TANGENT", "COLOR_0"};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (strcmp(name, plain[i]) == 0) return true;
    const char *set = strrchr(name, '_');
    if (strncmp(name, "TEXCOORD_", 9) == 0) return set[1] >= '0' && set[1] < '0' + SKEL_MAX_UV_SETS && !set[2];
    return strncmp(name, "JOINTS_", 7) == 0 || strncmp(name, "WEIGHTS_", 8) == 0;
}

static vertex_layout layout_of(gltf_reader *r, const pool_list *pools) {
    uint32_t uv_set_count = 0;
    bool has_color = false, has_tangent = false;
    FOR_LIST (const vertex_pool, each, *pools) {
        const uint32_t own = set_count(each, "TEXCOORD", SKEL_MAX_UV_SETS + 1);
        if (own > SKEL_MAX_UV_SETS)
            WARN(r, SKEL_WARNING_SKIPPED, each->attributes, "has more than %d UV sets; the rest are skipped",
                 SKEL_MAX_UV_SETS);
        if (own > uv_set_count) uv_set_count = own > SKEL_MAX_UV_SETS ? SKEL_MAX_UV_SETS : own;
        has_color |= member(each->attributes, "COLOR_0").json != NULL;
        has_tangent |= member(each->attributes, "NORMAL").json && member(each->attributes, "TANGENT").json;
    }
    return vertex_layout_of(uv_set_count, has_color, has_tangent);
}

static void read_attribute(gltf_reader *r, const vertex_pool *of, const char *name, uint32_t size, doc_mesh *mesh,
                           uint32_t offset) {
    accessor_read(r, attribute(r, of, name, size), picks_of(of), 1,
                  mesh_attributes(mesh, (uint32_t)of->first_vertex) + offset, mesh->layout.size);
}

void read_vertices(gltf_reader *r, const pool_list *pools, doc_mesh *mesh) {
    const size_t count = mesh->point_count;
    const vertex_layout layout = mesh->layout = layout_of(r, pools);
    mesh->points = load_alloc_raw(r->ld, count, sizeof *mesh->points);
    mesh->vertex_points.items = NEW_RAW(r->ld, uint32_t, count);
    mesh->vertex_points.count = mesh->vertex_points.capacity = count;
    mesh->attributes.items = NEW(r->ld, float, count *layout.size);
    mesh->attributes.count = mesh->attributes.capacity = count * layout.size;
    for (uint32_t i = 0; i < count; i++) mesh->vertex_points.items[i] = i;
    for (uint32_t i = 0; layout.color && i < count; i++) glm_vec4_one(mesh_attributes(mesh, i) + layout.color);

    FOR_LIST (const vertex_pool, each, *pools) {
        if (!accessor_floats(r, each->positions, picks_of(each), r->meter, mesh->points[each->first_vertex], 3))
            FAIL(r, each->positions->source, "has a %s that is huge or not finite", "POSITION");
        read_attribute(r, each, "NORMAL", 3, mesh, 0);
        read_attribute(r, each, "COLOR_0", 3, mesh, layout.color);
        if (member(each->attributes, "NORMAL").json) read_attribute(r, each, "TANGENT", 4, mesh, layout.tangent);
        for (uint32_t set = 0; set < layout.uv_set_count; set++)
            read_attribute(r, each, name_of_set("TEXCOORD", set).text, 2, mesh, layout.uvs + 2 * set);
    }
    for (uint32_t i = 0; layout.tangent && i < count; i++) {
        float *handedness = mesh_attributes(mesh, i) + layout.tangent + 3;
        *handedness = *handedness < 0 ? -1.0f : 1.0f;
    }
}

/* ---- Influences ---- */

/* Vertices are read this many at a time, which keeps the arrays in between small. */
enum { VERTICES_AT_ONCE = 256 };

/* Writes four influences for each of the pool's vertices, `stride` apart. */
static void read_set(gltf_reader *r, const vertex_pool *of, uint32_t set, size_t joint_count, skel_influence *out,
                     size_t stride) {
    const accessor *joints = attribute(r, of, name_of_set("JOINTS", set).text, 4);
    const accessor *weights = attribute(r, of, name_of_set("WEIGHTS", set).text, 4);
    for (size_t first = 0; joints && weights && first < of->picks.count; first += VERTICES_AT_ONCE) {
        const size_t left = of->picks.count - first;
        const selection some = {of->picks.items + first, left < VERTICES_AT_ONCE ? left : VERTICES_AT_ONCE};
        uint32_t entries[4 * VERTICES_AT_ONCE];
        float amounts[4 * VERTICES_AT_ONCE];
        accessor_integers(r, joints, some, entries);
        accessor_floats(r, weights, some, 1, amounts, 4);
        for (size_t i = 0; i < 4 * some.count; i++) {
            if (amounts[i] == 0) continue; /* exporters leave any number as the joint of an unused slot */
            if (entries[i] >= joint_count)
                FAIL(r, of->attributes, "uses joint %u, but the skin has %zu", entries[i], joint_count);
            out[(first + i / 4) * stride + i % 4] = (skel_influence){entries[i], amounts[i]};
        }
    }
}

void read_influences(gltf_reader *r, const pool_list *pools, size_t joint_count, doc_mesh *mesh) {
    uint32_t *firsts = NEW_RAW(r->ld, uint32_t, mesh->point_count + 1);
    uint64_t total = firsts[0] = 0;
    FOR_LIST (const vertex_pool, each, *pools) {
        const uint64_t stride = 4 * (uint64_t)set_count(each, "JOINTS", UINT32_MAX);
        for (size_t i = 0; i < each->picks.count; i++) firsts[each->first_vertex + i + 1] = (uint32_t)(total += stride);
    }
    const item source = pools->items[0].attributes;
    if (!total) {
        WARN(r, SKEL_WARNING_WEIGHTS, source, "has a skin but no %s; it follows its node", "JOINTS_0");
        return;
    }
    if (total > INT32_MAX)
        load_fail(r->ld, SKEL_ERROR_LIMIT, r->file, "meshes[%zu] has too many influences for the memory limit",
                  source.index);
    mesh->first_influence = firsts;
    mesh->influences = NEW(r->ld, skel_influence, (size_t)total);
    mesh->entry_count = (uint32_t)joint_count + 1;
    FOR_LIST (const vertex_pool, each, *pools) {
        const uint32_t first = firsts[each->first_vertex], stride = firsts[each->first_vertex + 1] - first;
        for (uint32_t set = 0; set < stride / 4; set++)
            read_set(r, each, set, joint_count, mesh->influences + first + 4 * set, stride);
    }
    mesh_complete_influences(r->ld, mesh, (uint32_t)joint_count, r->file, "the WEIGHTS");
}
