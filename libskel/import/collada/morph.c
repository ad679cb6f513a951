/* Reads morphs. Both methods come out as differences from the base mesh. */
#include "collada/shape.h"

#include "maths.h"

morph_stage read_morph(reader *r, const element *morph, const element *geometry) {
    static const char *const methods[] = {"NORMALIZED", "RELATIVE", NULL};
    const element *holder = child(morph, "targets");
    const source *names = name_source(r, input_with(holder, "MORPH_TARGET"));
    const source *weights = number_source(r, input_with(holder, "MORPH_WEIGHT"));
    morph_stage stage = {morph, word_index(attribute_of(morph, "method"), methods, 0) == 1, names ? names->count : 0,
                         NULL, NULL};
    if (!stage.target_count) return stage;

    float *resting = NEW(r->ld, float, stage.target_count);
    for (size_t i = 0; weights && i < stage.target_count && i < weights->count; i++)
        if (fabsf(source_number(weights, i, 0)) < 1e6f) resting[i] = source_number(weights, i, 0);
    stage.weights = add_target(r, weights ? weights->element : morph, VALUE_NUMBERS, resting,
                               (uint32_t)stage.target_count, convention_of(r, morph, NULL));
    if (stage.target_count > stage.weights->count) stage.target_count = stage.weights->count;

    stage.targets = NEW(r->ld, const element *, stage.target_count);
    for (uint32_t i = 0; i < stage.target_count; i++) {
        const element *found = find_url(r, morph, source_name(names, i), "geometry");
        if (is_tag(found, "geometry"))
            stage.targets[i] = found;
        else
            load_warn(r->ld, SKEL_WARNING_REFERENCE, place_of(names->array),
                      "<morph> has the target \"%s\", but there is no such <geometry>", source_name(names, i));
        const char *name =
            load_format(r->ld, "%s.%s", name_of(geometry), stage.targets[i] ? name_of(found) : source_name(names, i));
        const skel_track track = {name, SKEL_TRACK_MORPH, (int)r->doc->instances.count, 0, stage.weights->numbers[i]};
        LIST_ADD(r->ld, r->doc->tracks, (doc_track){track, stage.weights, i, 1, false});
    }
    return stage;
}

/* What is left of the shape below a morph at its resting weights. */
static float share_of_base(const morph_stage *stage) {
    float share = 1;
    for (size_t i = 0; !stage->is_relative && i < stage->target_count; i++) share -= stage->weights->numbers[i];
    return share;
}

/* What a target adds to `base` at weight 1, times `share`. Points that it lacks stay. */
static vec3 *differences(reader *r, const morph_stage *stage, const source *target_source, float factor, vec3 *base,
                         size_t count, float share) {
    vec3 *result = NEW(r->ld, vec3, count);
    const size_t known = !target_source ? 0 : target_source->count < count ? target_source->count : count;
    vec3 *points = known ? read_points(r, target_source, known, factor) : NULL;
    for (size_t i = 0; i < known; i++) {
        if (!stage->is_relative) glm_vec3_sub(points[i], base[i], points[i]);
        glm_vec3_scale(points[i], share, result[i]);
    }
    RELEASE(r->ld, points, known);
    return result;
}

void add_morph_targets(reader *r, shape *to) {
    doc_mesh *mesh = to->mesh;
    const source *normal_source = to->morphs.count ? vertex_source(r, to->geometry, "NORMAL") : NULL;
    vec3 *normals = normal_source && normal_source->count >= mesh->point_count
                        ? read_points(r, normal_source, mesh->point_count, 1)
                        : NULL;
    float share = 1;
    FOR_LIST (const morph_stage, stage, to->morphs) {
        for (size_t i = 0; i < stage->target_count; i++) {
            const source *positions = vertex_source(r, stage->targets[i], "POSITION");
            const source *own_normals = normals ? vertex_source(r, stage->targets[i], "NORMAL") : NULL;
            if (positions && positions->count < mesh->point_count)
                load_warn(r->ld, SKEL_WARNING_VALUE, place_of(stage->targets[i]),
                          "<geometry> \"%s\" morphs only %zu of the %zu vertices", name_of(stage->targets[i]),
                          positions->count, mesh->point_count);
            const float meter = positions ? convention_of(r, positions->element, NULL).meter : 1;
            const size_t count = mesh->point_count;
            vec3 *moves = differences(r, stage, positions, meter, mesh->points, count, share);
            vec3 *turns = own_normals ? differences(r, stage, own_normals, 1, normals, count, share) : NULL;
            mesh_add_morph(r->ld, mesh, turns != NULL);
            mesh_add_shifts(r->ld, mesh, 0, count, (float *)moves, (float *)turns);
            RELEASE(r->ld, moves, count);
            RELEASE(r->ld, turns, count);
        }
        /* Weights multiply in a normalised morph over a morph, which a sum of targets can follow only at rest. */
        share *= share_of_base(stage);
        if (!stage->is_relative && stage + 1 != stage_end)
            load_warn(r->ld, SKEL_WARNING_VALUE, place_of(stage->element),
                      "<morph> over a <morph> weakens it by its resting weights only");
    }
}

const source *morphed_at_rest(reader *r, const shape *of, const char *semantic, const source *base) {
    const uint32_t size = base->size < 4 ? base->size : 4;
    for (size_t s = of->morphs.count; s-- > 0;) {
        const morph_stage *stage = &of->morphs.items[s];
        float *sums = NEW_RAW(r->ld, float, base->count *size);
        for (size_t i = 0; i < base->count * size; i++) sums[i] = source_number(base, i / size, (uint32_t)(i % size));
        for (size_t t = 0; t < stage->target_count; t++) {
            if (vertex_source(r, stage->targets[t], semantic))
                load_lose(r->ld, place_of(stage->element), "these attributes of morph targets", semantic);
            const source *own = stage->weights->numbers[t] != 0 ? vertex_source(r, stage->targets[t], semantic) : NULL;
            for (size_t i = 0; own && i < base->count * size && i / size < own->count; i++) {
                const uint32_t index = (uint32_t)(i % size);
                const float from = stage->is_relative ? 0 : source_number(base, i / size, index);
                if (index < own->size)
                    sums[i] += stage->weights->numbers[t] * (source_number(own, i / size, index) - from);
            }
            load_tick(r->ld, own ? base->count : 0);
        }
        const source blended = {base->element, base->array, sums, NULL, NULL, base->count * size,
                                base->count,   0,           size, size, size, NULL};
        base = load_copy(r->ld, &blended, 1, sizeof blended);
    }
    return base;
}

/* ---- Morphs that nothing uses, as Blender writes shape keys ---- */

static void mark_used(reader *r, const element *user, const char *attribute_name) {
    const element *used = find_url(r, user, attribute_of(user, attribute_name), "controller");
    if (is_tag(used, "controller")) map_add(r->ld, &r->lone_morphs, used, "is used", used);
}

static void mark_source_used(reader *r, const element *controller, void *context) {
    (void)context;
    FOR_EACH_CHILD (stage, controller) mark_used(r, stage, "source");
}

static void note_if_lone(reader *r, const element *controller, void *context) {
    (void)context;
    const element *morph = child(controller, "morph");
    const element *base = find_url(r, morph, attribute_of(morph, "source"), "geometry");
    if (base && !map_get(&r->lone_morphs, controller, "is used")) map_add(r->ld, &r->lone_morphs, base, NULL, morph);
}

const element *lone_morph_of(reader *r, const element *geometry) {
    if (!r->lone_morphs.entries.count) {
        map_add(r->ld, &r->lone_morphs, NULL, "is searched", r);
        const element *root = r->files.items[0]->root;
        for (const element *each = root; each; each = next_within(root, each))
            if (is_tag(each, "instance_controller")) mark_used(r, each, "url");
        for_each_in_library(r, "library_controllers", "controller", mark_source_used, NULL);
        for_each_in_library(r, "library_controllers", "controller", note_if_lone, NULL);
    }
    return map_get(&r->lone_morphs, geometry, NULL);
}
