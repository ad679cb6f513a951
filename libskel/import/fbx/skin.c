/* Reads a skin. Each of its clusters is one bone, with the points that it moves. */
#include "fbx/geometry.h"

#include "evaluate/stack.h"

#include <math.h>

typedef struct cluster_weights {
    int_array points;
    float_array weights;
} cluster_weights;

/* The file stores the columns one after the other. Returns false if the cluster has no such matrix. */
static bool read_matrix(fbx_reader *r, const object *cluster, const char *name, skel_matrix *out) {
    const record *stored = find_record(cluster->record, name);
    const float_array numbers = floats_in(r->file, stored);
    if (!numbers.count) return false;
    for (size_t i = 0; numbers.count == 16 && i < 12; i++)
        out->rows[i % 3][i / 3] = numbers.items[i / 3 * 4 + i % 3] * (i / 3 == 3 ? r->meter : 1);
    if (numbers.count != 16 || !matrix_is_sound(out))
        fail_at(r->file, SKEL_ERROR_DATA, stored, "is not a matrix of 16 finite numbers");
    return true;
}

/* As stored, Transform takes the mesh's node to the bone, and TransformLink the bone to the scene. */
static void add_cluster(fbx_reader *r, fbx_geometry *of, const object *cluster) {
    const object *bone = source_of(cluster, OBJECT_MODEL);
    doc_entry entry = {SKEL_NONE, skel_matrix_identity()};
    skel_matrix bound;
    if (bone && read_matrix(r, cluster, "Transform", &entry.node_from_mesh)) {
        entry.node = ((const fbx_node *)bone->made)->index;
        if (!of->scene_from_mesh && read_matrix(r, cluster, "TransformLink", &bound)) {
            bound = skel_matrix_multiply(&bound, &entry.node_from_mesh);
            of->scene_from_mesh = load_copy(r->ld, &bound, 1, sizeof bound);
        }
    } else if (find_value(r->file, cluster->record, "Indexes").count) {
        load_warn(r->ld, SKEL_WARNING_JOINT, object_place(r->graph, cluster),
                  "a Cluster of \"%s\" has no bone or no Transform; its share follows the mesh", of->mesh->name);
    }
    LIST_ADD(r->ld, of->clusters, entry);
}

/* Without those that are of no use. */
static cluster_weights read_weights(fbx_reader *r, const fbx_geometry *of, const object *cluster) {
    const cluster_weights read = {ints_in(r->file, find_record(cluster->record, "Indexes")),
                                  floats_in(r->file, find_record(cluster->record, "Weights"))};
    if (read.points.count != read.weights.count)
        fail_at(r->file, SKEL_ERROR_DATA, cluster->record, "of \"%s\" has %zu Indexes, but %zu Weights", of->mesh->name,
                read.points.count, read.weights.count);
    for (size_t i = 0; i < read.points.count; i++) {
        if ((size_t)read.points.items[i] < of->mesh->point_count && fabsf(read.weights.items[i]) < LARGEST_LENGTH)
            continue;
        load_warn(r->ld, SKEL_WARNING_WEIGHTS, object_place(r->graph, cluster),
                  "a Cluster of \"%s\" has weights that are not finite or have no vertex; they are left out",
                  of->mesh->name);
        read.weights.items[i] = 0;
    }
    return read;
}

/* Sorts the weights by point. Each point's count is first kept two places on, so that summing leaves its start one
 * place on, and filling moves that to where the next point starts. */
static void gather_influences(load *ld, doc_mesh *mesh, const cluster_weights *clusters, size_t count) {
    uint32_t *first = mesh->first_influence = NEW(ld, uint32_t, mesh->point_count + 2);
    for (const cluster_weights *each = clusters; each < clusters + count; each++)
        for (size_t i = 0; i < each->points.count; i++)
            if (each->weights.items[i] != 0) first[each->points.items[i] + 2]++;
    for (size_t point = 0; point < mesh->point_count; point++) first[point + 2] += first[point + 1];
    mesh->influences = NEW_RAW(ld, skel_influence, first[mesh->point_count + 1]);
    for (uint32_t entry = 0; entry < count; entry++) {
        const cluster_weights *each = &clusters[entry];
        for (size_t i = 0; i < each->points.count; i++)
            if (each->weights.items[i] != 0)
                mesh->influences[first[each->points.items[i] + 1]++] = (skel_influence){entry, each->weights.items[i]};
        ARRAY_RELEASE(ld, each->points);
        ARRAY_RELEASE(ld, each->weights);
    }
}

void read_clusters(fbx_reader *r, fbx_geometry *of) {
    LIST(cluster_weights) weights = {0};
    const object *skin = NULL;
    FOR_SOURCES (in_geometry, of->object, OBJECT_SKIN) {
        if (weights.count) {
            load_warn(r->ld, SKEL_WARNING_SKIPPED, object_place(r->graph, in_geometry->source),
                      "Geometry \"%s\" has several skins; only the first counts", of->mesh->name);
            break;
        }
        skin = in_geometry->source;
        FOR_SOURCES (in_skin, skin, OBJECT_CLUSTER) {
            add_cluster(r, of, in_skin->source);
            const cluster_weights own = read_weights(r, of, in_skin->source);
            LIST_ADD(r->ld, weights, own);
        }
    }
    if (!skin || !weights.count) return;
    const byte_range method = find_value(r->file, skin->record, "SkinningType").bytes;
    if (is_word(method, "DualQuaternion") || is_word(method, "Blend"))
        load_warn(r->ld, SKEL_WARNING_SKIPPED, object_place(r->graph, skin),
                  "the skin of \"%s\" asks for dual quaternions, which are chosen when drawing: see --dual-quaternions",
                  of->mesh->name);
    gather_influences(r->ld, of->mesh, weights.items, weights.count);
    of->mesh->entry_count = (uint32_t)weights.count + 1;
    mesh_complete_influences(r->ld, of->mesh, (uint32_t)weights.count, of->mesh->place, "the weights");
    LIST_RELEASE(r->ld, weights);
}
