#include "kernels/kernels.h"
#include "maths.h"

#include <string.h>

skel_mesh_data skel_mesh_view(const skel_mesh *mesh) {
    skel_mesh_data data = {.name = ITEMS(char, mesh->name),
                           .vertex_count = (int)mesh->vertex_count,
                           .positions = ITEMS(float, mesh->positions),
                           .normals = ITEMS(float, mesh->normals),
                           .tangents = span_items_or_null(&mesh->tangents),
                           .colors = span_items_or_null(&mesh->colors),
                           .index_count = (int)mesh->indices.count,
                           .indices = ITEMS(uint32_t, mesh->indices),
                           .part_count = (int)mesh->parts.count,
                           .parts = ITEMS(skel_part, mesh->parts),
                           .max_influences = (int)mesh->max_influences,
                           .first_influence = span_items_or_null(&mesh->first_influence),
                           .influences = span_items_or_null(&mesh->influences),
                           .morph_count = mesh->first_delta.count ? (int)mesh->first_delta.count - 1 : 0,
                           .first_delta = ITEMS(uint32_t, mesh->first_delta),
                           .deltas = ITEMS(skel_morph_delta, mesh->deltas)};
    for (uint32_t first = 0; first < mesh->uvs.count; first += 2 * mesh->vertex_count)
        data.uvs[data.uv_set_count++] = ITEMS(float, mesh->uvs) + first;
    return data;
}

/* Morphs into the job's output, from where it is then skinned in place. */
static void morph(const float *weights, skin_job *job) {
    const skel_mesh_data mesh = skel_mesh_view(job->mesh);
    for (int target = 0; target < mesh.morph_count; target++) {
        if (weights[target] == 0) continue;
        if (job->positions != job->out_positions) {
            size_t bytes = 3 * sizeof(float) * (size_t)mesh.vertex_count;
            job->positions = memcpy(job->out_positions, job->positions, bytes);
            if (job->out_normals) job->normals = memcpy(job->out_normals, job->normals, bytes);
        }
        for (uint32_t i = mesh.first_delta[target]; i < mesh.first_delta[target + 1]; i++) {
            const skel_morph_delta *delta = &mesh.deltas[i];
            size_t offset = 3 * (size_t)delta->vertex;
            glm_vec3_muladds(in(delta->position), weights[target], job->out_positions + offset);
            if (job->out_normals) glm_vec3_muladds(in(delta->normal), weights[target], job->out_normals + offset);
        }
    }
}

static skin_job morphed_job(const skel_mesh *mesh, const float *morph_weights, float *positions, float *normals) {
    skin_job job = {.mesh = mesh, .positions = ITEMS(float, mesh->positions), .normals = ITEMS(float, mesh->normals)};
    job.out_positions = positions;
    job.out_normals = normals;
    if (morph_weights) morph(morph_weights, &job);
    return job;
}

void skel_mesh_skin(const skel_mesh *mesh, const skel_matrix *palette, const float *morph_weights, float *positions,
                    float *normals) {
    skin_job job = morphed_job(mesh, morph_weights, positions, normals);
    job.palette = palette;
    if (normals) job.distortion = kernels()->measure_distortion(palette, mesh->entry_count);
    kernels()->skin(&job);
}

void skel_mesh_skin_dual(const skel_mesh *mesh, const skel_dual_quat *palette, const float *morph_weights,
                         float *positions, float *normals) {
    const skin_job job = morphed_job(mesh, morph_weights, positions, normals);
    kernels()->skin_dual(&job, palette);
}
