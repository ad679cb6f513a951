/* Reads a <skin>: its bind shape matrix, joints, inverse bind matrices and vertex weights. */
#include "collada/shape.h"

#include <math.h>

enum { MOST_WORDS_IN_NAME = 8 };

typedef LIST(const char *) name_list;

static skel_matrix matrix_in_metres(const float numbers[16], float meter) {
    skel_matrix result;
    for (uint32_t i = 0; i < 12; i++) result.rows[i / 4][i % 4] = numbers[i] * unit_factor(VALUE_MATRIX, i, meter);
    return result;
}

/* The longest run of words, from `*next` on, that some node is called. The FBX exporter leaves spaces in names. */
static const char *take_spaced_name(reader *r, const source *words, size_t *next) {
    const size_t first = (*next)++;
    const char *best = words->names[first], *tried = best;
    for (size_t last = first + 1; last < words->length && last < first + MOST_WORDS_IN_NAME; last++) {
        tried = load_format(r->ld, "%s %s", tried, words->names[last]);
        if (!is_node_name(r, tried)) continue;
        best = tried;
        *next = last + 1;
    }
    return best;
}

static name_list joint_names_of(reader *r, const source *from, size_t expected) {
    name_list names = {0};
    const bool has_spaces = from->stride == 1 && from->length > expected;
    for (size_t next = has_spaces ? from->first : 0; next < (has_spaces ? from->length : from->count);) {
        const char *name = has_spaces ? take_spaced_name(r, from, &next) : source_name(from, next++);
        LIST_ADD(r->ld, names, name);
    }
    return names;
}

static void read_joints(reader *r, const source *names, const source *matrices, shape_skin *skin) {
    const source records = source_regrouped(matrices, 16);
    const size_t matrix_count = records.width >= 12 ? records.count : 0;
    name_list joints = joint_names_of(r, names, matrix_count);
    if (joints.count > matrix_count && matrix_count >= names->count) joints.count = matrix_count;
    if (joints.count > matrix_count)
        load_fail(r->ld, SKEL_ERROR_DATA, place_of(matrices->element),
                  "<source> \"%s\" has %zu inverse bind matrices, but the skin has %zu joints",
                  name_of(matrices->element), matrix_count, joints.count);
    skin->array_tag = names->array->tag;
    skin->joint_names = joints.items;
    skin->joint_count = joints.count;
    skin->inverse_binds = NEW_RAW(r->ld, skel_matrix, joints.count);
    for (size_t joint = 0; joint < joints.count; joint++) {
        float numbers[16];
        for (uint32_t i = 0; i < 12; i++)
            if (isnan(numbers[i] = source_number(&records, joint, i)))
                load_fail(r->ld, SKEL_ERROR_DATA, place_of(matrices->array),
                          "<%s> has an inverse bind matrix that is not finite, for joint \"%s\"", matrices->array->tag,
                          joints.items[joint]);
        skin->inverse_binds[joint] = matrix_in_metres(numbers, skin->convention.meter);
    }
}

/* The entry for each joint index of <v>. Its JOINT input may list the joints in a source and an order of its own. */
static const uint32_t *entries_for_weights(reader *r, const shape_skin *skin, const source *joints, const source *own,
                                           size_t *count) {
    const bool is_same = !own || own == joints;
    const name_list names = is_same ? (name_list){0} : joint_names_of(r, own, own->count);
    map by_name = {0};
    for (size_t i = 0; !is_same && i < skin->joint_count; i++)
        map_add(r->ld, &by_name, NULL, skin->joint_names[i], &skin->joint_names[i]);
    *count = is_same ? skin->joint_count : names.count;
    uint32_t *entries = NEW_RAW(r->ld, uint32_t, *count);
    for (size_t i = 0; i < *count; i++) {
        const char **found = is_same ? &skin->joint_names[i] : map_get(&by_name, NULL, names.items[i]);
        if (!found)
            load_warn(r->ld, SKEL_WARNING_JOINT, place_of(own->array),
                      "<vertex_weights> uses \"%s\", which <joints> does not list", names.items[i]);
        entries[i] = (uint32_t)(found ? (size_t)(found - skin->joint_names) : skin->joint_count);
    }
    return entries;
}

/* Fills in where each point's influences start, and returns how many there are. */
static size_t read_counts(reader *r, const element *holder, size_t available, doc_mesh *mesh) {
    size_t count, total = 0;
    const element *vcount = child(holder, "vcount");
    const int32_t *counts = integers_of(r->ld, vcount, &count);
    check_count(r->ld, holder, count);
    mesh->first_influence = NEW(r->ld, uint32_t, mesh->point_count + 1);
    for (size_t point = 0; point < mesh->point_count; point++) {
        if (point < count && (counts[point] < 0 || (size_t)counts[point] > available - total))
            load_fail(r->ld, SKEL_ERROR_DATA, place_of(vcount),
                      "<vcount> gives vertex %zu %d influences, but <v> has %zu left", point, counts[point],
                      available - total);
        total += point < count ? (size_t)counts[point] : 0;
        mesh->first_influence[point + 1] = (uint32_t)total;
    }
    return total;
}

static void read_weights(reader *r, const shape_skin *skin, const source *joints, const source *weights,
                         doc_mesh *mesh) {
    const element *holder = child(skin->element, "vertex_weights"), *list = child(holder, "v");
    const size_t joint_offset = input_offset(r, input_with(holder, "JOINT")),
                 weight_offset = input_offset(r, input_with(holder, "WEIGHT"));
    const size_t stride = input_stride(r, holder);
    size_t length, joint_count;
    const int32_t *indices = integers_of(r->ld, list, &length);
    const uint32_t *entries =
        entries_for_weights(r, skin, joints, name_source(r, input_with(holder, "JOINT")), &joint_count);

    const size_t total = read_counts(r, holder, length / stride, mesh);
    mesh->entry_count = (uint32_t)skin->joint_count + 1;
    mesh->influences = NEW_RAW(r->ld, skel_influence, total);
    for (size_t i = 0; i < total; i++, indices += stride) {
        const int32_t joint = indices[joint_offset], weight = indices[weight_offset];
        if (joint != -1 && (size_t)joint >= joint_count)
            load_fail(r->ld, SKEL_ERROR_DATA, place_of(list), "<v> uses joint %d, but the skin has %zu", joint,
                      joint_count);
        if ((size_t)weight >= weights->count)
            load_fail(r->ld, SKEL_ERROR_DATA, place_of(list), "<v> uses weight %d, but the skin has %zu", weight,
                      weights->count);
        const float value = source_number(weights, (size_t)weight, 0);
        mesh->influences[i] =
            (skel_influence){joint == -1 ? (uint32_t)skin->joint_count : entries[joint], isnan(value) ? 0 : value};
    }
    mesh_complete_influences(r->ld, mesh, (uint32_t)skin->joint_count, place_of(holder), "<vertex_weights>");
}

shape_skin *read_skin(reader *r, const element *of, doc_mesh *mesh) {
    shape_skin *skin = NEW(r->ld, shape_skin, 1);
    *skin = (shape_skin){.element = of, .convention = convention_of(r, of, NULL), .bind_shape = skel_matrix_identity()};
    if (*text_of(child(of, "bind_shape_matrix"))) {
        float numbers[16];
        exact_floats(r->ld, child(of, "bind_shape_matrix"), numbers, 16);
        skin->bind_shape = matrix_in_metres(numbers, skin->convention.meter);
    }
    const element *holder = child(of, "vertex_weights");
    const source *names = name_source(r, input_with(child(of, "joints"), "JOINT"));
    const source *matrices = number_source(r, input_with(child(of, "joints"), "INV_BIND_MATRIX"));
    const source *weights = number_source(r, input_with(holder, "WEIGHT"));
    if (names && matrices && weights && input_with(holder, "JOINT")) {
        read_joints(r, names, matrices, skin);
        read_weights(r, skin, names, weights, mesh);
    } else {
        load_warn(r->ld, SKEL_WARNING_WEIGHTS, place_of(of),
                  "<skin> lacks its joints, inverse bind matrices or weights; its mesh stays put");
    }
    return skin;
}
