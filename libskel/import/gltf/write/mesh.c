/* Writes meshes. A mesh's arrays are written once, and shared by each choice of materials that its instances make. */
#include "gltf/write/writer.h"

typedef struct mesh_writing {
    gltf_writer *w;
    const doc_mesh *mesh;
    size_t count;   /* of vertices */
    float *numbers; /* room for four a vertex */
    json_t *shared; /* what all its primitives have */
} mesh_writing;

static void put_floats(mesh_writing *work, json_t *holder, const char *name, uint32_t size) {
    const accessor_use use = strcmp(name, "POSITION") == 0 ? FOR_POSITIONS : FOR_ATTRIBUTE;
    put_index(work->w, holder, name, (size_t)add_floats(work->w, work->numbers, work->count, size, use));
}

static void write_attribute(mesh_writing *work, json_t *attributes, const char *name, uint32_t offset, uint32_t size) {
    for (uint32_t i = 0; i < work->count; i++)
        memcpy(work->numbers + (size_t)i * size, mesh_attributes(work->mesh, i) + offset, size * sizeof(float));
    const bool is_color = offset && offset == work->mesh->layout.color;
    if (is_color) clamp_color(work->w, work->numbers, work->count * size, work->mesh->name);
    put_floats(work, attributes, name, size);
}

static void write_attributes(mesh_writing *work, json_t *attributes) {
    const vertex_layout layout = work->mesh->layout;
    for (uint32_t i = 0; i < work->count; i++)
        glm_vec3_copy(mesh_position(work->mesh, i), work->numbers + 3 * (size_t)i);
    put_floats(work, attributes, "POSITION", 3);
    write_attribute(work, attributes, "NORMAL", 0, 3);
    if (layout.tangent) write_attribute(work, attributes, "TANGENT", layout.tangent, 4);
    if (layout.color) write_attribute(work, attributes, "COLOR_0", layout.color, 4);
    for (uint32_t set = 0; set < layout.uv_set_count; set++)
        write_attribute(work, attributes, load_format(work->w->ld, "TEXCOORD_%u", set), layout.uvs + 2 * set, 2);
}

/* ---- Influences ---- */

/* A vertex's influences, which are heaviest first, without those below zero. */
static const skel_influence *influences_of(const doc_mesh *mesh, uint32_t vertex, uint32_t *count, bool *has_negative) {
    const uint32_t *first = &mesh->first_influence[mesh->vertex_points.items[vertex]];
    for (*count = first[1] - first[0]; mesh->influences[first[0] + *count - 1].weight < 0; --*count)
        *has_negative = true;
    return &mesh->influences[first[0]];
}

/* Lists the entries that are to be joints: all but those with neither a node nor a vertex. Returns their numbers. */
static const uint32_t *choose_entries(load *ld, const doc_mesh *mesh, const doc_entry *entries, written_mesh *result) {
    uint32_t *numbers = NEW(ld, uint32_t, mesh->entry_count);
    for (uint32_t i = 0; i < mesh->first_influence[mesh->point_count]; i++) numbers[mesh->influences[i].entry] = true;
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        if (!numbers[i] && entries[i].node == SKEL_NONE) continue;
        numbers[i] = (uint32_t)result->entries.count;
        LIST_ADD(ld, result->entries, i);
    }
    if (result->entries.count >= UINT16_MAX)
        load_fail(ld, SKEL_ERROR_LIMIT, mesh->place, "the skin of \"%s\" has %zu joints, but glTF allows 65,534",
                  mesh->name, result->entries.count);
    return numbers;
}

static void write_influences(mesh_writing *work, json_t *attributes, const uint32_t *joint_numbers) {
    gltf_writer *w = work->w;
    uint32_t *joints = NEW_RAW(w->ld, uint32_t, 4 * work->count), most = 1;
    bool has_negative = false;
    for (uint32_t first = 0; first < most; first += 4) {
        for (uint32_t vertex = 0; vertex < work->count; vertex++) {
            uint32_t count;
            const skel_influence *own = influences_of(work->mesh, vertex, &count, &has_negative);
            most = count > most ? count : most;
            double sum = 0;
            for (uint32_t i = 0; first < count && i < count; i++) sum += own[i].weight;
            for (size_t i = first, at = 4 * (size_t)vertex; i < first + 4; i++, at++) {
                work->numbers[at] = i < count ? (float)(own[i].weight / sum) : 0;
                joints[at] = i < count ? joint_numbers[own[i].entry] : 0;
            }
        }
        const char *name = load_format(w->ld, "JOINTS_%u", first / 4);
        put_index(w, attributes, name, (size_t)add_integers(w, joints, work->count, 4, FOR_ATTRIBUTE));
        put_floats(work, attributes, load_format(w->ld, "WEIGHTS_%u", first / 4), 4);
    }
    RELEASE(w->ld, joints, 4 * work->count);
    if (has_negative) LOSE(w, "mesh \"%s\" loses its negative weights, which glTF does not allow", work->mesh->name);
}

/* ---- Morph targets ---- */

/* A target that moves fewer than half of the vertices is sparse. `places` has room for every vertex. */
static void write_target(mesh_writing *work, const delta_list *all, uint32_t first, size_t count, uint32_t *places) {
    json_t *holder = append_value(work->w, work->shared, "targets", json_object());
    const bool is_sparse = 2 * count < work->count;
    for (int of_normals = 0; of_normals < 2; of_normals++) {
        const char *name = of_normals ? "NORMAL" : "POSITION";
        if (!is_sparse) memset(work->numbers, 0, work->count * sizeof(vec3));
        for (size_t i = 0; i < count; i++) {
            skel_morph_delta *delta = &all->items[first + i];
            places[i] = delta->vertex;
            glm_vec3_copy(of_normals ? delta->normal : delta->position,
                          work->numbers + 3 * (is_sparse ? i : places[i]));
        }
        if (is_sparse)
            put_index(work->w, holder, name,
                      (size_t)add_sparse_vectors(work->w, work->numbers, places, count, work->count));
        else
            put_floats(work, holder, name, 3);
    }
}

static void write_targets(mesh_writing *work) {
    load *ld = work->w->ld;
    delta_list deltas;
    const uint32_t *firsts = mesh_morph_deltas(ld, work->mesh, &deltas);
    uint32_t *places = NEW_RAW(ld, uint32_t, work->count);
    for (size_t target = 0; target < work->mesh->morphs.count; target++)
        write_target(work, &deltas, firsts[target], firsts[target + 1] - firsts[target], places);
    RELEASE(ld, places, work->count);
    LIST_RELEASE(ld, deltas);
}

/* ---- Meshes ---- */

static void write_arrays(gltf_writer *w, const doc_instance *instance, written_mesh *result) {
    const doc_mesh *mesh = w->doc->meshes.items[instance->mesh];
    void **held = load_defer(w->ld, release_json);
    result->geometry = *held = json_object();
    const size_t count = mesh->vertex_points.count;
    mesh_writing work = {w, mesh, count, NEW_RAW(w->ld, float, 4 * count), object_in(w, result->geometry, "shared")};
    json_t *attributes = object_in(w, work.shared, "attributes");
    write_attributes(&work, attributes);
    if (mesh->origin) write_carried_attributes(w, mesh, attributes);
    if (mesh->first_influence)
        write_influences(&work, attributes, choose_entries(w->ld, mesh, instance->entries, result));
    if (mesh->morphs.count) write_targets(&work);
    RELEASE(w->ld, work.numbers, 4 * count);

    FOR_LIST (const skel_part, part, mesh->parts) {
        json_t *primitive = append_value(w, result->geometry, "primitives", json_copy(work.shared));
        const uint32_t *indices = mesh->indices.items + part->first_index;
        put_index(w, primitive, "indices", (size_t)add_integers(w, indices, part->index_count, 1, FOR_INDICES));
        if (part->primitive == SKEL_PRIMITIVE_LINES) put_index(w, primitive, "mode", MODE_LINES);
    }
}

void write_geometry(gltf_writer *w) {
    w->meshes = NEW(w->ld, written_mesh, w->doc->meshes.count);
    FOR_LIST (const doc_instance, instance, w->doc->instances)
        if (!w->meshes[instance->mesh].geometry) write_arrays(w, instance, &w->meshes[instance->mesh]);
}

/* A track is called "mesh.target". */
static void put_target_names(gltf_writer *w, json_t *object, const doc_mesh *mesh, const doc_track *tracks) {
    const size_t length = strlen(mesh->name);
    json_t *extras = extras_in(w, object);
    json_object_del(extras, "targetNames");
    for (size_t i = 0; i < mesh->morphs.count; i++) {
        const char *name = tracks[i].track.name;
        const char *dot =
            strncmp(name, mesh->name, length) == 0 && name[length] == '.' ? name + length : strchr(name, '.');
        append_value(w, extras, "targetNames", new_text(w, dot ? dot + 1 : name));
        append_value(w, object, "weights", json_real(tracks[i].track.rest));
    }
}

int32_t mesh_for_instance(gltf_writer *w, const doc_instance *instance) {
    const doc_mesh *mesh = w->doc->meshes.items[instance->mesh];
    const char *choice = hash_name(w->ld, instance->bindings, mesh->parts.count * sizeof(skel_binding));
    int32_t index = map_index(&w->made, mesh, choice);
    if (index != SKEL_NONE) return index;

    json_t *object = add_object(w, w->root, "meshes", mesh->name, &index);
    put_label(w, object, LABEL_MESH, (size_t)instance->mesh);
    const json_t *primitives = json_object_get(w->meshes[instance->mesh].geometry, "primitives");
    for (size_t i = 0; i < mesh->parts.count; i++) {
        json_t *primitive = append_value(w, object, "primitives", json_copy(json_array_get(primitives, i)));
        put_index(w, primitive, "material", (size_t)material_for_binding(w, &instance->bindings[i]));
    }
    if (mesh->origin) carry_mesh(w, index, mesh->origin);
    if (mesh->morphs.count) put_target_names(w, object, mesh, &w->doc->tracks.items[instance->first_morph_track]);
    return map_add_index(w->ld, &w->made, mesh, choice, index);
}
