#include "pose.h"

#include <assert.h>

enum { TEXELS_PER_MATRIX = 3 };

static size_t first_entry_of(const skel_gl_model *model, const placement *placed, int character) {
    return (size_t)placed->first_entry + (placed->moves ? (size_t)character * model->moving_entries : 0);
}

static skel_matrix *palette_of(const skel_gl_model *model, const placement *placed, int character) {
    const table *palettes = placed->moves ? &model->moving_palettes : &model->fixed_palettes;
    return (skel_matrix *)palettes->values + first_entry_of(model, placed, character);
}

static float *tracks_of(const skel_gl_model *model, int character) {
    return (float *)model->tracks.values + (size_t)character * (size_t)model->track_count;
}

static const float *morph_weights_of(const skel_gl_model *model, const placement *placed, int character) {
    int first = placed->instance.first_morph_track;
    return first == SKEL_NONE ? NULL : tracks_of(model, character) + first;
}

static winding winding_of(const skel_matrix *palette, int count) {
    int mirrors = 0;
    for (int i = 0; i < count; i++) mirrors += skel_matrix_determinant(&palette[i]) < 0;
    return mirrors == 0 ? WINDING_KEPT : mirrors == count ? WINDING_MIRRORED : WINDING_MIXED;
}

static shape write_palette(const skel_gl_model *model, const placement *placed, int character,
                           const skel_matrix *character_from_joint) {
    skel_matrix *palette = palette_of(model, placed, character);
    int count = skel_skin_entry_count(placed->instance.skin);
    skel_skin_palette(placed->instance.skin, character_from_joint, palette);

    shape posed = {.keeps_angles = skel_palette_keeps_angles(palette, count)};
    posed.turn = posed.keeps_angles ? WINDING_KEPT : winding_of(palette, count);
    skel_bounds bounds = skel_mesh_bounds(skel_asset_mesh(model->asset, placed->instance.mesh), palette,
                                          morph_weights_of(model, placed, character));
    /* Dual quaternions put a vertex on an arc, where linear blending has it on the chord. */
    const float bulge = blends_dual(model->look, placed->geometry) ? glm_vec3_distance(bounds.min, bounds.max) / 4 : 0;
    glm_vec3_subs(bounds.min, bulge, posed.bounds.min.raw);
    glm_vec3_adds(bounds.max, bulge, posed.bounds.max.raw);
    return posed;
}

static bool node_shows(const skel_gl_model *model, int node, const float *tracks) {
    if (model->node_rules[node].hidden) return false;
    for (; node != SKEL_NONE; node = model->node_rules[node].above)
        if (model->node_rules[node].track != SKEL_NONE && tracks[model->node_rules[node].track] < 0.5f) return false;
    return true;
}

/* Updates the copies of the first `count` of the sorted placements. */
static void place_copies(skel_gl_model *model, int character, size_t count, const skel_matrix *character_from_joint) {
    const skel_matrix *place = (const skel_matrix *)model->places.values + character;
    const mat4s model_from_character = mat4_of(place);
    const bool mirrors = skel_matrix_determinant(place) < 0;
    for (size_t i = 0; i < count; i++) {
        const placement *placed = model->sorted[i];
        shape posed = placed->moves ? write_palette(model, placed, character, character_from_joint) : placed->fixed;
        copy *own = &copies_of(model, placed)[character];
        *own = (copy){.bounds = box_transformed(posed.bounds, model_from_character),
                      .told = {(int32_t)first_entry_of(model, placed, character),
                               character * model->track_count + placed->instance.first_morph_track, character,
                               2 * placed->index + posed.keeps_angles},
                      .turn = mirrors && posed.turn != WINDING_MIXED ? WINDING_MIRRORED - posed.turn : posed.turn,
                      .node_shows = node_shows(model, placed->instance.node, tracks_of(model, character)),
                      .visibility = own->visibility};
    }
}

static void drive_materials_and_lights(skel_gl_model *model, const skel_matrix *place,
                                       const skel_matrix *character_from_joint, const float *tracks) {
    for (int i = 0; i < model->driven_count; i++) *model->driven[i].value = tracks[model->driven[i].track];
    for (int i = 0; i < skel_asset_light_count(model->asset); i++) {
        lamp *each = &model->lamps[i];
        skel_matrix character_from_light =
            skel_skeleton_model_from_node(skel_asset_skeleton(model->asset), each->light.node, character_from_joint);
        each->model_from_light = skel_matrix_multiply(place, &character_from_light);
    }
}

static bool is_same_place(const skel_matrix *a, const skel_matrix *b) {
    for (int row = 0; row < 3; row++)
        if (!glm_vec4_eqv((float *)a->rows[row], (float *)b->rows[row])) return false;
    return true;
}

void skel_gl_model_set_character(skel_gl_model *model, int character, const skel_matrix *model_from_character,
                                 const skel_matrix *character_from_joint, const float *tracks) {
    assert(character >= 0 && character < model->max_characters && (tracks || !model->track_count));
    const skel_matrix given = model_from_character ? *model_from_character : skel_matrix_identity();
    skel_matrix *place = (skel_matrix *)model->places.values + character;
    /* A place is all zeros until it is first set. */
    bool scenery_changes = model->animates_visibility || !is_same_place(place, &given);
    *place = given;
    if (model->track_count) memcpy(tracks_of(model, character), tracks, (size_t)model->track_count * sizeof *tracks);
    place_copies(model, character, scenery_changes ? (size_t)model->instance_count : model->moving_count,
                 character_from_joint);
    if (character == 0) drive_materials_and_lights(model, place, character_from_joint, tracks);
}

static void skin_on_cpu(const skel_gl_model *model, const placement *placed) {
    const skel_mesh *mesh = skel_asset_mesh(model->asset, placed->instance.mesh);
    float *normals = model->cpu_vertices + 3 * (size_t)placed->geometry->data.vertex_count;
    size_t size = skinned_size(placed->geometry);
    glBindBuffer(GL_ARRAY_BUFFER, placed->skinned_vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(size * (size_t)model->character_count), NULL, GL_STREAM_DRAW);
    for (int i = 0; i < model->character_count; i++) {
        const skel_matrix *palette = palette_of(model, placed, i);
        if (blends_dual(model->look, placed->geometry)) {
            skel_palette_to_dual(palette, skel_skin_entry_count(placed->instance.skin), model->cpu_duals);
            skel_mesh_skin_dual(mesh, model->cpu_duals, morph_weights_of(model, placed, i), model->cpu_vertices,
                                normals);
        } else {
            skel_mesh_skin(mesh, palette, morph_weights_of(model, placed, i), model->cpu_vertices, normals);
        }
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(size * (size_t)i), (GLsizeiptr)size, model->cpu_vertices);
    }
}

void skel_gl_model_upload(skel_gl_model *model, int character_count) {
    assert(character_count >= 0 && character_count <= model->max_characters);
    const size_t count = (size_t)character_count;
    model->character_count = character_count;
    skel_gl_table_upload(&model->places, count * TEXELS_PER_MATRIX);
    skel_gl_table_upload(&model->moving_palettes, count * model->moving_entries * TEXELS_PER_MATRIX);
    if (model->morphs) skel_gl_table_upload(&model->tracks, count * (size_t)model->track_count);
    for (size_t i = 0; i < model->moving_count; i++)
        if (model->sorted[i]->skinned_vertices) skin_on_cpu(model, model->sorted[i]);
}

void skel_gl_model_pose(skel_gl_model *model, const skel_matrix *model_from_joint, const float *tracks) {
    skel_gl_model_set_character(model, 0, NULL, model_from_joint, tracks);
    skel_gl_model_upload(model, 1);
}

bool skel_gl_model_shows(const skel_gl_model *model, int node) {
    assert(node >= 0 && node < skel_skeleton_node_count(skel_asset_skeleton(model->asset)));
    return node_shows(model, node, tracks_of(model, 0));
}

void skel_gl_model_set_visibility(skel_gl_model *model, int character, int instance, skel_gl_visibility visibility) {
    assert(instance >= 0 && instance < model->instance_count && (unsigned)visibility <= SKEL_GL_SHOWN);
    assert(character >= SKEL_NONE && character < model->max_characters);
    copy *copies = copies_of(model, &model->placements[instance]);
    if (character != SKEL_NONE) copies[character].visibility = visibility;
    for (int i = 0; character == SKEL_NONE && i < model->max_characters; i++) copies[i].visibility = visibility;
}

static bool make_room(skel_gl_model *model, skel_error *error) {
    size_t fixed_entries = 0, cpu_size = 0;
    for (placement *placed = model->placements; placed < model->placements + model->instance_count; placed++) {
        size_t *used = placed->moves ? &model->moving_entries : &fixed_entries;
        placed->first_entry = (int)*used;
        *used += (size_t)skel_skin_entry_count(placed->instance.skin);
        model->morphs |= (placed->geometry->features & FEATURE_MORPHED) != 0;
        if (placed->skinned_vertices && skinned_size(placed->geometry) > cpu_size)
            cpu_size = skinned_size(placed->geometry);
    }
    const skel_gl_renderer *renderer = model->renderer;
    const size_t characters = (size_t)model->max_characters;
    return skel_gl_table_create(&model->fixed_palettes, renderer, TEXELS_PER_MATRIX * fixed_entries, 4,
                                "the scenery's palettes", error) &&
           skel_gl_table_create(&model->moving_palettes, renderer,
                                TEXELS_PER_MATRIX * model->moving_entries * characters, 4, "the palettes", error) &&
           skel_gl_table_create(&model->places, renderer, TEXELS_PER_MATRIX * characters, 4, "the characters", error) &&
           skel_gl_table_create(&model->tracks, renderer, (size_t)model->track_count * characters, 1, "the tracks",
                                error) &&
           MODEL_NEW(model, copies, (size_t)model->instance_count * characters, error) &&
           MODEL_NEW(model, cpu_duals, cpu_size ? model->moving_entries : 0, error) &&
           MODEL_NEW(model, cpu_vertices, cpu_size / sizeof(float), error);
}

static void place_scenery(skel_gl_model *model, const skel_matrix *model_from_joint) {
    for (placement *placed = model->placements; placed < model->placements + model->instance_count; placed++)
        if (!placed->moves) placed->fixed = write_palette(model, placed, 0, model_from_joint);
    skel_gl_table_finish(&model->fixed_palettes, model->renderer);
}

static bool pose_at_rest(skel_gl_model *model, skel_error *error) {
    const skel_allocator *allocator = &model->renderer->allocator;
    const skel_skeleton *skeleton = skel_asset_skeleton(model->asset);
    skel_pose *rest = skel_pose_create(skeleton, allocator);
    if (!rest) return skel_fail(error, SKEL_ERROR_MEMORY, NULL, "there is no memory for a pose");
    skel_matrix *model_from_joint =
        skel_gl_allocate(allocator, (size_t)skel_skeleton_joint_count(skeleton), sizeof(skel_matrix), error);
    bool posed = model_from_joint != NULL;
    if (posed) {
        skel_pose_to_model(rest, skeleton, model_from_joint);
        place_scenery(model, model_from_joint);
        skel_gl_model_pose(model, model_from_joint, skel_pose_tracks(rest));
    }
    skel_gl_release(allocator, model_from_joint);
    skel_pose_free(rest);
    return posed;
}

bool skel_gl_posing_create(skel_gl_model *model, skel_error *error) {
    return make_room(model, error) && pose_at_rest(model, error);
}
