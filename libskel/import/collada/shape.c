#include "collada/shape.h"

#include "evaluate/stack.h"

#include <math.h>

enum { MOST_CONTROLLERS = 16 };

const source *vertex_source(reader *r, const element *geometry, const char *semantic) {
    return number_source(r, input_with(child(child(geometry, "mesh"), "vertices"), semantic));
}

float (*read_points(reader *r, const source *from, size_t count, float factor))[3] {
    float(*points)[3] = load_alloc_raw(r->ld, count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            points[i][axis] = source_number(from, i, axis) * factor;
            if (!(fabsf(points[i][axis]) < LARGEST_LENGTH))
                load_fail(r->ld, SKEL_ERROR_DATA, place_of(from->array),
                          "<%s> of \"%s\" has a number that is huge or not finite, at vertex %zu", from->array->tag,
                          name_of(from->element), i);
        }
    }
    load_tick(r->ld, 5 * count);
    return points;
}

/* Follows controllers down to their geometry, which it returns, or NULL. Lists their <skin> and <morph> elements. */
static const element *follow_controllers(reader *r, const element *at, const element **stages, size_t *count) {
    while (is_tag(at, "controller")) {
        if (*count == MOST_CONTROLLERS)
            load_fail(r->ld, SKEL_ERROR_DATA, place_of(at),
                      "<controller> \"%s\" is its own source, or one of a chain of more than %d", name_of(at),
                      MOST_CONTROLLERS);
        const element *stage = child(at, "skin") ? child(at, "skin") : child(at, "morph");
        if (!stage) {
            load_warn(r->ld, SKEL_WARNING_SKIPPED, place_of(at), "<controller> \"%s\" has no <skin> or <morph>",
                      name_of(at));
            return NULL;
        }
        stages[(*count)++] = stage;
        const element *below = find_url(r, stage, attribute_of(stage, "source"), "geometry");
        at = is_tag(below, "controller") ? below : follow(r, stage, "source", "geometry");
    }
    return at;
}

/* Reads the morphs, and returns the <skin>, if any. */
static const element *read_controllers(reader *r, const element *instanced, shape *made) {
    const element *stages[MOST_CONTROLLERS + 1], *skin = NULL;
    size_t count = 0;
    made->geometry = follow_controllers(r, instanced, stages, &count);
    if (!made->geometry) return NULL;
    bool has_morph = false;
    for (size_t i = 0; i < count; i++) has_morph |= is_tag(stages[i], "morph");
    if (!has_morph && (stages[count] = lone_morph_of(r, made->geometry))) count++;

    const size_t first_track = r->doc->tracks.count;
    for (size_t i = 0; i < count; i++) {
        if (is_tag(stages[i], "morph")) {
            const morph_stage stage = read_morph(r, stages[i], made->geometry);
            LIST_ADD(r->ld, made->morphs, stage);
            continue;
        }
        if (skin) load_warn(r->ld, SKEL_WARNING_SKIPPED, place_of(skin), "<skin> over another <skin> is skipped");
        if (made->morphs.count)
            load_warn(r->ld, SKEL_WARNING_VALUE, place_of(made->morphs.items[0].element),
                      "<morph> over a <skin> is applied before it");
        skin = stages[i];
    }
    made->first_morph_track = r->doc->tracks.count > first_track ? (int32_t)first_track : SKEL_NONE;
    return skin;
}

static void read_mesh(reader *r, shape *made, const element *skin) {
    const element *geometry = made->geometry;
    const source *positions = vertex_source(r, geometry, "POSITION");
    if (!positions) {
        load_warn(r->ld, SKEL_WARNING_SKIPPED, place_of(geometry),
                  "<geometry> \"%s\" is skipped: it has no <mesh> with positions", name_of(geometry));
        return;
    }
    made->vertices = child(child(geometry, "mesh"), "vertices");
    made->positions = positions->element;
    made->meter = convention_of(r, positions->element, NULL).meter;
    doc_mesh *mesh = made->mesh = NEW(r->ld, doc_mesh, 1);
    *mesh = (doc_mesh){
        .name = name_of(geometry), .place = place_of(geometry), .point_count = positions->count, .entry_count = 1};
    mesh->points = read_points(r, positions, positions->count, made->meter);
    add_morph_targets(r, made);
    if (skin) made->skin = read_skin(r, skin, mesh);
    read_primitives(r, made);
    const element *sides = extra(geometry, "double_sided");
    made->double_sided = flag_or(sides, false);
    made->shows_backs = !sides && !mesh_is_closed(r->ld, mesh);

    made->mesh_index = (int32_t)r->doc->meshes.count;
    if (mesh->indices.count) label_element(r, geometry, LABEL_MESH, r->doc->meshes.count);
    if (mesh->indices.count)
        LIST_ADD(r->ld, r->doc->meshes, mesh);
    else
        made->mesh = NULL;
}

const shape *shape_of(reader *r, const element *instanced) {
    shape *made = map_get(&r->shapes, instanced, NULL);
    if (made) return made;
    made = map_add(r->ld, &r->shapes, instanced, NULL, NEW(r->ld, shape, 1));
    const size_t first_track = r->doc->tracks.count;
    const element *skin = read_controllers(r, instanced, made);
    if (r->clips_only || !made->geometry) return made;
    read_mesh(r, made, skin);
    if (!made->mesh) r->doc->tracks.count = first_track;
    return made;
}
