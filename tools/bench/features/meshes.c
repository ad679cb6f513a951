/* Single calls on the model's largest skinned mesh and its palette. */
#include "calls.h"

#include <skel/vertices.h>

static void skin_palette(bench *self) {
    skel_skin_palette(self->data->instance.skin, self->model_from_joint, self->palette);
}

static void keeps_angles(bench *self) {
    skel_palette_keeps_angles(self->palette, self->data->entry_count);
}

static void write_palette(bench *self) {
    skel_palette_write(self->palette, self->data->entry_count, SKEL_MATRIX_COLUMNS_4X4, self->floats);
}

static void write_vertices(bench *self) {
    static const skel_attribute layout[] = {
        {.kind = SKEL_ATTRIBUTE_POSITION},
        {.kind = SKEL_ATTRIBUTE_ENTRIES, .offset = 12, .component = SKEL_COMPONENT_UINT16},
        {.kind = SKEL_ATTRIBUTE_WEIGHTS, .offset = 20, .component = SKEL_COMPONENT_UINT8}};
    skel_mesh_write_vertices(self->mesh, layout, 3, 24, self->floats, NULL);
}

static void bounds(bench *self) {
    *self->floats = skel_mesh_bounds(self->mesh, self->palette, NULL).min[0];
}

static void dual_palette(bench *self) {
    skel_palette_to_dual(self->palette, self->data->entry_count, self->duals);
}

static void skin_dual(bench *self) {
    skel_mesh_skin_dual(self->mesh, self->duals, NULL, self->floats, self->floats + 3 * self->data->mesh.vertex_count);
}

/* Every target counts a little. */
static void start_morphs(bench *self) {
    for (int i = 0; i < self->data->mesh.morph_count; i++)
        skel_pose_tracks(self->poses[0])[self->data->instance.first_morph_track + i] = 0.25f;
}

static void skin_morphed(bench *self) {
    skel_mesh_skin(self->mesh, self->palette, skel_pose_tracks(self->poses[0]) + self->data->instance.first_morph_track,
                   self->floats, self->floats + 3 * self->data->mesh.vertex_count);
}

const feature mesh_features[] = {
    {"skin_palette", {skin_palette}, NULL, NEEDS_SKIN},
    {"keeps_angles", {keeps_angles}, NULL, NEEDS_SKIN},
    {"write_palette", {write_palette}, NULL, NEEDS_SKIN},
    {"bounds", {bounds}, NULL, NEEDS_SKIN},
    {"dual_palette", {dual_palette}, NULL, NEEDS_SKIN},
    {"skin_dual_per_vertex", {skin_dual}, dual_palette, NEEDS_SKIN | IS_PER_VERTEX},
    {"skin_morphed_per_vertex", {skin_morphed}, start_morphs, NEEDS_MORPHS | IS_PER_VERTEX},
    {"write_per_vertex", {write_vertices}, NULL, NEEDS_SKIN | IS_PER_VERTEX},
    {0},
};
